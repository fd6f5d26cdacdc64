//! The HTTP agent for one registry: its timeouts, proxy and trust.

use super::Access;
use super::authority::Authority;
use crate::common::Result;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, TcpConnector};

pub fn new(host: &str, access: &Access) -> Result<ureq::Agent> {
    #[allow(
        deprecated,
        reason = "it lacks post-quantum key exchange, but needs only a C compiler to build"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider.clone())
        .root_certs(RootCerts::PlatformVerifier)
        .disable_verification(access.insecure);
    let silence = Some(Duration::from_secs(access.timeout));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .https_only(!access.insecure)
        .http_status_as_error(false)
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_this_machine(host)))
        .user_agent(concat!("cvosim/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(silence)
        .timeout_connect(silence)
        .timeout_recv_response(silence)
        .timeout_per_read(silence)
        .timeout_per_write(silence)
        .build();
    let Some(bundle) = access
        .certificate_authority
        .as_ref()
        .filter(|_| !access.insecure)
    else {
        return Ok(config.new_agent());
    };
    let connection = ().chain(ConnectProxyConnector::default()).chain(TcpConnector::default());
    Ok(ureq::Agent::with_parts(
        config,
        connection.chain(Authority::read(bundle, provider)?),
        DefaultResolver::default(),
    ))
}

/// As in Go, a proxy is never used for these.
fn is_this_machine(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|_| !host.ends_with(']'))
        .map_or(host, |(name, _)| name);
    name == "localhost"
        || name
            .trim_matches(['[', ']'])
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_loopback_bypasses_the_proxy() {
        for host in [
            "localhost",
            "localhost:5000",
            "127.0.0.1:5000",
            "[::1]",
            "[::1]:5000",
        ] {
            assert!(super::is_this_machine(host), "{host}");
        }
        for host in ["localhost.example", "127.example:5000", "registry.example"] {
            assert!(!super::is_this_machine(host), "{host}");
        }
    }
}
