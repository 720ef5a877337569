//! Finds the name that someone probably meant.

/// The candidate most like `written`; the first of several that are equally so.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|it| (likeness(written, it), it));
    let best = scored.min_by(|left, right| right.0.total_cmp(&left.0));
    best.map(|(_, candidate)| candidate)
}

/// Whether one could be a slip of the fingers for the other.
pub fn is_close(written: &str, candidate: &str) -> bool {
    likeness(written, candidate) >= 0.6
}

/// From 0 to 1. Edit distance finds slips; Jaro-Winkler finds a right start with a wrong end.
fn likeness(written: &str, candidate: &str) -> f64 {
    const COMPARED_CHARACTERS: usize = 64;
    let written: String = written
        .to_lowercase()
        .chars()
        .take(COMPARED_CHARACTERS)
        .collect();
    let candidate = candidate.to_lowercase();
    f64::midpoint(
        strsim::normalized_damerau_levenshtein(&written, &candidate),
        strsim::jaro_winkler(&written, &candidate),
    )
}
