//! Which category each status belongs to. The changelog does not say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::wire::Status;

pub const DONE: &str = "done";

/// Category keys by status id. Kept between polls, since Jira stops listing a status once no
/// workflow uses it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatusCategories(BTreeMap<String, String>);

impl StatusCategories {
    pub fn learn(&mut self, status: &Status) {
        let category = status
            .status_category
            .as_ref()
            .and_then(|it| it.key.as_deref());
        if let (Some(id), Some(category)) = (status.id.get(), category)
            && self.get(id) != Some(category)
        {
            self.0.insert(id.to_owned(), category.to_owned());
        }
    }

    pub fn get(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(String::as_str)
    }

    /// The category of a status. Of one that is unknown, only its name can tell.
    pub fn category(&self, id: Option<&str>, name: Option<&str>) -> Option<&str> {
        id.and_then(|id| self.get(id)).or_else(|| {
            let name = name?.trim();
            let means_done = ["done", "closed", "resolved"]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name));
            means_done.then_some(DONE)
        })
    }
}
