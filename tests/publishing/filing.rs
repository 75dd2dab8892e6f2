//! What is filed, where, and when again.

use std::io::Read;

use dissent::finding::Verdict;
use dissent::github::{Clock, Policy, track_regressions};

use crate::fake::GitHub;
use crate::repository::{Asset, BOT, Comment, Issue, Release};
use crate::stores::{Runner, SOURCE, START, finding, per_finding, weekly};

fn marked(number: usize) -> String {
    format!("<!-- dissent open {number:012x} {START} -->\nA report")
}

fn titles(github: &GitHub) -> Vec<String> {
    github.repository().issues.into_iter().map(|issue| issue.title).collect()
}

#[test]
fn each_finding_is_a_comment_that_links_its_unreduced_case() {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=2, &github);
    runner.publish(&github, &weekly());
    let repository = github.repository();
    assert_eq!(titles(&github), ["compiler fuzzing, 2026-12-28...2027-01-03"]);
    assert_eq!(repository.releases, [Release { tag: "fuzz-cases-v1".into(), prerelease: true }]);
    assert_eq!((repository.comments.len(), repository.assets.len()), (2, 2));
    let (comment, asset) = (&repository.comments[1].body, &repository.assets[1]);
    let report = std::fs::read_to_string(runner.path().join("findings/000000000002/report.md")).unwrap();
    assert!(comment.contains(&report) && comment.contains(&repository.link(asset)), "{comment}");

    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&asset.bytes[..]));
    let mut first = archive.entries().unwrap().next().unwrap().unwrap();
    let mut text = String::new();
    first.read_to_string(&mut text).unwrap();
    assert_eq!(first.path().unwrap().to_str(), Some("000000000002/original/case.c"));
    assert_eq!(text, format!("int unused;\n{SOURCE}"));
}

#[test]
fn a_week_runs_from_monday_to_sunday_in_utc_across_the_new_year() {
    let github = GitHub::start("2026-12-27T23:00:00Z");
    let times =
        ["2026-12-27T23:59:00Z", "2026-12-28T00:01:00Z", "2027-01-03T23:59:59Z", "2027-01-04T00:01:00Z"];
    for (number, time) in times.into_iter().enumerate() {
        github.state().repository.now = time.parse().unwrap();
        Runner::finding([number], &github).publish(&github, &weekly());
    }
    let weeks = ["2026-12-21...2026-12-27", "2026-12-28...2027-01-03", "2027-01-04...2027-01-10"];
    assert_eq!(titles(&github), weeks.map(|week| format!("compiler fuzzing, {week}")));
    let repository = github.repository();
    assert!(repository.issues[1].body.contains("2026-W53"));
    assert_eq!(repository.comments.iter().map(|comment| comment.issue).collect::<Vec<_>>(), [1, 2, 2, 3]);
}

#[test]
fn an_empty_store_files_nothing_twice_in_any_week_or_mode_or_under_an_alias() {
    let github = GitHub::start(START);
    Runner::finding([1], &github).publish(&github, &weekly());
    Runner::finding([2], &github).publish(&github, &per_finding());
    github.state().repository.issues[0].closed = Some((START.parse().unwrap(), "completed".into()));
    github.days_pass(400);
    let runner = Runner::finding([2, 3], &github);
    runner.change(3, |finding| finding.aliases.extend([format!("{:012x}", 1)]));
    for policy in [weekly(), per_finding()] {
        assert_eq!(runner.publish(&github, &policy), 0);
        assert_eq!(Runner::finding([1], &github).publish(&github, &policy), 0);
    }
}

#[test]
fn what_is_disputed_unreduced_ignored_or_fixed_already_is_not_filed() {
    let github = GitHub::start(START);
    let mut runner = Runner::finding(1..=4, &github);
    runner.change(1, |finding| finding.verdict = Verdict::Disputed);
    runner.change(2, |finding| finding.evidence.reduced = false);
    runner.project.config.ignore.insert(format!("{:012x}", 3), "by design".into());
    runner.sees_fixed(4, &github);
    assert_eq!(runner.publish(&github, &weekly()), 0);
}

