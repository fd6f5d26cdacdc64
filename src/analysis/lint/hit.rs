//! What a rule reports for one configuration. Hits about one thing become one finding.

use crate::analysis::lint::finding::{Condition, Level};
use crate::common::release::Capabilities;
use crate::common::resource::ResourceId;
use crate::input::payload::{Location, Manifest};

#[derive(Clone)]
pub struct Hit {
    pub id: Option<ResourceId>,
    pub about: String,
    pub message: String,
    pub location: Location,
    pub related: Vec<Location>,
    pub notes: Vec<String>,
    /// The rule's own, if none.
    pub level: Option<Level>,
    pub fix: Option<String>,
    pub condition: Condition,
    pub items: Vec<String>,
    pub is_aside: bool,
}

impl Hit {
    /// About the release as a whole.
    pub fn general(location: Location, message: String) -> Self {
        let (id, about, related, notes, level, fix, condition, items, is_aside) =
            Default::default();
        Self {
            id,
            about,
            message,
            location,
            related,
            notes,
            level,
            fix,
            condition,
            items,
            is_aside,
        }
    }

    /// It bites the clusters that apply the manifest.
    pub fn new(manifest: &Manifest, location: Location, message: String) -> Self {
        Self {
            id: Some(manifest.id.clone()),
            ..Self::general(location, message)
        }
        .requiring(&manifest.steering.capabilities)
    }

    pub fn requiring(mut self, capabilities: &Capabilities) -> Self {
        self.condition.requires.extend(capabilities.iter().cloned());
        self
    }

    pub fn when(self, requires: Capabilities, lacks: Capabilities) -> Self {
        Self {
            condition: Condition { requires, lacks },
            ..self
        }
    }

    pub fn about(self, about: impl ToString) -> Self {
        Self {
            about: about.to_string(),
            ..self
        }
    }

    pub fn level(self, level: Level) -> Self {
        Self {
            level: Some(level),
            ..self
        }
    }

    /// Below the rule's own level, unless the fault is `grave`.
    pub fn unless(self, grave: bool, lower: Level) -> Self {
        if grave { self } else { self.level(lower) }
    }

    /// It tells of no fault.
    pub fn aside(self) -> Self {
        Self {
            is_aside: true,
            ..self.level(Level::Note)
        }
    }

    pub fn related(mut self, location: Location) -> Self {
        self.related.push(location);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self {
            fix: Some(fix.into()),
            ..self
        }
    }

    pub fn items(self, items: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            items: items.into_iter().map(|item| item.to_string()).collect(),
            ..self
        }
    }
}
