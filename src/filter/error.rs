//! What can go wrong with a filter, and where in its text.

use std::fmt;

/// A stretch of a filter's text, counted in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    /// Counted from 1, and from the start of the whole text even if it has several lines.
    pub fn column(self) -> usize {
        self.start + 1
    }

    pub fn length(self) -> usize {
        self.end - self.start
    }

    pub(super) fn through(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }
}

/// Why a text is not a filter, or why a part of one can never match. They sort as written.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("column {}: {message}", span.column())]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

impl Problem {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }
}

/// Why a filter has no value for one event. Boxed, since every step of an evaluation returns a
/// `Result` with room for it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct EvalError(Box<Failure>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Failure {
    message: String,
    span: Option<Span>,
}

pub(super) type EvalResult<T> = Result<T, EvalError>;

impl EvalError {
    #[cold]
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Failure {
            message: message.into(),
            span: None,
        }))
    }

    /// Places the error, unless a part further in already has.
    #[cold]
    pub(super) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }
}

impl fmt::Display for EvalError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = self.0.span {
            write!(formatter, "column {}: ", span.column())?;
        }
        formatter.write_str(&self.0.message)
    }
}

/// The start of `text`, for quoting in a message.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN_CHARACTERS: usize = 60;
    let shown = text.chars().take(SHOWN_CHARACTERS);
    let mut excerpt: String = shown
        .map(|it| if it.is_control() { ' ' } else { it })
        .collect();
    if text.chars().nth(SHOWN_CHARACTERS).is_some() {
        excerpt.push('…');
    }
    excerpt
}
