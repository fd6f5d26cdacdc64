//! GET requests by the OCI distribution spec: scheme, login and retries.

use super::credentials::{self, Login};
use super::{Access, Digest, ImageName, agent};
use crate::common::{Error, Result};
use base64::Engine;
use docker_credential::DockerCredential;
use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::time::Duration;
use ureq::ResponseExt;
use ureq::http::Response;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const ACCEPT: &str = "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, application/vnd.docker.distribution.manifest.list.v2+json, */*";

pub struct Client<'a> {
    agent: ureq::Agent,
    image: &'a ImageName,
    access: &'a Access,
    /// That of the first reply. A registry that has spoken TLS is never sent a login without it.
    scheme: Cell<Option<&'static str>>,
    authorization: RefCell<Option<String>>,
}

pub struct Body<'a> {
    pub reader: &'a mut dyn Read,
    /// What the registry says that it is sending.
    pub digest: Option<Digest>,
}

enum Setback {
    Final(Error),
    Temporary {
        cause: String,
        wait: Option<Duration>,
    },
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

type Reply = Response<ureq::Body>;

impl<'a> Client<'a> {
    pub fn new(image: &'a ImageName, access: &'a Access) -> Result<Self> {
        let agent = agent::new(&image.host, access)?;
        Ok(Self {
            agent,
            image,
            access,
            scheme: Cell::default(),
            authorization: RefCell::default(),
        })
    }

