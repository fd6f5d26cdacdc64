//! `cargo bench -- FROM TO`, with two payload folders. docs/performance.md gives the method.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

#[path = "../tests/cli/support/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;

use rayon::prelude::*;
use regex_lite::Regex;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use support::image::Image;
use support::real_registry::RealRegistry;
use support::{Files, Sandbox, files_in, tools};
use walkdir::WalkDir;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 11;
/// Makes this program the process that only reads and parses.
const PARSE_ONLY: &str = "--parse-only";
const SIDES: [&str; 2] = ["from", "to"];
const CAPABILITIES: [&str; 7] = [
    "baremetal",
    "marketplace",
    "openshift-samples",
    "Console",
    "Insights",
    "Storage",
    "CSISnapshot",
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

/// The median of each job. They take turns, so that a busy moment slows all alike.
fn measure<const N: usize>(jobs: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let rounds: Vec<_> = (0..RUNS).map(|_| jobs.map(|job| job())).collect();
    let median = |job: usize, part: fn(Cost) -> f64| {
        let mut all: Vec<f64> = rounds.iter().map(|round| part(round[job])).collect();
        all.sort_by(f64::total_cmp);
        all[RUNS / 2]
    };
    std::array::from_fn(|job| Cost {
        seconds: median(job, |c| c.seconds),
        megabytes: median(job, |c| c.megabytes),
    })
}

fn run(sandbox: &Sandbox, script: &str) -> Cost {
    sandbox.write("job.sh", script);
    sandbox.shell("rm -rf .cache extracted");
    let start = Instant::now();
    sandbox.shell("env time -o peak -f %M sh -e job.sh > /dev/null");
    let seconds = start.elapsed().as_secs_f64();
    Cost {
        seconds,
        megabytes: sandbox.read("peak").trim().parse::<f64>().unwrap() * 1024.0 / 1e6,
    }
}

fn report(what: &str, [ours, other]: [Cost; 2], against: &str) {
    let (ratio, Cost { seconds, megabytes }) = (ours.seconds / other.seconds, ours);
    let ratio = if ratio < 0.5 {
        format!("{:.1} times faster", 1.0 / ratio)
    } else {
        format!("{ratio:.2} times the time")
    };
    let memory = if other.megabytes > 0.0 {
        format!(", {:.0} MB", other.megabytes)
    } else {
        String::new()
    };
    println!(
        "| {what} | {seconds:.2} s, {megabytes:.0} MB | {against}: {:.2} s{memory} | {ratio} |",
        other.seconds
    );
}

fn main() {
    let folders: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let [from, to] = &folders[..] else {
        return println!("usage: cargo bench -- FROM TO");
    };
    if std::env::args().any(|argument| argument == PARSE_ONLY) {
        let files = [from, to]
            .into_iter()
            .flat_map(WalkDir::new)
            .map(|file| file.unwrap().into_path());
        let files: Vec<_> = files.filter(|file| file.is_file()).collect();
        parse_only(
            &files
                .par_iter()
                .map(|file| std::fs::read_to_string(file).unwrap())
                .collect::<Vec<_>>(),
        );
        return;
    }
    let (sandbox, payloads) = (
        Sandbox::empty(),
        [from, to].map(|folder| files_in(Path::new(folder))),
    );
    for (side, files) in SIDES.iter().zip(&payloads) {
        sandbox.write_all(side, files);
        sandbox.write_all(&format!("tenfold/{side}"), &tenfold(files));
    }
    println!("| Measure | cvosim | Beside it | Ratio |\n|---|---|---|---|");
    if tools::have(&["docker-registry", "skopeo", "oc"]) {
        against_oc(&sandbox, &payloads);
    }
    let diff = || run(&sandbox, "cvosim diff from to --fail-on never");
    let parser = format!(
        "'{}' {PARSE_ONLY} from to",
        std::env::current_exe().unwrap().display()
    );
    let texts: Vec<_> = payloads
        .iter()
        .flat_map(Files::values)
        .map(|text| str::from_utf8(text).unwrap())
        .collect();
    let [diff, on_files, in_memory] =
        measure([&diff, &|| run(&sandbox, &parser), &|| parse_only(&texts)]);
    report(
        "`diff` of two folders",
        [diff, on_files],
        "the parser alone, on the files",
    );
    report(
        "The same",
        [diff, in_memory],
        "the parser alone, from memory",
    );
    for command in ["diff from to", "lint to --from from", "exposure from to"] {
        let [large, usual] =
            ["tenfold", "."].map(|folder| format!("cd {folder}; cvosim {command} --fail-on never"));
        let costs = measure([&|| run(&sandbox, &large), &|| run(&sandbox, &usual)]);
        report(
            &format!(
                "`{}`, ten times the size",
                command.split(' ').next().unwrap()
            ),
            costs,
            "as they are",
        );
    }
    many_clusters(&sandbox);
}

fn against_oc(sandbox: &Sandbox, payloads: &[Files; 2]) {
    let registry = RealRegistry::start(sandbox, "");
    let [from, to] = [0, 1].map(|side| {
        let layout = format!("{}.oci", SIDES[side]);
        sandbox.write_all(&layout, &Image::of(&payloads[side]).oci_layout());
        registry.push(sandbox, &layout, SIDES[side], "-f v2s2")
    });
    sandbox.write(
        "install-config.yaml",
        "apiVersion: v1\nbaseDomain: example.com\nplatform: {aws: {region: a}}",
    );
    let extract = "oc adm release extract --insecure --included --install-config install-config.yaml --to extracted";
    let costs = measure([
        &|| {
            run(
                sandbox,
                &format!("cvosim diff {from} {to} --insecure --fail-on never"),
            )
        },
        &|| {
            run(
                sandbox,
                &format!("{extract}/from {from}\n{extract}/to {to}"),
            )
        },
    ]);
    report("`diff` of two images, cold cache", costs, "`oc` on both");
}

/// On all cores, largest first, and keeping nothing.
fn parse_only(texts: &[impl AsRef<str>]) -> Cost {
    let mut texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let start = Instant::now();
    let events = |text: &&str| {
        granit_parser::Parser::new_from_str(text)
            .map_while(Result::ok)
            .map(black_box)
            .count()
    };
    black_box(texts.iter().par_bridge().map(events).sum::<usize>());
    Cost {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: 0.0,
    }
}

/// Nine more copies of every manifest, each with components, names, namespaces and CRD groups of its own.
fn tenfold(payload: &Files) -> Files {
    let names = Regex::new(r#"(?m)^(  (?:name|namespace|group): ["']?)"#).unwrap();
    let component = Regex::new(r"/0000_\d+_").unwrap();
    let copy = |number: usize| {
        let manifests = payload.iter().filter(|(path, _)| component.is_match(path));
        let copies = manifests.map(|(path, text)| {
            let text =
                names.replace_all(str::from_utf8(text).unwrap(), format!("${{1}}c{number}-"));
            (
                component
                    .replace(path, format!("${{0}}c{number}-"))
                    .into_owned(),
                text.into_owned().into_bytes(),
            )
        });
        copies.collect::<Vec<_>>()
    };
    (1..10)
        .into_par_iter()
        .flat_map_iter(copy)
        .chain(payload.clone())
        .collect()
}

fn many_clusters(sandbox: &Sandbox) {
    let subset = |number: usize| {
        let chosen = CAPABILITIES
            .iter()
            .enumerate()
            .filter(|(bit, _)| number >> bit & 1 == 1);
        format!(
            "[{}]",
            chosen.map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
        )
    };
    let head = "version: 1\npayloads: [../from, ../to]\ncluster: {baseline: None}\n";
    let scenario = |subsets: &[String], check: &str| {
        format!(
            "{head}matrix: {{enable: [{}]}}\n{check}",
            subsets.join(", ")
        )
    };
    let subsets: Vec<String> = (0..100).map(subset).collect();
    for (kind, check) in [
        ("expectations", "expect: {noFindings: [refused-update]}"),
        ("snapshots", "snapshot: true"),
    ] {
        for (number, subset) in subsets.chunks(1).enumerate() {
            sandbox.write(&format!("{kind}/{number}.yaml"), scenario(subset, check));
        }
        sandbox.write(&format!("matrix/{kind}.yaml"), scenario(&subsets, check));
        sandbox.shell(&format!("cvosim test {kind} matrix --update"));
        let [one, files, matrix] = [
            format!("{kind}/99.yaml"),
            kind.into(),
            format!("matrix/{kind}.yaml"),
        ];
        let test = |path: &str| run(sandbox, &format!("cvosim test {path}"));
        let [one, files, matrix] = measure([&|| test(&one), &|| test(&files), &|| test(&matrix)]);
        report(&format!("100 scenarios with {kind}"), [files, one], "one");
        report(
            &format!("A matrix of 100 with {kind}"),
            [matrix, one],
            "one",
        );
    }
    for number in 0..10_000 {
        let capabilities = format!(
            "{{baselineCapabilitySet: None, additionalEnabledCapabilities: {}}}",
            subset(number)
        );
        let cluster = format!(
            "kind: ClusterVersion\nspec: {{clusterID: c{number}, capabilities: {capabilities}}}"
        );
        sandbox.write(&format!("fleet/{number}.yaml"), cluster);
    }
    let exposure = |flags: &str| {
        run(
            sandbox,
            &format!("cvosim exposure from to --fail-on never {flags}"),
        )
    };
    report(
        "`exposure --fleet`, 10,000 files",
        measure([&|| exposure("--fleet fleet"), &|| exposure("")]),
        "no fleet",
    );
}
