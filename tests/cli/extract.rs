use crate::support::{Sandbox, files_in};

const UPDATE: &str =
    "extract payloads/carve-out/4.14.0 --from payloads/carve-out/4.13.0 --baseline None";

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    files_in(&sandbox.path(folder)).into_keys().collect()
}

#[test]
fn an_update_gets_the_credentials_of_what_it_turns_on() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{UPDATE} --credentials-requests --to update"))
        .exits(0)
        .says("ImageRegistry");
    assert_eq!(
        names(&sandbox, "update"),
        ["0000_50_image-registry_01_credentials.yaml"]
    );
    sandbox
        .run(
            "extract payloads/carve-out/4.14.0 --baseline None --credentials-requests --to install",
        )
        .exits(0);
    assert!(names(&sandbox, "install").is_empty());
}

#[test]
fn only_an_untouched_extract_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{UPDATE} --to out")).exits(0);
    assert!(names(&sandbox, "out").len() > 5);
    sandbox
        .run(&format!("{UPDATE} --to out --credentials-requests"))
        .exits(0);
    let [only] = &names(&sandbox, "out")[..] else {
        panic!("the earlier files stayed")
    };
    sandbox.edit(&format!("out/{only}"), "kind:", "# edited\nkind:");
    sandbox.write("other/notes.txt", "mine");
    for folder in ["out", "other"] {
        let before = files_in(&sandbox.path(folder));
        sandbox
            .run(&format!("{UPDATE} --to {folder}"))
            .refuses("it holds other files");
        assert_eq!(files_in(&sandbox.path(folder)), before);
    }
}

#[test]
fn bad_input_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{UPDATE} --enable Nonsense --to out"))
        .refuses("not a capability");
    assert!(!sandbox.path("out").exists());
}
