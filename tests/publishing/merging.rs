//! `findings merge` gives one result in any order and any number of times.

use std::collections::BTreeMap;
use std::path::PathBuf;

use dissent::finding::{Finding, RunRecord};
use dissent::merge::merge;
use jiff::Timestamp;

use crate::stores::{Runner, finding, seen, stderr};

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

fn files(runner: &Runner) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(runner.path()).into_iter().map(Result::unwrap);
    let read = |path: PathBuf| {
        (path.strip_prefix(runner.path()).unwrap().into(), std::fs::read_to_string(path).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.into_path())).collect()
}

fn merged(runners: &[&Runner]) -> Runner {
    let home = Runner::holding([]);
    for runner in runners {
        merge(&home.project.store, std::slice::from_ref(&runner.project.store)).unwrap();
    }
    home
}

/// Three shards. The findings 1 and 2 are one, which only the last of them knows.
fn shards() -> [Runner; 3] {
    let shard = |run: &str, source: &str, findings: Vec<Finding>| {
        let runner = Runner::holding([]);
        for mut finding in findings {
            finding.hits.insert(run.into(), source.len() as u64);
            finding.evidence.bytes = source.len();
            runner.put(&finding, source);
        }
        runner
            .project
            .store
            .lock()
            .unwrap()
            .put_run(&RunRecord { id: run.into(), ..Default::default() })
            .unwrap();
        runner
    };
    let mut unreduced = finding(9, at(5));
    unreduced.evidence.reduced = false;
    let fixed = Finding { fixed: Some(seen(at(50), "2.0")), ..finding(9, at(40)) };
    let bridge =
        Finding { aliases: [1, 2].map(|number| format!("{number:012x}")).into(), ..finding(3, at(30)) };
    [
        shard("a", "int a;", vec![finding(1, at(20)), unreduced, finding(7, at(1))]),
        shard("b", "int b;", vec![finding(2, at(10)), finding(7, at(1))]),
        shard("c", "int longer;", vec![bridge, fixed]),
    ]
}

#[test]
fn order_grouping_and_repeats_do_not_matter() {
    let [a, b, c] = &shards();
    let wanted = files(&merged(&[a, b, c]));
    for order in [[a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
        assert_eq!(files(&merged(&order)), wanted);
    }
    assert_eq!(files(&merged(&[&merged(&[c, a]), &merged(&[a, b]), b, b, c])), wanted);
    a.command()
        .args(["findings", "merge"])
        .args([c, a, b].map(|it| it.project.store.root()))
        .assert()
        .success();
    assert_eq!(files(a), wanted);
}

#[test]
fn the_oldest_name_the_best_reproducer_and_every_hit_are_kept() {
    let [a, b, c] = &shards();
    let home = merged(&[a, b, c, a]);
    let store = &home.project.store;
    let [joined, _, fixed] = &store.findings().unwrap()[..] else { panic!("three findings are left") };
    assert_eq!((joined.signature.as_str(), joined.aliases.len()), ("000000000002", 2));
    assert_eq!((joined.first_seen.time, joined.last_seen.time), (at(10), at(30)));
    assert_eq!((joined.total_hits(), joined.evidence.bytes), (6 + 6 + 11, 6));
    assert!(fixed.is_fixed());
    assert_eq!(store.reduced(&fixed.signature).unwrap().files[0].text(), "int longer;");
    assert_eq!(store.runs().unwrap().len(), 3);
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_merged() {
    let [a, b, _] = &shards();
    let error = stderr(a.command().args(["findings", "merge", "nowhere"]).assert().code(2));
    assert!(error.contains("nowhere is not a folder"), "{error}");
    std::fs::write(b.project.store.folder("000000000007").join("finding.json"), "{").unwrap();
    let error = stderr(a.command().args(["findings", "merge"]).arg(b.project.store.root()).assert().code(2));
    assert!(error.contains("000000000007/finding.json"), "{error}");
    assert_eq!(a.project.store.findings().unwrap().len(), 4);
}
