//! Building and running one program, in a scratch folder that its builds share.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Patience, Symptom};
use crate::finding::{Setting, Side, Verdict};
use crate::process::{Ending, Folder, Limits, Output};
use crate::program::Program;
use crate::text::clipped;
use crate::toolchain::{Build, Pairing, Product, Step, Toolchain};

/// The name of the built program.
pub const EXECUTABLE: &str = "case.out";
/// The symptom of a compiler that says that it succeeded, and left no file.
pub const NO_OUTPUT: &str = "no output file";
/// Lets a hosted toolchain build a freestanding program.
pub const HOSTED_SUPPORT: (&str, &str) =
    ("dissent_put.c", "int putchar(int);\nvoid dissent_put(int byte) { putchar(byte); }\n");
const SANITIZER_OPTIONS: [(&str, &str); 1] =
    [("ASAN_OPTIONS", "detect_leaks=0:detect_stack_use_after_return=1:hard_rss_limit_mb=4096")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Passed,
    Failed(Symptom),
    /// Neither a pass nor the subject's fault, for this reason.
    Unknown(&'static str),
}

/// One build, and the run of what it gave.
#[derive(Clone, Debug)]
pub struct Trial {
    pub judgement: Judgement,
    /// The commands of the build, as far as it got.
    pub steps: Vec<Step>,
    /// The command that started the program, if it came to that.
    pub run: Option<Step>,
    /// Of the last command.
    pub output: Output,
}

impl Trial {
    pub fn passed(&self) -> bool {
        self.judgement == Judgement::Passed
    }

    pub fn symptom(&self) -> Option<&Symptom> {
        if let Judgement::Failed(symptom) = &self.judgement { Some(symptom) } else { None }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.symptom().map(|symptom| symptom.verdict)
    }

    pub fn timed_out(&self) -> bool {
        self.output.ending == Ending::TimedOut
    }

    /// Whether this is still the failure that `symptom` describes.
    pub fn fails_like(&self, symptom: &Symptom) -> bool {
        self.symptom().is_some_and(|own| own.is_like(symptom))
    }

    /// What the program printed; nothing if it never ran.
    pub fn printed(&self) -> String {
        self.run.as_ref().map(|_| self.output.stdout_text().into_owned()).unwrap_or_default()
    }

    pub fn commands(&self) -> Vec<String> {
        self.steps.iter().chain(&self.run).map(Step::line).collect()
    }

    /// The commands, and how the last one ended.
    pub fn transcript(&self) -> String {
        let commands: String = self.commands().iter().map(|line| format!("$ {line}\n")).collect();
        let complaint = self
            .symptom()
            .filter(|_| self.output.succeeded())
            .map(|symptom| format!(", but {}", symptom.summary));
        let text = clipped(&self.output.text(), 4000);
        let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        format!("{commands}{text}{line_end}[{}{}]", self.output.ending, complaint.unwrap_or_default())
    }
}

/// A program on disk. Objects are kept, so that directions and levels share them.
pub struct Workspace<'a> {
    program: &'a Program,
    folder: Folder,
    /// Each object's name and build, by the command that asked for it.
    objects: RefCell<HashMap<Vec<String>, (String, Trial)>>,
    is_shown: bool,
}

