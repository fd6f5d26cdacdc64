use crate::analysis::lint::{Finding, Level};
use crate::command::Head;
use crate::command::test::TestReport;
use crate::common::words::{joined, printable};
use crate::common::{Error, Result};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

/// `failure` is a message and the lines under it.
fn case(class: &str, name: &str, failure: Option<(&str, Vec<String>)>) -> TestCase {
    let status = failure.map_or_else(TestCaseStatus::success, |(message, lines)| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_message(&*printable(message))
            .set_description(joined(lines.iter().map(|line| printable(line)), "\n"));
        status
    });
    let mut case = TestCase::new(&*printable(name), status);
    case.set_classname(class);
    case
}

fn document(head: &Head, cases: impl IntoIterator<Item = TestCase>) -> Result<String> {
    let (mut report, mut suite) = (
        Report::new("cvosim"),
        TestSuite::new(format!("cvosim {}", head.command)),
    );
    suite.add_test_cases(cases);
    report
        .add_test_suite(suite)
        .to_string()
        .map_err(|cause| Error::at("JUnit", cause))
}

pub fn scenarios(report: &TestReport) -> Result<String> {
    let cases = report.scenarios.iter().map(|scenario| {
        let details = scenario
            .failures
            .iter()
            .flat_map(|failure| [&failure.message].into_iter().chain(&failure.difference));
        let lines = [&scenario.path]
            .into_iter()
            .chain(details)
            .cloned()
            .collect();
        case(
            "cvosim.scenario",
            &scenario.name,
            scenario
                .failures
                .first()
                .map(|first| (first.message.as_str(), lines)),
        )
    });
    document(&report.head, cases)
}

/// A case for each finding, which fails for an error, and one that always ran.
pub fn findings(head: &Head, findings: &[Finding]) -> Result<String> {
    let cases = findings.iter().map(|finding| {
        let subject = finding
            .id
            .iter()
            .map(ToString::to_string)
            .chain([finding.about.clone()])
            .chain(finding.hop.clone());
        let lines = vec![
            finding.message.clone(),
            finding.place.to_string(),
            finding.fix.clone(),
        ];
        let failure =
            (finding.level == Level::Error).then(|| (finding.message.as_str(), lines.clone()));
        let mut case = case(
            &format!("cvosim.{}", finding.rule),
            format!("{} {}", finding.rule, joined(subject, " ")).trim(),
            failure,
        );
        case.set_system_out(format!(
            "{}: {}",
            finding.level,
            joined(lines.iter().map(|line| printable(line)), "\n")
        ));
        case
    });
    document(
        head,
        [case("cvosim", "the payloads load", None)]
            .into_iter()
            .chain(cases),
    )
}
