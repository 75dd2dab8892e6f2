//! Reading a failed build's output: was it a crash or a refusal, and which one?

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::finding::Verdict;
use crate::process::Ending;
use crate::text::clipped;

const PARTICULAR_WORDS: usize = 3;
const TELLING_WORDS: usize = 5;
const TOP_FRAMES: usize = 3;
const MOST_READ: usize = 256 << 10;
const LONGEST_SUMMARY: usize = 110;

/// How a build or a run failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symptom {
    pub verdict: Verdict,
    /// The same for each failure of one cause: no addresses, counts, names of the program's or
    /// paths. Empty for a failure at run time.
    pub key: String,
    /// The compiler's own words, for a title.
    pub summary: String,
    /// Whether a backtrace pins the crash to one site, so that the key alone names its cause.
    pub has_frames: bool,
}

macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

fn captured<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    pattern.captures(text)?.iter().skip(1).flatten().next().map(|group| group.as_str().trim())
}

fn without_quotations(message: &str) -> Cow<'_, str> {
    pattern!(r#"(^|[^A-Za-z])(?:`[^`']*[`']|'[^']*'|"[^"]*"|‘[^’]*’)"#).replace_all(message, "${1}_")
}

/// A refusal without its parentheses, in which compilers spell out the program's types and names.
fn without_details(message: &str) -> String {
    let (message, mut depth) = (without_quotations(message), 0_usize);
    let is_outside = |character: &char| {
        let before = depth;
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    };
    let rest: String = message.chars().filter(is_outside).collect();
    // A parenthesis that is never closed is itself what the message is about.
    if depth == 0 && rest.contains(char::is_alphabetic) { rest } else { message.into_owned() }
}

/// The message with whatever varies from program to program and from build to build taken out.
fn shape(message: &str) -> String {
    let message = without_quotations(message);
    let message = pattern!(r"[^ (]*/([A-Za-z_-]+\.(?:rs|cc|cpp|go|h|py|zig|ml))").replace_all(&message, "$1");
    let message = pattern!(r"[^ (]*/[^ )]+|\(aka _\)").replace_all(&message, "_");
    let message =
        pattern!(r"-?[A-Za-z0-9_%$]*[0-9][A-Za-z0-9_]*(?:\.[A-Za-z0-9_]+)*").replace_all(&message, "_");
    // Generated and reduced programs have names of one letter, which not every compiler quotes.
    let message = pattern!(r"\b[a-z]\b").replace_all(&message, "_");
    let message = pattern!(r"\bunion\b").replace_all(&message, "struct");
    let message = pattern!(r"_(?:[ :,]*_)+").replace_all(&message, "_");
    message.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(200).collect()
}

/// The names in a backtrace of gcc, LLVM, Rust, Go, Python or a sanitizer, less those that report the crash.
fn frames(text: &str) -> Vec<String> {
    let frame = pattern!(concat!(
        r"(?m)^0x[0-9a-f]+ ([A-Za-z_][^(\n]*)",
        r"|^ *#?[0-9]+ +(?:[^ \n]+ +)?0x[0-9a-f]+ (?:in )?((?:\(anonymous namespace\)|[A-Za-z_])[^(\n]*)",
        r"|^ +[0-9]+: +(?:0x[0-9a-f]+ - )?([A-Za-z_<][^\n]*)",
        r"|^([a-z][A-Za-z0-9_/]*\.[^ \n]+)\([^()\n]*\)\n\t",
        r#"|^  File "[^\n]*, in ([^\n]+)"#,
    ));
    let reporting = pattern!(concat!(
        r"^<?(?:std|core|alloc|__rustc|runtime|runtime/debug|backtrace)(?:::|\.)|^rust_begin_unwind|^<unknown>|^llvm::sys::",
        r"|^__|^_start|^(?:abort|raise|gsignal|pthread_kill|crash_signal|fancy_abort|internal_error|diagnostic_)",
        r"|SignalHandler|CrashRecovery|report_fatal_error|llvm_unreachable|FatalfAt|Fatalf$|_check_failed|^_fatal_insn",
    ));
    let noise =
        pattern!(r"::h[0-9a-f]{16}$|::\{\{closure\}\}|\[[0-9a-f]{8,}\]| [^ ]*/.*| \+ [0-9]+$|\.func[0-9.]+$");
    let found =
        frame.captures_iter(text).filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str()));
    let mut names: Vec<String> = found
        .filter(|name| !reporting.is_match(name))
        .map(|name| noise.replace_all(name.trim(), "").into_owned())
        .collect();
    if text.contains("Traceback (most recent call last)") {
        names.reverse();
    }
    // The last part of a path outlives a function's move to another module.
    let last_part = |name: &String| {
        let name = name.strip_suffix('>').and_then(|generic| generic.split('<').next()).unwrap_or(name);
        name.rsplit([':', '.', ' ']).find(|part| !part.is_empty()).unwrap_or(name).to_owned()
    };
    let mut names: Vec<String> = names.iter().map(last_part).collect();
    names.dedup();
    names.truncate(TOP_FRAMES);
    names
}

