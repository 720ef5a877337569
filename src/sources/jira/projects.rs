//! Which projects the account sees. Search cannot tell: it shows a hidden project as an empty one.

use super::api::Api;
use super::failure::{Result, if_visible};
use super::wire::Project;

/// Jira's limit for one request.
const MOST_KEYS: usize = 50;

/// The project that has, or once had, this key.
pub fn find(api: &Api, key: &str) -> Result<Option<Project>> {
    if_visible(api.get(&["project", key], &[]))
}

/// The projects with these keys, or all of them if none is given.
pub fn list(api: &Api, keys: &[&str]) -> Result<Vec<Project>> {
    let mut query = vec![("action", "browse")];
    query.extend(keys.iter().map(|key| ("keys", *key)));
    let listed = if_visible(api.list(&["project", "search"], &query))?;
    Ok(listed.map(|it| it.values).unwrap_or_default())
}

/// Those of `keys` that name no project that the account sees. It mostly costs one request.
pub fn hidden<'a>(api: &Api, keys: &[&'a str]) -> Result<Vec<&'a str>> {
    let mut hidden = Vec::new();
    for keys in keys.chunks(MOST_KEYS) {
        let listed = match keys {
            [_] => Vec::new(),
            _ => list(api, keys)?,
        };
        for &key in keys {
            // A renamed project is not listed under its old key, but still answers to it.
            if !listed.iter().any(|it| it.key.as_str() == key) && find(api, key)?.is_none() {
                hidden.push(key);
            }
        }
    }
    Ok(hidden)
}

pub fn explain_hidden(key: &str) -> String {
    format!(
        "The account cannot see a project {key}. Check the key's spelling, or ask a Jira admin \
         for the Browse Projects permission."
    )
}
