//! `dissent reduce`: shrinks a program, keeping the best so far on disk.

use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use dissent_generators::Language;

use super::options::ProjectArgs;
use super::tools::ToolArgs;
use crate::config::{Config, Positive};
use crate::console::{say, warn};
use crate::finding::{Finding, Setting};
use crate::judge::{Bench, Failure};
use crate::program::Program;
use crate::reduce::command::FailingCommand;
use crate::reduce::destination::{Destination, Input};
use crate::reduce::generated::Generated;
use crate::reduce::guard::{Guard, Validity};
use crate::reduce::headers::{Headers, header_folders};
use crate::reduce::keeper::Keeper;
use crate::reduce::script::Script;
use crate::reduce::subject::{Diagnosis, describe, diagnose};
use crate::reduce::{Interest, Progress, Reduced, source};
use crate::store::Store;
use crate::text::{listed, printable, shell_line};

const EXAMPLES: &str = "\
Examples:
  dissent reduce case.c --subject ./mycc               keep whatever mycc does wrong
  dissent reduce case.c -o small.c -- mycc -O2 -c {}   keep this command failing
  dissent reduce case.c --test ./test.sh               use a C-Reduce or C-Vise script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The files of the program, or the folder that holds them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A command to keep failing as it does now; {} stands for the files
    #[arg(last = true, conflicts_with = "test")]
    command: Vec<String>,
    /// A script that exits with 0 while the files in its working folder are interesting
    #[arg(long, value_name = "SCRIPT")]
    test: Option<PathBuf>,
    /// Where the result goes [default: NAME.reduced.EXT, or reduced/ for several files]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Overwrite the input, and keep the original as FILE.orig
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// The same as --jobs, as C-Reduce and C-Vise spell it
    #[arg(long = "n", short = 'n', value_name = "N")]
    parallel_tests: Option<NonZeroUsize>,
    /// The limit for one test [default: ten times what the first took]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Positive>,
    /// Print a line for each test
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    tools: ToolArgs,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    args.tools.jobs = args.parallel_tests.or(args.tools.jobs);
    let config = args.project.open()?.config;
    args.tools.prepare(&config);
    let input = Input::read(&args.files)?;
    if !args.in_place {
        // A bad `-o` is better found before the first tests than after them.
        Destination::apart_from(&input, args.output.as_deref())?;
    }
    let job =
        Job { generated: Generated::recognise(&input.program), started: Instant::now(), input, config, args };
    let time_limit = job.args.timeout.map(Positive::seconds);
    let reduced = if let Some(script) = &job.args.test {
        job.follow(&Script::start(script, &job.input.program, time_limit)?, &Headers::default())?
    } else if job.args.command.is_empty() {
        job.follow_a_subject()?
    } else {
        let headers = job.headers(&job.args.command)?;
        let command = FailingCommand::start(&job.args.command, &job.input, &headers, time_limit)?;
        say(format_args!("the command fails with {}", command.description));
        job.follow(&command, &headers)?
    };
    show(&reduced.program)?;
    Ok(ExitCode::SUCCESS)
}

struct Job {
    args: Args,
    config: Config,
    input: Input,
    generated: Option<Generated>,
    started: Instant,
}

impl Job {
    fn jobs(&self) -> usize {
        self.args.tools.jobs(&self.config)
    }

    fn headers(&self, command: &[String]) -> Result<Headers> {
        Headers::find(
            &self.input.program,
            &[vec![self.input.folder.clone()], header_folders(command)].concat(),
        )
    }

    fn keeper(&self) -> Result<Keeper> {
        let destination = match self.args.in_place {
            true => Destination::in_place(&self.input)?,
            false => Destination::apart_from(&self.input, self.args.output.as_deref())?,
        };
        Keeper::start(destination, &self.input.program, self.started, self.args.verbose)
    }

    /// With a test of the user's, the source passes take over where a generated case's own end.
    fn follow(&self, interest: &dyn Interest, headers: &Headers) -> Result<Reduced> {
        let keeper = self.keeper()?;
        let mut start = Reduced { program: self.input.program.clone(), tests: 0, complete: true };
        if let Some(generated) = &self.generated
            && interest.holds(&generated.program())?
        {
            let fails = |program: &Program| Ok(interest.holds(program)?.then(String::new));
            start = generated.reduce("", &fails, self.jobs(), &|progress| keeper.note(progress))?;
        }
        let reduced = self.reduce_source(keeper, start, headers, interest)?;
        ensure!(
            !reduced.complete || interest.holds(&headers.attach(reduced.program.clone()))?,
            "the result was interesting once and is not now, so the test does not repeat"
        );
        Ok(reduced)
    }

