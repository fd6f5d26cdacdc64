//! Against the reference registry, skopeo and `oc`, all on loopback.

use crate::forms::{assert_is_the_sample, diff_to};
use crate::support::image::{Image, sample};
use crate::support::real_registry::RealRegistry;
use crate::support::{Sandbox, tools};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::io::{Read, Write};
use std::sync::Arc;

fn sandbox_with_layout() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "layout",
        &Image::of(&sample("carve-out/4.14.0")).oci_layout(),
    );
    sandbox
}

/// Makes each form that skopeo and `oc` can from an OCI layout, and gives the arguments that name them.
pub fn whole_forms(sandbox: &Sandbox, registry: &RealRegistry, layout: &str) -> Vec<String> {
    let (oci, docker) = (
        registry.push(sandbox, layout, "oci", ""),
        registry.push(sandbox, layout, "docker", "-f v2s2"),
    );
    let copies = [
        "dir:copy",
        "oci-archive:oci.tar",
        "docker-archive:saved.tar:example/release:new",
    ];
    for copy in copies {
        sandbox.shell(&format!(
            "skopeo --insecure-policy copy --quiet oci:{layout}:release {copy}"
        ));
    }
    sandbox.shell(&format!(
        "gzip -1 < saved.tar > saved.tar.gz
        mkdir -p p/manifests p/release-manifests
        oc image extract --insecure {docker} --path /manifests/:p/manifests --path /release-manifests/:p/release-manifests
        oc image mirror --insecure --dir mirror {docker} file://ocp/release:new"
    ));
    let on_disk = [
        "copy",
        "saved.tar",
        "saved.tar.gz",
        "p",
        "mirror",
        "file://ocp/release:new --dir mirror",
    ];
    let pulled = [oci, docker].map(|image| format!("{image} --insecure"));
    copies
        .into_iter()
        .chain(on_disk)
        .map(Into::into)
        .chain(pulled)
        .collect()
}

#[test]
fn what_skopeo_and_oc_make_is_read() {
    if !tools::have(&["docker-registry", "skopeo", "oc"]) {
        return;
    }
    let sandbox = sandbox_with_layout();
    let registry = RealRegistry::start(&sandbox, "");
    whole_forms(&sandbox, &registry, "layout")
        .iter()
        .for_each(|target| assert_is_the_sample(&sandbox, target));
    sandbox
        .run(&format!(
            "plan {}/ocp/release:missing --insecure",
            registry.host
        ))
        .refuses("`missing` not found");
    sandbox.shell(&format!(
        "oc adm release extract --insecure --to flat {}/ocp/release:docker",
        registry.host
    ));
    sandbox
        .run(&diff_to("flat"))
        .says("lacks manifests/")
        .says("+ ImageRegistry");
}

#[test]
fn a_password_is_asked_for() {
    if !tools::have(&["docker-registry", "skopeo"]) {
        return;
    }
    let sandbox = sandbox_with_layout();
    sandbox.write(
        "htpasswd",
        "reader:$2y$04$EMDEQN1uUAzB6SwrByZoJ.1CM1P4xbEvefMYR0mMLYbY5OLl90I3.\n",
    );
    let registry = RealRegistry::start(&sandbox, "auth: {htpasswd: {realm: test, path: htpasswd}}");
    let image = registry.push(&sandbox, "layout", "new", "--dest-creds reader:s3cr3t-pass");
    let plan = format!("plan {image} --insecure");
    sandbox.run(&plan).refuses("no credentials were found");
    sandbox.shell(&format!(
        "mkdir run && skopeo login --tls-verify=false -u reader -p s3cr3t-pass {}",
        registry.host
    ));
    assert_is_the_sample(&sandbox, &format!("{image} --insecure"));
    let [right, wrong] = ["reader:s3cr3t-pass", "reader:s3cr3t-oops"].map(crate::registry::encoded);
    sandbox.edit("run/containers/auth.json", &right, &wrong);
    sandbox
        .run(&plan)
        .refuses("refused the login")
        .never_says("s3cr3t")
        .never_says(&wrong);
}

#[test]
fn tls_is_verified() {
    if !tools::have(&["docker-registry", "skopeo", "openssl"]) {
        return;
    }
    let sandbox = sandbox_with_layout();
    sandbox.shell(
        "make() { name=$1; shift; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \\
            -subj /CN=$name -keyout $name.key -out $name.pem \"$@\"; }
        make own -addext subjectAltName=IP:127.0.0.1
        make misnamed -addext subjectAltName=DNS:other.example
        make signed -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -CA own.pem -CAkey own.key",
    );
    let serve = |name: &str| {
        let registry = RealRegistry::start(
            &sandbox,
            &format!("  tls: {{certificate: {name}.pem, key: {name}.key}}"),
        );
        (registry.push(&sandbox, "layout", "new", ""), registry)
    };
    // A self-signed certificate is marked as a CA, and Go takes it from a server all the same.
    for name in ["signed", "own"] {
        let (image, _registry) = serve(name);
        assert_is_the_sample(
            &sandbox,
            &format!("{image} --certificate-authority own.pem --cache-dir {name}"),
        );
        assert_is_the_sample(&sandbox, &format!("{image} --insecure"));
        sandbox
            .run(&format!("plan {image}"))
            .refuses("no trusted TLS connection");
        sandbox
            .run(&format!(
                "plan {image} --certificate-authority misnamed.pem"
            ))
            .refuses("no trusted TLS connection");
        sandbox
            .run(&format!("plan {image} --certificate-authority own.key"))
            .refuses("holds no PEM certificate");
    }
    let (image, _registry) = serve("misnamed");
    sandbox
        .run(&format!(
            "plan {image} --certificate-authority misnamed.pem"
        ))
        .refuses("not valid for name");
}

#[test]
fn a_registry_that_spoke_tls_gets_no_login_over_http() {
    if !tools::have(&["openssl"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.shell(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout key -out cert",
    );
    let certificate = CertificateDer::from_pem_file(sandbox.path("cert")).unwrap();
    let key = PrivateKeyDer::from_pem_file(sandbox.path("key")).unwrap();
    #[allow(deprecated, reason = "it is the one that the product builds")]
    let config = rustls::ServerConfig::builder_with_provider(Arc::new(
        rustls::crypto::ring::default_provider(),
    ));
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let connection = rustls::ServerConnection::new(Arc::new(
        config.with_single_cert(vec![certificate], key).unwrap(),
    ));

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (host, (first_bytes, seen)) = (
        listener.local_addr().unwrap().to_string(),
        std::sync::mpsc::channel(),
    );
    // It asks for a login over TLS, and hangs up on all that follows.
    std::thread::spawn(move || {
        let mut tls = rustls::StreamOwned::new(connection.unwrap(), listener.accept().unwrap().0);
        assert!(tls.read(&mut [0; 4096]).unwrap() > 0);
        tls.write_all(b"HTTP/1.1 401 X\r\nwww-authenticate: Basic\r\nconnection: close\r\ncontent-length: 0\r\n\r\n")
            .unwrap();
        for mut stream in listener.incoming().flatten() {
            let mut start = [0];
            stream.read_exact(&mut start).unwrap();
            first_bytes.send(start[0]).unwrap();
        }
    });
    let auths = serde_json::json!({ "auths": { &host: { "auth": crate::registry::encoded("reader:hunter2") } } });
    sandbox.write("secret.json", auths.to_string());
    sandbox
        .run(&format!("plan {host}/a:b --insecure -a secret.json"))
        .exits(3);
    const HANDSHAKE: u8 = 22;
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), [HANDSHAKE; 4]);
}
