//! Chooses the proxy for a request from the environment, as Go does, and so as `oc` does.

use crate::common::{Error, Result};
use std::net::IpAddr;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// Gives the proxy for one address, or none for a direct connection.
pub fn for_address(address: &Uri) -> Result<Option<Proxy>> {
    let (name, default_port) = match address.scheme_str() {
        Some("https") => ("HTTPS_PROXY", 443),
        _ => ("HTTP_PROXY", 80),
    };
    let Some(setting) = variable(name) else {
        return Ok(None);
    };
    let host = address.host().unwrap_or_default();
    let port = address.port_u16().unwrap_or(default_port);
    if is_direct(host, port, &variable("NO_PROXY").unwrap_or_default()) {
        return Ok(None);
    }
    // The value is not quoted, since it may hold a password.
    let refusal = Error::at(name, "this is not the address of an HTTP or HTTPS proxy")
        .help("write it as http://HOST:PORT, or list the registry in NO_PROXY");
    match Proxy::new(setting.trim()) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        Ok(_) => Err(refusal),
        Err(cause) => Err(refusal.caused_by(cause)),
    }
}

/// The name in lower case counts only if the one in capitals is empty.
fn variable(name: &str) -> Option<String> {
    [name.to_owned(), name.to_lowercase()]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty())
}

/// Whether a host is reached without the proxy. This machine always is.
fn is_direct(host: &str, port: u16, no_proxy: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_lowercase();
    let is_loopback = ip_address(&host).is_some_and(|address| address.is_loopback());
    let no_proxy = no_proxy.to_lowercase();
    let mut entries = no_proxy.split(',').map(str::trim);
    host == "localhost" || is_loopback || entries.any(|entry| covers(entry, &host, port))
}

/// Whether one entry of `NO_PROXY` covers a host and port.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    if let Some((network, length)) = entry.split_once('/') {
        return is_in_network(host, network, length).unwrap_or(false);
    }
    let name = match entry.rsplit_once(':') {
        Some((name, own_port)) if !name.contains(':') || name.ends_with(']') => {
            if own_port.parse() != Ok(port) {
                return false;
            }
            name.trim_matches(['[', ']'])
        }
        _ => entry,
    };
    if let Some(address) = ip_address(host) {
        return ip_address(name) == Some(address);
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        _ if name.is_empty() => false,
        Some(domain) => is_below(host, domain),
        None => host == name || is_below(host, name),
    }
}

fn is_below(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain)
        .is_some_and(|start| start.ends_with('.'))
}

fn ip_address(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().map(|ip| ip.to_canonical())
}

/// Gives none unless the host is an address, and the rest is a CIDR range of the same family.
fn is_in_network(host: &str, network: &str, prefix_length: &str) -> Option<bool> {
    let equal_bits = match (ip_address(host)?, ip_address(network)?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(equal_bits >= prefix_length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::is_direct;

    #[test]
    fn no_proxy_is_read_as_in_go() {
        let direct = [
            ("localhost", ""),
            ("127.0.0.2", ""),
            ("[::1]", ""),
            ("a.example", "*"),
            ("A.example", "other.test, EXAMPLE "),
            ("a.example", "a.example:443"),
            ("a.example", ".example"),
            ("a.example", "*.example"),
            ("192.0.2.7", "192.0.2.0/24"),
            ("192.0.2.7", "192.0.2.7:443"),
            ("[2001:db8::1]", "2001:db8::/32"),
            ("[2001:db8::1]", "2001:db8:0::1"),
            ("[2001:db8::1]", "[2001:db8::1]:443"),
        ];
        for (host, no_proxy) in direct {
            assert!(is_direct(host, 443, no_proxy), "{host} with {no_proxy}");
        }
        let proxied = [
            ("localhost.example", ",,"),
            ("an-example", "example"),
            ("example", ".example"),
            ("a.example", "a.example:5000"),
            ("192.0.2.7", "2.7"),
            ("192.0.2.7", "192.0.2.8/29"),
            ("192.0.2.7", "192.0.2.7/33"),
            ("192.0.2.7", "::/0"),
        ];
        for (host, no_proxy) in proxied {
            assert!(!is_direct(host, 443, no_proxy), "{host} with {no_proxy}");
        }
    }
}
