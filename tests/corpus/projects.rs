//! Projects with their own build, and the bisection of a difference.

use crate::desk::Desk;

/// tcc, but with `+` read as `-` in one file.
const FAULTY: &str =
    r#"for word; do case $word in *c3.c) sed -i 's/+/-/' "$word" ;; esac; done; exec tcc "$@""#;

fn project(build: &str, test: &str) -> Desk {
    let desk = Desk::new();
    let mut main = "int printf(const char *, ...);\nint main(void) { int n = 0;\n".to_owned();
    for at in 1..=5 {
        desk.write(&format!("corpus/sum/lib/c{at}.c"), format!("int f{at}(int n) {{ return n + {at}; }}\n"));
        main += &format!("{{ int f{at}(int); n = f{at}(n); }}\n");
    }
    desk.write("corpus/sum/main.c", main + "printf(\"%d\\n\", n); return 0; }\n")
        .write("corpus/sum/project.dissent", format!("# BUILD: {build}\n# TEST: {test}\n"))
        .compiler("faulty", FAULTY);
    desk
}

fn outcome(desk: &Desk, subject: &str) -> String {
    let result = &desk.results(&format!("--subject {subject} --reference gcc"))[0];
    format!("{} {}", result["status"].as_str().unwrap(), result["detail"].as_str().unwrap())
}

#[test]
fn the_miscompiled_file_is_named_however_the_project_calls_the_compiler() {
    for build in [
        "cd lib && for f in *.c; do $CC -c $f -o $f.o; done && cd .. && $CC -c main.c && $CC main.o lib/*.o -o sum",
        "$CC -c main.c lib/*.c && $CC -o sum *.o",
        "$CC -o sum main.c lib/*.c -lm",
    ] {
        let desk = project(build, "pwd; ./sum");
        assert_eq!(outcome(&desk, "tcc"), "passed ", "{build}");
        let named = "failed lib/c3.c is miscompiled; line 2 of the output is `9`, and should be `15`";
        assert_eq!(outcome(&desk, "./faulty"), named, "{build}");
        assert!(!desk.path("corpus/sum/sum").exists(), "it is built in a copy");
    }
}

#[test]
fn a_project_that_proves_nothing_blames_nobody() {
    let build = "$CC -o sum main.c lib/*.c";
    for (build, test, why) in [
        ("false", "./sum", "the build fails"),
        (build, "false", "exit status 1"),
        (build, "./sum; echo $$", "does not repeat"),
        ("gcc -o sum main.c lib/*.c", "./sum", "no source went through $CC"),
    ] {
        let outcome = outcome(&project(build, test), "tcc");
        assert!(outcome.starts_with("unresolved gcc: ") && outcome.contains(why), "{outcome}");
    }
}