#[test]
fn a_fixed_finding_is_filed_again_when_it_comes_back_even_to_an_empty_store() {
    let github = GitHub::start(START);
    let (runner, stale) = (Runner::finding([1], &github), Runner::finding([1], &github));
    runner.publish(&github, &weekly());
    runner.sees_fixed(1, &github);
    assert_eq!(runner.publish(&github, &weekly()), 1);
    assert!(
        github.repository().comments[0].body.contains("**Fixed:** the reproducer passes with `mycc 2.0`")
    );
    assert_eq!(stale.publish(&github, &weekly()), 0, "what was seen before the fix is no regression");

    github.days_pass(7);
    let fresh = Runner::finding([1], &github);
    fresh.publish(&github, &weekly());
    let repository = github.repository();
    assert_eq!((repository.comments.len(), repository.assets.len()), (2, 1));
    assert!(repository.comments[1].body.contains("**Regression:**"));
    assert_eq!(fresh.publish(&github, &weekly()) + runner.publish(&github, &weekly()), 0);
}

#[test]
fn a_fix_and_its_regression_between_two_publishes_are_filed_once() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    runner.publish(&github, &weekly());
    runner.sees_fixed(1, &github);
    for _ in 0..2 {
        runner.sees_failing(1, &github);
        runner.publish(&github, &weekly());
        assert_eq!(github.repository().comments.len(), 2);
    }
}

#[test]
fn an_issue_of_its_own_is_labelled_closed_and_reopened() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    let closed = || github.repository().issues[0].closed.clone().map(|(_, reason)| reason);
    runner.publish(&github, &per_finding());
    assert_eq!(titles(&github), ["mycc: wrong code: `+=` on `_Bool`, number 1"]);
    assert_eq!(github.repository().issues[0].labels, ["compiler-fuzzing"]);
    for round in 1..=2 {
        runner.sees_fixed(1, &github);
        runner.publish(&github, &per_finding());
        assert_eq!(closed().as_deref(), Some("completed"));
        runner.sees_failing(1, &github);
        runner.publish(&github, &per_finding());
        assert_eq!(closed(), None);
        assert_eq!((titles(&github).len(), github.repository().comments.len()), (1, 2 * round));
    }
}

#[test]
fn a_maintainers_decision_stands_unless_the_issue_was_closed_as_done_and_still_fails() {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=4, &github);
    runner.publish(&github, &per_finding());
    runner.sees_fixed(4, &github);
    runner.publish(&github, &per_finding());
    let now = github.now();
    let reasons = [Some("not_planned"), Some("duplicate"), Some("completed"), None];
    for (issue, reason) in github.state().repository.issues.iter_mut().zip(reasons) {
        issue.closed = reason.map(|reason| (now, reason.into()));
    }
    assert_eq!(runner.publish(&github, &per_finding()), 0);
    (1..=3).for_each(|number| runner.sees_failing(number, &github));
    runner.sees_fixed(4, &github);
    runner.publish(&github, &per_finding());
    let open: Vec<_> = github.repository().issues.iter().map(|issue| issue.closed.is_none()).collect();
    assert_eq!(open, [false, false, true, true]);
}

#[test]
fn the_cap_leaves_the_rest_for_the_next_run_and_takes_miscompiles_first() {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=3, &github);
    runner.change(1, |finding| finding.verdict = Verdict::RejectsValid);
    let policy = Policy { max_reports: 2, ..weekly() };
    assert_eq!(runner.try_publish(&github, &policy).unwrap().waiting, 1);
    assert_eq!(github.repository().comments.len(), 2);
    let outcome = runner.try_publish(&github, &policy).unwrap();
    assert_eq!((outcome.waiting, outcome.unchanged, outcome.changes[0].1.as_str()), (0, 2, "000000000001"));
}

#[test]
fn the_record_is_read_to_its_last_page_past_pull_requests_and_deleted_accounts() {
    let github = GitHub::start(START);
    Runner::finding([1], &github).publish(&github, &weekly());
    let author = Some(BOT.to_owned());
    {
        let repository = &mut github.state().repository;
        let other = |at| Issue { author: author.clone(), is_pull_request: at % 2 == 0, ..Issue::default() };
        repository.issues.extend((0..250).map(other));
        repository.comments.extend(vec![Comment { issue: 1, body: "+1".into(), author: None }; 250]);
        repository.comments.push(Comment { issue: 1, body: marked(2).replace('\n', "\r\n"), author });
    }
    assert_eq!(Runner::finding(1..=2, &github).publish(&github, &weekly()), 0);
}

