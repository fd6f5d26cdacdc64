//! The HTML report in Chromium.

use crate::support::{CLEAN, Sandbox, tools};
use std::os::unix::fs::MetadataExt;

/// Runs `probe` in the page after its own script, and gives the strings that it passed to `say`.
fn in_browser(sandbox: &Sandbox, line: &str, probe: &str) -> Vec<String> {
    let page = sandbox.run(&format!("{line} -o html")).out;
    let helpers = "const said = [], say = (text) => said.push(String(text));
        const all = (selector) => [...document.querySelectorAll(selector)];
        const visible = () => all('.resource').filter((row) => row.checkVisibility()).map((row) => row.querySelector('.name').textContent);";
    let answer = "document.documentElement.textContent = encodeURIComponent(JSON.stringify(said));";
    sandbox.write(
        "page.html",
        format!("{page}<script>{helpers}\n{probe}\n{answer}</script>"),
    );
    let is_root = sandbox.path("page.html").metadata().unwrap().uid() == 0;
    let run = sandbox.shell(&format!(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=profile {} --dump-dom \"file://$PWD/page.html\"",
        if is_root { "--no-sandbox" } else { "" }
    ));
    let encoded = run
        .out
        .trim()
        .trim_end_matches("</html>")
        .rsplit('>')
        .next()
        .unwrap();
    serde_json::from_str(&percent_encoding::percent_decode_str(encoded).decode_utf8_lossy())
        .unwrap()
}

#[test]
fn the_page_can_be_searched_and_opened_by_keyboard_in_light_and_dark() {
    if !tools::have(&["chromium"]) {
        return;
    }
    let probe = "
        say(visible().length > 2);
        dispatchEvent(new KeyboardEvent('keydown', { key: '/' }));
        document.activeElement.value = 'LEADER-elect';
        document.activeElement.dispatchEvent(new Event('input'));
        say(visible());
        all('a.task.added')[0].click();
        dispatchEvent(new Event('hashchange'));
        say(`${document.activeElement.tagName} ${document.activeElement.parentElement.open} ${document.activeElement.checkVisibility()}`);
        for (const scheme of ['light', 'dark']) {
            document.documentElement.style.colorScheme = scheme;
            say(getComputedStyle(document.body).backgroundColor);
        }
        say(performance.getEntriesByType('resource').length + all('[src], link, a:not([href^=\"#\"])').length);";
    let expected = [
        "true",
        "deployment/openshift-dns/dns-operator",
        "SUMMARY true true",
        "rgb(246, 247, 249)",
        "rgb(15, 19, 25)",
        "0",
    ];
    assert_eq!(
        in_browser(&Sandbox::new(), &format!("diff {CLEAN}"), probe),
        expected
    );
}

#[test]
fn markup_in_a_manifest_is_shown_and_not_run() {
    if !tools::have(&["chromium"]) {
        return;
    }
    let probe = "say(document.title); say(all('.chain .link b')[0].textContent.slice(0, 18)); say(all('script').length);";
    let said = in_browser(
        &crate::untrusted_text::sandbox_with_markup(),
        "diff old new",
        probe,
    );
    assert_eq!(
        said,
        ["4.18.0 → 4.18.1 · cvosim", "configmap/<script>", "2"]
    );
}
