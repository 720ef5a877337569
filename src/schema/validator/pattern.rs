//! JSON Schema's patterns are ECMAScript's, and valico's engine reads some of them differently.

use std::fmt::Display;
use std::str::FromStr;

use crate::schema::{Place, Problem};

const WORD: &str = "0-9A-Za-z_";
const SPACE: &str =
    r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";

/// Generic because valico does not export the name of its regex type.
pub fn compile<Regex: FromStr<Err: Display>>(
    pattern: &str,
    place: &Place,
) -> Result<Regex, Problem> {
    translate(pattern).parse().map_err(|error: Regex::Err| {
        let reason = error.to_string();
        let reason = reason.lines().last().unwrap_or_default();
        place.problem(format!(
            "`pattern` {pattern:?} is not a valid regular expression: {reason}"
        ))
    })
}

/// Above all, `\d` and `\w` are ASCII. Their Unicode forms are also far slower to compile.
fn translate(pattern: &str) -> String {
    let mut translated = String::new();
    let mut in_class = false;
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => translated += &escape(letters.next(), in_class),
            '.' if !in_class => translated += r"[^\n\r\x{2028}\x{2029}]",
            '[' | '&' | '~' if in_class => translated += &format!(r"\x{:02X}", u32::from(letter)),
            _ => {
                in_class = letter == '[' || (in_class && letter != ']');
                translated.push(letter);
            }
        }
    }
    translated
}

fn escape(letter: Option<char>, in_class: bool) -> String {
    let boundary = || format!("(?<=[{WORD}])(?![{WORD}])|(?<![{WORD}])(?=[{WORD}])");
    match letter {
        Some('d') => "[0-9]".to_owned(),
        Some('D') => "[^0-9]".to_owned(),
        Some('w') => format!("[{WORD}]"),
        Some('W') => format!("[^{WORD}]"),
        Some('s') => format!("[{SPACE}]"),
        Some('S') => format!("[^{SPACE}]"),
        Some('b') if in_class => r"\x08".to_owned(),
        Some('b') => format!("(?:{})", boundary()),
        Some('B') => format!("(?!{})", boundary()),
        Some(mark) if mark.is_ascii_punctuation() => format!(r"\x{:02X}", u32::from(mark)),
        Some(other) => format!("\\{other}"),
        None => "\\".to_owned(),
    }
}
