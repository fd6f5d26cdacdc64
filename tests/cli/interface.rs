//! What a release offered to programs is still there.
//!
//! Each file in `tests/released/` lists one release's interface. No test writes to them, and a line
//! is never removed. For a new release, save the lines that the ignored test below prints as a new file.

use crate::support::{Sandbox, files_in, items, project};
use regex_lite::Regex;
use serde_json::Value;
use std::collections::BTreeSet;

/// Lists each command with its flags, each JSON field with its types and values, and each rule.
fn interface() -> BTreeSet<String> {
    let sandbox = Sandbox::empty();
    let mut lines = BTreeSet::new();
    let flag = Regex::new(r"(?m)^ +(?:(-\w), )?(--[\w-]+)").unwrap();
    for command in Regex::new(r"(?m)^  ([a-z]+)  ")
        .unwrap()
        .captures_iter(&sandbox.run("--help").out)
    {
        let command = &command[1];
        for found in flag.captures_iter(&sandbox.run(&format!("{command} --help")).out) {
            lines.extend(
                found
                    .iter()
                    .skip(1)
                    .flatten()
                    .map(|name| format!("flag {command} {}", name.as_str())),
            );
        }
    }
    let help = sandbox.run("schema --help").out;
    let names = Regex::new(r"\[possible values:([^\]]*)\]")
        .unwrap()
        .captures(&help)
        .unwrap();
    for name in names[1].split(',').map(str::trim) {
        let schema = sandbox.run(&format!("schema {name}")).json();
        describe(&schema, &schema, &format!("json {name} "), &mut lines);
    }
    for rule in items(&sandbox.json("explain rules")["rules"]) {
        lines.insert(format!("rule {}", rule["name"].as_str().unwrap()));
    }
    lines
}

/// Adds a line for each type and each fixed value under `path`. The names of Rust types play no part.
fn describe(schema: &Value, root: &Value, path: &str, lines: &mut BTreeSet<String>) {
    if let Some(reference) = schema["$ref"].as_str() {
        describe(root.pointer(&reference[1..]).unwrap(), root, path, lines);
    }
    if schema == true {
        lines.insert(format!("{path} any"));
    }
    for key in ["type", "enum", "const"] {
        let listed = schema
            .get(key)
            .map(|value| value.as_array().cloned().unwrap_or(vec![value.clone()]));
        let word = if key == "type" { "is" } else { "may be" };
        lines.extend(
            listed
                .iter()
                .flatten()
                .map(|value| format!("{path} {word} {}", value.as_str().unwrap_or("null"))),
        );
    }
    for variant in ["oneOf", "anyOf", "allOf"]
        .iter()
        .filter_map(|key| schema[key].as_array())
        .flatten()
    {
        describe(variant, root, path, lines);
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        describe(property, root, &format!("{path}.{name}"), lines);
    }
    for (key, mark) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            describe(&schema[key], root, &format!("{path}{mark}"), lines);
        }
    }
}

#[test]
fn nothing_that_was_released_is_gone() {
    let now = interface();
    let releases = files_in(&project().join("tests/released"));
    assert!(!releases.is_empty());
    for (release, text) in releases {
        let text = String::from_utf8(text).unwrap();
        let gone: Vec<&str> = text.lines().filter(|line| !now.contains(*line)).collect();
        assert!(gone.is_empty(), "{release} had these:\n{}", gone.join("\n"));
    }
}

#[test]
#[ignore = "this prints what to save for a release"]
fn print_the_interface() {
    interface().iter().for_each(|line| println!("{line}"));
}
