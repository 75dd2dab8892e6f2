//! Naming the pass, and the optional flags, that a miscompile needs.

use crate::checking::XOR_IS_OR;
use crate::sandbox::Sandbox;

/// The guilty pass of the one finding on `six.c` at `-O2`. With no reference, nothing else is built.
fn guilty_pass(sandbox: &Sandbox, subject: &str) -> serde_json::Value {
    let ran = sandbox
        .run(&format!("check six.c --subject {subject} --reference none --levels=-O2 --json"))
        .exits(1);
    sandbox.finding(&ran.each("signature")[0])["evidence"]["guilty_pass"].clone()
}

#[test]
fn the_guilty_pass_of_gcc_is_one_of_its_own_switches() {
    let sandbox = Sandbox::new();
    sandbox.plant(&format!("given -O2 && ! given -fno-tree-vrp && {XOR_IS_OR}"));
    assert_eq!(guilty_pass(&sandbox, "./mycc"), "-fno-tree-vrp");
}

#[test]
fn the_guilty_pass_of_clang_is_found_by_bisection() {
    let sandbox = Sandbox::new();
    // The answer changes once the variable has left memory.
    sandbox.write("six.c", "int main(void) { int a = 5; return __builtin_constant_p(a); }\n");
    let clang = dissent::toolchain::discover::newest_names("clang").pop().unwrap();
    let pass = guilty_pass(&sandbox, &clang);
    assert!(pass.as_str().unwrap().to_lowercase().starts_with("sroa"), "{pass}");
}

#[test]
fn a_switch_that_only_breaks_the_build_is_not_guilty() {
    let sandbox = Sandbox::new();
    sandbox.plant(&format!("given -DODD && holds ' \\^ ' && exit 1\ngiven -O2 && {XOR_IS_OR}"));
    sandbox.write("dissent.toml", "[toolchain.mycc]\ncommand = './mycc'\nswitches = ['-DNO_A', '-DODD']");
    assert!(guilty_pass(&sandbox, "mycc").is_null());
}

#[test]
fn a_finding_keeps_only_the_flags_it_needs_and_names_the_switch_that_hides_it() {
    let sandbox = Sandbox::new();
    sandbox.plant(&format!("given -O1 && given -fwrapv && ! given -DNO_B && {XOR_IS_OR}"));
    let toolchain = "[toolchain.mycc]\ncommand = './mycc'\noptional-flags = ['-g', '-fwrapv', '-fno-common']\nswitches = ['-DNO_A', '--mistyped', '-DNO_B', '-DNO_C']";
    sandbox.tiny_generator(toolchain);
    let ran = sandbox.run("fuzz --levels=-O1 --seed 1 --cases 8 --json").exits(1).says("--mistyped");
    for signature in ran.each("signature") {
        let evidence = &sandbox.finding(&signature)["evidence"];
        assert_eq!(evidence["setting"]["flags"], serde_json::json!(["-fwrapv"]));
        assert_eq!(evidence["guilty_pass"], "-DNO_B");
    }
}
