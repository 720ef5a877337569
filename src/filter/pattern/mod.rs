//! The patterns of `matches`: Java's notation, run by an engine that needs linear time.

mod translate;

use regex::{Regex, RegexBuilder};

use translate::{Translation, translate};

/// Sizes of a compiled pattern in bytes, each with the steps that one byte of text then costs.
const SIZE_CLASSES: [(usize, usize); 4] =
    [(8 << 10, 1), (64 << 10, 8), (256 << 10, 32), (1 << 20, 128)];
const MAX_SOURCE_BYTES: usize = 8 << 10;
/// Bounds the time and memory of compiling. A pattern weighs its steps for a byte, and its foldings.
pub const MAX_WEIGHT: usize = 512;
const WEIGHT_OF_A_FOLDING: usize = 16;

#[derive(Debug, Clone)]
pub struct Pattern {
    whole_text: Regex,
    steps_per_byte: usize,
    weight: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("this pattern is not valid: {0}")]
    Invalid(String),
    #[error("this pattern is too costly; shorten it, or lower its repetition counts")]
    TooCostly,
    #[error(
        "this filter's patterns are too costly; use fewer, or fewer Unicode classes after `(?i)`"
    )]
    TooHeavy,
}

impl Pattern {
    pub fn compile(java_pattern: &str, max_weight: usize) -> Result<Self, PatternError> {
        if java_pattern.len() > MAX_SOURCE_BYTES {
            return Err(PatternError::TooCostly);
        }
        let Translation {
            pattern,
            wide_foldings,
        } = translate(java_pattern)?;
        let weight_of_foldings = wide_foldings * WEIGHT_OF_A_FOLDING;
        if weight_of_foldings >= max_weight {
            return Err(PatternError::TooHeavy);
        }
        // Judged before it is wrapped, since the wrapping would balance the brackets of `a)(b`.
        build(&pattern, 0)?;
        let anchored = format!(r"\A(?:{pattern})\z");
        for (size_limit, steps_per_byte) in SIZE_CLASSES {
            let weight = weight_of_foldings + steps_per_byte;
            if weight > max_weight {
                return Err(PatternError::TooHeavy);
            }
            if let Some(whole_text) = build(&anchored, size_limit)? {
                return Ok(Self {
                    whole_text,
                    steps_per_byte,
                    weight,
                });
            }
        }
        Err(PatternError::TooCostly)
    }

    pub fn weight(&self) -> usize {
        self.weight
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
