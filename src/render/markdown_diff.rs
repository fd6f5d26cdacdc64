//! The pull-request comment for `cvosim diff`.

use super::markdown::{BUDGET, Comment, FOLD_BUDGET, code, escape, prose};
use super::phrases;
use crate::analysis::diff::Change;
use crate::analysis::lint::Level;
use crate::command::diff::DiffReport;
use crate::common::words;

pub fn diff(report: &DiffReport) -> String {
    let findings = &report.findings.shown;
    let mut comment = Comment::new(&report.head, findings);
    let bullet = |text: String| format!("- {}", prose(&text));
    comment.findings(findings, Level::Error, BUDGET);
    comment.open(
        "Hops",
        report
            .hops
            .iter()
            .filter(|_| report.has_several_hops())
            .map(|hop| bullet(format!("{} → {}: {}", hop.from, hop.to, hop.verdict))),
    );
    comment.open(
        "Capabilities turned on",
        phrases::turned_on(report).iter().map(|one| {
            bullet(format!(
                "`{}` ({}) {}",
                one.capability,
                one.cause(),
                one.details()
            ))
        }),
    );
    comment.open(
        "Before updating",
        phrases::preparation(report).into_iter().map(bullet),
    );
    let cluster = phrases::cluster(&report.head)
        .into_iter()
        .map(|(how, values)| format!("Cluster, {how}: {values}"));
    let totals = [
        format!("Resources: {}", report.summary.counts),
        format!("Order: {}", phrases::order(report)),
    ];
    comment.open(
        "Summary",
        totals
            .into_iter()
            .chain(phrases::routine(report))
            .chain(phrases::left_out(&report.findings))
            .chain(cluster)
            .map(bullet),
    );

    let list = |change| {
        report
            .with_change(change)
            .map(|resource| format!("- {}", code(resource.id.qualified())))
            .collect::<Vec<_>>()
    };
    let fold_list = |comment: &mut Comment, change: Change| {
        let items = list(change);
        comment.folded(
            &format!("{} {}", items.len(), change.name()),
            FOLD_BUDGET,
            items,
        );
    };
    fold_list(&mut comment, Change::Deleted);
    comment.findings(findings, Level::Warning, FOLD_BUDGET);
    for group in &report.summary.attention {
        let items = group
            .items
            .iter()
            .map(|item| format!("- {}: {}", code(item.id.qualified()), escape(&item.detail)));
        comment.folded(
            &format!("{}: {}", group.topic.title(), group.items.len()),
            FOLD_BUDGET,
            items,
        );
    }
    comment.folded(
        "Order",
        FOLD_BUDGET,
        report
            .order
            .groups()
            .into_iter()
            .map(|(how, members)| bullet(format!("{how}: {}", words::some_of(members, 25)))),
    );
    comment.folded(
        "Images",
        FOLD_BUDGET,
        phrases::images(report)
            .into_iter()
            .map(|(how, tags)| bullet(format!("{how}: {}", words::some_of(tags, 25)))),
    );
    comment.findings(findings, Level::Note, FOLD_BUDGET);
    [Change::Orphaned, Change::Added]
        .into_iter()
        .for_each(|change| fold_list(&mut comment, change));

    let changed = report
        .with_change(Change::Changed)
        .filter(|resource| !resource.is_routine())
        .map(|resource| {
            let fields = resource.comparison.fields.iter().flat_map(|field| {
                [phrases::field(field)]
                    .into_iter()
                    .chain(phrases::some_lines(field.lines(), 10))
            });
            format!(
                "{}\n\n<pre lang=\"diff\">\n{}\n</pre>\n",
                code(resource.id.qualified()),
                words::joined(fields.map(|line| escape(&line)), "\n")
            )
        });
    comment.folded("Changes by field", 2 * FOLD_BUDGET, changed);
    comment.finish()
}
