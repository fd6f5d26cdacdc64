use super::Page;
use crate::command::extract::ExtractReport;
use crate::common::words;

pub fn write(report: &ExtractReport, page: &mut Page) {
    let implicit: Vec<_> = report
        .gained
        .iter()
        .filter(|gain| gain.implicit)
        .map(|gain| &gain.capability)
        .collect();
    if !implicit.is_empty() {
        page.wrapped(
            "",
            format_args!(
                "That includes {}, which the update turns on unasked.",
                words::all_of(implicit)
            ),
        );
    }
    if page.look.verbose {
        page.gap();
        report.files.iter().for_each(|file| page.line(&file.file));
    }
    page.cluster(&report.head);
}
