//! Builds and runs a case of one file or of several units, with one compiler at one level.

use std::fs;

use anyhow::Context;

use super::case::{Case, Form};
use super::directives::Consistency;
use super::expectation::{Behaviour, Judged, Problem, unmet};
use crate::finding::{Setting, Verdict};
use crate::judge::{EXECUTABLE, Patience, Trial, Workspace};
use crate::toolchain::{Build, Pairing, Product, Step, Toolchain};

const REPEATS: usize = 3;

pub struct Attempt<'a> {
    case: &'a Case,
    toolchain: &'a Toolchain,
    /// Builds the units that are `FOREIGN`. Without it, the toolchain builds them all.
    pairing: Option<&'a Pairing>,
    setting: Setting,
    workspace: Workspace<'a>,
}

/// A timeout counts only if it repeats with more time.
fn patiently(try_with: impl Fn(Patience) -> anyhow::Result<Trial>) -> anyhow::Result<Trial> {
    let trial = try_with(Patience::Usual)?;
    if trial.timed_out() { try_with(Patience::Long) } else { Ok(trial) }
}

fn passed(trial: Trial) -> Judged<Trial> {
    Problem::of(&trial).map_or(Ok(trial), |problem| Err(problem.into()))
}

/// Compilers quote the faulty line, where a directive would match itself.
fn diagnostics(trial: &Trial) -> String {
    let text = trial.output.text();
    text.lines().flat_map(|line| [line.split("CHECK-").next().unwrap_or(line), "\n"]).collect()
}

fn insist(complaint: Option<String>, trial: &Trial) -> Judged {
    complaint.map_or(Ok(()), |summary| Err(Problem::failure(summary, trial).into()))
}

impl<'a> Attempt<'a> {
    pub fn new(
        case: &'a Case,
        toolchain: &'a Toolchain,
        level: &str,
        pairing: Option<&'a Pairing>,
    ) -> Judged<Self> {
        let directives = &case.directives;
        let mut setting = Setting::at(level).with_flags(&directives.flags);
        // Warnings are silenced unless a flag asks for some.
        if !directives.warnings.is_empty() && setting.flags.iter().all(|flag| !flag.starts_with("-W")) {
            setting.flags.extend(toolchain.traits.can_be_quiet.then(|| "-Wall".to_owned()));
        }
        Ok(Self { case, toolchain, pairing, setting, workspace: Workspace::new(&case.program)? })
    }

    /// Checks every directive. `wanted` says what the program does where they do not.
    pub fn judge(&self, wanted: Option<&Behaviour>) -> Judged {
        let directives = &self.case.directives;
        if !directives.errors.is_empty() {
            return self.check_refusal();
        }
        if !directives.warnings.is_empty() {
            let trial = passed(self.compile_all(Product::Object)?.1)?;
            insist(directives.warnings.mismatch(&diagnostics(&trial)), &trial)?;
        }
        if !directives.assembly.is_empty() {
            let (names, trial) = self.compile_all(Product::Assembly)?;
            let trial = passed(trial)?;
            insist(directives.assembly.mismatch(&String::from_utf8_lossy(&self.contents(&names)?)), &trial)?;
        }
        if directives.consistency.contains(&Consistency::Builds) {
            self.check_builds_repeat()?;
        }
        if directives.stops_at_objects() {
            return Ok(());
        }
        let built = passed(self.build()?)?;
        let trial = self.run(built.clone())?;
        let first = Behaviour::of(&trial.output);
        let complaint = match wanted {
            Some(wanted) => first.difference(wanted),
            None => unmet(directives, &trial.output, self.workspace.folder()),
        };
        insist(complaint, &trial)?;
        let again = |built: Trial, how: &str| {
            let trial = self.run(built)?;
            insist(
                Behaviour::of(&trial.output).difference(&first).map(|what| format!("{how}, {what}")),
                &trial,
            )
        };
        if directives.consistency.contains(&Consistency::Runs) {
            (1..REPEATS).try_for_each(|_| again(built.clone(), "in another run"))?;
        }
        if directives.consistency.contains(&Consistency::Assembly) {
            again(self.build_through_assembler()?, "through the system's assembler")?;
        }
        Ok(())
    }

    pub fn behaviour(&self) -> Judged<Behaviour> {
        Ok(Behaviour::of(&self.run(passed(self.build()?)?)?.output))
    }

    fn check_refusal(&self) -> Judged {
        let trial =
            if self.toolchain.go.is_some() { self.build()? } else { self.compile_all(Product::Object)?.1 };
        match trial.verdict() {
            Some(Verdict::RejectsValid) => {
                insist(self.case.directives.errors.mismatch(&diagnostics(&trial)), &trial)
            }
            // A crash is no diagnostic, whatever it prints.
            _ => insist(Some("it is accepted, and should be refused".to_owned()), &passed(trial)?),
        }
    }

