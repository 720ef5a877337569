//! From Java's notation to that of the `regex` crate, where the two differ.

use super::PatternError;

/// Escapes that mean something else, or nothing, to the `regex` crate.
const ESCAPES: [(char, &str); 15] = [
    ('d', "[0-9]"),
    ('D', "[^0-9]"),
    ('w', "[[:word:]]"),
    ('W', "[[:^word:]]"),
    ('s', "[[:space:]]"),
    ('S', "[[:^space:]]"),
    ('h', r"[\t\u180e\p{Zs}]"),
    ('H', r"[^\t\u180e\p{Zs}]"),
    ('v', r"[\n-\r\x85\u2028\u2029]"),
    ('V', r"[^\n-\r\x85\u2028\u2029]"),
    ('R', r"(?:\r\n|[\n-\r\x85\u2028\u2029])"),
    ('e', r"\x1b"),
    ('Z', r"\z"),
    ('<', "<"),
    ('>', ">"),
];

/// In Java these hold only ASCII.
const POSIX_CLASSES: [&str; 12] = [
    "Alpha", "Alnum", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct", "Space",
    "Upper", "XDigit",
];

pub struct Translation {
    pub pattern: String,
    /// How often compiling it may go through all of Unicode, to ignore the case of a class.
    pub wide_foldings: usize,
}

pub fn translate(java_pattern: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator {
        rest: java_pattern,
        written: String::new(),
        open_classes: 0,
        dot_takes_all: false,
        outer_dots: Vec::new(),
        may_ignore_case: false,
        class_may_be_wide: false,
        wide_foldings: 0,
    };
    while let Some(character) = translator.take() {
        match character {
            '\\' => translator.escape(),
            '[' => translator.open_class(),
            _ if translator.open_classes > 0 => translator.in_class(character),
            _ => translator.outside_classes(character)?,
        }
    }
    Ok(Translation {
        pattern: translator.written,
        wide_foldings: translator.wide_foldings,
    })
}

struct Translator<'a> {
    rest: &'a str,
    written: String,
    open_classes: usize,
    /// The flag `s`, here and around each open group.
    dot_takes_all: bool,
    outer_dots: Vec<bool>,
    may_ignore_case: bool,
    class_may_be_wide: bool,
    wide_foldings: usize,
}

impl<'a> Translator<'a> {
    fn outside_classes(&mut self, character: char) -> Result<(), PatternError> {
        if character == '.' && !self.dot_takes_all {
            self.written.push_str(r"[^\n\r\x85\u2028\u2029]");
            return Ok(());
        }
        self.written.push(character);
        match character {
            '(' => return self.open_group(),
            ')' => self.dot_takes_all = self.outer_dots.pop().unwrap_or_default(),
            '{' => self.copy_through_brace(),
            _ => {}
        }
        if matches!(character, '*' | '+' | '?' | '{') && self.rest.starts_with('+') {
            return Err(unsupported("a possessive repetition such as `*+`"));
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), PatternError> {
        self.outer_dots.push(self.dot_takes_all);
        if !self.copy('?') {
            return Ok(());
        }
        let after =
            (self.rest).trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '-');
        let flags = &self.rest[..self.rest.len() - after.len()];
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        if let Some(flag) = on.chars().find(|it| matches!(it, 'U' | 'x')) {
            return Err(unsupported(&format!("the flag `{flag}`")));
        }
        self.may_ignore_case |= on.contains('i');
        self.dot_takes_all = (self.dot_takes_all || on.contains('s')) && !off.contains('s');
        self.written.push_str(flags);
        self.rest = after;
        // Flags on their own last until the group around them ends.
        if self.copy(')') {
            self.outer_dots.pop();
        }
        Ok(())
    }

    fn open_class(&mut self) {
        self.class_may_be_wide = self.open_classes > 0;
        self.open_classes += 1;
        self.written.push('[');
        self.copy('^');
        self.copy(']');
    }

    /// Java has no `[:alpha:]`, and of the operators `&&`, `--` and `~~` only the first.
    fn in_class(&mut self, character: char) {
        let is_second_dash =
            character == '-' && self.written.ends_with('-') && !self.written.ends_with(r"\-");
        if matches!(character, ':' | '~') || is_second_dash {
            self.written.push('\\');
        }
        self.written.push(character);
        self.open_classes -= usize::from(character == ']');
        self.class_may_be_wide |= !character.is_ascii();
        if self.class_may_be_wide && matches!(character, ']' | '&') {
            self.wide_foldings += usize::from(self.may_ignore_case);
        }
    }

    fn escape(&mut self) {
        let Some(character) = self.take() else {
            return self.written.push('\\');
        };
        self.class_may_be_wide |= !character.is_ascii() || "DHPQRSUVWpux".contains(character);
        if character == 'Q' {
            let (literal, after) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.written.push_str(&regex::escape(literal));
            self.rest = after;
        } else if let Some((_, ours)) = ESCAPES.iter().find(|it| it.0 == character) {
            self.written.push_str(ours);
        } else if matches!(character, 'p' | 'P')
            && let Some(name) = self.take_posix_class()
        {
            let not = if character == 'P' { "^" } else { "" };
            self.written
                .extend(["[[:", not, &name.to_lowercase(), ":]]"]);
        } else {
            if matches!(character, 'p' | 'P') {
                self.wide_foldings += usize::from(self.may_ignore_case);
            }
            self.written.extend(character.is_ascii().then_some('\\'));
            self.written.push(character);
            if matches!(character, 'p' | 'P' | 'x') && self.copy('{') {
                self.copy_through_brace();
            }
        }
    }

    fn take_posix_class(&mut self) -> Option<&'a str> {
        let braced = self.rest.strip_prefix('{')?.split_once('}');
        let (name, after) = braced.filter(|(name, _)| POSIX_CLASSES.contains(name))?;
        self.rest = after;
        Some(name)
    }

    fn copy_through_brace(&mut self) {
        let (copied, after) = self
            .rest
            .split_at(self.rest.find('}').map_or(0, |at| at + 1));
        self.written.push_str(copied);
        self.rest = after;
    }

    /// Whether `wanted` came next.
    fn copy(&mut self, wanted: char) -> bool {
        let is_next = self.rest.starts_with(wanted);
        if is_next {
            self.take();
            self.written.push(wanted);
        }
        is_next
    }

    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }
}

/// For what the `regex` crate would take, but with another meaning.
fn unsupported(what: &str) -> PatternError {
    PatternError::Invalid(format!("{what} is not supported"))
}
