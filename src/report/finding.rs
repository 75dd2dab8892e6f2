//! The text of `report.md`, which is also what goes to GitHub.

use super::escape::{block, code, one_line, phrase, table};
use crate::finding::{Evidence, Finding, Outcome, Verdict};
use crate::program::Program;
use crate::text::{clipped, listed, shell_line};

// Each part has a budget in bytes, so that the whole fits GitHub's 65,536 characters.
const SOURCES: usize = 24_000;
const OUTPUT: usize = 2_000;
const COMMANDS: usize = 3_000;
const DIAGNOSTICS: usize = 6_000;
const MATRIX: usize = 8_000;
const FACTS: usize = 12_000;
const NOTES: usize = 3_000;
const MOST_FILES: usize = 8;
const MOST_LEVELS: usize = 16;
/// A diagnostic of more lines is a backtrace, and goes below the table.
const DIAGNOSTIC_LINES: usize = 6;

/// `reduced` is the program in the finding's `reduced/` folder.
pub fn markdown(finding: &Finding, reduced: &Program) -> String {
    let evidence = &finding.evidence;
    let parts = [
        format!("## {}: {}\n", phrase(&finding.subject, 60), phrase(&finding.title, 256)),
        sources(reduced),
        expected(finding, reduced),
        actual(finding),
        reproduction(evidence, reduced),
        notes(evidence),
        matrix(&evidence.outcomes),
        backtrace(finding),
        facts(finding),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// As many of the lines as fit, each whole, since a cut could open up a code span.
fn fitting(lines: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut text = String::new();
    for line in lines {
        if text.len() + line.len() <= most {
            text += &line;
        }
    }
    text
}

fn sources(program: &Program) -> String {
    let shown = &program.files[..program.files.len().min(MOST_FILES)];
    let blocks = shown.iter().map(|file| {
        let language = file.name.rsplit('.').next().filter(|it| ["c", "h", "go"].contains(it));
        let share = SOURCES / 2 / shown.len() + SOURCES / 2 * file.bytes.len() / program.size().max(1);
        let name = if program.files.len() > 1 { format!("{}\n", short(&file.name)) } else { String::new() };
        name + &block(language.unwrap_or_default(), &file.text(), share)
    });
    let rest = program.files.len() - shown.len();
    let more = (rest > 0).then(|| format!("{rest} more files are in `reduced/`.\n"));
    blocks.chain(more).collect::<Vec<_>>().join("\n")
}

fn printed(lead: &str, output: &str) -> String {
    if output.is_empty() {
        format!("{lead}, no output.\n")
    } else {
        format!("{lead}, and the output\n{}", block("", output, OUTPUT))
    }
}

fn expected(finding: &Finding, program: &Program) -> String {
    match &program.expected {
        _ if !finding.verdict.is_at_run_time() => "**Expected:** it compiles.\n".to_owned(),
        Some(output) => {
            printed(&format!("**Expected:** exit status {}", finding.evidence.setting.exit_status), output)
        }
        None => "**Expected:** the same behaviour from every build.\n".to_owned(),
    }
}

fn actual(finding: &Finding) -> String {
    let evidence = &finding.evidence;
    let ending =
        if evidence.ending.is_empty() { "it fails".to_owned() } else { phrase(&evidence.ending, 200) };
    let lead = match finding.verdict {
        Verdict::Crash => "the compiler crashes, ",
        Verdict::Hang => "the compiler does not finish, ",
        Verdict::RejectsValid => "the build fails, ",
        Verdict::Flaky => "it does not repeat; once, ",
        Verdict::WrongCode | Verdict::AbiMismatch | Verdict::Disputed => "",
    };
    let lead = format!("**Actual:** {lead}{ending}");
    if finding.verdict.is_at_run_time() {
        return printed(&lead, &evidence.actual);
    }
    let start: Vec<_> = evidence.diagnostics.trim_start().lines().take(DIAGNOSTIC_LINES).collect();
    printed(&lead, &start.join("\n"))
}

fn reproduction(evidence: &Evidence, program: &Program) -> String {
    if evidence.commands.is_empty() {
        return String::new();
    }
    let saved = match &program.files[..] {
        [file] => format!(", with the program saved as {}", short(&file.name)),
        _ => String::new(),
    };
    format!("**To reproduce**{saved}:\n{}", block("sh", &evidence.commands.join("\n"), COMMANDS))
}

fn notes(evidence: &Evidence) -> String {
    let cautions = [
        (!evidence.reduced, "The reduction was cut short; the next run finishes it."),
        (!evidence.confirmed, "Unconfirmed: not every check for a fault in the program could be made."),
    ];
    let cautions = cautions.into_iter().filter(|(holds, _)| *holds).map(|(_, caution)| caution.to_owned());
    let notes = evidence.notes.iter().map(|note| phrase(note, 400));
    fitting(cautions.chain(notes).map(|note| format!("- {note}\n")), NOTES)
}

/// The first of each key, in their order.
fn distinct(outcomes: &[Outcome], key: impl Fn(&Outcome) -> &str) -> Vec<&Outcome> {
    let mut seen = std::collections::HashSet::new();
    outcomes.iter().filter(|outcome| seen.insert(key(outcome).to_owned())).collect()
}

fn matrix(outcomes: &[Outcome]) -> String {
    if outcomes.is_empty() {
        return String::new();
    }
    let mut levels: Vec<&str> =
        distinct(outcomes, |it| &it.level).iter().map(|it| it.level.as_str()).collect();
    levels.sort_unstable();
    levels.truncate(MOST_LEVELS);
    let titles =
        levels.iter().map(|level| if level.is_empty() { "default".to_owned() } else { short(level) });
    let titles: Vec<String> = ["Compiler".to_owned()].into_iter().chain(titles).collect();
    let rows = distinct(outcomes, |it| &it.compiler).into_iter().map(|first| {
        let cell = |level: &&str| {
            let outcome = outcomes.iter().find(|it| it.compiler == first.compiler && it.level == *level);
            outcome.map_or(String::new(), |it| {
                it.verdict.map_or("ok".to_owned(), |verdict| format!("**{verdict}**"))
            })
        };
        let role = if first.is_reference { " (reference)" } else { "" };
        [short(&first.compiler) + role].into_iter().chain(levels.iter().map(cell)).collect()
    });
    whole_rows(&table(&titles, rows), MATRIX)
}

fn whole_rows(table: &str, most: usize) -> String {
    fitting(table.split_inclusive('\n').map(str::to_owned), most)
}

fn short(name: &str) -> String {
    code(&one_line(name, 60))
}

fn backtrace(finding: &Finding) -> String {
    let diagnostics = finding.evidence.diagnostics.trim();
    let shown_above = !finding.verdict.is_at_run_time() && diagnostics.lines().count() <= DIAGNOSTIC_LINES;
    if diagnostics.is_empty() || shown_above {
        return String::new();
    }
    let title = if finding.verdict == Verdict::Crash { "Backtrace" } else { "Standard error" };
    format!("<details><summary>{title}</summary>\n\n{}\n</details>\n", block("", diagnostics, DIAGNOSTICS))
}

/// The command that generates and judges the unreduced case again.
pub fn case_line(finding: &Finding) -> Option<String> {
    let Finding { subject, evidence, .. } = finding;
    let command = shell_line(&evidence.command);
    let is_its_program = evidence.command.len() == 1 && command.rsplit('/').next() == Some(subject);
    let subject = if is_its_program { command } else { format!("{subject}={command}") };
    Some(shell_line(&["dissent", "fuzz", "--subject", &subject, "--case", evidence.origin.case.as_ref()?]))
}

fn facts(finding: &Finding) -> String {
    let (evidence, origin) = (&finding.evidence, &finding.evidence.origin);
    let unless_empty = |text: &str| if text.is_empty() { String::new() } else { code(&clipped(text, 300)) };
    let references = distinct(&evidence.outcomes, |it| &it.compiler).into_iter().filter(|it| it.is_reference);
    let references: Vec<_> = references.map(|it| unless_empty(&it.version)).collect();
    let aliases: Vec<_> = finding.aliases.iter().take(8).map(|alias| code(alias)).collect();
    let rows = [
        ("Signature", code(&finding.signature)),
        ("Also known as", aliases.join(", ")),
        ("Subject", unless_empty(&evidence.version)),
        ("References", references.join(", ")),
        ("Target", phrase(&evidence.target, 400)),
        ("Fails when", phrase(&listed(&evidence.directions), 400)),
        ("Needs the flags", unless_empty(&evidence.setting.flags.join(" "))),
        ("Guilty pass", unless_empty(evidence.guilty_pass.as_deref().unwrap_or_default())),
        ("Oracles", phrase(&listed(&evidence.oracles), 400)),
        ("Generator", unless_empty(format!("{} {}", origin.generator, origin.generator_version).trim())),
        ("Generate it again", case_line(finding).as_deref().map(code).unwrap_or_default()),
    ];
    let lines = rows.into_iter().filter(|(_, value)| !value.is_empty());
    fitting(lines.map(|(name, value)| format!("- **{name}:** {value}\n")), FACTS)
}
