//! The publisher's own issues and comments: reading them back, and writing more.

use std::collections::BTreeMap;

use anyhow::anyhow;
use http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::failure::Failure;
use super::marker::Marker;
use crate::report::escape::one_line;

/// Whom a workflow's `GITHUB_TOKEN` writes as. Only the repository's own workflows can.
const ACTIONS_LOGIN: &str = "github-actions[bot]";
const LONGEST_TITLE: usize = 256;

#[derive(Clone, Debug, Deserialize)]
struct User {
    login: String,
}

/// What an issue and a comment share. A deleted account leaves `user` null.
#[derive(Clone, Debug, Deserialize)]
pub struct Post {
    pub id: u64,
    pub html_url: String,
    body: Option<String>,
    user: Option<User>,
}

impl Post {
    pub fn marker(&self) -> Option<Marker> {
        Marker::read(self.body.as_ref()?)
    }

    /// The body below the marker.
    pub fn text(&self) -> &str {
        self.body.as_ref().and_then(|body| body.split_once('\n')).map_or("", |(_, text)| text)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Issue {
    #[serde(flatten)]
    pub post: Post,
    pub number: u64,
    state: String,
    state_reason: Option<String>,
    pub closed_at: Option<Timestamp>,
    pub comments: u32,
    #[serde(alias = "is_locked")]
    pub locked: bool,
    pull_request: Option<Value>,
}

impl Issue {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    /// A maintainer closed it and does not want it back.
    pub fn is_declined(&self) -> bool {
        !self.is_open() && matches!(self.state_reason.as_deref(), Some("not_planned" | "duplicate"))
    }
}

#[derive(Deserialize)]
struct Label {
    id: u64,
    name: String,
    node_id: Option<String>,
}

pub struct Tracker<'a> {
    client: &'a Client<'a>,
    publishers: Vec<String>,
}

impl<'a> Tracker<'a> {
    pub fn open(client: &'a Client<'a>, also_trusted: &[String]) -> Result<Self, Failure> {
        let mut publishers = [also_trusted, &[ACTIONS_LOGIN.to_owned()]].concat();
        match client.get::<User>("/user") {
            Ok(user) => publishers.push(user.login),
            // The tokens of workflows and apps belong to no user.
            Err(failure) if failure.is_refusal(StatusCode::FORBIDDEN) => {}
            Err(failure) => return Err(failure),
        }
        publishers.sort();
        publishers.dedup();
        Ok(Self { client, publishers })
    }

    fn is_ours(&self, post: &Post) -> bool {
        post.user
            .as_ref()
            .is_some_and(|user| self.publishers.iter().any(|it| it.eq_ignore_ascii_case(&user.login)))
    }

    /// Our marked issues, open and closed, oldest first.
    pub fn issues(&self) -> Result<Vec<Issue>, Failure> {
        let mut issues = BTreeMap::new();
        for publisher in &self.publishers {
            let creator = publisher.replace('[', "%5B").replace(']', "%5D");
            let route = self.client.in_repository(&format!("issues?state=all&creator={creator}"));
            issues.extend(self.client.list::<Issue>(&route)?.into_iter().map(|issue| (issue.number, issue)));
        }
        let ours = |issue: &Issue| {
            issue.pull_request.is_none() && self.is_ours(&issue.post) && issue.post.marker().is_some()
        };
        Ok(issues.into_values().filter(ours).collect())
    }

    pub fn comments(&self, issue: &Issue) -> Result<Vec<Post>, Failure> {
        let comments = self.client.list::<Post>(&self.issue_route(issue, "/comments"))?;
        Ok(comments.into_iter().filter(|comment| self.is_ours(comment)).collect())
    }

    pub fn open_issue(&self, title: &str, body: &str, labels: &[Value]) -> Result<Issue, Failure> {
        let fields = json!({ "title": one_line(title, LONGEST_TITLE), "body": body, "labels": labels });
        let issue: Issue = self.client.post(&self.client.in_repository("issues"), &fields)?;
        self.check_author(&issue.post)?;
        Ok(issue)
    }

    pub fn comment(&self, issue: &Issue, body: &str) -> Result<Post, Failure> {
        let comment = self.client.post(&self.issue_route(issue, "/comments"), &json!({ "body": body }))?;
        self.check_author(&comment)?;
        Ok(comment)
    }

    pub fn edit_comment(&self, comment: &Post, body: &str) -> Result<Post, Failure> {
        let route = self.client.in_repository(&format!("issues/comments/{}", comment.id));
        self.client.patch(&route, &json!({ "body": body }))
    }

    /// One request, so that the marker and the state never part.
    pub fn edit_issue(&self, issue: &Issue, body: &str, open: bool) -> Result<Issue, Failure> {
        let (state, reason) = if open { ("open", "reopened") } else { ("closed", "completed") };
        let mut fields = json!({ "body": body });
        if open != issue.is_open() {
            fields["state"] = state.into();
            fields["state_reason"] = reason.into();
        }
        self.client.patch(&self.issue_route(issue, ""), &fields)
    }

    /// Creates the labels that are missing, and spells all as this server wants them on an issue.
    pub fn labels(&self, names: &[String]) -> Result<Vec<Value>, Failure> {
        let route = self.client.in_repository("labels");
        let mut existing = self.client.list::<Label>(&route)?;
        let spelled = |name: &String| {
            let label = match existing.iter().position(|label| label.name.eq_ignore_ascii_case(name)) {
                Some(at) => existing.swap_remove(at),
                None => self.client.post(&route, &json!({ "name": name, "color": "b60205" }))?,
            };
            // Gitea, whose labels have no node id, takes numbers where GitHub takes names.
            Ok(if label.node_id.is_some() { label.name.into() } else { label.id.into() })
        };
        names.iter().map(spelled).collect()
    }

    fn issue_route(&self, issue: &Issue, rest: &str) -> String {
        self.client.in_repository(&format!("issues/{}{rest}", issue.number))
    }

    /// Were our own writing not recognised, every run would file everything again.
    fn check_author(&self, post: &Post) -> Result<(), Failure> {
        let Some(User { login }) = post.user.as_ref().filter(|_| !self.is_ours(post)) else { return Ok(()) };
        let login = one_line(login, 100);
        Err(anyhow!(
            "this token writes as {login}, whose reports are not read back; add --publisher '{login}'"
        )
        .into())
    }
}
