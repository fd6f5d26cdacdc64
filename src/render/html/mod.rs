//! One page that needs no network.

use super::phrases::{self, TurnedOn};
use crate::analysis::diff::{Change, ResourceChange};
use crate::analysis::lint::{Finding, Level};
use crate::command::diff::DiffReport;
use crate::command::plan::TaskReport;
use crate::common::resource::ResourceId;
use crate::common::words::{self, printable};
use crate::common::{Error, Result};
use crate::model::cvo::Outcome;
use askama::Template;
use std::collections::HashMap;

const MOST_LINES: usize = 200;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a DiffReport,
    turned_on: Vec<TurnedOn<'a>>,
    /// Where in the report's resources each id is.
    positions: HashMap<&'a ResourceId, usize>,
}

pub fn page(report: &DiffReport) -> Result<String> {
    let positions = report
        .resources
        .iter()
        .enumerate()
        .map(|(position, resource)| (&resource.id, position))
        .collect();
    let page = Page {
        report,
        turned_on: phrases::turned_on(report),
        positions,
    };
    let html = page.render().map_err(|cause| Error::at("HTML", cause))?;
    // The template escapes markup; this spells out what would steer a terminal that the file is printed on.
    Ok(html
        .lines()
        .flat_map(|line| [printable(line), "\n".into()])
        .collect())
}

impl Page<'_> {
    fn level(&self) -> &'static str {
        self.report
            .findings
            .shown
            .first()
            .map_or("note", |worst| worst.level.name())
    }

    /// The versions, and the rest of the verdict.
    fn verdict(&self) -> (&str, &str) {
        self.report
            .head
            .verdict
            .split_once(": ")
            .unwrap_or_default()
    }

    fn finding_groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.report
            .findings
            .shown
            .chunk_by(Finding::is_grouped_with)
    }

    fn position(&self, id: &ResourceId) -> Option<usize> {
        self.positions.get(id).copied()
    }

    fn task_class(&self, task: &TaskReport) -> &'static str {
        match self
            .position(&task.id)
            .map(|position| &self.report.resources[position])
        {
            _ if task.outcome == Outcome::Skipped => "skipped",
            Some(resource) => class(resource),
            None => "same",
        }
    }
}

fn class(resource: &ResourceChange) -> &'static str {
    if resource.is_routine() {
        "routine"
    } else {
        resource.change.name()
    }
}

fn line_class(line: &str) -> &'static str {
    if line.starts_with('+') {
        "plus"
    } else if line.starts_with('-') {
        "minus"
    } else {
        "context"
    }
}

/// The parts of a sentence, each with whether backticks mark it as a name.
fn parts(text: &str) -> Vec<(&str, bool)> {
    if text.matches('`').count() % 2 == 1 {
        return vec![(text, false)];
    }
    text.split('`')
        .zip([false, true].into_iter().cycle())
        .collect()
}