    fn check_builds_repeat(&self) -> Judged {
        let build = || -> Judged<(Vec<u8>, Trial)> {
            let is_whole = self.toolchain.go.is_some();
            let (names, trial) = if is_whole {
                (vec![EXECUTABLE.to_owned()], self.build()?)
            } else {
                self.compile_all(Product::Object)?
            };
            let trial = passed(trial)?;
            Ok((self.contents(&names)?, trial))
        };
        let (first, _) = build()?;
        (1..REPEATS).try_for_each(|_| {
            let (again, trial) = build()?;
            insist((again != first).then(|| "two builds give different objects".to_owned()), &trial)
        })
    }

    fn contents(&self, names: &[String]) -> anyhow::Result<Vec<u8>> {
        let read = |name: &String| {
            fs::read(self.workspace.folder().join(name)).context("cannot read a scratch file")
        };
        Ok(names.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?.concat())
    }

    /// Each unit by itself, in order, up to the first that fails. The trial holds all commands and messages.
    fn compile_all(&self, product: Product) -> Judged<(Vec<String>, Trial)> {
        let (mut names, mut whole) = (Vec::new(), None::<Trial>);
        for (at, unit) in self.case.directives.units.iter().enumerate() {
            let partner =
                self.pairing.filter(|_| self.case.directives.foreign.contains(unit)).map(|it| &*it.partner);
            let toolchain = partner.unwrap_or(self.toolchain);
            let output = format!("unit{at}.{}", if product == Product::Assembly { "s" } else { "o" });
            let build = Build {
                level: partner.map_or(&self.setting.level, |partner| partner.plainest_level()),
                flags: &self.setting.flags,
                inputs: &[operand(unit)],
                libraries: &[],
                output: &output,
                product,
            };
            let steps = toolchain.steps(&build)?;
            let mut trial =
                patiently(|patience| self.workspace.execute(toolchain, steps.clone(), &output, patience))?;
            if let Some(partner) = partner {
                trial = passed(trial).map_err(|halt| halt.doubted(partner.name()))?;
            }
            if let Some(earlier) = whole {
                trial.steps.splice(0..0, earlier.steps);
                trial.output.stderr.splice(0..0, earlier.output.text().into_bytes());
            }
            names.push(output);
            whole = Some(trial);
            if whole.as_ref().is_some_and(|trial| !trial.passed()) {
                break;
            }
        }
        Ok((names, whole.context("the case has no unit")?))
    }

    fn build(&self) -> Judged<Trial> {
        if self.toolchain.go.is_some() {
            return Ok(patiently(|patience| self.workspace.build(self.toolchain, &self.setting, patience))?);
        }
        if self.case.form == Form::File {
            return self.link(&[operand(&self.case.directives.units[0])], Vec::new());
        }
        let (objects, trial) = self.compile_all(Product::Object)?;
        if trial.passed() { self.link(&objects, trial.steps) } else { Ok(trial) }
    }

    fn link(&self, inputs: &[String], earlier: Vec<Step>) -> Judged<Trial> {
        let libraries = &self.case.directives.link;
        let (linker, setting, libraries) = match self.pairing {
            Some(Pairing { partner, link_flags: Some(flags) }) => {
                (&**partner, &Setting::default(), &[&flags[..], libraries].concat())
            }
            _ => (self.toolchain, &self.setting, libraries),
        };
        let mut trial =
            patiently(|patience| self.workspace.link(linker, setting, inputs.to_vec(), libraries, patience))?;
        trial.steps.splice(0..0, earlier);
        Ok(trial)
    }

    fn build_through_assembler(&self) -> Judged<Trial> {
        let (listings, trial) = self.compile_all(Product::Assembly)?;
        let (mut steps, mut objects) = (passed(trial)?.steps, Vec::new());
        let named =
            self.toolchain.spec.env.iter().find(|(name, _)| name == "AS").map(|(_, line)| line.as_str());
        let Some(assembler) =
            named.or(self.toolchain.spec.runner.is_empty().then_some("as")).and_then(shlex::split)
        else {
            return Err(Problem::doubt("name the target's assembler as `AS` in the toolchain's `env`").into());
        };
        for listing in listings {
            let object = format!("{listing}.o");
            let step = Step {
                argv: [assembler.clone(), vec![listing, "-o".to_owned(), object.clone()]].concat(),
                env: Vec::new(),
            };
            let mut trial = patiently(|patience| {
                self.workspace.execute(self.toolchain, vec![step.clone()], &object, patience)
            })?;
            trial.steps.splice(0..0, steps);
            steps = passed(trial)?.steps;
            objects.push(object);
        }
        passed(self.link(&objects, steps)?)
    }

    /// Fails only if the program does not exit by itself.
    fn run(&self, built: Trial) -> Judged<Trial> {
        let run = |patience| self.workspace.run(self.toolchain, &self.setting, patience, built.clone());
        passed(patiently(run)?)
    }
}

/// A file's name as a compiler's argument, where a leading `-` or `@` would mean something else.
fn operand(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}
