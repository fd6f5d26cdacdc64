//! The tool's own versioned files: scenarios, configuration and owners.

pub use super::typing::{
    AnyCase, Short, ShortOr, checked_text, checked_version, or_empty, present,
};

use super::{Value, line_at, read_stream};
use crate::common::{Error, Result, files, limits};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::Path;

/// The version of every format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(
        &files::read_text(path, limits::SMALL_FILE)?,
        &path.display().to_string(),
    )
}

pub fn parse<T: DeserializeOwned>(text: &str, path: &str) -> Result<T> {
    // The first pass applies the limits, and names a newer version before any of its keys is called unknown.
    let documents = read_stream(text, path)?;
    let place = |value: &Value| format!("{path}:{}", line_at(text, value.span.range().start));
    let document = match documents.as_slice() {
        [] => {
            return Err(Error::at(path, "the file is empty")
                .help(format!("start it with `version: {VERSION}`")));
        }
        [only] => only,
        [_, second, ..] => {
            return Err(Error::at(
                place(second),
                "a second document starts here; the file takes one",
            ));
        }
    };
    match document.get("version") {
        None => {
            return Err(Error::at(
                place(document),
                format!("`version: {VERSION}` is missing"),
            ));
        }
        Some(version) if version.to_string() != VERSION.to_string() => {
            let cause = format!(
                "this is format version {version}, and this cvosim reads version {VERSION}"
            );
            return Err(Error::at(place(version), cause).help("a newer cvosim may read it"));
        }
        Some(_) => {}
    }
    let blank_before = serde_yaml::Deserializer::from_str(text).map(serde_yaml::Value::deserialize);
    let position = blank_before
        .take_while(|blank| matches!(blank, Ok(serde_yaml::Value::Null)))
        .count();
    let source = serde_yaml::Deserializer::from_str(text).nth(position);
    T::deserialize(source.ok_or_else(|| Error::at(path, "the file is empty"))?).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Error::at(
            format!(
                "{path}:{}",
                error.location().map_or(1, |location| location.line())
            ),
            cause,
        )
    })
}
