//! What a run knows of the store, and what it has met. Hits gather here and go to disk in batches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use dissent_generators::Trigger;
use jiff::Timestamp;

use crate::commands::options::Project;
use crate::console::say;
use crate::finding::{Finding, Sighting, Verdict};
use crate::judge::Symptom;
use crate::store::{NewerFormat, Reproducer};

/// A trigger that the generators can avoid, and what its finding looks like.
#[derive(Clone, Debug)]
pub struct Known {
    pub signature: String,
    pub trigger: Trigger,
    pub symptom: String,
    pub needs_optimizer: bool,
}

impl Known {
    /// Whether other bugs may well hide behind it: no message narrows down its broad trigger.
    pub fn is_broad(&self) -> bool {
        self.symptom.is_empty() && self.trigger.is_broad()
    }
}

#[derive(Default)]
struct State {
    findings: BTreeMap<String, Finding>,
    /// Whether each finding that this run met was new.
    met: BTreeMap<String, bool>,
    unsaved: BTreeSet<String>,
    fixed: Vec<String>,
}

impl State {
    fn resolve(&self, signature: &str) -> Option<&Finding> {
        self.findings
            .get(signature)
            .or_else(|| self.findings.values().find(|known| known.aliases.contains(signature)))
    }

    fn open<'a>(&'a self, subject: &'a str) -> impl Iterator<Item = &'a Finding> {
        self.findings.values().filter(move |finding| finding.subject == subject && !finding.is_fixed())
    }
}

pub struct Ledger<'a> {
    pub project: &'a Project,
    pub run_id: String,
    state: Mutex<State>,
}

pub fn now(version: &str) -> Sighting {
    Sighting { time: Timestamp::now(), version: version.to_owned() }
}

