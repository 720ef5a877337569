//! Splits a filter's text into tokens.

use super::{Arithmetic, Comparison, Literal, Operator, UnaryOperator};
use crate::filter::{Problem, Span};

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// As it is written.
    pub text: String,
}

#[derive(Debug, Clone)]
pub enum TokenKind {
    Literal(Literal),
    Name,
    Operator(Operator),
    Prefix(UnaryOperator),
    /// A bracket, `.`, `,`, `?`, `:` or `->`.
    Punctuation,
    End,
}

/// The last token is always [`TokenKind::End`].
pub fn tokenize(source: &str) -> Result<Vec<Token>, Problem> {
    let mut lexer = Lexer {
        characters: source.chars().collect(),
        start: 0,
        position: 0,
    };
    let mut tokens = Vec::new();
    loop {
        lexer.skip_while(|it| it.is_whitespace() || it == '\u{feff}');
        lexer.start = lexer.position;
        let kind = lexer.token()?;
        let is_last = matches!(kind, TokenKind::End);
        tokens.push(Token {
            kind,
            span: lexer.span(),
            text: lexer.text(),
        });
        if is_last {
            return Ok(tokens);
        }
    }
}

struct Lexer {
    characters: Vec<char>,
    /// Where the current token began.
    start: usize,
    position: usize,
}

impl Lexer {
    fn token(&mut self) -> Result<TokenKind, Problem> {
        let is_digit_next = self.peek(1).is_some_and(|it| it.is_ascii_digit());
        match self.peek(0) {
            None => Ok(TokenKind::End),
            Some(quote @ ('\'' | '"')) => self.string(quote),
            Some('0'..='9') => self.number(),
            Some('.') if is_digit_next => self.number(),
            Some('$' | '#') if self.peek(1) == Some('{') => {
                self.position += 2;
                Err(self.error("write the expression without `${` and `}` around it"))
            }
            Some(first) if first.is_alphabetic() || first == '_' || first == '$' => {
                self.skip_while(|it| it.is_alphanumeric() || it == '_' || it == '$');
                Ok(reserved(&self.text()).unwrap_or(TokenKind::Name))
            }
            Some(_) => self.symbol(),
        }
    }

    fn string(&mut self, quote: char) -> Result<TokenKind, Problem> {
        let mut text = String::new();
        self.position += 1;
        while let Some(character) = self.peek(0) {
            self.position += 1;
            match (character, self.peek(0)) {
                ('\\', Some(escaped @ ('\\' | '\'' | '"'))) => {
                    self.position += 1;
                    text.push(escaped);
                }
                ('\\', Some(_)) => {
                    self.start = self.position - 1;
                    self.position += 1;
                    return Err(self.error(
                        r"a backslash can only come before a quote or a backslash; for a backslash itself, as in a pattern, write `\\`",
                    ));
                }
                _ if character == quote => return Ok(TokenKind::Literal(Literal::Text(text))),
                _ => text.push(character),
            }
        }
        Err(self.error(format!("this string is never closed; end it with {quote}")))
    }

    fn number(&mut self) -> Result<TokenKind, Problem> {
        self.skip_while(|it| it.is_ascii_digit());
        if self.peek(0) == Some('.') {
            self.position += 1;
            self.skip_while(|it| it.is_ascii_digit());
        }
        let first_digit = if matches!(self.peek(1), Some('+' | '-')) {
            2
        } else {
            1
        };
        if matches!(self.peek(0), Some('e' | 'E'))
            && self.peek(first_digit).is_some_and(|it| it.is_ascii_digit())
        {
            self.position += first_digit;
            self.skip_while(|it| it.is_ascii_digit());
        }
        let text = self.text();
        let literal = if text.contains(['.', 'e', 'E']) {
            text.parse().ok().map(Literal::Double)
        } else {
            text.parse().ok().map(Literal::Long)
        };
        literal.map(TokenKind::Literal).ok_or_else(|| {
            self.error("this whole number needs more than 64 bits; add `.0` to it, or quote it")
        })
    }

    fn symbol(&mut self) -> Result<TokenKind, Problem> {
        for length in [2, 1] {
            self.position = self.characters.len().min(self.start + length);
            if let Some(kind) = reserved(&self.text()) {
                return Ok(kind);
            }
        }
        Err(self.error(match self.characters[self.start] {
            '=' => "`=` does not compare; write `==`".to_owned(),
            '&' => "`&` is not an operator; write `&&`".to_owned(),
            '|' => "`|` is not an operator; write `||`".to_owned(),
            '‘' | '’' | '“' | '”' | '`' => {
                "a string needs straight quotes: ' or \"".to_owned()
            }
            other => format!(
                "`{}` can only be used inside a string",
                other.escape_debug()
            ),
        }))
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.characters.get(self.position + ahead).copied()
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        while self.peek(0).is_some_and(&is_skipped) {
            self.position += 1;
        }
    }

    fn span(&self) -> Span {
        Span {
            start: self.start,
            end: self.position,
        }
    }

    fn text(&self) -> String {
        self.characters[self.start..self.position].iter().collect()
    }

    fn error(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.span(), message)
    }
}

fn reserved(text: &str) -> Option<TokenKind> {
    let compare = |it| TokenKind::Operator(Operator::Compare(it));
    let arithmetic = |it| TokenKind::Operator(Operator::Arithmetic(it));
    Some(match text {
        "null" => TokenKind::Literal(Literal::Null),
        "true" => TokenKind::Literal(Literal::Bool(true)),
        "false" => TokenKind::Literal(Literal::Bool(false)),
        "!" | "not" => TokenKind::Prefix(UnaryOperator::Not),
        "empty" => TokenKind::Prefix(UnaryOperator::Empty),
        "||" | "or" => TokenKind::Operator(Operator::Or),
        "&&" | "and" => TokenKind::Operator(Operator::And),
        "+=" => TokenKind::Operator(Operator::Concatenate),
        "==" | "eq" => compare(Comparison::Equal),
        "!=" | "ne" => compare(Comparison::NotEqual),
        "<" | "lt" => compare(Comparison::Less),
        "<=" | "le" => compare(Comparison::LessOrEqual),
        ">" | "gt" => compare(Comparison::Greater),
        ">=" | "ge" => compare(Comparison::GreaterOrEqual),
        "+" => arithmetic(Arithmetic::Add),
        "-" => arithmetic(Arithmetic::Subtract),
        "*" => arithmetic(Arithmetic::Multiply),
        "/" | "div" => arithmetic(Arithmetic::Divide),
        "%" | "mod" => arithmetic(Arithmetic::Remainder),
        "(" | ")" | "[" | "]" | "{" | "}" | "." | "," | "?" | ":" | "->" => TokenKind::Punctuation,
        _ => return None,
    })
}
