//! Reading one side of a changelog item.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::form::Form;
use crate::event::Timestamp;
use crate::sources::jira::history::{Value, labels_of};

pub const CASCADE_OPENING: &str = "Parent values: ";

/// The things that a side names. One has no text if the names cannot be told apart.
pub fn members(form: Form, side: Value<'_>) -> Vec<Value<'_>> {
    match form {
        Form::One => vec![side],
        Form::Labels | Form::Group if side.id.is_some_and(|it| it.starts_with('[')) => list(side),
        Form::Labels => labels_of(side).map(Value::unnumbered).collect(),
        Form::Group => Vec::from_iter(side.text.map(unbracketed).map(Value::unnumbered)),
        Form::Many => list(side),
        Form::Cascade => side.text.and_then(cascade).unwrap_or_else(|| vec![side]),
        Form::Text | Form::RichText | Form::Number | Form::Date | Form::DateTime => Vec::new(),
    }
}

fn list(side: Value<'_>) -> Vec<Value<'_>> {
    let ids: Vec<&str> = parts(unbracketed(side.id.unwrap_or_default()), ",").collect();
    let text = list_text(side);
    if ids.is_empty() {
        return parts(text, ",").map(Value::unnumbered).collect();
    }
    // A name may hold a comma, so a split counts only if it gives a name for each id.
    let (tight, spaced) = (split_at_bare_commas(text), parts(text, ", ").collect());
    let are_options = side.id.is_some_and(|it| it.starts_with('[')) && are_numbers(side);
    let splits = match are_options {
        true => [vec![text], tight, spaced],
        false => [vec![text], spaced, tight],
    };
    let names = splits.into_iter().find(|it| it.len() == ids.len());
    let mut names = names.unwrap_or_default().into_iter();
    let member = |id| Value {
        id: Some(id),
        text: names.next().filter(|it| !it.is_empty()),
    };
    ids.into_iter().map(member).collect()
}

/// Users and groups come in brackets. An option's or a sprint's brackets are part of its name.
pub fn list_text(side: Value<'_>) -> &str {
    let text = side.text.unwrap_or_default();
    match are_numbers(side) {
        true => text,
        false => unbracketed(text),
    }
}

fn are_numbers(side: Value<'_>) -> bool {
    let ids = unbracketed(side.id.unwrap_or_default());
    !ids.is_empty() && parts(ids, ",").all(|id| id.parse::<u64>().is_ok())
}

fn parts<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let parts = text.split(separator).map(str::trim);
    parts.filter(|it| !it.is_empty())
}

fn split_at_bare_commas(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (comma, _) in text.match_indices(',') {
        if !text[comma + 1..].starts_with(' ') {
            parts.push(&text[start..comma]);
            start = comma + 1;
        }
    }
    parts.push(&text[start..]);
    parts
}

fn unbracketed(text: &str) -> &str {
    let inner = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    inner.unwrap_or(text)
}

fn cascade(text: &str) -> Option<Vec<Value<'_>>> {
    static LEVEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)^(.*)\(([0-9]+)\)\s*$").expect("the pattern is valid"));
    let levels = text.strip_prefix(CASCADE_OPENING)?;
    let options = levels.split("Level 1 values: ").map(|level| {
        let (_, [name, id]) = LEVEL.captures(level)?.extract();
        Some(Value {
            id: Some(id),
            text: Some(name),
        })
    });
    options.collect()
}

/// Of `2027-03-09`, with or without a time after it, or of `9/Mar/27`.
pub fn date_of(text: &str) -> Option<Date> {
    let day = text.split([' ', 'T']).next()?;
    let formats = ["%Y-%m-%d", "%d/%b/%y", "%d/%b/%Y"].into_iter();
    formats.filter_map(|it| Date::strptime(it, day).ok()).next()
}

/// To the second, since the changelog keeps no more.
pub fn instant_of(text: &str) -> Option<Timestamp> {
    let millis = text.parse::<Timestamp>().ok()?.as_millis();
    Some(Timestamp::from_millis(millis - millis.rem_euclid(1_000)))
}

/// A whole number is left alone, as it may be too long for a float.
pub fn fraction_of(text: &str) -> Option<f64> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite());
    number.filter(|_| text.contains(['.', 'e', 'E']))
}
