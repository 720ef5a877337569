//! The notations that a repository's files are written in, told apart by their extensions.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::schema::{Fault, json_file, yaml_file};

pub const AVRO_REFUSAL: &str =
    "is an Avro schema, but Axiom's schemas are JSON Schema; describe the event in that";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Yaml,
    Yml,
    Json,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Yaml, Self::Yml, Self::Json];

    pub fn of(file: &str) -> Option<Self> {
        file.rsplit_once('.')?.1.parse().ok()
    }

    pub fn write(self, file: &str, json: &Value) -> Result<String, Fault> {
        match self {
            Self::Yaml | Self::Yml => yaml_file::write(file, json),
            Self::Json => Ok(format!("{json:#}\n")),
        }
    }
}

pub fn is_yaml(file: &str) -> bool {
    matches!(Format::of(file), Some(Format::Yaml | Format::Yml))
}

pub fn is_avro(file: &str) -> bool {
    matches!(file.rsplit_once('.'), Some((_, "avsc" | "avdl" | "avpr")))
}

/// The path without the extension of a schema's file.
pub fn stem_of(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, _)) if Format::of(path).is_some() || is_avro(path) => stem,
        _ => path,
    }
}

/// A file with no known extension is JSON.
pub fn parse(file: &str, text: &str) -> Result<Value, Fault> {
    if is_avro(file) {
        return Err(Fault::new(file, AVRO_REFUSAL));
    }
    let json = match is_yaml(file) {
        true => yaml_file::parse(file, text)?,
        false => json_file::parse(file, text)?,
    };
    if json.is_null() {
        return Err(Fault::new(file, "the file is empty; write an object in it"));
    }
    if json["type"] == "record" && json["fields"].is_array() {
        return Err(Fault::new(file, AVRO_REFUSAL));
    }
    Ok(json)
}

/// Reads a parsed file as a `T`, and names the member that does not fit.
pub fn typed<T: DeserializeOwned>(file: &str, json: Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(json).map_err(|error| match error.path().iter().next() {
        Some(_) => Fault::new(file, &error),
        None => Fault::new(file, error.inner()),
    })
}
