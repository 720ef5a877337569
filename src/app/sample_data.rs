//! Sample data: two sources that poll simulators inside this process.

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{App, SecretInput};
use crate::clock;
use crate::event::Timestamp;
use crate::simulator::demo::Demo;
use crate::sources::{NewSource, SourceError};
use crate::store::{Documents, Table};

const SETTING: Documents<Loaded> = Documents::new(Table::SETTINGS);
const KEY: &str = "sampleData";
const SOURCE_IDS: [&str; 2] = [Demo::JIRA_SOURCE, Demo::GITHUB_SOURCE];

/// The simulators' whole past follows from this, so a restart or a restore continues it.
#[derive(Serialize, Deserialize)]
struct Loaded {
    epoch: Timestamp,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "this data folder holds the real source {0:?} or its events, and sample data is never mixed \
     in; run `axiom --demo` without --data-dir or AXIOM_HOME, which uses a temporary folder"
)]
pub struct HoldsRealData(String);

#[derive(Default)]
pub struct SampleData {
    simulators: Mutex<Option<Demo>>,
}

impl SampleData {
    pub fn is_loaded(&self, app: &App) -> Result<bool> {
        let sources = app.sources.list()?;
        Ok(epoch(app)?.is_some() && sources.iter().any(|it| is_sample(&it.id)))
    }

    /// Adds whichever of the sample sources is missing. Fails with [`HoldsRealData`].
    pub fn load(&self, app: &App) -> Result<()> {
        let mut simulators = self.simulators.lock();
        let known_epoch = epoch(app)?;
        let mut source_ids = ids_in_use(app)?.into_iter();
        if let Some(id) = source_ids.find(|id| known_epoch.is_none() || !is_sample(id)) {
            return Err(HoldsRealData(id).into());
        }
        let epoch = known_epoch.unwrap_or_else(clock::now);
        app.store
            .write(|it| SETTING.put(it, KEY, &Loaded { epoch }))?;
        for source in connect(&mut simulators, app, epoch)? {
            if let Err(SourceError::NotFound(_)) = app.sources.get(&source.id) {
                app.sources.create(source, true)?;
            }
        }
        Ok(())
    }

    /// Starts the simulators again, if the folder holds sample data.
    pub(super) fn resume(&self, app: &App) -> Result<()> {
        if let Some(epoch) = epoch(app)?
            && self.is_loaded(app)?
        {
            connect(&mut self.simulators.lock(), app, epoch)?;
        }
        Ok(())
    }

    /// Removes the sample sources with their events and secrets, and nothing else.
    pub fn remove(&self, app: &App) -> Result<()> {
        let mut simulators = self.simulators.lock();
        if epoch(app)?.is_none() {
            return Ok(());
        }
        for id in SOURCE_IDS {
            match app.sources.delete(id, true) {
                Err(SourceError::NotFound(_)) => drop(app.store.remove_events_of(id)?),
                deleted => deleted?,
            }
        }
        for secret in app.secrets.list() {
            if Demo::SECRETS.iter().any(|(name, _)| *name == secret.name) {
                app.secrets.delete(secret.id)?;
            }
        }
        *simulators = None;
        Ok(app.store.write(|it| SETTING.remove(it, KEY))?)
    }

    pub(super) fn stop(&self) {
        *self.simulators.lock() = None;
    }
}

/// Runs the simulators, points the saved sample sources at them, and gives both sources as new.
fn connect(simulators: &mut Option<Demo>, app: &App, epoch: Timestamp) -> Result<Vec<NewSource>> {
    let demo = match simulators {
        Some(demo) => demo,
        None => simulators.insert(Demo::start(epoch).context("cannot start the sample data")?),
    };
    for (name, value) in Demo::SECRETS {
        if app.secrets.value(name).is_none() {
            app.secrets.create(SecretInput {
                name: name.to_owned(),
                value: Some(value.to_owned()),
                description: Some("For the sample data".to_owned()),
            })?;
        }
    }
    let sources = demo.sources().into_iter().map(serde_json::from_value);
    let sources: Vec<NewSource> = sources.collect::<Result<_, _>>()?;
    for source in &sources {
        if let Ok(saved) = app.sources.get(&source.id)
            && saved.base_url != source.base_url
            && saved.base_url.starts_with("http://127.0.0.1:")
        {
            let moved = NewSource {
                base_url: source.base_url.clone(),
                ..saved.into()
            };
            app.sources.update(&source.id, moved, true)?;
        }
    }
    Ok(sources)
}

fn epoch(app: &App) -> Result<Option<Timestamp>> {
    Ok(SETTING.get(&app.store.read()?, KEY)?.map(|it| it.epoch))
}

fn is_sample(source_id: &str) -> bool {
    SOURCE_IDS.contains(&source_id)
}

/// Those of the sources, and those that events still carry.
fn ids_in_use(app: &App) -> Result<Vec<String>> {
    let mut ids: Vec<_> = app.sources.list()?.into_iter().map(|it| it.id).collect();
    let snapshot = app.store.read()?;
    ids.extend(snapshot.stream_counts()?.map(|it| it.0.source_id.clone()));
    Ok(ids)
}
