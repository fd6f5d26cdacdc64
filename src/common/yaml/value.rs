//! The value type of manifests, live objects and merge results.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::{Index, Range};
use std::sync::Arc;

/// Byte offsets into the text that a value came from; empty if it came from none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// A value with this span is a block of a CRD's schema that several files share. The spans
    /// inside it count from its key.
    pub(super) const SHARED_BLOCK: Self = Self {
        start: u32::MAX,
        end: u32::MAX,
    };

    pub(super) fn shifted(self, by: usize) -> Self {
        Self {
            start: self.start.saturating_add(by as u32),
            end: self.end.saturating_add(by as u32),
        }
    }

    /// The limits on file sizes keep offsets far below 4 GiB.
    pub fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// The number, from 1, of the line that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// Cheap to clone, and equal to another whatever the spans and the order of keys.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub data: Data,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(SmolStr),
    List(Arc<[Value]>),
    /// Sorted by key, each key once.
    Map(Arc<[Entry]>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: SmolStr,
    pub key_span: Span,
    pub value: Value,
}

static NULL: Value = Value {
    data: Data::Null,
    span: Span { start: 0, end: 0 },
};

impl Data {
    /// Takes `entries[from..]` as a map in which the last of a repeated key wins.
    pub(super) fn map_of(entries: &mut Vec<Entry>, from: usize) -> Self {
        if entries[from..].is_sorted_by(|a, b| a.key < b.key) {
            return Self::Map(entries.drain(from..).collect());
        }
        let mut own = entries.split_off(from);
        own.reverse();
        own.sort_by(|a, b| a.key.cmp(&b.key));
        own.dedup_by(|a, b| a.key == b.key);
        Self::Map(own.into())
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Data::List(items.into_iter().collect()).into()
    }

    pub fn map<K: Into<SmolStr>>(pairs: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entry = |(key, value): (K, Self)| Entry {
            key: key.into(),
            key_span: Span::default(),
            value,
        };
        Data::map_of(&mut pairs.into_iter().map(entry).collect(), 0).into()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        const FEW: usize = 16;
        let entries = self.entries();
        // Most keys differ in length, which is told without reading them.
        if entries.len() <= FEW {
            return entries.iter().find(|entry| entry.key == key);
        }
        entries
            .binary_search_by(|entry| entry.key.as_str().cmp(key))
            .ok()
            .map(|found| &entries[found])
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The value under a path of keys such as `spec.template`, or null.
    pub fn at(&self, path: &str) -> &Self {
        let (mut value, mut start) = (self, 0);
        for end in memchr::memchr_iter(b'.', path.as_bytes()) {
            (value, start) = (&value[&path[start..end]], end + 1);
        }
        &value[&path[start..]]
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        if let Data::Map(entries) = &self.data {
            entries
        } else {
            &[]
        }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data {
            items
        } else {
            &[]
        }
    }

    /// The list item whose `key` has this text, or null.
    pub fn find(&self, key: &str, text: &str) -> &Self {
        self.items()
            .iter()
            .find(|item| item[key].as_str() == Some(text))
            .unwrap_or(&NULL)
    }

    /// The strings in a list.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.items().iter().filter_map(Self::as_str)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data {
            Some(text)
        } else {
            None
        }
    }

    /// Empty for anything but a string, as in Go's accessors.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub fn non_empty_text(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Data::Int(number) = self.data {
            Some(number)
        } else {
            None
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.data, Data::Bool(true))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    /// Whether the two are one map in memory, and so equal.
    pub fn is_same_map(&self, other: &Self) -> bool {
        matches!((&self.data, &other.data), (Data::Map(a), Data::Map(b)) if Arc::ptr_eq(a, b))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    /// Null, or a string, list or map with nothing in it.
    pub fn is_empty(&self) -> bool {
        match &self.data {
            Data::Null => true,
            Data::Text(text) => text.is_empty(),
            Data::List(items) => items.is_empty(),
            Data::Map(entries) => entries.is_empty(),
            Data::Bool(_) | Data::Int(_) | Data::Float(_) => false,
        }
    }

    /// This map with `key` set, or removed if `value` is null.
    pub fn with(&self, key: &str, value: Self) -> Self {
        if value.is_null() && self.get(key).is_none() {
            return self.clone();
        }
        let mut entries: Vec<Entry> = self
            .entries()
            .iter()
            .filter(|entry| entry.key != key)
            .cloned()
            .collect();
        if !value.is_null() {
            let place = entries.partition_point(|entry| entry.key.as_str() < key);
            entries.insert(
                place,
                Entry {
                    key: key.into(),
                    key_span: Span::default(),
                    value,
                },
            );
        }
        Self {
            data: Data::Map(entries.into()),
            span: self.span,
        }
    }

    /// This map with each of `pairs` set, in one pass.
    pub fn with_all<'a>(&'a self, pairs: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::map(self.pairs().chain(pairs))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, Self)> {
        self.entries()
            .iter()
            .map(|entry| (entry.key.as_str(), entry.value.clone()))
    }

    /// As [`Self::with`], under a path of keys. A key with `[]` after it stands for each item of that list.
    pub fn edit(&self, path: &str, change: &dyn Fn(&Self) -> Self) -> Self {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        let below = |value: &Self| {
            if rest.is_empty() {
                change(value)
            } else {
                value.edit(rest, change)
            }
        };
        match step.strip_suffix("[]") {
            Some(key) if self[key].is_list() => {
                self.with(key, Self::list(self[key].items().iter().map(below)))
            }
            Some(_) => self.clone(),
            None => self.with(step, below(&self[step])),
        }
    }

    pub fn set(&self, path: &str, value: &Self) -> Self {
        self.edit(path, &|_| value.clone())
    }

    /// This map with each value replaced, or dropped where `change` gives none.
    pub fn filter_map(&self, mut change: impl FnMut(&str, &Self) -> Option<Self>) -> Self {
        let Data::Map(entries) = &self.data else {
            return self.clone();
        };
        let changed = |old: &Entry| {
            Some(Entry {
                value: change(&old.key, &old.value)?,
                key: old.key.clone(),
                ..*old
            })
        };
        Self {
            data: Data::Map(entries.iter().filter_map(changed).collect()),
            span: self.span,
        }
    }

    /// This value with every string in it rewritten.
    pub fn map_texts(&self, change: &dyn Fn(&str) -> Cow<'_, str>) -> Self {
        match &self.data {
            Data::Text(text) => match change(text) {
                Cow::Borrowed(same) if std::ptr::eq(same, text.as_str()) => {
                    self.data.clone().into()
                }
                changed => (&*changed).into(),
            },
            Data::List(items) => Self::list(items.iter().map(|item| item.map_texts(change))),
            _ => self.filter_map(|_, value| Some(value.map_texts(change))),
        }
    }
}

impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&NULL)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Int(a), Data::Int(b)) => a == b,
            (Data::Float(a), Data::Float(b)) => a.to_bits() == b.to_bits(),
            (Data::Text(a), Data::Text(b)) => a == b,
            (Data::List(a), Data::List(b)) => Arc::ptr_eq(a, b) || a == b,
            (Data::Map(a), Data::Map(b)) => {
                let same = |(a, b): (&Entry, &Entry)| a.key == b.key && a.value == b.value;
                Arc::ptr_eq(a, b) || (a.len() == b.len() && a.iter().zip(b.iter()).all(same))
            }
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.data {
            Data::Null => {}
            Data::Bool(flag) => flag.hash(state),
            Data::Int(number) => number.hash(state),
            Data::Float(number) => number.to_bits().hash(state),
            Data::Text(text) => text.hash(state),
            Data::List(items) => items.hash(state),
            Data::Map(entries) => entries
                .iter()
                .for_each(|entry| (&entry.key, &entry.value).hash(state)),
        }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self {
            data,
            span: Span::default(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::Text(text.into()).into()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Data::Int(number).into()
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::default(),
            Json::Bool(flag) => Data::Bool(flag).into(),
            Json::Number(number) => number
                .as_i64()
                .map_or_else(
                    || Data::Float(number.as_f64().unwrap_or_default()),
                    Data::Int,
                )
                .into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::list(items.into_iter().map(Self::from)),
            Json::Object(pairs) => {
                Self::map(pairs.into_iter().map(|(key, value)| (key, value.into())))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(flag) => serializer.serialize_bool(*flag),
            Data::Int(number) => serializer.serialize_i64(*number),
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items.iter()),
            Data::Map(entries) => {
                serializer.collect_map(entries.iter().map(|entry| (&*entry.key, &entry.value)))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(deserializer).map(Self::from)
    }
}

impl schemars::JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "AnyValue".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}

/// A string as it is, anything else as compact JSON.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.as_str() {
            Some(text) => f.write_str(text),
            None => f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?),
        }
    }
}
