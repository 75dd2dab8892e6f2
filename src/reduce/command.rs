//! Keeping a command failing as it did at first.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use regex::Regex;

use super::destination::Input;
use super::headers::Headers;
use super::script::users_command;
use super::{FIRST_TIME_LIMIT, Interest, adapted_time_limit, quoted, shown, vet};
use crate::finding::Verdict;
use crate::judge::Symptom;
use crate::process::{Command, Ending, Folder, Output};
use crate::program::Program;
use crate::text::{as_operand, shell_line};
use crate::toolchain::spec::locate;

/// Stands for the files of the program.
const PLACEHOLDER: &str = "{}";

pub struct FailingCommand {
    argv: Vec<String>,
    time_limit: Duration,
    first: Fingerprint,
    /// How it failed, in words.
    pub description: String,
}

/// Stricter than a signature, which has to outlive changes to the compiler.
#[derive(Debug, PartialEq, Eq)]
struct Fingerprint {
    ending: Ending,
    key: String,
    /// The line of a panic, or what an error message quotes.
    details: Vec<String>,
}

impl Fingerprint {
    fn of(output: &Output) -> (Self, Symptom) {
        static SITE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"panicked at \S+").expect("it is valid"));

        let text = output.text();
        let symptom = Symptom::of_build(output.ending, &text);
        let details = match symptom.verdict {
            Verdict::RejectsValid => quoted(&symptom.summary).map(String::from).collect(),
            _ => SITE.find(&text).map(|found| found.as_str().into()).into_iter().collect(),
        };
        (Self { ending: output.ending, key: symptom.key.clone(), details }, symptom)
    }
}

impl FailingCommand {
    /// A word that names one of the input's files means the candidate.
    pub fn start(
        words: &[String],
        input: &Input,
        headers: &Headers,
        time_limit: Option<Duration>,
    ) -> Result<Self> {
        let argv = resolve(words, &input.program, &input.folder)?;
        let program = &headers.attach(input.program.clone());
        let first = run(&argv, program, time_limit.unwrap_or(FIRST_TIME_LIMIT))?;
        ensure!(
            !first.succeeded(),
            "the input is not interesting: the command does not fail.\nIt gave {}",
            shown(&first)
        );
        let (fingerprint, symptom) = Fingerprint::of(&first);
        let adapted = if first.ending == Ending::TimedOut {
            FIRST_TIME_LIMIT
        } else {
            adapted_time_limit(first.elapsed)
        };
        let command = Self {
            argv,
            time_limit: time_limit.unwrap_or(adapted),
            first: fingerprint,
            description: match symptom.summary.starts_with(&first.ending.to_string()) {
                true => symptom.summary,
                false => format!("{}: {}", first.ending, symptom.summary),
            },
        };
        let again = |program: &Program| run(&command.argv, program, command.time_limit);
        vet("the command", program, &first, again, |output| command.is_like_the_first(output))?;
        Ok(command)
    }

    fn is_like_the_first(&self, output: &Output) -> bool {
        output.ending == self.first.ending && Fingerprint::of(output).0 == self.first
    }
}

impl Interest for FailingCommand {
    fn holds(&self, program: &Program) -> Result<bool> {
        Ok(self.is_like_the_first(&run(&self.argv, program, self.time_limit)?))
    }
}

/// The command runs in a scratch folder: other paths must still lead to the user's files, while
/// the program and the output stay in that folder.
fn resolve(words: &[String], program: &Program, folder: &Path) -> Result<Vec<String>> {
    let mut argv = locate(words, Path::new(""), &[])?;
    for at in 1..words.len() {
        let given = Path::new(&words[at]).canonicalize().ok();
        let is_given = |name: &&String| given.is_some() && given == folder.join(name).canonicalize().ok();
        if let Some(name) = program.files.iter().map(|file| &file.name).find(is_given) {
            argv[at] = as_operand(name);
        } else if words[at - 1] == "-o" {
            argv[at].clone_from(&words[at]);
        }
    }
    Ok(argv)
}

fn run(argv: &[String], program: &Program, time_limit: Duration) -> Result<Output> {
    let folder = Folder::new()?;
    program.write_sources(&folder)?;
    let is_input =
        |name: &&str| program.files.len() == 1 || !name.ends_with(".h") && !name.ends_with("go.mod");
    let inputs: Vec<String> =
        program.files.iter().map(|file| file.name.as_str()).filter(is_input).map(as_operand).collect();
    let expand = |word: &String| match word.as_str() {
        PLACEHOLDER => inputs.clone(),
        // Inside a word, the names are most likely on their way to a shell.
        _ => vec![word.replace(PLACEHOLDER, &shell_line(&inputs))],
    };
    // Unlike a script, it leaves the reading of its messages to us.
    users_command(Command::new(argv.iter().flat_map(expand), &folder), time_limit).env("LC_ALL", "C").run()
}
