//! Rich text, in the three forms that it takes: ADF, wiki markup and what a reader sees.

use std::sync::Arc;

use serde_json::{Value, json};

use super::catalog::User;

#[derive(Clone, Debug, PartialEq)]
pub struct Text(pub Arc<[Block]>);

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Paragraph(String),
    /// A paragraph that opens by mentioning someone.
    Mention(User, String),
    /// A paragraph inside that many levels of layout.
    Nested(usize, String),
    Heading(&'static str),
    Bold(&'static str),
    Bullets(&'static [&'static str]),
    Picture,
    Attachment,
    Emoji,
    /// A link that is shown as a card.
    Card(&'static str),
}

impl Text {
    pub fn mentioning(user: User, words: &str) -> Self {
        Block::Mention(user, words.to_owned()).into()
    }

    pub fn adf(&self) -> Value {
        let content: Vec<Value> = self.0.iter().map(Block::adf).collect();
        json!({"type": "doc", "version": 1, "content": content})
    }

    pub fn plain(&self) -> String {
        self.written(Block::plain)
    }

    pub fn wiki(&self) -> String {
        self.written(Block::wiki)
    }

    pub fn mentions(&self) -> Vec<&'static str> {
        let mentioned = self.0.iter().filter_map(|block| match block {
            Block::Mention(user, _) => Some(user.account_id),
            _ => None,
        });
        mentioned.collect()
    }

    fn written(&self, write: fn(&Block) -> String) -> String {
        Vec::from_iter(self.0.iter().map(write)).join("\n\n")
    }
}

impl Block {
    fn plain(&self) -> String {
        match self {
            Self::Paragraph(words) | Self::Nested(_, words) => words.clone(),
            Self::Mention(user, words) => format!("@{} {words}", user.name),
            Self::Heading(words) | Self::Bold(words) | Self::Card(words) => (*words).to_owned(),
            Self::Bullets(items) => format!("- {}", items.join("\n- ")),
            Self::Picture => "[picture]".to_owned(),
            Self::Attachment => "[attachment]".to_owned(),
            Self::Emoji => "🎉".to_owned(),
        }
    }

    fn wiki(&self) -> String {
        match self {
            Self::Mention(user, words) => format!("[~accountid:{}] {words}", user.account_id),
            Self::Heading(words) => format!("h2. {words}"),
            Self::Bold(words) => format!("*{words}*"),
            Self::Bullets(items) => format!("* {}", items.join("\n* ")),
            Self::Picture => "!screenshot.png|width=640,height=480!".to_owned(),
            Self::Attachment => "[^report.pdf]".to_owned(),
            Self::Card(url) => format!("[{url}|{url}|smart-card]"),
            Self::Paragraph(_) | Self::Nested(..) | Self::Emoji => self.plain(),
        }
    }

    fn adf(&self) -> Value {
        let text = |words: &str| json!({"type": "text", "text": words});
        let paragraph = |words: &str| node("paragraph", vec![text(words)]);
        let file =
            || json!({"type": "media", "attrs": {"type": "file", "id": "5a3b", "collection": ""}});
        match self {
            Self::Heading(words) => node("heading", vec![text(words)]),
            Self::Bold(words) => {
                let bold = json!({"type": "text", "text": words, "marks": [{"type": "strong"}]});
                node("paragraph", vec![bold])
            }
            Self::Bullets(items) => {
                let items = items.iter().map(|it| node("listItem", vec![paragraph(it)]));
                node("bulletList", items.collect())
            }
            Self::Picture => node("mediaSingle", vec![file()]),
            Self::Attachment => node("mediaGroup", vec![file()]),
            Self::Emoji => {
                let emoji =
                    json!({"type": "emoji", "attrs": {"shortName": ":tada:", "text": "🎉"}});
                node("paragraph", vec![emoji])
            }
            Self::Card(url) => json!({"type": "blockCard", "attrs": {"url": url}}),
            Self::Paragraph(words) => paragraph(words),
            Self::Mention(user, words) => {
                let attrs = json!({"id": user.account_id, "text": format!("@{}", user.name)});
                let mention = json!({"type": "mention", "attrs": attrs});
                node("paragraph", vec![mention, text(&format!(" {words}"))])
            }
            Self::Nested(levels, words) => (0..*levels).fold(paragraph(words), |inner, level| {
                node(["layoutColumn", "layoutSection"][level % 2], vec![inner])
            }),
        }
    }
}

fn node(kind: &str, content: Vec<Value>) -> Value {
    let mut node = json!({"type": kind});
    node["content"] = content.into();
    node
}

impl From<Block> for Text {
    fn from(block: Block) -> Self {
        Self(Arc::new([block]))
    }
}

/// A blank line starts a new paragraph.
impl From<&str> for Text {
    fn from(words: &str) -> Self {
        let paragraphs = words.split("\n\n").map(str::to_owned);
        Self(paragraphs.map(Block::Paragraph).collect())
    }
}
