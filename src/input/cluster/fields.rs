//! Reads the fields of a cluster file strictly, since a slip that went unnoticed would describe another cluster.
//! No message quotes the file, which may hold a pull secret.

use super::description::Given;
use crate::common::yaml::{Span, Value};
use crate::common::{Error, Result, words};

pub struct Fields<'a> {
    path: &'a str,
    /// Found once, since a fleet's file is asked for thousands of lines.
    newlines: Vec<usize>,
}

impl<'a> Fields<'a> {
    pub fn new(path: &'a str, text: &str) -> Self {
        Self {
            path,
            newlines: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
    }

    pub fn place(&self, span: Span) -> String {
        format!(
            "{}:{}",
            self.path,
            self.newlines
                .partition_point(|&newline| newline < span.range().start)
                + 1
        )
    }

    /// `value`, as given under `path` in `object`, or by the absence of that.
    pub fn given<T>(&self, object: &Value, path: &str, value: T) -> Option<Given<T>> {
        let written = Some(object.at(path)).filter(|written| !written.is_null());
        Some(Given {
            value,
            source: self.place(written.unwrap_or(object).span),
            is_flag: false,
        })
    }

    /// The value under a path of keys, refusing a key that is nearly the right one.
    pub fn at<'v>(&self, object: &'v Value, path: &str) -> Result<&'v Value> {
        path.split('.').try_fold(object, |parent, key| {
            if !parent.is_null() && !parent.is_map() {
                return Err(Error::at(
                    self.place(parent.span),
                    format!("expected a map that may hold `{key}`"),
                ));
            }
            let is_near = |other: &str| {
                let (other, key) = (other.to_lowercase(), key.to_lowercase());
                let is_slip = || {
                    key.len() > 11 && other.len() < 40 && strsim::osa_distance(&other, &key) == 1
                };
                other.trim() == key || is_slip()
            };
            match parent
                .get(key)
                .is_none()
                .then(|| parent.entries().iter().find(|entry| is_near(&entry.key)))
            {
                Some(Some(near)) => Err(Error::at(
                    self.place(near.key_span),
                    format!("this key must be spelt `{key}`"),
                )),
                _ => Ok(&parent[key]),
            }
        })
    }

    pub fn only_keys(&self, object: &Value, path: &str, keys: &[&str]) -> Result<()> {
        match self
            .at(object, path)?
            .entries()
            .iter()
            .find(|entry| !keys.contains(&entry.key.as_str()))
        {
            Some(other) => {
                let cause = format!(
                    "`{path}` takes only {}",
                    words::all_of(keys.iter().map(words::quoted))
                );
                Err(Error::at(self.place(other.key_span), cause))
            }
            None => Ok(()),
        }
    }

    /// Refuses keys that belong under `home`, as when indentation was lost.
    pub fn not_beside(&self, parent: &Value, keys: &[&str], home: &str) -> Result<()> {
        match keys.iter().find_map(|key| parent.entry(key)) {
            Some(stray) => Err(Error::at(
                self.place(stray.key_span),
                format!("this key belongs under `{home}`"),
            )),
            None => Ok(()),
        }
    }

    /// Empty if absent.
    pub fn name(&self, object: &Value, path: &str) -> Result<String> {
        self.as_name(self.at(object, path)?, path)
    }

    pub fn list<'v>(&self, object: &'v Value, path: &str) -> Result<&'v [Value]> {
        let list = self.at(object, path)?;
        if list.is_null() || list.is_list() {
            return Ok(list.items());
        }
        Err(Error::at(
            self.place(list.span),
            format!("`{path}` must be a list, with `- ` before each item"),
        ))
    }

    pub fn names(&self, object: &Value, path: &str) -> Result<Vec<String>> {
        self.list(object, path)?
            .iter()
            .filter(|item| !item.is_empty())
            .map(|item| self.as_name(item, path))
            .collect()
    }

    fn as_name(&self, value: &Value, path: &str) -> Result<String> {
        let is_name = |text: &&str| {
            text.len() < 100
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.=".contains(c))
        };
        match value.as_str().map(str::trim).filter(is_name) {
            Some(name) => Ok(name.into()),
            None if value.is_null() => Ok(String::new()),
            None => Err(Error::at(
                self.place(value.span),
                format!("expected one name here, for `{path}`"),
            )),
        }
    }
}
