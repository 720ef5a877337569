//! The accounts that a Markdown text mentions.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

/// Matches what hides a mention (code and HTML comments) as well as a mention itself, so that the
/// leftmost match steps over the hidden ones.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?msx)
          ^[\ \t>]* ``` [^`\n]* $ .*? (?: ^[\ \t>]* ```+ | \z )
        | ^[\ \t>]* ~~~ .*? (?: ^[\ \t>]* ~~~+ | \z )
        | <!-- .*? -->
        | ``[^\n]+?`` | `[^`\n]+`
        | [0-9A-Za-z/] @
        | @ (?<login> [0-9A-Za-z] (?: [0-9A-Za-z_-]* [0-9A-Za-z] )?
              (?: / [0-9A-Za-z] (?: [0-9A-Za-z_-]* [0-9A-Za-z] )? )? )",
    )
    .expect("the pattern is a constant")
});

/// The logins, and teams as `org/slug`, in order of first mention.
pub fn mentions(text: &str) -> Vec<String> {
    if !text.contains('@') {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    MENTION
        .captures_iter(text)
        .filter_map(|found| Some(found.name("login")?.as_str().to_owned()))
        .filter(|login| seen.insert(login.to_ascii_lowercase()))
        .collect()
}
