//! Failures of the programs that probe features, which need not be the fault of those features.

use anyhow::Result;
use dissent_generators::{Feature, FeatureSet, Trigger, probe};

use super::describe::Reduced;
use super::{Divergence, Kind, Resolution, Specimen, Triage};
use crate::finding::{Finding, Origin, Setting, Verdict};
use crate::judge::Failure;
use crate::program::Program;

/// What stands for the generator of a probe.
const PROBE: &str = "probe";

/// Most probes have these, though their syntax does not show it.
const UNSEEN: FeatureSet = FeatureSet::of(&[Feature::STATIC_STORAGE, Feature::CONSTANT_OPERANDS]);

fn cause(feature: Feature) -> String {
    format!("{PROBE} {feature}")
}

/// The feature whose probe a finding comes from.
pub(super) fn probed_by(finding: &Finding) -> Option<Feature> {
    finding.cause.strip_prefix(PROBE)?.strip_prefix(' ')?.parse().ok()
}

impl Triage<'_> {
    fn probe_failure(&self, program: Program, kind: Kind) -> Result<Option<Divergence>> {
        let setting = Setting::at(self.bench.subject.plainest_level());
        let failure = Failure::of(&setting, self.bench.subject.attempt(&program, &setting)?);
        let specimen =
            Specimen { program, origin: Origin { generator: PROBE.to_owned(), ..Origin::default() }, kind };
        Ok(failure.map(|failure| Divergence { specimen, failure, settles: None }))
    }

    /// The failures of these features' probes that are not stored yet. If a probe of nothing fails
    /// too, it stands for them all.
    pub fn failed_probes(&self, features: FeatureSet) -> Result<Vec<Divergence>> {
        let subject = &self.bench.subject;
        let stored: FeatureSet = self.ledger.stored(self.owner).iter().filter_map(probed_by).collect();
        let features = features - stored;
        if features.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(control) =
            self.probe_failure(probe::control(subject.spec.freestanding).into(), Kind::Foreign)?
        {
            return Ok(vec![control]);
        }
        let failure = |feature| {
            self.probe_failure(subject.probe_program(FeatureSet::of(&[feature])), Kind::Probe(feature))
        };
        features.iter().filter_map(|feature| failure(feature).transpose()).collect()
    }

    pub(super) fn conclude_probe(
        &self,
        specimen: &Specimen,
        feature: Feature,
        failure: Failure,
    ) -> Result<Resolution> {
        let trigger = Trigger::new([FeatureSet::of(&[feature])]);
        let reduced =
            Reduced { cause: cause(feature), ..Reduced::typed(specimen.program.clone(), failure, trigger) };
        self.conclude(specimen, reduced, |_| false)
    }

    /// Whether a program without the probed feature fails alike, for something that the probe has too.
    pub(super) fn explains_probe(&self, general: &Finding, special: &Finding) -> bool {
        let Some(feature) = probed_by(special) else { return false };
        let syntax = || {
            let program = self.bench.subject.probe_program(FeatureSet::of(&[feature]));
            let texts: Vec<&[u8]> = program.files.iter().map(|file| &*file.bytes).collect();
            dissent_reducer::source::trigger(&texts).features() | UNSEEN
        };
        probed_by(general).is_none()
            && general.evidence.reduced
            && !general.evidence.needs_optimizer
            && general.verdict != Verdict::Disputed
            && (general.verdict, &general.symptom) == (special.verdict, &special.symptom)
            && general.trigger.features().is_subset(&syntax())
    }
}
