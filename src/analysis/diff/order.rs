//! How the order of tasks changes.

use crate::common::words;
use crate::model::cvo::Loaded;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OrderChanges {
    pub tasks_before: usize,
    pub tasks_after: usize,
    pub stages_before: usize,
    pub stages_after: usize,
    /// Those that are new, gone, or at other run levels.
    pub components: Vec<ComponentMove>,
    /// Jobs, and files whose name gives no run level.
    pub new_barriers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ComponentMove {
    pub component: String,
    /// Run levels; none if the component is new.
    pub before: BTreeSet<String>,
    /// Run levels; none if the component is gone.
    pub after: BTreeSet<String>,
}

impl std::fmt::Display for ComponentMove {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sides = [&self.before, &self.after]
            .into_iter()
            .filter(|levels| !levels.is_empty());
        write!(
            f,
            "{} ({})",
            self.component,
            words::joined(sides.map(|levels| words::joined(levels, "+")), " → ")
        )
    }
}

impl OrderChanges {
    pub fn between(before: &Loaded, after: &Loaded) -> Self {
        let mut levels: BTreeMap<&str, [BTreeSet<&str>; 2]> = BTreeMap::new();
        for (side, loaded) in [before, after].into_iter().enumerate() {
            for position in loaded
                .tasks
                .iter()
                .filter_map(|task| task.file.position.as_ref())
            {
                levels.entry(&position.component).or_default()[side].insert(&position.run_level);
            }
        }
        let moved = levels
            .into_iter()
            .filter(|(_, [before, after])| before != after)
            .map(|(component, sides)| {
                let [before, after] =
                    sides.map(|levels| levels.into_iter().map(Into::into).collect());
                ComponentMove {
                    component: component.into(),
                    before,
                    after,
                }
            });
        Self {
            tasks_before: before.tasks.len(),
            tasks_after: after.tasks.len(),
            stages_before: before.update_order().stages.len(),
            stages_after: after.update_order().stages.len(),
            components: moved.collect(),
            new_barriers: (&barriers(after) - &barriers(before)).into_iter().collect(),
        }
    }

    /// Each sort of change that occurs, with its members.
    pub fn groups(&self) -> Vec<(&'static str, Vec<String>)> {
        let components = |fits: fn(&ComponentMove) -> bool| {
            self.components
                .iter()
                .filter(|c| fits(c))
                .map(ToString::to_string)
                .collect()
        };
        let mut groups: Vec<(_, Vec<String>)> = vec![
            ("new", components(|moved| moved.before.is_empty())),
            (
                "moved",
                components(|moved| !moved.before.is_empty() && !moved.after.is_empty()),
            ),
            ("gone", components(|moved| moved.after.is_empty())),
            ("new barriers", self.new_barriers.clone()),
        ];
        groups.retain(|(_, members)| !members.is_empty());
        groups
    }
}

fn barriers(loaded: &Loaded) -> BTreeSet<String> {
    let unnamed = loaded
        .tasks
        .iter()
        .filter(|task| task.file.position.is_none())
        .map(|task| task.file.name.clone());
    loaded
        .tasks
        .iter()
        .filter(|task| task.is_barrier())
        .map(|task| task.id.qualified())
        .chain(unnamed)
        .collect()
}
