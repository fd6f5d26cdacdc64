//! Finds the scenario files among the data that may lie beside them.

use crate::common::yaml;
use crate::common::{Error, Result, files, limits, words};
use crate::input::source::{METADATA, RELEASE_FOLDER};
use std::path::{Path, PathBuf};

/// A file that starts with one of these keys is a Kubernetes object, or another of this tool's files.
const OTHER_FILES: [&str; 6] = [
    "apiVersion",
    "kind",
    "baseDomain",
    "rules",
    "suppressions",
    "owners",
];

pub fn scenario_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_file() {
            found.push(path.clone());
            continue;
        }
        let is_searched = |entry: &walkdir::DirEntry| {
            let is_payload = [RELEASE_FOLDER, METADATA]
                .iter()
                .any(|marker| entry.path().join(marker).exists());
            !is_payload
                && (entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
        };
        for entry in walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_searched)
        {
            let entry = entry.map_err(|error| match error.io_error() {
                Some(cause) => Error::at(
                    error.path().unwrap_or(path).display(),
                    format!("found no scenario: {cause}"),
                ),
                None => Error::at(path.display(), error),
            })?;
            let is_yaml = entry.path().extension().is_some_and(|end| {
                end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml")
            });
            if is_yaml && entry.file_type().is_file() && !is_other_file(entry.path()) {
                found.push(entry.into_path());
            }
        }
    }
    if found.is_empty() {
        let error = Error::new(format!(
            "found no scenario in {}",
            words::all_of(paths.iter().map(|path| path.display()))
        ));
        return Err(
            error.help("a scenario is a .yaml file with `version: 1`, `payloads` and `expect`")
        );
    }
    Ok(found)
}

/// What cannot be read counts as a scenario, so that a broken one is never passed over.
fn is_other_file(path: &Path) -> bool {
    let documents = files::read_text(path, limits::DUMP_FILE)
        .and_then(|text| yaml::read_stream(&text, ""))
        .unwrap_or_default();
    let has = |keys: &[&str]| {
        documents
            .first()
            .is_some_and(|first| keys.iter().any(|key| first.get(key).is_some()))
    };
    has(&OTHER_FILES) && !has(&["payloads", "bundle", "expect"])
}
