//! A GitHub on loopback: two hosts, a clock of its own, rate limits, and faults on request.

use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dissent::github::{Clock, Destination};
use jiff::Timestamp;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::repository::Repository;

pub const TOKEN: &str = "ghs_0123456789abcdefSECRET";

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub on_upload_host: bool,
}

impl Request {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Reply {
    pub fn json(status: u16, body: &Value) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, &json!({ "message": message, "documentation_url": "https://docs.test/rest" }))
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A 502, and nothing happened; an upload leaves an empty asset.
    Before,
    /// A 502, though the request took effect.
    After,
    /// The request took effect, and the connection closed in place of a reply.
    Unanswered,
    /// The request took effect, and nothing is answered any more: to the server, the client has died.
    Death,
}

pub struct State {
    pub repository: Repository,
    /// When each request came, and its method and path.
    pub log: Vec<(Timestamp, String)>,
    /// Strikes the request that gets this position in the log.
    pub fault: Option<(usize, Fault)>,
    /// Given, last first, in place of the next replies.
    pub canned: Vec<Reply>,
    /// How many requests the limits on creating content have turned away.
    pub throttled: usize,
}

impl State {
    pub fn writes(&self) -> usize {
        self.log.iter().filter(|(_, line)| !line.starts_with("GET")).count()
    }

    fn answer(&mut self, request: &Request, authorization: Option<&str>) -> Option<Reply> {
        let (now, position) = (self.repository.now, self.log.len());
        self.log.push((now, format!("{} {}", request.method, request.path)));
        if authorization != Some(&format!("Bearer {TOKEN}")) {
            return Some(Reply::error(401, "Bad credentials"));
        }
        if let Some(reply) = self.canned.pop().or_else(|| self.rate_limit(request)) {
            return Some(reply);
        }
        let gateway = Reply { status: 502, headers: Vec::new(), body: "<html>Bad Gateway</html>".into() };
        match self.fault {
            Some((at, Fault::Death)) if position > at => None,
            Some((at, Fault::Before)) if position == at => {
                self.repository.break_off(request);
                Some(gateway)
            }
            Some((at, fault)) if position == at => {
                self.repository.handle(request);
                (fault == Fault::After).then_some(gateway)
            }
            _ => Some(self.repository.handle(request)),
        }
    }

    fn rate_limit(&mut self, request: &Request) -> Option<Reply> {
        let now = self.repository.now.as_second();
        let within = |seconds: i64, method: &'static str| {
            let recent = self.log.iter().rev().take_while(move |(time, _)| time.as_second() > now - seconds);
            recent.filter(move |(_, line)| line.starts_with(method)).count()
        };
        if within(now % 3600 + 1, "") > 1000 {
            let reply = Reply::error(403, "API rate limit exceeded for installation");
            return Some(
                reply.with("x-ratelimit-remaining", 0).with("x-ratelimit-reset", now - now % 3600 + 3600),
            );
        }
        let too_fast = request.method == "POST" && (within(60, "POST") > 80 || within(3600, "POST") > 500);
        self.throttled += usize::from(too_fast);
        too_fast.then(|| Reply::error(403, "You have exceeded a secondary rate limit."))
    }
}

pub struct GitHub {
    state: Arc<Mutex<State>>,
    servers: [Arc<Server>; 2],
    pub api: String,
}

fn listen() -> (Arc<Server>, String) {
    // Accepted sockets inherit the option, which only a stream lets us set.
    let socket = TcpStream::from(OwnedFd::from(TcpListener::bind("127.0.0.1:0").unwrap()));
    socket.set_nodelay(true).unwrap();
    let address = format!("http://{}", socket.local_addr().unwrap());
    (Arc::new(Server::from_listener(TcpListener::from(OwnedFd::from(socket)), None).unwrap()), address)
}

fn serve(mut incoming: tiny_http::Request, state: &Mutex<State>, on_upload_host: bool) {
    let mut body = Vec::new();
    incoming.as_reader().read_to_end(&mut body).unwrap();
    let (path, query) = incoming.url().split_once('?').unwrap_or((incoming.url(), ""));
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let query = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    let request =
        Request { method: incoming.method().to_string(), path: path.into(), query, body, on_upload_host };
    let authorization = incoming.headers().iter().find(|header| header.field.equiv("authorization"));
    let reply = state.lock().unwrap().answer(&request, authorization.map(|header| header.value.as_str()));
    let Some(reply) = reply else {
        // The server cannot hang up by itself; what is no HTTP makes the client do so.
        let mut writer = incoming.into_writer();
        return writer.write_all(b"\0\r\n\r\n").and_then(|()| writer.flush()).unwrap();
    };
    let mut response = Response::from_string(reply.body).with_status_code(reply.status);
    for (name, value) in reply.headers {
        response.add_header(Header::from_bytes(name, value).unwrap());
    }
    incoming.respond(response).unwrap();
}

impl GitHub {
    pub fn start(now: &str) -> Self {
        let [(api_server, api), (upload_server, uploads)] = [listen(), listen()];
        let repository = Repository::new(&api, &uploads, now.parse().unwrap());
        let state = State { repository, log: Vec::new(), fault: None, canned: Vec::new(), throttled: 0 };
        let (state, servers) = (Arc::new(Mutex::new(state)), [api_server, upload_server]);
        for (server, on_upload_host) in servers.iter().cloned().zip([false, true]) {
            let state = state.clone();
            std::thread::spawn(move || {
                server.incoming_requests().for_each(|it| serve(it, &state, on_upload_host))
            });
        }
        Self { state, servers, api }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// A copy of the repository as it is now.
    pub fn repository(&self) -> Repository {
        self.state().repository.clone()
    }

    pub fn destination(&self) -> Destination {
        let api = self.api.parse().unwrap();
        Destination { api, repository: "acme/cc".into(), token: TOKEN.into(), publishers: Vec::new() }
    }

    pub fn days_pass(&self, days: u64) {
        self.sleep(Duration::from_secs(days * 24 * 3600));
    }
}

impl Clock for GitHub {
    fn now(&self) -> Timestamp {
        self.state().repository.now
    }

    fn sleep(&self, duration: Duration) {
        self.state().repository.now += duration;
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.servers.iter().for_each(|server| server.unblock());
    }
}
