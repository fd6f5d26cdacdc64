//! A manifest's text stays text, and secrets stay unseen.

use crate::support::{Sandbox, manifest, tools};

pub const MARKUP: &str =
    "<script>document.title='run'</script>`|\"]; x -> y [\"'$(x)*_@team\u{1b}[31m\u{202e}";

/// Names, values, annotations and a file name that hold markup, in changes and in findings.
pub fn sandbox_with_markup() -> Sandbox {
    let sandbox = Sandbox::new();
    let (head, quoted) = (
        format!("v1 ConfigMap default/{MARKUP}"),
        serde_json::Value::from(MARKUP),
    );
    let unknown = manifest(
        "v1 ConfigMap default/other",
        &[&format!("capability={MARKUP}")],
        "",
    );
    sandbox.update(
        &[("50_a_00", manifest(&head, &[], "data: {key: plain}"))],
        &[
            (
                "50_a_00",
                manifest(
                    &head,
                    &["capability=Console"],
                    &format!("data: {{key: {quoted}, {quoted}: x}}"),
                ),
            ),
            (&MARKUP.replace('/', ""), unknown),
        ],
    );
    sandbox
}

#[test]
fn no_format_holds_a_terminal_escape() {
    let sandbox = sandbox_with_markup();
    let diffs = ["text", "json", "markdown", "html", "sarif", "junit"]
        .map(|name| format!("diff old new -v -o {name}"));
    let plans = ["text", "dot", "mermaid"].map(|name| format!("plan new -v -o {name}"));
    let others = ["lint new", "exposure old new", "explain Console old new"].map(Into::into);
    for line in diffs.into_iter().chain(plans).chain(others) {
        sandbox
            .run(&line)
            .says("script")
            .never_says("\x1b")
            .never_says("\u{202e}");
    }
    sandbox
        .run(&format!("explain {}", "a\x1b[31m"))
        .refuses("a\\u{1b}[31m");
}

#[test]
fn json_gives_the_text_back_whole() {
    assert_eq!(
        sandbox_with_markup().json("diff old new")["resources"][0]["id"],
        format!("/ConfigMap/default/{MARKUP}")
    );
}

#[test]
fn markup_is_escaped() {
    let sandbox = sandbox_with_markup();
    sandbox
        .run("diff old new -o junit")
        .says("&lt;script&gt;")
        .never_says("<script");
    assert_eq!(
        sandbox
            .run("diff old new -o html")
            .out
            .matches("<script")
            .count(),
        1,
        "only the page's own"
    );
    let markdown = sandbox
        .run("diff old new -o markdown")
        .says("&lt;script&gt;");
    markdown
        .never_says("<script")
        .never_says("`")
        .never_says("|")
        .never_says("@team")
        .never_says("*_");
    for graph in ["dot", "mermaid"] {
        let graph = sandbox
            .run(&format!("plan new -o {graph}"))
            .never_says("<script")
            .out;
        let node = graph
            .lines()
            .find(|line| line.contains("document.title"))
            .unwrap();
        assert_eq!(
            node.split("fillcolor")
                .next()
                .unwrap()
                .replace("\\\"", "")
                .matches('"')
                .count(),
            2,
            "{node}"
        );
    }
}

#[test]
fn graphviz_draws_a_file_name_as_text() {
    if tools::have(&["dot"]) {
        let picture = sandbox_with_markup().shell("cvosim plan new -o dot | dot -Tsvg");
        assert_eq!(picture.err, "");
        picture
            .says("&lt;script&gt;document.title")
            .never_says("<title>y</title>");
    }
}

#[test]
fn a_secrets_data_is_never_printed() {
    let sandbox = Sandbox::new();
    let secret = |annotations: &[&str], word: &str| {
        let applied = format!("kubectl.kubernetes.io/last-applied-configuration={word}");
        let body =
            format!("immutable: true\nstringData: {{password: {word}}}\ndata:\n  token: {word}");
        manifest(
            "v1 Secret default/login",
            &[annotations, &[&applied]].concat(),
            &body,
        )
    };
    let one_line =
        r#"{"kind": "Secret", "metadata": {"name": "bare"}, "data": {"key": "hunter3"}}"#;
    let new = [
        ("50_a_00", secret(&["capability=Console"], "hunter2")),
        ("50_a_01", one_line.into()),
    ];
    sandbox.update(&[("50_a_00", secret(&[], "hunter1"))], &new);
    sandbox.write("live.yaml", secret(&[], "hunter4"));
    sandbox.write(
        "scenarios/s.yaml",
        "{version: 1, payloads: [../old, ../new], live: [../live.yaml], snapshot: true}",
    );
    let diffs = ["text", "json", "markdown", "html", "sarif", "junit"]
        .map(|name| format!("diff old new -o {name}"));
    let others = [
        "lint new --from old",
        "explain secret/login old new",
        "drift new live.yaml",
        "drift new live.yaml -o json",
    ];
    for line in diffs.into_iter().chain(others.map(Into::into)) {
        sandbox
            .run(&format!("{line} -v"))
            .says("login")
            .never_says("hunter");
    }
    sandbox
        .run("explain secret/bare new")
        .says("bare")
        .never_says("hunter");
    sandbox.run("test --update").exits(0);
    assert!(
        sandbox
            .read("scenarios/s.snap")
            .contains("stringData.password")
    );
    assert!(!sandbox.read("scenarios/s.snap").contains("hunter"));
}

#[test]
fn an_install_config_is_never_quoted() {
    let sandbox = Sandbox::new();
    for broken in [
        "pullSecret: 'hunter2",
        "pullSecret: {hunter2: [}",
        "capabilities: hunter2",
        "featureSet: [hunter2]",
    ] {
        sandbox.write(
            "install-config.yaml",
            format!("baseDomain: example.com\n{broken}\n"),
        );
        let run = sandbox.run("plan payloads/clean/4.18.1 --cluster install-config.yaml");
        run.refuses("install-config.yaml:").never_says("hunter2");
    }
    sandbox
        .run("plan user:hunter2@127.0.0.1:1/a:b")
        .refuses("cannot hold a password")
        .never_says("hunter2");
}

#[test]
fn a_secrets_dropped_key_is_shown_without_its_value() {
    let sandbox = Sandbox::new();
    let secret = |body| {
        [(
            "50_a_00",
            manifest("v1 Secret default/login", &["create-only=true"], body),
        )]
    };
    for old in [
        "data:\n  dropped: hunter1\n  kept: x",
        "data: {\n  kept: x, other: hunter1, dropped: hunter2}",
    ] {
        sandbox.update(&secret(old), &secret("data: {kept: x}"));
        sandbox
            .run("lint new --from old -v")
            .says("stale-key")
            .says("dropped")
            .never_says("hunter");
    }
}
