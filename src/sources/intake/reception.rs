//! One request, from its bytes to its commit.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::lookup::{Lookup, Unusable, Usable};
use super::sent_event::{Malformed, SentEvent, content_hash};
use super::{BodyError, IntakeError, Refusal, RefusalReason, body, configuration, refusals};
use crate::base::clock;
use crate::event::{NewEvent, RawJson, SourceId, Timestamp, one_line};
use crate::ingest::{Admission, Outcome, Validated};
use crate::sources::state::STATES;
use crate::sources::{SourceType, Sources};
use crate::store::{Snapshot, SourceFacts, StoreError};

const MOST_ERRORS: usize = 10;
const MAX_ERROR_CHARS: usize = 500;
const MAX_QUOTED_CHARS: usize = 200;

/// What became of the events of one request. They are counted from 0.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reception {
    pub stored: usize,
    /// They were stored before.
    pub repeated: usize,
    /// The repeats whose content differs from the stored event's.
    pub differing: Vec<usize>,
    pub refused: Vec<RefusedEvent>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct RefusedEvent {
    pub index: usize,
    /// As it was sent; or its start as a string, if a parser might fail on it.
    #[schema(value_type = serde_json::Value)]
    pub event: RawJson,
    pub errors: Vec<String>,
}

enum NotAccepted {
    Malformed(Malformed),
    Invalid(Vec<String>),
    Store(StoreError),
}

/// An event that is valid, with its place in the request.
struct Accepted {
    index: usize,
    source_event_id: String,
}

impl Sources {
    /// Returns once the valid events are durable. `on_taken` is called when nothing can refuse the
    /// request as a whole any more, and no later request can overtake it.
    pub fn receive(
        &self,
        id: &SourceId,
        body: &[u8],
        on_taken: impl FnOnce(),
    ) -> Result<Reception, IntakeError> {
        let inlet = self.0.intake.inlet(id);
        let mut cache = inlet.lock();
        // Only now, since the source may have been deleted while this waited for its turn.
        let source = self.intake_source(id)?;
        if !source.enabled {
            return Err(IntakeError::Paused(source.id));
        }
        let now = clock::now();
        let refuse = |error: BodyError| self.refuse_body(id, body, error, now);
        let text = body::decode(body).map_err(refuse)?;
        let events = body::split(&text).map_err(refuse)?;
        on_taken();

        let at_servers = SourceFacts::time_at_servers(&self.0.store.read()?, now)?;
        let folders = configuration::schema_dirs(&source.configuration);
        let mut lookup = Lookup::new(&mut cache, folders, &self.0.intake.catalogue);
        let mut admission = Admission::new(id, SourceType::Intake.name(), now);
        let (mut reception, mut accepted) = (Reception::default(), Vec::new());
        for (index, json) in events.iter().enumerate() {
            match self.judge(id, json, &mut lookup, at_servers.unwrap_or(now)) {
                Ok((event, usable, validated)) => {
                    accepted.push(Accepted {
                        index,
                        source_event_id: event.source_event_id.clone(),
                    });
                    admission.push(event, &usable.event_uri, validated)?;
                }
                Err(why) => reception.refused.push(why.refuse(index, json)?),
            }
        }

        let mut noted = Vec::from_iter(reception.refused.iter().map(|it| {
            let (text, errors) = (events[it.index].get(), it.errors.clone());
            Refusal::new(RefusalReason::Invalid, text, errors, now)
        }));
        if !accepted.is_empty() {
            let outcomes = self.commit(id, &admission, now)?;
            reception.stored = outcomes.iter().filter(|it| **it == Outcome::Stored).count();
            reception.repeated = outcomes.len() - reception.stored;
            let snapshot = self.0.store.read()?;
            for (repeat, _) in (accepted.iter().zip(outcomes)).filter(|it| it.1 == Outcome::Repeat)
            {
                let json = events[repeat.index];
                if differs_from_stored(&snapshot, id, &repeat.source_event_id, json)? {
                    reception.differing.push(repeat.index);
                    noted.push(repeat.as_differing(json, now));
                }
            }
        }
        // The valid events are durable, and their sender must hear of that.
        if let Err(error) = self.note_refusals(id, noted) {
            tracing::error!(source = %id, "cannot note the refused events: {error}");
        }
        Ok(reception)
    }

