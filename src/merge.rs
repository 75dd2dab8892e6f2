//! Joins stores. Every field is joined by a minimum, a maximum or a union, so neither order nor repeats matter.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Error, Result};
use rayon::iter::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::finding::{Finding, RunRecord};
use crate::store::{Reproducer, Store, Writer};

#[derive(Debug, Default)]
pub struct Merged {
    pub total: usize,
    pub added: usize,
    pub updated: usize,
    /// Findings of the other stores that were left out.
    pub unreadable: Vec<Error>,
}

/// One store's copy of a finding.
struct Stored<'a> {
    finding: Finding,
    store: &'a Store,
    is_home: bool,
}

pub fn merge(home: &Store, others: &[Store]) -> Result<Merged> {
    let writer = home.lock()?;
    let mut merged = Merged::default();
    let at_home = home.findings()?.into_iter();
    let mut copies: Vec<_> = at_home.map(|finding| Stored { finding, store: home, is_home: true }).collect();
    let listings: Vec<_> = others.par_iter().map(Store::list).collect::<Result<_>>()?;
    for (store, listing) in others.iter().zip(listings) {
        copies.extend(listing.findings.into_iter().map(|finding| Stored { finding, store, is_home: false }));
        merged.unreadable.extend(listing.unreadable);
    }
    let groups = same_findings(copies).into_par_iter();
    for part in groups.map(|group| merge_group(&writer, &group)).collect::<Result<Vec<_>>>()? {
        merged.total += part.total;
        merged.added += part.added;
        merged.updated += part.updated;
        merged.unreadable.extend(part.unreadable);
    }
    merge_runs(&writer, home, others)?;
    Ok(merged)
}

/// Groups the copies that are linked by a signature or an alias, however indirectly.
fn same_findings(copies: Vec<Stored<'_>>) -> Vec<Vec<Stored<'_>>> {
    let mut parents: Vec<usize> = (0..copies.len()).collect();
    let root = |parents: &mut [usize], mut at: usize| {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    };
    let mut first_holder = HashMap::new();
    for (at, copy) in copies.iter().enumerate() {
        for signature in copy.finding.signatures() {
            let theirs = root(&mut parents, *first_holder.entry(signature).or_insert(at));
            let ours = root(&mut parents, at);
            parents[ours] = theirs;
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (at, copy) in copies.into_iter().enumerate() {
        groups.entry(root(&mut parents, at)).or_default().push(copy);
    }
    groups.into_values().collect()
}

fn merge_group(writer: &Writer<'_>, group: &[Stored<'_>]) -> Result<Merged> {
    let mut merged = Merged::default();
    let mut readable = Vec::new();
    for copy in group {
        match copy.store.reproducer(&copy.finding.signature) {
            Ok(reproducer) => readable.push((copy, reproducer)),
            Err(error) => merged.unreadable.push(error),
        }
    }
    let Some((best, reproducer)) = readable.iter().min_by_key(|(copy, files)| rank(&copy.finding, files))
    else {
        return Ok(merged);
    };
    let joined = join(&best.finding, group);
    let at_home: Vec<_> = group.iter().filter(|copy| copy.is_home).map(|copy| &copy.finding).collect();
    let has_files = |(copy, files): &(&Stored<'_>, Reproducer)| copy.is_home && files == reproducer;
    merged.total = 1;
    if at_home == [&joined] && readable.iter().any(has_files) {
        return Ok(merged);
    }
    // Sets a damaged copy aside, and refuses to overwrite one from a newer version.
    writer.get(&joined.signature)?;
    writer.put(&joined, reproducer)?;
    for replaced in at_home.iter().filter(|finding| finding.signature != joined.signature) {
        writer.remove(&replaced.signature)?;
    }
    *(if at_home.is_empty() { &mut merged.added } else { &mut merged.updated }) = 1;
    Ok(merged)
}

/// Lower is better. Everything that travels with the reproducer breaks ties, so that they fall one way.
fn rank<'a>(finding: &Finding, reproducer: &'a Reproducer) -> impl Ord + use<'a> {
    let Finding { verdict, title, subject, symptom, trigger, mutable, evidence, .. } = finding;
    let description = serde_json::to_string(&(verdict, title, subject, symptom, trigger, mutable, evidence));
    let programs = [&reproducer.reduced, &reproducer.original].map(|program| {
        (program.files.iter().map(|file| (&file.name, &file.bytes)).collect::<Vec<_>>(), &program.expected)
    });
    (
        finding.shortcomings(),
        !evidence.confirmed,
        evidence.bytes,
        description.ok(),
        programs,
        &reproducer.script,
    )
}

/// The best copy with the history of all. The oldest signature stays the name, as it may have been filed.
fn join(best: &Finding, group: &[Stored<'_>]) -> Finding {
    let mut joined = best.clone();
    for Stored { finding, .. } in group {
        joined.aliases.extend(finding.signatures().map(str::to_owned));
        if (&finding.first_seen, &finding.signature) < (&joined.first_seen, &joined.signature) {
            joined.first_seen = finding.first_seen.clone();
            joined.signature = finding.signature.clone();
        }
        joined.format = joined.format.max(finding.format);
        joined.last_seen = joined.last_seen.max(finding.last_seen.clone());
        joined.fixed = joined.fixed.max(finding.fixed.clone());
        joined.regressed = joined.regressed.max(finding.regressed.clone());
        for (run, hits) in &finding.hits {
            let most = joined.hits.entry(run.clone()).or_default();
            *most = (*most).max(*hits);
        }
    }
    joined.aliases.remove(&joined.signature);
    joined
}

/// Of two records of one run, the one taken later has more in it.
fn merge_runs(writer: &Writer<'_>, home: &Store, others: &[Store]) -> Result<()> {
    let progress = |run: &RunRecord| (run.cases, run.seconds.to_bits());
    let mut known: HashMap<_, _> = home.runs()?.iter().map(|run| (run.id.clone(), progress(run))).collect();
    for store in others {
        for run in store.runs()? {
            if known.get(&run.id).is_none_or(|known| *known < progress(&run)) {
                writer.put_run(&run)?;
                known.insert(run.id.clone(), progress(&run));
            }
        }
    }
    Ok(())
}
