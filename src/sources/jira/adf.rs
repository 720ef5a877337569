//! Atlassian Document Format, turned into plain text.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::wiki;
use super::wire::{self, Text, or_default};
use crate::event::Timestamp;

/// Far deeper than Jira's editor nests, and shallow enough for any thread's stack.
const MAX_DEPTH: usize = 400;
/// Stands for whatever lies below [`MAX_DEPTH`].
const TOO_DEEP: &str = "[…]";
pub(super) const PICTURE: &str = "picture";
pub(super) const ATTACHMENT: &str = "attachment";

/// A description or a comment, without its formatting.
#[derive(Debug, Default)]
pub struct PlainText {
    pub text: String,
    /// The account ids that it mentions, each once, in order.
    pub mentions: Vec<String>,
}

impl PlainText {
    /// Reads an ADF document. A plain string passes through.
    pub fn from_json(json: &RawValue) -> Self {
        if json.get().starts_with('"') {
            let text: String = wire::parse(json.get()).unwrap_or_default();
            return Self::new(text.clone(), wiki::mentions(&text));
        }
        let mut plain = Self::default();
        plain.write_children(&[json], "\n", 0);
        let length = plain.text.trim_end_matches(['\n', '\r']).len();
        plain.text.truncate(length);
        plain
    }

    pub(super) fn new<'a>(text: String, mentions: impl Iterator<Item = &'a str>) -> Self {
        let mut plain = Self::default();
        mentions.for_each(|account_id| plain.mention(account_id));
        Self { text, ..plain }
    }

    fn mention(&mut self, account_id: &str) {
        if !account_id.is_empty() && !self.mentions.iter().any(|it| it == account_id) {
            self.mentions.push(account_id.to_owned());
        }
    }

    /// Writes inline nodes side by side, and `separator` around each block that has any text.
    fn write_children(&mut self, children: &[&RawValue], separator: &str, depth: usize) {
        let start = self.text.len();
        let mut follows_block = false;
        for child in children {
            with_node(child, |node| {
                let before = self.text.len();
                let is_block = !node.is_inline();
                if before > start && (is_block || follows_block) {
                    self.text.push_str(separator);
                }
                let separated = self.text.len();
                self.write_node(node, depth + 1);
                if self.text.len() == separated {
                    self.text.truncate(before);
                } else {
                    follows_block = is_block;
                }
            });
        }
    }

    fn write_node(&mut self, node: &Node<'_>, depth: usize) {
        if depth > MAX_DEPTH {
            return self.text.push_str(TOO_DEEP);
        }
        match &*node.kind {
            "bulletList" | "orderedList" | "taskList" | "decisionList" => {
                self.write_list(node, depth)
            }
            "tableRow" => self.write_row(node, depth),
            "tableCell" | "tableHeader" => self.write_children(&node.content, " ", depth),
            "mediaGroup" => self.write_attachments(node),
            _ if node.content.is_empty() => self.write_leaf(node),
            _ => {
                if let Some(title) = node.attrs().title.get() {
                    self.text.extend([title, "\n"]);
                }
                self.write_children(&node.content, "\n", depth);
            }
        }
    }

    fn write_list(&mut self, list: &Node<'_>, depth: usize) {
        let first: usize = list.attrs().order.as_str().parse().unwrap_or(1);
        for (index, child) in list.content.iter().enumerate() {
            with_node(child, |item| {
                let marker: Cow<'_, str> = match (&*list.kind, &*item.kind) {
                    // A task list nests directly in its parent, with no item around it.
                    (_, "taskList") => "  ".into(),
                    ("taskList", _) if item.attrs().state.as_str() == "DONE" => "[x] ".into(),
                    ("taskList", _) => "[ ] ".into(),
                    ("orderedList", _) => format!("{}. ", first.saturating_add(index)).into(),
                    _ => "- ".into(),
                };
                if index > 0 {
                    self.text.push('\n');
                }
                self.text.push_str(&marker);
                let start = self.text.len();
                self.write_node(item, depth + 1);
                if self.text[start..].contains('\n') {
                    let lines = self.text.split_off(start);
                    let indented = format!("\n{}", " ".repeat(marker.len()));
                    self.text.push_str(&lines.replace('\n', &indented));
                }
            });
        }
    }

    fn write_attachments(&mut self, group: &Node<'_>) {
        for (index, file) in group.content.iter().enumerate() {
            if index > 0 {
                self.text.push('\n');
            }
            with_node(file, |file| {
                self.write_placeholder(ATTACHMENT, &file.attrs())
            });
        }
    }

    fn write_placeholder(&mut self, kind: &str, attrs: &Attributes) {
        let name = attrs.alt.get().or(attrs.readable());
        self.text.push_str(&placeholder(kind, name));
    }

    /// An empty cell keeps its place, so that the columns still line up.
    fn write_row(&mut self, row: &Node<'_>, depth: usize) {
        for (index, cell) in row.content.iter().enumerate() {
            if index > 0 {
                self.text.push_str(" | ");
            }
            with_node(cell, |cell| self.write_node(cell, depth + 1));
        }
    }

    fn write_leaf(&mut self, node: &Node<'_>) {
        if let Some(text) = node.text.get() {
            self.text.push_str(text);
            for mark in node.marks.iter().filter(|it| it.kind == "link") {
                if let Some(target) = mark.attrs().href.get().filter(|it| *it != text) {
                    self.text.extend([" (", target, ")"]);
                }
            }
            return;
        }
        let attrs = node.attrs();
        match &*node.kind {
            "hardBreak" => self.text.push('\n'),
            "rule" => self.text.push_str("---"),
            "mention" => {
                self.mention(attrs.id.as_str());
                let name = attrs.text.get().unwrap_or(attrs.id.as_str());
                self.text
                    .extend(["@", name.strip_prefix('@').unwrap_or(name)]);
            }
            "date" => self.text.push_str(&calendar_date(attrs.timestamp.as_str())),
            // The editor's hint in an empty template, which nobody wrote.
            "placeholder" => {}
            "media" => self.write_placeholder(PICTURE, &attrs),
            "mediaInline" if attrs.kind.as_str() == "image" => {
                self.write_placeholder(PICTURE, &attrs)
            }
            "mediaInline" => self.write_placeholder(ATTACHMENT, &attrs),
            "inlineCard" | "blockCard" | "embedCard" | "extension" | "inlineExtension"
            | "syncBlock" => {
                self.text
                    .push_str(attrs.readable().unwrap_or("[embedded content]"));
            }
            "emoji" => self.text.push_str(attrs.readable().unwrap_or("[emoji]")),
            _ => self.text.extend(attrs.readable()),
        }
    }
}

