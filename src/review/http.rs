//! The server's door: who may come in, and which files and actions there are.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server};

use super::desk::Desk;
use crate::batch::{Error, REVIEW};
use crate::text::sha256;

const MOST_BODY_BYTES: u64 = 32 << 20;
/// The token is in the address, so no other site may be told that, nor frame or load a page.
const HEADERS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

pub struct Door {
    server: Server,
    port: u16,
    /// The first part of every path. A cookie would also go to every other port of this machine.
    token: String,
    /// `None` once it has been used.
    invitation: Mutex<Option<String>>,
}

fn secret(prefix: &str) -> String {
    format!("{prefix}-{:032x}", rand::random::<u128>())
}

/// Hashes are compared, so that the time which that takes tells nothing.
fn is_secret(given: &str, secret: &str) -> bool {
    sha256([given]) == sha256([secret])
}

impl Door {
    /// `seat` keeps the port. With the same one, a browser finds the marks that a killed server had not taken.
    pub fn open(port: Option<u16>, mut seat: &File) -> Result<Self, Error> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let last = std::io::read_to_string(seat)
            .ok()
            .and_then(|text| text.trim().parse().ok());
        let mut listen = || {
            let listener = match port {
                Some(port) => bind(port)?,
                None => bind(last.unwrap_or(0)).or_else(|_| bind(0))?,
            };
            let port = listener.local_addr()?.port();
            seat.rewind()?;
            write!(seat, "{port:5}")?;
            Ok::<_, Box<dyn std::error::Error + Send + Sync>>((
                Server::from_listener(listener, None)?,
                port,
            ))
        };
        let (server, port) = listen().map_err(|error| {
            Error::Usage(format!(
                "cannot listen on 127.0.0.1: {error}; choose another --port"
            ))
        })?;
        Ok(Self {
            server,
            port,
            token: secret("review"),
            invitation: Mutex::new(Some(secret("open"))),
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/{REVIEW}", self.port, self.token)
    }

    pub fn invitation(&self) -> String {
        let invitation = self.invitation.lock().ok().and_then(|it| it.clone());
        format!(
            "http://127.0.0.1:{}/{}",
            self.port,
            invitation.unwrap_or_default()
        )
    }

    pub fn requests(&self) -> impl Iterator<Item = Request> {
        self.server.incoming_requests()
    }

    pub fn answer(&self, mut request: Request, desk: &Desk) {
        let response = self.response(&mut request, desk);
        let response = HEADERS.iter().fold(response, |response, (name, value)| {
            with(response, name, value)
        });
        // A tab that has closed needs no answer.
        let _ = request.respond(response);
    }

    fn response(&self, request: &mut Request, desk: &Desk) -> ResponseBox {
        if !self.is_from_own_page(request) {
            return plain(403, "gradeline answers only its own pages, at 127.0.0.1.");
        }
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let path = path.strip_prefix('/').unwrap_or_default();
        let (token, path) = path.split_once('/').unwrap_or((path, ""));
        let is_invited = || {
            let invitation = self.invitation.lock();
            invitation.is_ok_and(|mut it| it.take_if(|own| is_secret(token, own)).is_some())
        };
        if !is_secret(token, &self.token) && !is_invited() {
            return plain(
                403,
                "Open the address that `gradeline review` printed. It is new each time.",
            );
        }
        let done = match (request.method(), path) {
            (Method::Get, "") => return with(plain(303, ""), "Location", &self.address()),
            (Method::Get, "state") if desk.revision() == query => return plain(204, ""),
            (Method::Get, "state") => Ok(()),
            (Method::Get, _) => {
                return file(desk, path).unwrap_or_else(|| plain(404, "There is no such page."));
            }
            (Method::Post, "decide") => body(request).and_then(|decision| desk.decide(decision)),
            (Method::Post, "undo") => body::<String>(request).and_then(|id| desk.undo(&id)),
            _ => return plain(405, "There is no such action."),
        };
        match done {
            Ok(()) => with(
                Response::from_data(desk.state()).boxed(),
                "Content-Type",
                "application/json",
            ),
            Err(problem) => plain(422, &problem),
        }
    }

    /// Another site can point its own name at 127.0.0.1, and can send a form here from anywhere.
    fn is_from_own_page(&self, request: &Request) -> bool {
        let header = |name| {
            let own = request.headers().iter().find(|it| it.field.equiv(name));
            own.map(|it| it.value.as_str())
        };
        let is_own = |host: &&str| {
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|name| *host == format!("{name}:{}", self.port))
        };
        header("Host").filter(is_own).is_some_and(|host| {
            header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        })
    }
}

fn body<T: DeserializeOwned>(request: &mut Request) -> Result<T, String> {
    let reader = std::io::BufReader::new(request.as_reader().take(MOST_BODY_BYTES));
    serde_json::from_reader(reader).map_err(|error| format!("the request cannot be read: {error}"))
}

/// Only what gradeline wrote is served, and no link is followed out of the folder.
fn file(desk: &Desk, path: &str) -> Option<ResponseBox> {
    let root = desk.graded.root.canonicalize().ok()?;
    let real = root.join(path).canonicalize().ok()?;
    let top = real.strip_prefix(&root).ok()?.iter().next()?.to_str()?;
    let kind = match real.extension()?.to_str()? {
        _ if !real.is_file() || !desk.graded.has_written(top) => return None,
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "application/octet-stream",
    };
    Some(with(
        Response::from_file(File::open(real).ok()?).boxed(),
        "Content-Type",
        kind,
    ))
}

fn plain(status: u16, text: &str) -> ResponseBox {
    Response::from_string(text).with_status_code(status).boxed()
}

fn with(response: ResponseBox, name: &str, value: &str) -> ResponseBox {
    response.with_header(Header::from_bytes(name, value).expect("our headers are ASCII"))
}
