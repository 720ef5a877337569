//! Keeps the Rust types, the hand-written schemas and the released ones from drifting apart.

use std::collections::BTreeSet;

use axiom::internals::event::{Event, EventType};
use axiom::internals::schema::{EventFiles, Repository, Standalone};
use serde_json::{Value, json};

use super::judge::{assembled, assert_valid_event, example, registry};

const MANUAL: &str = include_str!("../../../docs/events.md");

fn inlined(event_type: EventType) -> Standalone {
    Standalone::from_json(assembled(event_type.name()).clone()).unwrap()
}

/// Calls `visit` with each property's and each item's schema, and its pointer within an event.
fn walk(schema: &Value, pointer: &str, visit: &mut impl FnMut(&str, &Value)) {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let inner = properties
        .map(|(name, it)| (name.as_str(), it))
        .chain(schema.get("items").map(|it| ("0", it)));
    for (step, schema) in inner {
        let pointer = format!("{pointer}/{step}");
        visit(&pointer, schema);
        walk(schema, &pointer, visit);
    }
}

/// An event with every member that the schema allows, and no null.
fn fullest(schema: &Value) -> Value {
    if let Some(properties) = schema["properties"].as_object() {
        return properties
            .iter()
            .map(|(name, it)| (name.clone(), fullest(it)))
            .collect();
    }
    if let Some(items) = schema.get("items") {
        return json!([fullest(items)]);
    }
    let examples = schema["examples"].as_array().into_iter().flatten();
    let mut known = schema.get("const").into_iter().chain(examples);
    known
        .find(|it| !it.is_null())
        .cloned()
        .unwrap_or(json!("text"))
}

#[test]
fn types_and_payload_files_match_one_to_one() {
    let files = EventFiles::embedded();
    let names: BTreeSet<_> = EventType::ALL.iter().map(|it| it.name()).collect();
    assert_eq!(files.types().collect::<BTreeSet<_>>(), names);
    assert_eq!(names.len(), EventType::ALL.len());
}

#[test]
fn every_schema_is_valid_draft_2020_12() {
    for event_type in EventType::ALL {
        for schema in [assembled(event_type.name()), &inlined(*event_type).json] {
            assert_eq!(
                schema["$schema"],
                "https://json-schema.org/draft/2020-12/schema"
            );
            assert_eq!(
                schema["$id"],
                *registry().schema_uri(event_type.name()).unwrap()
            );
            assert_eq!(schema["properties"]["type"]["const"], event_type.name());
            jsonschema::draft202012::meta::validate(schema).unwrap();
        }
    }
}

#[test]
fn every_definition_is_used() {
    let names = |schema: &Value| {
        schema["$defs"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<BTreeSet<_>>()
    };
    let used = EventType::ALL
        .iter()
        .flat_map(|it| names(assembled(it.name())));
    assert_eq!(
        used.collect::<BTreeSet<_>>(),
        names(&EventFiles::embedded().json("defs.json").unwrap())
    );
}

#[test]
fn every_property_has_a_description_and_valid_examples() {
    let mut seen = BTreeSet::new();
    for event_type in EventType::ALL {
        // The assembled schema has the examples and descriptions that inlining overrides.
        let assembled = assembled(event_type.name());
        let definitions = assembled["$defs"].as_object().unwrap().values();
        for definition in definitions.chain([assembled]) {
            walk(definition, "", &mut |pointer, schema| {
                let description = schema["description"].as_str().unwrap_or_default();
                assert!(
                    description.ends_with('.'),
                    "{event_type}: {pointer} needs a description"
                );
            });
        }
        walk(&inlined(*event_type).json, "", &mut |pointer, schema| {
            if let Some(examples) = schema["examples"]
                .as_array()
                .filter(|_| seen.insert(schema.to_string()))
            {
                let judge = jsonschema::draft202012::new(schema).unwrap();
                assert!(
                    examples.iter().all(|it| judge.is_valid(it)),
                    "{event_type}: {pointer}"
                );
            }
        });
    }
    assert!(seen.len() > 100);
}

#[test]
fn only_source_data_is_free_form() {
    for event_type in EventType::ALL {
        let schema = inlined(*event_type).json;
        assert_eq!(schema["additionalProperties"], false);
        walk(&schema, "", &mut |pointer, schema| {
            assert_eq!(schema.get("type").is_none(), pointer == "/sourceData");
            if schema["type"].to_string().contains("object") {
                assert_eq!(
                    schema["additionalProperties"], false,
                    "{event_type}: {pointer}"
                );
            }
        });
    }
}

/// Reading drops a property that no field holds, and writing adds a field that no property names.
#[test]
fn struct_fields_and_schema_properties_match() {
    for event_type in EventType::ALL {
        for event in [
            fullest(&inlined(*event_type).json),
            example(event_type.name()),
        ] {
            let typed: Event = serde_json::from_value(event.clone()).unwrap();
            assert_eq!(serde_json::to_value(typed).unwrap(), event, "{event_type}");
        }
    }
}

#[test]
fn structs_and_schemas_allow_the_same_nulls_and_enum_values() {
    for event_type in EventType::ALL {
        let schema = inlined(*event_type).json;
        let mut full = fullest(&schema);
        full.as_object_mut().unwrap().remove("validationErrors");
        assert_valid_event(&full);
        walk(&schema, "", &mut |pointer, property| {
            let listed = property["enum"].as_array().into_iter().flatten();
            for value in listed
                .chain([&Value::Null])
                .filter(|_| full.pointer(pointer).is_some())
            {
                let mut event = full.clone();
                *event.pointer_mut(pointer).unwrap() = value.clone();
                let is_valid = registry().validate(&event).is_empty();
                assert_eq!(
                    serde_json::from_value::<Event>(event).is_ok(),
                    is_valid,
                    "{event_type}: {value} at {pointer}"
                );
            }
        });
    }
}

#[test]
fn every_schema_uri_resolves_to_the_same_schema_released() {
    let released = Repository::embedded();
    for event_type in EventType::ALL {
        let found = released
            .schema_at(&registry().schema_uri(event_type.name()).unwrap())
            .unwrap();
        assert!(
            found.is_some_and(|it| it.json == inlined(*event_type).json),
            "{event_type}: raise its x-version, then run `axiom schemas materialize schemas/released`"
        );
    }
}

#[test]
fn the_manual_names_every_type_and_member() {
    for event_type in EventType::ALL {
        let check = |name: &str| assert!(MANUAL.contains(&format!("`{name}`")), "{name}");
        check(event_type.name());
        walk(&inlined(*event_type).json, "", &mut |pointer, _| {
            if !pointer.ends_with("/0") {
                check(pointer.rsplit('/').next().unwrap());
            }
        });
    }
}

#[test]
fn the_manuals_event_is_valid() {
    let (_, rest) = MANUAL.split_once("```json").unwrap();
    let (event, _) = rest.split_once("```").unwrap();
    assert_valid_event(&serde_json::from_str::<Value>(event).unwrap());
}
