use crate::base::words;
use crate::cvo::Loaded;
use crate::finding::Level;
use crate::lint::{Check, Hit, Rule};
use crate::payload::Manifest;
use crate::payload::annotation::{
    CAPABILITY, CREATE_ONLY, DELETE, EXCLUDE, FEATURE_GATE, FEATURE_SET, INCLUDE, MAJOR_VERSION,
};
use crate::release::Profile;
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
        .chain([CAPABILITY, FEATURE_SET, FEATURE_GATE, MAJOR_VERSION, CREATE_ONLY, DELETE].map(Into::into))
        .collect()
});

fn check(manifest: &Manifest, _: &Loaded, hits: &mut Vec<Hit>) {
    let others = manifest.steering.entries().iter().filter(|entry| !STEERING_KEYS.iter().any(|key| *key == entry.key));
    let slips: Vec<_> = others.filter_map(|entry| Some((entry, meant(&entry.key)?))).collect();
    if let Some((first, key)) = slips.first() {
        let keys = || slips.iter().map(|(entry, _)| &entry.key);
        let message =
            format!("the operator ignores {} on {}", words::all_of(keys().map(words::quoted)), manifest.id.short());
        hits.push(
            Hit::new(manifest, manifest.spot(first.key_span, ""), message).fix(format!("write `{key}`")).items(keys()),
        );
    }
}

fn meant(key: &str) -> Option<&'static str> {
    // Each edit spoils at most one of four parts, which spares nearly every key the full comparison.
    let shares_a_part = |known: &str| {
        let mut parts = known.as_bytes().chunks(known.len().div_ceil(MOST_EDITS + 1));
        parts.any(|part| str::from_utf8(part).is_ok_and(|part| key.contains(part)))
    };
    let near =
        STEERING_KEYS.iter().filter(|known| known.len().abs_diff(key.len()) <= MOST_EDITS && shares_a_part(known));
    let (edits, known) = near.map(|known| (strsim::levenshtein(key, known), known)).min()?;
    (edits <= MOST_EDITS).then_some(known)
}
