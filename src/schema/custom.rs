//! The user's own event types. Their schema describes `payload.data`, and Axiom adds the envelope.

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inline::{Document, no_other_files};
use super::shape::{Clause, canonical};
use super::{EventFiles, Fault, Published, Shape, Standalone, Types, json_file};
use crate::event::{CUSTOM_PREFIX, RawJson, TypeName};

const NOTE: &str = include_str!("../../schemas/intake/note.json");
const PAYLOAD: &str = include_str!("../../schemas/intake/payload.json");
const DATA_POINTER: &str = "/properties/payload/properties/data";
const MAX_TITLE_BYTES: usize = 200;

/// One released version. It holds its schema as text, which takes the least memory.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CustomSchema {
    pub title: String,
    pub version: Version,
    /// From the descriptor, which may change where a version may not.
    pub topic: Option<String>,
    pub description: String,
    data: RawJson,
}

impl CustomSchema {
    pub const NOTE_URI: &str = "/axiom/note/1.0.0";

    /// The title becomes part of keys, headers and topics, so one with odd characters is refused.
    pub fn new(title: &str, version: Version, data: &Value) -> Result<Self, Fault> {
        let is_allowed = |it: char| it.is_alphanumeric() || "/._-".contains(it);
        if !(1..=MAX_TITLE_BYTES).contains(&title.len()) || !title.chars().all(is_allowed) {
            let problem = format!(
                "this title cannot name a type; use up to {MAX_TITLE_BYTES} letters, digits, \
                 slashes, dots, dashes and underscores"
            );
            return Err(Fault::new(format!("{title:?}"), problem));
        }
        let description = data["description"].as_str().unwrap_or_default();
        Ok(Self {
            title: title.to_owned(),
            version,
            topic: None,
            description: description.trim().to_owned(),
            data: RawJson::of(data),
        })
    }

    pub fn of(published: &Published) -> Result<Self, Fault> {
        let version = published.version.clone();
        Ok(Self {
            topic: published.topic.clone(),
            ..Self::new(&published.title, version, &published.schema.json)?
        })
    }

    /// The one that is always there.
    pub fn note() -> Result<Self, Fault> {
        let json = json_file::parse(Self::NOTE_URI, NOTE)?;
        Self::new("axiom/note", Version::new(1, 0, 0), &json)
    }

    /// Takes apart what [`Self::event_schema`] has made.
    pub fn within(event_schema: &Value, name: &TypeName, version: Version) -> Result<Self, Fault> {
        let data = event_schema.pointer(DATA_POINTER);
        let (title, data) = (name.strip_prefix(CUSTOM_PREFIX).zip(data))
            .ok_or_else(|| Fault::new(name.as_str(), "is no custom type"))?;
        Self::new(title, version, data)
    }

    pub fn type_name(&self) -> TypeName {
        format!("{CUSTOM_PREFIX}{}", self.title.replace('/', ".")).into()
    }

    /// What a sender writes as `$schema`.
    pub fn uri(&self) -> String {
        format!("/{}/{}", self.title, self.version)
    }

    /// The `$schema` of a stored event, which has the envelope too.
    pub fn event_uri(&self) -> String {
        format!("/axiom/{}/{}", self.type_name(), self.version)
    }

    /// Whether the two schemas say the same, in whatever order and format.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let meaning = |it: &Self| it.data.parse().as_ref().map(canonical);
        self.data == other.data || meaning(self) == meaning(other)
    }

    /// The schema of what a program sends.
    pub fn data_schema(&self) -> Result<Standalone, Fault> {
        let document = Document {
            name: self.uri(),
            json: self.data.parse().unwrap_or_default(),
        };
        Standalone::of(&document, &no_other_files)
    }

    /// The schema of a stored event. Its two parts are read apart, as their drafts may differ.
    pub fn event_schema(&self, files: &EventFiles) -> Result<Standalone, Fault> {
        let (name, data) = (self.type_name(), self.data_schema()?);
        let mut payload = json_file::parse("payload.json", PAYLOAD)?;
        payload["description"] = self.description.as_str().into();
        payload["x-version"] = self.version.to_string().into();
        payload["properties"]["type"]["const"] = name.as_str().into();
        let example = data.json["examples"].get(0);
        payload["x-example"] =
            json!({"sourceEventId": format!("{name}:4711"), "payload": {"data": example}});
        let payload = payload.as_object().cloned().unwrap_or_default();
        let assembled = (files.assembler()?).wrap(&name, self.uri(), payload)?;
        let envelope = match example {
            Some(_) => assembled.with_example(),
            None => assembled.document,
        };
        let mut whole = Standalone::of(&envelope, &no_other_files)?;
        whole.json["properties"]["payload"]["properties"]["data"] = data.json;
        if let Some(place) = data_in(&mut whole.shape) {
            *place = data.shape;
        }
        Ok(whole)
    }
}

/// The part of a whole event's shape that the user wrote.
pub(super) fn data_in(event: &mut Shape) -> Option<&mut Shape> {
    let payload = event.properties.get_mut("payload")?;
    payload.properties.get_mut("data")
}

/// Few schemas forbid the members that they do not name. A filter that reads one is a slip all
/// the same, so for checking filters an object has only those, unless the schema hints at more.
pub(super) fn close_to_unnamed_members(shape: &mut Shape) {
    let hints_at_more = |it: &Clause| {
        use Clause::*;
        matches!(
            it,
            AllOf(_) | AnyOf(_) | OneOf(_) | Conditional(_) | DependentSchema(..)
        )
    };
    if !shape.pattern_properties.is_empty() {
        shape.others = None;
    } else if shape.others.is_none()
        && !shape.properties.is_empty()
        && !shape.clauses.iter().any(hints_at_more)
    {
        for name in &shape.required {
            shape.properties.entry(name.clone()).or_default();
        }
        shape.others = Some(Box::new(Shape {
            types: Types::NONE,
            ..Shape::default()
        }));
    }
    let inner = (shape.properties.values_mut())
        .chain(shape.others.as_deref_mut())
        .chain(shape.items.as_deref_mut());
    inner.for_each(close_to_unnamed_members);
}
