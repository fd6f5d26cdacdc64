//! The page that all text goes through, so that no user's text can steer the terminal.

use crate::analysis::lint::Level;
use crate::command::Head;
use crate::common::words::printable;
use crate::render::phrases;
use anstyle::{AnsiColor, Style};
use std::fmt::Display;

const WIDTH: usize = 110;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub colour: bool,
    /// List everything.
    pub verbose: bool,
}

pub struct Page {
    pub look: Look,
    text: String,
}

pub fn style_of(level: Option<Level>) -> Style {
    let colour = match level {
        Some(Level::Error) => AnsiColor::BrightRed,
        Some(Level::Warning) => AnsiColor::Yellow,
        Some(Level::Note) | None => AnsiColor::BrightGreen,
    };
    colour.on_default().bold()
}

/// An error or a warning about the input, for standard error.
pub fn diagnostic(level: Level, message: &str, help: &[String], look: Look) -> String {
    let mut page = Page::new(look);
    page.put(style_of(Some(level)), level)
        .line(format_args!(": {message}"));
    for help in help {
        page.put(BOLD, "  help").line(format_args!(": {help}"));
    }
    page.finish()
}

impl Page {
    pub fn new(look: Look) -> Self {
        Self {
            look,
            text: String::new(),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// How many of a list to show.
    pub fn most(&self, by_default: usize) -> usize {
        if self.look.verbose {
            usize::MAX - 1
        } else {
            by_default
        }
    }

    pub fn put(&mut self, style: Style, text: impl Display) -> &mut Self {
        let style = if self.look.colour { style } else { PLAIN };
        self.text += &format!("{style}{}{style:#}", printable(&text.to_string()));
        self
    }

    pub fn line(&mut self, text: impl Display) {
        self.styled_line(PLAIN, text);
    }

    pub fn styled_line(&mut self, style: Style, text: impl Display) {
        self.put(style, text);
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn verdict(&mut self, verdict: &str, worst: Option<Level>) {
        self.styled_line(style_of(worst), verdict);
    }

    pub fn heading(&mut self, title: impl Display, rest: impl Display) {
        self.gap();
        self.put(BOLD, title).line(rest);
    }

    /// For text that is already safe and styled.
    pub(super) fn block(&mut self, block: &str) {
        self.gap();
        self.text.extend([block, "\n"]);
    }

    /// `text` after `start`, wrapped under itself.
    pub fn wrapped(&mut self, start: impl Display, text: impl Display) {
        let (mut line, text) = (start.to_string(), text.to_string());
        let indent = line.chars().count();
        for word in text.split_whitespace() {
            let width = line.chars().count();
            if width > indent && width + word.chars().count() > WIDTH {
                self.line(std::mem::replace(&mut line, " ".repeat(indent)));
            }
            line.extend([word, " "]);
        }
        self.line(line);
    }

    /// Rows in aligned columns, of which the last wraps.
    pub fn table<const N: usize>(
        &mut self,
        indent: usize,
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        const WIDEST: usize = 60;
        let rows: Vec<[String; N]> = rows.into_iter().collect();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .filter(|&width| width <= WIDEST)
                .max()
        };
        let widths: Vec<usize> = (0..N)
            .map(|column| width(column).unwrap_or_default())
            .collect();
        for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
            let start: String = cells
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| format!("{cell:width$}  "))
                .collect();
            if indent + start.chars().count() < WIDTH / 2 {
                self.wrapped(format_args!("{:indent$}{start}", ""), last);
            } else {
                self.line(format_args!("{:indent$}{start}{last}", ""));
            }
        }
    }

    /// Says how many of `total` were not shown, if any.
    pub fn more(&mut self, indent: usize, total: usize, shown: usize) {
        if total > shown {
            self.styled_line(
                DIM,
                format_args!("{:indent$}... and {} more", "", total - shown),
            );
        }
    }

    /// Lines that start with `-`, `+` or a space.
    pub fn difference(&mut self, indent: usize, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            let line = line.as_ref();
            let style = if line.starts_with('-') {
                BAD
            } else if line.starts_with('+') {
                GOOD
            } else {
                PLAIN
            };
            self.styled_line(style, format_args!("{:indent$}{line}", ""));
        }
    }

    /// Which of the cluster's values were read, and which assumed.
    pub fn cluster(&mut self, head: &Head) {
        if head.cluster.is_empty() {
            return;
        }
        self.heading("Cluster", "");
        if self.look.verbose {
            let source =
                |source: &Option<String>| source.clone().unwrap_or_else(|| "assumed".into());
            let shown = |value: &str| {
                if value.is_empty() {
                    "none".into()
                } else {
                    value.into()
                }
            };
            self.table(
                2,
                head.cluster.iter().map(|value| {
                    [
                        value.name.into(),
                        shown(&value.value),
                        source(&value.source),
                    ]
                }),
            );
        } else {
            self.table(
                2,
                phrases::cluster(head)
                    .into_iter()
                    .map(|(how, values)| [how.into(), values]),
            );
        }
    }
}