    /// `consume` runs again if the body is cut off.
    pub fn get<T>(&self, path: &str, consume: impl Fn(Body<'_>) -> Result<T>) -> Result<T> {
        let mut attempt = 1;
        loop {
            match self.attempt(path, &consume) {
                Ok(result) => return Ok(result),
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Temporary { cause, wait }) => {
                    let pause = wait.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1));
                    if attempt == ATTEMPTS || pause > LONGEST_PAUSE {
                        return Err(self.unreachable(cause));
                    }
                    std::thread::sleep(pause);
                    attempt += 1;
                }
            }
        }
    }

    fn attempt<T>(
        &self,
        path: &str,
        consume: &impl Fn(Body<'_>) -> Result<T>,
    ) -> Result<T, Setback> {
        let mut reply = self.request(path)?;
        if reply.status() == 401 {
            let login = credentials::find(self.image, self.access)?;
            self.authorization
                .replace(Some(self.answer_challenge(&reply, login.as_ref())?));
            reply = self.request(path)?;
            if matches!(reply.status().as_u16(), 401 | 403) {
                return Err(self.refused(&reply, login.as_ref()).into());
            }
        }
        let reply = self.accepted(reply, path)?;
        let digest = header(&reply, "docker-content-digest")
            .and_then(|digest| digest.to_owned().try_into().ok());
        let mut watched = Watched {
            reader: reply.into_body().into_reader(),
            failure: None,
        };
        let result = consume(Body {
            reader: &mut watched,
            digest,
        });
        result.map_err(|error| {
            watched
                .failure
                .map_or(error.into(), |failure| self.setback(failure))
        })
    }

    fn request(&self, path: &str) -> Result<Reply, Setback> {
        let ImageName {
            host, repository, ..
        } = self.image;
        let host = if host == "docker.io" {
            "registry-1.docker.io"
        } else {
            host
        };
        let send = |scheme| {
            let (origin, path) = (
                format!("{scheme}://{host}/"),
                format!("v2/{repository}/{path}"),
            );
            let reply = self.call(&format!("{origin}{path}"))?;
            self.scheme.set(Some(scheme));
            // A redirect drops the login, which the registry itself may still want.
            let landed = reply.get_uri().to_string();
            let stayed = landed
                .strip_prefix(&origin)
                .is_some_and(|rest| rest != path);
            if reply.status() == 401 && stayed {
                self.call(&landed)
            } else {
                Ok(reply)
            }
        };
        match self.scheme.get() {
            Some(scheme) => send(scheme),
            None => send("https").or_else(|error| {
                if self.access.insecure {
                    send("http")
                } else {
                    Err(error)
                }
            }),
        }
        .map_err(|error| self.setback(error))
    }

    fn call(&self, url: &str) -> Result<Reply, ureq::Error> {
        let request = self.agent.get(url).header("accept", ACCEPT);
        match self.authorization.borrow().as_ref() {
            Some(authorization) => request.header("authorization", authorization).call(),
            None => request.call(),
        }
    }

    fn accepted(&self, reply: Reply, what: &str) -> Result<Reply, Setback> {
        let status = reply.status();
        let cause = match status.as_u16() {
            200 => return Ok(reply),
            408 | 429 | 500 | 502..=504 => {
                let wait = header(&reply, "retry-after")
                    .and_then(|wait| wait.parse().ok())
                    .map(Duration::from_secs);
                let later = wait
                    .map(|wait| format!(", and asks to wait {} s", wait.as_secs()))
                    .unwrap_or_default();
                return Err(Setback::Temporary {
                    cause: format!("it answers {status}{later}"),
                    wait,
                });
            }
            404 => match what.split_once('/') {
                Some(("manifests", name)) => {
                    format!("tag or digest `{name}` not found in the registry ({status})")
                }
                _ => format!("{what} not found in the registry ({status})"),
            },
            403 => format!("the registry denied access ({status})"),
            _ => format!("the registry answers {status} for {what}"),
        };
        Err(Error::at(self.image, cause).into())
    }

    /// The `Authorization` header that a 401 asks for.
    fn answer_challenge(&self, reply: &Reply, login: Option<&Login>) -> Result<String, Setback> {
        let credential = login.map(|login| &login.credential);
        let basic = match credential {
            Some(DockerCredential::UsernamePassword(user, password)) => Some(format!(
                "Basic {}",
                base64::prelude::BASE64_STANDARD.encode(format!("{user}:{password}"))
            )),
            _ => None,
        };
        let headers = reply
            .headers()
            .get_all("www-authenticate")
            .iter()
            .filter_map(|value| value.to_str().ok());
        let mut challenges = headers.flat_map(http_auth::ChallengeParser::new).flatten();
        let Some(bearer) =
            challenges.find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer"))
        else {
            return basic.ok_or_else(|| self.refused(reply, login).into());
        };
        let parameter = |name: &str| {
            let found = bearer
                .params
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let (realm, service) = (parameter("realm").unwrap_or_default(), parameter("service"));
        let scope = parameter("scope")
            .unwrap_or_else(|| format!("repository:{}:pull", self.image.repository));
        let query = service
            .iter()
            .map(|service| ("service", service.as_str()))
            .chain([("scope", scope.as_str())]);
        let sent = match (credential, basic) {
            (Some(DockerCredential::IdentityToken(token)), _) => {
                let grant = [
                    ("grant_type", "refresh_token"),
                    ("client_id", "cvosim"),
                    ("refresh_token", token),
                ];
                self.agent.post(&realm).send_form(query.chain(grant))
            }
            (_, Some(basic)) => self
                .agent
                .get(&realm)
                .query_pairs(query)
                .header("authorization", basic)
                .call(),
            _ => self.agent.get(&realm).query_pairs(query).call(),
        };
        let reply = sent.map_err(|error| self.setback(error))?;
        if matches!(reply.status().as_u16(), 400 | 401 | 403) {
            return Err(self.refused(&reply, login).into());
        }
        let bytes = self
            .accepted(reply, "the login service")?
            .body_mut()
            .read_to_vec();
        let grant: serde_json::Value =
            serde_json::from_slice(&bytes.map_err(|e| self.setback(e))?).unwrap_or_default();
        let token = ["token", "access_token"]
            .iter()
            .find_map(|key| grant[key].as_str().filter(|t| !t.is_empty()));
        Ok(format!(
            "Bearer {}",
            token.ok_or_else(|| Error::at(self.image, "the login service sent no token"))?
        ))
    }

    fn refused(&self, reply: &Reply, login: Option<&Login>) -> Error {
        let error = Error::at(
            self.image,
            format!("the registry refused the login ({})", reply.status()),
        );
        match login {
            Some(login) => error.help(format!("check the credentials in {}", login.file.display())),
            None => error.help(format!(
                "no credentials were found for {}; give a pull secret with -a",
                self.image.host
            )),
        }
    }

    fn unreachable(&self, cause: impl std::fmt::Display) -> Error {
        Error::unreachable(format!("could not reach the registry: {cause}")).within(self.image)
    }

    /// No address is quoted, since a redirect's holds a signature.
    fn setback(&self, error: ureq::Error) -> Setback {
        let insecure = |cause: &dyn std::fmt::Display| {
            let error = Error::at(self.image, format!("no trusted TLS connection: {cause}"));
            error.help("give the registry's certificate with --certificate-authority, or allow HTTP with --insecure")
        };
        let timed_out = || self.unreachable(format!("no reply in {} s", self.access.timeout));
        match error {
            ureq::Error::Timeout(_) => timed_out(),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::TimedOut => timed_out(),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
                insecure(&error)
            }
            ureq::Error::Rustls(error) => insecure(&error),
            ureq::Error::RequireHttpsOnly(_) => insecure(&"it sent us on to plain HTTP"),
            ureq::Error::Io(error) => {
                return Setback::Temporary {
                    cause: error.to_string(),
                    wait: None,
                };
            }
            ureq::Error::HostNotFound
            | ureq::Error::ConnectionFailed
            | ureq::Error::ConnectProxyFailed(_) => self.unreachable(error),
            _ => Error::at(self.image, "the reply is not that of a registry"),
        }
        .into()
    }
}

fn header<'a>(reply: &'a Reply, name: &str) -> Option<&'a str> {
    reply.headers().get(name)?.to_str().ok()
}

/// Remembers a failure of the connection, which its reader would take for damage in the content.
struct Watched<R> {
    reader: R,
    failure: Option<ureq::Error>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.failure.is_none() {
            match self.reader.read(buffer) {
                Ok(length) => return Ok(length),
                Err(error) => self.failure = Some(error.into()),
            }
        }
        Err(io::Error::other("the connection failed"))
    }
}
