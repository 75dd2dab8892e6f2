//! Files as a generator wrote them, whose tree can be rebuilt from the case id in the first line.

use anyhow::Result;
use dissent_generators::SharedCase;
use dissent_reducer::typed::{self, Outcome};

use super::{FirstError, Progress, Reduced, Report};
use crate::finding::Origin;
use crate::program::Program;
use crate::triage::{Kind, Specimen};

pub struct Generated {
    case: SharedCase,
    /// What the user calls the file, if the case is one file.
    own_name: Option<String>,
}

impl Generated {
    /// `None` if the files name no case of this version, or were edited since.
    pub fn recognise(program: &Program) -> Option<Self> {
        let Kind::Typed(_, case) = Specimen::recognise(program.clone(), Origin::default()).kind else {
            return None;
        };
        let own_name = if let [only] = &program.files[..] { Some(only.name.clone()) } else { None };
        Some(Self { case, own_name })
    }

    /// The whole case, with the output that the evaluator expects.
    pub fn program(&self) -> Program {
        self.as_program(&self.case)
    }

    fn as_program(&self, case: &SharedCase) -> Program {
        let mut program = Program::new(case.sources(), Some(case.expected()));
        if let (Some(name), [only]) = (&self.own_name, &mut program.files[..]) {
            only.name.clone_from(name);
        }
        program
    }

    /// `fails` gives what the faulty build printed, for a candidate that still fails; `actual` is
    /// that for the whole case.
    pub fn reduce(
        &self,
        actual: &str,
        fails: &(dyn Fn(&Program) -> Result<Option<String>> + Sync),
        jobs: usize,
        report: Report<'_>,
    ) -> Result<Reduced> {
        let error = FirstError::default();
        let test = |case: &SharedCase| match error.check(|| fails(&self.as_program(case))) {
            Some(Some(printed)) => Outcome::Fails(printed),
            Some(None) => Outcome::Differs,
            None => Outcome::Stop,
        };
        let reduction = typed::reduce(self.case.clone(), actual, jobs, &test, &|progress| {
            let improved = progress.improved.then(|| self.as_program(progress.best));
            error.check(|| {
                report(Progress { improved: improved.as_ref(), pass: progress.pass, tests: progress.tests })
            });
        });
        error.finish()?;
        Ok(Reduced {
            program: self.as_program(&reduction.best),
            tests: reduction.tests,
            complete: reduction.complete,
        })
    }
}
