//! Packs files as archives and images.

use super::{Files, files_in, project};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::io::Write;

pub const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

pub fn digest(bytes: &[u8]) -> String {
    format!(
        "sha256:{}",
        Sha256::digest(bytes)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    )
}

/// A file whose content starts `-> ` is a symbolic link.
pub fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o644);
        if let Some(target) = content.strip_prefix(b"-> ") {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_size(0);
            archive
                .append_link(&mut header, path, str::from_utf8(target).unwrap())
                .unwrap();
        } else {
            header.set_size(content.len() as u64);
            archive
                .append_data(&mut header, path, content.as_slice())
                .unwrap();
        }
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, content) in files {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(path, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn under(folder: &str, files: &Files) -> Files {
    files
        .iter()
        .map(|(path, content)| (format!("{folder}/{path}"), content.clone()))
        .collect()
}

pub fn sample(name: &str) -> Files {
    files_in(&project().join("payloads").join(name))
}

#[derive(Clone, Default)]
pub struct Image {
    /// By digest; manifests too.
    pub blobs: Files,
    /// Of the manifest or index at the top.
    pub digest: String,
    /// Lowest first.
    pub layers: Vec<String>,
}

impl Image {
    /// As a release is built: a base, the operator's own manifests, and everyone else's.
    pub fn of(payload: &Files) -> Self {
        let folder = |name: &str| {
            payload
                .clone()
                .into_iter()
                .filter(|(path, _)| path.starts_with(name))
                .collect()
        };
        let base = Files::from([("usr/bin/operator".into(), b"a program".into())]);
        Self::of_layers(
            &[base, folder("manifests/"), folder("release-manifests/")],
            gzip,
        )
    }

    pub fn of_layers(layers: &[Files], compress: fn(&[u8]) -> Vec<u8>) -> Self {
        let mut image = Self::default();
        let tars: Vec<_> = layers.iter().map(tar).collect();
        let layer = "application/vnd.oci.image.layer.v1.tar+gzip";
        let layers: Vec<_> = tars
            .iter()
            .map(|tar| image.store(layer, compress(tar)))
            .collect();
        image.layers = layers
            .iter()
            .map(|layer| layer["digest"].as_str().unwrap().into())
            .collect();
        let config = json!({
            "architecture": "amd64",
            "os": "linux",
            "config": { "Labels": { "io.openshift.release.base-image-digest": image.layers[0] } },
            "rootfs": { "type": "layers", "diff_ids": tars.iter().map(|tar| digest(tar)).collect::<Vec<_>>() },
        });
        let config = image.store(
            "application/vnd.oci.image.config.v1+json",
            config.to_string().into(),
        );
        image.top(&json!({ "schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": layers }))
    }

    /// An index of images, each for one Linux architecture.
    pub fn index(members: &[(&str, &Self)]) -> Self {
        let mut index = Self::default();
        let mut entry = |&(architecture, member): &(&str, &Self)| {
            index.blobs.extend(member.blobs.clone());
            let mut entry = member.descriptor();
            entry["platform"] = json!({ "os": "linux", "architecture": architecture });
            entry
        };
        let entries: Vec<_> = members.iter().map(&mut entry).collect();
        index.top(&json!({ "schemaVersion": 2, "manifests": entries }))
    }

    fn store(&mut self, media_type: &str, bytes: Vec<u8>) -> Value {
        let descriptor =
            json!({ "mediaType": media_type, "digest": digest(&bytes), "size": bytes.len() });
        self.blobs.insert(digest(&bytes), bytes);
        descriptor
    }

    fn top(mut self, manifest: &Value) -> Self {
        self.digest = self.store(MANIFEST, manifest.to_string().into())["digest"]
            .as_str()
            .unwrap()
            .into();
        self
    }

    fn descriptor(&self) -> Value {
        json!({ "mediaType": MANIFEST, "digest": self.digest, "size": self.blobs[&self.digest].len() })
    }

    fn blobs_named(&self, name: impl Fn(&str) -> String) -> Files {
        self.blobs
            .iter()
            .map(|(digest, bytes)| (name(&digest["sha256:".len()..]), bytes.clone()))
            .collect()
    }

    /// Tagged `release`.
    pub fn oci_layout(&self) -> Files {
        let mut entry = self.descriptor();
        entry["annotations"] = json!({ "org.opencontainers.image.ref.name": "release" });
        let mut files = self.blobs_named(|hex| format!("blobs/sha256/{hex}"));
        files.insert(
            "index.json".into(),
            json!({ "schemaVersion": 2, "manifests": [entry] })
                .to_string()
                .into(),
        );
        files.insert(
            "oci-layout".into(),
            br#"{"imageLayoutVersion": "1.0.0"}"#.into(),
        );
        files
    }

    /// As `oc adm release mirror --to-dir` leaves `file://ocp/release:new`. `separator` is `-` on Windows.
    pub fn mirror(&self, separator: char) -> Files {
        let mut files = self.blobs_named(|hex| format!("blobs/sha256{separator}{hex}"));
        let name = self.digest.replace(':', &separator.to_string());
        files.insert(
            format!("manifests/{name}"),
            self.blobs[&self.digest].clone(),
        );
        files.insert("manifests/new".into(), format!("-> {name}").into());
        under("v2/ocp/release", &files)
    }
}
