//! Trying a source: whose token it is, what that sees, and whether it needs Atlassian's gateway.

use serde::Deserialize;
use url::Url;

use super::api::{Api, below};
use super::config::{Config, is_atlassian};
use super::failure::{Failure, Result};
use super::projects;
use crate::sources::{Access, Account, ConnectionReport, Scope};

const GATEWAY: &str = "https://api.atlassian.com";

pub fn test(access: &Access) -> Result<ConnectionReport> {
    let config = Config::of(&access.source).map_err(Failure::other)?;
    let api = Api::new(access, &config)?;
    let me = match api.myself() {
        Err(rejection @ Failure::Token(_)) if config.api_url == config.site_url => {
            return suggest_gateway(access, &config).ok_or(rejection);
        }
        other => other?,
    };
    let account = Account {
        login: me.login().unwrap_or_default().to_owned(),
        display_name: me.display_name.get().map(str::to_owned),
    };
    let scopes: Vec<Scope> = (projects::list(&api, &[])?.iter())
        .map(|project| Scope {
            key: project.key.as_str().to_owned(),
            name: project.name.as_str().to_owned(),
        })
        .collect();
    let unlisted: Vec<&str> = (config.projects.iter().map(String::as_str))
        .filter(|key| !scopes.iter().any(|it| it.key == *key))
        .collect();
    let hidden = projects::hidden(&api, &unlisted)?;
    let mut message = format!(
        "Connected as {}, who sees {} project{}.",
        account.display_name.as_ref().unwrap_or(&account.login),
        scopes.len(),
        if scopes.len() == 1 { "" } else { "s" },
    );
    for key in &hidden {
        message = format!("{message} {}", projects::explain_hidden(key));
    }
    Ok(ConnectionReport {
        ok: hidden.is_empty(),
        message,
        account: Some(account),
        scopes,
        suggested_api_url: None,
    })
}

/// The site rejects a token with scopes just as it does an expired one. The gateway tells them apart.
fn suggest_gateway(access: &Access, config: &Config) -> Option<ConnectionReport> {
    let site = &config.site_url;
    // A token that was meant for another host is never sent on to Atlassian.
    let gateway = if is_atlassian(site) {
        Url::parse(GATEWAY).ok()?
    } else {
        site.clone()
    };
    let api_url = below(&gateway, &["ex", "jira", &cloud_id(access, site)?]);
    Api::at(&api_url, access, config).ok()?.myself().ok()?;
    Some(ConnectionReport {
        message: format!(
            "This token has scopes, so it works only through Atlassian's gateway. Set the \
             source's apiUrl to {api_url}"
        ),
        suggested_api_url: Some(api_url.into()),
        ..ConnectionReport::default()
    })
}

fn cloud_id(access: &Access, site: &Url) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Tenant {
        cloud_id: String,
    }

    let url = below(site, &["_edge", "tenant_info"]);
    let reply = access.client(site, Vec::new()).get(&url, &[]).ok()?;
    let tenant: Tenant = serde_json::from_slice(&reply.body).ok()?;
    Some(tenant.cloud_id)
}
