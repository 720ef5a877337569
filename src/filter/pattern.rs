//! The patterns of `matches`: Java's notation, run by an engine that needs linear time.

use regex::{Regex, RegexBuilder};

/// Sizes of a compiled pattern in bytes, each with the steps that one byte of text then costs.
const SIZE_CLASSES: [(usize, usize); 3] = [(8 << 10, 1), (64 << 10, 8), (256 << 10, 32)];
const MAX_SOURCE_BYTES: usize = 8 << 10;

#[derive(Debug, Clone)]
pub struct Pattern {
    whole_text: Regex,
    steps_per_byte: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("this pattern is not valid: {0}")]
    Invalid(String),
    #[error("this pattern is too costly; shorten it, or lower its repetition counts")]
    TooCostly,
}

impl Pattern {
    pub fn compile(java_pattern: &str) -> Result<Self, PatternError> {
        if java_pattern.len() > MAX_SOURCE_BYTES {
            return Err(PatternError::TooCostly);
        }
        let pattern = translate(java_pattern);
        // Judged before it is wrapped, since the wrapping would balance the brackets of `a)(b`.
        build(&pattern, 0)?;
        let anchored = format!(r"\A(?:{pattern})\z");
        for (size_limit, steps_per_byte) in SIZE_CLASSES {
            if let Some(whole_text) = build(&anchored, size_limit)? {
                return Ok(Self {
                    whole_text,
                    steps_per_byte,
                });
            }
        }
        Err(PatternError::TooCostly)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.whole_text.is_match(text)
    }

    pub fn steps_to_match(&self, text: &str) -> usize {
        text.len().saturating_mul(self.steps_per_byte)
    }
}

/// `None` if the pattern is valid but needs more than `size_limit`.
fn build(pattern: &str, size_limit: usize) -> Result<Option<Regex>, PatternError> {
    let built = RegexBuilder::new(pattern)
        .crlf(true)
        .nest_limit(64)
        .size_limit(size_limit)
        .build();
    match built {
        Ok(regex) => Ok(Some(regex)),
        Err(regex::Error::CompiledTooBig(_)) => Ok(None),
        Err(error) => {
            // The lines before the last one draw the translated pattern, which nobody wrote.
            let report = error.to_string();
            let cause = report.lines().last().unwrap_or_default();
            Err(PatternError::Invalid(
                cause.trim_start_matches("error: ").to_owned(),
            ))
        }
    }
}

/// Escapes that mean something else, or nothing, to the `regex` crate.
const JAVA_ESCAPES: [(&str, &str); 23] = [
    ("d", "[0-9]"),
    ("D", "[^0-9]"),
    ("w", "[[:word:]]"),
    ("W", "[[:^word:]]"),
    ("s", "[[:space:]]"),
    ("S", "[[:^space:]]"),
    ("b", r"(?-u:\b)"),
    ("B", r"(?-u:\B)"),
    ("h", r"[\t\p{Zs}]"),
    ("R", r"(?:\r\n|[\n-\r\x85\u2028\u2029])"),
    ("<", "<"),
    (">", ">"),
    ("p{Alpha}", "[[:alpha:]]"),
    ("p{Alnum}", "[[:alnum:]]"),
    ("p{Blank}", "[[:blank:]]"),
    ("p{Cntrl}", "[[:cntrl:]]"),
    ("p{Digit}", "[[:digit:]]"),
    ("p{Graph}", "[[:graph:]]"),
    ("p{Lower}", "[[:lower:]]"),
    ("p{Punct}", "[[:punct:]]"),
    ("p{Space}", "[[:space:]]"),
    ("p{Upper}", "[[:upper:]]"),
    ("p{XDigit}", "[[:xdigit:]]"),
];

fn translate(java_pattern: &str) -> String {
    let mut translated = String::new();
    let mut rest = java_pattern;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        translated.push_str(plain);
        if let Some(quoted) = escaped.strip_prefix('Q') {
            let (literal, after) = quoted.split_once(r"\E").unwrap_or((quoted, ""));
            translated.push_str(&regex::escape(literal));
            rest = after;
        } else if let Some((java, ours)) = JAVA_ESCAPES.iter().find(|it| escaped.starts_with(it.0))
        {
            translated.push_str(ours);
            rest = &escaped[java.len()..];
        } else {
            let mut characters = escaped.chars();
            translated.push('\\');
            translated.extend(characters.next());
            rest = characters.as_str();
        }
    }
    translated + rest
}
