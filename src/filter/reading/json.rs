//! Moves through JSON text without building it. What is skipped is not checked, since Axiom wrote
//! it; damaged text gives an error or a wrong value, never a panic.

use std::borrow::Cow;

use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::value::{MAX_VALUE_DEPTH, Text, Value, too_deep};

/// A place in JSON text: all that is left of it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor<'a>(&'a [u8]);

/// An object of the event whose members have not been read.
#[derive(Debug, Clone, Copy)]
pub struct RawObject<'a>(Cursor<'a>);

impl<'a> RawObject<'a> {
    /// The member called `name`, and how many bytes were read to learn that.
    pub fn member(self, name: &str) -> EvalResult<(Option<Value<'a>>, usize)> {
        let mut cursor = self.0;
        let mut found = None;
        while let Some(member) = cursor.next_name()? {
            if *member == *name.as_bytes() {
                found = Some(cursor.take_value(0)?);
                break;
            }
            cursor.skip_value()?;
        }
        Ok((found, self.0.0.len() - cursor.0.len()))
    }

    pub fn is_empty(mut self) -> EvalResult<bool> {
        Ok(self.0.next_name()?.is_none())
    }

    /// All names and values, and how many bytes they take.
    pub fn entries(self) -> EvalResult<(Vec<(Value<'a>, Value<'a>)>, usize)> {
        let mut cursor = self.0;
        let mut entries = Vec::new();
        while let Some(name) = cursor.next_name()? {
            let name = String::from_utf8_lossy(&name).into_owned();
            entries.push((Value::from(name), cursor.take_value(0)?));
        }
        Ok((entries, self.0.0.len() - cursor.0.len()))
    }
}

impl<'a> Cursor<'a> {
    pub fn new(json: &'a [u8]) -> Self {
        Self(json.trim_ascii_start())
    }

    pub fn is_at_object(self) -> bool {
        self.0.first() == Some(&b'{')
    }

    pub fn is_at_null(self) -> bool {
        self.0.first() == Some(&b'n')
    }

