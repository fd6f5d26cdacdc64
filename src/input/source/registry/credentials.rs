//! Finds a login in the files that `oc` reads, in its order. No message here quotes a file or a helper.

use super::{Access, ImageName};
use crate::common::{Error, Result, files, limits};
use docker_credential::DockerCredential;
use serde_json::{Value, json};
use std::env;
use std::path::{Path, PathBuf};

pub struct Login {
    pub credential: DockerCredential,
    pub file: PathBuf,
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// The folder in a variable, or else under the home folder.
pub fn folder(name: &str, under_home: &str) -> Option<PathBuf> {
    variable(name).or_else(|| Some(env::home_dir()?.join(under_home)))
}

pub fn find(image: &ImageName, access: &Access) -> Result<Option<Login>> {
    if let Some(only) = &access.registry_config {
        return search(only, image);
    }
    let runtime = variable("XDG_RUNTIME_DIR")
        .map(|folder| folder.join("containers"))
        .or_else(runtime_folder);
    let usual = [
        runtime.map(|folder| folder.join("auth.json")),
        folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("containers/auth.json")),
        folder("DOCKER_CONFIG", ".docker").map(|folder| folder.join("config.json")),
        env::home_dir().map(|home| home.join(".dockercfg")),
    ];
    let paths = variable("REGISTRY_AUTH_FILE")
        .map_or_else(|| usual.into_iter().flatten().collect(), |only| vec![only]);
    paths
        .iter()
        .filter(|path| path.exists())
        .find_map(|path| search(path, image).transpose())
        .transpose()
}

#[cfg(unix)]
fn runtime_folder() -> Option<PathBuf> {
    use std::os::unix::fs::MetadataExt;
    Some(
        format!(
            "/run/containers/{}",
            std::fs::metadata("/proc/self").ok()?.uid()
        )
        .into(),
    )
}

#[cfg(not(unix))]
fn runtime_folder() -> Option<PathBuf> {
    None
}

fn search(path: &Path, image: &ImageName) -> Result<Option<Login>> {
    let config: Value = serde_json::from_str(&files::read_text(path, limits::SMALL_FILE)?)
        .map_err(|error| {
            Error::at(
                format!("{}:{}", path.display(), error.line()),
                "the credentials are not JSON",
            )
        })?;
    // The library matches hosts only, so it is handed just the entry that was chosen.
    let retrieve = |section: &str, entry: &Value| {
        let chosen = json!({ section: { &image.host: entry } }).to_string();
        docker_credential::get_credential_from_reader(chosen.as_bytes(), &image.host)
    };
    let login = |credential| {
        Some(Login {
            credential,
            file: path.into(),
        })
    };
    if let Some(helper) = config["credHelpers"]
        .get(&image.host)
        .filter(|helper| *helper != "")
    {
        return match retrieve("credHelpers", helper) {
            Ok(credential) => Ok(login(credential)),
            Err(docker_credential::CredentialRetrievalError::HelperFailure { stdout, .. })
                if stdout.contains("credentials not found") =>
            {
                Ok(None)
            }
            Err(_) => Err(Error::at(
                path.display(),
                format!("credential helper {helper} failed for {}", image.host),
            )),
        };
    }
    // `.dockercfg` is the `auths` map alone.
    let auths = config
        .get("auths")
        .unwrap_or(&config)
        .as_object()
        .into_iter()
        .flatten();
    let name = format!("{}/", image.name());
    let fitting = auths.filter_map(|(key, entry)| {
        let host = key
            .split_once("://")
            .and_then(|(_, url)| url.split('/').next());
        let key = host.unwrap_or(key).trim_end_matches('/');
        let key = if key == "index.docker.io" {
            "docker.io"
        } else {
            key
        };
        name.starts_with(&format!("{key}/"))
            .then_some((key, host.is_none(), secrets(entry)?))
    });
    let Some((key, _, entry)) = fitting.max_by_key(|&(key, is_exact, _)| (key.len(), is_exact))
    else {
        return Ok(None);
    };
    let unreadable = |_| {
        Error::at(
            path.display(),
            format!("the entry for {key} is not base64 of USER:PASSWORD"),
        )
    };
    retrieve("auths", &entry).map(login).map_err(unreadable)
}

/// Tools leave entries with only an email address, or with empty fields, which hold no login.
fn secrets(entry: &Value) -> Option<Value> {
    let mut fields = entry.as_object()?.clone();
    fields.retain(|name, value| {
        ["auth", "identitytoken", "username", "password"].contains(&name.as_str()) && *value != ""
    });
    (!fields.is_empty()).then(|| fields.into())
}