impl<'a> Workspace<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        let folder = Folder::new()?;
        program.write_sources(&folder)?;
        Ok(Self { program, folder, objects: RefCell::default(), is_shown: false })
    }

    /// Shows every command and its output on stderr.
    pub fn shown(self, is_shown: bool) -> Self {
        Self { is_shown, ..self }
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn mentions(&self, word: &str) -> bool {
        self.program.files.iter().any(|file| file.text().contains(word))
    }

    /// Builds the whole program with one toolchain, runs it, and compares what it did with what
    /// is expected. Where nothing is, any exit passes.
    pub fn test(&self, toolchain: &Toolchain, setting: &Setting, patience: Patience) -> Result<Trial> {
        self.run(toolchain, setting, patience, self.build(toolchain, setting, patience)?)
    }

    /// The first half of [`Workspace::test`].
    pub fn build(&self, toolchain: &Toolchain, setting: &Setting, patience: Patience) -> Result<Trial> {
        if let Some(go) = &toolchain.go {
            let steps = go.steps(&setting.level, self.program, &self.folder, EXECUTABLE)?;
            // Go's cache makes the time of one build say little about the next.
            let patience = if patience == Patience::Long { patience } else { Patience::Usual };
            return self.execute(toolchain, steps, EXECUTABLE, patience);
        }
        let sources = self.program.files.iter().map(|file| &file.name).filter(|name| is_compiled(name));
        self.link(toolchain, setting, sources.cloned().collect(), &[], patience)
    }

    pub fn link(
        &self,
        toolchain: &Toolchain,
        setting: &Setting,
        mut inputs: Vec<String>,
        extra: &[String],
        patience: Patience,
    ) -> Result<Trial> {
        inputs.extend(self.support_files(toolchain)?);
        let cannot_be_linked = toolchain.compile_only && !self.mentions("main");
        let product = if cannot_be_linked { Product::Object } else { toolchain.product() };
        let with = |libraries: &[String]| {
            let libraries = &[extra, libraries].concat();
            let build = Build {
                level: &setting.level,
                flags: &setting.flags,
                inputs: &inputs,
                libraries,
                output: EXECUTABLE,
                product,
            };
            self.execute(toolchain, toolchain.steps(&build)?, EXECUTABLE, patience)
        };
        // Each library slows a link, and most programs need none.
        let all = &toolchain.traits.libraries[..];
        let likely = all
            .first()
            .filter(|first| *first == "-lm" && self.mentions("<math.h>"))
            .map_or(&all[..0], |_| &all[..1]);
        let trial = with(likely)?;
        if likely != all && trial.symptom().is_some_and(Symptom::lacks_a_symbol) {
            with(all)
        } else {
            Ok(trial)
        }
    }

    /// Puts the toolchain's support files beside the program, since some compilers write next to
    /// their inputs, and names those that are to be built.
    fn support_files(&self, toolchain: &Toolchain) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for path in &toolchain.spec.support {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            fs::copy(path, self.folder.join(&name))
                .with_context(|| format!("cannot copy {}", path.display()))?;
            names.extend(is_compiled(&name).then_some(name));
        }
        let may_bring_its_own =
            toolchain.spec.freestanding && !(names.is_empty() && toolchain.spec.link.is_empty());
        if !may_bring_its_own && self.mentions("dissent_put(") {
            fs::write(self.folder.join(HOSTED_SUPPORT.0), HOSTED_SUPPORT.1)
                .context("cannot write a scratch file")?;
            names.push(HOSTED_SUPPORT.0.to_owned());
        }
        Ok(names)
    }

    pub fn object(
        &self,
        toolchain: &Toolchain,
        setting: &Setting,
        source: &str,
        patience: Patience,
    ) -> Result<(String, Trial)> {
        let key = [&toolchain.spec.command[..], &setting.flags, &[setting.level.clone(), source.to_owned()]]
            .concat();
        if let Some(known) = self.objects.borrow().get(&key) {
            return Ok(known.clone());
        }
        let count = self.objects.borrow().len();
        let output = format!(
            "{}{}.o",
            source.trim_end_matches(".c"),
            if count < 2 && self.is_new(source) { String::new() } else { count.to_string() }
        );
        let build = Build {
            level: &setting.level,
            flags: &setting.flags,
            inputs: &[source.to_owned()],
            libraries: &[],
            output: &output,
            product: Product::Object,
        };
        let built = (output.clone(), self.execute(toolchain, toolchain.steps(&build)?, &output, patience)?);
        if built.1.passed() {
            self.objects.borrow_mut().insert(key, built.clone());
        }
        Ok(built)
    }

    fn is_new(&self, source: &str) -> bool {
        self.objects.borrow().keys().all(|key| key.last().is_none_or(|built| built != source))
    }

    /// Like [`Workspace::test`] for a caller and a checker, of which the partner builds the
    /// setting's foreign side.
    pub fn test_pair(
        &self,
        subject: &Toolchain,
        pairing: &Pairing,
        setting: &Setting,
        patience: Patience,
    ) -> Result<Trial> {
        let partner = &*pairing.partner;
        let plain = Setting::at(partner.plainest_level());
        let (mut objects, mut steps) = (Vec::new(), Vec::new());
        for (side, source) in [(Side::Caller, "caller.c"), (Side::Checker, "checker.c")] {
            let is_foreign = setting.foreign_side == Some(side);
            let (object, mut trial) = match is_foreign {
                true => self.object(partner, &plain, source, Patience::Usual)?,
                false => self.object(subject, setting, source, patience)?,
            };
            steps.append(&mut trial.steps);
            if !trial.passed() {
                let judgement = if is_foreign {
                    Judgement::Unknown("the reference cannot build its side")
                } else {
                    trial.judgement
                };
                return Ok(Trial { judgement, steps, ..trial });
            }
            objects.push(object);
        }
        let by_partner = match (&pairing.link_flags, setting.foreign_side) {
            (Some(flags), Some(_)) => {
                Some(self.link(partner, &Setting::default(), objects.clone(), flags, Patience::Usual)?)
            }
            _ => None,
        };
        let mut linked = match by_partner.filter(Trial::passed) {
            Some(linked) => linked,
            None => self.link(subject, setting, objects, &[], patience)?,
        };
        if !linked.passed() && setting.foreign_side.is_some() {
            linked.judgement = Judgement::Unknown("the two compilers' objects do not link");
        }
        linked.steps.splice(0..0, steps);
        self.run(subject, setting, patience, linked)
    }

    pub fn execute(
        &self,
        toolchain: &Toolchain,
        mut steps: Vec<Step>,
        product: &str,
        patience: Patience,
    ) -> Result<Trial> {
        let product = self.folder.join(product);
        // An earlier build's file must not pass for this one's.
        let _ = fs::remove_file(&product);
        let mut limits = patience.for_build(toolchain.limits.compile, &toolchain.pace, self.program.size());
        limits.memory = limits.memory.filter(|_| !toolchain.traits.reserves_memory);
        let mut last = None;
        for at in 0..steps.len() {
            let (output, is_conclusive) = self.start(&steps[at], limits, patience).or_else(|error| {
                let is_being_written = error
                    .downcast_ref::<io::Error>()
                    .is_some_and(|error| error.kind() == io::ErrorKind::ExecutableFileBusy);
                anyhow::ensure!(!is_being_written, toolchain.changed());
                toolchain.ensure_unchanged().and(Err(error))
            })?;
            if !output.succeeded() {
                let text = output.text();
                anyhow::ensure!(
                    !text.contains("No space left on device"),
                    "the disk is full: {}",
                    clipped(&text, 400)
                );
                steps.truncate(at + 1);
                let judgement = self.judged(Symptom::of_build(output.ending, &text), is_conclusive)?;
                return Ok(Trial { judgement, steps, run: None, output });
            }
            toolchain.pace.record(self.program.size(), &output);
            last = Some(output);
        }
        let judgement = match product.exists() {
            true => Judgement::Passed,
            false => {
                self.judged(Symptom::new(Verdict::RejectsValid, NO_OUTPUT, "it wrote no output file"), true)?
            }
        };
        Ok(Trial { judgement, steps, run: None, output: last.context("the build has no command")? })
    }

    /// The second half of [`Workspace::test`]: runs what `built` left, if it passed.
    pub fn run(
        &self,
        toolchain: &Toolchain,
        setting: &Setting,
        patience: Patience,
        built: Trial,
    ) -> Result<Trial> {
        if !built.passed() || toolchain.compile_only {
            return Ok(built);
        }
        let mut step = toolchain.run_step(&format!("./{EXECUTABLE}"));
        let is_sanitized = toolchain.traits.reserves_memory
            || setting.flags.iter().any(|flag| flag.starts_with("-fsanitize"));
        let is_native = toolchain.spec.runner.is_empty();
        let mut limits =
            patience.for_run(toolchain.limits.run, is_native && toolchain.go.is_none() && !is_sanitized);
        if is_sanitized {
            limits.memory = None;
            step.env.splice(0..0, SANITIZER_OPTIONS.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        let mut runs_left = setting.runs.max(1);
        loop {
            runs_left -= 1;
            let (mut output, is_conclusive) = match self.start(&step, limits, patience) {
                Err(error) if is_native && is_unloadable(&error) => {
                    let stderr = format!("{error:#}").into_bytes();
                    (
                        Output {
                            ending: Ending::Exited(126),
                            stdout: Vec::new(),
                            stderr,
                            ..built.output.clone()
                        },
                        true,
                    )
                }
                started => started?,
            };
            if !is_native {
                // Serial lines and emulated consoles end their lines in their own way.
                output.stdout = output.stdout_text().replace("\r\n", "\n").into_bytes();
            }
            let judgement = self
                .fault_of(&output, setting)
                .map_or(Ok(Judgement::Passed), |symptom| self.judged(symptom, is_conclusive))?;
            if judgement != Judgement::Passed || runs_left == 0 {
                return Ok(Trial { judgement, steps: built.steps, run: Some(step), output });
            }
        }
    }

    fn fault_of(&self, output: &Output, setting: &Setting) -> Option<Symptom> {
        let summary = match (&self.program.expected, output.ending) {
            (None, Ending::Exited(_)) => return None,
            (Some(expected), Ending::Exited(_)) if output.stdout_text() != **expected => {
                "the output is wrong".to_owned()
            }
            (Some(_), Ending::Exited(status)) if status == setting.exit_status => return None,
            (_, ending) => format!("the program ends with {ending}"),
        };
        let is_about_calls =
            self.program.is_pair() || self.program.files.iter().any(|file| file.name == "go.mod");
        Some(Symptom::new(
            if is_about_calls { Verdict::AbiMismatch } else { Verdict::WrongCode },
            "",
            &summary,
        ))
    }

    fn start(&self, step: &Step, limits: Limits, patience: Patience) -> Result<(Output, bool)> {
        let (output, is_conclusive) = patience.run(step.command(&self.folder), limits)?;
        if self.is_shown {
            let shown =
                format!("$ {}\n{}[{}]", step.line(), clipped(&output.text(), 64 << 10), output.ending);
            crate::console::say(shown);
        }
        Ok((output, is_conclusive))
    }

    fn judged(&self, symptom: Symptom, is_conclusive: bool) -> Result<Judgement> {
        // Some compilers do not notice that a write failed, and leave a broken program.
        self.folder.ensure_room()?;
        Ok(if symptom.lacks_room() {
            Judgement::Unknown("the program does not fit the target's memory")
        } else if is_conclusive {
            Judgement::Failed(symptom)
        } else {
            Judgement::Unknown("the machine is too loaded to tell a hang")
        })
    }
}

/// Whether the file is one to name on a compiler's command line.
pub fn is_compiled(name: &str) -> bool {
    [".c", ".i", ".s", ".S", ".o", ".a", ".go"].iter().any(|extension| name.ends_with(extension))
}

/// Whether the system refused the file itself, which is its compiler's fault.
fn is_unloadable(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref::<io::Error>().and_then(io::Error::raw_os_error);
    matches!(code, Some(libc::ENOEXEC | libc::EACCES | libc::ENOENT))
}
