//! Writes a finding as a case: its reduced program under a comment of directives.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dissent_generators::probe;

use super::bundle::slug;
use super::condition::facts_of;
use super::language::{self, Language};
use super::status::{CaseResult, Status};
use crate::files::write_atomically;
use crate::finding::{Finding, Side};
use crate::program::{Program, SourceFile};
use crate::report::escape::one_line;
use crate::text::shell_line;

/// A finding on its way into the corpus.
pub struct Draft {
    program: Program,
    /// The file that holds the directives.
    lead: usize,
    lines: Vec<String>,
}

/// Outside text as part of one line comment. A last backslash would join the next line to it.
fn remark(text: &str) -> String {
    one_line(text, 200).trim_end_matches(['\\', ' ']).replace("??/", "?? /")
}

fn quoted(value: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "+-._=".contains(it);
    if !value.is_empty() && value.chars().all(is_plain) {
        value.to_owned()
    } else {
        format!("\"{}\"", remark(value).replace('"', "*"))
    }
}

fn output_lines(expected: &str) -> Vec<String> {
    let line = |line: &str| match line.strip_suffix('\n') {
        Some(text) if remark(text) == text && !text.starts_with('"') => format!("STDOUT: {text}"),
        _ => format!("STDOUT: {}", serde_json::Value::from(line)),
    };
    if expected.is_empty() { vec![line("")] } else { expected.split_inclusive('\n').map(line).collect() }
}

impl Draft {
    pub fn new(finding: &Finding, mut program: Program) -> Result<Self> {
        let (evidence, setting) = (&finding.evidence, &finding.evidence.setting);
        let is_unit = |file: &SourceFile| Language::of(&file.name).is_some() && !file.name.contains('/');
        let lead = program.files.iter().position(is_unit).context("the finding has no source file")?;
        let mut lines = vec![
            format!("NOTE: {}", remark(&finding.title)),
            format!("NOTE: finding {}, in {}", finding.signature, remark(&evidence.version)),
        ];
        if program.files.len() > 1 {
            let units: Vec<_> =
                program.files.iter().filter(|file| is_unit(file)).map(|file| &file.name).collect();
            lines.push(format!("UNITS: {}", shell_line(&units)));
        }
        lines.extend(setting.foreign_side.map(|side| match side {
            Side::Caller => "FOREIGN: caller.c".to_owned(),
            Side::Checker => "FOREIGN: checker.c".to_owned(),
        }));
        lines.extend((!setting.flags.is_empty()).then(|| format!("FLAGS: {}", shell_line(&setting.flags))));
        // What is read from a wrong register may be right in one run by chance.
        lines.extend((setting.runs > 1).then(|| "CONSISTENT: runs".to_owned()));
        // The expected output holds only for the target model that it was worked out for.
        let facts = facts_of(&evidence.target);
        let is_c = Language::of(&program.files[lead].name) == Some(&language::C);
        let features = finding.trigger.features() & probe::probed();
        let features: Vec<_> =
            features.iter().filter(|_| is_c).map(|feature| feature.name().to_owned()).collect();
        let required = [facts, features].into_iter().filter(|names| !names.is_empty());
        lines.extend(required.map(|names| format!("REQUIRES: {}", names.join(", "))));
        lines.extend(program.expected.take().iter().flat_map(|expected| output_lines(expected)));
        lines.extend((setting.exit_status != 0).then(|| format!("EXIT: {}", setting.exit_status)));
        Ok(Self { program, lead, lines })
    }

    pub fn usual_name(finding: &Finding) -> String {
        let (about, _levels) = finding.title.rsplit_once(", at ").unwrap_or((&finding.title, ""));
        format!("{}/{}-{}", slug(&finding.subject, 30), slug(about, 50), finding.signature)
    }

    /// Adds an expected failure for each subject that fails, with its levels unless all do.
    pub fn expect_failures(&mut self, results: &[CaseResult]) {
        for own in results.chunk_by(|one, other| one.subject == other.subject) {
            let failed: Vec<_> = own.iter().filter(|result| result.status == Status::Failed).collect();
            let Some(first) = failed.first() else { continue };
            let levels: Vec<_> =
                failed.iter().map(|result| format!("level={}", quoted(&result.level))).collect();
            let levels = match &levels[..] {
                _ if failed.len() == own.len() => String::new(),
                [level] => format!(" && {level}"),
                _ => format!(" && ({})", levels.join(" || ")),
            };
            self.lines.push(format!(
                "XFAIL: subject={}{levels} -- {}",
                quoted(&first.subject),
                remark(&first.detail)
            ));
        }
    }

    /// Where the case goes for this name: a file, or a folder of units.
    pub fn place(&self, corpus: &Path, name: &str) -> PathBuf {
        let extension = self.program.files[self.lead].name.rsplit('.').next().unwrap_or_default();
        let bare = name.strip_suffix(&format!(".{extension}")).unwrap_or(name);
        corpus.join(if self.program.files.len() > 1 {
            bare.to_owned()
        } else {
            format!("{bare}.{extension}")
        })
    }

    pub fn write(&self, place: &Path) -> Result<()> {
        let mut program = self.program.clone();
        let lead = &mut program.files[self.lead];
        // A block comment, where it can be one, since C89 has no other.
        let is_safe = self.lines.iter().all(|line| !line.contains("*/") && !line.contains("/*"));
        let header = match is_safe {
            true => format!("/* {}\n */\n", self.lines.join("\n * ")),
            false => format!("// {}\n\n", self.lines.join("\n// ")),
        };
        lead.bytes.splice(0..0, header.replace(" \n", "\n").into_bytes());
        match &program.files[..] {
            [file] => write_atomically(place, &file.bytes),
            _ => program.write(place),
        }
    }
}