impl<'a> Ledger<'a> {
    /// Fails at once if the store cannot be written, so that no finding is lost later.
    pub fn open(project: &'a Project) -> Result<Self> {
        project.store.lock()?.sweep()?;
        let findings =
            project.store.findings()?.into_iter().map(|finding| (finding.signature.clone(), finding));
        let unique = fresh_number() >> 16;
        let run_id = format!("{}-{unique:012x}", Timestamp::now().strftime("%Y%m%d"));
        Ok(Self {
            project,
            run_id,
            state: Mutex::new(State { findings: findings.collect(), ..State::default() }),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stored(&self, subject: &str) -> Vec<Finding> {
        self.state().findings.values().filter(|finding| finding.subject == subject).cloned().collect()
    }

    /// The finding with this signature or alias, unless it is fixed.
    pub fn open_finding(&self, signature: &str) -> Option<Finding> {
        self.state().resolve(signature).filter(|finding| !finding.is_fixed()).cloned()
    }

    /// Whether any open finding of the subject's has this symptom.
    pub fn has_seen(&self, subject: &str, symptom: &Symptom) -> bool {
        self.state().open(subject).any(|finding| finding.symptom == symptom.key && finding.evidence.reduced)
    }

    /// The triggers of the subject's open findings that may be muted, oldest first.
    pub fn known(&self, subject: &str) -> Vec<Known> {
        let state = self.state();
        let mut findings: Vec<&Finding> = state.open(subject).filter(|finding| finding.mutable).collect();
        findings.sort_by_key(|finding| finding.first_seen.time);
        let of_finding = |finding: &Finding| {
            let known = |trigger: &Trigger| Known {
                signature: finding.signature.clone(),
                trigger: trigger.clone(),
                symptom: finding.symptom.clone(),
                needs_optimizer: finding.evidence.needs_optimizer,
            };
            finding.triggers().map(known).collect::<Vec<_>>()
        };
        findings.into_iter().flat_map(of_finding).collect()
    }

    pub fn hits_in_this_run(&self, signature: &str) -> u64 {
        self.state()
            .resolve(signature)
            .and_then(|finding| finding.hits.get(&self.run_id).copied())
            .unwrap_or(0)
    }

    /// Notes that a finding still fails. A replay makes no hit.
    pub fn meet(&self, signature: &str, version: &str, hits: u64) {
        let mut state = self.state();
        let Some(signature) = state.resolve(signature).map(|finding| finding.signature.clone()) else {
            return;
        };
        if let Some(finding) = state.findings.get_mut(&signature) {
            finding.last_seen = now(version);
            if hits > 0 {
                *finding.hits.entry(self.run_id.clone()).or_default() += hits;
            }
        }
        state.met.entry(signature.clone()).or_insert(false);
        state.unsaved.insert(signature);
    }

    /// Replaces the stored finding by what `change` makes of it, under the store's lock, and with
    /// this run's hits so far. With a reproducer, the programs are replaced too.
    fn rewrite<'r>(
        &self,
        signature: &str,
        change: impl FnOnce(Option<Finding>) -> Option<(Finding, Option<&'r Reproducer>)>,
    ) -> Result<Option<Finding>> {
        let writer = self.project.store.lock()?;
        let mut state = self.state();
        let signature = state.resolve(signature).map_or(signature, |finding| &finding.signature).to_owned();
        // What a newer version wrote is left alone, and the finding is only reported.
        let stored = writer.get(&signature);
        let is_newer = stored.as_ref().is_err_and(|error| error.is::<NewerFormat>());
        let mut stored = if is_newer { state.findings.get(&signature).cloned() } else { stored? };
        if let (Some(stored), Some(ours), true) =
            (&mut stored, state.findings.get(&signature), state.unsaved.contains(&signature))
        {
            stored.hits.extend(ours.hits.get(&self.run_id).map(|hits| (self.run_id.clone(), *hits)));
            stored.last_seen = stored.last_seen.clone().max(ours.last_seen.clone());
        }
        state.unsaved.remove(&signature);
        let Some((finding, reproducer)) = change(stored) else { return Ok(None) };
        if !is_newer {
            reproducer
                .map_or_else(|| writer.update(&finding), |reproducer| writer.put(&finding, reproducer))?;
        }
        state.findings.insert(signature, finding.clone());
        Ok(Some(finding))
    }

    /// Changes a stored finding, if it is still there.
    pub fn amend(
        &self,
        signature: &str,
        reproducer: Option<&Reproducer>,
        change: impl FnOnce(&mut Finding),
    ) -> Result<()> {
        let amended = |stored: Option<Finding>| {
            let mut finding = stored?;
            change(&mut finding);
            Some((finding, reproducer))
        };
        self.rewrite(signature, amended).map(drop)
    }

    /// Stores a failure as a new finding, or as a hit that may bring a smaller reproducer.
    pub fn record(&self, mut fresh: Finding, reproducer: &Reproducer) -> Result<()> {
        let is_familiar = self.state().open(&fresh.subject).any(|known| known.symptom == fresh.symptom);
        // Until it is reduced, a failure that looks like a known one may be that one.
        let may_be_new = fresh.evidence.reduced || !is_familiar;
        let mut news = None;
        let stored = self.rewrite(&fresh.signature.clone(), |stored| {
            let (mut finding, is_better) = match stored {
                None => {
                    news = Some("new");
                    (fresh, true)
                }
                Some(old) => {
                    news = old
                        .is_fixed()
                        .then_some("regressed")
                        .or((!old.evidence.reduced && fresh.evidence.reduced).then_some("new"));
                    let is_better = old.is_fixed() || fresh.improves_on(&old);
                    fresh.regressed = old.is_fixed().then(|| fresh.last_seen.clone());
                    (joined(old, fresh, is_better), is_better)
                }
            };
            *finding.hits.entry(self.run_id.clone()).or_default() += 1;
            Some((finding, is_better.then_some(reproducer)))
        })?;
        if let Some(finding) = stored {
            self.announce(&finding, news.map(|news| if may_be_new { news } else { "unreduced" }));
        }
        Ok(())
    }

    /// Marks a finding as met, and tells the user if there is news of it.
    pub fn announce(&self, finding: &Finding, news: Option<&str>) {
        *self.state().met.entry(finding.signature.clone()).or_default() |=
            news.is_some_and(|news| news != "unreduced");
        if let Some(news) = news.filter(|_| self.project.config.ignores(finding).is_none()) {
            let news = if finding.verdict == Verdict::Disputed { "kept" } else { news };
            say(format_args!("{news} {} {}: {}", finding.signature, finding.subject, finding.title));
        }
    }

    /// Saves a reduction's best so far, which only a kill leaves in the store.
    pub fn checkpoint(&self, finding: &Finding, reproducer: &Reproducer) -> Result<()> {
        let writer = self.project.store.lock()?;
        let is_free =
            writer.get(&finding.signature).is_ok_and(|stored| stored.is_none_or(|old| !old.evidence.reduced));
        if is_free { writer.put(finding, reproducer) } else { Ok(()) }
    }

    /// Removes an unreduced finding, whose failure is now recorded under its own signature or is gone.
    pub fn withdraw(&self, signature: &str) -> Result<()> {
        let writer = self.project.store.lock()?;
        if self
            .project
            .store
            .get(signature)
            .is_ok_and(|stored| stored.is_some_and(|old| !old.evidence.reduced))
        {
            writer.remove(signature)?;
            let mut state = self.state();
            state.findings.remove(signature);
            state.met.remove(signature);
        }
        Ok(())
    }

    /// Whether this run stored the finding first, so that no one can have been told of it.
    pub fn is_new(&self, signature: &str) -> bool {
        let state = self.state();
        let is_only_ours = |finding: &Finding| finding.hits.keys().all(|run| *run == self.run_id);
        state.met.get(signature) == Some(&true) && state.findings.get(signature).is_some_and(is_only_ours)
    }

    /// Makes one finding an alias of another, which takes over its hits.
    pub fn fold(&self, special: &Finding, general: &str) -> Result<()> {
        self.amend(general, None, |general| {
            general.aliases.extend(special.aliases.iter().chain([&special.signature]).cloned());
            *general.hits.entry(self.run_id.clone()).or_default() += special.total_hits();
            special.triggers().filter(|_| special.mutable).for_each(|trigger| general.learn(trigger));
        })?;
        let writer = self.project.store.lock()?;
        let mut state = self.state();
        if state.findings.remove(&special.signature).is_some() {
            writer.remove(&special.signature)?;
            state.met.remove(&special.signature);
            state.unsaved.remove(&special.signature);
            say(format_args!("joined {} to {general}", special.signature));
        }
        Ok(())
    }

    pub fn mark_fixed(&self, finding: &Finding, version: &str) -> Result<()> {
        self.amend(&finding.signature, None, |finding| {
            // Another machine's clock may be ahead of ours.
            let time = Timestamp::now().max(finding.last_seen.time + jiff::SignedDuration::from_micros(1));
            finding.fixed = Some(Sighting { time, version: version.to_owned() });
        })?;
        self.state().fixed.push(finding.signature.clone());
        say(format_args!("fixed {} {}: {}", finding.signature, finding.subject, finding.title));
        Ok(())
    }

    /// Writes the hits that have gathered.
    pub fn save(&self) -> Result<()> {
        let unsaved = self.state().unsaved.clone();
        unsaved.iter().try_for_each(|signature| self.amend(signature, None, |_| {}))
    }

    pub fn has_met_any(&self) -> bool {
        !self.state().met.is_empty()
    }

    /// The findings that this run met, each with whether it is new.
    pub fn met(&self) -> Vec<(Finding, bool)> {
        let state = self.state();
        let with_finding =
            |(signature, is_new): (&String, &bool)| Some((state.findings.get(signature)?.clone(), *is_new));
        state.met.iter().filter_map(with_finding).collect()
    }

    /// The signatures that this run found to be fixed.
    pub fn fixed(&self) -> Vec<String> {
        self.state().fixed.clone()
    }
}

/// A number that differs from run to run.
pub fn fresh_number() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id())
}

/// The stored finding's history with the fresh one's triggers and, if it is better, its evidence.
fn joined(old: Finding, fresh: Finding, is_better: bool) -> Finding {
    let usable = [&old, &fresh].into_iter().filter(|finding| finding.mutable).flat_map(Finding::triggers);
    let triggers: Vec<Trigger> = usable.cloned().collect();
    let mut finding = Finding {
        signature: old.signature.clone(),
        aliases: old.aliases.clone(),
        hits: old.hits.clone(),
        first_seen: old.first_seen.clone(),
        last_seen: fresh.last_seen.clone().max(old.last_seen.clone()),
        fixed: None,
        regressed: fresh.regressed.clone().or(old.regressed.clone()),
        ..if is_better { fresh } else { old }
    };
    if !triggers.is_empty() {
        finding.mutable = false;
    }
    triggers.iter().for_each(|trigger| finding.learn(trigger));
    finding
}
