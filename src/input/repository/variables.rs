//! The variables and labels of a Dockerfile.

use regex_lite::{Captures, Regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A value that doubles itself on each line would fill the memory, and no path is this long.
const LONGEST_VALUE: usize = 4096;
const MOST_REPLACEMENTS: usize = 256;

pub type Variables = BTreeMap<String, String>;

/// Follows an `ARG`. One without a value takes the value that it has before the first stage.
pub fn declare(variables: &mut Variables, arguments: &str, global: &Variables) {
    for word in words(arguments) {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value_of(value, variables))),
            None => (word.as_str(), global.get(&word).cloned()),
        };
        variables.insert(name.into(), value.unwrap_or_default());
    }
}

/// Reads the `NAME=VALUE` pairs of an `ENV` or a `LABEL`, or its older form `NAME VALUE`.
pub fn assignments(arguments: &str, variables: &Variables) -> Variables {
    let words = words(arguments);
    if let [name, rest @ ..] = &words[..]
        && !name.contains('=')
    {
        return Variables::from([(name.clone(), value_of(&rest.join(" "), variables))]);
    }
    let pairs = words.iter().filter_map(|word| word.split_once('='));
    pairs
        .map(|(name, value)| (name.into(), value_of(value, variables)))
        .collect()
}

fn value_of(written: &str, variables: &Variables) -> String {
    let mut value = expand(written, variables);
    value.truncate(value.floor_char_boundary(LONGEST_VALUE));
    value
}

/// Splits at the white space outside quotes, and drops the quotes.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut open_quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let mut kept = None;
        match (character, open_quote) {
            ('"' | '\'', None) => open_quote = Some(character),
            (_, Some(quote)) if character == quote => open_quote = None,
            (_, None) if character.is_whitespace() => words.push(String::new()),
            ('\\', None | Some('"')) => kept = characters.next(),
            _ => kept = Some(character),
        }
        if let Some(word) = words.last_mut() {
            word.extend(kept);
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Fills in `$NAME`, `${NAME}` and `${NAME:-DEFAULT}`.
///
/// A variable of the base image, such as `GOPATH`, is unknown. It stays in one spelling, so that
/// two paths that are built from it still agree.
pub fn expand(text: &str, variables: &Variables) -> String {
    static VARIABLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\$(?:(?<bare>\w+)|\{(?<braced>\w+)(?::?-(?<default>[^}]*))?\})").ok()
    });
    let Some(variable) = VARIABLE.as_ref() else {
        return text.into();
    };
    let filled = variable.replacen(text, MOST_REPLACEMENTS, |found: &Captures<'_>| {
        let name = found.name("bare").or_else(|| found.name("braced"));
        let name = name.map_or("", |name| name.as_str());
        match (variables.get(name), found.name("default")) {
            (Some(value), _) if !value.is_empty() => value.clone(),
            (_, Some(default)) => default.as_str().into(),
            (Some(_), None) => String::new(),
            (None, None) => format!("${{{name}}}"),
        }
    });
    filled.into()
}
