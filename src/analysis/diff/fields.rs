//! The differences between two values, with list items matched by their key.

use crate::common::sequence;
use crate::common::yaml::{FieldPath, Segment, Value};
use similar::DiffTag;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

/// The items of a list are paired by the first of these keys in which every item has a value of its own.
const ITEM_KEYS: [&str; 8] = [
    "mountPath",
    "name",
    "containerPort",
    "port",
    "alert",
    "record",
    "key",
    "type",
];

/// These maps are compared key by key, even if one side lacks the whole map.
const OPENED: [&str; 7] = [
    "annotations",
    "binaryData",
    "data",
    "labels",
    "metadata",
    "nodeSelector",
    "stringData",
];

/// A difference is one field in which two values disagree.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: FieldPath,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The items are the same, in another order. `before` and `after` list them, by key if they have one.
    pub is_reorder: bool,
}

impl Difference {
    /// Tells whether each side that has the field has a string there.
    pub fn is_between_texts(&self) -> bool {
        let mut sides = self.before.iter().chain(&self.after);
        sides.all(|value| value.as_str().is_some())
    }
}

/// Lists the smallest fields in which two values differ.
pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut walk = Walk::default();
    walk.compare(before, after);
    walk.found
}

/// This is a walk down two values, side by side.
#[derive(Default)]
struct Walk {
    path: FieldPath,
    found: Vec<Difference>,
}

impl Walk {
    fn record(&mut self, before: Option<&Value>, after: Option<&Value>) {
        self.found.push(Difference {
            path: self.path.clone(),
            before: before.cloned(),
            after: after.cloned(),
            is_reorder: false,
        });
    }

    fn record_reorder(&mut self, before: Value, after: Value) {
        self.found.push(Difference {
            path: self.path.clone(),
            before: Some(before),
            after: Some(after),
            is_reorder: true,
        });
    }

    fn compare(&mut self, before: &Value, after: &Value) {
        if before.is_map() && after.is_map() {
            self.compare_maps(before, after);
        } else if before.is_list() && after.is_list() {
            self.compare_lists(before.items(), after.items());
        } else if before != after {
            self.record(Some(before), Some(after));
        }
    }

    /// Compares what the two sides have one step further down.
    fn descend(&mut self, step: Segment, before: Option<&Value>, after: Option<&Value>) {
        if is_known_equal(before, after) {
            return;
        }
        self.path.0.push(step);
        let nothing = Value::default();
        let (old, new) = (before.unwrap_or(&nothing), after.unwrap_or(&nothing));
        let is_whole_map = (old.is_null() && !new.entries().is_empty())
            || (new.is_null() && !old.entries().is_empty());
        if is_whole_map && self.is_at_opened_map() {
            self.compare_maps(old, new);
        } else if before.is_some() && after.is_some() {
            self.compare(old, new);
        } else {
            self.record(before, after);
        }
        self.path.0.pop();
    }

    /// In a CRD's schema, such a name is a property like any other.
    fn is_at_opened_map(&self) -> bool {
        OPENED.contains(&self.path.last_key()) && !self.path.keys().any(|key| key == "properties")
    }

    /// The entries of both maps are sorted by key.
    fn compare_maps(&mut self, before: &Value, after: &Value) {
        let mut old_entries = before.entries().iter().peekable();
        let mut new_entries = after.entries().iter().peekable();
        loop {
            let order = match (old_entries.peek(), new_entries.peek()) {
                (Some(old), Some(new)) => old.key.cmp(&new.key),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let old = old_entries.next_if(|_| order.is_le());
            let new = new_entries.next_if(|_| order.is_ge());
            let Some(either) = old.or(new) else { return };
            self.descend(
                Segment::Key(either.key.clone()),
                old.map(|entry| &entry.value),
                new.map(|entry| &entry.value),
            );
        }
    }

    fn compare_lists(&mut self, before: &[Value], after: &[Value]) {
        let mut keys = ITEM_KEYS.into_iter();
        match keys.find(|key| is_keyed(before, key) && is_keyed(after, key)) {
            Some(key) => self.compare_by_key(key, before, after),
            None => self.compare_by_position(before, after),
        }
    }

    fn compare_by_key(&mut self, key: &'static str, before: &[Value], after: &[Value]) {
        let (old, new) = (by_key(before, key), by_key(after, key));
        let gone = before.iter().filter(|item| !new.contains_key(&item[key]));
        for name in gone.chain(after).map(|item| &item[key]) {
            let value = name.to_string().into();
            let step = Segment::Item { key, value };
            self.descend(step, old.get(name).copied(), new.get(name).copied());
        }
        let old_order = names_also_in(before, key, &new);
        let new_order = names_also_in(after, key, &old);
        if old_order != new_order {
            self.record_reorder(old_order, new_order);
        }
    }

    fn compare_by_position(&mut self, before: &[Value], after: &[Value]) {
        if before != after && before.len() == after.len() && tally(before) == tally(after) {
            return self.record_reorder(Value::list(before.to_vec()), Value::list(after.to_vec()));
        }
        for operation in sequence::operations(before, after) {
            let (tag, removed, added) = operation.as_tag_tuple();
            if tag == DiffTag::Replace && removed.len() == added.len() {
                for (old, new) in removed.zip(added) {
                    self.descend(Segment::Index(new), before.get(old), after.get(new));
                }
            } else if tag != DiffTag::Equal {
                for old in removed {
                    self.descend(Segment::Index(old), before.get(old), None);
                }
                for new in added {
                    self.descend(Segment::Index(new), None, after.get(new));
                }
            }
        }
    }
}

/// Two maps are not compared here, since that would scan their equal parts again at each level.
fn is_known_equal(before: Option<&Value>, after: Option<&Value>) -> bool {
    match (before, after) {
        (Some(old), Some(new)) if old.is_map() && new.is_map() => old.is_same_map(new),
        _ => before == after,
    }
}

fn by_key<'a>(items: &'a [Value], key: &str) -> HashMap<&'a Value, &'a Value> {
    items.iter().map(|item| (&item[key], item)).collect()
}

fn names_also_in(items: &[Value], key: &str, other: &HashMap<&Value, &Value>) -> Value {
    let names = items.iter().map(|item| &item[key]);
    Value::list(names.filter(|name| other.contains_key(name)).cloned())
}

fn tally(items: &[Value]) -> HashMap<&Value, usize> {
    let mut tally = HashMap::new();
    for item in items {
        *tally.entry(item).or_default() += 1;
    }
    tally
}

fn is_keyed(items: &[Value], key: &str) -> bool {
    let mut seen = HashSet::new();
    let mut names = items.iter().map(|item| &item[key]);
    names.all(|name| (name.as_str().is_some() || name.as_int().is_some()) && seen.insert(name))
}
