//! Finds what a [`Shape`](crate::schema::Shape) leaves out: names, descriptions and the order of
//! members.

use serde_json::Value;

const UNIONS: [&str; 2] = ["anyOf", "oneOf"];

/// The parts of a schema that speak of one place in an event, the outermost first.
pub struct Words<'a> {
    root: &'a Value,
    parts: Vec<&'a Value>,
}

impl<'a> Words<'a> {
    /// `root` is known to be usable, so its `$ref`s do not loop.
    pub fn of(root: &'a Value) -> Self {
        Self::gathered(root, vec![root])
    }

    fn gathered(root: &'a Value, mut parts: Vec<&'a Value>) -> Self {
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(target_of(root, part));
            for keyword in ["allOf", "anyOf", "oneOf"] {
                parts.extend(part[keyword].as_array().into_iter().flatten());
            }
            next += 1;
        }
        Self { root, parts }
    }

    fn under(&self, step: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        Self::gathered(
            self.root,
            self.parts.iter().copied().filter_map(step).collect(),
        )
    }

    pub fn member(&self, name: &str) -> Self {
        self.under(|it| it["properties"].get(name))
    }

    pub fn other_members(&self) -> Self {
        self.under(|it| it.get("additionalProperties"))
    }

    pub fn items(&self) -> Self {
        self.under(|it| it.get("items"))
    }

    /// One branch of the union that has `count` of them.
    pub fn branch(&self, index: usize, count: usize) -> Self {
        let unions = self
            .parts
            .iter()
            .flat_map(|part| UNIONS.map(|it| &part[it]));
        let union = (unions.filter_map(Value::as_array)).find(|it| it.len() == count);
        Self::gathered(self.root, Vec::from_iter(union.map(|it| &it[index])))
    }

    /// In the order written, perhaps more than once.
    pub fn member_names(&self) -> impl Iterator<Item = &'a String> {
        let members = self
            .parts
            .iter()
            .filter_map(|it| it["properties"].as_object());
        members.flat_map(serde_json::Map::keys)
    }

    /// The name of the definition that stands here, or the title of the schema that was inlined.
    pub fn title(&self) -> Option<String> {
        let title = |it: &&'a Value| it["$ref"].as_str().or(it["title"].as_str());
        self.parts.iter().find_map(title).map(str::to_owned)
    }

    /// What the value means in this place.
    pub fn description(&self) -> Option<String> {
        self.parts.iter().copied().find_map(description_of)
    }

    /// What the definition that stands here says of itself.
    pub fn definition(&self) -> Option<String> {
        let target = self.parts.iter().find_map(|it| target_of(self.root, it));
        target.and_then(description_of)
    }
}

fn target_of<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

fn description_of(schema: &Value) -> Option<String> {
    Some(schema["description"].as_str()?.trim().to_owned())
}