/// The key and the summary of a crash that the compiler itself announced.
fn announced_crash(text: &str) -> Option<(String, String)> {
    let panic = pattern!(r"panicked at (?:[^\n]*/)?([^/:\n]+):[0-9]+:[0-9]+:\n([^\n]*)");
    if let Some((_, [file, message])) = panic.captures(text).map(|found| found.extract()) {
        return Some((format!("{file}: {}", shape(message)), format!("{message}, in {file}")));
    }
    let assertion = pattern!(r"(?m)([A-Za-z0-9_.+-]+):[0-9]+: ([^\n]*): Assertion [`']([^\n]*)' failed");
    if let Some((_, [file, function, condition])) = assertion.captures(text).map(|found| found.extract()) {
        let function =
            function.split('(').next().and_then(|head| head.rsplit(' ').next()).unwrap_or(function);
        return Some((
            format!("{file}: {function}: {condition}"),
            format!("assertion `{condition}` in {function}"),
        ));
    }
    if let Some(message) =
        captured(pattern!(r"internal compiler error: (in [^\n,]+, at [^\n:]+):[0-9]+"), text)
    {
        return Some((message.split(',').next().unwrap_or(message).to_owned(), message.to_owned()));
    }
    let general = pattern!(concat!(
        r"(?m)(major internal compiler error)",
        r"|(?:internal compiler error|[Ii]nternal error|compiler error|error in backend|LLVM ERROR|\bICE):? ([^\n]+)",
        r"|^panic: ([^\n]+)|(has overflowed its stack)|([^\n]*\n?UNREACHABLE executed)|panicked at ([^\n]+)",
        r"|SUMMARY: [A-Za-z]+Sanitizer: ([^ \n]+)|^([A-Za-z]+(?:Error|Exception)\b[^\n]*)\n?\z",
        r"|([Aa]ssertion[^\n]* failed[^\n]*)",
    ));
    let message = captured(general, text).filter(|_| !pattern!(r"(?i)static.assert").is_match(text))?;
    let message = message.lines().next().unwrap_or(message);
    let is_only_a_place = pattern!(r"^\S+, line [0-9]+$").is_match(message);
    let message = if is_only_a_place { "internal compiler error" } else { message };
    Some((shape(message), message.to_owned()))
}

/// How the compiler, or a part that its driver started, was killed.
fn fatal_signal(ending: Ending, text: &str) -> Option<String> {
    let relayed = pattern!(concat!(
        r"(?m)(Segmentation fault|Bus error|Illegal instruction|Floating point exception|Aborted)",
        r"|terminated (?:with|by) (signal [0-9]+)|(frontend command failed|^Stack dump:)",
    ));
    match ending {
        Ending::Signalled(_) => Some(ending.to_string()),
        // A shell reports a signal in this way.
        Ending::Exited(status @ 129..=159) => Some(Ending::Signalled(status - 128).to_string()),
        _ => captured(relayed, text).map(|words| {
            if words.contains("dump") || words.contains("frontend") { "a fatal signal" } else { words }
                .to_owned()
        }),
    }
}

/// The first complaint, without the place that it names.
fn complaint(text: &str) -> &str {
    let specific = pattern!(concat!(
        r"(?m)(undefined (?:reference to|symbol)[^\n]*|multiple definition of[^\n;]*|will not fit in region|region \S+ overflowed)",
        r"|(?:^|[:,)] ?)(?:[Ff]atal )?(?:[Ee]rror|ERROR)(?:\[[^\]\n]*\])?: *([^\n]+)",
        r"|^ *\^ ([a-zA-Z'][^\n]*)",
        r"|^[^ \n]+, line [0-9]+: ((?:[^w\n]|w[^a])[^\n]*)",
    ));
    let is_aside = |line: &&str| line.is_empty() || pattern!(r"(?i)warning|^#|^info:|note:").is_match(line);
    let fallback = || text.lines().map(str::trim).find(|line| !is_aside(line)).unwrap_or_default();
    let message = captured(specific, text).unwrap_or_else(fallback);
    pattern!(r"^[^ ]+:[0-9]+(?::[0-9]+)?: *").find(message).map_or(message, |place| &message[place.end()..])
}

