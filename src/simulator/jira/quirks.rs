//! Where nobody has verified what Jira does, the simulator can do either.

use fastrand::Rng;
use jiff::tz::{Offset, TimeZone};

#[derive(Clone, Debug)]
pub struct Quirks {
    /// The most issues on a page that carries fields.
    pub page_cap: usize,
    /// Some pages come short, and some empty, with more to follow.
    pub ragged_pages: bool,
    pub page_tokens: PageTokens,
    pub last_page: LastPage,
    pub hits: Hits,
    /// Search embeds an issue's newest comments, not its oldest.
    pub embeds_newest_comments: bool,
    /// Editing a comment leaves the issue's `updated` alone.
    pub silent_comment_edits: bool,
    /// JQL compares times by the minute.
    pub compares_minutes: bool,
    /// Asking after an unknown project or issue is an error, not an empty list.
    pub refuses_unknown: bool,
    /// Callers without a good token still see the issues.
    pub public_projects: bool,
    /// The token works only through the gateway.
    pub scoped_token: bool,
    /// `/rest/api/2/search` works, for tools that still need it.
    pub old_search: bool,
    /// The zone in which timestamps are written.
    pub site_zone: TimeZone,
    /// The zone in which JQL's dates are read, and its name.
    pub account_zone: (&'static str, TimeZone),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageTokens {
    /// A position in the list as it is when the next page is asked for.
    Offset,
    /// The sort key of the last issue sent.
    Cursor,
    /// The second page leads to itself for ever.
    Looping,
    /// Every token is called expired.
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastPage {
    NoToken,
    NullToken,
    /// Neither a token nor `isLast`.
    Bare,
}

/// Which moment a search hit shows while the index lags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hits {
    Indexed,
    Current,
    /// The fields as indexed, with the current changelog.
    ChangelogAhead,
}

impl Default for Quirks {
    fn default() -> Self {
        Self {
            page_cap: 100,
            ragged_pages: false,
            page_tokens: PageTokens::Offset,
            last_page: LastPage::NoToken,
            hits: Hits::Indexed,
            embeds_newest_comments: false,
            silent_comment_edits: false,
            compares_minutes: false,
            refuses_unknown: false,
            public_projects: false,
            scoped_token: false,
            old_search: false,
            site_zone: Self::chicago(),
            account_zone: ("Asia/Tokyo", TimeZone::fixed(Offset::constant(9))),
        }
    }
}

impl Quirks {
    /// Any mix under which a poller can still see everything.
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            page_cap: [1, 2, 3, 5, 100][rng.usize(..5)],
            ragged_pages: rng.bool(),
            page_tokens: [PageTokens::Offset, PageTokens::Cursor][rng.usize(..2)],
            last_page: [LastPage::NoToken, LastPage::NullToken, LastPage::Bare][rng.usize(..3)],
            hits: [Hits::Indexed, Hits::Current, Hits::ChangelogAhead][rng.usize(..3)],
            embeds_newest_comments: rng.bool(),
            compares_minutes: rng.bool(),
            refuses_unknown: rng.bool(),
            public_projects: rng.bool(),
            ..Self::default()
        }
    }

    /// A zone with daylight saving, spelt out so that no time zone database is needed.
    pub fn chicago() -> TimeZone {
        TimeZone::posix("CST6CDT,M3.2.0,M11.1.0").unwrap_or(TimeZone::UTC)
    }
}
