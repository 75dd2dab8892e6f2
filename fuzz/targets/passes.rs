//! Every source pass can edit any text, and keeps it one file.
#![no_main]

use dissent_reducer::Reducible;
use dissent_reducer::source::{Dialect, Options, SourceFiles, trigger};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [manner, edit, text @ ..] = bytes else { return };
    let dialect = [Dialect::C, Dialect::C, Dialect::Go, Dialect::Other][usize::from(manner % 4)];
    let options = Options { well_formed: manner & 4 != 0, ..Options::new(dialect) };
    let Ok(program) = SourceFiles::new(&[text], options) else { return };
    trigger(&[text]);
    for pass in 0..program.passes().len() {
        let edits = program.edits(pass);
        let edited = usize::from(*edit).checked_rem(edits.count()).and_then(|at| edits.apply(&[at]));
        assert!(edited.is_none_or(|edited| edited.files().len() == 1));
    }
});
