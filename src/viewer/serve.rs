//! Serves the pages under an unguessable link. Pages are made in memory, so no request names a file.

use super::{INDEX, Site};
use crate::base::error::{Error, Result};
use crate::project::{Location, Project};
use std::net::{IpAddr, SocketAddr};
use tiny_http::{Header, Method, Request, Response};

const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    ),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub(crate) struct Server {
    http: tiny_http::Server,
    token: String,
}

impl Server {
    /// `address` is an IP address, with or without a port.
    pub fn bind(address: &str) -> Result<Self> {
        let parsed = address
            .parse::<SocketAddr>()
            .or_else(|_| address.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, 0)));
        let socket = parsed.map_err(|_| {
            Error::invalid(format!("`{address}` is not an address"))
                .hint("write it as 127.0.0.1 or 127.0.0.1:8080")
        })?;
        let http = tiny_http::Server::http(socket).map_err(|cause| {
            Error::invalid(format!("cannot listen on {socket}: {cause}"))
                .hint("choose another with --bind")
        })?;
        Ok(Self {
            http,
            token: crate::base::ids::random_token(12)?,
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.http.server_addr(), self.token)
    }

    /// Each request reads the project anew, so a reload shows the present.
    pub fn run(&self, location: &Location) {
        for request in self.http.incoming_requests() {
            let (status, kind, body) = match self.page(&request, location) {
                Ok(Some(page)) => (200, "text/html; charset=utf-8", page),
                Ok(None) => (404, "text/plain", "Not found\n".into()),
                Err(error) => (500, "text/plain; charset=utf-8", format!("{error}\n")),
            };
            let headers = HEADERS
                .into_iter()
                .chain([("Content-Type", kind)])
                .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
            // A reader who has gone away is no reason to stop.
            let _ = request.respond(headers.fold(
                Response::from_string(body).with_status_code(status),
                Response::with_header,
            ));
        }
    }

    fn page(&self, request: &Request, location: &Location) -> Result<Option<String>> {
        let path = request
            .url()
            .split('?')
            .next()
            .and_then(|path| path.strip_prefix('/')?.split_once('/'));
        // Comparing digests keeps the time taken from telling how much of a guess was right.
        let is_invited = |(token, _): &(&str, &str)| {
            crate::base::ids::digest(token) == crate::base::ids::digest(&self.token)
        };
        match path
            .filter(is_invited)
            .filter(|_| matches!(request.method(), Method::Get | Method::Head))
        {
            Some((_, name)) => Site::new(&Project::find(location)?)?.page(if name.is_empty() {
                INDEX
            } else {
                name
            }),
            None => Ok(None),
        }
    }
}
