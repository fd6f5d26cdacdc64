use crate::support::{files_in, project};
use regex_lite::Regex;

#[test]
fn a_module_imports_only_from_those_above_it() {
    let sources = files_in(&project().join("src"));
    let library = str::from_utf8(&sources["lib.rs"]).unwrap();
    let order: Vec<_> = library
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    let position = |module: &str| order.iter().position(|other| *other == module);
    let imports = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let mut checked = 0;
    for (path, text) in &sources {
        let Some(own) = position(path.split(['/', '.']).next().unwrap()) else {
            continue;
        };
        for found in imports.captures_iter(str::from_utf8(text).unwrap()) {
            for module in found[1]
                .split(|c: char| !c.is_alphanumeric())
                .filter(|name| !name.is_empty())
            {
                assert!(
                    position(module).is_some_and(|other| other <= own),
                    "{path} imports {module}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn only_the_yaml_module_names_the_parser() {
    for (path, text) in files_in(&project().join("src")) {
        assert!(
            path.starts_with("common/yaml/")
                || !str::from_utf8(&text).unwrap().contains("granit_parser"),
            "{path}"
        );
    }
}
