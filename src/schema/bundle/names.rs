//! Names that are identifiers in any language.

use std::collections::HashSet;

/// The name of the union of all the types.
pub const UNION: &str = "AxiomEvent";

/// `pr.review_requested` gives `PrReviewRequested`. Only ASCII letters and digits are kept. A digit
/// ends a word, as it does for the generators.
pub fn pascal_case(text: &str) -> String {
    let (mut name, mut is_within_word) = (String::new(), false);
    for letter in text.chars() {
        if letter.is_ascii_alphanumeric() {
            name.push(if is_within_word {
                letter
            } else {
                letter.to_ascii_uppercase()
            });
        }
        is_within_word = letter.is_ascii_alphabetic();
    }
    name
}

/// Gives out each name once, whatever its case, since a Java class is also a file.
pub struct Names(HashSet<String>);

impl Names {
    pub fn new() -> Self {
        Self([UNION.to_ascii_lowercase()].into())
    }

    /// The first of `choices` that is free, or else `last_choice`, numbered if need be.
    pub fn claim(
        &mut self,
        choices: impl IntoIterator<Item = String>,
        last_choice: &str,
    ) -> String {
        let mut choices = choices.into_iter().chain([last_choice.to_owned()]);
        let mut number = 1;
        loop {
            let mut name = choices.next().unwrap_or_else(|| {
                number += 1;
                format!("{last_choice}{number}")
            });
            if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
                name.insert_str(0, "Type");
            }
            if self.0.insert(name.to_ascii_lowercase()) {
                return name;
            }
        }
    }
}
