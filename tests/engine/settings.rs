//! Flags, variables and `dissent.toml`.

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn flags_win_over_variables_which_win_over_the_file() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("subjects = ['gcc']\n[limits]\nrun-timeout = 7");
    let timeout = |flags: &str, variable: Option<&str>| {
        let mut plan = sandbox.command(&format!("fuzz --plan {flags}"));
        plan.envs(variable.map(|seconds| ("DISSENT_RUN_TIMEOUT", seconds)));
        Ran::of(plan.output().unwrap()).exits(0).json()["subjects"][0]["run_timeout"].as_f64().unwrap()
    };
    assert_eq!(
        [timeout("", None), timeout("", Some("8")), timeout("--run-timeout 9", Some("8"))],
        [7.0, 8.0, 9.0]
    );
    assert!(!sandbox.path("findings").exists());
}

#[test]
fn a_mistake_gets_its_line_and_the_nearest_name() {
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("\n[toolchain.cc]\ncomand = 'gcc'", "line 3: there is no key `comand`; the nearest is `command`"),
        ("without = ['go-defr']", "line 1: there is no feature `go-defr`; the nearest is `go-defer`"),
        ("[limits]\nrun-timeout = 0", "line 2: it must be above 0"),
        ("generators = ['smth']", "the nearest is `smith`"),
        ("[toolchain.gcc]\ntemplate = 'gcc {source} -o {output}'", "the nearest is `{sources}`"),
        ("subjects = ['./nothing']", "`./nothing` does not exist"),
    ] {
        sandbox.write("dissent.toml", text);
        sandbox.run("fuzz").exits(2).says(words);
    }
    sandbox.write("dissent.toml", "");
    for flag in [
        "--minutes 0",
        "--minutes nan",
        "--memory-limit 0",
        "--jobs 0",
        "--shard 3/2",
        "--audit 2",
        "--case lang.999.1",
    ] {
        sandbox.run(&format!("fuzz {flag}")).exits(2);
    }
}

#[test]
fn the_file_may_be_saved_as_people_save_it() {
    let sandbox = Sandbox::new();
    sandbox.write("dissent.toml", b"\xef\xbb\xbf# caf\xe9\r\nfindings = 'else where'");
    sandbox.run("findings").exits(0).says("else where");
    sandbox.run("findings ignore 0123456789ab --why \"it's known\"").exits(0);
    assert!(sandbox.read("dissent.toml").starts_with("# café\r\n"));
    sandbox.run("findings").exits(0).says("else where");
}

#[test]
fn shards_split_the_seeds_and_levels_that_change_nothing_are_dropped() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.script(
        "mycc",
        "#!/bin/sh\ncase \"$*\" in *-O0*) ;; *-O*) set -- \"$@\" -O2 ;; esac\nexec gcc \"$@\"\n",
    );
    let plan = |shard: &str| {
        let mut plan =
            sandbox.command(&format!("fuzz --plan --subject ./mycc --seed 10 --cases 2 --shard {shard}"));
        Ran::of(plan.env_remove("DISSENT_LEVELS").output().unwrap()).exits(0).json()
    };
    assert_eq!(
        ["1/3", "2/3", "3/3"].map(|shard| plan(shard)["first_seeds"].clone()),
        [json!([10, 13]), json!([11, 14]), json!([12, 15])]
    );
    assert_eq!(plan("1/1")["subjects"][0]["levels"], json!(["-O0", "-O"]));
}

#[test]
fn a_template_a_runner_and_a_support_file_drive_an_odd_toolchain() {
    let sandbox = Sandbox::new();
    sandbox
        .script("oddcc", "#!/bin/sh\nout=${1#/OUT:}; shift; gcc \"$@\" -o \"$out\" && chmod -x \"$out\"\n");
    sandbox.script("board", "#!/bin/sh\ncp \"$2\" loaded && chmod +x loaded && ./loaded\n");
    sandbox.write(
        "put.c",
        "int putchar(int);\nvoid dissent_put(int byte) { if (byte == 10) putchar(13); putchar(byte); }\n",
    );
    let toolchain = "command = '../oddcc'\ntemplate = '{command} /OUT:{output} {level} {sources}'\nrunner = '../board --load {}'\nfreestanding = true\nsupport = ['../put.c']\nkilobytes = 3";
    sandbox.write("boards/odd.toml", format!("[toolchain.odd]\n{toolchain}\n"));
    let ran = sandbox
        .run("fuzz --config boards/odd.toml --generator lang --seed 1 --cases 2 --audit 1 --json")
        .exits(0);
    assert_eq!(
        (&ran.json()["cases"], &ran.json()["audited"], &ran.json()["divergences"]),
        (&json!(2), &json!(2), &json!(0))
    );
}

