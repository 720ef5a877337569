//! Asking for the same rows of a list in smaller pages, and in larger ones again.

use url::Url;

/// Each divides those before it, so a smaller page starts exactly where a larger one did.
const SIZES: [usize; 5] = [100, 50, 25, 5, 1];
/// What GitHub gives when no size is asked for.
const DEFAULT_SIZE: usize = 30;

pub fn size_of_page(url: &Url) -> Option<usize> {
    number(url, "per_page")
}

pub fn with_page_size(url: &Url, size: usize) -> Url {
    with_number(url, "per_page", size)
}

/// From 1, or `None` for a page that a cursor leads to.
pub(super) fn place_of_page(url: &Url) -> Option<usize> {
    let has_cursor =
        (url.query_pairs()).any(|(name, _)| matches!(&*name, "after" | "before" | "cursor"));
    (!has_cursor).then(|| number(url, "page").unwrap_or(1).max(1))
}

pub(super) fn at_place(url: &Url, place: usize) -> Url {
    with_number(url, "page", place)
}

/// A smaller page that starts at the same row. Only after a full page is it known which row that
/// is, since a server may give fewer rows than were asked for; otherwise the list starts over.
pub(super) fn smaller_page(url: &Url, follows_full_page: bool) -> Option<Url> {
    let size = size_of_page(url).unwrap_or(DEFAULT_SIZE);
    let smaller = SIZES.into_iter().find(|it| *it < size)?;
    let resized = with_page_size(url, smaller);
    Some(match place_of_page(url) {
        None | Some(1) => resized,
        Some(place) if follows_full_page && size.is_multiple_of(smaller) => {
            at_place(&resized, (place - 1).checked_mul(size)? / smaller + 1)
        }
        Some(_) => at_place(&resized, 1),
    })
}

/// A page of the next size up that starts at the same row, given that the one before was full.
pub(super) fn larger_page(url: &Url) -> Option<Url> {
    let size = size_of_page(url)?;
    let larger = SIZES.into_iter().rfind(|it| *it > size)?;
    let resized = with_page_size(url, larger);
    let Some(place) = place_of_page(url) else {
        return Some(resized);
    };
    let offset = (place - 1).checked_mul(size)?;
    (offset.is_multiple_of(larger)).then(|| at_place(&resized, offset / larger + 1))
}

fn number(url: &Url, name: &str) -> Option<usize> {
    let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
    value.parse().ok()
}

fn with_number(url: &Url, name: &str, value: usize) -> Url {
    let mut changed = url.clone();
    (changed.query_pairs_mut().clear())
        .extend_pairs(url.query_pairs().filter(|(key, _)| key != name))
        .append_pair(name, &value.to_string());
    changed
}
