//! Blocking requests through octocrab, with paging, pacing and GitHub's rules for waiting.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Context;
use http::{HeaderMap, Method, Request, StatusCode, Uri, header};
use jiff::Timestamp;
use octocrab::{FromResponse, Octocrab, Page};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use super::failure::Failure;
use super::{Clock, Destination};
use crate::console::say;
use crate::process::is_interrupted;

const WRITE_INTERVAL: Duration = Duration::from_secs(1);
const NETWORK_TIMEOUT: Duration = Duration::from_secs(60);
/// Rather than wait longer than this for one request, leave the work to the next run.
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const MOST_RATE_LIMITS: u32 = 6;
const MOST_REREADS: u32 = 3;

pub struct Client<'a> {
    destination: &'a Destination,
    clock: &'a dyn Clock,
    api: Octocrab,
    runtime: Runtime,
    last_write: Cell<Option<Timestamp>>,
}

struct Call<'a> {
    crab: &'a Octocrab,
    method: Method,
    address: String,
    content_type: &'static str,
    body: &'a [u8],
}

impl<'a> Client<'a> {
    pub fn new(destination: &'a Destination, clock: &'a dyn Clock) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let api = connect(&runtime, &destination.api, &destination.token)?;
        Ok(Self { destination, clock, api, runtime, last_write: Cell::new(None) })
    }

    /// The address of something in the repository.
    pub fn in_repository(&self, path: &str) -> String {
        format!("/repos/{}/{path}", self.destination.repository)
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Failure> {
        self.send(&self.call(Method::GET, route, &[]))
    }

    /// Every page of a list.
    pub fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>, Failure> {
        // Gitea calls the page size `limit`.
        let separator = if route.contains('?') { '&' } else { '?' };
        let mut next = Some(format!("{route}{separator}per_page=100&limit=100"));
        let mut items = Vec::new();
        while let Some(route) = next {
            let page: Page<T> = self.send(&self.call(Method::GET, &route, &[]))?;
            // Only the path is followed, so a link cannot lead to another host.
            next = page.next.as_ref().and_then(Uri::path_and_query).map(ToString::to_string);
            next.take_if(|next| *next == route || page.items.is_empty());
            items.extend(page.items);
        }
        Ok(items)
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &Value) -> Result<T, Failure> {
        self.send(&self.call(Method::POST, route, self.redact(&body.to_string()).as_bytes()))
    }

    pub fn patch<T: DeserializeOwned>(&self, route: &str, body: &Value) -> Result<T, Failure> {
        self.send(&self.call(Method::PATCH, route, self.redact(&body.to_string()).as_bytes()))
    }

    pub fn delete(&self, route: &str) -> Result<(), Failure> {
        self.exchange(&self.call(Method::DELETE, route, &[])).map(drop)
    }

    /// Sends an archive to the host that a release names for its uploads.
    pub fn upload<T: DeserializeOwned>(&self, address: &str, archive: &[u8]) -> Result<T, Failure> {
        let host = self.upload_host(address).map_err(Failure::Local)?;
        let crab = connect(&self.runtime, &host, &self.destination.token).map_err(Failure::Local)?;
        let call = self.call(Method::POST, address, archive);
        self.send(&Call { crab: &crab, content_type: "application/gzip", ..call })
    }

    fn upload_host(&self, address: &str) -> anyhow::Result<Uri> {
        let mut parts =
            address.parse::<Uri>().context("the release has no valid upload address")?.into_parts();
        anyhow::ensure!(
            parts.scheme.as_ref() == self.destination.api.scheme(),
            "the token is not sent to {address}, whose scheme differs from the API's"
        );
        parts.path_and_query = Some(http::uri::PathAndQuery::from_static("/"));
        Ok(Uri::from_parts(parts)?)
    }

    fn call<'b>(&'b self, method: Method, route: &str, body: &'b [u8]) -> Call<'b> {
        Call { crab: &self.api, method, address: route.to_owned(), content_type: "application/json", body }
    }

    fn redact(&self, text: &str) -> String {
        // Anything shorter is a stand-in, and would match ordinary words.
        const SHORTEST_TOKEN: usize = 16;
        let token = &self.destination.token;
        if token.len() < SHORTEST_TOKEN { text.to_owned() } else { text.replace(token, "***") }
    }

    fn send<T: FromResponse>(&self, call: &Call<'_>) -> Result<T, Failure> {
        let reply = self.exchange(call)?;
        let reply = reply.map(|text| http_body_util::BodyExt::map_err(text, |never| match never {}));
        self.runtime.block_on(T::from_response(reply)).map_err(|error| self.unsure(call, error.into()))
    }

    /// A read is repeated freely. A write is repeated only when it is known to have been refused.
    fn exchange(&self, call: &Call<'_>) -> Result<http::Response<String>, Failure> {
        let (mut rate_limits, mut rereads) = (0, 0);
        loop {
            if is_interrupted() {
                return Err(anyhow::anyhow!("interrupted").into());
            }
            let failure = match self.exchange_once(call) {
                Ok(reply) if reply.status().is_success() => return Ok(reply),
                Ok(reply) => match rate_limit_wait(&reply, self.clock.now(), rate_limits) {
                    Some(wait) if wait > LONGEST_WAIT || rate_limits == MOST_RATE_LIMITS => {
                        return Err(Failure::RateLimited { minutes: wait.as_secs().div_ceil(60) });
                    }
                    Some(wait) => {
                        say(format!("GitHub's rate limit is reached; waiting {} s", wait.as_secs()));
                        self.clock.sleep(wait);
                        rate_limits += 1;
                        continue;
                    }
                    None => {
                        Failure::from_reply(request_line(call), reply.status(), &self.redact(reply.body()))
                    }
                },
                Err(error) => self.unsure(call, error),
            };
            if call.method != Method::GET || !failure.may_pass() || rereads == MOST_REREADS {
                return Err(failure);
            }
            self.clock.sleep(Duration::from_secs(1 << rereads));
            rereads += 1;
        }
    }

    fn exchange_once(&self, call: &Call<'_>) -> anyhow::Result<http::Response<String>> {
        let writes = call.method != Method::GET;
        if let Some(last) = self.last_write.get().filter(|_| writes) {
            let since = self.clock.now().duration_since(last).unsigned_abs();
            self.clock.sleep(WRITE_INTERVAL.saturating_sub(since));
        }
        let request = Request::builder()
            .method(&call.method)
            .uri(&call.address)
            .header(header::ACCEPT, "application/vnd.github+json")
            .header(header::CONTENT_TYPE, call.content_type)
            .header(header::CONTENT_LENGTH, call.body.len())
            .body(call.body.to_vec())?;
        let reply = self.runtime.block_on(async {
            let (head, body) = call.crab.execute(request).await?.into_parts();
            let text = call.crab.body_to_string(http::Response::new(body)).await?;
            Ok(http::Response::from_parts(head, text))
        });
        if writes {
            self.last_write.set(Some(self.clock.now()));
        }
        reply
    }

    fn unsure(&self, call: &Call<'_>, error: anyhow::Error) -> Failure {
        let cause = format!("no usable reply from {}: {}", self.destination.api, error.root_cause());
        Failure::Unsure { request: request_line(call), cause: self.redact(&cause) }
    }
}

