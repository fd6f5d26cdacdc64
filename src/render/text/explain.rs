use super::Page;
use crate::analysis::lint::Rule;
use crate::command::explain::ExplainReport;
use crate::common::words;

pub fn write(report: &ExplainReport, page: &mut Page) {
    match report.rules.as_slice() {
        [] => {}
        [only] => return rule(only, page),
        all => {
            page.gap();
            return page.table(
                0,
                all.iter().map(|rule| {
                    [
                        rule.name.into(),
                        rule.level.to_string(),
                        rule.summary.into(),
                    ]
                }),
            );
        }
    }
    let most = page.most(3);
    report
        .findings
        .iter()
        .take(most)
        .for_each(|finding| page.finding(finding));
    for manifest in &report.manifests {
        let title = if manifest.place.excerpt.is_some() {
            format!("in {}", manifest.payload)
        } else {
            manifest.place.label.clone()
        };
        page.places(manifest.outcome.name(), &title, [&manifest.place]);
    }
    let gain = report.gain.as_ref();
    if let Some((gain, first)) = gain
        .filter(|_| report.findings.is_empty())
        .and_then(|gain| Some((gain, gain.resources.first()?)))
    {
        page.places(
            gain.cause.name(),
            &format!(
                "{} is on the cluster, and now needs `{}`",
                first.id.short(),
                gain.capability
            ),
            [&first.wanting, &first.applied],
        );
    }
    page.gap();
    page.table(
        0,
        report
            .points
            .iter()
            .map(|point| [point.label.into(), point.text.clone()]),
    );
    if let Some(gain) = gain {
        let carriers = gain
            .resources
            .iter()
            .map(|resource| &resource.id)
            .filter(|_| gain.resources.len() > 1);
        for (title, ids, most) in [
            ("Carried by", carriers.collect::<Vec<_>>(), page.most(10)),
            ("Brings", gain.brings.iter().collect(), usize::MAX),
        ] {
            if !ids.is_empty() {
                page.heading(
                    title,
                    format_args!(" {}", words::count(ids.len(), "resource")),
                );
                ids.iter()
                    .take(most)
                    .for_each(|id| page.line(format_args!("  {}", id.qualified())));
                page.more(2, ids.len(), most);
            }
        }
    }
    if let Some(change) = report
        .change
        .as_ref()
        .filter(|change| !change.comparison.fields.is_empty())
    {
        page.heading("Changes", "");
        super::diff::fields(change, 2, page);
    }
    page.cluster(&report.head);
}

fn rule(rule: &Rule, page: &mut Page) {
    let level = format!(
        "{}{}",
        rule.level,
        if rule.needs_from {
            "; it compares two payloads"
        } else {
            ""
        }
    );
    let rows = [
        ("level", level.as_str()),
        ("group", rule.group.name()),
        ("finds", rule.details),
        ("why", rule.why),
        ("quiet if", rule.quiet),
        ("fix", rule.fix),
        ("incidents", rule.incidents),
    ];
    page.gap();
    page.table(
        0,
        rows.into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| [label.into(), text.into()]),
    );
}
