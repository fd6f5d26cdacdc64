//! Findings as a compiler shows them, or folded by rule.

use super::Page;
use super::page::{DIM, style_of};
use crate::analysis::lint::{Finding, Level};
use crate::common::Place;
use crate::common::words::{self, printable};
use annotate_snippets::{AnnotationKind, Element, Group, Origin, Renderer, Snippet};

fn element(place: &Place, kind: AnnotationKind) -> Element<'_> {
    let path = printable(&place.path);
    let Some(excerpt) = &place.excerpt else {
        return Origin::path(path).line(place.line).into();
    };
    let label = Some(printable(&place.label)).filter(|label| !label.is_empty());
    let snippet = Snippet::source(excerpt.text.as_str())
        .path(path)
        .line_start(place.line)
        .fold(false);
    snippet
        .annotation(kind.span(excerpt.marked.clone()).label(label))
        .into()
}

impl Page {
    fn group(&mut self, group: Group<'_>) {
        let renderer = if self.look.colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        self.block(&renderer.term_width(200).render(&[group]));
    }

    /// Places with their source lines, under a title.
    pub fn places<'a>(
        &mut self,
        name: &str,
        title: &str,
        places: impl IntoIterator<Item = &'a Place>,
    ) {
        let title = annotate_snippets::Level::INFO
            .with_name(name)
            .primary_title(printable(title).into_owned());
        let kinds = std::iter::once(AnnotationKind::Primary)
            .chain(std::iter::repeat(AnnotationKind::Context));
        self.group(
            title.elements(
                places
                    .into_iter()
                    .zip(kinds)
                    .map(|(place, kind)| element(place, kind)),
            ),
        );
    }

    pub fn finding(&mut self, finding: &Finding) {
        use annotate_snippets::Level as Style;
        let style = match finding.level {
            Level::Error => Style::ERROR,
            Level::Warning => Style::WARNING,
            Level::Note => Style::NOTE,
        };
        let affects =
            Some(format!("affects {}", finding.affects)).filter(|_| !finding.affects.is_empty());
        let notes = finding
            .hop
            .iter()
            .map(|hop| format!("in {hop}"))
            .chain(affects)
            .chain(finding.notes.iter().cloned());
        let group = style
            .primary_title(printable(&finding.message))
            .id(finding.rule.name)
            .element(element(&finding.place, AnnotationKind::Primary))
            .elements(
                finding
                    .related
                    .iter()
                    .take(self.most(1))
                    .map(|place| element(place, AnnotationKind::Context)),
            )
            .elements(notes.map(|note| Style::NOTE.message(printable(&note).into_owned())))
            .element(Style::HELP.message(printable(&finding.fix)));
        self.group(group);
    }

    /// Errors in full. Of the rest, all in full if they are few, and else `examples` of each rule, a line each.
    pub fn findings(&mut self, findings: &[Finding], examples: usize) {
        const FEW: usize = 3;
        let is_folded = |finding: &Finding| {
            finding.level != Level::Error
                && !self.look.verbose
                && (findings.len() > FEW || finding.level == Level::Note)
        };
        let (full, folded) = findings.split_at(
            findings
                .iter()
                .position(is_folded)
                .unwrap_or(findings.len()),
        );
        full.iter().for_each(|finding| self.finding(finding));
        self.gap();
        let mut first_elsewhere = true;
        for group in folded.chunk_by(Finding::is_grouped_with) {
            if group[0].is_elsewhere && std::mem::take(&mut first_elsewhere) {
                self.styled_line(
                    DIM,
                    "Only on other clusters, or where the operator refuses the update:",
                );
            }
            let label = format!("{}[{}]", group[0].level, group[0].rule);
            let more = if group.len() > 1 && examples == 0 {
                format!(" (and {} more)", group.len() - 1)
            } else {
                String::new()
            };
            self.put(style_of(Some(group[0].level)), label);
            if examples == 0 {
                self.put(
                    super::page::PLAIN,
                    format_args!(": {}", words::shortened(&group[0].message, 130)),
                )
                .styled_line(DIM, more);
                continue;
            }
            self.line(format_args!(": {}", group.len()));
            for finding in group.iter().take(examples) {
                self.line(format_args!("  {}", finding.message));
                self.styled_line(DIM, format_args!("    {}", finding.place));
            }
            self.more(2, group.len(), examples);
        }
    }
}
