//! One cluster on its way through one or more payloads.

use super::Head;
use crate::analysis::lint::finding::Finding;
use crate::analysis::lint::{Judge, refused_update, unlisted_source};
use crate::common::{Error, Result};
use crate::input::cluster::{Cluster, Description};
use crate::input::payload::Payload;
use crate::model::cvo::{Leg, Running};
use std::sync::Arc;

pub struct Journey {
    pub cluster: Cluster,
    /// One for each hop, and never none: a single payload is updated to itself.
    pub hops: Vec<(Arc<Judge>, Leg)>,
}

impl Journey {
    pub fn judges(payloads: &[Arc<Payload>]) -> Vec<Arc<Judge>> {
        match payloads {
            [only] => vec![Arc::new(Judge::new(None, only))],
            _ => payloads
                .windows(2)
                .map(|pair| Arc::new(Judge::new(Some(&pair[0]), &pair[1])))
                .collect(),
        }
    }

    pub fn new(judges: &[Arc<Judge>], description: &Description) -> Result<Self> {
        let cluster = description.resolve(&payloads(judges.iter()))?;
        let mut hops: Vec<(Arc<Judge>, Leg)> = Vec::new();
        for judge in judges {
            let already = hops
                .last()
                .map_or(&cluster.already_enabled, |(_, step)| &step.after.enabled);
            hops.push((
                judge.clone(),
                Leg::new(
                    judge.hop.transition(&cluster.configuration)?,
                    &cluster,
                    already,
                ),
            ));
        }
        if hops.is_empty() {
            Err(Error::new("no payload was given"))
        } else {
            Ok(Self { cluster, hops })
        }
    }

    pub fn first(&self) -> &(Arc<Judge>, Leg) {
        &self.hops[0]
    }

    pub fn last(&self) -> &(Arc<Judge>, Leg) {
        &self.hops[self.hops.len() - 1]
    }

    /// The cluster before the first hop, and after each.
    pub fn states(&self) -> Vec<Running<'_>> {
        let after = self
            .hops
            .iter()
            .map(|(_, step)| step.running_after(&self.cluster));
        [self.first().1.running_before(&self.cluster)]
            .into_iter()
            .chain(after)
            .collect()
    }

    /// The cluster on the last payload: updated to it, or installed with it if it is the only one.
    pub fn arrived(&self) -> Running<'_> {
        let (judge, step) = self.last();
        if judge.compares {
            step.running_after(&self.cluster)
        } else {
            step.running_before(&self.cluster)
        }
    }

    /// `4.13.0 → 4.14.0`
    pub fn title(&self) -> String {
        crate::common::words::joined(
            self.payloads().iter().map(|payload| &payload.version),
            " → ",
        )
    }

    pub fn payloads(&self) -> Vec<&Payload> {
        payloads(self.hops.iter().map(|(judge, _)| judge))
    }

    pub fn head(&self, command: &'static str, verdict: impl std::fmt::Display) -> Head {
        Head::new(
            command,
            format!("{}: {verdict}", self.title()),
            &self.payloads(),
            Some(&self.cluster),
        )
    }

    /// What the outgoing operator of one hop says to this cluster's update.
    pub fn preconditions(&self, hop: usize) -> Vec<Finding> {
        let judge = &self.hops[hop].0;
        let earlier = hop
            .checked_sub(1)
            .map(|earlier| self.hops[earlier].0.hop.from.version.to_string());
        let previous = earlier
            .as_deref()
            .or(self.cluster.previous_version.as_deref());
        let refused = refused_update::findings(&judge.hop, &self.cluster, previous);
        refused
            .into_iter()
            .chain(unlisted_source::finding(&judge.hop))
            .filter(|_| judge.compares)
            .collect()
    }
}

fn payloads<'a>(judges: impl Iterator<Item = &'a Arc<Judge>>) -> Vec<&'a Payload> {
    let ends = |(number, judge): (usize, &'a Arc<Judge>)| {
        (number == 0 && judge.compares)
            .then_some(&*judge.hop.from)
            .into_iter()
            .chain([&*judge.hop.to])
    };
    judges.enumerate().flat_map(ends).collect()
}
