//! Puts outside text into Markdown so that it stays text: no markup, mention, link or escape code.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{clipped, printable};

/// Parsers stop counting the backticks of a long fence, so longer runs are cut to this.
const LONGEST_TICK_RUN: usize = 32;
const LONGEST_SPAN: usize = 4000;

/// Words that mean nothing to Markdown or to GitHub's linker.
static PLAIN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^[("']*-?[\p{L}\p{N}]*(?:[-'/.][\p{L}\p{N}]+)*[)"',.;:?…]*$"#).expect("a valid pattern")
});
/// Commit hashes, `GH-1`, and what could be a host or an issue elsewhere.
static LINKED_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)[0-9a-f]{7}|gh-\d|www\.|cve-\d|ghsa-").expect("a valid pattern"));

/// At most `most` characters on one line.
pub fn one_line(text: &str, most: usize) -> String {
    let start: String = text.trim().chars().take(most + 1).collect();
    let line = printable(&start).replace(['\n', '\t'], " ");
    if line.chars().count() <= most { line } else { line.chars().take(most - 1).chain(['…']).collect() }
}

/// Printable text of about `most` bytes at most: its start and its end.
pub fn excerpt(text: &str, most: usize) -> String {
    // Spelling out control characters lengthens the text, by up to six times.
    let fitting = [most, most / 2, most / 6].map(|kept| printable(&clipped(text, kept)));
    fitting.into_iter().find(|shown| shown.len() <= most + 64).unwrap_or_default()
}

/// The text with overlong runs of backticks cut, and a run that is longer than any in it.
fn with_delimiter(text: &str, shortest: usize) -> (String, String) {
    let (mut kept, mut run, mut longest) = (String::new(), 0, 0);
    for character in text.chars() {
        run = if character == '`' { run + 1 } else { 0 };
        if run <= LONGEST_TICK_RUN {
            longest = longest.max(run);
            kept.push(character);
        }
    }
    (kept, "`".repeat(shortest.max(longest + 1)))
}

/// A fenced block of about `most` bytes at most.
pub fn block(language: &str, text: &str, most: usize) -> String {
    let (text, fence) = with_delimiter(&excerpt(text, most), 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end_matches('\n'))
}

pub fn code(text: &str) -> String {
    let (text, ticks) = with_delimiter(&one_line(text, LONGEST_SPAN), 1);
    let pad = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A phrase such as a title. What it has in backticks stays code, and any word that could
/// be taken for markup, a mention or a reference becomes code.
pub fn phrase(text: &str, most: usize) -> String {
    let line = one_line(text, most);
    let parts: Vec<&str> = line.split('`').collect();
    let mut pieces: Vec<(bool, &str)> = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let quoted = at % 2 == 1;
        if quoted && at + 1 < parts.len() {
            pieces.push((true, part));
            continue;
        }
        pieces.extend(quoted.then_some((true, "`")));
        for word in part.split_inclusive(' ') {
            let bare = word.trim_end_matches(' ');
            pieces.push((!PLAIN_WORD.is_match(bare) || LINKED_WORD.is_match(bare), bare));
            pieces.push((false, &word[bare.len()..]));
        }
    }
    pieces.retain(|(_, piece)| !piece.is_empty());
    // Code spans that touch would read as one with a longer delimiter.
    let join = |run: &[(bool, &str)]| {
        let text: String = run.iter().map(|(_, piece)| *piece).collect();
        if run[0].0 { code(&text) } else { text }
    };
    pieces.chunk_by(|left, right| left.0 == right.0).map(join).collect()
}

/// The cells are Markdown already.
pub fn table<S: AsRef<str>>(header: &[S], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Parsers differ on whether a backslash before `\|` undoes the escape.
    let cell = |text: &str| format!(" {} |", text.replace("\\|", "\\ |").replace('|', "\\|"));
    let mut table: String = header.iter().map(|title| cell(title.as_ref())).collect();
    table = format!("|{table}\n|{}\n", "---|".repeat(header.len()));
    for row in rows {
        table += &format!("|{}\n", row.iter().map(|text| cell(text)).collect::<String>());
    }
    table
}

#[cfg(test)]
mod tests {
    use super::{block, code, one_line, phrase, table};

    #[test]
    fn a_title_keeps_its_words_and_its_code() {
        let title = "wrong code: `+=` on `_Bool`, at -O0 and -O (bit-field)";
        assert_eq!(phrase(title, 200), title);
    }

    #[test]
    fn what_would_link_or_notify_becomes_code() {
        for (text, safe) in [
            ("ask @name about #1", "ask `@name` about `#1`"),
            ("<script>x</script> GH-2 deadbeef", "`<script>x</script>` `GH-2` `deadbeef`"),
            ("[a](b) www.a.test *c* :smile:", "`[a](b)` `www.a.test` `*c*` `:smile:`"),
            ("`a`@b `c", "`a@b` `` ` ``c"),
            ("a\n# b\u{1b}[2J", "a `#` `b\\u{1b}[2J`"),
        ] {
            assert_eq!(phrase(text, 200), safe);
        }
    }

    #[test]
    fn a_fence_outruns_the_backticks_inside() {
        assert_eq!(block("c", "a\n````\nb\n", 100), "`````c\na\n````\nb\n`````\n");
        let fence = "`".repeat(33);
        assert_eq!(block("", &"`".repeat(300), 1000), format!("{fence}\n{}\n{fence}\n", &fence[1..]));
        assert_eq!(code("`a"), "`` `a ``");
    }

    #[test]
    fn long_text_keeps_both_ends_within_the_limit() {
        let shown = block("", &format!("first{}last", "é\u{1b}".repeat(1_000_000)), 1000);
        assert!(shown.len() < 1100 && shown.contains("first") && shown.contains("last"), "{shown}");
        assert!(shown.contains("bytes left out"));
        assert_eq!(one_line("ééééé", 3), "éé…");
    }

    #[test]
    fn a_bar_stays_in_its_cell() {
        assert_eq!(table(&["a"], [vec![code("x|y")]]), "| a |\n|---|\n| `x\\|y` |\n");
    }
}