/// Both of octocrab's addresses are always set, because each defaults to github.com by itself.
/// Its `retry` feature, which would resend a POST, is not compiled in.
fn connect(runtime: &Runtime, host: &Uri, token: &str) -> anyhow::Result<Octocrab> {
    let _inside = runtime.enter();
    Octocrab::builder()
        .base_uri(host)?
        .upload_uri(host)?
        .personal_token(token.to_owned())
        .set_connect_timeout(Some(NETWORK_TIMEOUT))
        .set_read_timeout(Some(NETWORK_TIMEOUT))
        .set_write_timeout(Some(NETWORK_TIMEOUT))
        .build()
        .context("cannot set up the GitHub client")
}

fn request_line(call: &Call<'_>) -> String {
    format!("{} {}", call.method, call.address.split('?').next().unwrap_or_default())
}

/// How long to wait, if this reply is a rate limit and `earlier` ones came just before it.
fn rate_limit_wait(reply: &http::Response<String>, now: Timestamp, earlier: u32) -> Option<Duration> {
    let number = |headers: &HeaderMap, name| headers.get(name)?.to_str().ok()?.parse::<u64>().ok();
    let (status, headers) = (reply.status(), reply.headers());
    if status != StatusCode::FORBIDDEN && status != StatusCode::TOO_MANY_REQUESTS {
        return None;
    }
    let until_reset = || {
        number(headers, "x-ratelimit-remaining").filter(|left| *left == 0)?;
        Some(number(headers, "x-ratelimit-reset")?.saturating_sub(now.as_second().unsigned_abs()) + 1)
    };
    let says_so = status == StatusCode::TOO_MANY_REQUESTS || reply.body().contains("rate limit");
    let seconds = number(headers, "retry-after").or_else(until_reset).or(says_so.then_some(60 << earlier));
    seconds.map(Duration::from_secs)
}
