//! The Go toolchains build modules as their levels say, and the options of Go cases are checked.

use std::path::Path;

use dissent::process::{Command, Folder};
use dissent::program::Program;
use dissent::toolchain::go::GoToolchain;
use dissent_generators::Source;

/// Reads past a slice's length but within its capacity, which only a bounds check stops.
const IS_CHECKED: &str = "
var Index = 1
var Sink int

//go:noinline
func IsChecked(numbers []int) (checked bool) {
	defer func() { checked = recover() != nil }()
	Sink = numbers[Index]
	return
}
";

const MAIN: &str = r#"package main

import (
	"fmt"

	"abi/caller0"
)

func main() { fmt.Println(caller0.Both()) }
"#;

const BOTH: &str = "
func Both() (bool, bool) { return IsChecked(make([]int, 1, 2)), checker0.IsChecked(make([]int, 1, 2)) }
";

fn module() -> Program {
    let sources = vec![
        Source::new("go.mod", "module abi\n\ngo 1.18\n"),
        Source::new("main.go", MAIN),
        Source::new(
            "caller0/caller0.go",
            format!("package caller0\nimport \"abi/checker0\"\n{IS_CHECKED}{BOTH}"),
        ),
        Source::new("checker0/checker0.go", format!("package checker0\n{IS_CHECKED}")),
    ];
    Program::new(sources, None)
}

fn detect(words: &[&str], cache: &Path) -> Option<GoToolchain> {
    let mut command: Vec<_> = words.iter().map(|word| (*word).to_owned()).collect();
    command[0] = which::which(words[0]).unwrap().display().to_string();
    GoToolchain::detect(&command, &[], cache).unwrap()
}

fn printed(toolchain: &GoToolchain, level: &str) -> String {
    let (folder, program) = (Folder::new().unwrap(), module());
    program.write_sources(&folder).unwrap();
    for step in toolchain.steps(level, &program, &folder, "program").unwrap() {
        let output = Command::new(&step.argv, &folder).envs(&step.env).run().unwrap();
        assert!(output.succeeded(), "{:?}: {}", step.argv, output.text());
    }
    Command::new(["./program"], &folder).run().unwrap().text().trim().to_owned()
}

#[test]
fn suspect_flags_reach_each_side_in_turn_and_the_cache_does_not_grow() {
    let cache = tempfile::tempdir().unwrap();
    let go = detect(&["go", "build", "-gcflags", "-B"], cache.path()).unwrap();
    let cached_files = || walkdir::WalkDir::new(cache.path()).into_iter().count();
    let outputs = || go.levels().iter().map(|level| printed(&go, level)).collect::<Vec<_>>();
    assert_eq!(outputs(), ["true true", "true false", "false true", "false false"]);
    let before = cached_files();
    printed(&go, "default");
    assert_eq!(cached_files(), before);
    assert!(go.unsupported().unwrap().is_empty());
}

#[test]
fn gccgo_builds_packages_in_the_order_of_their_imports() {
    let cache = tempfile::tempdir().unwrap();
    let gccgo = detect(&["gccgo"], cache.path()).unwrap();
    assert_eq!(gccgo.levels(), ["-O0", "-O2"]);
    assert_eq!(printed(&gccgo, "-O2"), "true true");
    assert!(detect(&["gcc"], cache.path()).is_none());
}

#[test]
fn bad_go_options_are_refused_with_their_cause() {
    for (flags, cause) in [
        (&["--go-packages", "0"][..], "--go-packages"),
        (&["--go-package-mask", "2"], "the packages are 0 to 1"),
        (&["--go-function-mask", "4-2"], "rising ranges"),
        (&["--go-pragma", "nosplit\nfunc"], "one word"),
        (&["--go-packages", "200", "--go-functions", "60000"], "over the limit"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_dissent"))
            .args(["generate", "--generator", "abi-go", "--out", "cases"])
            .args(flags)
            .current_dir(&folder)
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && complaint.contains(cause), "{flags:?}: {complaint}");
    }
}
