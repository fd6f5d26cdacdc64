//! Programs and data from outside, which a test may have to do without.

use std::io::Write;
use std::path::PathBuf;

/// This is set in CI, where a test that lacks its program or its data fails.
const REQUIRED: &str = "CVOSIM_TEST_EVERYTHING";
const REAL_PAYLOADS: &str = "CVOSIM_TEST_REAL_PAYLOADS";

fn left_out(missing: &str, why: &str) {
    assert!(
        std::env::var_os(REQUIRED).is_none(),
        "{REQUIRED} is set, and {missing} {why}"
    );
    // Written past the harness, which hides what a passing test prints.
    let line = format!(
        "left out {}: {missing} {why}\n",
        std::thread::current().name().unwrap_or_default()
    );
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn have(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap();
    let missing = programs
        .iter()
        .find(|name| !std::env::split_paths(&path).any(|folder| folder.join(name).is_file()));
    missing
        .inspect(|name| left_out(name, "is not installed"))
        .is_none()
}

/// The path in an environment variable.
pub fn named_by(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(|path| std::fs::canonicalize(path).unwrap());
    if path.is_none() {
        left_out(variable, "is not set");
    }
    path
}

pub fn real_payloads() -> Option<PathBuf> {
    named_by(REAL_PAYLOADS)
}
