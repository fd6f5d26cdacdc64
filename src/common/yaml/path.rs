use super::{Span, Value};
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::fmt;

/// Where a field is, naming list items by their key: `spec.containers[name=proxy].image`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Key(SmolStr),
    Item { key: &'static str, value: SmolStr },
    Index(usize),
}

impl FieldPath {
    /// Where in `root` the last key along the path is that exists and has a place.
    pub fn find(&self, root: &Value) -> Option<Span> {
        let (mut value, mut found) = (root, None);
        for step in &self.0 {
            let next = match step {
                Segment::Key(key) => value
                    .entry(key)
                    .filter(|entry| !entry.key_span.is_empty())
                    .inspect(|entry| found = Some(entry.key_span))
                    .map(|entry| &entry.value),
                Segment::Item { key, value: name } => value
                    .items()
                    .iter()
                    .find(|item| item[key].to_string() == *name),
                Segment::Index(index) => value.items().get(*index),
            };
            let Some(next) = next else { break };
            value = next;
        }
        found
    }

    /// The map keys along the path, without the list steps.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| {
            if let Segment::Key(key) = step {
                Some(key.as_str())
            } else {
                None
            }
        })
    }

    /// Whether the path is, or lies under, a path of keys such as `metadata.labels`.
    pub fn is_under(&self, prefix: &str) -> bool {
        let mut keys = self.keys();
        prefix.split('.').all(|key| keys.next() == Some(key))
    }

    pub fn last_key(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }

    /// Whether this path leads through one of the others, or one of them through it.
    pub fn overlaps_any(&self, others: &BTreeSet<&[Segment]>) -> bool {
        let path = self.0.as_slice();
        (0..path.len()).any(|end| others.contains(&path[..end]))
            || others
                .range::<&[Segment], _>(path..)
                .next()
                .is_some_and(|other| other.starts_with(path))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Segment::Key(key) if key.is_empty() || key.contains(['.', '[', ' ']) => {
                    write!(f, "[\"{key}\"]")?
                }
                Segment::Key(key) if position == 0 => write!(f, "{key}")?,
                Segment::Key(key) => write!(f, ".{key}")?,
                Segment::Item { key, value } => write!(f, "[{key}={value}]")?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl serde::Serialize for FieldPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
