//! One poll of a Jira source. `docs/jira.md` describes it from the outside.

pub(super) mod cursors;
mod pipeline;
mod project;
mod reader;
mod recorder;
mod site_names;

use std::time::Duration;

use self::project::ProjectPoll;
use self::reader::Reader;
use self::recorder::Recorder;
use super::api::Api;
use super::config::{Config, extra_field_settings};
use super::extra_fields::{ExtraFields, Setting};
use super::failure::{Failure, Result};
use super::projects;
use crate::sources::{FoundScope, Poll};

/// How far each poll reaches behind the checkpoint, since search shows changes late.
pub(super) const OVERLAP: Duration = Duration::from_mins(15);

pub(super) fn run(poll: &Poll) -> Result<()> {
    let config = Config::of(&poll.access.source).map_err(Failure::other)?;
    let api = Api::new(&poll.access, &config)?;
    poll.set_login(api.myself()?.login())?;
    // This saves the correction of the source's cut-offs by Jira's clock.
    poll.record()?;
    poll.report_scopes(&Vec::from_iter(
        config.projects.iter().map(|key| FoundScope::listed(key)),
    ))?;
    loop {
        match poll_projects(poll, &api, &config) {
            Err(Failure::Reconfigured) => {}
            outcome => return outcome,
        }
    }
}

fn poll_projects(poll: &Poll, api: &Api, config: &Config) -> Result<()> {
    let began_at = poll.access.server_now();
    let settings = extra_field_settings(&poll.latest_record()?);
    let extra_fields = resolve_extra_fields(poll, api, &settings)?;
    let reader = Reader::new(poll, api, extra_fields.ids());
    let mut recorder = Recorder::new(poll, api, &config.projects, &settings, &extra_fields)?;

    let mut outcomes = Vec::new();
    for key in &config.projects {
        match ProjectPoll::new(&reader, &mut recorder, key, began_at)?.run() {
            Err(failure) if failure.ends_the_poll() => return Err(failure),
            // One project's search can hang or break off on a site that is up.
            Err(failure) if failure.is_unreachable() => {
                api.myself()?;
                outcomes.push(Err(failure));
            }
            outcome => outcomes.push(outcome),
        }
    }

    // A hidden project and a dead token both look like a quiet site. No checkpoint moves before
    // both are ruled out, and that must follow the searches, as either can begin in mid-poll.
    let keys: Vec<&str> = config.projects.iter().map(String::as_str).collect();
    let hidden = projects::hidden(api, &keys)?;
    api.confirm_token()?;
    let (mut failures, mut has_read_any) = (Vec::new(), false);
    for (key, outcome) in keys.into_iter().zip(outcomes) {
        match outcome {
            _ if hidden.contains(&key) => poll.problem(projects::explain_hidden(key)),
            Ok(checkpoint) => {
                has_read_any = true;
                if let Some(checkpoint) = checkpoint {
                    poll.submit(checkpoint)?;
                    poll.mark_read(key);
                }
            }
            Err(failure) => failures.push((key, failure)),
        }
    }
    for (key, failure) in failures {
        // An error slows the whole source down, which a project that works must not pay for.
        if !has_read_any {
            return Err(failure);
        }
        poll.problem(format!("The project {key} was not read. {failure}"));
    }
    Ok(())
}

/// A passing failure here fails the poll: events stored without their extra fields would stay so.
fn resolve_extra_fields(poll: &Poll, api: &Api, settings: &[Setting]) -> Result<ExtraFields> {
    if settings.iter().all(|it| it.names.is_empty()) {
        return Ok(ExtraFields::default());
    }
    let listed = api.fields()?;
    if listed.is_none() {
        poll.warn("Jira does not list its fields, so extraFields are matched by name alone.");
    }
    let resolved = ExtraFields::resolve(settings, listed.as_deref());
    for name in resolved.unknown() {
        poll.warn(format!(
            "Jira has no field named {name:?}, so it is ignored. Check extraFields."
        ));
    }
    Ok(resolved)
}
