//! A store in format 1, which every later release has to open whole.

use std::path::Path;
use std::process::Command;

use dissent::store::Store;
use serde_json::Value;

use crate::sandbox::Sandbox;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/store-1");

fn written(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Later formats may add keys, but not lose or change one.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn nothing_in_it_is_lost() {
    let store = Store::at(FIXTURE);
    let listing = store.list().unwrap();
    assert_eq!((listing.findings.len(), listing.unreadable.len(), store.runs().unwrap().len()), (3, 0, 1));
    for finding in listing.findings {
        let old = written(&store.folder(&finding.signature).join("finding.json"));
        assert!(keeps(&serde_json::to_value(&finding).unwrap(), &old), "{}", finding.signature);
        assert!(!store.reproducer(&finding.signature).unwrap().original.files.is_empty());
    }
}

#[test]
fn its_findings_are_replayed_and_then_fixed() {
    let sandbox = Sandbox::new();
    assert!(
        Command::new("cp").args(["-R", FIXTURE]).arg(sandbox.path("findings")).status().unwrap().success()
    );
    let still = sandbox.run("findings recheck --subject tcc --json").exits(1);
    assert_eq!(still.each("status"), ["open"; 3]);
    let fixed = sandbox.run("findings recheck --subject tcc=gcc --reference clang-22 --json").exits(0);
    assert_eq!(fixed.json()["fixed"].as_array().unwrap().len(), 3);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_new_long_double_stops_no_replay_but_another_char_does() {
    let fixed_with = |flag: &str| {
        let sandbox = Sandbox::new();
        assert!(
            Command::new("cp")
                .args(["-R", FIXTURE])
                .arg(sandbox.path("findings"))
                .status()
                .unwrap()
                .success()
        );
        let ran = sandbox.run(&format!("findings recheck --subject 'tcc=gcc {flag}' --json"));
        ran.json()["fixed"].as_array().unwrap().len()
    };
    assert_eq!(fixed_with("-mlong-double-64"), 3);
    assert_eq!(fixed_with("-funsigned-char"), 0);
}
