//! The reference registry, on loopback only.

use super::Sandbox;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

pub struct RealRegistry {
    pub host: String,
    process: Child,
}

impl RealRegistry {
    /// `more` continues the configuration after `http.addr`.
    pub fn start(sandbox: &Sandbox, more: &str) -> Self {
        let host = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .to_string();
        let config =
            "version: 0.1\nstorage: {filesystem: {rootdirectory: storage}}\nhttp:\n  addr: ";
        sandbox.write("registry.yaml", format!("{config}{host}\n{more}"));
        let mut command = sandbox.program("docker-registry");
        let process = command
            .args(["serve", "registry.yaml"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let registry = Self {
            host,
            process: process.unwrap(),
        };
        for _ in 0..1200 {
            if TcpStream::connect(&registry.host).is_ok() {
                return registry;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
        panic!("the registry did not start");
    }

    /// Returns the pull spec.
    pub fn push(&self, sandbox: &Sandbox, layout: &str, tag: &str, flags: &str) -> String {
        let image = format!("{}/ocp/release:{tag}", self.host);
        let copy = "skopeo --insecure-policy copy --quiet --dest-tls-verify=false";
        sandbox.shell(&format!(
            "{copy} {flags} oci:{layout}:release docker://{image}"
        ));
        image
    }
}

impl Drop for RealRegistry {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
