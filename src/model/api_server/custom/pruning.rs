//! What the server drops from a custom resource and adds to it, before it validates it.

use crate::common::yaml::{FieldPath, Value};
use crate::model::api_server::field::Field;
use crate::model::api_server::suggestion::Shape;

/// One node of a CRD's schema.
#[derive(Clone, Copy)]
pub struct Schema<'a>(pub &'a Value);

impl Shape for Schema<'_> {
    fn field_names(&self) -> Vec<&str> {
        let properties = self.0["properties"].entries();
        properties.iter().map(|entry| entry.key.as_str()).collect()
    }

    fn field(self, key: &str) -> Option<Self> {
        self.0["properties"].get(key).map(Self)
    }

    fn element(self) -> Option<Self> {
        let element = self.0.get("items").or(self.0.get("additionalProperties"));
        element.map(Self)
    }
}

/// What a schema says of the keys that it does not list.
#[derive(Clone, Copy)]
struct Unlisted {
    /// All of them are kept. A list hands this on to its items.
    are_preserved: bool,
    /// The value is a Kubernetes object, so `apiVersion`, `kind` and `metadata` are kept as they are.
    is_object: bool,
}

impl Unlisted {
    fn of(schema: &Value) -> Self {
        Self {
            are_preserved: schema["x-kubernetes-preserve-unknown-fields"].is_true(),
            is_object: schema["x-kubernetes-embedded-resource"].is_true(),
        }
    }

    fn of_root(schema: &Value) -> Self {
        Self {
            is_object: true,
            ..Self::of(schema)
        }
    }

    fn of_items(self, items: &Value) -> Self {
        let own = Self::of(items);
        Self {
            are_preserved: own.are_preserved || self.are_preserved,
            ..own
        }
    }
}

/// What becomes of one key of a map.
enum Fate<'a> {
    Kept,
    Follows(&'a Value),
    Dropped,
}

fn fate<'a>(key: &str, schema: &'a Value, unlisted: Unlisted) -> Fate<'a> {
    if unlisted.is_object && ["apiVersion", "kind", "metadata"].contains(&key) {
        return Fate::Kept;
    }
    let others = &schema["additionalProperties"];
    match schema["properties"].get(key) {
        Some(property) => Fate::Follows(property),
        None if others.is_map() => Fate::Follows(others),
        None if unlisted.are_preserved || !others.is_null() => Fate::Kept,
        None => Fate::Dropped,
    }
}

/// The fields that the server prunes from a whole object, or from a schema's default value.
pub fn unknown_fields(field: &Field<'_>, schema: &Value) -> Vec<FieldPath> {
    let unlisted = if field.is_root() {
        Unlisted::of_root(schema)
    } else {
        Unlisted::of(schema)
    };
    let mut unknown = Vec::new();
    find_unknown(field, schema, unlisted, &mut unknown);
    unknown
}

fn find_unknown(field: &Field<'_>, schema: &Value, unlisted: Unlisted, found: &mut Vec<FieldPath>) {
    if !schema.is_map() {
        return;
    }
    for item in field.items() {
        let items = &schema["items"];
        find_unknown(&item, items, unlisted.of_items(items), found);
    }
    for (key, child) in field.entries() {
        match fate(key, schema, unlisted) {
            Fate::Kept => {}
            Fate::Follows(schema) => find_unknown(&child, schema, Unlisted::of(schema), found),
            Fate::Dropped => found.push(child.path()),
        }
    }
}

/// The object without its unknown fields and needless nulls, and with the schema's defaults.
pub fn as_stored(object: &Value, schema: &Value) -> Value {
    stored(object, schema, Unlisted::of_root(schema))
}

fn stored(value: &Value, schema: &Value, unlisted: Unlisted) -> Value {
    if value.is_null() && !schema["nullable"].is_true() {
        return schema["default"].clone();
    }
    if value.is_list() && schema.is_map() {
        let (items, mut list) = (&schema["items"], Vec::new());
        for item in value.items() {
            list.push(stored(item, items, unlisted.of_items(items)));
        }
        return Value::list(list);
    }
    if !value.is_map() || !schema.is_map() {
        return value.clone();
    }
    // The last of two equal keys wins, so the defaults go first.
    let mut entries = defaults(schema);
    for entry in value.entries() {
        match fate(&entry.key, schema, unlisted) {
            Fate::Kept => entries.push((&entry.key, entry.value.clone())),
            Fate::Follows(schema) => {
                let child = stored(&entry.value, schema, Unlisted::of(schema));
                if !child.is_null() || schema["nullable"].is_true() {
                    entries.push((&entry.key, child));
                }
            }
            Fate::Dropped => {}
        }
    }
    Value::map(entries)
}

/// A default is valid as it stands, or its CRD is refused. So the defaults inside it need not be filled in.
fn defaults(schema: &Value) -> Vec<(&str, Value)> {
    let mut defaults = Vec::new();
    for property in schema["properties"].entries() {
        let default = &property.value["default"];
        if !default.is_null() {
            defaults.push((property.key.as_str(), default.clone()));
        }
    }
    defaults
}
