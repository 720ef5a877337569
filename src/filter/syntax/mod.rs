//! From text to a syntax tree, in which every name and method is known to exist.

mod lexer;
mod method;
mod parser;
mod tree;

pub use method::{LambdaMethod, Method};
pub use parser::parse;
pub use tree::*;
