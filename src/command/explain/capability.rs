use super::ExplainReport;
use crate::analysis::lint::{self, Effect, LintPolicy, Linter, Pipeline, RuleSet, Scope};
use crate::command::{ExposureReport, GainReport, Head, Journey};
use crate::common::release::{Baseline, Capability};
use crate::common::{Result, words};
use crate::input::cluster::{Description, Flags};
use crate::model::cvo::{Cause, Gain, Hop, Leg, Loaded};

pub fn explain(
    name: &Capability,
    mut journey: Journey,
    description: &Description,
) -> Result<ExplainReport> {
    let hop = journey.first().hop.clone();
    let mut exposures = ExposureReport::all(&hop, &journey.cluster)?;
    exposures.retain(|exposure| exposure.capability == *name);
    // The default cluster has every capability, so it would answer nothing.
    let stand_in = (!journey.cluster.is_described).then(|| {
        let bare = || Flags {
            baseline: Some(Baseline::none().to_string()),
            ..Flags::default()
        };
        exposures
            .first()
            .map_or_else(bare, |exposure| exposure.smallest.clone())
    });
    if let Some(flags) = &stand_in {
        journey = Journey::new(
            std::slice::from_ref(&hop),
            &description.clone().or(flags.into()),
        )?;
    }
    let step = journey.first();
    let gain = step.gains.iter().find(|gain| gain.capability == *name);
    let verdict = match gain {
        Some(gain) => format!(
            "`{name}` is turned on: {}, which is {}",
            gain.cause,
            gain.cause.verdict()
        ),
        None if step.before.enabled.contains(name) => format!("`{name}` is already enabled"),
        None => format!("`{name}` is not turned on"),
    };
    let mut report = ExplainReport::new(Head::of(&journey, "explain", verdict));
    if let Some(flags) = stand_in {
        report.point(
            "cluster",
            format!("none was described, so this is the smallest that can show it: {flags}"),
        );
    }
    if !hop.has_outgoing {
        report.point(
            "update",
            "one payload was given, so it is updated to itself",
        );
    }
    for refusal in lint::precondition_findings(&journey, 0, RuleSet::NEWEST)
        .iter()
        .filter(|finding| finding.refuses_update())
    {
        report.point(
            "update",
            format!("{}; this is what forcing it does", refusal.message),
        );
    }
    match gain {
        Some(gain) => gained(&mut report, gain, &journey)?,
        None if step.before.enabled.contains(name) => {
            report.point("why", already_enabled(name, step))
        }
        None => not_gained(&mut report, name, &journey)?,
    }
    for exposure in &exposures {
        report.point(
            "gained by",
            format!("{} ({})", exposure.clusters, exposure.cause),
        );
    }
    Ok(report)
}

fn gained(report: &mut ExplainReport, gain: &Gain, journey: &Journey) -> Result<()> {
    let (step, cluster) = (journey.first(), &journey.cluster);
    let details = GainReport::new(gain, step, cluster);
    report.point("why", gain.cause.meaning());
    if gain.cause.is_bug() {
        let linter = Linter::for_effect(&step.hop, Effect::EnablesCapability);
        let all = linter.findings(&Scope::of_one(&cluster.configuration))?;
        let firing = all.iter().filter(|finding| {
            finding.enables(&gain.capability)
                && details
                    .resources
                    .iter()
                    .any(|resource| finding.id.as_ref() == Some(&resource.id))
        });
        report.findings = Pipeline::new(&LintPolicy::default()).run(firing).shown;
        // The points of the explanation say these.
        for finding in &mut report.findings {
            finding.affects.clear();
            finding.notes.clear();
        }
    }
    if gain.cause == Cause::AlwaysEnabled {
        let deployment = step.transition.after.find(&Loaded::deployment_id());
        if let Some(deployment) = deployment {
            report.point(
                "where",
                format!("`--always-enable-capabilities` in {}", deployment.file.path),
            );
        }
    }
    let fix = match gain.triggers.first().filter(|_| gain.cause.is_bug()) {
        Some(trigger) => lint::implicit_capability_advice(trigger),
        None => "none is needed, and a cluster cannot opt out",
    };
    let brings = if details.brings.is_empty() {
        "nothing new".into()
    } else {
        words::count(details.brings.len(), "more resource")
    };
    report.point(
        "effect",
        format!("it cannot be turned off again, and brings {brings}"),
    );
    report.point("fix", fix);
    report.gain = Some(details);
    Ok(())
}

fn already_enabled(name: &Capability, step: &Leg) -> &'static str {
    if !step.before.implicit.contains(name) {
        "the cluster asks for it, by its baseline or as an additional capability"
    } else if step.transition.before.always_enabled.contains(name) {
        "the operator always enables it"
    } else {
        "the cluster's status lists it, and a capability is never turned off"
    }
}

fn not_gained(report: &mut ExplainReport, name: &Capability, journey: &Journey) -> Result<()> {
    let step = journey.first();
    let (transition, target) = (&step.transition, &step.transition.after);
    let needing = target
        .tasks
        .iter()
        .filter(|task| target.needs(task).contains(name))
        .count();
    let near_misses: Vec<_> = transition
        .triggers
        .iter()
        .filter(|trigger| trigger.capability == *name)
        .collect();
    let why = if target.gated_off.contains(name) {
        "none of its feature gates is on, so the operator does not know it".into()
    } else if let Some(trigger) = near_misses.first() {
        let lacked = words::all_of(
            trigger
                .requires()
                .difference(&step.before.enabled)
                .map(words::quoted),
        );
        format!(
            "{} would turn it on, and is not on this cluster, which lacks {lacked}",
            trigger.wanting.id.short()
        )
    } else if needing == 0 {
        format!(
            "no manifest of {} needs it in this profile and feature set",
            target.payload.version
        )
    } else {
        format!(
            "the cluster does not ask for it, and none of the {} that need it is already applied without it",
            words::count(needing, "manifest")
        )
    };
    report.point("why", why);

    if Leg::new(
        &Hop::alone(&step.hop.to),
        &journey.cluster,
        &step.after.enabled,
    )?
    .gains
    .iter()
    .any(|gain| gain.capability == *name)
    {
        report.point(
            "later",
            format!(
                "the next update, even from {} to itself, does turn it on",
                target.payload.version
            ),
        );
    }
    Ok(())
}
