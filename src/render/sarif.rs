//! SARIF 2.1.0.

use crate::analysis::lint::Finding;
use crate::analysis::lint::Rule;
use crate::command::Head;
use crate::common::Place;
use crate::common::words::printable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// In a message, brackets make a link and braces a placeholder.
fn escape(text: &str) -> String {
    let text = printable(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    text.replace('{', "{{").replace('}', "}}")
}

fn message(text: &str) -> Value {
    json!({ "text": escape(text) })
}

fn location(place: &Place) -> Value {
    let path = place.path.replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(path.trim_start_matches("./"), ENCODED).to_string();
    let uri = if path.starts_with('/') {
        format!("file://{path}")
    } else {
        path
    };
    let region = json!({ "startLine": place.line, "startColumn": place.column });
    let mut location =
        json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } });
    if !place.label.is_empty() {
        location["message"] = message(&place.label);
    }
    location
}

fn result(finding: &Finding) -> Value {
    let related = finding.related.iter().enumerate().map(|(number, place)| {
        let mut related = location(place);
        related["id"] = json!(number + 1);
        related
    });
    let affects = if finding.affects.is_empty() {
        String::new()
    } else {
        format!(" It affects {}.", finding.affects)
    };
    // Viewers show a related location only where the message links to it.
    let link = |(place, id): (&Place, usize)| {
        format!(" See [{}:{}]({id}).", escape(&place.file), place.line)
    };
    let links: String = finding.related.iter().zip(1..).map(link).collect();
    json!({
        "ruleId": finding.rule.name,
        "ruleIndex": Rule::all().position(|rule| rule.name == finding.rule.name),
        "level": finding.level,
        "message": { "text": format!("{}.{}{links} Fix: {}", escape(&finding.message), escape(&affects), escape(&finding.fix)) },
        "locations": [location(&finding.place)],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "cvosim/v1": finding.fingerprint },
        "properties": { "resource": finding.id },
    })
}

pub fn log(head: &Head, findings: &[Finding]) -> Value {
    let rules = Rule::all().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": message(rule.summary),
            "fullDescription": message(rule.details),
            "help": message(rule.fix),
            "defaultConfiguration": { "level": rule.level },
        })
    });
    let warnings = head
        .warnings
        .iter()
        .map(|warning| json!({ "level": "warning", "message": message(warning) }));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "cvosim", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": warnings.collect::<Vec<_>>() }],
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}
