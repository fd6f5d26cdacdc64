//! Kubernetes quantities, which compare by value: `1000m` is `1`.

const NANO: i128 = 1_000_000_000;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 up, by thousands.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// One spelling for each value; none if the text is no quantity.
pub fn canonical(text: &str) -> Option<String> {
    let nanos = nanos(text)?;
    let binary = BINARY
        .iter()
        .zip(1..)
        .map(|(suffix, power)| (NANO << (10 * power), suffix));
    let decimal = DECIMAL
        .iter()
        .zip(0..)
        .map(|(suffix, power)| (1000i128.pow(power), suffix));
    let (unit, suffix) = decimal
        .chain(binary)
        .filter(|(unit, _)| nanos % unit == 0)
        .max_by_key(|(unit, _)| *unit)?;
    Some(if nanos == 0 {
        "0".into()
    } else {
        format!("{}{suffix}", nanos / unit)
    })
}

fn nanos(text: &str) -> Option<i128> {
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let unit = match (
        BINARY.iter().position(|s| *s == suffix),
        DECIMAL.iter().position(|s| *s == suffix),
    ) {
        (Some(power), _) => NANO << (10 * (power + 1)),
        (_, Some(power)) => 1000i128.pow(power as u32),
        _ => 10i128.checked_pow(
            suffix
                .strip_prefix(['e', 'E'])?
                .parse::<i32>()
                .ok()?
                .checked_add(9)?
                .try_into()
                .ok()?,
        )?,
    };
    Some(digits.checked_mul(unit)? / 10i128.checked_pow(fraction.len().try_into().ok()?)?)
}
