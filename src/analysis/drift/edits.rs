//! Each difference between a live object and its manifest, and what the next pass does to it.

use super::live::LiveObject;
use super::{Dump, Owner, expected, pruned};
use crate::analysis::diff::{self, Difference, FieldChange};
use crate::common::release::Behaviour;
use crate::common::resource::{ResourceId, kind};
use crate::common::yaml::{FieldPath, Value};
use crate::input::payload::Manifest;
use crate::model::cvo::Running;
use crate::model::cvo::merge::{self, Handler, Surroundings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const OPERATOR: &str = "cluster-version-operator";
const NEXT_PASS: &str = "on its next pass (2 to 4 minutes apart)";

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Reverted,
    Kept,
}

impl Fate {
    pub fn name(self) -> &'static str {
        ["reverted", "kept"][self as usize]
    }
}

/// What sets off the write that reverts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RevertTrigger {
    NextPass,
    Watch,
    UnrelatedSync,
}

impl RevertTrigger {
    pub fn name(self) -> &'static str {
        ["next-pass", "watch", "unrelated-sync"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Drift {
    pub id: ResourceId,
    /// `before` is what the operator wants and `after` what is live. The path is empty for the whole object.
    #[serde(flatten)]
    pub edit: FieldChange,
    pub outcome: Fate,
    pub why: String,
    /// The operator that owns the object.
    pub by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<RevertTrigger>,
    /// How soon it is reverted, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// A controller fills this in, so it is no one's edit.
    pub expected: bool,
    /// The base name of the manifest, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Default)]
pub struct Drifts {
    pub found: Vec<Drift>,
    /// How many live objects had something to be compared with.
    pub compared: usize,
}

/// One object, and what becomes of it.
struct Case<'a> {
    id: &'a ResourceId,
    by: &'a str,
    when: (RevertTrigger, String),
    file: Option<&'a str>,
    why_reverted: &'a str,
    why_kept: &'a dyn Fn(&Difference) -> String,
}

impl Drifts {
    pub fn find(running: Running<'_>, dump: &Dump, owners: &[Owner]) -> Self {
        let mut drifts = Self::default();
        let proxy = dump
            .objects
            .get(&ResourceId::new(kind::PROXY, "", "cluster"))
            .map(|proxy| &proxy.value);
        let surroundings = Surroundings {
            cluster_version_uid: dump.cluster_version_uid.as_deref(),
            proxy,
        };
        let mut seen: BTreeSet<ResourceId> =
            running.objects().map(|task| task.id.clone()).collect();
        for task in running.objects() {
            match dump.find(&task.id) {
                Some(live) => drifts.managed(running, task, live, &surroundings, None),
                None if dump.covers(&task.id) => {
                    drifts.whole(task, Fate::Reverted, "it was deleted, and is created again")
                }
                None => {}
            }
        }
        for (owner, object) in owners
            .iter()
            .flat_map(|owner| owner.objects.iter().map(move |object| (owner, object)))
        {
            let id = ResourceId::of(object);
            if let Some(live) = dump.objects.get(&id).filter(|_| seen.insert(id.clone())) {
                drifts.second_level(owner, &id, object, &live.value);
            }
        }
        // What the operator does not apply: tasks before dropped manifests, as they are closer to this cluster.
        let loaded = running.loaded;
        for manifest in loaded
            .tasks
            .iter()
            .map(|task| &task.manifest)
            .chain(&loaded.reading.manifests)
        {
            let Some(live) = dump
                .objects
                .get(&manifest.id)
                .filter(|_| !seen.contains(&manifest.id))
            else {
                continue;
            };
            let skipped = || {
                running
                    .skipped(loaded.task_of(manifest)?)
                    .map(|skipped| skipped.to_string())
            };
            match loaded
                .dropped(manifest)
                .map(|dropped| dropped.to_string())
                .or_else(skipped)
            {
                Some(_) if loaded.is_tombstone(manifest) => continue,
                Some(reason) => {
                    drifts.managed(running, manifest, live, &surroundings, Some(&reason))
                }
                None => drifts.whole(
                    manifest,
                    Fate::Kept,
                    "it has a tombstone, which deletes only during an update",
                ),
            }
            seen.insert(manifest.id.clone());
        }
        drifts
            .found
            .sort_by(|a, b| (&a.id, &a.edit.path).cmp(&(&b.id, &b.edit.path)));
        drifts
    }

    fn whole(&mut self, manifest: &Manifest, outcome: Fate, why: &str) {
        let name = Some(Value::from(manifest.id.short().as_str()));
        let (before, after) = if outcome == Fate::Reverted {
            (name, None)
        } else {
            (None, name)
        };
        let difference = Difference {
            path: FieldPath::default(),
            before,
            after,
            is_reorder: false,
        };
        let (id, file, why_kept) = (
            &manifest.id,
            Some(manifest.file.name.as_str()),
            &|_: &Difference| why.to_owned(),
        );
        let case = Case {
            id,
            by: OPERATOR,
            when: (RevertTrigger::NextPass, NEXT_PASS.into()),
            file,
            why_reverted: why,
            why_kept,
        };
        self.compared += 1;
        self.found.push(case.drift(difference, outcome, None));
    }

    /// `left_out` is why the operator does not apply the manifest, if it does not.
    fn managed(
        &mut self,
        running: Running<'_>,
        manifest: &Manifest,
        live: &LiveObject,
        around: &Surroundings<'_>,
        left_out: Option<&str>,
    ) {
        let release = &running.loaded.operator.release;
        let mut wanted = around.inject(manifest, &live.value, release);
        wanted = wanted.set("metadata.namespace", live.value.at("metadata.namespace"));
        let follows_tls_profile = release.does(Behaviour::InjectsTls)
            && manifest.steering.get("config.openshift.io/inject-tls") == Some("true");
        if live.is_redacted || follows_tls_profile {
            wanted = wanted
                .with("data", live.value["data"].clone())
                .with("stringData", Value::default());
        }
        let live = live.value.with("apiVersion", wanted["apiVersion"].clone());
        let merged = if left_out.is_some() {
            live.clone()
        } else {
            merge::merge(&wanted, &live, release)
        };
        let handler = Handler::of(&wanted, release);
        let why_kept = |difference: &Difference| match (left_out, handler) {
            (Some(reason), _) => format!("the operator does not apply its manifest: {reason}"),
            (_, Handler::CreateOnly) => "the manifest is create-only".into(),
            (_, Handler::Generic) if difference.path.is_under("metadata") => {
                "for this kind, metadata alone causes no write".into()
            }
            (_, Handler::Generic) => {
                "the manifest lacks this top-level field, so it is left alone".into()
            }
            _ if difference.before.is_none() => {
                "the operator neither compares nor removes what is added here".into()
            }
            _ => format!("the operator of {} ignores this field", release.minor),
        };
        let why_reverted = match handler {
            Handler::Generic => {
                "the object differs from its manifest, so its fields, labels and annotations are replaced"
            }
            _ => "the operator merges this field from the manifest",
        };
        let (id, file) = (&manifest.id, Some(manifest.file.name.as_str()));
        let case = Case {
            id,
            by: OPERATOR,
            when: (RevertTrigger::NextPass, NEXT_PASS.into()),
            file,
            why_reverted,
            why_kept: &why_kept,
        };
        self.judge(
            &case,
            [&wanted, &live, &merged],
            &running.loaded.schema_of(manifest),
        );
    }

    fn second_level(&mut self, owner: &Owner, id: &ResourceId, object: &Value, live: &Value) {
        let live = live.with("apiVersion", object["apiVersion"].clone());
        let wanted = owner.wanted(object, &live);
        let (why_reverted, why_kept) =
            ("its operator applies it in each sync", &|_: &Difference| {
                "its operator leaves this field alone".into()
            });
        let case = Case {
            id,
            by: &owner.operator,
            when: owner.how_soon(id),
            file: None,
            why_reverted,
            why_kept,
        };
        self.judge(
            &case,
            [&wanted, &live, &owner.merge(&wanted, &live)],
            &Value::default(),
        );
    }

    fn judge(&mut self, case: &Case<'_>, objects: [&Value; 3], schema: &Value) {
        let [wanted, live, merged] = objects.map(|object| merge::stored(object, schema));
        let edits = diff::differences(&wanted, &live);
        let reverted = diff::differences(&merged, &live);
        // What is left of the edits afterwards, less what the merge itself brings about.
        let mut kept = diff::differences(&wanted, &merged);
        kept.retain(|left| {
            let is_rewritten = reverted.iter().any(|undone| undone.path == left.path);
            !is_rewritten
                && edits.iter().any(|edit| {
                    edit.is_reorder == left.is_reorder
                        && edit.path.keys().zip(left.path.keys()).all(|(a, b)| a == b)
                })
        });
        for (differences, outcome) in [(reverted, Fate::Reverted), (kept, Fate::Kept)] {
            for difference in differences
                .into_iter()
                .filter(|difference| !pruned::is_pruned(case.id, difference))
            {
                let filler = expected::filled_in_by(case.id, &wanted, &live, &difference);
                self.found.push(case.drift(difference, outcome, filler));
            }
        }
        self.compared += 1;
    }
}

impl Case<'_> {
    fn drift(&self, difference: Difference, outcome: Fate, filler: Option<&str>) -> Drift {
        let why = if outcome == Fate::Kept {
            (self.why_kept)(&difference)
        } else {
            self.why_reverted.into()
        };
        let difference = if difference.path.0.is_empty() {
            difference
        } else {
            crate::analysis::secrets::without_secrets(self.id, difference)
        };
        Drift {
            id: self.id.clone(),
            edit: FieldChange::new(difference),
            outcome,
            why: filler.map_or(why.clone(), |filler| {
                format!("{filler} fills this in; {why}")
            }),
            by: self.by.into(),
            trigger: (outcome == Fate::Reverted).then_some(self.when.0),
            when: (outcome == Fate::Reverted).then(|| self.when.1.clone()),
            expected: filler.is_some(),
            file: self.file.map(Into::into),
        }
    }
}
