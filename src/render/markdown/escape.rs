//! Makes any text stay text in GitHub's Markdown.

use crate::common::words::{self, printable};
use std::fmt::Display;

const LONGEST_TEXT: usize = 1000;
/// It cannot be seen, and keeps GitHub from making a link or notifying someone.
const BREAK: &str = "&#8203;";

/// Escapes text with entities, which work both in Markdown and in the HTML inside it.
pub fn escape(text: &str) -> String {
    let text = printable(text);
    let text = words::shortened(&text, LONGEST_TEXT);
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + character.len_utf8()..];
        let is_in_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '_' if is_in_word => escaped.push(character),
            ':' if after.starts_with("//") => escaped += &format!(":{BREAK}"),
            '.' if before.to_lowercase().ends_with("www") => escaped += &format!("{BREAK}."),
            '@' | '#' => escaped += &format!("&#{};{BREAK}", u32::from(character)),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '\\' | '$' => {
                escaped += &format!("&#{};", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Shows a name as code.
pub fn code(text: impl Display) -> String {
    format!("<code>{}</code>", escape(&text.to_string()))
}

/// Shows a sentence in which backticks mark names.
pub fn prose(text: &str) -> String {
    let text = words::shortened(text, LONGEST_TEXT);
    if text.matches('`').count() % 2 == 1 {
        return escape(&text);
    }
    let mut shown = String::new();
    for (number, part) in text.split('`').enumerate() {
        let is_name = number % 2 == 1;
        shown += &if is_name { code(part) } else { escape(part) };
    }
    shown
}

/// Shows the lines of a diff so that they can be copied. No line can close the block.
pub fn diff_block(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut body = String::new();
    for line in lines {
        body.extend([&printable(line.as_ref()), "\n"]);
    }
    let longest_run = body.split(|character| character != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or_default().max(2) + 1);
    format!("{fence}diff\n{body}{fence}\n")
}
