//! What YAML allows and go-yaml v2 does not.

use super::SyntaxError;
use granit_parser::ScalarStyle;

/// go-yaml refuses these anywhere, comments included.
pub fn refuse_control_characters(text: &str, from: usize) -> Result<(), SyntaxError> {
    const BLOCK: usize = 256;
    let unusual = |byte: u8| ((byte < b' ') & (byte != b'\n')) | (byte > b'~');
    let refused = |c: char| {
        (c.is_control() && !"\t\n\r\u{85}".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}'
    };
    for (number, block) in text.as_bytes()[from..].chunks(BLOCK).enumerate() {
        // No early exit, so that the compiler checks a whole block in a few vector instructions.
        if block
            .iter()
            .fold(false, |found, &byte| found | unusual(byte))
        {
            let start = from + number * BLOCK;
            let starts_refused = |&offset: &usize| {
                text.get(offset..)
                    .is_some_and(|rest| rest.starts_with(refused))
            };
            if let Some(offset) = (start..start + block.len()).find(starts_refused) {
                return Err(SyntaxError::new(
                    offset,
                    "control characters are not allowed",
                ));
            }
        }
    }
    Ok(())
}

/// `source` is the scalar as it is written.
pub fn refused_scalar(source: &str, style: ScalarStyle, in_flow: bool) -> Option<&'static str> {
    match style {
        ScalarStyle::DoubleQuoted { .. } if source.contains('\\') => {
            let is_surrogate = |rest: &str| {
                rest.get(1..5)
                    .and_then(|hex| u16::from_str_radix(hex, 16).ok())
                    .is_some_and(|unit| unit >> 11 == 0x1b)
            };
            let mut escapes = source
                .split("\\\\")
                .flat_map(|part| part.split('\\').skip(1));
            let is_unknown = escapes
                .any(|rest| rest.starts_with('/') || (rest.starts_with('u') && is_surrogate(rest)));
            is_unknown
                .then_some("the operator's YAML has neither the escape `\\/` nor surrogate pairs")
        }
        ScalarStyle::Plain { .. }
            if in_flow
                && (source.starts_with(':') || source.trim_start_matches('?').contains('?')) =>
        {
            Some("inside brackets, the operator's YAML takes a `?` or a leading `:` only in quotes")
        }
        _ => None,
    }
}

/// `before` is the text up to an item of a block list.
pub fn refused_item(before: &str) -> Option<&'static str> {
    let dash = before.trim_end_matches([' ', '\t']);
    (dash.ends_with('-') && before[dash.len()..].contains('\t'))
        .then_some("the operator's YAML takes no tab after a `-`")
}
