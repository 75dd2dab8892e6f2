//! The HTML page, driven in Chromium.

use std::fs;
use std::process::Command;

use dissent::finding::{RunRecord, SubjectRecord, Verdict};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::outside_text::hostile_runner;
use crate::stores::{Runner, finding};

const HELPERS: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent);
    const click = (selector) => document.querySelector(selector).click();
    const enter = (id, value) => {
        document.getElementById(id).value = value;
        document.getElementById(id).dispatchEvent(new Event('input', { bubbles: true }));
    };";

/// Loads the runner's page, runs the body of a function in it, and gives what that returns.
fn in_browser(runner: &Runner, fragment: &str, steps: &str) -> Value {
    runner.command().args(["findings", "report", "-o", "page.html"]).assert().success();
    let path = runner.path().join("page.html");
    let script = format!(
        "<script>{{ {HELPERS} const result = (() => {{ {steps} }})();
        document.documentElement.textContent = 'RESULT' + JSON.stringify(result); }}</script>"
    );
    fs::write(&path, fs::read_to_string(&path).unwrap() + &script).unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", runner.path().join("profile").display()))
        .args(["--dump-dom", &format!("file://{}{fragment}", path.display())])
        .output()
        .expect("these tests need the package chromium");
    let dom = String::from_utf8(output.stdout).unwrap();
    let result = dom.split_once(">RESULT").and_then(|(_, rest)| rest.split_once("</html>"));
    let (result, _) =
        result.unwrap_or_else(|| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).unwrap()
}

#[test]
fn findings_are_paged_filtered_sorted_and_opened() {
    let runner = Runner::holding((1..=150).map(|number| {
        let mut finding = finding(number, Timestamp::from_second(number as i64 * 3600).unwrap());
        finding.hits.insert("run".into(), (number as u64 * 7) % 150);
        finding.verdict = if number % 50 == 0 { Verdict::Crash } else { Verdict::WrongCode };
        finding
    }));
    let subject = SubjectRecord {
        name: "mycc".into(),
        exercised: [("bool".into(), 1200)].into(),
        unsupported: vec!["vla".into()],
        muted: [("000000000001".into(), "`+=` on `_Bool`".into())].into(),
        ..Default::default()
    };
    let run = RunRecord { id: "run".into(), cases: 2000, subjects: vec![subject], ..Default::default() };
    runner.project.store.lock().unwrap().put_run(&run).unwrap();
    let steps = "
        const seen = { totals: texts('#totals'), rows: all('.finding').length, features: texts('#features code') };
        click('#next');
        seen.second = texts('#range');
        click('th.hits button');
        seen.hits = texts('td.hits').slice(0, 2);
        enter('verdict', 'crash');
        seen.crashes = [texts('td.hits'), texts('#matrix td'), texts('#timeline text')];
        enter('search', 'NUMBER 100');
        click('.finding');
        seen.opened = [texts('td.signature'), texts('.detail .keyword'), texts('.detail .comment')];
        click('.finding');
        seen.closed = all('.detail').length;
        enter('search', 'no such thing');
        seen.none = texts('#range');
        return seen;";
    let wanted = json!({
        "totals": ["150 findings, 150 open, from 2,000 cases in 1 run"],
        "rows": 100,
        "features": ["bool 1,200", "vla", "000000000001", "+=", "_Bool"],
        "second": ["101–150 of 150"],
        "hits": ["149", "148"],
        "crashes": [
            ["100", "50", "0"],
            ["mycc", "0 / 3", "3 / 3", "gcc", "0 / 3", ""],
            ["3", "0", "1970-01-03 02:00", "1970-01-07 06:00"],
        ],
        "opened": [["000000000064"], ["int", "void", "_Bool", "return"], ["/* one */"]],
        "closed": 0,
        "none": ["No findings"],
    });
    assert_eq!(in_browser(&runner, "", steps), wanted);
}

#[test]
fn outside_text_stays_text_in_a_linked_finding() {
    let runner = hostile_runner(Verdict::Crash);
    let steps = "
        const shown = texts('.detail pre').filter((text) => text.includes(`<script>document.title='run'`));
        return [document.title, all('img').length, all('script').length, shown.length,
            document.querySelector('main').textContent.includes(String.fromCharCode(27))];";
    let steps = steps.replace("<script>", r"\x3cscript>");
    assert_eq!(in_browser(&runner, "#000000000001", &steps), json!(["dissent findings", 0, 3, 4, false]));
    assert!(fs::metadata(runner.path().join("page.html")).unwrap().len() < 200_000);
}
