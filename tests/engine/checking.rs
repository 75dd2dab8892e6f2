//! `dissent check`: who is blamed for what, and for what no one is.

use crate::sandbox::{PRINTS_SIX, Sandbox};

pub const XOR_IS_OR: &str = r"rewrite 's/ \^ / | /g'";

#[test]
fn a_miscompile_is_a_finding_whose_script_needs_only_the_compiler() {
    let sandbox = Sandbox::new();
    sandbox.plant(XOR_IS_OR);
    let ran = sandbox.run("check six.c --subject ./mycc --json").exits(1);
    assert_eq!(ran.each("verdict"), ["wrong-code"]);
    let signature = &ran.each("signature")[0];
    assert_eq!([sandbox.repro(signature, ""), sandbox.repro(signature, "./mycc")], [Some(1); 2]);
    assert_eq!(sandbox.repro(signature, "gcc -O1"), Some(0));
    assert_eq!(sandbox.repro(signature, "false"), Some(125));
    sandbox.run(&format!("findings show {}", &signature[..5])).exits(0).says(" ^ ");
    sandbox.run("check six.c --subject gcc").exits(0).says("no finding");
}

#[test]
fn undefined_behaviour_blames_no_compiler() {
    let sandbox = Sandbox::new();
    sandbox.plant(XOR_IS_OR);
    for undefined in ["a += 2147483647;", "int b[2] = {0}; a += b[a];", "a = a++ + a++;"] {
        sandbox.write("bad.c", PRINTS_SIX.replace("5;", &format!("5; {undefined}")));
        sandbox.run("check bad.c --subject ./mycc").exits(2).says("undefined behaviour");
    }
    sandbox.write("bad.c", "int main(void) { return missing; }");
    sandbox.run("check bad.c --subject ./mycc").exits(2).says("cannot build the program");
    sandbox.run("findings").exits(0).says("no finding");
}

#[test]
fn references_that_disagree_blame_no_compiler() {
    let sandbox = Sandbox::new();
    sandbox.plant(XOR_IS_OR);
    sandbox.write("dissent.toml", "[toolchain.one]\ncommand = './mycc'\nfamily = 'one'\n[toolchain.two]\ncommand = './mycc -DTWO'\nfamily = 'two'\n");
    let ran = sandbox.run("check six.c --subject one --reference gcc --reference two --json").exits(2);
    assert_eq!(ran.each("verdict"), [""; 0]);
    assert_eq!(ran.json()["disputed"][0]["verdict"], "disputed");
}

#[test]
fn a_file_as_people_save_it_is_judged_like_a_clean_one() {
    let sandbox = Sandbox::new();
    sandbox.write("inc lude/three.h", "#define THREE 3\r\n");
    let text = format!(
        "#include \"three.h\"\n{}",
        PRINTS_SIX.replace("^ 3", "^ THREE").replace("return 0", "return 7")
    );
    sandbox.write(
        "inc lude/-six.c",
        [b"\xef\xbb\xbf/* caf\xe9 */\r\n", text.replace('\n', "\r\n").trim_end().as_bytes()].concat(),
    );
    sandbox.run("check 'inc lude/-six.c' --subject gcc").exits(0);
    sandbox.plant(XOR_IS_OR);
    assert_eq!(
        sandbox.run("check 'inc lude/-six.c' --subject ./mycc --json").exits(1).each("verdict"),
        ["wrong-code"]
    );
}

