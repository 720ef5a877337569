//! What the fuzz targets share.

mod mutate;

use std::sync::LazyLock;

use axiom::internals::event::{Arrival, Event, NewEvent};
use axiom::internals::schema::Registry;

pub use mutate::mutate_json;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::load().unwrap());

/// Whatever a normalizer was given, its events must read back unchanged and fit their schemas.
/// That takes far longer than making them, so the input's length picks one event to check.
pub fn check_an_event(events: Vec<NewEvent>, input_length: usize) {
    let position = input_length % events.len().max(1);
    let Some(new) = events.into_iter().nth(position) else {
        return;
    };
    let schema = REGISTRY.schema_uri(&new.payload.type_name()).unwrap();
    let arrival = Arrival {
        schema: &schema,
        id: uuid::Uuid::nil(),
        source: "fuzz",
        event_source_id: &"fuzz".into(),
        created_on: new.timestamp,
    };
    let event = new.into_event(arrival);
    let json = serde_json::to_value(&event).unwrap();
    assert_eq!(REGISTRY.validate(&json), [""; 0], "{json}");
    assert_eq!(serde_json::from_value::<Event>(json).unwrap(), event);
}