    fn reduce_source(
        &self,
        keeper: Keeper,
        start: Reduced,
        headers: &Headers,
        interest: &dyn Interest,
    ) -> Result<Reduced> {
        let report = |progress: Progress<'_>| {
            keeper.note(Progress { tests: start.tests + progress.tests, ..progress })
        };
        let mut reduced = source::reduce(&start.program, headers, interest, self.jobs(), &report)?;
        reduced.tests += start.tests;
        keeper.finish(&reduced)?;
        Ok(reduced)
    }

    /// Takes the first subject that gets the program wrong.
    fn follow_a_subject(&self) -> Result<Reduced> {
        let (tools, base) = self.subjects()?;
        let mut reasons = Vec::new();
        let benches = tools.benches(&self.config)?;
        for bench in benches.iter().filter(|bench| bench.subject.language() == self.input.program.language())
        {
            let headers = self.headers(&bench.subject.spec.command)?;
            if let Some(generated) = &self.generated
                && let Diagnosis::Fails(failure, _) = diagnose(bench, &generated.program(), &base)?
            {
                return self.reduce_tree(generated, bench, &failure);
            }
            // A BOM or CRLF is the failure only if the program has no other.
            let as_saved = Program { expected: None, ..self.input.program.clone() };
            let mut forms = vec![(as_saved.clone().normalised(), headers.normalised()), (as_saved, headers)];
            forms.dedup_by_key(|(program, headers)| headers.attach(program.clone()));
            for (program, headers) in forms {
                match diagnose(bench, &headers.attach(program.clone()), &base)? {
                    Diagnosis::Fails(failure, validity) => {
                        return self.reduce_guarded(bench, program, &failure, validity, &headers);
                    }
                    Diagnosis::Nothing(reason) => reasons.push(reason),
                }
            }
        }
        reasons.dedup();
        ensure!(
            !reasons.is_empty(),
            "no subject compiles the language of this program; name one with --subject"
        );
        bail!("there is nothing to reduce: {}", reasons.join("\n"))
    }

    /// Flags come first, then the finding that the program lies in, then the settings and `PATH`.
    fn subjects(&self) -> Result<(ToolArgs, Setting)> {
        let mut tools = self.args.tools.clone();
        tools.limits.compile_timeout = tools.limits.compile_timeout.or(self.args.timeout);
        tools.limits.run_timeout = tools.limits.run_timeout.or(self.args.timeout);
        if tools.subject.is_empty()
            && let Some(Finding { subject, evidence, .. }) = self.enclosing_finding()?
        {
            let is_configured = self.config.toolchain.contains_key(&subject);
            tools.subject.push(if is_configured { subject } else { shell_line(&evidence.command) });
            say(format_args!("the subject of this finding is {}", tools.subject[0]));
            tools.levels.extend(tools.levels.is_empty().then(|| evidence.setting.level.clone()));
            return Ok((tools, evidence.setting));
        }
        tools.go_by_default = self.input.program.language() == Language::Go;
        Ok((tools, Setting::default()))
    }

    fn enclosing_finding(&self) -> Result<Option<Finding>> {
        let Some(folder) = self.input.folder.ancestors().find(|folder| folder.join("finding.json").is_file())
        else {
            return Ok(None);
        };
        let (store, signature) =
            folder.parent().zip(folder.file_name()).context("the finding is in no store")?;
        Store::at(store).get(&signature.to_string_lossy())
    }

    fn reduce_tree(&self, generated: &Generated, bench: &Bench, failure: &Failure) -> Result<Reduced> {
        say(describe(bench, failure));
        say("reducing the generated tree, which the evaluator keeps valid");
        let keeper = self.keeper()?;
        let fails = |program: &Program| Ok(bench.still_fails(program, failure)?.map(|trial| trial.printed()));
        let reduced = generated
            .reduce(&failure.trial.printed(), &fails, self.jobs(), &|progress| keeper.note(progress))?;
        if reduced.complete
            && let Some(objection) =
                bench.consult(&reduced.program, &failure.setting, &failure.symptom, true)?.objection
        {
            warn(format!("the reduced tree is in doubt, since {objection}; starting again from the source"));
            let start = Program { expected: None, ..self.input.program.clone().normalised() };
            return self.reduce_guarded(bench, start, failure, Validity::Runs, &Headers::default());
        }
        keeper.finish(&reduced)?;
        Ok(reduced)
    }

    fn reduce_guarded(
        &self,
        bench: &Bench,
        start: Program,
        failure: &Failure,
        validity: Validity,
        headers: &Headers,
    ) -> Result<Reduced> {
        say(describe(bench, failure));
        let whole = headers.attach(start.clone());
        let guard = Guard::new(bench, &whole, failure, validity)?;
        let witnesses = guard.witnesses();
        if witnesses.is_empty() {
            warn("no reference accepts the program, so the result may not be valid code");
        } else {
            say(format_args!("keeping it valid for {}", listed(&witnesses)));
        }
        let is_sanitized = witnesses.iter().any(|name| name.starts_with("-fsanitize"));
        if validity == Validity::Runs && !is_sanitized && bench.subject.go.is_none() {
            warn("no reference has sanitizers, so the result may have undefined behaviour");
        }
        ensure!(
            guard.holds(&whole)?,
            "the failure does not repeat. At first it was:\n{}",
            failure.trial.transcript()
        );
        self.reduce_source(
            self.keeper()?,
            Reduced { program: start, tests: 0, complete: true },
            headers,
            &guard,
        )
    }
}

/// A terminal gets only what is short and safe to show; a pipe gets the bytes.
fn show(program: &Program) -> Result<()> {
    const MOST_SHOWN: usize = 8000;
    let mut out = std::io::stdout().lock();
    for file in &program.files {
        if program.files.len() > 1 {
            writeln!(out, "// {}", printable(&file.name))?;
        }
        if !out.is_terminal() {
            out.write_all(&file.bytes)?;
        } else if program.size() <= MOST_SHOWN {
            write!(out, "{}", printable(&file.text()))?;
        }
    }
    Ok(())
}
