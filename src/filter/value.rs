//! The values of the language. They borrow from the event and the filter wherever they can.

use std::ops::Deref;
use std::rc::Rc;

use serde::Serialize;
use utoipa::ToSchema;

use super::EvalError;
use super::error::excerpt;
use super::eval::Stream;
use super::reading::RawObject;

pub const MAX_VALUE_DEPTH: usize = 128;

#[derive(Debug, Clone)]
pub enum Value<'a> {
    Null,
    /// `me` while the login is unknown, and any text made from it. It equals nothing.
    Nobody,
    Bool(bool),
    Long(i64),
    /// A length, size or position. As in Java, no list of `Long`s contains one.
    Int(i32),
    Double(f64),
    Text(Text<'a>),
    List(Rc<[Value<'a>]>),
    Set(Rc<[Value<'a>]>),
    Map(Rc<[(Value<'a>, Value<'a>)]>),
    Object(RawObject<'a>),
    Stream(Rc<Stream<'a>>),
    /// What `anyMatch`, `allMatch` and `noneMatch` give. In EL it is an optional, which holds no
    /// answer if the stream was empty; used as a value, it is the answer all the same.
    Verdict {
        answer: bool,
        was_empty: bool,
    },
}

#[derive(Debug, Clone)]
pub enum Text<'a> {
    Borrowed(&'a str),
    Shared(Rc<str>),
}

/// The kind of a value, in JSON's terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ValueType {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl<'a> Value<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text(Text::Borrowed(text))
    }

    pub fn count(count: usize) -> Self {
        Self::Int(i32::try_from(count).unwrap_or(i32::MAX))
    }

    /// A position, or -1 for none.
    pub fn position(position: Option<usize>) -> Self {
        position.map_or(Self::Int(-1), Self::count)
    }

    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Null | Self::Nobody => ValueType::Null,
            Self::Bool(_) | Self::Verdict { .. } => ValueType::Boolean,
            Self::Long(_) | Self::Int(_) | Self::Double(_) => ValueType::Number,
            Self::Text(_) => ValueType::String,
            Self::List(_) | Self::Set(_) | Self::Stream(_) => ValueType::Array,
            Self::Map(_) | Self::Object(_) => ValueType::Object,
        }
    }

    /// A few words for a message, such as `the string 'WEB-1'`.
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Nobody => "`me`".to_owned(),
            Self::Bool(answer) | Self::Verdict { answer, .. } => format!("the boolean {answer}"),
            Self::Long(number) => format!("the number {number}"),
            Self::Int(number) => format!("the number {number}"),
            Self::Double(number) => format!("the number {number:?}"),
            Self::Text(text) => format!("the string '{}'", excerpt(text)),
            Self::List(_) => "a list".to_owned(),
            Self::Set(_) => "a set".to_owned(),
            Self::Map(_) | Self::Object(_) => "a map".to_owned(),
            Self::Stream(_) => "a stream".to_owned(),
        }
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(Text::Shared(text.into()))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

pub fn too_deep() -> EvalError {
    EvalError::new(format!(
        "a value here nests more than {MAX_VALUE_DEPTH} levels"
    ))
}
