//! Blanks secrets out of text that came from a receiver, a command or a library.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use url::Url;

/// Shorter pieces of a secret would blank ordinary words.
const MIN_PIECE_BYTES: usize = 8;

pub(super) struct Redactor {
    longest_first: Vec<String>,
}

impl Redactor {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut hidden = Vec::new();
        for secret in secrets {
            let secret = secret.trim();
            hidden.extend(pieces(secret).filter(|it| it.len() >= MIN_PIECE_BYTES));
            hidden.push(secret.to_owned());
        }
        hidden.retain(|it| !it.is_empty());
        hidden.sort_by_key(|it| Reverse(it.len()));
        Self {
            longest_first: hidden,
        }
    }

    /// Call it before shortening `text`, since half a secret is no longer recognized.
    pub fn redact(&self, text: &str) -> String {
        (self.longest_first.iter()).fold(text.to_owned(), |text, it| text.replace(it, "[secret]"))
    }
}

/// The parts that get quoted alone: a key without its prefix, or an address's path in a 404 page.
fn pieces(secret: &str) -> impl Iterator<Item = String> {
    let mut pieces: Vec<String> = Vec::new();
    pieces.extend(secret.strip_prefix("whsec_").map(str::to_owned));
    if let Ok(url) = Url::parse(secret) {
        let whole = [Some(url.path()), url.query(), url.password(), url.domain()];
        let segments = url.path_segments().into_iter().flatten();
        pieces.extend(
            whole
                .into_iter()
                .flatten()
                .chain(segments)
                .map(str::to_owned),
        );
        let password = percent_decode_str(url.password().unwrap_or_default());
        pieces.push(password.decode_utf8_lossy().into_owned());
        pieces.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
    }
    pieces.into_iter()
}
