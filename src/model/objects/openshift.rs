//! Namespaces, ConfigMaps, ClusterOperators and CredentialsRequests.

use super::{Field, Reference, View};
use crate::common::resource::{Kind, kind};
use crate::input::payload::Manifest;

/// This is a Namespace.
pub struct Namespace<'a>(pub &'a Manifest);

impl<'a> View<'a> for Namespace<'a> {
    const KINDS: &'static [Kind] = &[kind::NAMESPACE];

    fn new(manifest: &'a Manifest) -> Self {
        Self(manifest)
    }
}

impl<'a> Namespace<'a> {
    pub fn label(&self, key: &str) -> Field<'a> {
        Field::of(self.0, "metadata.labels").key(key)
    }

    pub fn annotation(&self, key: &str) -> Field<'a> {
        Field::of(self.0, "metadata.annotations").key(key)
    }

    /// Says whether it has a run level, which exempts its pods from SecurityContextConstraints.
    pub fn has_run_level(&self) -> bool {
        !self.label("openshift.io/run-level").is_empty()
    }
}

/// This is a ConfigMap.
pub struct ConfigMap<'a>(pub &'a Manifest);

impl<'a> View<'a> for ConfigMap<'a> {
    const KINDS: &'static [Kind] = &[kind::CONFIG_MAP];

    fn new(manifest: &'a Manifest) -> Self {
        Self(manifest)
    }
}

impl<'a> ConfigMap<'a> {
    /// Returns a field for each key of `data`.
    pub fn data(&self) -> Vec<Field<'a>> {
        Field::of(self.0, "data").entries()
    }
}

/// This is a ClusterOperator.
pub struct ClusterOperator<'a>(pub &'a Manifest);

impl<'a> View<'a> for ClusterOperator<'a> {
    const KINDS: &'static [Kind] = &[kind::CLUSTER_OPERATOR];

    fn new(manifest: &'a Manifest) -> Self {
        Self(manifest)
    }
}

impl<'a> ClusterOperator<'a> {
    /// Returns the list of versions that the live object must report.
    pub fn versions(&self) -> Field<'a> {
        Field::of(self.0, "status.versions")
    }

    /// Returns the objects that must-gather collects for this component.
    pub fn related_objects(&self) -> Vec<RelatedObject<'a>> {
        let entries = self.0.object.at("status.relatedObjects").items().iter();
        entries
            .map(|entry| RelatedObject {
                group: entry["group"].text(),
                resource: entry["resource"].text(),
                name: entry["name"].text(),
            })
            .collect()
    }
}

/// This is one entry of a ClusterOperator's `status.relatedObjects`.
pub struct RelatedObject<'a> {
    pub group: &'a str,
    pub resource: &'a str,
    /// This is empty if the entry stands for every object of the resource.
    pub name: &'a str,
}

/// This is a CredentialsRequest.
pub struct CredentialsRequest<'a>(pub &'a Manifest);

impl<'a> View<'a> for CredentialsRequest<'a> {
    const KINDS: &'static [Kind] = &[kind::CREDENTIALS_REQUEST];

    fn new(manifest: &'a Manifest) -> Self {
        Self(manifest)
    }
}

impl<'a> CredentialsRequest<'a> {
    /// Returns the Secret that the credentials are written to.
    pub fn secret(&self) -> Reference<'a> {
        let namespace = self.secret_namespace().id.name;
        Reference::by_name(
            kind::SECRET,
            &namespace,
            Field::of(self.0, "spec.secretRef.name"),
        )
    }

    /// Returns the Namespace of that Secret.
    pub fn secret_namespace(&self) -> Reference<'a> {
        Reference::by_name(
            kind::NAMESPACE,
            "",
            Field::of(self.0, "spec.secretRef.namespace"),
        )
    }
}
