//! Reads events one at a time from JSON Lines, from an array, or from indented objects.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer as _};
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

/// Takes each event, or the syntax error that stands in its place.
pub type Visit<'a> = &'a mut dyn FnMut(Position, Result<Value, String>) -> io::Result<()>;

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
        for event in Deserializer::from_slice(text.trim_ascii_end()).into_iter() {
            if !is_json_lines && event.as_ref().is_err_and(serde_json::Error::is_eof) {
                return read_document(BufReader::new(line.chain(input)), number, visit);
            }
            is_json_lines |= event.is_ok();
            let event = event.map_err(|error| syntax_error(&error));
            visit(Position::Line(number), event)?;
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
        let mut message = syntax_error(&error);
        if events.seen == 0 {
            message += &format!(", in the JSON that starts on line {first_line}");
        }
        return (events.visit)(
            Position::Line(first_line + error.line().saturating_sub(1)),
            Err(message),
        );
    }
    Ok(())
}

/// serde_json counts lines from where it began to read, so only its column is kept.
fn syntax_error(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let cause = text
        .rsplit_once(" at line ")
        .map_or(&*text, |(cause, _)| cause);
    let hint = if cause.starts_with("invalid unicode") {
        "; save the file as UTF-8"
    } else {
        ""
    };
    format!("not valid JSON: {cause} at column {}{hint}", error.column())
}

/// Hands over an object, or each item of an array, without keeping any.
struct Events<'a> {
    visit: Visit<'a>,
    seen: usize,
    failure: Option<io::Error>,
}

impl Events<'_> {
    fn hand_over<E: de::Error>(&mut self, event: Value) -> Result<(), E> {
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

    fn visit_map<A: de::MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        self.hand_over(Value::deserialize(MapAccessDeserializer::new(members))?)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(event) = items.next_element()? {
            self.hand_over(event)?;
        }
        Ok(())
    }
}
