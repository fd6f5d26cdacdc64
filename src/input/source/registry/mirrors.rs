//! ImageDigestMirrorSets.

use super::{Access, ImageName, Reference};
use crate::common::yaml::{self, Value};
use crate::common::{Error, Result, files, limits};

/// Where to try, in order.
pub fn sources(image: &ImageName, access: &Access) -> Result<Vec<ImageName>> {
    let (Some(path), Reference::Digest(digest)) = (&access.idms_file, &image.reference) else {
        return Ok(vec![image.clone()]);
    };
    let place = path.display().to_string();
    let documents = yaml::read_stream(&files::read_text(path, limits::SMALL_FILE)?, &place)?;
    let objects = documents
        .iter()
        .flat_map(|document| document["items"].items().iter().chain([document]));
    let sets: Vec<&Value> = objects
        .filter(|object| object["kind"].text() == "ImageDigestMirrorSet")
        .collect();
    if sets.is_empty() {
        return Err(Error::at(place, "it holds no ImageDigestMirrorSet"));
    }
    let name = image.name();
    let (mut sources, mut contacts_source) = (Vec::new(), true);
    for rule in sets
        .iter()
        .flat_map(|set| set.at("spec.imageDigestMirrors").items())
    {
        let rest = name
            .strip_prefix(rule["source"].text())
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let Some(rest) = rest else { continue };
        contacts_source &= rule["mirrorSourcePolicy"].text() != "NeverContactSource";
        for mirror in rule["mirrors"].texts() {
            let parsed = ImageName::parse(&format!("{mirror}{rest}@{digest}"))?;
            sources.push(
                parsed.ok_or_else(|| {
                    Error::at(&place, format!("mirror `{mirror}` is not HOST/REPO"))
                })?,
            );
        }
    }
    sources.extend(contacts_source.then(|| image.clone()));
    Ok(sources)
}