impl Symptom {
    pub(super) fn new(verdict: Verdict, key: &str, summary: &str) -> Self {
        let mut short: String = summary.chars().filter(|c| !c.is_control()).take(LONGEST_SUMMARY).collect();
        short.extend((summary.chars().count() > LONGEST_SUMMARY).then_some('…'));
        Self { verdict, key: key.to_owned(), summary: short, has_frames: false }
    }

    /// Of a build command that did not succeed, from what it wrote on both streams.
    pub fn of_build(ending: Ending, text: &str) -> Self {
        let text = clipped(text, MOST_READ);
        let text = pattern!(r"\x1b\[[0-9;]*[A-Za-z]|\r").replace_all(&text, "");
        let exhausted = pattern!(concat!(
            r"(?i)out of memory|memory exhausted|memory full|cannot allocate|bad_alloc|MemoryError",
            r"|memory allocation of [0-9]+ bytes failed|File size limit exceeded|Killed signal",
        ));
        if matches!(
            ending,
            Ending::TimedOut
                | Ending::Flooded
                | Ending::Signalled(libc::SIGKILL | libc::SIGXFSZ | libc::SIGXCPU)
        ) || exhausted.is_match(&text)
        {
            let summary = match ending {
                Ending::TimedOut | Ending::Signalled(libc::SIGXCPU) => "out of time",
                Ending::Flooded | Ending::Signalled(libc::SIGXFSZ) => "endless output",
                _ => "out of memory",
            };
            // Which limit a runaway compiler meets first is chance.
            return Self::new(Verdict::Hang, "hang", summary);
        }
        let crash = announced_crash(&text)
            .or_else(|| fatal_signal(ending, &text).map(|signal| (signal.clone(), signal)));
        if let Some((key, mut summary)) = crash {
            let frames = frames(&text);
            summary = pattern!(r"\b0x[0-9a-f]{10,}\b").replace_all(&summary, "0x…").into_owned();
            if let Some(top) = frames.first().filter(|top| !summary.contains(top.as_str())) {
                summary = format!("{summary} ({top})");
            }
            let key = [&[key], &frames[..]].concat().join(" < ");
            return Self { has_frames: frames.len() > 1, ..Self::new(Verdict::Crash, &key, &summary) };
        }
        match complaint(&text) {
            // Some drivers say nothing when the compiler proper dies.
            "" => Self::new(Verdict::Crash, "silent", &format!("{ending} with no message")),
            message => Self::new(Verdict::RejectsValid, &shape(&without_details(message)), message),
        }
    }

    /// Whether the build lacked a symbol that a library may hold.
    pub(super) fn lacks_a_symbol(&self) -> bool {
        self.verdict == Verdict::RejectsValid
            && pattern!(r"(?i)undefined (?:ref|sym)|unresolved").is_match(&self.summary)
    }

    /// Whether the build lacked a header, which is a fault of the installation.
    pub fn lacks_a_header(&self) -> bool {
        let missing = pattern!(r"(?i)\.h\b.*(?:not found|no such file|cannot open)|(?:find|open).*\.h\b");
        self.verdict == Verdict::RejectsValid && missing.is_match(&self.summary)
    }

    /// Whether a board's memory is too small for the program, which says nothing of its compiler.
    pub fn lacks_room(&self) -> bool {
        let full = pattern!(
            r"(?i)will not fit in region|region \S+ overflowed|overflows memory area|memory area overflow"
        );
        self.verdict == Verdict::RejectsValid && full.is_match(&self.summary)
    }

    /// The words of a refusal, or none for one like "syntax error", which many causes share.
    fn particular_words(&self) -> usize {
        let generic = pattern!(r"(?i)\bexpected\b|syntax|parse|internal|unexpected token");
        let is_particular = self.verdict == Verdict::RejectsValid && !generic.is_match(&self.key);
        self.key.split(' ').filter(|word| is_particular && word.starts_with(char::is_alphabetic)).count()
    }

    /// Whether the message narrows down the cause.
    pub fn is_particular(&self) -> bool {
        self.particular_words() >= PARTICULAR_WORDS
    }

    /// Whether the message says enough to have one cause.
    pub fn is_telling(&self) -> bool {
        self.particular_words() >= TELLING_WORDS
    }

    /// Whether both are one failure. Any two at run time are: garbage differs from run to run.
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key && (self.verdict == other.verdict || self.key.is_empty())
    }
}
