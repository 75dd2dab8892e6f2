//! Runs the source passes on a program.

use std::path::Path;

use anyhow::Result;
use dissent_reducer::Search;
use dissent_reducer::source::{Dialect, Options, SourceFiles};

use super::headers::Headers;
use super::{FirstError, Interest, Progress, Reduced, Report};
use crate::process::check_stop;
use crate::program::{Program, SourceFile};

/// `interest` sees each candidate with its headers; the reports and the result are without them.
pub fn reduce(
    program: &Program,
    headers: &Headers,
    interest: &dyn Interest,
    jobs: usize,
    report: Report<'_>,
) -> Result<Reduced> {
    let contents: Vec<&[u8]> =
        program.files.iter().filter(|file| is_reducible(file)).map(|file| &*file.bytes).collect();
    let expandable = headers.clone();
    let options = Options {
        well_formed: interest.needs_valid_code(),
        find_header: Box::new(move |name| expandable.text(name)),
        dialect: dialect(program),
    };
    let as_program = |candidate: &SourceFiles| {
        let mut contents = candidate.files().into_iter();
        let mut next = |file: &SourceFile| is_reducible(file).then(|| contents.next()).flatten();
        let files =
            program.files.iter().map(|file| SourceFile::new(&file.name, next(file).unwrap_or(&file.bytes)));
        Program { files: files.collect(), expected: None }
    };
    let error = FirstError::default();
    let audit =
        |candidate: &SourceFiles| error.answer(|| interest.audit(&headers.attach(as_program(candidate))));
    let search = Search {
        jobs,
        test: &|candidate| error.answer(|| interest.holds(&headers.attach(as_program(candidate)))),
        audit: interest.has_audit().then_some(&audit),
        is_stopped: &|| error.check(|| Ok(check_stop()?)).is_none(),
        report: &|progress| {
            let improved = progress.improved.then(|| as_program(progress.best));
            error.check(|| {
                report(Progress { improved: improved.as_ref(), pass: progress.pass, tests: progress.tests })
            });
        },
    };
    let reduction = search.run(SourceFiles::new(&contents, options)?);
    error.finish()?;
    Ok(Reduced { program: as_program(&reduction.best), tests: reduction.tests, complete: reduction.complete })
}

/// A module's manifest and the expected output are no code, and have nothing to lose.
fn is_reducible(file: &SourceFile) -> bool {
    !matches!(file.name.rsplit('/').next(), Some("go.mod" | "go.sum" | "expected.txt"))
}

fn dialect(program: &Program) -> Dialect {
    let mut dialects = program.files.iter().map(|file| Dialect::of_file(Path::new(&file.name)));
    dialects.find(|dialect| *dialect != Dialect::Other).unwrap_or(Dialect::Other)
}
