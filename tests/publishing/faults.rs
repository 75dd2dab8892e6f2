//! Failures, rate limits and refusals: nothing is doubled, nothing is lost, and the cause is named.

use dissent::github::{Clock, Policy};

use crate::fake::{Fault, GitHub, Reply};
use crate::repository::Repository;
use crate::stores::{Runner, START, per_finding, weekly};

/// What a visitor would see.
fn contents(repository: &Repository) -> String {
    let issues = repository.issues.iter().map(|it| (&it.title, &it.body, &it.labels, it.closed.is_some()));
    let assets = repository.assets.iter().map(|asset| (&asset.name, &asset.bytes));
    let (issues, assets): (Vec<_>, Vec<_>) = (issues.collect(), assets.collect());
    format!(
        "{issues:#?} {:#?} {:?} {:?} {assets:?}",
        repository.comments, repository.releases, repository.labels
    )
}

/// Publishes from the present state again and again, with each fault at each request.
fn survives_a_fault_at_every_request(github: &GitHub, runner: &Runner, policy: &Policy) {
    let before = github.repository();
    let reset = |fault| {
        let mut state = github.state();
        (state.repository, state.fault) = (before.clone(), fault);
        state.log.clear();
    };
    reset(None);
    assert!(runner.publish(github, policy) >= 3);
    let requests = github.state().log.clone();
    let wanted = contents(&github.repository());
    for (at, (_, request)) in requests.iter().enumerate() {
        for fault in [Fault::Before, Fault::After, Fault::Unanswered, Fault::Death] {
            reset(Some((at, fault)));
            let first = runner.try_publish(github, policy);
            assert_eq!(first.is_err(), fault == Fault::Death, "{fault:?} at {request}: {first:?}");
            if fault == Fault::Death {
                github.state().fault = None;
                runner.publish(github, policy);
            }
            assert_eq!(contents(&github.repository()), wanted, "{fault:?} at {request}");
        }
    }
    github.state().fault = None;
}

fn survives_filing_fixing_and_regressing(policy: &Policy) {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=2, &github);
    survives_a_fault_at_every_request(&github, &runner, policy);
    runner.sees_fixed(1, &github);
    runner.publish(&github, policy);
    runner.sees_failing(1, &github);
    runner.sees_fixed(2, &github);
    survives_a_fault_at_every_request(&github, &runner, policy);
}

#[test]
fn weekly_comments_survive_a_fault_at_every_request() {
    survives_filing_fixing_and_regressing(&weekly());
}

#[test]
fn issues_of_their_own_survive_a_fault_at_every_request() {
    survives_filing_fixing_and_regressing(&per_finding());
}

#[test]
fn a_502_after_the_comment_took_effect_neither_doubles_it_nor_lifts_the_cap() {
    let github = GitHub::start(START);
    github.state().fault = Some((6, Fault::After));
    let policy = Policy { max_reports: 1, ..weekly() };
    let outcome = Runner::finding(1..=2, &github).try_publish(&github, &policy).unwrap();
    assert_eq!(github.state().log[6].1, "POST /repos/acme/cc/issues/1/comments");
    assert_eq!(github.repository().comments.len(), 1);
    assert!(outcome.changes[0].2.ends_with("/comments/1/html"), "{outcome}");
}

#[test]
fn writes_keep_under_the_limit_on_creations() {
    let github = GitHub::start(START);
    Runner::finding(1..=45, &github).publish(&github, &weekly());
    let state = github.state();
    assert_eq!((state.writes(), state.throttled), (92, 0));
}

#[test]
fn a_rate_limit_is_waited_out_as_its_reply_says() {
    let limited = |status| Reply::error(status, "You have exceeded a secondary rate limit.");
    let start: jiff::Timestamp = START.parse().unwrap();
    let exhausted =
        limited(403).with("x-ratelimit-remaining", 0).with("x-ratelimit-reset", start.as_second() + 300);
    for (replies, seconds) in [
        (vec![exhausted.clone().with("retry-after", 7)], 7),
        (vec![exhausted], 301),
        (vec![limited(403).with("x-ratelimit-remaining", 12), limited(429)], 60 + 120),
    ] {
        let github = GitHub::start(START);
        let count = replies.len();
        github.state().canned = replies;
        Runner::finding([1], &github).publish(&github, &weekly());
        assert_eq!(github.state().log[count].0.duration_since(start).as_secs(), seconds);
        assert_eq!(github.repository().comments.len(), 1);
    }
}

#[test]
fn a_long_rate_limit_is_left_to_the_next_run() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    let now = github.now();
    github.state().log = vec![(now, "GET /".into()); 1000];
    let error = runner.try_publish(&github, &weekly()).unwrap_err().to_string();
    assert!(error.contains("rate limit") && error.contains("61 min"), "{error}");
    github.days_pass(1);
    runner.publish(&github, &weekly());
    assert_eq!(github.repository().comments.len(), 1);
}

#[test]
fn each_refusal_names_its_remedy() {
    type Change = fn(&mut Repository);
    let refusals: [(Change, &str); 3] = [
        (|repository| repository.forbidden = vec!["issues"], "`issues: write`"),
        (|repository| repository.forbidden = vec!["releases"], "`contents: write`"),
        (|repository| repository.issues_disabled = true, "issues are disabled"),
    ];
    for (change, remedy) in refusals {
        let github = GitHub::start(START);
        change(&mut github.state().repository);
        let error = Runner::finding([1], &github).try_publish(&github, &weekly()).unwrap_err().to_string();
        assert!(error.contains(remedy), "{error}");
    }
}
