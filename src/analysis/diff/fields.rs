//! The differences between two values, with list items matched by their key.

use crate::common::yaml::{FieldPath, Segment, Value};
use similar::{Algorithm, DiffTag};
use std::collections::{HashMap, HashSet};

/// The first that every item has, each with its own value, pairs the items of a list.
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

/// Compared key by key even if one side lacks the whole map.
const OPENED: [&str; 7] = [
    "annotations",
    "binaryData",
    "data",
    "labels",
    "metadata",
    "nodeSelector",
    "stringData",
];

#[derive(Clone, Debug)]
pub struct Difference {
    pub path: FieldPath,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The same items in another order; `before` and `after` list them, by key if they have one.
    pub is_reorder: bool,
}

pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut walk = Walk::default();
    walk.compare(before, after);
    walk.found
}

#[derive(Default)]
struct Walk {
    path: FieldPath,
    found: Vec<Difference>,
}

impl Walk {
    fn record(&mut self, before: Option<&Value>, after: Option<&Value>, is_reorder: bool) {
        self.found.push(Difference {
            path: self.path.clone(),
            before: before.cloned(),
            after: after.cloned(),
            is_reorder,
        });
    }

    fn compare(&mut self, before: &Value, after: &Value) {
        if before.is_map() && after.is_map() {
            self.maps(before, after);
        } else if before.is_list() && after.is_list() {
            self.lists(before.items(), after.items());
        } else if before != after {
            self.record(Some(before), Some(after), false);
        }
    }

    fn step(
        &mut self,
        step: impl FnOnce() -> Segment,
        before: Option<&Value>,
        after: Option<&Value>,
    ) {
        // Comparing two maps first would scan their equal parts again at each level.
        let maps = before
            .zip(after)
            .filter(|(old, new)| old.is_map() && new.is_map());
        if maps.map_or_else(|| before == after, |(old, new)| old.is_same_map(new)) {
            return;
        }
        self.path.0.push(step());
        let nothing = Value::default();
        let (old, new) = (before.unwrap_or(&nothing), after.unwrap_or(&nothing));
        let one_is_absent = (old.is_null() && new.is_map() && !new.is_empty())
            || (new.is_null() && old.is_map() && !old.is_empty());
        if one_is_absent
            && OPENED.contains(&self.path.last_key())
            && !self.path.keys().any(|key| key == "properties")
        {
            self.maps(old, new);
        } else if before.is_some() && after.is_some() {
            self.compare(old, new);
        } else {
            self.record(before, after, false);
        }
        self.path.0.pop();
    }

    fn maps(&mut self, before: &Value, after: &Value) {
        let (mut old, mut new) = (
            before.entries().iter().peekable(),
            after.entries().iter().peekable(),
        );
        while let Some(key) = old
            .peek()
            .copied()
            .into_iter()
            .chain(new.peek().copied())
            .map(|entry| &entry.key)
            .min()
        {
            let [old, new] = [&mut old, &mut new]
                .map(|side| side.next_if(|e| e.key == *key).map(|entry| &entry.value));
            self.step(|| Segment::Key(key.clone()), old, new);
        }
    }

    fn lists(&mut self, before: &[Value], after: &[Value]) {
        match ITEM_KEYS
            .into_iter()
            .find(|key| is_keyed(before, key) && is_keyed(after, key))
        {
            Some(key) => self.keyed(key, before, after),
            None => self.aligned(before, after),
        }
    }

    fn keyed(&mut self, key: &'static str, before: &[Value], after: &[Value]) {
        let [old, new] = [before, after].map(|items| {
            items
                .iter()
                .map(|item| (&item[key], item))
                .collect::<HashMap<_, _>>()
        });
        let gone = before.iter().filter(|item| !new.contains_key(&item[key]));
        for name in gone.chain(after).map(|item| &item[key]) {
            self.step(
                || Segment::Item {
                    key,
                    value: name.to_string().into(),
                },
                old.get(name).copied(),
                new.get(name).copied(),
            );
        }
        let [was, is] = [before, after].map(|items| {
            Value::list(
                items
                    .iter()
                    .map(|item| item[key].clone())
                    .filter(|name| old.contains_key(name) && new.contains_key(name)),
            )
        });
        if was != is {
            self.record(Some(&was), Some(&is), true);
        }
    }

    fn aligned(&mut self, before: &[Value], after: &[Value]) {
        if before != after && before.len() == after.len() && tally(before) == tally(after) {
            let [was, is] = [before, after].map(|items| Value::list(items.iter().cloned()));
            return self.record(Some(&was), Some(&is), true);
        }
        for operation in similar::capture_diff_slices(Algorithm::Myers, before, after) {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag == DiffTag::Replace && old.len() == new.len() {
                old.zip(new).for_each(|(old, new)| {
                    self.step(
                        || Segment::Index(new),
                        Some(&before[old]),
                        Some(&after[new]),
                    )
                });
            } else if tag != DiffTag::Equal {
                old.for_each(|old| self.step(|| Segment::Index(old), Some(&before[old]), None));
                new.for_each(|new| self.step(|| Segment::Index(new), None, Some(&after[new])));
            }
        }
    }
}

fn tally(items: &[Value]) -> HashMap<&Value, usize> {
    let mut tally = HashMap::new();
    items
        .iter()
        .for_each(|item| *tally.entry(item).or_default() += 1);
    tally
}

fn is_keyed(items: &[Value], key: &str) -> bool {
    let mut seen = HashSet::new();
    items
        .iter()
        .map(|item| &item[key])
        .all(|name| (name.as_str().is_some() || name.as_int().is_some()) && seen.insert(name))
}
