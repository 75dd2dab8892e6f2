//! Whatever a failed compiler prints gives a summary of one printable line.
#![no_main]

use dissent::judge::Symptom;
use dissent::process::Ending;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let symptom = Symptom::of_build(Ending::Exited(1), &String::from_utf8_lossy(bytes));
    assert!(!symptom.summary.contains(char::is_control));
    assert!(!symptom.verdict.is_at_run_time());
});
