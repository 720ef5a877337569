//! Trying a source: who its token is, and which repositories it can read.

use serde::de::IgnoredAny;

use super::client::{Client, Failure, NextPage};
use super::configuration;
use super::wire::{Repository, User};
use crate::sources::{Access, Account, ConnectionReport, Scope};

/// A picker needs no more; any other repository can be typed.
const MOST_PAGES_OFFERED: usize = 3;
/// A list for each permission that polling needs.
const GUARDED_LISTS: [&str; 3] = ["issues", "pulls", "releases"];

pub fn test(access: &Access) -> Result<ConnectionReport, Failure> {
    let client = Client::new(access)?;
    let user = signed_in_user(&client)?;
    let mut sentences = vec![match (&user, access.token()) {
        (Some(user), _) => format!("Signed in as {}.", user.login),
        (None, Some(_)) => "The token belongs to no user, as an app's does.".to_owned(),
        (None, None) => "There is no token, so only public repositories can be read, within the \
                         anonymous rate limit."
            .to_owned(),
    }];
    let mut problems = Vec::new();
    let mut scopes = Vec::new();
    for name in configuration::repositories(&access.source).map_err(Failure::other)? {
        match check_repository(&client, &name) {
            Ok(repository) => scopes.push(Scope {
                name: repository.full_name,
                key: name,
            }),
            Err(failure) => problems.push(format!("{name}: {}", failure.unless_fatal()?)),
        }
    }
    if user.is_some()
        && let Err(failure) = offer_repositories(&client, &mut scopes)
    {
        let cause = failure.unless_fatal()?;
        sentences.push(format!("Its repositories could not be listed: {cause}"));
    }
    sentences.extend(client.partial_results_warning().map(str::to_owned));
    let ok = problems.is_empty();
    Ok(ConnectionReport {
        ok,
        message: if ok { sentences } else { problems }.join(" "),
        account: user.map(|user| Account {
            login: user.login,
            display_name: user.name,
        }),
        scopes,
        ..ConnectionReport::default()
    })
}

/// Nobody without a token, or with an app's.
pub fn signed_in_user(client: &Client<'_>) -> Result<Option<User>, Failure> {
    match client.get(&client.url("user")?) {
        Ok(user) => Ok(Some(user.body)),
        Err(failure) if matches!(failure.status(), Some(401 | 403)) => Ok(None),
        Err(failure) => Err(failure),
    }
}

/// GitHub answers 404 alike for a repository that is missing and for one that is private.
pub fn explain_missing_repository(failure: Failure) -> Failure {
    match failure.status() {
        Some(404) => Failure::other(
            "There is no such repository, or it is private and the token cannot see it. Check the \
             name, and the token's repository access.",
        ),
        _ => failure,
    }
}

fn check_repository(client: &Client<'_>, name: &str) -> Result<Repository, Failure> {
    let found = client.get::<Repository>(&client.url(&format!("repos/{name}"))?);
    let repository = found.map_err(explain_missing_repository)?.body;
    for list in GUARDED_LISTS {
        let url = client.url(&format!("repos/{name}/{list}?per_page=1"))?;
        match client.get::<IgnoredAny>(&url) {
            Err(failure) if failure.is_absence() || failure.is_empty_repository() => {}
            Err(failure) => return Err(failure),
            Ok(_) => {}
        }
    }
    Ok(repository)
}

fn offer_repositories(client: &Client<'_>, scopes: &mut Vec<Scope>) -> Result<(), Failure> {
    let mut next = Some(NextPage::from(
        client.url("user/repos?sort=pushed&per_page=100")?,
    ));
    for _ in 0..MOST_PAGES_OFFERED {
        let Some(wanted) = next else { break };
        let page = client.page::<Repository>(&wanted)?;
        next = page.next();
        for Repository { full_name, .. } in page.body.readable {
            if !scopes.iter().any(|scope| scope.name == full_name) {
                scopes.push(Scope {
                    key: full_name.clone(),
                    name: full_name,
                });
            }
        }
    }
    Ok(())
}
