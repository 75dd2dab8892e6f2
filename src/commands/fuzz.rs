//! `dissent fuzz`: a campaign, or one case again.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use dissent_generators::{Generator, Language, Recipe};
use serde_json::json;

use super::options::ProjectArgs;
use super::publish::PublishArgs;
use super::tools::ToolArgs;
use super::wishes::WishArgs;
use crate::campaign::plan::Producer;
use crate::campaign::summary::Summary;
use crate::campaign::{Campaign, Options, Shard};
use crate::config::{FailOn, Positive, Share};
use crate::console::{print_json, say};
use crate::judge::Bench;
use crate::process::is_interrupted;
use crate::text::{at_levels, listed};
use crate::triage::{Ledger, fresh_number};

const USUAL_DURATION: Duration = Duration::from_secs(60);
const USUAL_AUDIT: f64 = 0.03;
/// Fresh seeds stay below this, since other people's generators take 32 bits.
const FRESH_SEEDS: u64 = 2_000_000_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent fuzz                                  the C compilers on PATH, for a minute
  dissent fuzz --subject ./mycc --minutes 5
  dissent fuzz --subject go --cases 20
  dissent fuzz --subject tcc --case lang.1.42   one case again, with every command shown")]
pub struct Args {
    /// How long to run, triage included [default: 1, or no limit with --cases]
    #[arg(long, env = "DISSENT_MINUTES")]
    minutes: Option<Positive>,
    /// Stop after this many seeds
    #[arg(long, env = "DISSENT_CASES", value_name = "N")]
    cases: Option<NonZeroU64>,
    /// The first seed [default: a fresh one]
    #[arg(long, env = "DISSENT_SEED", value_name = "FIRST")]
    seed: Option<u64>,
    /// Take only the Ith of N sets of seeds that do not overlap
    #[arg(long, env = "DISSENT_SHARD", value_name = "I/N")]
    shard: Option<Shard>,
    /// Judge one case, given by its id or its seed, and show every command and output
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// The share of the time in which references check cases that passed; 1 is every case [default: 0.03]
    #[arg(long, env = "DISSENT_AUDIT", value_name = "SHARE")]
    audit: Option<Share>,
    /// Leave the triggers of known findings in the programs
    #[arg(long, env = "DISSENT_NO_MUTE", value_parser = clap::builder::FalseyValueParser::new())]
    no_mute: bool,
    /// Which findings make the exit status 1 [default: open]
    #[arg(long, env = "DISSENT_FAIL_ON", value_name = "WHICH")]
    fail_on: Option<FailOn>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Print as JSON what would be done, and judge no case
    #[arg(long)]
    plan: bool,
    /// File the findings on GitHub afterwards
    #[arg(long)]
    publish: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    tools: ToolArgs,
    #[command(flatten)]
    wishes: WishArgs,
    #[command(flatten, next_help_heading = "Publishing")]
    publishing: PublishArgs,
}

/// What `--case` names: a seed, perhaps its generator, and perhaps all the rest.
fn parse_case(id: &str) -> Result<(u64, Option<String>, Option<Recipe>)> {
    if let Ok(seed) = id.parse() {
        return Ok((seed, None, None));
    }
    if id.split('.').next().and_then(Generator::named).is_none()
        && let Some((name, seed)) = id.rsplit_once('.')
        && let Ok(seed) = seed.parse()
    {
        return Ok((seed, Some(name.to_owned()), None));
    }
    let recipe: Recipe = id.parse()?;
    Ok((recipe.seed, Some(recipe.generator.name().to_owned()), Some(recipe)))
}

/// The one producer of a case that was given by its id.
fn producer_of(recipe: &Recipe, bench: &Bench) -> Result<Vec<Producer>> {
    let subject = &bench.subject;
    ensure!(
        recipe.generator.language() == subject.language(),
        "`{}` does not build the language of this case",
        subject.name()
    );
    if subject.language() == Language::C {
        let target = subject.target()?;
        if let Some((wanted, own)) = recipe.profile.target.differences(&target).first() {
            anyhow::bail!("this case is for a target with {wanted}, and `{}` has {own}", subject.name());
        }
    }
    Ok(vec![Producer::Own(recipe.generator, Box::new(recipe.profile.clone()))])
}

