//! A registry on loopback that can be told to misbehave.

use super::image::Image;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub host: String,
    pub authorization: String,
    pub body: String,
    /// How many came before it with the same path.
    pub repeat: usize,
}

pub enum Reply {
    /// As a sound registry does.
    Normal,
    Status(u16, String),
    Body(Vec<u8>),
    /// Half of the right body, and the connection closes.
    CutOff,
    /// As `CutOff`, in a reply that states no length.
    CutOffUnannounced,
    /// Half of the right body, and then nothing.
    Stall,
    Silence,
}

pub struct MockRegistry {
    pub host: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockRegistry {
    /// Serves `image` under the tag `new`, in any repository.
    pub fn start(
        image: &Image,
        behave: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let registry = Self {
            host: listener.local_addr().unwrap().to_string(),
            requests: Arc::default(),
        };
        let shared = Arc::new((image.clone(), behave, registry.requests.clone()));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(stream, &shared.0, &shared.1, &shared.2));
            }
        });
        registry
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn times_asked_for(&self, end: &str) -> usize {
        self.requests()
            .iter()
            .filter(|request| request.path.ends_with(end))
            .count()
    }
}

fn serve(
    stream: TcpStream,
    image: &Image,
    behave: &dyn Fn(&Request) -> Reply,
    log: &Mutex<Vec<Request>>,
) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let send = |status: u16, headers: &str, length: usize, body: &[u8]| {
        let head = format!(
            "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
        );
        (&stream).write_all(&[head.as_bytes(), body].concat()).ok()
    };
    // As Go's server answers a TLS handshake.
    if !reader.fill_buf().ok()?.first()?.is_ascii_uppercase() {
        return send(400, "", 0, b"");
    }
    let lines: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let header = |name: &str| {
        let found = lines
            .iter()
            .filter_map(|line| line.split_once(": "))
            .find(|pair| pair.0.eq_ignore_ascii_case(name));
        found.map(|pair| pair.1.to_owned()).unwrap_or_default()
    };
    let mut body = String::new();
    reader
        .by_ref()
        .take(header("content-length").parse().unwrap_or(0))
        .read_to_string(&mut body)
        .ok()?;
    let path = lines.first()?.split(' ').nth(1)?.to_owned();
    let repeat = log
        .lock()
        .unwrap()
        .iter()
        .filter(|earlier| earlier.path == path)
        .count();
    let request = Request {
        path,
        host: header("host"),
        authorization: header("authorization"),
        body,
        repeat,
    };
    log.lock().unwrap().push(request.clone());

    let name = request.path.rsplit('/').next()?;
    let right = image.blobs.get(if name == "new" {
        image.digest.as_str()
    } else {
        name
    });
    let mut wait_for_close = || reader.read(&mut [0]).ok().map(drop);
    match (behave(&request), right) {
        (Reply::Status(status, header), _) if header.is_empty() => send(status, "", 0, b""),
        (Reply::Status(status, header), _) => send(status, &format!("{header}\r\n"), 0, b""),
        (Reply::Body(body), _) => send(200, "", body.len(), &body),
        (Reply::Silence, _) => wait_for_close(),
        (_, None) => send(404, "", 0, b""),
        (Reply::Normal, Some(body)) => send(200, "", body.len(), body),
        (Reply::CutOff, Some(body)) => send(200, "", body.len(), &body[..body.len() / 2]),
        (Reply::CutOffUnannounced, Some(body)) => {
            let head = b"HTTP/1.1 200 X\r\nconnection: close\r\n\r\n";
            let reply = [head, &body[..body.len() / 2]].concat();
            (&stream).write_all(&reply).ok()
        }
        (Reply::Stall, Some(body)) => {
            send(200, "", body.len(), &body[..body.len() / 2]).and(wait_for_close())
        }
    }
}
