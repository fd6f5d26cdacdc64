//! How one manifest differs from its counterpart, worked out once for any number of clusters.

use super::concerns::{self, Concern};
use super::{Difference, differences, lines};
use crate::analysis::secrets::without_secrets;
use crate::common::Memo;
use crate::common::resource::kind;
use crate::common::yaml::{FieldPath, Value};
use crate::input::payload::{Manifest, Payload};
use crate::model::cvo::Loaded;
use crate::model::cvo::merge::{self, Handler};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

const DIGEST: &str = "sha256:";
const DIGEST_LENGTH: usize = 64;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Comparison {
    pub fields: Vec<FieldChange>,
    pub routine: Routine,
    pub concerns: Vec<Concern>,
}

/// Counts of the fields that change in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Routine {
    pub digests: usize,
    pub versions: usize,
    pub descriptions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Added,
    Removed,
    Changed,
    Reordered,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FieldChange {
    #[schemars(with = "String")]
    pub path: FieldPath,
    pub change: Edit,
    /// Here and in `after`, a digest is written `<TAG>`, the release's version `<version>`, and secret data `<secret>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
    /// An update leaves existing clusters without this change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undelivered: bool,
    #[serde(skip)]
    lines: OnceLock<Vec<String>>,
}

impl FieldChange {
    pub fn new(difference: Difference) -> Self {
        let Difference {
            path,
            before,
            after,
            is_reorder,
        } = difference;
        let change = match (&before, &after) {
            _ if is_reorder => Edit::Reordered,
            (None, _) => Edit::Added,
            (_, None) => Edit::Removed,
            _ => Edit::Changed,
        };
        Self {
            path,
            change,
            before,
            after,
            undelivered: false,
            lines: OnceLock::new(),
        }
    }

    pub fn lines(&self) -> &[String] {
        self.lines
            .get_or_init(|| lines::lines(self.before.as_ref(), self.after.as_ref()))
    }
}

/// Replaces what differs in every release by what it stands for.
struct Mask {
    tags: HashMap<String, String>,
    version: String,
}

impl Mask {
    fn of(payload: &Payload) -> Self {
        let tagged = payload
            .images
            .iter()
            .rev()
            .filter_map(|(tag, image)| Some((image.split_once(DIGEST)?.1.into(), tag.clone())));
        Self {
            tags: tagged.collect(),
            version: payload.version.to_string(),
        }
    }

    /// The whole pull spec goes, since a mirror or a nightly has its own repository.
    fn digests(&self, text: &str) -> String {
        let mut parts = text.split(DIGEST);
        let mut masked = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let digest = part
                .split_at_checked(DIGEST_LENGTH)
                .filter(|(hex, _)| hex.bytes().all(|b| b.is_ascii_hexdigit()));
            match digest.map(|(hex, rest)| (self.tags.get(hex), rest)) {
                Some((Some(tag), rest)) => {
                    masked.truncate(
                        masked
                            .trim_end_matches(|c: char| c.is_alphanumeric() || "@:/._-".contains(c))
                            .len(),
                    );
                    masked.extend(["<", tag, ">", rest]);
                }
                Some((None, rest)) => masked.extend(["<digest>", rest]),
                None => masked.extend([DIGEST, part]),
            }
        }
        masked
    }

    fn apply(&self, value: &Value) -> Value {
        value.map_texts(
            &|text| match text.contains(DIGEST) || text.contains(&self.version) {
                true => self
                    .digests(text)
                    .replace(&self.version, "<version>")
                    .into(),
                false => text.into(),
            },
        )
    }
}

pub struct Comparer {
    masks: [Mask; 2],
    /// By the two manifests and the target's CRD for them, whose variants may differ in what they prune.
    done: Memo<[Option<usize>; 3], Option<Arc<Comparison>>>,
}

impl Comparer {
    pub fn new(from: &Payload, to: &Payload) -> Self {
        Self {
            masks: [from, to].map(Mask::of),
            done: Memo::default(),
        }
    }

    /// None if the two are equal. `old` is none for a resource that is added.
    pub fn compare(
        &self,
        old: Option<&Manifest>,
        new: &Manifest,
        target: &Loaded,
    ) -> Option<Arc<Comparison>> {
        let definition = target.definition_of(&new.id).map(|task| &**task);
        self.done.get(
            &[old, Some(new), definition].map(|manifest| manifest.map(Manifest::address)),
            || {
                if old.is_some_and(|old| old.object == new.object) {
                    return None;
                }
                let mut comparison = old
                    .map(|old| self.fields(old, new, target))
                    .unwrap_or_default();
                comparison.concerns = concerns::find(old, new, &comparison.fields);
                Some(Arc::new(comparison))
            },
        )
    }

    /// A value of the target as reports show it.
    pub fn masked(&self, value: &Value) -> Value {
        self.masks[1].apply(value)
    }

    fn fields(&self, old: &Manifest, new: &Manifest, target: &Loaded) -> Comparison {
        let mut routine = Routine::default();
        let mut notable = Vec::new();
        for difference in differences(&old.object, &new.object) {
            let Difference {
                path,
                before,
                after,
                ..
            } = &difference;
            let are_texts = [before, after]
                .into_iter()
                .flatten()
                .all(|value| value.as_str().is_some());
            if new.id.is(kind::CRD) && path.last_key() == "description" && are_texts {
                routine.descriptions += 1;
                continue;
            }
            let has_digest = are_texts
                && after
                    .as_ref()
                    .is_some_and(|value| value.text().contains(DIGEST));
            let before = before.as_ref().map(|value| self.masks[0].apply(value));
            let after = after.as_ref().map(|value| self.masks[1].apply(value));
            if before != after {
                notable.push(Difference {
                    before,
                    after,
                    ..difference
                });
            } else if has_digest {
                routine.digests += 1;
            } else {
                routine.versions += 1;
            }
        }
        let left = if notable.is_empty() {
            Vec::new()
        } else {
            left_undone(old, new, target)
        };
        let paths = |is_reorder| {
            left.iter()
                .filter(|left| left.is_reorder == is_reorder)
                .map(|left| &*left.path.0)
                .collect()
        };
        let left = [false, true].map(paths);
        let change = |difference: Difference| {
            let undelivered = difference
                .path
                .overlaps_any(&left[usize::from(difference.is_reorder)]);
            FieldChange {
                undelivered,
                ..FieldChange::new(without_secrets(&new.id, difference))
            }
        };
        Comparison {
            fields: notable.into_iter().map(change).collect(),
            routine,
            concerns: Vec::new(),
        }
    }
}

/// How an updated cluster's object would still differ from a new cluster's.
fn left_undone(old: &Manifest, new: &Manifest, target: &Loaded) -> Vec<Difference> {
    let release = &target.operator.release;
    if matches!(Handler::of(&new.object, release), Handler::CreateOnly) {
        return differences(&old.object, &new.object);
    }
    let schema = target.schema_of(new);
    let live = merge::stored(&old.object, &schema).with("status", old.object["status"].clone());
    let merged = merge::merge(&new.object, &live, release)
        .with("apiVersion", new.object["apiVersion"].clone());
    differences(
        &merge::stored(&merged, &schema),
        &merge::stored(&new.object, &schema),
    )
}
