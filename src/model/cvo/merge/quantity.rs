//! Kubernetes quantities, which compare by value: `1000m` is `1`.

const NANO: i128 = 1_000_000_000;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 up, by thousands.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// Gives one spelling for each value, in its largest whole unit. It gives none if the text is no
/// quantity.
pub fn canonical(text: &str) -> Option<String> {
    let nanos = nanos(text)?;
    if nanos == 0 {
        return Some("0".into());
    }
    let mut largest = (1, DECIMAL[0]);
    for suffix in DECIMAL.into_iter().chain(BINARY) {
        let unit = nanos_in_unit(suffix)?;
        if nanos % unit == 0 {
            largest = largest.max((unit, suffix));
        }
    }
    let (unit, suffix) = largest;
    Some(format!("{}{suffix}", nanos / unit))
}

fn nanos(text: &str) -> Option<i128> {
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10i128.checked_pow(fraction.len().try_into().ok()?)?;
    Some(digits.checked_mul(nanos_in_unit(suffix)?)? / scale)
}

/// Reads a suffix such as `Mi`, `k` or `e3`.
fn nanos_in_unit(suffix: &str) -> Option<i128> {
    if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        return Some(NANO << (10 * (index + 1)));
    }
    if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some(1000i128.pow(index as u32));
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    10i128.checked_pow(exponent.checked_add(9)?.try_into().ok()?)
}
