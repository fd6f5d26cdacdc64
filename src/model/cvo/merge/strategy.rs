//! The vocabulary of the merge table.

use crate::common::release::Minor;
use crate::common::yaml::Value;

#[derive(Clone, Copy)]
pub enum Strategy {
    /// Live takes the manifest's value; omitted means cleared.
    Exact,
    /// The manifest's value wins; omitted leaves live alone.
    IfSet,
    /// The manifest's keys are set, and other live keys stay.
    MapAdd,
    /// Entries that live lacks are appended, and other live ones stay.
    ListAdd,
    /// As `ListAdd`, and repeated live copies of a manifest's entry become one.
    ListAddOnce,
    /// Entries are paired on a key. Unpaired live ones are removed, and live order is kept.
    Keyed(&'static str, &'static Strategy),
    /// As `Keyed`, but unpaired live ones stay.
    Paired(&'static str, &'static Strategy),
    /// A field that is not listed is ignored.
    Fields(&'static [Field]),
    /// Omitted: cleared. Absent from live: copied whole. Otherwise by its fields.
    Optional(&'static [Field]),
    /// Omitted: left alone. Otherwise as `Optional`.
    WhenPresent(&'static [Field]),
}

/// A rule for some fields, in some releases.
#[derive(Clone, Copy)]
pub struct Field {
    /// Separated by spaces.
    names: &'static str,
    rule: Strategy,
    since: Minor,
    before: Minor,
}

pub const fn field(names: &'static str, rule: Strategy) -> Field {
    Field {
        names,
        rule,
        since: Minor::FIRST,
        before: Minor::NEVER,
    }
}

impl Field {
    pub const fn since(self, major: u64, minor: u64) -> Self {
        Self {
            since: Minor(major, minor),
            ..self
        }
    }

    pub const fn before(self, major: u64, minor: u64) -> Self {
        Self {
            before: Minor(major, minor),
            ..self
        }
    }
}

impl Strategy {
    /// Null stands for absent, on both sides and in the result.
    pub fn apply(self, manifest: &Value, live: &Value, release: Minor) -> Value {
        let keeps_absent = |merged: Value| {
            if merged.is_empty() && live.is_empty() {
                live.clone()
            } else {
                merged
            }
        };
        match self {
            Self::IfSet | Self::WhenPresent(_) if manifest.is_null() => live.clone(),
            Self::Optional(_) | Self::WhenPresent(_) if manifest.is_null() || live.is_null() => {
                manifest.clone()
            }
            Self::Exact | Self::IfSet => manifest.clone(),
            Self::MapAdd => keeps_absent(live.with_all(manifest.pairs())),
            Self::ListAdd | Self::ListAddOnce => {
                let mut items: Vec<Value> = Vec::new();
                for (position, item) in live.items().iter().chain(manifest.items()).enumerate() {
                    let may_repeat = position < live.items().len()
                        && (matches!(self, Self::ListAdd) || !manifest.items().contains(item));
                    if may_repeat || !items.contains(item) {
                        items.push(item.clone());
                    }
                }
                keeps_absent(Value::list(items))
            }
            Self::Keyed(key, rule) | Self::Paired(key, rule) => {
                let partner = |item: &Value| {
                    manifest
                        .items()
                        .iter()
                        .find(|wanted| wanted[key] == item[key])
                };
                let kept = live.items().iter().filter_map(|item| match partner(item) {
                    Some(wanted) => Some(rule.apply(wanted, item, release)),
                    None => matches!(self, Self::Paired(..)).then(|| item.clone()),
                });
                let new = manifest
                    .items()
                    .iter()
                    .filter(|wanted| live.items().iter().all(|item| item[key] != wanted[key]));
                keeps_absent(Value::list(kept.chain(new.cloned())))
            }
            Self::Fields(fields) | Self::Optional(fields) | Self::WhenPresent(fields) => {
                let mut merged = live.clone();
                for field in fields
                    .iter()
                    .filter(|field| (field.since..field.before).contains(&release))
                {
                    for name in field.names.split_whitespace() {
                        let value = field.rule.apply(&manifest[name], &live[name], release);
                        if value != merged[name] {
                            merged = merged.with(name, value);
                        }
                    }
                }
                merged
            }
        }
    }
}
