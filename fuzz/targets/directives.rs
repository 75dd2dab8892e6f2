//! A corpus case's comments are read, or refused with their file's name.
#![no_main]

use dissent::corpus::Directives;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for leader in ["//", "!"] {
        if let Err(error) = Directives::default().read("case.c", &String::from_utf8_lossy(bytes), leader) {
            assert!(error.to_string().starts_with("case.c:"));
        }
    }
});
