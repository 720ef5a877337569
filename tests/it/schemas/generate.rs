//! Seeded schemas, edits to them, and events that mostly fit them.
//!
//! Names and values come from small pools, so that keywords often speak of the same thing.

use fastrand::Rng;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["a", "b", "description", "examples"];
const TYPES: [&str; 7] = [
    "object", "array", "string", "integer", "number", "boolean", "null",
];

pub struct Generator {
    rng: Rng,
    may_refer: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            may_refer: false,
        }
    }

    pub fn document(&mut self) -> Value {
        let shared = self.schema(1);
        self.may_refer = true;
        let mut root = self.object(2);
        root["$defs"] = json!({"shared": shared});
        root
    }

    /// Changes one keyword or one property somewhere.
    pub fn mutate(&mut self, document: &mut Value) {
        let mut pointers = vec![String::new(); 2];
        subschemas(document, "", &mut pointers);
        let pointer = self.pick(&pointers);
        self.may_refer = !pointer.starts_with("/$defs");
        let schema = document.pointer_mut(&pointer).unwrap();
        let name = self.pick(&NAMES);
        match self.rng.u8(..8) {
            0..3 if schema.get("properties").is_some() => {
                schema["properties"][name] = self.schema(1)
            }
            3 if schema.get("properties").is_some() => {
                schema["properties"].as_object_mut().unwrap().remove(name);
            }
            0 | 4 | 5 => {
                let members = schema.as_object_mut().unwrap();
                let keyword = self.rng.choice(members.keys()).cloned().unwrap_or_default();
                if !["$defs", "if"].contains(&keyword.as_str()) {
                    members.remove(&keyword);
                }
            }
            _ => self.constrain(schema, 1),
        }
    }

    pub fn event(&mut self, document: &Value) -> Value {
        self.value(document, document, 0)
    }

    fn schema(&mut self, depth: u8) -> Value {
        let mut schema = match self.rng.u8(..if depth == 0 { 4 } else { 11 }) {
            0 => json!({}),
            1 | 2 => json!({"type": self.pick(&TYPES[2..])}),
            3 => json!({"type": [self.pick(&TYPES[2..6]), "null"]}),
            4 => json!({"type": "array", "items": self.schema(depth - 1)}),
            5 => json!({"anyOf": [self.schema(depth), {"type": "null"}]}),
            6 if self.may_refer => json!({"$ref": "#/$defs/shared"}),
            7 => json!({"type": "array", "items": self.object(0), "uniqueItems": self.rng.bool()}),
            _ => return self.object(depth - 1),
        };
        if self.rng.u8(..3) == 0 {
            self.constrain(&mut schema, depth);
        }
        schema
    }

    fn object(&mut self, depth: u8) -> Value {
        let properties: Value = self
            .names()
            .into_iter()
            .map(|name| (name, self.schema(depth)))
            .collect();
        let mut schema = json!({"type": "object", "properties": properties});
        if self.rng.bool() {
            schema["additionalProperties"] = json!(false);
        }
        if self.rng.u8(..3) == 0 {
            self.constrain(&mut schema, depth);
        }
        schema
    }

    fn constrain(&mut self, schema: &mut Value, depth: u8) {
        let (keyword, value) = match self.rng.u8(..if depth == 0 { 12 } else { 20 }) {
            0 => ("type", json!(self.pick(&TYPES))),
            1 => (
                "enum",
                json!(&scalars()[self.rng.usize(..3)..self.rng.usize(3..12)]),
            ),
            2 => (
                "const",
                self.pick(&[json!("a"), json!(1), json!({}), json!({"a": 1})]),
            ),
            3 => (
                self.pick(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
                json!(self.rng.i8(-1..3)),
            ),
            4 => (
                self.pick(&["minLength", "maxLength", "minItems", "maxItems"]),
                json!(self.rng.u8(..3)),
            ),
            5 => (
                self.pick(&["minProperties", "maxProperties"]),
                json!(self.rng.u8(1..3)),
            ),
            6 => ("pattern", json!(self.pick(&["^a", "b$", r"^\w*$"]))),
            7 => self.pick(&[
                ("multipleOf", json!(2)),
                ("multipleOf", json!(4)),
                ("uniqueItems", json!(true)),
            ]),
            8 | 9 => ("required", json!([self.pick(&NAMES)])),
            10 => ("additionalProperties", json!(self.rng.bool())),
            11 => (
                "dependentRequired",
                json!({self.pick(&NAMES): [self.pick(&NAMES)]}),
            ),
            12 => (
                self.pick(&["additionalProperties", "items", "contains", "not"]),
                self.schema(depth - 1),
            ),
            13 => (
                "patternProperties",
                json!({self.pick(&["^a", "e"]): self.schema(depth - 1)}),
            ),
            14 => ("propertyNames", json!({"maxLength": self.rng.u8(1..10)})),
            15 => (
                "dependentSchemas",
                json!({self.pick(&NAMES): self.fragment()}),
            ),
            16 => {
                schema["if"] = self.fragment();
                (self.pick(&["then", "else"]), self.fragment())
            }
            17 => ("allOf", json!([self.object(depth - 1)])),
            _ => (
                self.pick(&["allOf", "anyOf", "oneOf"]),
                json!([self.fragment(), self.fragment()]),
            ),
        };
        schema[keyword] = value;
    }

    fn fragment(&mut self) -> Value {
        match self.rng.u8(..3) {
            0 => json!({"required": [self.pick(&NAMES)]}),
            1 => json!({"properties": {self.pick(&NAMES): self.schema(0)}}),
            _ => self.schema(0),
        }
    }

    fn value(&mut self, root: &Value, schema: &Value, depth: u8) -> Value {
        if let Some(keyword) = ["anyOf", "enum"]
            .into_iter()
            .find(|it| schema.get(it).is_some() && self.rng.u8(..4) > 0)
        {
            let choice = self.pick(schema[keyword].as_array().unwrap());
            return if keyword == "enum" {
                choice
            } else {
                self.value(root, &choice, depth)
            };
        }
        if schema.get("$ref").is_some() {
            return self.value(root, &root["$defs"]["shared"], depth);
        }
        let kind = match &schema["type"] {
            Value::String(name) if self.rng.u8(..12) > 0 => name.as_str(),
            Value::Array(names) => self.rng.choice(names).unwrap().as_str().unwrap(),
            _ => self.pick(&TYPES[if depth < 3 { 0 } else { 2 }..]),
        };
        match kind {
            "object" => {
                let mut object = json!({});
                for name in NAMES {
                    let named = schema["properties"].get(name);
                    if self.rng.u8(..6) < if named.is_some() { 4 } else { 1 } {
                        object[name] = self.value(
                            root,
                            named.unwrap_or(&schema["additionalProperties"]),
                            depth + 1,
                        );
                    }
                }
                object
            }
            "array" => (0..self.rng.u8(..3))
                .map(|_| self.value(root, &schema["items"], depth + 1))
                .collect(),
            "string" => self.pick(&scalars()[..4]),
            "integer" => self.pick(&scalars()[4..9]),
            "number" => self.pick(&scalars()[4..11]),
            "boolean" => json!(self.rng.bool()),
            _ => Value::Null,
        }
    }

    fn names(&mut self) -> Vec<&'static str> {
        NAMES.into_iter().filter(|_| self.rng.bool()).collect()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.rng.choice(choices).unwrap().clone()
    }
}

fn scalars() -> Vec<Value> {
    serde_json::from_str(r#"["a", "ab", "", "é b", 1, 2, 0, -1, 4.0, 1.5, -0.5]"#).unwrap()
}

fn subschemas(schema: &Value, pointer: &str, found: &mut Vec<String>) {
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let inner: Vec<(String, &Value)> = match keyword.as_str() {
            "properties" | "patternProperties" | "$defs" => value
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, it)| (format!("/{name}"), it))
                .collect(),
            "allOf" | "anyOf" | "oneOf" => value
                .as_array()
                .unwrap()
                .iter()
                .enumerate()
                .map(|(index, it)| (format!("/{index}"), it))
                .collect(),
            "items" | "additionalProperties" | "not" if value.is_object() => {
                vec![(String::new(), value)]
            }
            _ => Vec::new(),
        };
        for (step, schema) in inner {
            let pointer = format!("{pointer}/{keyword}{step}");
            subschemas(schema, &pointer, found);
            found.push(pointer);
        }
    }
}
