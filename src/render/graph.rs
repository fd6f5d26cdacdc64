//! A plan as DOT or Mermaid: a node for each run level and component in a chain.

use super::text::plan::{numbers, outcomes};
use crate::command::plan::PlanReport;
use crate::common::words::printable;
use crate::model::cvo::Outcome;

struct Node {
    name: String,
    lines: Vec<String>,
    outcome: Outcome,
}

const COLOURS: [(Outcome, &str); 4] = [
    (Outcome::Applied, "#dff3e4"),
    (Outcome::Skipped, "#eeeeee"),
    (Outcome::Failed, "#f8c9c4"),
    (Outcome::Blocked, "#fdeec3"),
];

/// The nodes of each stage, and the edges. `sN` joins stage N to the next.
fn layout(report: &PlanReport) -> (Vec<Vec<Node>>, Vec<(String, String)>) {
    let (mut stages, mut edges) = (Vec::new(), Vec::new());
    for (number, stage) in report.stages.iter().enumerate() {
        let mut nodes = Vec::new();
        for chain in &stage.chains {
            let mut previous = (number > 0).then(|| format!("s{number}"));
            for tasks in chain.groups() {
                let name = format!("t{}", tasks[0].index);
                let lines = [
                    tasks[0].group_name(),
                    format!(
                        "{} {}",
                        if tasks.len() == 1 { "task" } else { "tasks" },
                        numbers(tasks)
                    ),
                    outcomes(tasks, report.standing.is_some()),
                ];
                let worst_first = [Outcome::Failed, Outcome::Blocked, Outcome::Applied].into_iter();
                let outcome = worst_first
                    .into_iter()
                    .find(|&outcome| tasks.iter().any(|task| task.outcome == outcome));
                let lines = lines
                    .iter()
                    .filter(|line| !line.is_empty())
                    .map(|line| printable(line).into_owned())
                    .collect();
                edges.extend(
                    previous
                        .replace(name.clone())
                        .map(|from| (from, name.clone())),
                );
                nodes.push(Node {
                    name,
                    lines,
                    outcome: outcome.unwrap_or(Outcome::Skipped),
                });
            }
            edges.extend(
                previous
                    .filter(|_| number + 1 < report.stages.len())
                    .map(|last| (last, format!("s{}", number + 1))),
            );
        }
        stages.push(nodes);
    }
    (stages, edges)
}

pub fn dot(report: &PlanReport) -> String {
    let (stages, edges) = layout(report);
    let escape = |text: &String| {
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace('<', "&lt;")
    };
    let mut lines = vec![
        "digraph plan {".into(),
        "  rankdir=LR;".into(),
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];".into(),
    ];
    for (number, nodes) in stages.iter().enumerate() {
        lines.extend((number > 0).then(|| format!("  s{number} [shape=point];")));
        lines.push(format!(
            "  subgraph cluster_{0} {{\n    label=\"Stage {0}\";",
            number + 1
        ));
        for node in nodes {
            let label = node
                .lines
                .iter()
                .map(escape)
                .collect::<Vec<_>>()
                .join("\\n");
            lines.push(format!(
                "    {} [label=\"{label}\", fillcolor=\"{}\"];",
                node.name, COLOURS[node.outcome as usize].1
            ));
        }
        lines.push("  }".into());
    }
    lines.extend(edges.iter().map(|(from, to)| format!("  {from} -> {to};")));
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(report: &PlanReport) -> String {
    let (stages, edges) = layout(report);
    let escape = |text: &String| -> String {
        text.chars()
            .map(|c| {
                if c.is_alphanumeric() || " -.,/".contains(c) {
                    c.to_string()
                } else {
                    format!("#{};", c as u32)
                }
            })
            .collect()
    };
    let mut lines = vec!["flowchart LR".to_owned()];
    for (number, nodes) in stages.iter().enumerate() {
        lines.extend((number > 0).then(|| format!("  s{number}((\" \"))")));
        lines.push(format!("  subgraph stage{0} [\"Stage {0}\"]", number + 1));
        for node in nodes {
            let label = node
                .lines
                .iter()
                .map(escape)
                .collect::<Vec<_>>()
                .join("<br>");
            lines.push(format!(
                "    {}[\"{label}\"]:::{}",
                node.name,
                node.outcome.name()
            ));
        }
        lines.push("  end".into());
    }
    lines.extend(edges.iter().map(|(from, to)| format!("  {from} --> {to}")));
    lines.extend(COLOURS.map(|(outcome, colour)| {
        format!("  classDef {} fill:{colour},color:#111", outcome.name())
    }));
    lines.join("\n") + "\n"
}