/// Stands for what has no text: `[picture]`, or `[picture: plan.png]`.
pub(super) fn placeholder(kind: &str, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("[{kind}: {name}]"),
        None => format!("[{kind}]"),
    }
}

fn calendar_date(epoch_millis: &str) -> String {
    match epoch_millis.parse() {
        Ok(millis) => jiff::Timestamp::from(Timestamp::from_millis(millis))
            .strftime("%F")
            .to_string(),
        Err(_) => epoch_millis.to_owned(),
    }
}

/// Parses one level only, which keeps serde_json's nesting limit out of play. A node that is not
/// one is skipped, and costs nothing but itself.
fn with_node(json: &RawValue, read: impl FnOnce(&Node<'_>)) {
    if let Ok(node) = serde_json::from_str(json.get()) {
        read(&node);
    } else if let Ok(node) = serde_json::from_str(&wire::mend_surrogates(json.get())) {
        read(&node);
    }
}

/// A node or a mark.
#[derive(Deserialize)]
struct Node<'a> {
    #[serde(rename = "type", default, borrow)]
    kind: Cow<'a, str>,
    #[serde(default)]
    text: Text,
    #[serde(borrow)]
    attrs: Option<&'a RawValue>,
    #[serde(default, borrow, deserialize_with = "or_default")]
    marks: Vec<Node<'a>>,
    #[serde(default, borrow, deserialize_with = "or_default")]
    content: Vec<&'a RawValue>,
}

impl Node<'_> {
    fn is_inline(&self) -> bool {
        matches!(
            &*self.kind,
            "text"
                | "hardBreak"
                | "mention"
                | "emoji"
                | "date"
                | "status"
                | "inlineCard"
                | "mediaInline"
                | "inlineExtension"
                | "placeholder"
        )
    }

    fn attrs(&self) -> Attributes {
        let parsed = self.attrs.and_then(|it| wire::parse(it.get()).ok());
        parsed.unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attributes {
    #[serde(rename = "type")]
    kind: Text,
    id: Text,
    text: Text,
    short_name: Text,
    url: Text,
    href: Text,
    alt: Text,
    title: Text,
    timestamp: Text,
    state: Text,
    order: Text,
    data: Option<CardData>,
}

impl Attributes {
    /// What an emoji, a status, a card, a picture or an unknown node has to say.
    fn readable(&self) -> Option<&str> {
        let card = self.data.iter().flat_map(|it| [&it.url, &it.name]);
        [
            &self.text,
            &self.short_name,
            &self.url,
            &self.alt,
            &self.title,
        ]
        .into_iter()
        .chain(card)
        .find_map(Text::get)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CardData {
    url: Text,
    name: Text,
}
