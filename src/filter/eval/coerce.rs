//! EL's conversions to booleans and numbers, with Java's way of reading and writing numbers.

use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::value::Value;

#[inline]
pub fn to_bool(value: &Value<'_>) -> EvalResult<bool> {
    match value {
        Value::Bool(answer) => Ok(*answer),
        Value::Null | Value::Nobody => Ok(false),
        Value::Text(text) => Ok(text.eq_ignore_ascii_case("true")),
        _ => Err(is_not(value, "true or false")),
    }
}

pub fn to_long(value: &Value<'_>) -> EvalResult<i64> {
    match value {
        Value::Long(number) => Ok(*number),
        Value::Int(number) => Ok(i64::from(*number)),
        Value::Null => Ok(0),
        Value::Text(text) if text.is_empty() => Ok(0),
        Value::Text(text) => text.parse().map_err(|_| is_not(value, "a whole number")),
        _ => Err(is_not(value, "a number")),
    }
}

/// For a position. Numbers are narrowed as Java's casts do it.
pub fn to_int(value: &Value<'_>) -> EvalResult<i32> {
    match value {
        Value::Double(number) => Ok(*number as i32),
        Value::Text(_) => i32::try_from(to_long(value)?).map_err(|_| is_not(value, "a position")),
        _ => to_long(value).map(|number| number as i32),
    }
}

pub fn to_double(value: &Value<'_>) -> EvalResult<f64> {
    match value {
        Value::Double(number) => Ok(*number),
        Value::Text(text) if !text.is_empty() => {
            parse_double(text).ok_or_else(|| is_not(value, "a number"))
        }
        _ => to_long(value).map(|number| number as f64),
    }
}

/// Whether arithmetic with it is done in floating point.
pub fn is_fractional(value: &Value<'_>) -> bool {
    match value {
        Value::Double(_) => true,
        Value::Text(text) => text.contains(['.', 'e', 'E']),
        _ => false,
    }
}

/// Java's `trim`, which knows only ASCII's spaces and control characters.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|it| it <= ' ')
}

fn parse_double(text: &str) -> Option<f64> {
    let text = trim(text);
    if matches!(
        text.strip_prefix(['+', '-']).unwrap_or(text),
        "NaN" | "Infinity"
    ) {
        return text.parse().ok();
    }
    let digits = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
    // Rust would also read words such as `inf`.
    let is_numeral = digits
        .bytes()
        .all(|it| matches!(it, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
    digits.parse().ok().filter(|_| is_numeral)
}

/// As Java writes it: `1.0`, `0.001`, `1.0E7`.
pub fn format_double(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 {
            "Infinity"
        } else {
            "-Infinity"
        }
        .to_owned();
    }
    if number.is_nan() || number == 0.0 || (1e-3..1e7).contains(&number.abs()) {
        return format!("{number:?}");
    }
    let scientific = format!("{number:E}");
    if scientific.contains('.') {
        scientific
    } else {
        scientific.replace('E', ".0E")
    }
}

pub fn is_not(value: &Value<'_>, wanted: &str) -> EvalError {
    EvalError::new(format!("{} is not {wanted}", value.describe()))
}
