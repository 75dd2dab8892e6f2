//! `--compile-only`, for compilers whose programs cannot be run or even linked here.

use crate::sandbox::Sandbox;

#[test]
fn nothing_is_run() {
    let sandbox = Sandbox::new();
    sandbox.plant("rewrite 's/return 0;/for (;;);/'");
    sandbox.run("check six.c --subject ./mycc --compile-only").exits(0).says("it was not run");
}

#[test]
fn a_compiler_without_a_linker_is_asked_for_objects() {
    let sandbox = Sandbox::new();
    sandbox.plant("given -c || { echo 'no linker'; exit 1; }\nholds ' \\^ ' && kill -SEGV $$");
    sandbox.run("check six.c --subject ./mycc").exits(2).says("--compile-only");
    let ran = sandbox.run("check six.c --subject ./mycc --compile-only --json").exits(1);
    assert_eq!(ran.each("verdict"), ["crash"]);
    let signature = &ran.each("signature")[0];
    assert_eq!([sandbox.repro(signature, ""), sandbox.repro(signature, "gcc")], [Some(1), Some(0)]);
}

#[test]
fn a_command_that_stops_early_gets_one_source_at_a_time() {
    let sandbox = Sandbox::new();
    let fuzz =
        "fuzz --subject 'gcc -c' --compile-only --generator abi-c --kilobytes 2 --seed 1 --cases 2 --json";
    let summary = sandbox.run(fuzz).exits(0).json();
    assert_eq!((&summary["cases"], &summary["divergences"]), (&2.into(), &0.into()));
}

#[test]
fn a_file_needs_no_main() {
    let sandbox = Sandbox::new();
    sandbox.plant("holds ' \\^ ' && kill -SEGV $$");
    sandbox.write("part.c", "int flip(int a) { return a ^ 3; }\n");
    let ran = sandbox.run("check part.c --subject ./mycc --compile-only --json").exits(1);
    assert_eq!(ran.each("verdict"), ["crash"]);
}
