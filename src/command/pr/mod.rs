//! `cvosim pr`: what a change in an operator's repository does to the payload.

mod causes;
mod findings;
mod fixes;
mod resources;

pub use fixes::{FixMode, Fixing, Patch, Unfixed};
pub use resources::ChangedResource;

use super::Head;
use crate::analysis::diff::Move;
use crate::analysis::lint::{Finding, Findings, LintPolicy, Scope};
use crate::common::release::Capabilities;
use crate::common::{Error, Result, words};
use crate::input::cluster::Description;
use crate::input::payload::{Payload, RevisionFiles, Revisions, UnparsedPayload};
use crate::input::repository::{Change, Job, Repository, Selection};
use findings::Judgement;
use schemars::JsonSchema;
use serde::Serialize;

/// This report says what a pull request changes, and which findings it brings in or fixes.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PrReport {
    #[serde(flatten)]
    pub head: Head,
    /// The payload's image that the repository is built into.
    pub tag: String,
    pub base_commit: String,
    /// This is null for the working tree.
    pub head_commit: Option<String>,
    /// This is null if the paths were given with `--manifests`.
    pub dockerfile: Option<String>,
    /// What was judged.
    pub scope: Scope,
    #[serde(flatten)]
    pub findings: Findings,
    /// The findings that the base has and the head lacks. Their places are in the base.
    pub fixed: Vec<Finding>,
    pub resources: Vec<ChangedResource>,
    pub moves: Vec<Move>,
    /// The capabilities that only the head names, and that are neither known nor declared.
    pub undeclared_capabilities: Capabilities,
    /// The edits that would mend the findings.
    pub patches: Vec<Patch>,
    /// The edits that cannot be made, each with the reason.
    pub unfixed: Vec<Unfixed>,
    /// What `--fix` did, or would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixing: Option<Fixing>,
    /// The payloads are kept, so that the caller decides when to spend time on freeing them.
    #[serde(skip)]
    pub revisions: Revisions,
}

/// This is all that `cvosim pr` is asked, besides its payloads.
pub struct Question<'a> {
    pub repository: &'a Repository,
    pub selection: Selection,
    pub job: Job,
    /// The change introduces these, so no release knows them yet.
    pub new_capabilities: Capabilities,
    pub description: Description,
    pub policy: LintPolicy,
}

/// These are the payloads that the user named.
#[derive(Clone)]
pub struct Payloads {
    pub target: UnparsedPayload,
    pub from: Option<UnparsedPayload>,
}

/// Judges the change as it stands.
pub fn pr(question: &Question<'_>, payloads: Payloads) -> Result<PrReport> {
    let change = question.change(&payloads)?;
    question.report(change, payloads)
}

/// Mends what can be mended, and judges the change again. A dry run judges it as it stands.
pub fn fix(question: &Question<'_>, payloads: Payloads, mode: FixMode) -> Result<PrReport> {
    if question.selection.head.is_some() && !mode.is_dry_run {
        return Err(
            Error::new("--fix edits the working tree, so it does not go with --head")
                .help("leave out --head, or add --dry-run to print the patch"),
        );
    }
    let change = question.change(&payloads)?;
    let fixing = fixes::work_out(&change.files, mode, |files| {
        let (_, judgement) = question.judge(files.clone(), payloads.clone())?;
        Ok(judgement.findings.shown)
    })?;
    let report = if mode.is_dry_run {
        question.report(change, payloads)?
    } else {
        fixing.write(question.repository)?;
        pr(question, payloads)?
    };
    Ok(PrReport {
        fixing: Some(fixing),
        ..report
    })
}

impl PrReport {
    /// Returns what `--fix` would do, if it was asked to write nothing.
    pub fn dry_run(&self) -> Option<&Fixing> {
        self.fixing.as_ref().filter(|fixing| fixing.mode.is_dry_run)
    }

    /// Returns the patches that mend one of its findings.
    pub fn patches_for<'a>(&'a self, finding: &'a Finding) -> impl Iterator<Item = &'a Patch> {
        self.patches
            .iter()
            .filter(|patch| patch.finding == finding.fingerprint)
    }
}

impl Question<'_> {
    fn change(&self, payloads: &Payloads) -> Result<Change> {
        self.repository
            .change(&self.selection, &self.job, &payloads.target)
    }

    fn judge(&self, files: RevisionFiles, payloads: Payloads) -> Result<(Revisions, Judgement)> {
        let revisions = payloads
            .target
            .revisions(files, payloads.from, &self.new_capabilities)?;
        let judgement = Judgement::of(&revisions, &self.description, &self.policy)?;
        Ok((revisions, judgement))
    }

    fn report(&self, change: Change, payloads: Payloads) -> Result<PrReport> {
        let files = change.files;
        let (revisions, judgement) = self.judge(files.clone(), payloads)?;
        let (resources, moves) = resources::changes(&judgement.step, &judgement.scope)?;
        let findings = Findings {
            shown: causes::for_author(judgement.findings.shown, &files.head),
            ..judgement.findings
        };
        let fixed = causes::for_author(judgement.fixed, &files.base);
        let (patches, unfixed) = fixes::patches(&findings.shown, &files);

        let verdict = format!(
            "{} on {}: {}",
            files.tag,
            revisions.head.version,
            verdict(&findings.shown, &fixed, &resources, &moves)
        );
        let named: Vec<&Payload> = revisions
            .from
            .iter()
            .chain([&revisions.head])
            .map(|payload| &**payload)
            .collect();
        let mut head = Head::new("pr", verdict, &named, Some(&judgement.cluster));
        head.warnings.extend(change.warnings);
        Ok(PrReport {
            head,
            tag: files.tag,
            base_commit: change.base,
            head_commit: change.head,
            dockerfile: change.dockerfile,
            scope: judgement.scope,
            findings,
            fixed,
            resources,
            moves,
            undeclared_capabilities: undeclared_capabilities(&revisions),
            patches,
            unfixed,
            fixing: None,
            revisions,
        })
    }
}

fn verdict(
    findings: &[Finding],
    fixed: &[Finding],
    resources: &[ChangedResource],
    moves: &[Move],
) -> String {
    let mut parts = vec![Finding::tally(findings)];
    if !fixed.is_empty() {
        parts.push(format!("{} fixed", fixed.len()));
    }
    parts.push(match resources.len() {
        0 => "no resource changes".into(),
        1 => "1 resource changes".into(),
        number => format!("{number} resources change"),
    });
    if !moves.is_empty() {
        parts.push(format!(
            "{} in another file",
            words::count(moves.len(), "resource")
        ));
    }
    parts.join("; ")
}

fn undeclared_capabilities(revisions: &Revisions) -> Capabilities {
    let known = &revisions.head.release.capabilities;
    let mut undeclared =
        &revisions.head.named_capabilities() - &revisions.base.named_capabilities();
    // A name that is close to a known one is a slip, and its finding says so.
    undeclared.retain(|name| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && words::nearest(name, known).is_empty()
    });
    undeclared
}
