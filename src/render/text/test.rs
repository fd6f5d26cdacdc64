use super::Page;
use super::page::{BAD, GOOD};
use crate::command::test::TestReport;
use crate::common::words;
use crate::render::phrases;

pub fn write(report: &TestReport, page: &mut Page) {
    for scenario in report.scenarios.iter().filter(|scenario| !scenario.passed) {
        page.gap();
        page.put(BAD.bold(), "FAILED")
            .line(format_args!(" {}", scenario.path));
        for failure in &scenario.failures {
            page.line(format_args!("  {}", failure.message));
            page.difference(4, phrases::some_lines(&failure.difference, page.most(80)));
        }
    }
    page.gap();
    for scenario in report.scenarios.iter().filter(|scenario| scenario.passed) {
        let clusters = (scenario.clusters > 1)
            .then(|| format!(" ({})", words::count(scenario.clusters, "cluster")));
        let written = if scenario.snapshot_updated {
            ", snapshot written"
        } else {
            ""
        };
        page.put(GOOD, "ok").line(format_args!(
            "  {}{}{written}",
            scenario.name,
            clusters.unwrap_or_default()
        ));
    }
}
