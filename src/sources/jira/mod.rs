//! The Jira Cloud source.
//!
//! `api`, `search` and `poll` do the I/O. `wire`, `spelling`, `history`, `normalize` and what they use are pure.

pub mod adf;
mod api;
mod config;
mod connection;
pub mod extra_fields;
mod failure;
mod history;
pub mod normalize;
mod page_size;
mod poll;
mod projects;
mod search;
pub mod spelling;
#[cfg(feature = "internals")]
mod standalone;
pub mod statuses;
mod verify;
pub mod wiki;
pub mod wire;

#[cfg(feature = "internals")]
pub use standalone::events_from_json;

use super::{
    Access, ConnectionReport, Connector, NewSource, Poll, PollError, SourceRecord, VerifyError,
    VerifyReport,
};
use crate::base::InvalidField;
use crate::event::{EventType, TypeName};
use crate::store::Store;
use config::{Config, is_atlassian};

pub(super) struct JiraConnector;

impl Connector for JiraConnector {
    fn remembers_each_event(&self) -> bool {
        true
    }

    fn event_types(&self) -> Vec<TypeName> {
        let all = EventType::ALL.iter().map(|&it| TypeName::from(it));
        all.filter(|it| it.starts_with("issue.")).collect()
    }

    fn configuration_members(&self) -> &'static [&'static str] {
        &["projects", "extraFields", "email", "apiUrl"]
    }

    fn check_configuration(
        &self,
        source: &NewSource,
        tested: bool,
    ) -> Result<Vec<String>, InvalidField> {
        let projects = Config::of(source)?.projects;
        if projects.is_empty() && !tested {
            return Err(InvalidField::new(
                "configuration.projects",
                r#"must name at least one project by its key, as in ["WEB"]"#,
            ));
        }
        Ok(projects)
    }

    fn check_with_site(&self, access: &Access) -> Result<Vec<String>, PollError> {
        Ok(connection::check_extra_fields(access)?)
    }

    fn default_token_names(&self, source: &NewSource) -> &'static [&'static str] {
        match Config::of(source) {
            Ok(config) if is_atlassian(&config.api_url) => &["JIRA_API_TOKEN"],
            _ => &[],
        }
    }

    fn test(&self, access: &Access) -> Result<ConnectionReport, PollError> {
        Ok(connection::test(access)?)
    }

    fn poll(&self, poll: &Poll) -> Result<(), PollError> {
        Ok(poll::run(poll)?)
    }

    fn verify(
        &self,
        access: &Access,
        record: &SourceRecord,
        store: &Store,
    ) -> Result<VerifyReport, VerifyError> {
        Ok(verify::verify(access, record, store)?)
    }
}
