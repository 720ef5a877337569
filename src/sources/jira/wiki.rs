//! The changelog's wiki markup, turned into the plain text that `adf` makes of the same document.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::adf::{ATTACHMENT, PICTURE, PlainText, placeholder};

/// Gives the name of the account with that id.
type NameOf<'a, 'name> = &'a dyn Fn(&str) -> Option<&'name str>;

/// What the editor lets one lay over another: bold, italic, struck, underlined and so on.
const MOST_NESTED: usize = 8;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn plain_text(markup: &str, name_of: NameOf<'_, '_>) -> PlainText {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)\{code(?::[^}\n]*)?\}(.*?)\{code\}|\{noformat(?::[^}\n]*)?\}(.*?)\{noformat\}",
        )
    });
    let mut writer = Writer {
        name_of,
        lines: Vec::new(),
        levels: Vec::new(),
    };
    let mut start = 0;
    for block in CODE.captures_iter(markup) {
        let (whole, (_, [code])) = (block.get_match(), block.extract());
        writer.write_prose(&markup[start..whole.start()]);
        writer.write(code.trim_matches(['\r', '\n']).to_owned());
        start = whole.end();
    }
    writer.write_prose(&markup[start..]);
    PlainText::new(writer.lines.join("\n"), mentions(markup))
}

/// The ids of the accounts that the markup mentions.
pub fn mentions(markup: &str) -> impl Iterator<Item = &str> {
    let openings = markup.split("[~accountid:").skip(1);
    openings.filter_map(|rest| Some(rest.split_once(']')?.0))
}

struct Writer<'a, 'name> {
    name_of: NameOf<'a, 'name>,
    lines: Vec<String>,
    /// The lists that are open: each one's sign, and its items so far.
    levels: Vec<(char, usize)>,
}

impl Writer<'_, '_> {
    fn write(&mut self, line: String) {
        if !line.trim().is_empty() {
            self.lines.push(line);
        }
    }

    fn write_prose(&mut self, prose: &str) {
        static OPENING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(?:h[1-6]\.|bq\.|([*#]+|-)) +"));
        for line in prose.lines() {
            let opening = OPENING.captures(line);
            let text = &line[opening.as_ref().map_or(0, |it| it.get_match().end())..];
            let line = match opening.and_then(|it| it.get(1)) {
                Some(signs) => self.list_marker(signs.as_str()) + &self.inline(text, 0),
                None if line.trim().is_empty() => {
                    self.levels.clear();
                    continue;
                }
                None if line.trim_end() == "----" => "---".to_owned(),
                None if line.starts_with('|') => self.table_row(line),
                None => indent(&self.levels) + &self.inline(text, 0),
            };
            self.write(line);
        }
    }

    fn list_marker(&mut self, signs: &str) -> String {
        let signs: Vec<char> = signs.chars().take(MOST_NESTED).collect();
        let open = self.levels.iter().zip(&signs);
        let shared = open.take_while(|(level, sign)| level.0 == **sign).count();
        self.levels.truncate(shared);
        (self.levels).extend(signs[shared..].iter().map(|sign| (*sign, 0)));
        let Some((own, outer)) = self.levels.split_last_mut() else {
            return String::new();
        };
        own.1 += 1;
        indent(outer) + &marker(*own)
    }

    fn table_row(&self, line: &str) -> String {
        // A bar inside a link or a picture ends no cell.
        static CELL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:\\.|\[[^\[\]]*\]|![^\s!|]+\|[^!|]*!|[^|])+"));
        let cells = CELL.find_iter(line.trim_end());
        let cells: Vec<String> = cells.map(|it| self.inline(it.as_str().trim(), 0)).collect();
        cells.join(" | ")
    }

    fn inline(&self, text: &str, depth: usize) -> String {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            // A sign counts only around words, so `snake_case` and `2*3*4` stay as they are.
            let effects = ["*", "_", "+", "-", "^", "~"].map(|sign| {
                let edge = if sign == "_" { r"\b" } else { r"\B" };
                let sign = regex::escape(sign);
                let (end, inner) = (format!(r"[^\s\\{sign}]"), format!(r"(?:\\.|[^\\{sign}])"));
                format!(
                    r"(?-u:{edge}){sign}(?:\\.|{end})(?:{inner}*?(?:\\.|{end}))??{sign}(?-u:{edge})"
                )
            });
            let forms = [
                r"(?<newline>\\\\)",
                r"\\(?<escaped>[[:punct:]])",
                r"(?<address>https?://[^\s\]|{}]+)",
                r"\{\{(?:\{\})?(?<code>.+?)(?:\{\})?\}\}",
                r"\{(?:(?:color|quote|panel|anchor)(?::[^}]*)?|[*_+^~-])\}",
                r"\[~accountid:(?<account>[^\]]+)\]",
                r"(?<file>\[\^[^\]]+\])",
                r"\[(?:(?<words>[^\[\]|]*)\|)?(?<target>(?:[a-z]+://|mailto:)[^\s\]|]+)(?:\|[^\]]*)?\]",
                r"(?-u:\B)!(?<picture>[^\s!|][^!|]*\.[[:alnum:]]{2,5})(?:\|(?<attributes>[^!]*))?!",
                &format!("(?<effect>{})", effects.join("|")),
            ];
            pattern(&forms.join("|"))
        });
        if depth > MOST_NESTED {
            return text.to_owned();
        }
        let replaced = MARKUP.replace_all(text, |found: &Captures<'_>| self.replace(found, depth));
        replaced.into_owned()
    }

    fn replace(&self, found: &Captures<'_>, depth: usize) -> String {
        let part = |name| found.name(name).map(|it| it.as_str());
        if let Some(text) = part("escaped").or(part("address")) {
            text.to_owned()
        } else if let Some(code) = part("code") {
            self.inline(code, depth + 1)
        } else if let Some(effect) = part("effect") {
            self.inline(&effect[1..effect.len() - 1], depth + 1)
        } else if let Some(id) = part("account") {
            format!("@{}", (self.name_of)(id).unwrap_or(id))
        } else if let Some(target) = part("target") {
            let words = part("words").map(|it| self.inline(it, depth + 1));
            match words.filter(|it| !it.is_empty() && it != target) {
                Some(words) => format!("{words} ({target})"),
                None => target.to_owned(),
            }
        } else if let Some(picture) = part("picture") {
            let alt =
                part("attributes").and_then(|it| it.split_once("alt=\"")?.1.split('"').next());
            placeholder(PICTURE, alt.or(picture.contains("://").then_some(picture)))
        } else if part("file").is_some() {
            placeholder(ATTACHMENT, None)
        } else if part("newline").is_some() {
            "\n".to_owned()
        } else {
            String::new()
        }
    }
}

fn marker((sign, number): (char, usize)) -> String {
    match sign {
        '#' => format!("{number}. "),
        _ => "- ".to_owned(),
    }
}

fn indent(levels: &[(char, usize)]) -> String {
    " ".repeat(levels.iter().map(|it| marker(*it).len()).sum())
}
