//! The accounts that a Markdown text mentions.

use std::collections::HashSet;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// A bare address is matched too, so that the leftmost match steps over an `@` within it. So is
/// the rest of a host's name, which shows that what went before was no login.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)
          (?: [Hh]ttps?:// | www\. ) \S+
        | [0-9A-Za-z_/] @
        | @ (?<login> [0-9A-Za-z] (?: [0-9A-Za-z_-]* [0-9A-Za-z] )?
              (?: / [0-9A-Za-z] (?: [0-9A-Za-z_-]* [0-9A-Za-z] )? )? )
            (?<host> \. [0-9A-Za-z] )?",
    )
    .expect("the pattern is a constant")
});

/// A comment or a tag. Markdown hands raw HTML on as it is.
static HTML_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?(?:-->|\z)|<(/?)([A-Za-z][0-9A-Za-z-]*)(?:"[^"]*"|'[^']*'|[^"'>])*>"#)
        .expect("the pattern is a constant")
});

/// GitHub links no mention within these.
const HIDING_ELEMENTS: [&str; 5] = ["a", "code", "pre", "script", "style"];

/// The logins, and teams as `org/slug`, in order of first mention.
pub fn mentions(markdown: &str) -> Vec<String> {
    if !markdown.contains('@') {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    MENTION
        .captures_iter(&Prose::of(markdown).text)
        .filter(|found| found.name("host").is_none())
        .filter_map(|found| Some(found.name("login")?.as_str().to_owned()))
        .filter(|login| seen.insert(login.to_ascii_lowercase()))
        .collect()
}

/// The text outside code and links, with a space in place of all markup.
#[derive(Default)]
struct Prose {
    text: String,
    /// How many elements that hide their text are open.
    hidden_by: usize,
}

impl Prose {
    fn of(markdown: &str) -> Self {
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
        let mut prose = Self::default();
        // A block of HTML comes line by line, and a comment or a tag may span lines.
        let mut html_block = String::new();
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Text(text) => prose.add_text(&text),
                Event::Html(line) => html_block.push_str(&line),
                Event::End(TagEnd::HtmlBlock) => prose.add_html(&std::mem::take(&mut html_block)),
                Event::InlineHtml(html) => prose.add_html(&html),
                Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => {
                    prose.hide(true)
                }
                Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => prose.hide(false),
                _ => prose.text.push(' '),
            }
        }
        prose
    }

    fn add_text(&mut self, text: &str) {
        if self.hidden_by == 0 {
            self.text.push_str(text);
        }
    }

    fn add_html(&mut self, html: &str) {
        let mut end = 0;
        for markup in HTML_MARKUP.captures_iter(html) {
            let whole = markup.get_match();
            self.add_text(&html[end..whole.start()]);
            end = whole.end();
            match markup.get(2).map(|name| name.as_str().to_ascii_lowercase()) {
                Some(name) if HIDING_ELEMENTS.contains(&name.as_str()) => {
                    self.hide(markup[1].is_empty())
                }
                _ => self.text.push(' '),
            }
        }
        self.add_text(&html[end..]);
        self.text.push(' ');
    }

    fn hide(&mut self, is_start: bool) {
        self.text.push(' ');
        self.hidden_by = self
            .hidden_by
            .saturating_add_signed(if is_start { 1 } else { -1 });
    }
}
