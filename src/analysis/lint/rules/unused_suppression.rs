use crate::analysis::lint::finding::Level;
use crate::analysis::lint::{Check, Rule};

pub static RULE: Rule = Rule {
    name: "unused-suppression",
    level: Level::Warning,
    needs_from: false,
    summary: "A suppression matches no finding.",
    details: "The fault that it hid is gone, or its rule or resource is misspelt.",
    quiet: "Its rule did not run, or flags narrowed the profiles or feature sets.",
    fix: "remove it from the configuration file",
    incidents: "",
    check: Check::ByCommand,
};
