//! A finding becomes a case that fails as expected, until the compiler is fixed.

use dissent::finding::{Evidence, FORMAT, Finding, Setting, Side};
use dissent::program::{Program, SourceFile};
use dissent::store::{Reproducer, Store};

use crate::desk::Desk;

/// A desk with one finding of `mycc`, which gets `ONE` wrong when it optimizes.
fn with_finding(files: &[(&str, &str)], expected: &str, foreign_side: Option<Side>) -> Desk {
    let desk = Desk::new();
    desk.compiler("mycc", r#"case "$*" in *-O2*) set -- -DONE=2 "$@" ;; esac; exec gcc "$@""#);
    let evidence = Evidence {
        command: vec![desk.path("mycc").to_str().unwrap().into()],
        target: "32-bit int, scalars aligned to 8".into(),
        setting: Setting { foreign_side, ..Setting::at("-O2") },
        ..Evidence::default()
    };
    let finding = Finding {
        format: FORMAT,
        signature: "0123456789ab".into(),
        title: "wrong code: `*/` on\nCHECK: `int` \\".into(),
        subject: "mycc".into(),
        evidence,
        ..Finding::default()
    };
    let file = |(name, text): &(&str, &str)| {
        SourceFile::new(*name, format!("#ifndef ONE\n#define ONE 1\n#endif\n{text}"))
    };
    let reduced = Program { files: files.iter().map(file).collect(), expected: Some(expected.into()) };
    Store::at(desk.path("findings"))
        .lock()
        .unwrap()
        .put(&finding, &Reproducer { reduced, ..Default::default() })
        .unwrap();
    desk
}

fn fails_as_expected_until_fixed(desk: &Desk) {
    let run = |subject: &str| {
        desk.run(&format!("corpus --subject {subject} --levels=-O0,-O2 --reference gcc")).stdout
    };
    assert!(run("./mycc").starts_with("1 PASS, 1 XFAIL in"), "{}", run("./mycc"));
    assert!(run("gcc").starts_with("2 PASS in"));
    assert!(run("mycc=gcc").contains("1 PASS, 1 XPASS in"));
}

#[test]
fn one_file_with_awkward_output_and_title() {
    let source =
        r#"int printf(const char *, ...); int main(void) { printf("%d\n\n \"{{\\\nend", ONE); return 0; }"#;
    let desk = with_finding(&[("case.c", source)], "1\n\n \"{{\\\nend", None);
    let ran = desk.run("findings promote 0123 --levels=-O0,-O2");
    assert_eq!(ran.stdout, "corpus/mycc/wrong-code-on-check-int-0123456789ab.c\n", "{}", ran.stderr);
    let case = desk.read(ran.stdout.trim());
    assert!(
        case.contains("REQUIRES: 32-bit-int\n") && case.contains("XFAIL: subject=mycc && level=-O2 -- "),
        "{case}"
    );
    fails_as_expected_until_fixed(&desk);
    assert!(desk.run("findings promote 0123").stderr.contains("exists"));
}

#[test]
fn a_caller_and_a_checker() {
    let files = [
        ("caller.c", "int check(int); int main(void) { return check(ONE); }"),
        ("checker.c", "int check(int n) { return n != ONE; }"),
    ];
    let desk = with_finding(&files, "", Some(Side::Checker));
    let ran = desk.run("findings promote 0123 --levels=-O0,-O2 --reference gcc --name abi/one");
    assert_eq!(ran.stdout, "corpus/abi/one\n", "{}", ran.stderr);
    fails_as_expected_until_fixed(&desk);
}
