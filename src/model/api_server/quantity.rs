//! Kubernetes quantities, such as `100m` and `64Mi`.

use crate::common::yaml::{Data, Value};

const DECIMAL: [(&str, i32); 10] = [
    ("n", -9),
    ("u", -6),
    ("m", -3),
    ("", 0),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("T", 12),
    ("P", 15),
    ("E", 18),
];
const BINARY: [(&str, i32); 6] = [
    ("Ki", 10),
    ("Mi", 20),
    ("Gi", 30),
    ("Ti", 40),
    ("Pi", 50),
    ("Ei", 60),
];

/// The amount that a field holds, whether it is written as a number or as a string.
pub fn of(value: &Value) -> Option<f64> {
    match &value.data {
        Data::Int(number) => Some(*number as f64),
        Data::Float(number) => Some(*number),
        Data::Text(text) => parse(text),
        _ => None,
    }
}

/// The amount that the text spells. Like Kubernetes, this reads a number with no digits as zero.
pub fn parse(text: &str) -> Option<f64> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = format!("{sign}0{}", unsigned.strip_suffix(suffix)?);
    if let Some((_, power)) = BINARY.iter().find(|(unit, _)| *unit == suffix) {
        return Some(number.parse::<f64>().ok()? * 2f64.powi(*power));
    }
    let power = match DECIMAL.iter().find(|(unit, _)| *unit == suffix) {
        Some((_, power)) => *power,
        None => suffix.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    // Parsing rounds once, so that `100m` and `0.1` come out equal.
    format!("{number}e{power}").parse().ok()
}
