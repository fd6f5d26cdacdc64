//! What a field is, told from its name and from the fields around it.

use super::names;
use super::shapes::JSON_IN_BASE64;
use crate::common::yaml::{Data, FieldPath, Segment, Value};

const LAST_APPLIED: &str = "last-applied-configuration";

/// The keys of a Secret's metadata under which no data can be.
const OPEN_METADATA: [&str; 14] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "generation",
    "labels",
    "managedFields",
    "name",
    "namespace",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// The sorts of field, from the most open to the most secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// It explains or checks something, so a password in it is an example or a pattern.
    Documentation,
    /// It is part of a CRD or a tutorial, where a name such as `password` holds no credential.
    Schema,
    Ordinary,
    /// It is a `tls` map, such as a Route's, whose `key` is a private key.
    Tls,
    /// It is a proxy's address, which may have a password and no scheme.
    Proxy,
    SecretMetadata,
    /// It is a Secret's annotations, or one of them. Tools keep copies of the Secret there.
    SecretAnnotation,
    /// Its name says that it holds a credential.
    Credential,
    /// All of it is secret.
    SecretData,
}

impl Field {
    /// Tells what the field at `path` of `object` is. `value` is what the field holds.
    ///
    /// An index in `path` may have shifted, so several fields can be meant. Those that hold
    /// `value` come first, then those that hold anything, and among them the most secret wins.
    pub fn at(object: &Value, path: &FieldPath, value: &Value) -> Self {
        let mut reached = Vec::new();
        Self::Ordinary.follow(object, &path.0, &mut reached);
        let exact = reached.iter().filter(|(_, found)| *found == value);
        let present = reached.iter().filter(|(_, found)| !found.is_null());
        most_secret(exact)
            .or_else(|| most_secret(present))
            .or_else(|| most_secret(reached.iter()))
            .unwrap_or(Self::SecretData)
    }

    /// Collects each field that `path` may mean. An index may be that of the other side of a
    /// change, so the items near it are tried too.
    fn follow<'a>(self, value: &'a Value, path: &[Segment], reached: &mut Vec<(Self, &'a Value)>) {
        const NEAR: usize = 16;
        const MOST_TRIED: usize = 1024;
        let Some((step, rest)) = path.split_first() else {
            return reached.push((self, value));
        };
        let items = value.items();
        let indexes = match step {
            Segment::Key(key) => {
                return self.of_key(value, key).follow(&value[key], rest, reached);
            }
            Segment::Item { key, value: name } => {
                let found = items.iter().position(|item| has_text(&item[key], name));
                found.map_or(0..0, |index| index..index + 1)
            }
            Segment::Index(index) if reached.len() < MOST_TRIED => {
                index.saturating_sub(NEAR)..items.len().min(index + NEAR)
            }
            Segment::Index(index) => *index..items.len().min(index + 1),
        };
        if indexes.is_empty() {
            return self.follow(&value[""], rest, reached);
        }
        for index in indexes {
            let item = self.of_item(value, index);
            item.follow(&items[index], rest, reached);
        }
    }

    /// Tells what the field `key` of `map` is, where `self` is what `map` is.
    pub fn of_key(self, map: &Value, key: &str) -> Self {
        match (self, key) {
            (Self::SecretData, _) => self,
            (Self::Schema, "description" | "message" | "pattern" | "rule") => Self::Documentation,
            (Self::Documentation | Self::Schema, _) => Self::Schema,
            (Self::SecretMetadata, "annotations") => Self::SecretAnnotation,
            (Self::SecretMetadata, _) if OPEN_METADATA.contains(&key) => Self::Ordinary,
            (Self::SecretMetadata, _) => Self::SecretData,
            (Self::SecretAnnotation, _) if map[key].is_map() => Self::SecretData,
            (Self::SecretAnnotation, _) if names::is_credential(key) => Self::SecretData,
            (Self::SecretAnnotation, _) if key.ends_with(LAST_APPLIED) => Self::SecretData,
            (Self::SecretAnnotation, _) => self,
            (Self::Tls, "key") => Self::Credential,
            _ => Self::by_kind(map, key).unwrap_or_else(|| Self::by_name(map, key)),
        }
    }

    /// The API version is not asked for, since a mistyped one makes no data less secret.
    fn by_kind(object: &Value, key: &str) -> Option<Self> {
        match (object["kind"].as_str()?, key) {
            ("CustomResourceDefinition" | "ConsoleQuickStart", "spec") => Some(Self::Schema),
            ("OAuthClient", "secret" | "additionalSecrets") => Some(Self::SecretData),
            ("SecretList", "items") => Some(Self::SecretData),
            _ if !is_secret(object) => None,
            (_, "apiVersion" | "kind" | "type") => Some(Self::Ordinary),
            (_, "metadata") => Some(Self::SecretMetadata),
            _ => Some(Self::SecretData),
        }
    }

    fn by_name(map: &Value, key: &str) -> Self {
        // A variable or a parameter has its name beside its value.
        let name = match key {
            "stringData" | "auths" => return Self::SecretData,
            "tls" => return Self::Tls,
            "value" => map["name"].text(),
            _ => key,
        };
        if names::is_credential(name) {
            Self::Credential
        } else if names::is_proxy(name) {
            Self::Proxy
        } else {
            Self::Ordinary
        }
    }

    /// Tells what an item of `list` is, where `self` is what `list` is.
    pub fn of_item(self, list: &Value, index: usize) -> Self {
        let items = list.items();
        let follows_flag = self == Self::Ordinary
            && index > 0
            && names::is_credential_flag(items[index - 1].text())
            && !items[index].text().starts_with('-');
        if follows_flag { Self::Credential } else { self }
    }

    /// Whether the whole of a scalar in this field is hidden.
    pub fn is_credential(self, scalar: &Value) -> bool {
        match (self, &scalar.data) {
            (_, Data::Null | Data::Bool(_)) => false,
            (Self::SecretData, _) => !scalar.is_empty(),
            (Self::Credential, _) => names::may_be_credential(&scalar.to_string()),
            (Self::SecretAnnotation, Data::Text(text)) => may_be_copy_of_object(text),
            _ => false,
        }
    }
}

fn most_secret<'a>(reached: impl Iterator<Item = &'a (Field, &'a Value)>) -> Option<Field> {
    reached.map(|(field, _)| *field).max()
}

fn has_text(value: &Value, text: &str) -> bool {
    match value.as_str() {
        Some(own) => own == text,
        None => value.as_int().is_some_and(|own| text.parse() == Ok(own)),
    }
}

/// A reference to a Secret has its kind too, but none of these keys.
fn is_secret(object: &Value) -> bool {
    object["kind"].text().eq_ignore_ascii_case("Secret")
        && ["metadata", "data", "stringData"]
            .iter()
            .any(|key| object.get(key).is_some())
}

/// A copy is JSON, YAML, or one of them encoded as a long word.
fn may_be_copy_of_object(text: &str) -> bool {
    const LONGEST_PLAIN_WORD: usize = 80;
    text.contains('{')
        || text.contains("data:")
        || text.contains("Data:")
        || text.starts_with(JSON_IN_BASE64)
        || text
            .split_whitespace()
            .any(|word| word.len() > LONGEST_PLAIN_WORD && !word.contains("://"))
}
