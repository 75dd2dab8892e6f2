//! `dissent generate`: write cases to a folder, with what each should print.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use dissent_generators::{Generator, Profile, Recipe};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::options::ProjectArgs;
use super::tools::ToolArgs;
use super::wishes::WishArgs;
use crate::campaign::plan::{Choice, Producer};
use crate::console::say;
use crate::judge::{Gate, Patience};
use crate::process::check_stop;
use crate::triage::{Specimen, fresh_number};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent generate --generator lang --seed 1 --count 100 --out cases
  dissent generate --generator smith,lang --subject tcc --count 10 --out cases")]
pub struct Args {
    /// The folder that gets one folder a seed
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// The first seed [default: a fresh one]
    #[arg(long, env = "DISSENT_SEED", value_name = "FIRST")]
    seed: Option<u64>,
    /// How many cases to write
    #[arg(long, default_value = "1", value_name = "N")]
    count: NonZeroU64,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    wishes: WishArgs,
    #[command(flatten)]
    tools: ToolArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let config = args.project.open()?.config;
    args.tools.prepare(&config);
    let mut wishes = args.wishes.wishes(&config, &args.tools)?;
    let has_subject = args.tools.names_a_subject(&config);
    if wishes.generators.is_empty() && !has_subject {
        wishes.generators = [Generator::Smith, Generator::Lang, Generator::AbiC].map(Choice::Own).to_vec();
    }
    let needs_a_gate = wishes.generators.iter().any(|choice| matches!(choice, Choice::External(_)));
    let benches = if has_subject || needs_a_gate { args.tools.benches(&config)? } else { Vec::new() };
    let for_any_compiler = |choice: &Choice| match choice {
        Choice::Own(generator) => {
            Producer::Own(*generator, Box::new(wishes.applied_to(*generator, Profile::default())))
        }
        Choice::External(external) => Producer::External(external.clone()),
    };
    let producers = match benches.as_slice() {
        [bench] if has_subject => wishes.producers(bench)?,
        _ => {
            ensure!(!has_subject, "there are several subjects; choose one with --subject");
            wishes.generators.iter().map(for_any_compiler).collect()
        }
    };
    let first = args.seed.unwrap_or_else(|| fresh_number() % 1_000_000_000);
    let last = first.checked_add(args.count.get() - 1).context("the last seed is too large")?;
    (first..=last).into_par_iter().try_for_each(|seed| {
        check_stop()?;
        let program = match &producers[(seed % producers.len() as u64) as usize] {
            Producer::Own(generator, profile) => {
                Specimen::generate(Recipe { profile: (**profile).clone(), ..Recipe::new(*generator, seed) })
                    .program
            }
            Producer::External(external) => {
                let mut program = external.generate(seed, benches[0].subject.traits.target)?.program;
                match benches[0].gate_within(&program, Patience::Usual)? {
                    Gate::Open { expected, .. } => program.expected = expected,
                    Gate::Shut(why) => say(format_args!(
                        "seed {seed} has no expected.txt: {}",
                        why.split(':').next().unwrap_or_default()
                    )),
                }
                program
            }
        };
        program.write(&args.out.join(seed.to_string()))
    })?;
    say(format_args!("wrote seeds {first} to {last} in {}", args.out.display()));
    Ok(ExitCode::SUCCESS)
}
