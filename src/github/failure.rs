//! Why a request failed, in words that tell the user what to change.

use http::StatusCode;
use serde_json::Value;

use crate::report::escape::one_line;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A write may or may not have taken effect, so the record must be read again.
    #[error("{request}: {cause}")]
    Unsure { request: String, cause: String },
    #[error("{} ({request}: {status}, {message})", advice(.request, *.status))]
    Refused { request: String, status: StatusCode, message: String },
    #[error("GitHub's rate limit is reached and lifts in about {minutes} min; publish again then")]
    RateLimited { minutes: u64 },
    #[error(transparent)]
    Local(#[from] anyhow::Error),
}

impl Failure {
    pub fn from_reply(request: String, status: StatusCode, body: &str) -> Self {
        let message = explanation(body);
        // Somebody else's write got in between our read and this one.
        let overtaken = status == StatusCode::CONFLICT
            || ["already_exists", "file_count", "more than 2500 comments"]
                .iter()
                .any(|sign| body.contains(sign));
        if status.is_server_error() || overtaken {
            Self::Unsure { request, cause: format!("{status}, {message}") }
        } else {
            Self::Refused { request, status, message }
        }
    }

    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unsure { .. })
    }

    pub fn is_refusal(&self, with: StatusCode) -> bool {
        matches!(self, Self::Refused { status, .. } if *status == with)
    }
}

fn explanation(body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let details = reply["errors"].as_array().into_iter().flatten();
    let details = details.filter_map(|error| error["message"].as_str().or(error["code"].as_str()));
    let parts: Vec<_> = reply["message"].as_str().into_iter().chain(details).collect();
    one_line(&if parts.is_empty() { body.to_owned() } else { parts.join(": ") }, 300)
}

fn advice(request: &str, status: StatusCode) -> &'static str {
    let about_releases = request.contains("/releases");
    match status {
        StatusCode::UNAUTHORIZED => "the token is wrong or has expired",
        StatusCode::GONE => "issues are disabled in this repository; switch them on in its settings",
        StatusCode::FORBIDDEN | StatusCode::NOT_FOUND if about_releases => {
            "the token may not write releases; give it the right `contents: write`"
        }
        StatusCode::FORBIDDEN => "the token may not write issues; give it the right `issues: write`",
        StatusCode::NOT_FOUND => {
            "the repository does not exist, has no issues, or is hidden from this token; \
             check --repository and --api-url"
        }
        _ => "GitHub refused the request",
    }
}
