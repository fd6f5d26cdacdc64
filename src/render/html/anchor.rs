//! The ids of a page's elements. Each is made from what it names, so that a link means the same
//! in the next report.

use crate::analysis::lint::Finding;
use crate::common::resource::ResourceId;
use crate::render::phrases::{GateGroup, GateLine};

pub fn resource(id: &ResourceId) -> String {
    escaped(&format!("resource/{id}"))
}

pub fn finding(finding: &Finding) -> String {
    escaped(&format!("finding/{}/{}", finding.rule, finding.fingerprint))
}

pub fn gate(group: &GateGroup<'_>, gate: &GateLine<'_>) -> String {
    escaped(&format!(
        "gate/{}/{}/{}",
        group.feature_set,
        group.change.name(),
        gate.name
    ))
}

/// Browsers and chat programs leave these characters alone in a link. Any other byte becomes `~XX`.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"/.-_:".contains(&byte) {
            escaped.push(byte.into());
        } else {
            escaped += &format!("~{byte:02X}");
        }
    }
    escaped
}
