//! Looks at and moves over the tokens, knowing nothing of the grammar.

use super::{Parsed, Parser};
use crate::filter::error::excerpt;
use crate::filter::syntax::Operator;
use crate::filter::syntax::lexer::{Token, TokenKind};
use crate::filter::{Problem, Span};

impl Parser {
    pub(super) fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn previous_span(&self) -> Span {
        self.tokens[self.position - 1].span
    }

    pub(super) fn operator(&self) -> Option<Operator> {
        match self.peek(0).kind {
            TokenKind::Operator(operator) => Some(operator),
            _ => None,
        }
    }

    pub(super) fn is_at_end(&self) -> bool {
        matches!(self.peek(0).kind, TokenKind::End)
    }

    pub(super) fn is_at(&self, ahead: usize, punctuation: &str) -> bool {
        self.peek(ahead).text == punctuation
    }

    pub(super) fn eat(&mut self, punctuation: &str) -> bool {
        let is_there = self.is_at(0, punctuation);
        self.position += usize::from(is_there);
        is_there
    }

    pub(super) fn expect(&mut self, punctuation: &str) -> Parsed<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{punctuation}`")))
        }
    }

    pub(super) fn unexpected(&self, expected: &str) -> Problem {
        let token = self.peek(0);
        let found = match token.kind {
            TokenKind::End => "the filter ends here".to_owned(),
            _ => format!("found `{}`", excerpt(&token.text)),
        };
        Problem::new(token.span, format!("expected {expected}, but {found}"))
    }
}
