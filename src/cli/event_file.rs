//! Reads events one at a time from JSON Lines, from an array, or from indented objects.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;
use serde::de::{self, Deserializer as _};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use crate::base::text_file;

const MAX_LINE_MEGABYTES: u64 = 64;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Clone, Copy, strum::Display)]
pub enum Position {
    #[strum(to_string = "line {0}")]
    Line(usize),
    /// Counted from 1, where events do not have a line each.
    #[strum(to_string = "event {0}")]
    Event(usize),
}

#[derive(Debug, thiserror::Error)]
#[error("not valid JSON: {cause} at column {column}{hint}")]
pub struct SyntaxError {
    cause: String,
    column: usize,
    hint: String,
}

/// Takes each event, or the syntax error that stands in its place.
pub type Visit<'a> = &'a mut dyn FnMut(Position, Result<&RawValue, SyntaxError>) -> io::Result<()>;

/// The input, and what to call it. `-` is standard input.
pub fn open(file: &Path) -> anyhow::Result<(String, Box<dyn Read>)> {
    if file == Path::new("-") {
        return Ok(("stdin".to_owned(), Box::new(io::stdin().lock())));
    }
    let opened = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
    Ok((file.display().to_string(), Box::new(opened)))
}

/// JSON Lines goes on after a line that is not JSON; a document ends at its first syntax error.
///
/// The first line that looks like JSON decides which of the two the input is.
pub fn read(source: impl Read, visit: Visit<'_>) -> io::Result<()> {
    let mut input = BufReader::new(text_file::reader(source));
    let mut line = Vec::new();
    let mut number = 0;
    let mut is_json_lines = false;
    loop {
        number += 1;
        if !is_json_lines {
            number += skip_blank_lines(&mut input)?;
            if input.fill_buf()?.starts_with(b"[") {
                return read_document(input, number, visit);
            }
        }
        if !read_line(&mut input, &mut line, number)? {
            return Ok(());
        }
        // Files that were joined bring their byte-order marks along.
        let text = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
        for event in Deserializer::from_slice(text.trim_ascii_end()).into_iter::<&RawValue>() {
            if !is_json_lines && event.as_ref().is_err_and(serde_json::Error::is_eof) {
                let rest = BufReader::new(line.as_slice().chain(input));
                return read_document(rest, number, visit);
            }
            is_json_lines |= event.is_ok();
            visit(Position::Line(number), event.map_err(SyntaxError::from))?;
        }
    }
}

fn skip_blank_lines(input: &mut impl BufRead) -> io::Result<usize> {
    let mut lines = 0;
    while let Some(&byte) = input
        .fill_buf()?
        .first()
        .filter(|byte| byte.is_ascii_whitespace())
    {
        lines += usize::from(byte == b'\n');
        input.consume(1);
    }
    Ok(lines)
}

/// False at the end of the input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>, number: usize) -> io::Result<bool> {
    let limit = MAX_LINE_MEGABYTES << 20;
    line.clear();
    if input.take(limit + 1).read_until(b'\n', line)? as u64 > limit {
        return Err(io::Error::other(format!(
            "line {number} is over the limit of {MAX_LINE_MEGABYTES} MB; put one event on each line"
        )));
    }
    Ok(!line.is_empty())
}

fn read_document(input: impl BufRead, first_line: usize, visit: Visit<'_>) -> io::Result<()> {
    let mut json = Deserializer::from_reader(input);
    let mut events = Events {
        visit,
        seen: 0,
        failure: None,
    };
    while json.end().is_err() {
        let Err(error) = json.deserialize_any(&mut events) else {
            continue;
        };
        if error.is_io() {
            return Err(error.into());
        }
        if let Some(failure) = events.failure {
            return Err(failure);
        }
        let line = Position::Line(first_line + error.line().saturating_sub(1));
        let is_at_the_end = error.is_eof();
        let mut error = SyntaxError::from(error);
        if events.seen == 0 {
            error.hint += &format!(", in the JSON that starts on line {first_line}");
        }
        if !is_at_the_end {
            error.hint += "; nothing after this was read";
        }
        return (events.visit)(line, Err(error));
    }
    Ok(())
}

/// serde_json counts lines from where it began to read, so only its column is kept.
impl From<serde_json::Error> for SyntaxError {
    fn from(error: serde_json::Error) -> Self {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(&*text, |it| it.0);
        let hint = match cause.starts_with("invalid unicode") {
            true => "; save the file as UTF-8",
            false => "",
        };
        Self {
            cause: cause.to_owned(),
            column: error.column(),
            hint: hint.to_owned(),
        }
    }
}

/// Hands over an object, or each item of an array, without keeping any.
struct Events<'a> {
    visit: Visit<'a>,
    seen: usize,
    failure: Option<io::Error>,
}

impl Events<'_> {
    fn hand_over<E: de::Error>(&mut self, event: &RawValue) -> Result<(), E> {
        self.seen += 1;
        (self.visit)(Position::Event(self.seen), Ok(event))
            .map_err(|failure| E::custom(self.failure.insert(failure)))
    }
}

impl<'de> de::Visitor<'de> for &mut Events<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an event or an array of events")
    }

    /// Writes the object out again, since as text it takes the least memory.
    fn visit_map<A: de::MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut text = String::from("{");
        while let Some((name, value)) = members.next_entry::<String, Box<RawValue>>()? {
            let comma = if text.len() > 1 { "," } else { "" };
            text.extend([comma, &Value::from(name).to_string(), ":", value.get()]);
        }
        self.hand_over(&RawValue::from_string(text + "}").map_err(de::Error::custom)?)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(event) = items.next_element::<Box<RawValue>>()? {
            self.hand_over(&event)?;
        }
        Ok(())
    }
}
