//! Lists of several pages, and telling for free whether one has changed.

use std::collections::HashSet;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use super::page_size::{at_place, larger_page, place_of_page, size_of_page, smaller_page};
use super::{Client, Failure, Fetched};
use crate::base::http::Reply;
use crate::event::Timestamp;
use crate::sources::github::wire::Rows;

/// After this many pages in a row that failed at every size, size is taken not to be the cause.
const MOST_HOPELESS_PAGES: u32 = 3;
/// A list that needed smaller pages is asked for in those for this long.
pub const SMALL_PAGES_FOR: Duration = Duration::from_hours(1);
/// So few marks of small pages cost too little to be worth reading the list anew.
const FEW_MARKS: usize = 2;

pub type Page<T> = Fetched<Rows<T>>;

/// A page that is yet to be read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NextPage {
    #[serde(rename = "next")]
    pub url: String,
    #[serde(default)]
    follows_full_page: bool,
}

impl From<Url> for NextPage {
    fn from(first: Url) -> Self {
        Self {
            url: first.into(),
            follows_full_page: false,
        }
    }
}

impl<T> Page<T> {
    pub fn next(&self) -> Option<NextPage> {
        self.next_link.clone().map(|url| self.followed_by(url))
    }

    pub fn is_by_offset(&self) -> bool {
        place_of_page(&self.url).is_some()
    }

    fn is_full(&self) -> bool {
        size_of_page(&self.url) == Some(self.body.count())
    }

    /// A full last page keeps its ETag when a row is added, so the empty page after it is marked too.
    fn after_full_last(&self) -> Option<NextPage> {
        let place = place_of_page(&self.url).filter(|_| self.is_full() && self.etag.is_some())?;
        Some(self.followed_by(at_place(&self.url, place.saturating_add(1))))
    }

    fn followed_by(&self, url: Url) -> NextPage {
        NextPage {
            url: url.into(),
            follows_full_page: self.is_full(),
        }
    }
}

/// A page as it was last read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageMark {
    url: String,
    etag: Option<String>,
    /// When to read the list anew, in the hope of larger pages and so of fewer marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires: Option<Timestamp>,
}

/// Spaces out the tries at a larger page, for a list that always fails at that size.
#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    failures: u32,
    chances_to_skip: u32,
}

