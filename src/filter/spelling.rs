//! Finds the name that someone probably meant.

/// The candidate that `written` is probably a slip for, if any.
pub fn meant<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(written, candidates).filter(|it| likeness(written, it) >= 0.6)
}

/// The candidate most like `written`; the first of several that are equally so.
pub(super) fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|it| (likeness(written, it), it));
    let best = scored.min_by(|left, right| right.0.total_cmp(&left.0));
    best.map(|(_, candidate)| candidate)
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