    /// The value here. Unlike [`Self::take_value`], it does not look for the end of an object.
    pub fn value(mut self) -> EvalResult<Value<'a>> {
        if self.is_at_object() {
            Ok(Value::Object(RawObject(self)))
        } else {
            self.take_value(0)
        }
    }

    /// From an object's start or the end of one of its values, moves to the next value and gives
    /// its name. If there is none, moves past the object.
    #[inline(always)]
    pub fn next_name(&mut self) -> EvalResult<Option<Cow<'a, [u8]>>> {
        // As Axiom writes it: no white space, and no escape in the name.
        if let [b'{' | b',', b'"', rest @ ..] = self.0
            && let (name, [b'"', b':', value @ ..]) = rest.split_at(plain_length(rest))
        {
            *self = Self::new(value);
            return Ok(Some(Cow::Borrowed(name)));
        }
        self.next_name_in_any_form()
    }

    fn next_name_in_any_form(&mut self) -> EvalResult<Option<Cow<'a, [u8]>>> {
        match self.take_byte()? {
            b'}' => return Ok(None),
            b'{' if self.0.first() == Some(&b'}') => return self.take_byte().map(|_| None),
            b'{' | b',' if self.0.first() == Some(&b'"') => {}
            _ => return Err(malformed()),
        }
        let name = unescape(self.take_string()?.0)?.into_bytes();
        match self.take_byte()? {
            b':' => Ok(Some(Cow::Owned(name))),
            _ => Err(malformed()),
        }
    }

    #[inline(always)]
    pub fn skip_value(&mut self) -> EvalResult<()> {
        match self.0.first() {
            Some(b'"') => self.take_string().map(drop),
            Some(b'{' | b'[') => self.skip_brackets(),
            _ => {
                self.take_word();
                Ok(())
            }
        }
    }

    fn skip_brackets(&mut self) -> EvalResult<()> {
        let (mut cursor, mut depth) = (*self, 0_usize);
        while let Some((&byte, rest)) = cursor.0.split_first() {
            if byte == b'"' {
                cursor.take_string()?;
                // What follows a string is mostly of no interest.
                if let [b':' | b',', rest @ ..] = cursor.0 {
                    cursor.0 = rest;
                }
                continue;
            }
            cursor.0 = rest;
            if matches!(byte, b'{' | b'[') {
                depth += 1;
            } else if matches!(byte, b'}' | b']') {
                depth -= 1;
                if depth == 0 {
                    *self = cursor;
                    return Ok(());
                }
            }
        }
        Err(malformed())
    }

    fn take_value(&mut self, depth: usize) -> EvalResult<Value<'a>> {
        match self.0.first() {
            Some(b'{') => {
                let object = RawObject(*self);
                self.skip_brackets()?;
                Ok(Value::Object(object))
            }
            Some(b'[') => self.take_list(depth),
            Some(b'"') => match self.take_string()? {
                (quoted, false) => {
                    let text =
                        str::from_utf8(&quoted[1..quoted.len() - 1]).map_err(|_| malformed())?;
                    Ok(Value::Text(Text::Borrowed(text)))
                }
                (quoted, true) => unescape(quoted).map(Value::from),
            },
            _ => match self.take_word() {
                b"null" => Ok(Value::Null),
                b"true" => Ok(Value::Bool(true)),
                b"false" => Ok(Value::Bool(false)),
                digits => number(digits).ok_or_else(malformed),
            },
        }
    }

    fn take_list(&mut self, depth: usize) -> EvalResult<Value<'a>> {
        if depth == MAX_VALUE_DEPTH {
            return Err(too_deep());
        }
        let mut items = Vec::new();
        loop {
            match self.take_byte()? {
                b']' => return Ok(Value::List(items.into())),
                b'[' if self.0.first() == Some(&b']') => {}
                b'[' | b',' => items.push(self.take_value(depth + 1)?),
                _ => return Err(malformed()),
            }
        }
    }

    /// The string here with its quotes, and whether it has an escape.
    #[inline(always)]
    fn take_string(&mut self) -> EvalResult<(&'a [u8], bool)> {
        let mut length = 1;
        let mut has_escape = false;
        while let Some(rest) = self.0.get(length..) {
            length += plain_length(rest);
            if self.0.get(length) == Some(&b'"') {
                let (quoted, rest) = self.0.split_at(length + 1);
                self.0 = rest;
                return Ok((quoted, has_escape));
            }
            has_escape = true;
            length += 2;
        }
        Err(malformed())
    }

    /// A number, `true`, `false` or `null`.
    fn take_word(&mut self) -> &'a [u8] {
        let end = self
            .0
            .iter()
            .position(|it| matches!(it, b',' | b'}' | b']'));
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        word.trim_ascii_end()
    }

    /// One byte of punctuation, with the white space around it.
    #[inline]
    fn take_byte(&mut self) -> EvalResult<u8> {
        let (&byte, rest) = self
            .0
            .trim_ascii_start()
            .split_first()
            .ok_or_else(malformed)?;
        self.0 = rest.trim_ascii_start();
        Ok(byte)
    }
}

/// How many bytes come before the first quote or backslash, or else the end.
#[inline(always)]
fn plain_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Most strings are so short that calling memchr costs more than looking at two words.
    let mut passed = 0;
    if let Some(start) = text.first_chunk::<16>() {
        for word in start.as_chunks().0 {
            // The lowest high bit that this sets is that of the first such byte.
            let find = |byte: u8| {
                let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(byte));
                differences.wrapping_sub(ONES) & !differences
            };
            let found = (find(b'"') | find(b'\\')) & (ONES << 7);
            if found != 0 {
                return passed + found.trailing_zeros() as usize / 8;
            }
            passed += 8;
        }
    }
    memchr::memchr2(b'"', b'\\', &text[passed..]).map_or(text.len(), |at| passed + at)
}

fn unescape(quoted: &[u8]) -> EvalResult<String> {
    serde_json::from_slice(quoted).map_err(|_| malformed())
}

fn number(digits: &[u8]) -> Option<Value<'static>> {
    let text = str::from_utf8(digits).ok()?;
    let whole = text.parse().map(Value::Long);
    whole.or_else(|_| text.parse().map(Value::Double)).ok()
}

#[cold]
pub(super) fn malformed() -> EvalError {
    EvalError::new("the event is not valid JSON")
}
