use crate::analysis::lint::finding::{Finding, Level};
use crate::analysis::lint::{Check, Rule};
use crate::model::cvo::Hop;

pub static RULE: Rule = Rule {
    name: "unlisted-source",
    level: Level::Note,
    needs_from: true,
    summary: "The target does not list the outgoing version.",
    details: "The `previous` list in release-metadata feeds the update service, which then does not offer this \
        update.",
    quiet: "The two versions are the same.",
    fix: "name the target by its pull spec, with `oc adm upgrade --allow-explicit-upgrade`, or list the version in \
        `previous`",
    incidents: "",
    check: Check::ByCommand,
};

pub fn finding(Hop { from, to, .. }: &Hop) -> Option<Finding> {
    let is_listed = from.version == to.version || to.previous.contains(&from.version.to_string());
    (!is_listed).then(|| {
        RULE.finding(
            format!(
                "{} does not list {} as a version to update from",
                to.version, from.version
            ),
            to.version_location.place(),
        )
    })
}
