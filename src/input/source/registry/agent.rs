//! Sends HTTP requests, with the timeouts, trust and proxies that the user chose.

use super::authority::Authority;
use super::{Access, proxy};
use crate::common::{Error, Result};
use std::sync::Arc;
use std::time::Duration;
use ureq::RequestBuilder;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, TcpConnector};

const MOST_REDIRECTS: usize = 10;
const ACCEPT: &str = "application/vnd.oci.image.manifest.v1+json, \
    application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, */*";

pub type Reply = Response<ureq::Body>;

/// Why a request got no reply.
pub enum NoReply {
    /// A proxy variable cannot be used, so nothing was sent.
    Proxy(Error),
    Http(ureq::Error),
}

impl From<ureq::Error> for NoReply {
    fn from(error: ureq::Error) -> Self {
        Self::Http(error)
    }
}

pub struct Agent(ureq::Agent);

impl Agent {
    pub fn new(access: &Access) -> Result<Self> {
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
            // Each address has its own proxy, so redirects are followed in `get`.
            .max_redirects(0)
            .proxy(None)
            .user_agent(concat!("cvosim/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(silence)
            .timeout_connect(silence)
            .timeout_recv_response(silence)
            .timeout_per_read(silence)
            .timeout_per_write(silence)
            .build();
        let agent = match &access.certificate_authority {
            Some(bundle) if !access.insecure => {
                let connector =
                    ().chain(ConnectProxyConnector::default())
                        .chain(TcpConnector::default())
                        .chain(Authority::read(bundle, provider)?);
                ureq::Agent::with_parts(config, connector, DefaultResolver::default())
            }
            _ => config.new_agent(),
        };
        Ok(Self(agent))
    }

    /// Follows redirects. `authorization` goes only to the scheme, host and port of `url`.
    pub fn get(&self, url: &str, authorization: Option<&str>) -> Result<Reply, NoReply> {
        let first = parse(url)?;
        let mut address = first.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut request = self.0.get(&address).header("accept", ACCEPT);
            if let Some(authorization) = authorization
                && origin(&address) == origin(&first)
            {
                request = request.header("authorization", authorization);
            }
            let reply = through_proxy(request, &address)?.call()?;
            match header(&reply, "location") {
                Some(location) if reply.status().is_redirection() => {
                    address = parse(&resolve(&address, location))?;
                }
                _ => return Ok(reply),
            }
        }
        Err(ureq::Error::TooManyRedirects.into())
    }

    pub fn post_form(&self, url: &str, form: &[(&str, &str)]) -> Result<Reply, NoReply> {
        let address = parse(url)?;
        let request = through_proxy(self.0.post(&address), &address)?;
        Ok(request.send_form(form.iter().copied())?)
    }
}

pub fn header<'a>(reply: &'a Reply, name: &str) -> Option<&'a str> {
    reply.headers().get(name)?.to_str().ok()
}

fn parse(url: &str) -> Result<Uri, ureq::Error> {
    url.parse::<Uri>()
        .map_err(|cause| ureq::Error::Http(cause.into()))
}

fn through_proxy<B>(
    request: RequestBuilder<B>,
    address: &Uri,
) -> Result<RequestBuilder<B>, NoReply> {
    let proxy = proxy::for_address(address).map_err(NoReply::Proxy)?;
    Ok(request.config().proxy(proxy).build())
}

fn origin(address: &Uri) -> String {
    let scheme = address.scheme_str().unwrap_or_default();
    let authority = address.authority().map_or("", |own| own.as_str());
    format!("{scheme}://{authority}")
}

/// Gives the whole address that a `Location` header means in a reply from `base`.
fn resolve(base: &Uri, location: &str) -> String {
    let has_scheme = location
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    if has_scheme {
        location.into()
    } else if location.starts_with("//") {
        format!("{}:{location}", base.scheme_str().unwrap_or_default())
    } else if location.starts_with('/') {
        format!("{}{location}", origin(base))
    } else {
        let (folder, _) = base.path().rsplit_once('/').unwrap_or_default();
        format!("{}{folder}/{location}", origin(base))
    }
}
