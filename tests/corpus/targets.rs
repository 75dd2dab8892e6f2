//! Each shipped `dissent.toml` builds and runs programs on its target.

use crate::desk::Desk;

/// Prints the size of `int`, and the first byte of a 1.
const SOURCE: &str = "void dissent_put(int);
int main(void) { int one = 1; dissent_put('0' + sizeof one); dissent_put('0' + *(char *)&one); return 3; }\n";

fn runs_on(target: &str, subject: &str, requires: &str, output: &str) {
    let config = format!(
        "--config '{}/targets/{target}/dissent.toml' --subject {subject}",
        env!("CARGO_MANIFEST_DIR")
    );
    let case =
        |output: &str| format!("/* REQUIRES: {requires}\n STDOUT: \"{output}\"\n EXIT: 3 */\n{SOURCE}");
    let desk = Desk::new();
    desk.write("corpus/passed_.c", case(output)).write("corpus/failed_.c", case("80"));
    desk.expect_statuses_as_named(&format!("{config} --levels=-O"));
}

#[test]
fn aarch64() {
    runs_on("aarch64", "gcc-aarch64", "target=aarch64-*, unsigned-char, 64-bit-long", "41");
}

#[test]
fn riscv64() {
    runs_on("riscv64", "clang-riscv64", "target=riscv64-*, 64-bit-pointers", "41");
}

#[test]
fn m68k() {
    runs_on("m68k", "gcc-m68k", "big-endian, 32-bit-long, !native", "40");
}

#[test]
fn cortex_m3() {
    runs_on("cortex-m3", "gcc-cortex-m3", "freestanding, 32-bit-pointers", "41");
}

#[test]
fn mos_6502() {
    runs_on("6502", "cc65", "freestanding, 16-bit-int, target=cc65", "21");
}
