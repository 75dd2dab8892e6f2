//! Reducing a program that we did not generate.

use anyhow::{Result, ensure};

use super::describe::Reduced;
use super::{Resolution, Specimen, Triage};
use crate::judge::Failure;
use crate::process::Stopped;
use crate::reduce::foreign::foreign;

impl Triage<'_> {
    pub(super) fn reduce_foreign(&self, specimen: &Specimen, failure: Failure) -> Result<Resolution> {
        let opinion = self.bench.consult(&specimen.program, &failure.setting, &failure.symptom, false)?;
        if let Some(objection) = opinion.objection {
            if opinion.is_undefined || !failure.symptom.verdict.is_at_run_time() {
                return Ok(Resolution::Dismissed(objection));
            }
            let reduced = Reduced::plain(specimen.program.clone(), failure, specimen.program.digest());
            return self.file(specimen, &reduced, |_| false);
        }
        let (provisional, files) = self.unreduced(specimen, specimen.program.clone(), &failure)?;
        self.ledger.checkpoint(&provisional, &files)?;
        let mut best = specimen.program.clone();
        let result = (|| {
            let reduced = foreign(self.bench, &specimen.program, &failure, self.jobs, self.deadline)?;
            best = reduced.program;
            ensure!(reduced.complete, Stopped::OutOfTime);
            self.conclude(specimen, Reduced::typed(best.clone(), failure.clone(), reduced.trigger), |_| false)
        })();
        self.ledger.withdraw(&provisional.signature)?;
        match result {
            Err(error) if error.is::<Stopped>() => {
                let (provisional, files) = self.unreduced(specimen, best, &failure)?;
                self.ledger.record(provisional.clone(), &files)?;
                Ok(Resolution::Finding(provisional.signature, None))
            }
            result => result,
        }
    }
}