    fn judge<'a>(
        &self,
        id: &SourceId,
        json: &RawValue,
        lookup: &'a mut Lookup<'_>,
        arrived_on: Timestamp,
    ) -> Result<(NewEvent, &'a Usable, Validated), NotAccepted> {
        let sent = SentEvent::read(json)?;
        let uri = sent.schema_uri()?.to_owned();
        let unusable = |why: Unusable| {
            let uri = one_line(&uri, MAX_QUOTED_CHARS);
            NotAccepted::Invalid(vec![format!("$.$schema: {uri:?} {why}")])
        };
        let usable = lookup.find(&uri).map_err(unusable)?;
        let validated =
            Validated::by(&usable.validator, &sent.value).map_err(NotAccepted::Invalid)?;
        let event = sent.into_event(usable.type_name.clone(), arrived_on)?;
        if !usable.is_copied {
            let kept = self.keep_copy(id, &usable.schema);
            (kept.map_err(NotAccepted::Store)?).map_err(|clash| unusable(clash.into()))?;
            usable.is_copied = true;
        }
        Ok((event, usable, validated))
    }

    fn commit(
        &self,
        id: &SourceId,
        admission: &Admission<'_>,
        now: Timestamp,
    ) -> Result<Vec<Outcome>, StoreError> {
        let slot = self.slot(id)?;
        let _turn = slot.turn.lock();
        let mut state = slot.state.lock().clone();
        (state.last_attempt_at, state.last_success_at) = (Some(now), Some(now));
        let outcomes = self.0.store.write(|transaction| {
            STATES.put(transaction, id, &state)?;
            admission.store_in(transaction)
        })?;
        *slot.state.lock() = state;
        Ok(outcomes)
    }

    fn refuse_body(
        &self,
        id: &SourceId,
        body: &[u8],
        error: BodyError,
        now: Timestamp,
    ) -> IntakeError {
        let (text, errors) = (String::from_utf8_lossy(body), vec![error.to_string()]);
        let refusal = Refusal::new(RefusalReason::Invalid, &text, errors, now);
        match self.note_refusals(id, vec![refusal]) {
            Ok(()) => error.into(),
            Err(failure) => failure.into(),
        }
    }
}

impl From<Malformed> for NotAccepted {
    fn from(malformed: Malformed) -> Self {
        Self::Malformed(malformed)
    }
}

impl NotAccepted {
    fn refuse(self, index: usize, json: &RawValue) -> Result<RefusedEvent, StoreError> {
        let event = match self {
            Self::Malformed(Malformed::TooDeep | Malformed::Syntax(_)) => {
                RawJson::of(&refusals::excerpt(json.get()))
            }
            _ => json.to_owned().into(),
        };
        let all = match self {
            Self::Malformed(malformed) => vec![malformed.to_string()],
            Self::Invalid(errors) => errors,
            Self::Store(error) => return Err(error),
        };
        let listed = all.iter().take(MOST_ERRORS);
        let mut errors = Vec::from_iter(listed.map(|it| one_line(it, MAX_ERROR_CHARS)));
        errors.extend((all.len() > MOST_ERRORS).then(|| "$: has more errors".to_owned()));
        Ok(RefusedEvent {
            index,
            event,
            errors,
        })
    }
}

impl Accepted {
    fn as_differing(&self, json: &RawValue, now: Timestamp) -> Refusal {
        let error = format!(
            "An event with the id {} was stored before, with other content. That one is kept.",
            one_line(&self.source_event_id, MAX_QUOTED_CHARS)
        );
        Refusal::new(RefusalReason::DifferingRepeat, json.get(), vec![error], now)
    }
}

/// False if retention has removed the stored one.
fn differs_from_stored(
    snapshot: &Snapshot,
    id: &SourceId,
    source_event_id: &str,
    json: &RawValue,
) -> Result<bool, StoreError> {
    #[derive(Deserialize)]
    struct Stored {
        payload: Payload,
    }
    #[derive(Deserialize)]
    struct Payload {
        data: Box<RawValue>,
    }
    let Some(stored) = snapshot.event_by_key(id, source_event_id)? else {
        return Ok(false);
    };
    let data = serde_json::from_slice::<Stored>(&stored.json)?.payload.data;
    Ok(data.get() != json.get() && content_hash(&data)? != content_hash(json)?)
}
