//! The configuration file: rule levels and suppressions.

use super::rules::unused_suppression;
use super::{Check, RULES, Rule};
use crate::analysis::lint::finding::{Finding, Level};
use crate::common::Place;
use crate::common::yaml::{self, Span, versioned};
use crate::common::{Error, Result, files, limits, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const DEFAULT_PATH: &str = ".cvosim.yaml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfigFile {
    #[serde(deserialize_with = "versioned::checked_version")]
    version: u32,
    /// A level for each rule: error, warning, note or off.
    #[serde(
        default,
        deserialize_with = "versioned::or_empty",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    rules: BTreeMap<RuleName, RuleLevel>,
    #[serde(default, deserialize_with = "versioned::or_empty")]
    suppressions: Vec<Suppression>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Suppression {
    rule: RuleName,
    /// In full or short form, or empty for a finding about the whole release. Without it, every resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resource: Option<String>,
    /// The finding's `about`, such as a capability. Without it, any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    reason: Reason,
}

/// A string that is checked as it is read, so that an error has its line.
macro_rules! checked_text {
    ($(#[$doc:meta])* $visibility:vis $name:ident, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        $visibility struct $name($visibility String);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                versioned::checked_text(source, $check).map(Self)
            }
        }
    };
}

checked_text!(
    /// The name of a rule.
    pub RuleName,
    |name| Rule::named(name).map(|rule| rule.name.into()).ok_or_else(|| {
        let hint = words::did_you_mean(name, RULES.iter().map(|rule| rule.name));
        format!("`{name}` is not a rule; {}", hint.unwrap_or_else(|| "`cvosim explain rules` lists them".into()))
    })
);
checked_text!(RuleLevel, |name| {
    let level = words::choose(name, &["error", "warning", "note", "off"], "");
    level
        .map(Into::into)
        .map_err(|_| format!("`{name}` is not error, warning, note or off"))
});
checked_text!(Reason, |reason| match reason.trim() {
    "" | "~" | "null" => Err("a suppression needs a reason".into()),
    reason => Ok(reason.into()),
});

impl Suppression {
    fn matches(&self, finding: &Finding) -> bool {
        let names = |resource: &String| match &finding.id {
            Some(id) => id.to_string() == *resource || id.answers_to(resource.trim()),
            None => resource.is_empty(),
        };
        self.rule.0 == finding.rule
            && self
                .about
                .as_ref()
                .is_none_or(|about| about.trim().eq_ignore_ascii_case(&finding.about))
            && self.resource.as_ref().is_none_or(names)
    }
}

#[derive(Default)]
pub struct LintPolicy {
    file: ConfigFile,
    pub path: Option<String>,
    text: String,
}

impl LintPolicy {
    pub fn read(path: &Path) -> Result<Self> {
        let (text, path) = (
            files::read_text(path, limits::SMALL_FILE)?,
            path.display().to_string(),
        );
        Ok(Self {
            file: versioned::parse(&text, &path)?,
            path: Some(path),
            text,
        })
    }

    /// None if the finding is switched off or suppressed.
    pub fn level_of(&self, finding: &Finding) -> Option<Level> {
        if self
            .file
            .suppressions
            .iter()
            .any(|suppression| suppression.matches(finding))
        {
            return None;
        }
        let Some((_, set)) = self
            .file
            .rules
            .iter()
            .find(|(rule, _)| rule.0 == finding.rule)
        else {
            return Some(finding.level);
        };
        let level = Level::WORST_FIRST
            .into_iter()
            .find(|level| level.name() == set.0)?;
        Some(if finding.is_aside { Level::Note } else { level })
    }

    /// The findings that stay, each at its level.
    pub fn applied_to(&self, findings: Vec<Finding>) -> Vec<Finding> {
        findings
            .into_iter()
            .filter_map(|finding| {
                Some(Finding {
                    level: self.level_of(&finding)?,
                    ..finding
                })
            })
            .collect()
    }

    /// A finding for each suppression that matches none of `findings`, though its rule ran.
    pub fn unused<'a>(
        &self,
        findings: impl Iterator<Item = &'a Finding> + Clone,
        compared: bool,
    ) -> Vec<Finding> {
        let Some(path) = self
            .path
            .as_ref()
            .filter(|_| !self.file.suppressions.is_empty())
        else {
            return Vec::new();
        };
        let document = yaml::read_stream(&self.text, path)
            .unwrap_or_default()
            .pop()
            .unwrap_or_default();
        let ran =
            |rule: &Rule| !matches!(rule.check, Check::ByCommand) && (compared || !rule.needs_from);
        let entries = self
            .file
            .suppressions
            .iter()
            .zip(document["suppressions"].items());
        let unused = entries.filter(|(entry, _)| {
            Rule::named(&entry.rule.0).is_some_and(ran)
                && !findings.clone().any(|f| entry.matches(f))
        });
        let report = |(entry, source): (&Suppression, &yaml::Value)| {
            let place = Place::new(
                path,
                &self.text,
                source["rule"].span,
                Some(Span::new(0..self.text.len())),
                String::new(),
            );
            let subject = words::joined(
                [
                    Some(&entry.rule.0),
                    entry.resource.as_ref(),
                    entry.about.as_ref(),
                ]
                .into_iter()
                .flatten()
                .filter(|part| !part.is_empty()),
                " ",
            );
            let mut finding = unused_suppression::RULE.finding(
                format!("the suppression of {subject} matches nothing"),
                place,
            );
            finding.notes.extend(
                (!compared).then(|| "it may still match in an update: check with --from".into()),
            );
            finding.about(None, &subject)
        };
        self.applied_to(unused.map(report).collect())
    }

    /// The file's text with a suppression for each finding, and whether its comments and layout survive.
    pub fn suppressing(&self, findings: &[Finding], reason: &str) -> Result<(String, bool)> {
        let entry = |finding: &Finding| Suppression {
            rule: RuleName(finding.rule.into()),
            resource: Some(
                finding
                    .id
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ),
            about: Some(finding.about.clone()).filter(|about| !about.is_empty()),
            reason: Reason(reason.trim().into()),
        };
        let new: Vec<Suppression> = findings.iter().map(entry).collect();
        let mut whole = ConfigFile {
            version: versioned::VERSION,
            ..self.file.clone()
        };
        whole.suppressions.extend_from_slice(&new);
        let unwritable = |cause| Error::at("the configuration", cause);
        let entries = serde_yaml::to_string(&new).map_err(unwritable)?;
        let newline = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        // Added at the end, in whichever way reads back as intended.
        let appended = [("", ""), ("", "  "), ("", "    "), ("suppressions:", "")]
            .into_iter()
            .map(|(key, indent)| {
                let lines = Some(key.to_owned())
                    .filter(|key| !key.is_empty())
                    .into_iter()
                    .chain(entries.lines().map(|line| format!("{indent}{line}")));
                format!(
                    "{}{newline}{}{newline}",
                    self.text.trim_end(),
                    words::joined(lines, newline)
                )
            });
        match appended
            .into_iter()
            .find(|text| versioned::parse::<ConfigFile>(text, "").is_ok_and(|read| read == whole))
        {
            Some(text) => Ok((text, true)),
            None => Ok((
                serde_yaml::to_string(&whole).map_err(unwritable)?,
                !self.text.contains('#'),
            )),
        }
    }
}