#[test]
fn a_missing_generator_is_an_error_unless_it_may_be_skipped() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("[generator.absent]\ncommand = 'no-such-generator {seed}'");
    sandbox.run("fuzz --subject gcc --generator absent,tiny --cases 1").exits(2).says("is not on PATH");
    sandbox
        .run("fuzz --subject gcc --generator absent,tiny --cases 1 --skip-missing")
        .exits(0)
        .says("skipped");
}

#[test]
fn csmith_programs_come_with_their_headers_and_their_output() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --generator csmith --subject gcc --seed 1 --out cases").exits(0);
    assert!(sandbox.read("cases/1/expected.txt").starts_with("checksum = "));
    assert!(sandbox.path("cases/1/safe_math.h").exists() && !sandbox.path("platform.info").exists());
    sandbox.run("fuzz --subject gcc --case csmith.1").exits(0).says("checksum = ");
}

#[test]
fn an_empty_folder_needs_no_settings() {
    let sandbox = Sandbox::new();
    sandbox.run("doctor --subject gcc").exits(0).says("64-bit pointers").says("holds 0 findings");
    let plan = sandbox.run("fuzz --plan").exits(0).json();
    assert_eq!(plan["subjects"][0]["generators"].as_array().unwrap().len(), 3);
    assert!(!sandbox.path("findings").exists());
}

#[test]
fn the_version_names_the_generators_and_completions_name_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.run("--version").exits(0).says(env!("CARGO_PKG_VERSION")).says("smith ").says("abi-go ");
    for shell in ["bash", "zsh", "fish"] {
        sandbox.run(&format!("completions {shell}")).exits(0).says("compile-only");
    }
}

#[test]
fn a_toolchain_takes_what_it_leaves_out_from_the_one_that_it_is_like() {
    let sandbox = Sandbox::new();
    let plan = |other: &str| {
        let base = "[toolchain.gcc]\nlevels = ['-O1', '-Os']\noptional-flags = ['-g', '--no-such-flag']";
        sandbox.tiny_generator(&format!("subjects = ['other']\n{base}\n[toolchain.other]\n{other}"));
        Ran::of(sandbox.command("fuzz --plan").env_remove("DISSENT_LEVELS").output().unwrap())
    };
    let inherited = plan("like = 'gcc'").exits(0).says("other does not take --no-such-flag").json();
    assert_eq!(inherited["subjects"][0]["levels"], json!(["-O1", "-Os"]));
    assert_eq!(
        plan("like = 'gcc'\nlevels = ['-O3']").exits(0).json()["subjects"][0]["levels"],
        json!(["-O3"])
    );
    plan("like = 'gc'").exits(2).says("the nearest is `gcc`");
    plan("like = 'other'").exits(2).says("itself like another");
}

#[test]
fn each_case_gets_only_its_share_of_the_levels() {
    let sandbox = Sandbox::new();
    sandbox.plant(r#"holds 'a = [0-9]{3};' && echo "$arguments" | grep -o -e '-O.' >>"$here/levels""#);
    sandbox.tiny_generator("[toolchain.mycc]\ncommand = './mycc'\nlevels-per-case = 1");
    sandbox.run("fuzz --levels=-O0,-O1,-Os --seed 100 --cases 12").exits(0);
    let levels = sandbox.read("levels");
    assert_eq!(levels.lines().count(), 12);
    assert!(["-O0", "-O1", "-Os"].iter().all(|level| levels.contains(level)), "{levels}");
}