fn plan(benches: &[Bench], producers: &[Vec<Producer>], options: &Options) -> serde_json::Value {
    let subject = |(bench, producers): (&Bench, &Vec<Producer>)| {
        let generator = |producer: &Producer| match producer {
            Producer::Own(generator, profile) => {
                json!({"name": generator.name(), "version": generator.version().to_string(), "profile": profile})
            }
            Producer::External(external) => json!({"name": external.name, "version": external.version}),
        };
        json!({
            "name": bench.subject.name(),
            "version": bench.subject.version,
            "command": bench.subject.spec.command,
            "levels": bench.subject.levels,
            "runner": bench.subject.spec.runner,
            "target": bench.subject.traits.target,
            "references": bench.references.iter().map(|reference| reference.name()).collect::<Vec<_>>(),
            "generators": distinct(producers).map(generator).collect::<Vec<_>>(),
            "compile_timeout": bench.subject.limits.compile.time.as_secs_f64(),
            "run_timeout": bench.subject.limits.run.time.as_secs_f64(),
        })
    };
    json!({
        "subjects": benches.iter().zip(producers).map(subject).collect::<Vec<_>>(),
        "first_seeds": options.shard.seeds(options.first_seed).take(options.cases.unwrap_or(u64::MAX).min(8) as usize).collect::<Vec<_>>(),
        "seconds": options.duration.map(|duration| duration.as_secs_f64()),
        "cases": options.cases,
        "jobs": options.jobs,
    })
}

/// Each generator once, however many turns it has.
fn distinct(producers: &[Producer]) -> impl Iterator<Item = &Producer> {
    let mut seen = HashSet::new();
    producers.iter().filter(move |producer| seen.insert(producer.name()))
}

fn introduce(bench: &Bench, producers: &[Producer]) {
    let at = at_levels(&bench.subject.levels);
    let generators: Vec<&str> = distinct(producers).map(Producer::name).collect();
    say(format_args!(
        "testing {} ({}){at} with {}",
        bench.subject.name(),
        bench.subject.version,
        listed(&generators)
    ));
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let started = Instant::now();
    let project = args.project.open()?;
    let config = &project.config;
    if args.publish {
        args.publishing.validate()?;
    }
    let (seed, generator, recipe) = args
        .case
        .as_deref()
        .map(parse_case)
        .transpose()?
        .map_or((args.seed, None, None), |(seed, name, recipe)| (Some(seed), name, recipe));
    if let Some(name) = generator {
        args.wishes.generator = vec![name];
    }
    args.tools.prepare(config);
    let wishes = args.wishes.wishes(config, &args.tools)?;
    args.tools.go_by_default = wishes.is_only_for_go();
    let benches = args.tools.benches(config)?;
    let of_bench =
        |bench| recipe.as_ref().map_or_else(|| wishes.producers(bench), |recipe| producer_of(recipe, bench));
    let producers: Vec<Vec<Producer>> = benches.iter().map(of_bench).collect::<Result<_>>()?;
    let is_counted = args.cases.is_some() || args.case.is_some();
    let usual = (!is_counted).then(|| config.minutes.map_or(USUAL_DURATION, Positive::minutes));
    let duration = args.minutes.map(Positive::minutes).or(usual);
    let options = Options {
        // Probes that eat a short run's whole time would leave it nothing to compare.
        started: duration.map_or(started, |duration| {
            started.max(Instant::now() - duration.min(started.elapsed() * 2) / 2)
        }),
        duration,
        cases: args.cases.map(u64::from),
        first_seed: seed.unwrap_or_else(|| fresh_number() % FRESH_SEEDS),
        shard: args.shard.unwrap_or_default(),
        jobs: args.tools.jobs(config),
        audit: args.audit.or(config.audit).map_or(USUAL_AUDIT, |share| share.0),
        mute: !args.no_mute,
        is_single: args.case.is_some(),
        recipe,
    };
    if args.plan {
        return print_json(&plan(&benches, &producers, &options)).map(|()| ExitCode::SUCCESS);
    }
    let ledger = Ledger::open(&project)?;
    benches.iter().zip(&producers).for_each(|(bench, producers)| introduce(bench, producers));
    if !options.is_single {
        say(format_args!("the first seed is {}", options.first_seed));
    }
    let (totals, record, error) = Campaign::new(&benches, &producers, &ledger, options).run();
    let mut summary = Summary::new(&ledger, totals, started.elapsed().as_secs_f64());
    (summary.first_seed, summary.subjects) = (Some(record.first_seed), record.subjects);
    summary.print(args.json)?;
    error.map_or(Ok(()), Err)?;
    ensure!(summary.totals.cases > 0, "no case was compared");
    if args.publish && !is_interrupted() {
        args.publishing.publish(&project)?;
    }
    Ok(summary.exit_status(args.fail_on.or(config.fail_on).unwrap_or_default()))
}
