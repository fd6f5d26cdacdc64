//! A pull-request comment: the verdict on top, details folded, and never past GitHub's limit.

use super::phrases;
use crate::analysis::diff::Change;
use crate::analysis::lint::{Finding, Level};
use crate::command::Head;
use crate::command::diff::DiffReport;
use crate::command::exposure::ExposuresReport;
use crate::common::words::{self, printable};

/// GitHub takes 65,536 characters. The rest is kept for saying what was left out.
const BUDGET: usize = 62_000;
/// So that one long list does not crowd out the others.
const FOLD_BUDGET: usize = 9_000;

/// Entities are the one escape that works in Markdown and in the HTML inside it.
fn escape(text: &str) -> String {
    let text = printable(text);
    let characters: Vec<char> = words::shortened(&text, 1000).chars().collect();
    let is_word = |at: Option<usize>| {
        at.and_then(|at| characters.get(at))
            .is_some_and(|c| c.is_alphanumeric())
    };
    let escape = |(at, &c): (usize, &char)| match c {
        '_' if is_word(at.checked_sub(1)) && is_word(Some(at + 1)) => c.to_string(),
        // The invisible space keeps GitHub from notifying a user or linking an issue.
        '@' | '#' => format!("&#{};&#8203;", c as u32),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '\\' | '$' => format!("&#{};", c as u32),
        _ => c.to_string(),
    };
    characters.iter().enumerate().map(escape).collect()
}

fn code(text: impl std::fmt::Display) -> String {
    format!("<code>{}</code>", escape(&text.to_string()))
}

/// A sentence in which backticks mark names.
fn prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escape(text);
    }
    let text = words::shortened(text, 1000);
    text.split('`')
        .enumerate()
        .map(|(number, part)| {
            if number % 2 == 1 {
                code(part)
            } else {
                escape(part)
            }
        })
        .collect()
}

struct Comment {
    text: String,
    left_out: Vec<String>,
}

impl Comment {
    fn new(head: &Head, findings: &[Finding]) -> Self {
        let mark = match findings.iter().map(|finding| finding.level).max() {
            Some(Level::Error) => "❌",
            Some(Level::Warning) => "⚠️",
            _ => "✅",
        };
        let mut comment = Self {
            text: format!("### {mark} {}\n", prose(&head.verdict)),
            left_out: Vec::new(),
        };
        comment.open(
            "Warnings about the input",
            head.warnings
                .iter()
                .map(|warning| format!("- {}", prose(warning))),
        );
        comment
    }

    fn section(
        &mut self,
        title: &str,
        (start, end): (String, &str),
        budget: usize,
        items: impl IntoIterator<Item = String>,
    ) {
        let room = budget.min(BUDGET.saturating_sub(self.text.len() + start.len() + end.len()));
        let (mut body, mut skipped) = (String::new(), 0);
        for item in items {
            if body.len() + item.len() < room {
                body.extend([&item, "\n"])
            } else {
                skipped += 1
            }
        }
        if !body.is_empty() {
            self.text.extend([&start, &body, end]);
        }
        if skipped > 0 {
            self.left_out
                .push(format!("{skipped} under “{}”", escape(title)));
        }
    }

    fn open(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        self.open_within(title, FOLD_BUDGET, items);
    }

    fn open_within(&mut self, title: &str, budget: usize, items: impl IntoIterator<Item = String>) {
        self.section(
            title,
            (format!("\n**{}**\n\n", escape(title)), ""),
            budget,
            items,
        );
    }

    fn folded(&mut self, title: &str, budget: usize, items: impl IntoIterator<Item = String>) {
        self.section(
            title,
            (
                format!("\n<details><summary>{}</summary>\n\n", escape(title)),
                "\n</details>\n",
            ),
            budget,
            items,
        );
    }

    fn findings(&mut self, findings: &[Finding], level: Level, budget: usize) {
        let item = |finding: &Finding| {
            let places = [&finding.place]
                .into_iter()
                .chain(finding.related.iter().take(1))
                .map(code);
            let affects = (!finding.affects.is_empty())
                .then(|| format!("Affects {}.", prose(&finding.affects)));
            let lines = [
                format!("- **{}**: {}", finding.rule, prose(&finding.message)),
                words::joined(places, ", "),
            ];
            let lines = lines
                .into_iter()
                .chain(finding.hop.as_deref().map(escape))
                .chain(affects);
            words::joined(
                lines.chain(
                    (level == Level::Error).then(|| format!("Fix: {}", prose(&finding.fix))),
                ),
                "<br>",
            )
        };
        let items: Vec<String> = findings
            .iter()
            .filter(|finding| finding.level == level)
            .map(item)
            .collect();
        match level {
            Level::Error => self.open_within("Errors", 4 * FOLD_BUDGET, items),
            _ => self.folded(&words::count(items.len(), level.name()), budget, items),
        }
    }

    fn finish(mut self) -> String {
        if !self.left_out.is_empty() {
            self.text += &format!(
                "\nLeft out to fit a comment: {}. The JSON report has everything.\n",
                words::all_of(&self.left_out)
            );
        }
        self.text
    }
}

pub fn findings(head: &Head, findings: &[Finding]) -> String {
    let mut comment = Comment::new(head, findings);
    Level::WORST_FIRST
        .into_iter()
        .for_each(|level| comment.findings(findings, level, BUDGET));
    comment.finish()
}

pub fn exposure(report: &ExposuresReport) -> String {
    let mut comment = Comment::new(&report.head, &report.findings);
    comment.findings(&report.findings, Level::Error, BUDGET);
    let gains = report.fleet.iter().flat_map(|fleet| &fleet.gains);
    comment.open(
        "Fleet",
        gains.map(|gain| {
            format!(
                "- {} ({}): {}",
                code(&gain.capability),
                gain.cause,
                escape(&words::some_of(&gain.clusters, 10))
            )
        }),
    );
    let exposures = report.exposures.iter();
    comment.open(
        "Exposure",
        exposures.map(|one| {
            format!(
                "- {} ({}, {}): {}",
                code(&one.capability),
                one.cause,
                one.cause.verdict(),
                prose(&one.clusters)
            )
        }),
    );
    comment.finish()
}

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
