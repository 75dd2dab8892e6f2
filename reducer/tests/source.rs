//! The source passes, under predicates that need no compiler.

use dissent_reducer::source::{Dialect, Options, SourceFiles};
use dissent_reducer::{Reducible, Search};
use proptest::prelude::{ProptestConfig, any};
use proptest::test_runner::RngSeed;
use proptest::{prop_assert, prop_assert_eq, proptest};

fn parse(text: impl AsRef<[u8]>, dialect: Dialect) -> SourceFiles {
    SourceFiles::new(&[text], Options::new(dialect)).unwrap()
}

fn text_of(program: &SourceFiles) -> String {
    String::from_utf8_lossy(&program.files().concat()).into_owned()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn reduce(start: SourceFiles, jobs: usize, holds: impl Fn(&SourceFiles) -> bool + Sync) -> SourceFiles {
    assert!(holds(&start));
    Search {
        is_stopped: &|| false,
        jobs,
        test: &|candidate| holds(candidate).into(),
        audit: None,
        report: &|_| {},
    }
    .run(start)
    .best
}

fn candidates(program: &SourceFiles, pass: &str) -> Vec<SourceFiles> {
    let edits = program.edits(program.passes().iter().position(|known| known.name == pass).unwrap());
    (0..edits.count()).filter_map(|edit| edits.apply(&[edit])).collect()
}

/// Each row is a pass, a program, and what one edit of that pass must make of it.
fn assert_offered(dialect: Dialect, rows: &[(&str, &str, &str)]) {
    let mut missing = String::new();
    for (pass, before, after) in rows {
        let program = parse(before, dialect);
        let lighter =
            candidates(&program, pass).into_iter().filter(|candidate| candidate.weight() < program.weight());
        let offered: Vec<String> = lighter.map(|candidate| text_of(&candidate)).collect();
        if !offered.iter().any(|text| squeezed(text) == squeezed(after)) {
            missing += &format!("{pass}: wanted {after:?} among {offered:#?}\n");
        }
    }
    assert!(missing.is_empty(), "{missing}");
}

#[test]
#[rustfmt::skip]
fn one_edit_takes_a_c_declaration_with_all_that_depends_on_it() {
    assert_offered(Dialect::C, &[
        ("drop all that is unused",
            "typedef int T; typedef long U; extern U f(U) __attribute__((pure)); enum { A, B };
             static int g(void) { return A; } T (*p)(int); int main(void) { return p(B); }",
            "typedef int T; enum { A, B }; T (*p)(int); int main(void) { return p(B); }"),
        ("drop functions with their calls",
            "int f(int); int g(void) { f(1); return f(2) + 3; } int f(int a) { return a; }",
            "int g(void) { return 0 + 3; }"),
        ("drop variables with their uses",
            "int a = 7, b; void f(void) { a = b; b = a; a++; { int a; b = a; } }",
            "int b; void f(void) { b; b = 7; { int a; b = a; } }"),
        ("drop parameters",
            "int f(int, long); int g(void) { return f(1, 2); } int f(int a, long b) { return a + b; }",
            "int f(int); int g(void) { return f(1); } int f(int a) { return a + 0; }"),
        ("drop parameters", "void f(int a) {} void g() { f(1); }", "void f(void) {} void g() { f(); }"),
        ("drop results", "int *f(void) { return g(); } void h(void) { f(); }", "void f(void) { g(); } void h(void) { f(); }"),
        ("drop members",
            "struct S { int a, b; }; struct T { int b; struct S s[2]; } t = {1, {{2, 3}, {4, 5}}};
             int f(void) { return t.b + t.s[0].b; }",
            "struct S { int a; }; struct T { int b; struct S s[2]; } t = {1, {{2}, {4}}};
             int f(void) { return t.b + 0; }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn c_is_rewritten_to_something_smaller() {
    assert_offered(Dialect::C, &[
        ("hoist statements", "void f(void) { if (a) b(); else c(); }", "void f(void) { c(); }"),
        ("hoist statements", "void f(void) { for (i = 2; i < 9; i++) g(i); }", "void f(void) { { i = 2; g(i); } }"),
        ("hoist expressions", "int x = 2 * f(a + b, c);", "int x = 2 * (a + b);"),
        ("zero expressions", "int x = (a + b) * c;", "int x = 0 * c;"),
        ("inline functions",
            "int f(int a) { g(); return a + 1; } void h(void) { x = 2 * f(3); }",
            "void h(void) { int a = 3; g(); x = 2 * (a + 1); }"),
        ("inline variables", "int a; void f(void) { int *p = &a; *p = *p + 1; }", "int a; void f(void) { a = a + 1; }"),
        ("inline types", "typedef unsigned char T; T a;", "unsigned char a;"),
        ("inline types", "struct S { long m; }; struct S s; long f(void) { return s.m; }", "long s; long f(void) { return s; }"),
        ("inline macros", "#define M(a, b) a##_t b = #b\nM(int8, x);", "int8_t x = \"x\";"),
        ("resolve conditionals", "#ifdef A\nint a;\n#else\nint b;\n#endif\n", "int b;"),
        ("lower arrays and pointers",
            "int a[2][1] = {{1}, {2}}; int f(void) { return a[1][0]; }",
            "int a[1] = {2}; int f(void) { return a[0]; }"),
        ("lower arrays and pointers",
            "int f(struct S *p) { return p->m; } int g(void) { return f(&s); }",
            "int f(struct S p) { return p.m; } int g(void) { return f(s); }"),
        ("merge declarations", "long a; long *b;", "long a, *b;"),
        ("rename", "int total, a; int main(void) { return total; }", "int b, a; int main(void) { return b; }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn go_keeps_no_unused_import_or_variable() {
    assert_offered(Dialect::Go, &[
        ("drop statements",
            "package p\nimport (\n\"fmt\"\n\"os\"\n)\nfunc f() {\nx := g()\nfmt.Println(x)\nos.Exit(1)\n}\n",
            "package p import (\"os\") func f() { _ = g() os.Exit(1) }"),
        ("drop parameters",
            "package p\nfunc f(a, b int) int { return a + b }\nvar x = f(1, 2)\n",
            "package p func f(a int) int { return a + 0 } var x = f(1)"),
        ("drop members",
            "package p\ntype S struct {\na int\nb string\n}\nvar x, y = S{1, \"\"}, S{b: \"\"}\n",
            "package p type S struct { a int } var x, y = S{1}, S{}"),
        ("drop all that is unused",
            "package main\ntype T int\nfunc (T) m() {}\nfunc f() {}\nfunc g() {}\nfunc main() { g() }\n",
            "package main func g() {} func main() { g() }"),
    ]);
}

#[test]
fn the_result_is_laid_out_for_reading() {
    let tidy = "\
#define N (1 + 2)
struct S {
  unsigned a : 3;
  char *p;
} s[2] = {{.a = 1}, {2, \"x\"}};
int f(int *p, int n) {
  for (int i = 0; i < n * 2; i++) {
    p[i] = (char)-n - -*p ? sizeof(int) : ~s->a;
  }
  if (!n) return 0;
  else {
    return f(&n, --n);
  }
}
";
    let (directive, code) = tidy.split_once('\n').unwrap();
    let crammed =
        format!("\u{feff}{directive}\r\n{}", code.replace('\n', " ").replace(", ", " ,").replace(" = ", "="));
    assert_eq!(text_of(&candidates(&parse(crammed, Dialect::C), "format")[0]), tidy);
}

#[test]
fn bytes_that_are_not_utf8_survive() {
    let start = parse(b"/* caf\xe9 */ int a; char *s = \"\xff\xfe\"; int b;", Dialect::C);
    let best = reduce(start, 1, |candidate| candidate.files()[0].contains(&0xff));
    assert_eq!(best.files(), [b"\"\xff\xfe\"\n"]);
}

#[test]
fn files_stay_apart_and_share_their_names() {
    let files = ["int helper(void) { return 1; } // no line end", "", "int x = helper();\n"];
    let start = SourceFiles::new(&files, Options::new(Dialect::C)).unwrap();
    assert_eq!(start.files(), files.map(str::as_bytes));
    let renamed = &candidates(&start, "rename")[0];
    assert_eq!(renamed.files(), files.map(|file| file.replace("helper", "f").into_bytes()));
    let best = reduce(start, 1, |candidate| candidate.files()[2].contains(&b'='));
    assert_eq!(best.files(), [&b""[..], b"", b"=\n"]);
}

#[test]
fn a_header_is_expanded_once_even_if_it_includes_itself() {
    let find_header = Box::new(|_: &str| Some(b"# include \"own.h\"\nint needle, hay;\n".to_vec()));
    let options = Options { find_header, ..Options::new(Dialect::C) };
    let start = SourceFiles::new(&["#include \"own.h\"\nint first;\n"], options).unwrap();
    let holds = |text: String| text == "#include \"own.h\"\nint first;\n" || text.contains("needle");
    assert_eq!(text_of(&reduce(start, 1, |candidate| holds(text_of(candidate)))), "needle\n");
}

#[test]
fn another_language_goes_by_lines_and_keeps_its_indents() {
    let start = parse("def f():\n    a = 1\n    if a:\n        boom(a)\n", Dialect::Other);
    let best = reduce(start, 1, |candidate| text_of(candidate).contains("\n        boom"));
    assert_eq!(text_of(&best), "\n        boom\n");
}

#[test]
fn nesting_100_000_deep_overflows_no_stack() {
    const DEPTH: usize = 100_000;
    for (open, inner, close) in [("(", "needle", ")"), ("if (a) {", "needle;", "}"), ("!", "needle", "")] {
        let text = format!("int main(void) {{ {}{inner}{}; }}", open.repeat(DEPTH), close.repeat(DEPTH));
        let best = reduce(parse(text, Dialect::C), 1, |candidate| text_of(candidate).contains("needle"));
        assert_eq!(text_of(&best), "needle\n");
    }
}

#[test]
fn a_failure_that_needs_its_depth_keeps_just_that_and_costs_few_tests() {
    const NEEDED: usize = 1234;
    let shapes = [
        ("int a = ", "(", "1", ")", ";"),
        ("int a = ", "!", "1", "", ";"),
        ("", "#if A\n", "int a;\n", "#endif\n", ""),
    ];
    for (before, open, inner, close, after) in shapes {
        let text = format!("int spare;\n{before}{}{inner}{}{after}", open.repeat(5000), close.repeat(5000));
        let depth = |program: &SourceFiles| text_of(program).matches(open).count();
        let tests = std::sync::atomic::AtomicUsize::new(0);
        let best = reduce(parse(text, Dialect::C), 1, |candidate| {
            assert!(tests.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < NEEDED * 2, "{open}");
            let text = text_of(candidate);
            depth(candidate) >= NEEDED && text.matches(close.trim()).count() >= NEEDED
        });
        assert_eq!(depth(&best), NEEDED);
        assert!(!text_of(&best).contains("spare"));
    }
}

const WORDS: &[&str] = &[
    "int",
    "struct",
    "typedef",
    "enum",
    "func",
    "var",
    "type",
    "import",
    "if",
    "else",
    "for",
    "return",
    "case",
    "main",
    "printf",
    "name",
    "a",
    "0",
    "0x1L",
    "\"%d\"",
    "\"",
    "'",
    "`",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "=",
    ":=",
    ":",
    "*",
    "&",
    ".",
    "->",
    "++",
    "?",
    "\n",
    "\n#define ",
    "\n#if ",
    "\n#endif\n",
    "\n#include ",
    "/*",
    "//",
    "\\",
    "é",
    "int f(int a, int *b) {",
    "struct S { int m; } s[] = {{1}};",
    "f(a, &a);",
    "func f(a, b int) int {",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_reduces_to_a_fixpoint_that_is_the_same_for_any_jobs(
        words in proptest::collection::vec(proptest::sample::select(WORDS), 0..40),
        is_go in any::<bool>(),
        salt in 0..32usize,
    ) {
        let start = parse(words.join(" "), if is_go { Dialect::Go } else { Dialect::C });
        let first = start.digest();
        let holds = |candidate: &SourceFiles| {
            let digest = candidate.digest();
            digest == first || digest.as_bytes()[salt] < 8
        };
        let best = reduce(start.clone(), 1, holds);
        prop_assert!(holds(&best));
        for pass in best.passes() {
            for candidate in candidates(&best, pass.name) {
                prop_assert!(candidate.weight() >= best.weight() || !holds(&candidate), "{}", pass.name);
            }
        }
        prop_assert_eq!(text_of(&reduce(start, 3, holds)), text_of(&best));
    }
}

#[test]
fn a_trigger_pairs_constructs_with_types_and_ignores_names() {
    let key = |text: &str| dissent_reducer::source::trigger(&[text]).key();
    let first = key("int printf(const char *, ...); _Bool b; int main(void) { b += 2; printf(\"%d\", b); }");
    assert_eq!(first, "bool+compound-assign");
    assert_eq!(key("typedef _Bool T; int main(void) { T flag = 0; flag += 7; return flag; }"), first);
    assert_eq!(key("_Bool b; int n; int main(void) { n += b; }"), first);
    assert_eq!(key("_Bool b; int n; int main(void) { n += 2; return b; }"), "bool compound-assign");
}

#[test]
fn code_that_must_stay_valid_keeps_what_no_compiler_checks() {
    let kept = ["#pragma pack(push, 1)", "int puts(const char *);", "n = 3", "a[2][3]", "(*p)[n]"];
    let text = "#pragma pack(push, 1)\nint puts(const char *);\n\
                int main(void) { int n = 3; int a[2][3]; int (*p)[n] = a; puts(\"x\"); return p + 1 != 0; }\n";
    let options = Options { well_formed: true, ..Options::new(Dialect::C) };
    let program = SourceFiles::new(&[text], options).unwrap();
    for pass in ["drop qualifiers", "simplify types", "simplify literals", "drop tokens"] {
        for edited in candidates(&program, pass).iter().map(text_of) {
            assert!(kept[..3].iter().all(|part| edited.contains(part)), "{edited}");
            assert!(pass != "simplify literals" || kept.iter().all(|part| edited.contains(part)), "{edited}");
        }
    }
    assert!(
        candidates(&parse(text, Dialect::C), "drop qualifiers")
            .iter()
            .any(|it| !text_of(it).contains("const"))
    );
}

#[test]
fn files_that_must_stay_valid_keep_agreeing_on_their_types() {
    const SHARED: [&str; 2] = ["struct S { double d; long l; }", "long f(struct S s, char c)"];
    let [record, signature] = SHARED;
    let files = [
        format!("{record}; {signature}; int main(void) {{ struct S v = {{1, 2}}; return f(v, 3); }}"),
        format!("{record}; {signature} {{ return s.l; }}"),
    ];
    let options = Options { well_formed: true, ..Options::new(Dialect::C) };
    let program = SourceFiles::new(&files, options).unwrap();
    let passes = ["drop members", "drop parameters", "drop results", "simplify types", "drop tokens"];
    let edited: Vec<String> =
        passes.iter().flat_map(|pass| candidates(&program, pass)).map(|it| text_of(&it)).collect();
    assert!(!edited.is_empty());
    for text in edited {
        assert!(SHARED.iter().all(|part| text.matches(part).count() == 2), "{text}");
    }
}
