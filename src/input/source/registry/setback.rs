//! Tells what is worth another attempt from what is not, and words each for the user.

use super::agent::{NoReply, Reply, header};
use super::{Access, ImageName};
use crate::common::Error;
use std::fmt::Display;
use std::io::ErrorKind;
use std::time::Duration;

/// Why one attempt failed.
pub enum Setback {
    Final(Error),
    Temporary {
        cause: String,
        /// How long the registry asks us to wait.
        wait: Option<Duration>,
    },
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl Setback {
    pub fn temporary(cause: impl Display) -> Self {
        Self::Temporary {
            cause: cause.to_string(),
            wait: None,
        }
    }

    /// Explains a status other than 200. `wanted` names what was asked for.
    pub fn of_status(reply: &Reply, wanted: impl Display, image: &ImageName) -> Self {
        let status = reply.status();
        let cause = match status.as_u16() {
            408 | 429 | 500 | 502..=504 => {
                let seconds = header(reply, "retry-after").and_then(|wait| wait.parse().ok());
                let cause = match seconds {
                    Some(seconds) => format!("it answers {status}, and asks to wait {seconds} s"),
                    None => format!("it answers {status}"),
                };
                let wait = seconds.map(Duration::from_secs);
                return Self::Temporary { cause, wait };
            }
            404 => format!("{wanted} not found in the registry ({status})"),
            403 => format!("the registry denied access ({status})"),
            _ => format!("the registry answers {status} for {wanted}"),
        };
        Error::at(image, cause).into()
    }

    /// Explains a failed connection. No address is quoted, since a redirect's holds a signature.
    pub fn of_no_reply(no_reply: NoReply, image: &ImageName, access: &Access) -> Self {
        let error = match no_reply {
            NoReply::Proxy(error) => return error.into(),
            NoReply::Http(error) => error,
        };
        let silence = format!("no reply in {} s", access.timeout);
        let explained = match &error {
            ureq::Error::Timeout(_) => unreachable(image, silence),
            ureq::Error::Io(cause) => match cause.kind() {
                ErrorKind::TimedOut => unreachable(image, silence),
                ErrorKind::InvalidData => untrusted(image, cause),
                _ => return Self::temporary(cause),
            },
            ureq::Error::Rustls(cause) => untrusted(image, cause),
            ureq::Error::RequireHttpsOnly(_) => untrusted(image, "it redirects to plain HTTP"),
            ureq::Error::HostNotFound
            | ureq::Error::ConnectionFailed
            | ureq::Error::ConnectProxyFailed(_) => unreachable(image, &error),
            _ => Error::at(image, "the reply is not that of a registry"),
        };
        explained.caused_by(error).into()
    }
}

pub fn unreachable(image: &ImageName, cause: impl Display) -> Error {
    Error::unreachable(format!("could not reach the registry: {cause}")).within(image)
}

fn untrusted(image: &ImageName, cause: impl Display) -> Error {
    Error::at(image, format!("no trusted TLS connection: {cause}")).help(
        "give the registry's certificate with --certificate-authority, \
         or allow HTTP with --insecure",
    )
}
