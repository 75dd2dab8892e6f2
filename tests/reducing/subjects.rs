//! Reducing with no script, for compilers made by planting a fault in gcc.

use dissent::finding::{Evidence, FORMAT, Finding, Setting};

use crate::desk::Desk;

const PROGRAM: &str = r#"#include "sizes.h"
int printf(const char *, ...);
static int table[SIZE] = {5, 6, 7};
static int scale(int value, int factor) { return value * factor; }
int main(void) {
    int index = 2, total = 1;
    for (int i = 0; i < SIZE; i++) total += scale(table[i], 2);
    total = total ^ table[index];
    printf("total %d\n", total);
    return 0;
}
"#;

/// The compiler runs `on_source` on each C file, named `$f`, before gcc sees it.
fn desk_with_fault(on_source: &str) -> Desk {
    let desk = Desk::new();
    let body = format!("for f; do case $f in *.c) {on_source};; esac; done\nexec gcc \"$@\"");
    desk.script("mycc", &body).write("case.c", PROGRAM).write("sizes.h", "#define SIZE 3\n");
    desk
}

const SUBJECT: [&str; 3] = ["--subject", "./mycc -O0", "case.c"];
const CRASHES_ON_XOR: &str = r#"grep -q 'total.* ^ \|^  [^ ].* ^ [a-z]*\[' "$f" && kill -SEGV $$"#;

#[test]
fn wrong_code_stays_wrong_and_defined() {
    let desk = Desk::new();
    // It miscompiles a copy, since the references read the same file.
    let fault = r#"for f; do shift; case $f in case.c) sed 's/ ^ \([a-z]*\[\)/ + \1/' case.c > bad.c; f=bad.c;; esac
                   set -- "$@" "$f"; done; exec gcc "$@""#;
    desk.script("mycc", fault).write("case.c", PROGRAM).write("sizes.h", "#define SIZE 3\n");
    let ran = desk.reduce(&[&SUBJECT[..], &["-o", "small/case.c"]].concat()).succeeds();
    assert!(ran.stderr.contains("wrong-code") && ran.stderr.contains("-fsanitize=address"), "{}", ran.stderr);
    assert!(ran.stdout.lines().count() <= 7 && !ran.stdout.contains("sizes.h"), "{}", ran.stdout);
    let strict = "-pedantic-errors -O1 -Werror=uninitialized -Werror=format -fsanitize=address,undefined -fno-sanitize-recover=all";
    let right = desk
        .shell(&format!("cd small && gcc {strict} case.c && ASAN_OPTIONS=detect_leaks=0 ./a.out"))
        .succeeds();
    assert_ne!(desk.shell("cd small && ../mycc case.c && ./a.out").succeeds().stdout, right.stdout);
}

#[test]
fn a_crash_on_valid_code_stays_on_valid_code_and_needs_no_main() {
    let desk = desk_with_fault(CRASHES_ON_XOR);
    desk.write("case.c", PROGRAM.replace("main", "helper"));
    desk.write("dissent.toml", "[toolchain.mine]\ncommand = \"./mycc -O0\"\n");
    let ran = desk.reduce(&["case.c"]).succeeds();
    assert!(
        ran.stderr.contains("mine -O0: crash") && ran.stdout.lines().count() <= 5,
        "{}{}",
        ran.stderr,
        ran.stdout
    );
    desk.shell("gcc -pedantic-errors -c case.reduced.c").succeeds();
    assert_ne!(desk.shell("./mycc -c case.reduced.c").status, Some(0));
}

#[test]
fn there_is_nothing_to_reduce_in_a_right_build_or_an_undefined_program() {
    let desk = desk_with_fault(":");
    desk.reduce(&SUBJECT).refuses(&["mycc gets it right"]);
    let overflows = "int printf(const char *, ...);\nint big = 2147483647;\n\
                     int main(void) { int next = big + 1; printf(\"%d\\n\", next > big); }\n";
    desk.write("case.c", overflows);
    desk.reduce(&["case.c", "--subject", "gcc -O2"]).refuses(&["undefined behaviour"]);
    assert!(!desk.path("case.reduced.c").exists());
}

#[test]
fn a_finding_names_its_own_subject() {
    let desk = desk_with_fault(CRASHES_ON_XOR);
    let command = vec![desk.path("mycc").to_str().unwrap().to_owned()];
    let evidence = Evidence { command, setting: Setting::at("-O1"), ..Evidence::default() };
    let finding =
        Finding { format: FORMAT, signature: "0123456789ab".into(), evidence, ..Finding::default() };
    desk.write("store/0123456789ab/finding.json", serde_json::to_vec(&finding).unwrap());
    desk.write(
        "store/0123456789ab/original/case.c",
        PROGRAM.replace("#include \"sizes.h\"", "#define SIZE 3"),
    );
    let ran = desk.reduce(&["store/0123456789ab/original/case.c"]).succeeds();
    assert!(
        ran.stderr.contains("mycc -O1: crash") && ran.stdout.lines().count() <= 5,
        "{}{}",
        ran.stderr,
        ran.stdout
    );
}

#[test]
fn a_generated_file_is_reduced_as_a_tree_until_it_is_edited() {
    let desk = desk_with_fault(
        r#"grep -q 'dissent case\|for (.*;.*;.*) *{*$' "$f" && grep -q ' << ' "$f" && kill -SEGV $$"#,
    );
    let generate = "generate --generator smith --kilobytes 8 --focus shift --seed 1 --count 20 --out cases";
    desk.dissent(&Vec::from_iter(generate.split(' '))).succeeds();
    let cases = (1..=20).map(|seed| format!("cases/{seed}"));
    let is_one_file = |case: &String| std::fs::read_dir(desk.path(case)).unwrap().count() == 2;
    let mut sources = cases.filter(is_one_file).map(|case| desk.read(&format!("{case}/case.c")));
    let source = sources.find(|source| source.contains(" << ") && source.contains("for (")).unwrap();
    desk.write("saved.c", source.replace('\n', "\r\n"));
    let ran = desk.reduce(&["saved.c", "--subject", "./mycc -O0"]).succeeds();
    assert!(ran.stderr.contains("generated tree") && ran.stdout.len() < 1000, "{}{}", ran.stderr, ran.stdout);
    desk.shell("gcc -w saved.reduced.c && ./a.out").succeeds();
    let first_line = desk.read("saved.c").lines().next().unwrap().to_owned();
    desk.write("edited.c", first_line + "\nint a = 1 << 2;\n");
    assert!(
        !desk.reduce(&["edited.c", "--subject", "./mycc -O0"]).succeeds().stderr.contains("generated tree")
    );
}

#[test]
fn a_file_as_people_save_it_keeps_its_real_failure() {
    let refuses_crlf = r#"grep -q "$(printf '\r')" "$f" && { echo 'error: stray byte'; exit 1; }"#;
    let desk = desk_with_fault(&format!("{refuses_crlf}; {CRASHES_ON_XOR}"));
    desk.write("-saved.c", format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n")));
    desk.write("sizes.h", "#define SIZE 3\r\n");
    let ran = desk.reduce(&["./-saved.c", "--subject", "./mycc -O0", "--reference", "gcc"]).succeeds();
    assert!(ran.stderr.contains("crash") && ran.stdout.contains(" ^ "), "{}{}", ran.stderr, ran.stdout);
    desk.write("right.c", "int main(void) {\r\n}\r\n");
    let ran = desk.reduce(&["right.c", "--subject", "./mycc -O0", "--reference", "gcc"]).succeeds();
    assert!(ran.stderr.contains("stray byte"), "{}", ran.stderr);
}
