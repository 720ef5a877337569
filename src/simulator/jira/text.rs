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
        self.written(|user| format!("@{}", user.name))
    }

    pub fn wiki(&self) -> String {
        self.written(|user| format!("[~accountid:{}]", user.account_id))
    }

    pub fn mentions(&self) -> Vec<&'static str> {
        let mentioned = self.0.iter().filter_map(|block| match block {
            Block::Mention(user, _) => Some(user.account_id),
            _ => None,
        });
        mentioned.collect()
    }

    fn written(&self, mention: impl Fn(User) -> String) -> String {
        let paragraphs = self.0.iter().map(|block| match block {
            Block::Paragraph(words) | Block::Nested(_, words) => words.clone(),
            Block::Mention(user, words) => format!("{} {words}", mention(*user)),
        });
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }
}

impl Block {
    fn adf(&self) -> Value {
        let text = |words: &str| json!({"type": "text", "text": words});
        match self {
            Self::Paragraph(words) => node("paragraph", vec![text(words)]),
            Self::Mention(user, words) => {
                let attrs = json!({"id": user.account_id, "text": format!("@{}", user.name)});
                let mention = json!({"type": "mention", "attrs": attrs});
                node("paragraph", vec![mention, text(&format!(" {words}"))])
            }
            Self::Nested(levels, words) => (0..*levels)
                .fold(node("paragraph", vec![text(words)]), |inner, level| {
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
