//! The text of `extract`.

use super::Page;
use crate::command::extract::ExtractReport;
use crate::common::words;

pub fn write(report: &ExtractReport, page: &mut Page) {
    let unasked = report.gained.iter().filter(|gain| gain.implicit);
    let names = Vec::from_iter(unasked.map(|gain| &gain.capability));
    if !names.is_empty() {
        let names = words::all_of(names);
        let sentence = format!("That includes {names}, which the update turns on unasked.");
        page.wrapped("", sentence);
    }
    if page.look.verbose {
        page.gap();
        for file in &report.files {
            page.line(&file.file);
        }
    }
    page.cluster(&report.head);
}
