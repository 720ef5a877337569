//! Takes each member of an object to its validators.

use std::collections::HashMap;

use serde_json::{Map, Value};
use valico::json_schema::validators::{Properties, Validator};
use valico::json_schema::{Scope, ValidationState};

use super::node::Node;

/// valico's [`Properties`], with a short cut for an object that has only named members.
///
/// There `Properties` judges nothing itself, yet for each member it copies the name, a path and a
/// URL, and hashes five times.
pub struct Members {
    pub properties: Properties,
    /// The nodes that `properties` would find by their URLs.
    pub named: HashMap<String, Node>,
}

impl Members {
    /// Each member's node, in order, unless a pattern or `additionalProperties` may have a say.
    fn nodes_of(&self, object: &Map<String, Value>) -> Option<Vec<&Node>> {
        if !self.properties.patterns.is_empty() {
            return None;
        }
        let mut nodes = Vec::with_capacity(object.len());
        for name in object.keys() {
            nodes.push(self.named.get(name)?);
        }
        Some(nodes)
    }
}

impl Validator for Members {
    fn validate(
        &self,
        value: &Value,
        path: &str,
        scope: &Scope,
        previous: &ValidationState,
    ) -> ValidationState {
        if let Value::Object(object) = value
            && let Some(nodes) = self.nodes_of(object)
        {
            let mut state = ValidationState::new();
            for ((name, member), node) in object.iter().zip(nodes) {
                node.run(member, Some(name), scope, &mut state);
            }
            return state;
        }
        self.properties.validate(value, path, scope, previous)
    }
}
