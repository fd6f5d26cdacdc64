use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Hit, Rule};
use crate::common::release::Profile;
use crate::common::words;
use crate::input::payload::Manifest;
use crate::input::payload::annotation::{
    CAPABILITY, CREATE_ONLY, DELETE, EXCLUDE, FEATURE_GATE, FEATURE_SET, INCLUDE, MAJOR_VERSION,
};
use crate::model::cvo::Loaded;
use std::sync::LazyLock;

pub static RULE: Rule = Rule {
    name: "misspelt-annotation",
    level: Level::Warning,
    needs_from: false,
    summary: "An annotation is nearly one that steers the operator.",
    details: "Its key is one to three edits from a steering key, so the operator ignores it.",
    quiet: "",
    fix: "correct the key",
    incidents: "machine-api-operator PR 529",
    check: Check::Manifest(check),
};

const MOST_EDITS: usize = 3;

static STEERING_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let prefixed = Profile::STEERING
        .iter()
        .map(|name| format!("{INCLUDE}{name}"))
        .chain([format!("{EXCLUDE}internal-openshift-hosted")]);
    prefixed
        .chain(
            [
                CAPABILITY,
                FEATURE_SET,
                FEATURE_GATE,
                MAJOR_VERSION,
                CREATE_ONLY,
                DELETE,
            ]
            .map(Into::into),
        )
        .collect()
});

fn check(manifest: &Manifest, _: &Loaded, hits: &mut Vec<Hit>) {
    let others = manifest
        .steering
        .entries()
        .iter()
        .filter(|entry| !STEERING_KEYS.iter().any(|key| *key == entry.key));
    let slips: Vec<_> = others
        .filter_map(|entry| Some((entry, meant(&entry.key)?)))
        .collect();
    if let Some((first, key)) = slips.first() {
        let keys = || slips.iter().map(|(entry, _)| &entry.key);
        let message = format!(
            "the operator ignores {} on {}",
            words::all_of(keys().map(words::quoted)),
            manifest.id.short()
        );
        hits.push(
            Hit::new(manifest, manifest.at_span(first.key_span, ""), message)
                .fix(format!("write `{key}`"))
                .items(keys()),
        );
    }
}

fn meant(key: &str) -> Option<&'static str> {
    // An edit takes away one character at most, which spares nearly every key the full comparison.
    let has_the_letters = |known: &str| {
        let mut lacked = [0isize; 256];
        known
            .bytes()
            .for_each(|byte| lacked[usize::from(byte)] += 1);
        key.bytes().for_each(|byte| lacked[usize::from(byte)] -= 1);
        lacked[..128]
            .iter()
            .map(|&number| number.max(0).unsigned_abs())
            .sum::<usize>()
            <= MOST_EDITS
    };
    let length = key.chars().count();
    let near = STEERING_KEYS
        .iter()
        .filter(|known| known.len().abs_diff(length) <= MOST_EDITS && has_the_letters(known));
    let (edits, known) = near
        .map(|known| (strsim::levenshtein(key, known), known))
        .min()?;
    (edits <= MOST_EDITS).then_some(known)
}
