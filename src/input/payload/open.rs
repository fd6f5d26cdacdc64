//! From the names on a command line to payloads.

use super::{Payload, overlay};
use crate::common::Result;
use crate::input::source::{self, Access, OnProgress};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A payload in any form, and the operators' folders to put on it, by tag.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Request {
    pub given: String,
    pub overlays: BTreeMap<String, PathBuf>,
}

impl Request {
    /// The overlays go on the last.
    pub fn path(
        names: impl IntoIterator<Item = String>,
        overlays: BTreeMap<String, PathBuf>,
    ) -> Vec<Self> {
        let mut requests: Vec<Self> = names
            .into_iter()
            .map(|given| Self {
                given,
                overlays: BTreeMap::new(),
            })
            .collect();
        if let Some(last) = requests.last_mut() {
            last.overlays = overlays;
        }
        requests
    }

    fn read(
        &self,
        access: &Access,
        on_progress: OnProgress<'_>,
    ) -> Result<(source::Contents, Vec<String>)> {
        let overlays = self
            .overlays
            .iter()
            .map(|(tag, folder)| Ok((tag.clone(), source::read_overlay(folder)?)));
        let overlays: BTreeMap<_, _> = overlays.collect::<Result<_>>()?;
        let mut contents = source::read(&self.given, access, on_progress)?;
        contents.origin.overlays.clone_from(&self.overlays);
        let warnings = if overlays.is_empty() {
            Vec::new()
        } else {
            overlay::apply(&mut contents, overlays)?
        };
        Ok((contents, warnings))
    }
}

/// One payload for each request. What is asked for twice is read once.
pub fn open(
    requests: &[Request],
    access: &Access,
    on_progress: OnProgress<'_>,
) -> Result<Vec<Arc<Payload>>> {
    let first_of = |request: &Request| {
        requests
            .iter()
            .position(|other| other == request)
            .unwrap_or_default()
    };
    let distinct: Vec<usize> = (0..requests.len())
        .filter(|&at| first_of(&requests[at]) == at)
        .collect();
    let read: Vec<_> = distinct
        .par_iter()
        .map(|&at| requests[at].read(access, on_progress))
        .collect();
    let (contents, warnings): (Vec<_>, Vec<_>) = read.into_iter().collect::<Result<_>>()?;
    let finish = |(mut payload, warnings): (Payload, Vec<String>)| {
        payload.warnings.extend(warnings);
        Arc::new(payload)
    };
    let loaded: BTreeMap<_, _> = distinct
        .into_iter()
        .zip(
            Payload::load_all(contents)?
                .into_iter()
                .zip(warnings)
                .map(finish),
        )
        .collect();
    Ok(requests
        .iter()
        .filter_map(|request| loaded.get(&first_of(request)).cloned())
        .collect())
}
