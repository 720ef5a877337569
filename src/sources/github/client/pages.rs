//! Lists of several pages, and telling for free whether one has changed.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Client, Failure, Fetched};
use crate::base::http::Reply;
use crate::sources::github::wire::Rows;

/// A page as it was last read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageMark {
    url: String,
    etag: Option<String>,
}

impl Client<'_> {
    /// Hands each page of a list to `visit`. Gives what [`Self::has_changed`] needs.
    pub fn each_page<T: DeserializeOwned>(
        &self,
        first: Url,
        mut visit: impl FnMut(Fetched<Rows<T>>) -> Result<(), Failure>,
    ) -> Result<Vec<PageMark>, Failure> {
        let mut marks: Vec<PageMark> = Vec::new();
        let mut next = Some(first);
        while let Some(url) = next.take() {
            let mut page = self.get::<Rows<T>>(&url)?;
            if marks.iter().any(|mark| mark.url == page.url.as_str()) {
                return Err(Failure::other(format!(
                    "The pages of {} link in a circle.",
                    url.path()
                )));
            }
            let is_repeat = marks.last().is_some_and(|mark| mark.etag == page.etag);
            next = page.next.take().or_else(|| {
                page_after_full(&url, page.body.count())
                    .filter(|_| !is_repeat && page.etag.is_some())
            });
            marks.push(PageMark {
                url: page.url.to_string(),
                etag: page.etag.take(),
            });
            visit(page)?;
        }
        Ok(marks)
    }

    /// A list that was never read has changed, and so has one that has moved or gives an error.
    pub fn has_changed(&self, marks: &[PageMark]) -> Result<bool, Failure> {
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

/// A full last page keeps its ETag when a row is added, so the empty page after it is marked too.
fn page_after_full(url: &Url, rows: usize) -> Option<Url> {
    let number = |name: &str| -> Option<usize> {
        let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
        value.parse().ok()
    };
    if number("per_page")? != rows {
        return None;
    }
    let page = number("page").unwrap_or(1).saturating_add(1);
    let mut after = url.clone();
    (after.query_pairs_mut().clear())
        .extend_pairs(url.query_pairs().filter(|(key, _)| key != "page"))
        .append_pair("page", &page.to_string());
    Some(after)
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
