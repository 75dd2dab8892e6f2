//! Progress and warnings on stderr: a live line on a terminal, plain lines in a pipe.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

use indicatif::{ProgressBar, ProgressStyle};

use crate::text::printable;

static LIVE_LINE: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    ProgressBar::no_length().with_style(style)
});

/// A line that stays. A closed stderr must not end a campaign.
pub fn say(message: impl Display) {
    let line = printable(&message.to_string());
    let _ = LIVE_LINE.suspend(|| writeln!(std::io::stderr(), "{line}"));
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

pub fn has_live_line() -> bool {
    std::io::stderr().is_terminal() && !LIVE_LINE.is_hidden()
}

pub fn show_live(message: String) {
    LIVE_LINE.set_message(message);
}

pub fn clear_live() {
    LIVE_LINE.finish_and_clear();
}

/// Writes a result to stdout, where a closed pipe is an error and no panic.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", printable(&result.to_string()))?)
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(value)?)?)
}

/// Rows with their columns lined up; the last column may be as long as it likes.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; COLUMNS]| {
        let cells: String = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{:width$}  ", cell.replace('\n', " ")))
            .collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
