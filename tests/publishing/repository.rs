//! The issues and releases of the fake GitHub, with the limits of the real one.
//!
//! Replies hold every field that GitHub's OpenAPI description requires.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::fake::{Reply, Request};

pub const BOT: &str = "github-actions[bot]";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Issue {
    pub title: String,
    pub body: String,
    /// `None` for a deleted account.
    pub author: Option<String>,
    pub labels: Vec<String>,
    /// When and why.
    pub closed: Option<(Timestamp, String)>,
    pub locked: bool,
    pub is_pull_request: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub issue: usize,
    pub body: String,
    pub author: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Release {
    pub tag: String,
    pub prerelease: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asset {
    pub id: usize,
    pub release: usize,
    pub name: String,
    /// Empty where an upload broke off.
    pub bytes: Vec<u8>,
}

/// Issues, comments and releases are numbered by their position, from 1.
#[derive(Clone, Default)]
pub struct Repository {
    api: String,
    uploads: String,
    pub now: Timestamp,
    /// Whom the token writes as.
    pub login: String,
    /// The rights that the token lacks: `issues`, `releases`.
    pub forbidden: Vec<&'static str>,
    pub issues_disabled: bool,
    pub releases_immutable: bool,
    pub issues: Vec<Issue>,
    pub comments: Vec<Comment>,
    pub labels: Vec<String>,
    pub releases: Vec<Release>,
    pub assets: Vec<Asset>,
    uploads_begun: usize,
}

fn invalid(field: &str, code: &str) -> Reply {
    let errors = json!([{ "field": field, "code": code }]);
    Reply::json(422, &json!({ "message": "Validation Failed", "errors": errors, "documentation_url": "" }))
}

fn too_long(fields: &Value) -> Option<Reply> {
    let length = |name: &str| fields[name].as_str().map_or(0, |text| text.chars().count());
    let limits = [("title", 256), ("body", 65_536)];
    limits.into_iter().find(|(name, most)| length(name) > *most).map(|(name, _)| invalid(name, "too_long"))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Repository {
    pub fn new(api: &str, uploads: &str, now: Timestamp) -> Self {
        Self { api: api.into(), uploads: uploads.into(), now, login: BOT.into(), ..Self::default() }
    }

    pub fn link(&self, asset: &Asset) -> String {
        format!("{}/download/{}/{}", self.api, self.releases[asset.release - 1].tag, asset.name)
    }

    /// What is left of a request that a gateway gave up on.
    pub fn break_off(&mut self, request: &Request) {
        if request.on_upload_host {
            let Request { method, path, query, .. } = request;
            let (method, path, query) = (method.clone(), path.clone(), query.clone());
            self.handle(&Request { method, path, query, body: Vec::new(), on_upload_host: true });
        }
    }

    pub fn handle(&mut self, request: &Request) -> Reply {
        if request.path == "/user" && !self.login.ends_with("[bot]") {
            return Reply::json(200, &self.user(Some(&self.login)));
        }
        let inside =
            ["/repos/acme/cc/", "/repositories/7/"].iter().find_map(|it| request.path.strip_prefix(it));
        let route: Vec<&str> = inside.unwrap_or_default().split('/').collect();
        let fields: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let number = |text: &str| text.parse::<usize>().unwrap();
        if request.path == "/user" || request.method != "GET" && self.forbidden.contains(&route[0]) {
            return Reply::error(403, "Resource not accessible by integration");
        }
        if route[0] == "issues" && self.issues_disabled {
            return Reply::error(410, "Issues are disabled for this repo");
        }
        if let Some(refusal) = too_long(&fields) {
            return refusal;
        }
        match (request.method.as_str(), &route[..]) {
            ("POST", ["releases", id, "assets"]) if request.on_upload_host => {
                self.upload(number(id), request)
            }
            _ if request.on_upload_host => Reply::error(404, "Not Found"),
            ("GET", ["issues"]) => self.list_issues(request),
            ("POST", ["issues"]) => self.open_issue(&fields),
            ("PATCH", ["issues", issue]) => self.edit_issue(number(issue), &fields),
            ("GET", ["issues", issue, "comments"]) => {
                self.page(request, self.comments_on(number(issue)), |id| self.comment(id))
            }
            ("POST", ["issues", issue, "comments"]) => self.add_comment(number(issue), &fields),
            ("PATCH", ["issues", "comments", id]) => {
                self.comments[number(id) - 1].body = text(&fields["body"]);
                Reply::json(200, &self.comment(number(id)))
            }
            ("GET", ["labels"]) => self.page(request, self.labels.iter().collect(), |name| self.label(name)),
            ("POST", ["labels"]) if self.labels.contains(&text(&fields["name"])) => {
                invalid("name", "already_exists")
            }
            ("POST", ["labels"]) => {
                self.labels.push(text(&fields["name"]));
                Reply::json(201, &self.label(&text(&fields["name"])))
            }
            ("GET", ["releases", "tags", tag]) => match self.releases.iter().position(|it| it.tag == *tag) {
                Some(at) => Reply::json(200, &self.release(at + 1)),
                None => Reply::error(404, "Not Found"),
            },
            ("POST", ["releases"]) => self.create_release(&fields),
            ("GET", ["releases", id, "assets"]) => {
                self.page(request, self.assets_of(number(id)), |it| self.asset(it))
            }
            ("DELETE", ["releases", "assets", id]) => {
                self.assets.retain(|asset| asset.id != number(id));
                Reply { status: 204, headers: Vec::new(), body: String::new() }
            }
            _ => Reply::error(404, "Not Found"),
        }
    }

    fn page<T>(&self, request: &Request, items: Vec<T>, show: impl Fn(T) -> Value) -> Reply {
        let number =
            |name, usual| request.parameter(name).map_or(usual, |text| text.parse::<usize>().unwrap());
        let (size, page, count) = (number("per_page", 30).min(100), number("page", 1), items.len());
        let reply =
            Reply::json(200, &items.into_iter().skip((page - 1) * size).take(size).map(show).collect());
        if page * size >= count {
            return reply;
        }
        let kept = request.query.iter().filter(|(key, _)| key != "page");
        let query: String = kept.map(|(key, value)| format!("{key}={value}&")).collect();
        let path = request.path.replace("/repos/acme/cc", "/repositories/7");
        reply.with("link", format!("<{}{path}?{query}page={}>; rel=\"next\"", self.api, page + 1))
    }

    fn list_issues(&self, request: &Request) -> Reply {
        let creator = request.parameter("creator").map(|it| it.replace("%5B", "[").replace("%5D", "]"));
        let listed = |number: &usize| {
            let issue = &self.issues[number - 1];
            (issue.closed.is_none() || request.parameter("state") == Some("all"))
                && (creator.is_none() || issue.author == creator)
        };
        self.page(request, (1..=self.issues.len()).rev().filter(listed).collect(), |number| {
            self.issue(number)
        })
    }

    fn open_issue(&mut self, fields: &Value) -> Reply {
        let labels = fields["labels"].as_array().cloned().unwrap_or_default();
        if !labels.iter().all(Value::is_string) {
            return invalid("labels", "invalid");
        }
        self.issues.push(Issue {
            title: text(&fields["title"]),
            body: text(&fields["body"]),
            author: Some(self.login.clone()),
            labels: labels.iter().map(text).collect(),
            ..Issue::default()
        });
        Reply::json(201, &self.issue(self.issues.len()))
    }

    fn edit_issue(&mut self, number: usize, fields: &Value) -> Reply {
        let issue = &mut self.issues[number - 1];
        issue.body = fields.get("body").map_or(issue.body.clone(), text);
        match fields["state"].as_str() {
            Some("closed") => issue.closed = Some((self.now, text(&fields["state_reason"]))),
            Some("open") => issue.closed = None,
            _ => {}
        }
        Reply::json(200, &self.issue(number))
    }

    fn comments_on(&self, issue: usize) -> Vec<usize> {
        (1..=self.comments.len()).filter(|id| self.comments[id - 1].issue == issue).collect()
    }

    fn add_comment(&mut self, issue: usize, fields: &Value) -> Reply {
        if self.issues[issue - 1].locked {
            return Reply::error(403, "Unable to create comment because issue is locked.");
        }
        if self.comments_on(issue).len() >= 2500 {
            return Reply::error(403, "Commenting is disabled on issues with more than 2500 comments");
        }
        self.comments.push(Comment { issue, body: text(&fields["body"]), author: Some(self.login.clone()) });
        Reply::json(201, &self.comment(self.comments.len()))
    }

    fn create_release(&mut self, fields: &Value) -> Reply {
        let tag = text(&fields["tag_name"]);
        if self.releases.iter().any(|release| release.tag == tag) {
            return invalid("tag_name", "already_exists");
        }
        self.releases.push(Release { tag, prerelease: fields["prerelease"] == true });
        Reply::json(201, &self.release(self.releases.len()))
    }

    fn assets_of(&self, release: usize) -> Vec<&Asset> {
        self.assets.iter().filter(|asset| asset.release == release).collect()
    }

    fn upload(&mut self, release: usize, request: &Request) -> Reply {
        // GitHub may rename an asset, so this one always does.
        let name = request.parameter("name").unwrap().replace('-', ".");
        let others = self.assets_of(release);
        if self.releases_immutable {
            return Reply::error(422, "Cannot upload assets to an immutable release.");
        } else if others.iter().any(|asset| asset.name == name) {
            return invalid("name", "already_exists");
        } else if others.len() >= 1000 {
            return invalid("file_count", "custom");
        }
        self.uploads_begun += 1;
        let asset = Asset { id: self.uploads_begun, release, name, bytes: request.body.clone() };
        self.assets.push(asset.clone());
        Reply::json(201, &self.asset(&asset))
    }

    /// Adds the fields that every resource has, and the named addresses.
    fn resource(&self, kind: &str, id: usize, addresses: &str, mut fields: Value) -> Value {
        let url = format!("{}/{kind}/{id}", self.api);
        for name in addresses.split_whitespace() {
            fields[format!("{name}_url")] = format!("{url}/{name}").into();
        }
        fields["id"] = id.into();
        fields["node_id"] = format!("{kind}_{id}").into();
        fields["url"] = url.into();
        fields["created_at"] = json!(self.now);
        fields["updated_at"] = json!(self.now);
        fields
    }

    fn user(&self, login: Option<&String>) -> Value {
        let addresses = "avatar events followers following gists html organizations received_events repos \
                         starred subscriptions";
        let fields = json!({ "login": login, "gravatar_id": "", "site_admin": false, "type": "User" });
        login.map_or(Value::Null, |_| self.resource("users", 1, addresses, fields))
    }

    fn label(&self, name: &str) -> Value {
        let fields = json!({
            "name": name, "description": null, "color": "ededed", "default": false,
            "archived_at": null, "archived_by": null,
        });
        self.resource("labels", 1, "", fields)
    }

    fn issue(&self, number: usize) -> Value {
        let issue = &self.issues[number - 1];
        let mut fields = json!({
            "number": number, "title": issue.title, "body": Some(&issue.body).filter(|body| !body.is_empty()),
            "user": self.user(issue.author.as_ref()), "assignee": null, "milestone": null,
            "labels": issue.labels.iter().map(|name| self.label(name)).collect::<Vec<_>>(),
            "state": if issue.closed.is_some() { "closed" } else { "open" },
            "closed_at": issue.closed.as_ref().map(|(time, _)| time),
            "state_reason": issue.closed.as_ref().map(|(_, reason)| reason),
            "locked": issue.locked, "comments": self.comments_on(number).len(),
        });
        if issue.is_pull_request {
            fields["pull_request"] =
                json!({ "url": null, "html_url": null, "diff_url": null, "patch_url": null });
        }
        self.resource("issues", number + 9000, "comments events html labels repository", fields)
    }

    fn comment(&self, id: usize) -> Value {
        let Comment { body, author, .. } = &self.comments[id - 1];
        self.resource(
            "comments",
            id,
            "html issue",
            json!({ "body": body, "user": self.user(author.as_ref()) }),
        )
    }

    fn release(&self, id: usize) -> Value {
        let Release { tag, prerelease } = &self.releases[id - 1];
        let fields = json!({
            "tag_name": tag, "name": tag, "prerelease": prerelease, "draft": false, "target_commitish": "main",
            "immutable": self.releases_immutable, "published_at": self.now, "author": self.user(Some(&self.login)),
            "assets": self.assets_of(id).into_iter().map(|asset| self.asset(asset)).collect::<Vec<_>>(),
            "upload_url": format!("{}/repos/acme/cc/releases/{id}/assets{{?name,label}}", self.uploads),
        });
        self.resource("releases", id, "assets html tarball zipball", fields)
    }

    fn asset(&self, asset: &Asset) -> Value {
        let fields = json!({
            "name": asset.name, "label": null, "size": asset.bytes.len(), "digest": null, "download_count": 0,
            "state": if asset.bytes.is_empty() { "starter" } else { "uploaded" }, "uploader": null,
            "content_type": "application/gzip", "browser_download_url": self.link(asset),
        });
        self.resource("assets", asset.id, "", fields)
    }
}
