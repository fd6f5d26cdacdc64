//! The forms that Kubernetes demands of names, keys and label values.

/// A form of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// One part of a DNS name (RFC 1123).
    DnsLabel,
    /// One part of a DNS name that starts with a letter (RFC 1035).
    LetterLabel,
    /// A DNS name (RFC 1123).
    Subdomain,
    /// Anything that can be one part of a URL's path.
    PathSegment,
    /// A label's key: a name, with or without a DNS name and a slash before it.
    QualifiedName,
    /// As [`Self::QualifiedName`], in any letter case.
    AnnotationKey,
    LabelValue,
    /// A key of a ConfigMap or Secret.
    DataKey,
    PortName,
    HttpHeader,
    /// The name of an environment variable before Kubernetes 1.32.
    StrictVariable,
    /// The name of an environment variable since.
    Variable,
}

impl Syntax {
    /// The rule that the text breaks, as the end of a sentence. None if the text has this form.
    pub fn broken_by(self, text: &str) -> Option<String> {
        if !self.matches(text) {
            return Some(self.rule().into());
        }
        match (self, text.split_once('/')) {
            (Self::QualifiedName | Self::AnnotationKey, Some((prefix, name))) => {
                let is_too_long = prefix.len() > 253 || name.len() > 63;
                is_too_long.then(|| {
                    "must have at most 253 characters before the `/`, and 63 after it".into()
                })
            }
            _ => (text.len() > self.longest())
                .then(|| format!("must have at most {} characters", self.longest())),
        }
    }

    pub fn allows(self, text: &str) -> bool {
        self.broken_by(text).is_none()
    }

    fn longest(self) -> usize {
        match self {
            Self::PortName => 15,
            Self::DnsLabel
            | Self::LetterLabel
            | Self::QualifiedName
            | Self::AnnotationKey
            | Self::LabelValue => 63,
            Self::Subdomain | Self::DataKey => 253,
            Self::PathSegment | Self::HttpHeader | Self::StrictVariable | Self::Variable => {
                usize::MAX
            }
        }
    }

    fn matches(self, text: &str) -> bool {
        match self {
            Self::DnsLabel => is_dns_label(text),
            Self::LetterLabel => is_dns_label(text) && !starts_with_digit(text),
            Self::Subdomain => text.split('.').all(is_dns_label),
            Self::PathSegment => text != "." && text != ".." && !text.contains(['/', '%']),
            Self::QualifiedName => match text.split_once('/') {
                Some((prefix, name)) => Self::Subdomain.matches(prefix) && is_word(name),
                None => is_word(text),
            },
            Self::AnnotationKey => Self::QualifiedName.matches(&text.to_lowercase()),
            Self::LabelValue => text.is_empty() || is_word(text),
            Self::DataKey => is_made_of(text, "-_.") && text != "." && !text.starts_with(".."),
            Self::PortName => {
                is_dns_label(text)
                    && text.contains(|c: char| c.is_ascii_lowercase())
                    && !text.contains("--")
            }
            Self::HttpHeader => is_made_of(text, "-"),
            Self::StrictVariable => Self::DataKey.matches(text) && !starts_with_digit(text),
            Self::Variable => text.chars().all(|c| matches!(c, ' '..='~') && c != '='),
        }
    }

    fn rule(self) -> &'static str {
        match self {
            Self::DnsLabel => {
                "must be lower-case letters, digits and `-`, and start and end with a letter or digit"
            }
            Self::LetterLabel => {
                "must be lower-case letters, digits and `-`, start with a letter, and not end with `-`"
            }
            Self::Subdomain => {
                "must be a DNS name: lower-case letters, digits, `-` and `.`, with a letter or digit at both ends \
                 of each part"
            }
            Self::PathSegment => "must not contain `/` or `%`, nor be `.` or `..`",
            Self::QualifiedName | Self::AnnotationKey => {
                "must be letters, digits, `-`, `_` and `.` with a letter or digit at both ends, after an optional \
                 prefix such as `example.com/`"
            }
            Self::LabelValue => {
                "must be letters, digits, `-`, `_` and `.`, and start and end with a letter or digit"
            }
            Self::DataKey => "must be letters, digits, `-`, `_` and `.`, and not start with `..`",
            Self::PortName => {
                "a port's name must be lower-case letters, digits and single inner `-`, with at least one letter"
            }
            Self::HttpHeader => "must be letters, digits and `-`",
            Self::StrictVariable => {
                "must be letters, digits, `-`, `_` and `.`, and not start with a digit"
            }
            Self::Variable => "must be printable ASCII characters other than `=`",
        }
    }
}

fn is_made_of(text: &str, signs: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

fn has_plain_ends(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.ends_with(|c: char| c.is_ascii_alphanumeric())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_word(text: &str) -> bool {
    is_made_of(text, "-_.") && has_plain_ends(text)
}

fn is_dns_label(text: &str) -> bool {
    is_made_of(text, "-") && has_plain_ends(text) && !text.contains(char::is_uppercase)
}
