//! The words for something that a person wrote and Axiom does not read.

use std::fmt;

use crate::filter::spelling;
use crate::sources::SourceType;

const MOST_CHARS_QUOTED: usize = 64;
/// Fewer letters than this are inside too many names.
const SHORTEST_PART: usize = 3;

#[derive(Debug)]
pub struct IgnoredMember {
    /// Such as `routing[0].headers`.
    path: String,
    advice: String,
}

impl IgnoredMember {
    /// `name` is a member of the object at `parent`, which reads only those that are `known`.
    pub fn new(parent: &str, name: &str, known: &[&str]) -> Self {
        let advice = match likely_name(name, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() => "nothing is read there.".to_owned(),
            None => format!("the names that are read there are {}.", known.join(", ")),
        };
        let mut quoted: String = name.chars().take(MOST_CHARS_QUOTED).collect();
        if quoted.len() < name.len() {
            quoted.push('…');
        }
        Self {
            path: member_path(parent, &quoted),
            advice,
        }
    }

    /// Those in the `configuration` of the source at `parent`.
    pub fn in_configuration(
        parent: &str,
        source_type: SourceType,
        configuration: &serde_json::Value,
    ) -> impl Iterator<Item = Self> {
        let known = source_type.configuration_members();
        let parent = member_path(parent, "configuration");
        let written = configuration.as_object().into_iter().flatten();
        written
            .filter(|(name, _)| !known.contains(&name.as_str()))
            .map(move |(name, _)| Self::new(&parent, name, known))
    }
}

impl fmt::Display for IgnoredMember {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` is ignored; {}", self.path, self.advice)
    }
}

pub fn member_path(parent: &str, name: &str) -> String {
    match parent {
        "" => name.to_owned(),
        _ => format!("{parent}.{name}"),
    }
}

/// The same letters spelt another way, then a part of a name (`types` for `eventTypes`), then a slip.
fn likely_name<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let letters = |name: &str| {
        name.replace(|it: char| !it.is_alphanumeric(), "")
            .to_lowercase()
    };
    let typed = letters(written);
    let find = |fits: &dyn Fn(&str) -> bool| known.iter().copied().find(|it| fits(&letters(it)));
    let is_part = |part: &str, whole: &str| part.len() >= SHORTEST_PART && whole.contains(part);
    find(&|name| name == typed)
        .or_else(|| find(&|name| is_part(&typed, name)))
        .or_else(|| spelling::meant(written, known.iter().copied()))
        .or_else(|| find(&|name| is_part(name, &typed)))
}
