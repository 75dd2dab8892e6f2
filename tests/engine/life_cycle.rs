//! A finding over several runs: open, under a new key, ignored, fixed, and back again.

use crate::sandbox::Sandbox;

fn panics_in(function: &str) -> String {
    let backtrace =
        format!("thread 'main' panicked at src/fold.rs:$$:1:\nno xor\n   0: cc::{function}\n   1: cc::main");
    format!("holds ' \\^ ' && {{ echo \"{backtrace}\" >&2; exit 101; }}")
}

#[test]
fn a_finding_keeps_its_signature_from_first_sight_to_regression() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("# Our settings.");
    let fuzz = |flags: &str| sandbox.run(&format!("fuzz --subject ./mycc --seed 1 --cases 4 --json {flags}"));
    sandbox.plant(&panics_in("fold"));
    let first = fuzz("--fail-on new").exits(1);
    assert_eq!((first.each("verdict"), first.each("hits")), (vec!["crash".to_owned()], vec!["4".to_owned()]));
    let signature = first.each("signature");
    assert_eq!(fuzz("--fail-on new").exits(0).each("hits"), ["8"]);
    let again = sandbox.run(&format!("fuzz --subject ./mycc --case {} --json", first.each("case")[0]));
    assert_eq!(again.exits(1).says("-o case.out").each("signature"), signature);

    sandbox.plant(&panics_in("renamed"));
    assert_eq!(fuzz("--fail-on new").exits(0).each("signature"), signature);
    assert_eq!(sandbox.finding(&signature[0])["aliases"].as_array().unwrap().len(), 1);

    sandbox.plant("");
    assert_eq!(sandbox.run("findings recheck --json").exits(0).json()["fixed"][0], signature[0]);
    sandbox.run("findings list").exits(0).says("fixed");

    sandbox.plant(&panics_in("fold"));
    let back = fuzz("--fail-on new").exits(1);
    assert_eq!(
        (back.each("signature"), back.each("status")),
        (signature.clone(), vec!["regressed".to_owned()])
    );

    sandbox.run(&format!("findings ignore {} --why 'a known limit'", signature[0])).exits(0);
    assert!(sandbox.read("dissent.toml").contains("# Our settings."));
    std::fs::remove_dir_all(sandbox.path("findings")).unwrap();
    assert_eq!(fuzz("").exits(0).json()["ignored"][0], signature[0]);
}

#[test]
fn a_damaged_finding_is_stored_anew_and_a_newer_one_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.plant(&panics_in("fold"));
    let check = || sandbox.run("check six.c --subject ./mycc --json");
    let signature = check().exits(1).each("signature");
    let path = format!("findings/{}/finding.json", signature[0]);
    sandbox.write(&path, &sandbox.read(&path)[..40]);
    sandbox.run("findings").exits(0).says("damaged");
    assert_eq!(check().exits(1).each("signature"), signature);
    sandbox.write(&path, r#"{"format": 99}"#);
    assert_eq!(check().exits(1).says("upgrade dissent").each("signature"), signature);
    assert_eq!(sandbox.read(&path), r#"{"format": 99}"#);
}

#[test]
fn two_campaigns_on_one_store_lose_no_hit() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(&panics_in("fold"));
    let start = |shard| {
        sandbox
            .command(&format!("fuzz --subject ./mycc --cases 6 --seed 1 --shard {shard}/2"))
            .spawn()
            .unwrap()
    };
    for campaign in [start(1), start(2)] {
        crate::sandbox::Ran::of(campaign.wait_with_output().unwrap()).exits(1);
    }
    let listed = sandbox.run("findings --json").exits(0).json();
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["hits"]), (1, &12.into()));
}

#[test]
fn kills_at_any_moment_leave_a_store_that_opens_and_scratch_that_the_next_run_clears() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    // Each number is a crash of its own, so that the store is written all the time.
    let site = "$(grep -ho 'a = [0-9]*' $sources | tr -cd 0-9 | tr 0-9 a-j)";
    sandbox.plant(&panics_in(&format!("fold_{site}")));
    for kill in 0..100 {
        let mut campaign =
            sandbox.command(&format!("fuzz --subject ./mycc --seed {kill}000")).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(kill * 389 % 700));
        campaign.kill().unwrap();
        campaign.wait().unwrap();
        let listing = dissent::store::Store::at(sandbox.path("findings")).list().unwrap();
        assert!(listing.unreadable.is_empty(), "{:?}", listing.unreadable);
    }
    sandbox.run("fuzz --subject ./mycc --cases 1").exits(1);
}

#[test]
fn a_new_bug_in_front_of_several_old_ones_is_reported_and_leaves_them_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    let site = "$(grep -ho 'a = [0-9]*' $sources | tr -cd 0-9 | tr 0-9 a-j)";
    sandbox.plant(&format!("holds 'a = [1-3];' && {}", panics_in(&format!("fold_{site}"))));
    let old = sandbox.run("fuzz --subject ./mycc --seed 1 --cases 3 --json").exits(1).each("signature");
    let before: Vec<_> = old.iter().map(|signature| sandbox.finding(signature)).collect();
    assert_eq!(old.len(), 3);

    sandbox.plant(&panics_in("parse"));
    let masked = sandbox.run("findings recheck --json").exits(1).says("3 findings now fail alike");
    assert_eq!(masked.each("status"), ["new"]);
    assert_eq!(old.iter().map(|signature| sandbox.finding(signature)).collect::<Vec<_>>(), before);
}
