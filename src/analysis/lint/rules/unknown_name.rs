use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Hit, Rule};
use crate::common::release::{Behaviour, FeatureSet};
use crate::common::words;
use crate::input::payload::Manifest;
use crate::input::payload::annotation::{
    CAPABILITY, DELETE, FEATURE_GATE, FEATURE_SET, MAJOR_VERSION,
};
use crate::model::cvo::{Loaded, major_version_problem};

pub static RULE: Rule = Rule {
    name: "unknown-name",
    level: Level::Error,
    needs_from: false,
    summary: "A steering annotation holds something that this release does not know.",
    details: "That is an unknown capability or feature set, a comma for a plus, a gate that none of the payload's \
        FeatureGate listings names, `feature-set` and `feature-gate` together, a malformed `major-version`, or a \
        delete value other than \"true\". One unknown feature set drops the manifest from all of them.",
    quiet: "The release ignores that annotation. Gates are not checked if the payload has no listing.",
    fix: "use a name that this release knows",
    incidents: "",
    check: Check::Manifest(check),
};

struct Problem {
    key: &'static str,
    what: String,
    fix: Option<String>,
}

fn check(manifest: &Manifest, target: &Loaded, hits: &mut Vec<Hit>) {
    let problems = problems(manifest, target);
    let Some(first) = problems.first() else {
        return;
    };
    let all = || problems.iter().map(|problem| &problem.what);
    let effect = match first.key {
        CAPABILITY => "the operator always skips it",
        DELETE => "its task always fails",
        FEATURE_GATE if manifest.steering.gates().all(|(_, must_be_on)| !must_be_on) => {
            "this never keeps it out"
        }
        _ => "the operator drops it",
    };
    let message = format!("{} has {}", manifest.id.short(), words::all_of(all()));
    let hit = Hit::new(
        manifest,
        manifest.annotation_location(first.key, effect),
        message,
    )
    .items(all());
    hits.push(Hit {
        fix: first.fix.clone(),
        ..hit
    });
}

fn problems(manifest: &Manifest, target: &Loaded) -> Vec<Problem> {
    let (steering, release) = (&manifest.steering, &target.operator.release);
    let mut found = Vec::new();
    let mut add = |key, what: String, fix: Option<String>| found.push(Problem { key, what, fix });
    for name in target.needs(manifest).difference(&release.capabilities) {
        let separators = name
            .contains([',', ' '])
            .then(|| "join capabilities with `+`, and no spaces".into());
        add(
            CAPABILITY,
            format!("the unknown capability `{name}`"),
            separators.or_else(|| words::did_you_mean(name, &release.capabilities)),
        );
    }
    let (sets, gates) = (
        steering.feature_set.as_deref(),
        steering.feature_gate.as_deref(),
    );
    for name in sets
        .filter(|_| target.does(Behaviour::SelectsByFeatureSet))
        .into_iter()
        .flat_map(|sets| sets.split(','))
    {
        if !release.knows_feature_set(name) && manifest.gate_listing().is_empty() {
            add(
                FEATURE_SET,
                format!("the unknown feature set `{name}`"),
                words::did_you_mean(name, &release.feature_sets),
            );
        }
    }
    if let Some(name) = gates.filter(|name| {
        target.does(Behaviour::GateMeansTechPreview) && *name != FeatureSet::TECH_PREVIEW
    }) {
        add(
            FEATURE_GATE,
            format!("the unknown feature set `{name}`"),
            Some(format!(
                "this release takes only {}",
                FeatureSet::TECH_PREVIEW
            )),
        );
    }
    if gates.is_some() && target.does(Behaviour::SelectsByGates) {
        if sets.is_some() {
            add(
                FEATURE_SET,
                "both `feature-set` and `feature-gate`".into(),
                Some("keep one of the two".into()),
            );
        }
        let listed = target.payload.listed_gates();
        for (gate, _) in steering
            .gates()
            .filter(|(gate, _)| !listed.is_empty() && !listed.contains(*gate))
        {
            add(
                FEATURE_GATE,
                format!("the unknown gate `{gate}`"),
                words::did_you_mean(gate, listed),
            );
        }
    }
    if let Some(problem) =
        major_version_problem(manifest).filter(|_| target.does(Behaviour::SelectsByMajorVersion))
    {
        add(
            MAJOR_VERSION,
            format!("a `major-version` that {problem}"),
            Some("mend or remove the annotation".into()),
        );
    }
    if let Some(value) = steering
        .get(DELETE)
        .filter(|value| *value != "true" && target.does(Behaviour::HonoursTombstones))
    {
        add(
            DELETE,
            format!("the delete value `{value}`"),
            Some("write \"true\", or remove the annotation".into()),
        );
    }
    found
}
