//! Notes new descriptions and examples, which never break anything.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Changes, Harm};
use crate::schema::Place;
use crate::schema::keywords::{self, Holds};

impl Changes {
    pub(super) fn compare_wording(&mut self, old: &Value, new: &Value, place: &Place) {
        let (Value::Object(old), Value::Object(new)) = (old, new) else {
            return;
        };
        for keyword in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let (before, after) = (old.get(keyword), new.get(keyword));
            if before == after {
                continue;
            }
            if keywords::is_annotation(keyword) {
                self.note(place, format!("new wording in `{keyword}`"), Harm::NONE, "");
            } else if let (Some(before), Some(after)) = (before, after) {
                self.compare_wording_under(keyword, before, after, place);
            }
        }
    }

    fn compare_wording_under(&mut self, keyword: &str, old: &Value, new: &Value, place: &Place) {
        let under = |name: &str| keywords::place_under(place, keyword, name);
        match (keywords::holds(keyword), old, new) {
            (Holds::NamedSchemas, Value::Object(named), _) => {
                for (name, before) in named {
                    self.compare_wording(before, &new[name], &under(name));
                }
            }
            (Holds::Schemas, Value::Array(old), Value::Array(new)) => {
                for (before, after) in old.iter().zip(new) {
                    self.compare_wording(before, after, &under(""));
                }
            }
            (Holds::Schemas, ..) => self.compare_wording(old, new, &under("")),
            _ => {}
        }
    }
}
