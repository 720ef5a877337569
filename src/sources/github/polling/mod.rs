//! One poll. Each repository's lists say what has changed; that goes into durable queues, which
//! are then worked off. So a pause or a crash costs only the page or the item in hand.

mod activity;
mod arrivals;
mod changes;
mod hints;
mod item;
mod membership;
mod queue;
mod releases;
mod repository;
mod reviewers;
mod runs;
mod tags;
mod upgrade;
mod walk;
mod watch;

use serde::{Deserialize, Serialize};

use super::client::{Client, Failure};
use super::normalize::digest;
use super::{configuration, connection};
use crate::sources::{FoundScope, Poll};
use repository::RepositoryPoll;

pub fn run(poll: &Poll) -> Result<(), Failure> {
    let client = Client::new(&poll.access)?;
    if client.has_anonymous_limit() {
        poll.warn(
            "There is no token, so GitHub allows 60 requests an hour. Add one, or give the source \
             a pollInterval of 900 seconds for each repository.",
        );
    }
    identify(poll, &client)?;
    membership::learn(poll, &client)?;
    let names = configuration::repositories(&poll.access.source).map_err(Failure::other)?;
    let listed = names.iter().map(|name| FoundScope::listed(name));
    poll.report_scopes(&Vec::from_iter(listed))?;
    let mut polled: Vec<RepositoryPoll<'_>> = Vec::new();
    // Those that were read without a problem, each with its start.
    let mut whole = Vec::new();
    let mut names_read = Vec::new();
    for (index, name) in names.iter().enumerate() {
        match RepositoryPoll::open(poll, &client, name) {
            Ok(repository) => {
                let (id, since, problems) =
                    (repository.id(), repository.since, poll.problem_count());
                // Its former name and its new one may both be configured.
                if polled.iter().all(|it| it.id() != id) {
                    poll_repository(&repository)?;
                    polled.push(repository);
                    whole.extend((poll.problem_count() == problems).then_some((id, since)));
                }
                if whole.iter().any(|it| it.0 == id && it.1 <= since) {
                    names_read.push((name, id));
                }
            }
            Err(failure) => {
                let message = format!("{name}: {}", failure.unless_fatal()?);
                if polled.is_empty() && index + 1 == names.len() {
                    return Err(Failure::other(message));
                }
                poll.problem(message);
            }
        }
    }
    // These come last, so that one which hangs or is rate-limited holds up nothing else.
    let failed = hints::follow(&polled)?;
    for (name, id) in names_read {
        if !failed.contains(&id) {
            poll.mark_read(name);
        }
    }
    membership::refresh(poll, &client)?;
    if let Some(warning) = client.partial_results_warning() {
        poll.warn(warning);
    }
    Ok(())
}

fn poll_repository(repository: &RepositoryPoll<'_>) -> Result<(), Failure> {
    repository.go_on_after(activity::find(repository))?;
    let listed = repository.go_on_after(changes::find_updated_items(repository))?;
    let has_new_tags = repository.go_on_after(tags::read(repository))?;
    repository.go_on_after(releases::read(repository, has_new_tags == Some(true)))?;
    queue::work_off(repository)?;
    activity::work_off(repository)?;
    repository.go_on_after(runs::read(repository))?;
    repository.go_on_after(changes::baseline_open_items(repository))?;
    if listed.is_some() {
        repository.go_on_after(arrivals::mark_once(repository))?;
    }
    watch::look_again(repository)?;
    upgrade::read_again(repository)
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identity {
    token_digest: String,
    login: Option<String>,
}

/// Asks who the token is, once for each token.
fn identify(poll: &Poll, client: &Client<'_>) -> Result<(), Failure> {
    const KEY: &str = "identity";
    let Some(token) = poll.access.token() else {
        return Ok(poll.set_login(None)?);
    };
    let token_digest = digest(Some(token));
    let known = poll.recall::<Identity>(KEY)?;
    if let Some(known) = known.filter(|it| it.token_digest == token_digest) {
        return Ok(poll.set_login(known.login.as_deref())?);
    }
    let login = match connection::signed_in_user(client) {
        Ok(user) => user.map(|user| user.login),
        Err(failure) if failure.status() == Some(404) => None,
        Err(failure) => {
            let cause = failure.unless_fatal()?;
            poll.warn(format!("Who the token is could not be found out: {cause}"));
            return Ok(());
        }
    };
    poll.set_login(login.as_deref())?;
    let identity = Identity {
        token_digest,
        login,
    };
    Ok(poll.remember(KEY, &identity)?)
}