#[test]
fn a_forged_marker_hides_nothing() {
    let github = GitHub::start(START);
    let mut quoting = finding(1, github.now());
    quoting.evidence.actual = marked(5);
    Runner::holding([quoting]).publish(&github, &weekly());
    {
        let repository = &mut github.state().repository;
        let (stranger, ours) = (Some("stranger".to_owned()), Some(BOT.to_owned()));
        repository.comments.push(Comment { issue: 1, body: marked(2), author: stranger.clone() });
        repository.issues.push(Issue { body: marked(3), author: stranger, ..Issue::default() });
        repository.issues.push(Issue {
            body: marked(4),
            author: ours,
            is_pull_request: true,
            ..Issue::default()
        });
    }
    assert_eq!(Runner::finding(1..=5, &github).try_publish(&github, &weekly()).unwrap().changes.len(), 4);
}

#[test]
fn a_users_token_knows_its_own_reports_and_an_apps_token_must_be_named() {
    let github = GitHub::start(START);
    Runner::finding([1], &github).publish(&github, &weekly());
    github.state().repository.login = "maintainer".into();
    let runner = Runner::finding(1..=2, &github);
    assert_eq!([(); 2].map(|()| runner.publish(&github, &weekly())), [2, 0]);

    github.state().repository.login = "fuzzer[bot]".into();
    let error = Runner::finding(3..=4, &github).try_publish(&github, &weekly()).unwrap_err();
    assert!(error.to_string().contains("--publisher 'fuzzer[bot]'"), "{error}");
    let runner = Runner::finding([3], &github);
    runner.command_for(&github).args(["publish", "--publisher", "fuzzer[bot]"]).assert().success();
    assert_eq!(github.repository().comments.len(), 3);
}

#[test]
fn a_full_release_rolls_over() {
    let github = GitHub::start(START);
    github.state().repository.releases.push(Release { tag: "fuzz-cases-v1".into(), prerelease: true });
    let old = |at: usize| Asset { id: 5000 + at, release: 1, name: format!("old{at}"), bytes: vec![1] };
    github.state().repository.assets.extend((0..999).map(old));
    Runner::finding(1..=2, &github).publish(&github, &weekly());
    let repository = github.repository();
    assert_eq!(repository.releases[1], Release { tag: "fuzz-cases-v1-2".into(), prerelease: true });
    assert!(repository.comments[0].body.contains("/fuzz-cases-v1/"));
    assert!(repository.comments[1].body.contains("/fuzz-cases-v1-2/"));
}

#[test]
fn where_releases_are_immutable_the_report_says_why_it_has_no_link() {
    let github = GitHub::start(START);
    github.state().repository.releases_immutable = true;
    Runner::finding(1..=2, &github).publish(&github, &weekly());
    let repository = github.repository();
    assert_eq!((repository.releases.len(), repository.comments.len()), (1, 2));
    assert!(repository.comments[1].body.contains("releases are immutable"));
}

#[test]
fn a_full_or_locked_week_goes_on_in_another_issue() {
    let github = GitHub::start(START);
    Runner::finding([1], &github).publish(&github, &weekly());
    github
        .state()
        .repository
        .comments
        .extend(vec![Comment { issue: 1, body: "+1".into(), author: None }; 2498]);
    Runner::finding(2..=3, &github).publish(&github, &weekly());
    github.state().repository.issues[1].locked = true;
    Runner::finding([4], &github).publish(&github, &weekly());
    let week = "compiler fuzzing, 2026-12-28...2027-01-03";
    assert_eq!(titles(&github), ["", " (2)", " (3)"].map(|part| format!("{week}{part}")));
}

#[test]
fn one_issue_follows_the_regressions_of_the_corpus() {
    let github = GitHub::start(START);
    let track = |report| {
        track_regressions(&github.destination(), report, &github).unwrap();
        let open: Vec<_> = github.repository().issues.iter().map(|issue| issue.closed.is_none()).collect();
        (open, github.state().writes())
    };
    assert_eq!(track(None), (vec![], 0));
    assert_eq!(track(Some("a.c fails")), (vec![true], 1));
    assert_eq!(track(Some("a.c fails")), (vec![true], 1));
    assert_eq!(track(None), (vec![false], 2));
    assert_eq!(track(None), (vec![false], 2));
    assert_eq!(track(Some("b.c fails")), (vec![true], 3));
    assert!(github.repository().issues[0].body.ends_with("b.c fails"));
}