#[test]
fn a_convention_that_only_the_subject_follows_shows_across_compilers() {
    let sandbox = Sandbox::new();
    sandbox.plant(r#"set -- -fshort-enums "$@""#);
    let declaration = "enum e { E }; struct s { enum e a, i; }; int get(struct s *);\n";
    sandbox.write(
        "caller.c",
        format!(
            "{declaration}int unused;\nstatic struct s v[2] = {{{{1, 2}}, {{3, 4}}}};\nint main(void) {{ return get(v) != 2; }}\n"
        ),
    );
    sandbox.write("checker.c", format!("{declaration}int get(struct s *p) {{ return p->i; }}\n"));
    let ran = sandbox.run("check caller.c checker.c --subject ./mycc --json").exits(1);
    assert_eq!(ran.each("verdict"), ["abi-mismatch"]);
    let evidence = &sandbox.finding(&ran.each("signature")[0])["evidence"];
    assert_eq!(evidence["directions"], serde_json::json!(["mycc calls gcc", "gcc calls mycc"]));
    assert!(evidence["notes"].to_string().contains("no third compiler"));
    let reduced = |name: &str| sandbox.read(&format!("{}/reduced/{name}", ran.each("path")[0]));
    assert!(
        reduced("caller.c").len() + reduced("checker.c").len() < 400
            && !reduced("caller.c").contains("unused")
    );
}

#[test]
fn the_two_sides_of_a_reduced_pair_keep_one_layout() {
    let sandbox = Sandbox::new();
    sandbox.plant(r"rewrite '/pragma/d'");
    let shared = "#pragma pack(1)\nstruct s { char a; int i; };\nint get(struct s *);\n";
    let main = "static struct s v[2] = {{1, 2}};\nint printf(const char *, ...);\nint main(void) { printf(\"%d\\n\", get(v)); }";
    sandbox.write("caller.c", format!("{shared}{main}\n"));
    sandbox.write("checker.c", format!("{shared}int get(struct s *p) {{ return p->i; }}\n"));
    let ran = sandbox.run("check caller.c checker.c --subject ./mycc --json").exits(1);
    for side in ["caller.c", "checker.c"] {
        let reduced = sandbox.read(&format!("{}/reduced/{side}", ran.each("path")[0]));
        assert!(reduced.contains("#pragma pack(1)"), "{reduced}");
    }
}

#[test]
fn headers_are_found_in_the_subjects_folders_and_a_folder_may_hold_many_programs() {
    let sandbox = Sandbox::new();
    sandbox.write("include/three.h", "#define THREE 3\n");
    sandbox.write("suite/a.c", format!("#include \"three.h\"\n{}", PRINTS_SIX.replace("^ 3", "^ THREE")));
    sandbox.write("suite/b.c", PRINTS_SIX);
    sandbox.run("check suite --subject 'gcc -Iinclude'").exits(0).says("2 cases");
}

#[test]
fn ccache_is_not_the_subjects_name_and_keeps_none_of_our_programs() {
    let sandbox = Sandbox::new();
    sandbox.run("check six.c --subject 'ccache gcc'").exits(0).says("six.c: gcc builds it correctly");
    let mut pairs = sandbox.command("fuzz --subject 'ccache gcc' --generator abi-c --kilobytes 4 --cases 1");
    crate::sandbox::Ran::of(pairs.env("HOME", sandbox.path("home")).output().unwrap()).exits(0);
    let kept = walkdir::WalkDir::new(sandbox.path("home")).into_iter().flatten();
    assert_eq!(kept.filter(|entry| entry.file_type().is_file()).count(), 0);
}

#[test]
fn msan_disputes_a_generated_program_unless_it_reads_variadic_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "alarm.c",
        "#include <stdio.h>\nint main(void) { return fputs(\"MemorySanitizer: unset\", stderr); }\n",
    );
    sandbox.script(
        "alarmist",
        r#"#!/bin/sh
case "$*" in *sanitize=memory*)
    grep -q '"ok' case.c && exec gcc case.c -o case.out
    exec gcc "$(dirname "$0")/alarm.c" -o case.out
esac
exec gcc "$@"
"#,
    );
    for (construct, feature, verdict) in [("va_arg", "varargs", "wrong-code"), ("goto ", "goto", "disputed")]
    {
        sandbox
            .plant(&format!("holds say.probe || ! holds '{construct}' || rewrite 's/return 0;/return 1;/'"));
        let flags = format!(
            "--generator lang --kilobytes 2 --seed 1 --cases 20 --focus {feature} --findings {feature}"
        );
        sandbox
            .run(&format!("fuzz --subject ./mycc --reference ./alarmist --fail-on never {flags}"))
            .exits(0);
        let listed = sandbox.run(&format!("findings --json --findings {feature}")).json();
        assert_eq!(listed[0]["verdict"], verdict, "{listed}");
    }
}
