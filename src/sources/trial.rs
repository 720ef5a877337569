//! Trying a source before it is saved, and borrowing the `gh` tool's login for one.

use serde::Serialize;
use utoipa::ToSchema;

use super::github::cli_login::{self, CliLogin};
use super::github::site::{InvalidSite, Site};
use super::{Access, ConnectionReport, NewSource, PollError, SourceError, Sources, warnings};
use crate::base::{SecretError, SecretInput};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GhLogin {
    installed: bool,
    logged_in: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum GhLoginError {
    #[error(transparent)]
    Site(#[from] InvalidSite),
    #[error("gh has no login for that site; run `gh auth login`, or paste a token")]
    NotLoggedIn,
    #[error(transparent)]
    Secret(#[from] SecretError),
}

impl Sources {
    /// Tries a source that need not be saved, with `token` if one is given.
    pub fn test(
        &self,
        source: NewSource,
        token: Option<String>,
    ) -> Result<ConnectionReport, SourceError> {
        let checked = source.check_connection(true)?;
        let warnings = warnings::about(&self.0.store.read()?, &checked)?;
        let connector = checked.source.source_type.connector();
        let token = token.filter(|token| !token.trim().is_empty());
        let failed = |error: PollError| ConnectionReport {
            message: error.to_string(),
            ..ConnectionReport::default()
        };
        let (secrets, cancel) = (&self.0.secrets, self.0.stopped.clone());
        let tested = Access::new(checked.source, token, secrets, cancel).map(|access| {
            let report = connector.test(&access).unwrap_or_else(failed);
            ConnectionReport {
                message: access.redact(&report.message),
                ..report
            }
        });
        let mut report = tested.unwrap_or_else(failed);
        report.warnings.splice(..0, warnings);
        Ok(report)
    }

    /// Whether `gh` has a login for that site, or else for github.com.
    pub fn gh_login(&self, base_url: Option<&str>) -> Result<GhLogin, GhLoginError> {
        let login = ask_gh(base_url)?;
        Ok(GhLogin {
            installed: !matches!(login, CliLogin::NotInstalled),
            logged_in: matches!(login, CliLogin::LoggedIn { .. }),
        })
    }

    /// Creates or replaces a secret, with the token that `gh` has.
    pub fn save_gh_login(&self, base_url: Option<&str>, name: String) -> Result<(), GhLoginError> {
        let CliLogin::LoggedIn { token } = ask_gh(base_url)? else {
            return Err(GhLoginError::NotLoggedIn);
        };
        let secrets = &self.0.secrets;
        let existing = secrets.list().into_iter().find(|it| it.name == name);
        let secret = SecretInput {
            name,
            value: Some(token),
            description: Some("The gh tool's login".to_owned()),
            ..SecretInput::default()
        };
        match existing {
            Some(existing) => secrets.update(existing.id, secret),
            None => secrets.create(secret),
        }?;
        self.secrets_changed();
        Ok(())
    }
}

fn ask_gh(base_url: Option<&str>) -> Result<CliLogin, InvalidSite> {
    let site = Site::from_base_url(base_url.unwrap_or("https://github.com"))?;
    Ok(cli_login::find(&site))
}
