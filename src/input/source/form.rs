//! Recognises a payload on disk by its content.

use super::local_image::{self, Layout};
use super::reference::Reference;
use super::tree::Tree;
use super::{Access, Contents, METADATA, OWN_FOLDER, Origin, RELEASE_FOLDER, WHOLE_PAYLOAD_ADVICE};
use super::{dump, is_manifest_name, is_payload_file, split_path};
use crate::common::{Error, Result};
use std::collections::BTreeMap;
use std::path::Path;

/// How deep a payload may lie in wrapping folders.
const DEEPEST: usize = 10;

/// Where one folder fits several, the first counts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    ImageTree,
    Flat,
    OciLayout,
    /// `manifest.json`: a docker-archive or a `dir:` copy.
    Saved,
    Mirrored {
        folder: String,
        tag: String,
    },
}

pub fn read(path: &Path, tag: Option<&str>, access: &Access) -> Result<Contents> {
    let mut tree = open(path, 2)?;
    if path.is_dir() && !matches!(forms(&tree).get(""), Some(Form::ImageTree | Form::Flat)) {
        tree = open(path, DEEPEST)?;
    }
    let mut found = forms(&tree);
    if found.contains_key("") {
        found.retain(|root, _| root.is_empty());
    } else if found.keys().any(|root| root.contains("release-images/")) {
        // oc-mirror keeps extracts and catalogues beside the release images.
        found.retain(|root, _| root.contains("release-images/"));
    }
    if found.len() > 1 {
        let choices = found
            .keys()
            .map(|root| tree.display(root.trim_end_matches('/')));
        return Err(Error::several(
            format!("{} holds several payloads; give one", path.display()),
            choices,
        ));
    }
    let (root, form) = found.pop_first().ok_or_else(|| no_payload(path, &tree))?;
    match form {
        Form::ImageTree => read_folders(&tree, &root, &[OWN_FOLDER, RELEASE_FOLDER]),
        Form::Flat => read_folders(&tree, &root, &[""]),
        Form::OciLayout => local_image::read_oci(&tree, &root, tag, access),
        Form::Saved => local_image::read_saved(&tree, &root, tag, access),
        Form::Mirrored { folder, tag } => {
            Layout::Mirrored.read(&tree, &folder, &Reference::Tag(tag), access)
        }
    }
}

/// Whether a folder or archive has the shape of a payload.
pub fn holds_payload(path: &Path) -> bool {
    open(path, DEEPEST).is_ok_and(|tree| !forms(&tree).is_empty())
}

pub fn read_mirrored(
    folder: &Path,
    repository: &str,
    reference: &Reference,
    access: &Access,
) -> Result<Contents> {
    // A mirror holds every image of a release, so only the repository's own folder is listed.
    let own = format!("v2/{repository}/");
    let tree = if folder.join(&own).is_dir() {
        Tree::folder(&folder.join(&own), 2)?
    } else {
        open(folder, DEEPEST)?
    };
    let wrapped = tree
        .paths()
        .find_map(|path| Some(&path[..path.find(&format!("{own}manifests/"))? + own.len()]));
    if wrapped.is_none() && !folder.join(&own).is_dir() {
        return Err(Error::at(folder.join(own).display(), "no such folder")
            .help("give the mirror's folder with --dir"));
    }
    Layout::Mirrored.read(&tree, wrapped.unwrap_or_default(), reference, access)
}

fn open(path: &Path, depth: usize) -> Result<Tree> {
    if path.is_dir() {
        Tree::folder(path, depth)
    } else {
        Tree::archive(path)
    }
}

/// Each payload by its root, which is empty or ends in a slash.
fn forms(tree: &Tree) -> BTreeMap<String, Form> {
    let mut found: BTreeMap<String, Form> = BTreeMap::new();
    for path in tree.paths() {
        let (folder, name) = split_path(path);
        let (here, parent) = (&path[..path.len() - name.len()], split_path(folder).1);
        let above = &folder[..folder.len() - parent.len()];
        let in_mirror =
            parent == OWN_FOLDER && (above.starts_with("v2/") || above.contains("/v2/"));
        let (root, form) = match name {
            _ if parent == RELEASE_FOLDER => (above, Form::ImageTree),
            METADATA => (here, Form::Flat),
            "oci-layout" => (here, Form::OciLayout),
            "manifest.json" if parent != OWN_FOLDER => (here, Form::Saved),
            _ if in_mirror
                && !name.starts_with("sha256")
                && !is_manifest_name(name)
                && !name.starts_with('.') =>
            {
                (
                    path,
                    Form::Mirrored {
                        folder: above.into(),
                        tag: name.into(),
                    },
                )
            }
            _ => continue,
        };
        if found.get(root).is_none_or(|other| form < *other) {
            found.insert(root.into(), form);
        }
    }
    found
}

fn read_folders(tree: &Tree, root: &str, folders: &[&str]) -> Result<Contents> {
    let inside = || {
        tree.paths()
            .filter_map(|path| Some((path, split_path(path.strip_prefix(root)?))))
    };
    let wanted =
        inside().filter(|(_, (folder, name))| folders.contains(folder) && is_payload_file(name));
    let files = tree.read_files(wanted.map(|(path, _)| path).collect())?;
    let files = files
        .into_iter()
        .map(|(path, bytes)| (path[root.len()..].into(), bytes));
    let flat = !folders.contains(&OWN_FOLDER);
    let mut contents = Contents::from_image_paths(
        Origin {
            flat,
            ..Origin::default()
        },
        &tree.display(root),
        files,
    );
    if !flat && inside().any(|(_, (folder, _))| folder == OWN_FOLDER) {
        contents.own.get_or_insert_default();
    }
    Ok(contents)
}

fn no_payload(path: &Path, tree: &Tree) -> Error {
    let error = Error::at(
        path.display(),
        "no payload here: found no release-manifests/, release-metadata or image",
    );
    if tree
        .paths()
        .any(|path| dump::position(path) != dump::Position::Loose)
    {
        return error.help("a must-gather or an Insights archive goes after --cluster");
    }
    if tree.paths().any(|path| path.contains("working-dir/")) {
        return error.help("for oc-mirror, give its working-dir/, which holds release-images/");
    }
    if tree
        .paths()
        .any(|path| !path.contains('/') && is_manifest_name(path))
    {
        return error
            .help("`oc adm release extract --credentials-requests` leaves release-metadata out, and is no payload")
            .help("one operator's manifests go on top of a payload, with --overlay TAG=DIR")
            .help(WHOLE_PAYLOAD_ADVICE);
    }
    error.help(WHOLE_PAYLOAD_ADVICE)
}
