//! `repro.sh`, which shows a finding with nothing but the compiler.

use std::path::Path;

use anyhow::Result;

use super::Triage;
use super::describe::Reduced;
use super::repeat::FLAKY_BUILDS;
use crate::finding::{Finding, Setting, Verdict};
use crate::judge::{EXECUTABLE, Failure, HOSTED_SUPPORT, is_compiled};
use crate::program::Program;
use crate::text::shell_line;
use crate::toolchain::{Build, Step};

const TEMPLATE: &str = include_str!("repro.sh.jinja");

fn write_file(name: &str, text: &str) -> String {
    format!("printf %s {} >{}", shell_line(&[text]), shell_line(&[name]))
}

impl Triage<'_> {
    /// The failure's build, without the scratch folder's own settings.
    pub(super) fn portable_steps(&self, program: &Program, failure: &Failure) -> Result<Vec<Step>> {
        match &self.bench.subject.go {
            Some(go) => go.steps(&failure.setting.level, program, Path::new("."), EXECUTABLE),
            None => Ok(failure.trial.steps.clone()),
        }
    }

    /// The step's line with `$CC` able to stand for the subject; and whether it is the subject's.
    fn script_line(&self, step: &Step) -> (String, bool) {
        let Some(arguments) = step.argv.strip_prefix(self.bench.subject.spec.program()) else {
            return (step.line(), false);
        };
        (Step { argv: [&["compiler".to_owned()], arguments].concat(), env: Vec::new() }.line(), true)
    }

    fn hello_lines(&self, support: &[String]) -> Result<String> {
        let subject = &self.bench.subject;
        let (hello, setting) = (subject.hello(), Setting::at(subject.plainest_level()));
        let sources = hello.files.iter().map(|file| file.name.clone());
        let inputs: Vec<String> =
            sources.chain(support.iter().filter(|name| is_compiled(name)).cloned()).collect();
        let steps = match &subject.go {
            Some(go) => go.steps(&setting.level, &hello, Path::new("."), EXECUTABLE)?,
            None => subject.steps(&Build {
                level: &setting.level,
                inputs: &inputs,
                output: EXECUTABLE,
                product: subject.product(),
                ..Build::default()
            })?,
        };
        let files = hello.files.iter().map(|file| write_file(&file.name, &file.text()) + "\n");
        Ok(files
            .chain(
                steps
                    .iter()
                    .map(|step| format!("{} >/dev/null 2>&1 || exit 125\n", self.script_line(step).0)),
            )
            .collect())
    }

    pub(super) fn script(
        &self,
        Reduced { program, failure, .. }: &Reduced,
        finding: &Finding,
    ) -> Result<String> {
        let subject = &self.bench.subject;
        let steps = self.portable_steps(program, failure)?;
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut support_names: Vec<String> = subject.spec.support.iter().map(|path| name_of(path)).collect();
        let copies = subject
            .spec
            .support
            .iter()
            .map(|path| format!("cp {} . || exit 125", shell_line(&[path.to_string_lossy()])));
        let mut support: Vec<String> = copies.collect();
        if steps.iter().any(|step| step.argv.iter().any(|word| word == HOSTED_SUPPORT.0)) {
            support.push(write_file(HOSTED_SUPPORT.0, HOSTED_SUPPORT.1));
            support_names.push(HOSTED_SUPPORT.0.to_owned());
        }
        let env = steps.iter().filter(|step| self.script_line(step).1).flat_map(|step| &step.env);
        support
            .extend(env.map(|(name, value)| format!("export {}", shell_line(&[format!("{name}={value}")]))));
        support.dedup();

        let is_of_the_build = failure.trial.run.is_none();
        let mut test: Vec<String> = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let (line, is_subject) = self.script_line(step);
            let is_the_bug = is_of_the_build && (is_subject || at + 1 == steps.len());
            test.push(format!("{line} || exit {}", if is_the_bug { 1 } else { 125 }));
        }
        if failure.symptom.key == crate::judge::NO_OUTPUT {
            test.push(format!("[ -e {EXECUTABLE} ] || exit 1"));
        }
        if let Some(run) = &failure.trial.run {
            let seconds = (subject.limits.run.time.as_secs_f64() * 1.5).ceil();
            let command = Step { env: Vec::new(), ..run.clone() }.line();
            test.push(format!("(ulimit -f 65536 && limited {seconds} {command} </dev/null >actual.txt)"));
            test.push(format!("status=$? && [ \"$status\" -eq {} ] || exit 1", failure.setting.exit_status));
            if program.expected.is_some() {
                let filter = if subject.spec.runner.is_empty() {
                    "diff expected.txt actual.txt"
                } else {
                    r"tr -d '\r' <actual.txt | diff expected.txt -"
                };
                test.push(format!("{filter} || exit 1"));
            }
        }
        let indented =
            |lines: &[String]| lines.iter().map(|line| format!("    {line}\n")).collect::<String>();
        let is_flaky = finding.verdict == Verdict::Flaky;
        let context = minijinja::context! {
            title => finding.title.replace(char::is_control, " "),
            compile_seconds => (subject.limits.compile.time.as_secs_f64() * 1.5).ceil() as u64,
            compiler => shell_line(subject.spec.program()),
            support => indented(&support),
            hello => if *program == subject.hello() { String::new() } else { self.hello_lines(&support_names)? },
            attempts => if is_flaky { FLAKY_BUILDS } else { 1 },
            executable => EXECUTABLE,
            test => indented(&test),
        };
        Ok(minijinja::Environment::new().render_str(TEMPLATE, context)? + "\n")
    }
}
