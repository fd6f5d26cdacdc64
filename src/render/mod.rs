//! A report to text, JSON, Markdown, HTML, SARIF, JUnit, DOT or Mermaid. Nothing is decided here.

mod graph;
mod html;
mod junit;
mod markdown;
mod phrases;
mod sarif;
mod text;

pub use text::{Look, diagnostic};

use crate::analysis::lint::{Finding, Level};
use crate::command::Head;
use crate::command::diff::DiffReport;
use crate::command::drift::DriftReport;
use crate::command::explain::ExplainReport;
use crate::command::exposure::ExposuresReport;
use crate::command::extract::ExtractReport;
use crate::command::lint::LintReport;
use crate::command::plan::PlanReport;
use crate::command::test::TestReport;
use crate::command::webhooks::WebhooksReport;
use crate::common::{Error, Result, words};
use text::Page;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
    Junit,
    Dot,
    Mermaid,
}

impl Format {
    /// The name that `--output` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Sarif => "sarif",
            Self::Junit => "junit",
            Self::Dot => "dot",
            Self::Mermaid => "mermaid",
        }
    }
}

pub trait Report: serde::Serialize + Sized {
    /// Besides text and JSON.
    const FORMATS: &[Format] = &[];

    fn head(&self) -> &Head;

    fn text(&self, page: &mut Page);

    fn findings(&self) -> &[Finding] {
        &[]
    }

    /// What `--fail-on` is compared with.
    fn worst(&self) -> Option<Level> {
        self.findings().iter().map(|finding| finding.level).max()
    }

    /// One of `FORMATS`. Those that hold only findings need nothing more of a report.
    fn other(&self, format: Format) -> Result<String> {
        findings_as(self, format)
    }

    fn render(&self, format: Format, look: Look) -> Result<String> {
        match format {
            Format::Json => json(self),
            Format::Text => {
                let mut page = Page::new(look);
                page.verdict(&self.head().verdict, self.worst());
                self.text(&mut page);
                Ok(page.finish())
            }
            _ => self.other(format),
        }
    }
}

pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|cause| Error::at("JSON", cause))?;
    // The library escapes only what JSON requires, and a report may be printed on a terminal.
    let escaped = |line| words::spelt_out(line, |c| format!("\\u{:04x}", c as u32));
    Ok(text
        .lines()
        .flat_map(|line| [escaped(line), "\n".into()])
        .collect())
}

fn findings_as(report: &impl Report, format: Format) -> Result<String> {
    match format {
        Format::Sarif => json(&sarif::log(report.head(), report.findings())),
        Format::Junit => junit::findings(report.head(), report.findings()),
        _ => Ok(markdown::findings(report.head(), report.findings())),
    }
}

/// The parts that every report has in the same shape.
macro_rules! parts {
    ($text:ident $(, $($findings:ident).+)?) => {
        fn head(&self) -> &Head {
            &self.head
        }

        fn text(&self, page: &mut Page) {
            text::$text::write(self, page);
        }

        $(fn findings(&self) -> &[Finding] {
            &self.$($findings).+
        })?
    };
}

impl Report for DiffReport {
    const FORMATS: &[Format] = &[Format::Markdown, Format::Html, Format::Sarif, Format::Junit];
    parts!(diff, findings.shown);

    fn other(&self, format: Format) -> Result<String> {
        match format {
            Format::Markdown => Ok(markdown::diff(self)),
            Format::Html => html::page(self),
            _ => findings_as(self, format),
        }
    }
}

impl Report for LintReport {
    const FORMATS: &[Format] = &[Format::Markdown, Format::Sarif, Format::Junit];
    parts!(lint, findings.shown);
}

impl Report for ExposuresReport {
    const FORMATS: &[Format] = &[Format::Markdown, Format::Sarif];
    parts!(exposure, findings);

    fn other(&self, format: Format) -> Result<String> {
        if format == Format::Markdown {
            Ok(markdown::exposure(self))
        } else {
            findings_as(self, format)
        }
    }
}

impl Report for PlanReport {
    const FORMATS: &[Format] = &[Format::Dot, Format::Mermaid];
    parts!(plan, findings);

    fn other(&self, format: Format) -> Result<String> {
        Ok(if format == Format::Dot {
            graph::dot(self)
        } else {
            graph::mermaid(self)
        })
    }
}

impl Report for ExplainReport {
    parts!(explain);
}

impl Report for DriftReport {
    parts!(drift);

    fn worst(&self) -> Option<Level> {
        Self::worst(self)
    }
}

impl Report for WebhooksReport {
    const FORMATS: &[Format] = &[Format::Sarif];
    parts!(webhooks, findings);
}

impl Report for ExtractReport {
    parts!(extract);
}

impl Report for TestReport {
    const FORMATS: &[Format] = &[Format::Junit];
    parts!(test);

    fn worst(&self) -> Option<Level> {
        self.scenarios
            .iter()
            .any(|scenario| !scenario.passed)
            .then_some(Level::Error)
    }

    fn other(&self, _: Format) -> Result<String> {
        junit::scenarios(self)
    }
}
