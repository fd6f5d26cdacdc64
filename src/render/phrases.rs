//! Sentences that several formats share.

use crate::analysis::diff::{Edit, FieldChange, ImageChange};
use crate::analysis::lint::Findings;
use crate::analysis::lint::Scope;
use crate::command::diff::DiffReport;
use crate::command::{Head, TriggerReport};
use crate::common::release::Capability;
use crate::common::words;
use crate::model::cvo::Cause;

/// A capability that is turned on: for the described cluster, or else for some clusters.
pub struct TurnedOn<'a> {
    pub capability: &'a Capability,
    pub cause: Cause,
    pub clusters: Option<&'a str>,
    /// Set if there are several.
    pub hop: Option<&'a str>,
    pub resources: &'a [TriggerReport],
    pub brings: Option<usize>,
}

impl TurnedOn<'_> {
    /// `carve-out, intended`
    pub fn cause(&self) -> String {
        format!("{}, {}", self.cause, self.cause.verdict())
    }

    pub fn details(&self) -> String {
        let through = self.resources.first().map(|_| match self.resources {
            [only] => format!("through {}", only.id.short()),
            all => format!("through {}", words::count(all.len(), "resource")),
        });
        let brings = self.brings.map(|number| format!("brings {number} more"));
        let parts = [
            self.hop.map(Into::into),
            self.clusters.map(Into::into).or(through),
            brings,
        ];
        words::joined(parts.into_iter().flatten(), "; ")
    }
}

pub fn turned_on(report: &DiffReport) -> Vec<TurnedOn<'_>> {
    let gains = report
        .capabilities
        .gained
        .iter()
        .filter(|gain| report.described || !gain.implicit)
        .map(|gain| {
            let (clusters, brings) = (
                (!report.described).then_some("the default cluster"),
                Some(gain.brings.len()).filter(|&number| number > 0),
            );
            TurnedOn {
                capability: &gain.capability,
                cause: gain.cause,
                clusters,
                hop: Some(&gain.hop),
                resources: &gain.resources,
                brings,
            }
        });
    let exposures = report
        .exposures
        .iter()
        .filter(|_| !report.described)
        .map(|all| {
            let clusters = Some(all.clusters.as_str());
            TurnedOn {
                capability: &all.capability,
                cause: all.cause,
                clusters,
                hop: Some(&all.hop),
                resources: &all.resources,
                brings: None,
            }
        });
    exposures
        .chain(gains)
        .map(|one| TurnedOn {
            hop: one.hop.filter(|_| report.has_several_hops()),
            ..one
        })
        .collect()
}

/// What to do before updating, a line each.
pub fn preparation(report: &DiffReport) -> Vec<String> {
    let preparation = &report.preparation;
    let acks = preparation
        .admin_acks
        .iter()
        .map(|ack| format!("Acknowledge `{}` in configmap/admin-acks.", ack.key));
    let credentials = Some(preparation.credentials.len())
        .filter(|&number| number > 0)
        .map(|number| {
            format!(
                "With manual credentials, prepare {} (`cvosim extract`).",
                words::count(number, "new or changed CredentialsRequest")
            )
        });
    let nodes = preparation.node_image_changes.map(|changes| match changes {
        true => "The node image changes, so every node reboots.".into(),
        false => "The node image stays the same.".into(),
    });
    acks.chain(credentials).chain(nodes).collect()
}

pub fn routine(report: &DiffReport) -> Option<String> {
    let (routine, only) = (report.summary.routine, report.summary.counts.routine);
    let parts = [
        (routine.digests, "image digest"),
        (routine.versions, "version string"),
        (routine.descriptions, "CRD description"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|&(number, noun)| words::count(number, noun))
        .collect();
    let alone = (only > 0).then(|| {
        format!(
            "; nothing else differs in {}",
            words::count(only, "resource")
        )
    });
    (!parts.is_empty()).then(|| {
        format!(
            "Folded: {}{}.",
            words::all_of(parts),
            alone.unwrap_or_default()
        )
    })
}

/// The tags that are new, gone and changed.
pub fn images(report: &DiffReport) -> Vec<(&'static str, Vec<&str>)> {
    let tags = |sides: (bool, bool)| {
        let fits =
            move |image: &&ImageChange| (image.before.is_some(), image.after.is_some()) == sides;
        report
            .images
            .iter()
            .filter(fits)
            .map(|image| image.tag.as_str())
            .collect::<Vec<_>>()
    };
    let all = [
        ("new", tags((false, true))),
        ("gone", tags((true, false))),
        ("changed", tags((true, true))),
    ];
    all.into_iter()
        .filter(|(_, tags)| !tags.is_empty())
        .collect()
}

pub fn order(report: &DiffReport) -> String {
    let order = &report.order;
    let span = |before: usize, after: usize, noun| match words::count(after, noun) {
        same if before == after => same,
        changed => format!("{before} → {changed}"),
    };
    format!(
        "{}, {}",
        span(order.tasks_before, order.tasks_after, "task"),
        span(order.stages_before, order.stages_after, "stage")
    )
}

pub fn left_out(findings: &Findings) -> Option<String> {
    let parts = [
        (findings.inherited, "that the outgoing release already had"),
        (
            findings.suppressed.len(),
            "that the configuration file hides",
        ),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|&(number, why)| format!("{} {why}", words::count(number, "finding")))
        .collect();
    (!parts.is_empty()).then(|| format!("Not counted: {}.", words::all_of(parts)))
}

pub fn scope(scope: &Scope) -> String {
    format!(
        "Judged for all capabilities, on {}, in {}.",
        words::all_of(&scope.profiles),
        words::all_of(&scope.feature_sets)
    )
}

/// The cluster's values that were read, and those that were assumed. What is simply absent is not listed.
pub fn cluster(head: &Head) -> Vec<(&'static str, String)> {
    let list = |assumed: bool| {
        let values = head.cluster.iter().filter(|value| {
            value.assumed == assumed && !["", "each payload's own"].contains(&value.value.as_str())
        });
        words::joined(
            values.map(|value| format!("{} {}", value.name, value.value)),
            "; ",
        )
    };
    [("read", list(false)), ("assumed", list(true))]
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .collect()
}

/// The line that introduces a field's change.
pub fn field(change: &FieldChange) -> String {
    let reordered = if change.change == Edit::Reordered {
        " (reordered)"
    } else {
        ""
    };
    format!(
        "{}{reordered}{}",
        change.path,
        if change.undelivered {
            " (not delivered to existing clusters)"
        } else {
            ""
        }
    )
}

/// At most `most` lines of a change, and then how many more there are.
pub fn some_lines(lines: &[String], most: usize) -> impl Iterator<Item = String> {
    let rest = lines
        .len()
        .checked_sub(most + 1)
        .filter(|&rest| rest > 0)
        .map(|rest| format!("  ... {} more lines", rest + 1));
    let shown = if rest.is_some() {
        &lines[..most]
    } else {
        lines
    };
    shown
        .iter()
        .map(|line| words::shortened(line, 300).into_owned())
        .chain(rest)
}
