use crate::analysis::lint::finding::{Finding, Level};
use crate::analysis::lint::{Check, Rule};
use crate::input::bundle::Bundle;
use crate::model::olm::Install;
use crate::model::olm::Phase;

pub static RULE: Rule = Rule {
    name: "bundle-install",
    level: Level::Error,
    needs_from: false,
    summary: "OLM does not finish installing a bundle.",
    details: "`cvosim webhooks` steps the ClusterServiceVersion through OLM's phases, and it fails, stays pending or \
        loops.",
    quiet: "",
    fix: "mend the cause, or install on a release whose OLM handles it",
    incidents: "Bugs 1885398, 1879248 and 1891898",
    check: Check::ByCommand,
};

/// The install's own finding, and one for each webhook that is unreachable for another cause.
pub fn findings(bundle: &Bundle, install: &Install) -> Vec<Finding> {
    let id = bundle.id();
    let broken = bundle
        .webhooks()
        .iter()
        .zip(&install.webhooks)
        .filter(|(_, wiring)| wiring.port.is_some());
    let wiring = broken.filter_map(|(definition, wiring)| {
        let (message, fix) = super::webhook_wiring::problem(wiring)?;
        Some(Finding {
            fix,
            ..super::webhook_wiring::RULE
                .finding(message, bundle.place(Some(definition)))
                .about(Some(&id), &wiring.name)
        })
    });
    let how = match install.phase {
        Phase::Succeeded => return wiring.collect(),
        Phase::Looping => "loops for ever",
        Phase::Pending => "stays pending",
        _ => "fails",
    };
    let message = format!("the install {how}: {}", install.cause().unwrap_or_default());
    [RULE
        .finding(message, bundle.place(None))
        .about(Some(&id), "")]
    .into_iter()
    .chain(wiring)
    .collect()
}
