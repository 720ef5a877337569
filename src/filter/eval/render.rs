//! Writes values out: as EL turns them into strings, and as JSON.

use super::Evaluator;
use super::coerce::format_double;
use crate::filter::error::EvalResult;
use crate::filter::value::{MAX_VALUE_DEPTH, Text, Value, too_deep};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// `{labels=[bug, p1]}`
    Java,
    /// `{"labels":["bug","p1"]}`
    Json,
}

impl<'a> Evaluator<'a, '_> {
    #[inline]
    pub(super) fn to_text(&self, value: &Value<'a>) -> EvalResult<Text<'a>> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Null => Ok(Text::Borrowed("")),
            _ => Ok(Text::Shared(self.render(value, Notation::Java)?.into())),
        }
    }

    /// A stream is shown as its items. JSON has no NaN or infinity, so those become strings.
    pub fn to_json(&self, value: &Value<'a>) -> EvalResult<String> {
        self.render(value, Notation::Json)
    }

    fn render(&self, value: &Value<'a>, notation: Notation) -> EvalResult<String> {
        let mut writer = Writer {
            evaluator: self,
            notation,
            written: String::new(),
        };
        writer.value(value, 0)?;
        Ok(writer.written)
    }
}

struct Writer<'writer, 'a, 'event> {
    evaluator: &'writer Evaluator<'a, 'event>,
    notation: Notation,
    written: String,
}

impl<'a> Writer<'_, 'a, '_> {
    fn value(&mut self, value: &Value<'a>, depth: usize) -> EvalResult<()> {
        match value {
            _ if depth > MAX_VALUE_DEPTH => Err(too_deep()),
            Value::Null | Value::Nobody => self.push("null"),
            Value::Bool(answer) | Value::Verdict { answer, .. } => self.push(&answer.to_string()),
            Value::Long(number) => self.push(&number.to_string()),
            Value::Int(number) => self.push(&number.to_string()),
            Value::Double(number) if number.is_finite() => self.push(&format_double(*number)),
            Value::Double(number) => self.text(&format_double(*number)),
            Value::Text(text) => self.text(text),
            Value::List(items) | Value::Set(items) => self.items(items, depth),
            Value::Stream(stream) => self.items(&self.evaluator.collect(stream)?, depth),
            Value::Map(_) | Value::Object(_) => {
                self.entries(&self.evaluator.entries(value)?, depth)
            }
        }
    }

    fn items(&mut self, items: &[Value<'a>], depth: usize) -> EvalResult<()> {
        self.push("[")?;
        for (position, item) in items.iter().enumerate() {
            self.separate(position)?;
            self.value(item, depth + 1)?;
        }
        self.push("]")
    }

    fn entries(&mut self, entries: &[(Value<'a>, Value<'a>)], depth: usize) -> EvalResult<()> {
        self.push("{")?;
        for (position, (key, value)) in entries.iter().enumerate() {
            self.separate(position)?;
            if self.notation == Notation::Json {
                self.text(&self.evaluator.render(key, Notation::Java)?)?;
                self.push(":")?;
            } else {
                self.value(key, depth + 1)?;
                self.push("=")?;
            }
            self.value(value, depth + 1)?;
        }
        self.push("}")
    }

    fn separate(&mut self, position: usize) -> EvalResult<()> {
        match (position, self.notation) {
            (0, _) => Ok(()),
            (_, Notation::Java) => self.push(", "),
            (_, Notation::Json) => self.push(","),
        }
    }

    fn text(&mut self, text: &str) -> EvalResult<()> {
        match self.notation {
            Notation::Java => self.push(text),
            Notation::Json => self.push(&serde_json::Value::from(text).to_string()),
        }
    }

    fn push(&mut self, part: &str) -> EvalResult<()> {
        self.evaluator.budget.spend_on_bytes(part.len())?;
        self.written.push_str(part);
        Ok(())
    }
}
