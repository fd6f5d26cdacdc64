//! Credentials that are known by what they look like, wherever they are.

use super::names;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use std::ops::Range;

/// How the tokens of well-known services start.
const TOKEN_STARTS: [&str; 11] = [
    // An OpenShift access token.
    "sha256~",
    // A pull secret, in base64 and in a data URL.
    "eyJhdXRocyI",
    "%7B%22auths%22",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "hvs.",
    "xoxb-",
    "xoxp-",
];
const SHORTEST_TOKEN: usize = 20;
/// `-----BEGIN` in base64.
const ENCODED_PEM_START: &str = "LS0tLS1CRUdJT";

/// Adds the passwords in URLs, the private keys and the tokens that `text` holds.
pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    find_url_passwords(text, found);
    find_private_keys(text, found);
    if text.len() >= SHORTEST_TOKEN {
        find_tokens(text, found);
    }
}

fn find_url_passwords(text: &str, found: &mut Vec<Range<usize>>) {
    for (at, mark) in text.match_indices("://") {
        let start = at + mark.len();
        let rest = text[start..].split("://").next().unwrap_or_default();
        let address = rest.split(ends_url).next().unwrap_or_default();
        if let Some(password) = password_in(address) {
            found.push(start + password.start..start + password.end);
        }
    }
}

fn ends_url(character: char) -> bool {
    character.is_whitespace() || character == '"'
}

/// Finds the password in `USER:PASSWORD@HOST/PATH`, or the token in `TOKEN@HOST/PATH`.
pub fn password_in(address: &str) -> Option<Range<usize>> {
    let authority = address.split('/').next().unwrap_or_default();
    let colon = authority.find(':');
    let end = match authority.rfind('@') {
        Some(end) => end,
        None if is_host(authority) => return None,
        // People leave a slash in a password as it is.
        None => address.rfind('@')?,
    };
    let password = match colon {
        _ if address[end..].starts_with("@sha256:") => return None,
        Some(colon) if colon < end => colon + 1..end,
        _ if end >= SHORTEST_TOKEN => 0..end,
        _ => return None,
    };
    let is_real = !password.is_empty() && !names::is_placeholder(&address[password.clone()]);
    is_real.then_some(password)
}

/// Whether this is a host with a port or without, and not a user with the start of a password.
fn is_host(authority: &str) -> bool {
    match authority.rsplit_once(':') {
        Some((_, port)) => port.parse::<u16>().is_ok() || authority.starts_with('['),
        None => true,
    }
}

/// Finds what lies between the first and the last line of a private key in PEM.
fn find_private_keys(text: &str, found: &mut Vec<Range<usize>>) {
    const BEGIN: &str = "-----BEGIN ";
    let mut searched = 0;
    while let Some(at) = text[searched..].find(BEGIN) {
        searched += at + BEGIN.len();
        let Some((label, rest)) = text[searched..].split_once("-----") else {
            return;
        };
        if label.contains("PRIVATE KEY") {
            let body = rest.split("-----END").next().unwrap_or_default();
            let start = text.len() - rest.len();
            searched = start + body.len();
            found.push(start..searched);
        }
    }
}

fn find_tokens(text: &str, found: &mut Vec<Range<usize>>) {
    let mut start = 0;
    let mut previous = "";
    for word in text.as_bytes().split(|&byte| !is_in_token(byte)) {
        let range = start..start + word.len();
        start = range.end + 1;
        let Some(word) = text.get(range.clone()).filter(|word| !word.is_empty()) else {
            continue;
        };
        if word.len() >= SHORTEST_TOKEN && (previous == "Bearer" || is_token(word)) {
            found.push(range);
        }
        previous = word;
    }
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-' | b'.' | b'~' | b'%')
}

fn is_token(word: &str) -> bool {
    let is_json_web_token = word.starts_with("eyJ") && word.contains(".eyJ");
    is_json_web_token
        || TOKEN_STARTS.iter().any(|start| word.starts_with(start))
        || (word.starts_with(ENCODED_PEM_START) && decoded(word).contains("PRIVATE KEY"))
}

/// Gives the text that a word, or the start of one, stands for in base64. Otherwise it is empty.
pub fn decoded(word: &str) -> String {
    let whole_groups = &word.as_bytes()[..word.len() / 4 * 4];
    let bytes = BASE64_STANDARD.decode(whole_groups).unwrap_or_default();
    String::from_utf8(bytes).unwrap_or_default()
}
