//! The configuration file: rule levels and suppressions.

use super::{Finding, Level, Rule, RuleSet};
use crate::common::yaml::{self, versioned};
use crate::common::{Error, Result, files, limits, words};
use crate::input::payload::{File, Location};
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
        let hint = words::did_you_mean(name, Rule::all().map(|rule| rule.name));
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
        self.rule.0 == finding.rule.name
            && self
                .about
                .as_ref()
                .is_none_or(|about| about.trim().eq_ignore_ascii_case(&finding.about))
            && self.resource.as_ref().is_none_or(names)
    }
}

/// This is a suppression that matches no finding, though its rule ran.
pub struct UnusedSuppression {
    /// Its rule, resource and `about`, with spaces between.
    pub subject: String,
    pub location: Location,
    /// An update was checked too, so it cannot be meant for one.
    pub was_update_checked: bool,
}

/// These are the checks that have run, which decide whether a suppression can be called unused.
#[derive(Clone, Copy)]
pub struct Checked {
    pub rule_set: RuleSet,
    pub an_update: bool,
}

/// A policy holds the levels and suppressions of the configuration file.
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

    /// Returns the level that the user set for a rule, if any.
    pub fn level_for(&self, rule: &Rule) -> Option<Level> {
        let set = self.setting_for(rule)?;
        Level::WORST_FIRST
            .into_iter()
            .find(|level| level.name() == set)
    }

    /// Says whether a finding is suppressed, or its rule is switched off.
    pub fn hides(&self, finding: &Finding) -> bool {
        self.setting_for(finding.rule) == Some("off")
            || self
                .file
                .suppressions
                .iter()
                .any(|suppression| suppression.matches(finding))
    }

    fn setting_for(&self, rule: &Rule) -> Option<&str> {
        let (_, level) = self
            .file
            .rules
            .iter()
            .find(|(name, _)| name.0 == rule.name)?;
        Some(&level.0)
    }

    /// Returns the suppressions that match none of `findings`, though their rules ran.
    pub fn unused(&self, findings: &[&Finding], checked: Checked) -> Vec<UnusedSuppression> {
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
        let file = File::of_text(path, &self.text);
        let mut unused = Vec::new();
        for (entry, source) in self
            .file
            .suppressions
            .iter()
            .zip(document["suppressions"].items())
        {
            let has_run = Rule::named(&entry.rule.0).is_some_and(|rule| {
                rule.looks_at_payloads()
                    && rule.since <= checked.rule_set
                    && (checked.an_update || !rule.needs_from)
            });
            if has_run && !findings.iter().any(|finding| entry.matches(finding)) {
                let parts = [
                    Some(&entry.rule.0),
                    entry.resource.as_ref(),
                    entry.about.as_ref(),
                ];
                unused.push(UnusedSuppression {
                    subject: words::joined(
                        parts.into_iter().flatten().filter(|part| !part.is_empty()),
                        " ",
                    ),
                    location: file.quoted_location(source["rule"].span),
                    was_update_checked: checked.an_update,
                });
            }
        }
        unused
    }

    /// The file's text with a suppression for each finding, and whether its comments and layout survive.
    pub fn suppressing(&self, findings: &[Finding], reason: &str) -> Result<(String, bool)> {
        let entry = |finding: &Finding| Suppression {
            rule: RuleName(finding.rule.name.into()),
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
