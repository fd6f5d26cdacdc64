use super::Page;
use crate::command::webhooks::WebhooksReport;
use crate::common::words;
use crate::model::wiring::LinkState;

pub fn write(report: &WebhooksReport, page: &mut Page) {
    report
        .findings
        .iter()
        .for_each(|finding| page.finding(finding));
    if !report.phases.is_empty() {
        page.heading(
            "Phases",
            format_args!(
                ": {}",
                words::joined(
                    report
                        .phases
                        .iter()
                        .map(|change| format!("{:?}", change.phase)),
                    " → "
                )
            ),
        );
        for change in report
            .phases
            .iter()
            .filter(|change| page.look.verbose || change.cause.is_some())
            .collect::<Vec<_>>()
        {
            page.wrapped(
                format_args!("  {:?}, {}: ", change.phase, change.reason),
                change.cause.as_deref().unwrap_or("as expected"),
            );
        }
    }
    for wiring in &report.webhooks {
        let state = if wiring.reachable {
            "reachable"
        } else if wiring.broken_link().is_some() {
            "unreachable"
        } else {
            "not in the payload"
        };
        page.heading(&wiring.name, format_args!(" ({}): {state}", wiring.kind));
        let mark = |state| match state {
            LinkState::Sound => "ok",
            LinkState::Broken => "BROKEN",
            LinkState::Unknown => "?",
        };
        page.table(
            2,
            wiring.links.iter().map(|link| {
                [
                    mark(link.state).into(),
                    link.part.into(),
                    link.detail.clone(),
                ]
            }),
        );
    }
    if !report.assumptions.is_empty() {
        page.heading("Assumed", "");
        report
            .assumptions
            .iter()
            .for_each(|assumption| page.line(format_args!("  {assumption}")));
    }
    page.cluster(&report.head);
}
