//! Each compiler's way of crashing and of refusing gives a key that only its cause changes.

use dissent::finding::Verdict;
use dissent::judge::Symptom;
use dissent::process::Ending;

fn read(text: &str) -> Symptom {
    Symptom::of_build(Ending::Exited(1), text)
}

/// In each text, `@` stands for what varies with the program or the build, and `SITE` for the cause.
const FORMATS: [(Verdict, &str); 14] = [
    (
        Verdict::Crash,
        "thread 'main' (@) panicked at /home/u@/cc-0.@.0/src/init.rs:@:41:\nindex out of bounds: the len is @ but the index is @\nstack backtrace:\n   0: __rustc::rust_begin_unwind\n   1: core::panicking::panic_fmt\n   2: cc::init::<impl cc::Compiler>::SITE\n             at ./src/init.rs:@:1\n   3: cc::run\n",
    ),
    (
        Verdict::Crash,
        "during RTL pass: expand\ncase.c:@:1: internal compiler error: in SITE, at expr.cc:@\n0x@ fancy_abort(char const*)\n0x@ expand_expr(tree_node*)\n\t../../gcc/expr.cc:@\n",
    ),
    (
        Verdict::Crash,
        "case.c:@:1: internal compiler error: Segmentation fault\n0x@ crash_signal\n0x@ SITE(gimple*)\n0x@ execute_one_pass(opt_pass*)\n",
    ),
    (
        Verdict::Crash,
        "Stack dump:\n0.\tProgram arguments: clang -c /tmp/@/case.c\n #0 0x@ llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/lib/libLLVM.so+0x@)\n #1 0x@ (/lib/libc.so.6+0x@)\n #2 0x@ llvm::SelectionDAG::SITE(unsigned int) (/lib/libLLVM.so+0x@)\n #3 0x@ llvm::Pass::run() (/lib/libLLVM.so+0x@)\n",
    ),
    (
        Verdict::Crash,
        "clang: /src/@/APInt.cpp:@: void llvm::APInt::SITE(int): Assertion `width > 0' failed.\n",
    ),
    (Verdict::Crash, "fatal error: error in backend: Cannot SITE: t@: i64 = add t@, t@\n"),
    (Verdict::Crash, "./main.go:@:6: internal compiler error: 'f@': bad SITE v@\n"),
    (
        Verdict::Crash,
        "panic: runtime error: index out of range [@]\n\ngoroutine @ [running]:\ncmd/compile/internal/ssa.SITE(0x@)\n\t/go/ssa/a.go:@ +0x@\ncmd/compile/internal/ssa.Compile(0x@)\n\t/go/ssa/b.go:@ +0x@\n",
    ),
    (
        Verdict::Crash,
        "case.c, line @: compiler error: Cannot generate code, node 0x@ op SITE\nerror: /usr/bin/ccom terminated with status 1\n",
    ),
    (
        Verdict::RejectsValid,
        "case.c:@: warning: unused v@\ncase.c:@:3: error: SITE cannot take 'struct s@' as v@\n",
    ),
    (Verdict::RejectsValid, "case.c:@:     v@ = error;\n               ^ not SITE\n"),
    (
        Verdict::RejectsValid,
        "case.c, line @: warning: shadowed\ncase.c, line @: SITE of v@\nerror: /usr/bin/ccom terminated with status 1\n",
    ),
    (Verdict::RejectsValid, "/tmp/cc-@: Assembler messages:\n/tmp/cc-@:@: Error: SITE mismatch for `and'\n"),
    (Verdict::RejectsValid, "\u{1b}[1mcase.c:@:1: \u{1b}[31merror: \u{1b}[0mSITE of \"v@\"\r\n"),
];

#[test]
fn a_key_follows_the_cause_and_nothing_else() {
    for (verdict, format) in FORMATS {
        let of = |noise: &str, site: &str| read(&format.replace('@', noise).replace("SITE", site));
        let first = of("12", "fold");
        assert_eq!(first.verdict, verdict, "{format}");
        assert_eq!(first.key, of("3456", "fold").key, "{format}");
        assert_ne!(first.key, of("12", "lower").key, "{format}");
    }
}

#[test]
fn endings_without_words_have_verdicts() {
    let verdict = |ending, text| Symptom::of_build(ending, text).verdict;
    assert_eq!(verdict(Ending::Signalled(11), ""), Verdict::Crash);
    assert_eq!(verdict(Ending::Exited(139), ""), Verdict::Crash);
    assert_eq!(verdict(Ending::Exited(1), ""), Verdict::Crash);
    assert_eq!(verdict(Ending::TimedOut, ""), Verdict::Hang);
    assert_eq!(verdict(Ending::Signalled(6), "memory allocation of 8 bytes failed"), Verdict::Hang);
    assert_eq!(read("case.c:3: error: static assertion failed: \"size\"").verdict, Verdict::RejectsValid);
}

#[test]
fn details_in_parentheses_stay_out_of_a_key_and_addresses_out_of_a_title() {
    let key = |message: &str| read(&format!("case.c:1: error: {message}")).key;
    for details in ["(declared=_Bool (*const)[1], given=int *)", "(declared=long, given=')')"] {
        assert_eq!(key(&format!("incompatible types {details} in call")), "incompatible types in call");
    }
    assert_ne!(key("expected ( after if"), key("expected ( after while"));
    assert_ne!(key("(no register)"), key("(no label)"));
    let crash = read("case.c, line 3: compiler error: bad node 0x556660024ad0 op =");
    assert_eq!(crash.summary, "bad node 0x… op =");
}

#[test]
fn a_crash_that_names_only_a_place_is_keyed_without_it() {
    let [one, other] = ["case.c, line 3", "caller.c, line 90"]
        .map(|place| read(&format!("internal compiler error: {place}\n")));
    assert_eq!((one.key, one.summary), (other.key, "internal compiler error".to_owned()));
}

#[test]
fn short_names_stay_out_of_a_key_even_without_quotes() {
    for message in ["field not found: @", "@ undefined", "no member @ in s.@", "redeclaration of @, again"] {
        let keys = ["a", "z", "g12"].map(|name| read(&format!("error: {}", message.replace('@', name))).key);
        assert!(keys.iter().all(|key| *key == keys[0]), "{keys:?}");
    }
}
