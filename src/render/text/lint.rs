use super::Page;
use crate::analysis::lint::Level;
use crate::command::lint::LintReport;
use crate::render::phrases;

pub fn write(report: &LintReport, page: &mut Page) {
    page.findings(&report.findings.shown, 3);
    page.gap();
    page.wrapped("", phrases::scope(&report.scope));
    phrases::left_out(&report.findings)
        .into_iter()
        .for_each(|line| page.line(line));
    if !page.look.verbose
        && report
            .findings
            .shown
            .iter()
            .any(|finding| finding.level != Level::Error)
    {
        page.line(
            "-v shows every finding in full, and `cvosim explain RULE` says what a rule means.",
        );
    }
}