impl Client<'_> {
    /// Asks for fewer rows if that is what it takes. The pages that follow grow back.
    pub fn page<T: DeserializeOwned>(&self, page: &NextPage) -> Result<Page<T>, Failure> {
        match self.grown(page)? {
            Some(grown) => Ok(grown),
            None => self.shrinking(page, |url| self.get(url)),
        }
    }

    /// The page at the next size up, if it is time to try that and it works.
    fn grown<T: DeserializeOwned>(&self, page: &NextPage) -> Result<Option<Page<T>>, Failure> {
        let url = Url::parse(&page.url)?;
        let Some(larger) = larger_page(&url).filter(|_| page.follows_full_page) else {
            return Ok(None);
        };
        let mut growth = self.growth.get();
        if growth.chances_to_skip > 0 {
            growth.chances_to_skip -= 1;
            self.growth.set(growth);
            return Ok(None);
        }
        match self.get::<Rows<T>>(&larger) {
            // A server that gives fewer rows than were asked for also counts its offsets in those.
            Ok(grown) if grown.is_full() || !grown.is_by_offset() => return Ok(Some(grown)),
            Ok(last) if last.next_link.is_none() => return Ok(None),
            Err(fatal @ Failure::Fatal(_)) => return Err(fatal),
            _ => {}
        }
        growth.failures += 1;
        growth.chances_to_skip = 4_u32.saturating_pow(growth.failures);
        self.growth.set(growth);
        Ok(None)
    }

    /// As [`Self::page`], but `None` if it still has that ETag. Also gives what was asked for in the end.
    pub fn page_if_changed<T: DeserializeOwned>(
        &self,
        page: &NextPage,
        etag: Option<&str>,
    ) -> Result<(Url, Option<Page<T>>), Failure> {
        self.shrinking(page, |url| {
            Ok((url.clone(), self.get_if_changed(url, etag)?))
        })
    }

    fn shrinking<T>(
        &self,
        page: &NextPage,
        get: impl Fn(&Url) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut url = Url::parse(&page.url)?;
        loop {
            let failure = match get(&url) {
                Err(failure) if failure.may_yield_to_a_smaller_page() => failure,
                outcome => return outcome.inspect(|_| self.hopeless_pages.set(0)),
            };
            let hopeless = self.hopeless_pages.get();
            match smaller_page(&url, page.follows_full_page) {
                Some(smaller) if hopeless < MOST_HOPELESS_PAGES => url = smaller,
                _ => {
                    self.hopeless_pages.set(hopeless + 1);
                    return Err(failure);
                }
            }
        }
    }

    /// Hands each page of a list to `visit`, with whether the list starts there, as it does again
    /// if it has to be read in smaller pages. Gives what [`Self::has_changed`] needs.
    pub fn each_page<T: DeserializeOwned>(
        &self,
        first: Url,
        mut visit: impl FnMut(Page<T>, bool) -> Result<(), Failure>,
    ) -> Result<Vec<PageMark>, Failure> {
        let mut marks: Vec<PageMark> = Vec::new();
        let mut asked = HashSet::new();
        let (full_size, mut expires) = (size_of_page(&first), None);
        let mut next = Some(NextPage::from(first));
        while let Some(wanted) = next.take() {
            let page = self.page::<T>(&wanted)?;
            if !asked.insert(page.url.clone()) {
                return Err(Failure::other(format!(
                    "The pages of {} link in a circle.",
                    page.url.path()
                )));
            }
            let has_shrunk = size_of_page(&page.url) != size_of_page(&Url::parse(&wanted.url)?);
            let is_start = marks.is_empty() || has_shrunk && place_of_page(&page.url) == Some(1);
            if is_start {
                marks.clear();
            }
            if has_shrunk && size_of_page(&page.url) != full_size {
                expires = Some(page.seen_at + SMALL_PAGES_FOR);
            }
            let is_repeat = marks.last().is_some_and(|mark| mark.etag == page.etag);
            next = page
                .next()
                .or_else(|| page.after_full_last().filter(|_| !is_repeat));
            let is_one_of_many = marks.len() >= FEW_MARKS;
            marks.push(PageMark {
                url: page.url.to_string(),
                etag: page.etag.clone(),
                expires: expires.filter(|_| is_one_of_many),
            });
            visit(page, is_start)?;
        }
        Ok(marks)
    }

    /// A list that was never read has changed, and so has one that has moved or gives an error,
    /// or whose marks have expired.
    pub fn has_changed(&self, marks: &[PageMark]) -> Result<bool, Failure> {
        let now = self.access.server_now();
        if marks.iter().filter_map(|it| it.expires).any(|it| it <= now) {
            return Ok(true);
        }
        for mark in marks {
            let (Ok(url), Some(etag)) = (Url::parse(&mark.url), &mark.etag) else {
                return Ok(true);
            };
            match self.send(&url, Some(etag)) {
                Ok(reply) if reply.status == 304 && reply.url == url => {}
                Err(fatal @ Failure::Fatal(_)) => return Err(fatal),
                _ => return Ok(true),
            }
        }
        Ok(marks.is_empty())
    }
}

pub(super) fn next_link(reply: &Reply) -> Option<Url> {
    let headers = reply.headers.get_all("link").into_iter();
    let links = headers.filter_map(|it| it.to_str().ok());
    let (target, _) = links
        .flat_map(|header| header.split('<'))
        .filter_map(|link| link.split_once('>'))
        .find(|(_, parameters)| parameters.replace('"', "").contains("rel=next"))?;
    reply.url.join(target).ok()
}
