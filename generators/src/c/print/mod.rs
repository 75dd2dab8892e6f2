//! The printer. Types, macros and prototypes are written when something first needs them, so a
//! program shows nothing that it does not use.

mod declarator;
mod expression;
mod harness;
mod literal;
mod statement;

use std::fmt::{self, Write};

use super::eval::Run;
use super::tree::{FuncId, Unit, VarId};
use super::types::Type;
use crate::Source;
pub use declarator::int_name;
pub use harness::{Harness, Style};

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
pub(crate) use put;

/// A letter and a number, or a letter alone.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Name(u8, u32);

impl Name {
    fn short(position: u32) -> Self {
        if position < 26 { Self(b'a' + position as u8, 0) } else { Self(b'v', position) }
    }

    fn is_given(self) -> bool {
        self.0 != 0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char(self.0.into())?;
        if self.1 == 0 { Ok(()) } else { self.1.fmt(out) }
    }
}

/// One translation unit of a program.
#[derive(Default)]
pub struct File {
    /// Includes, library prototypes and shared macros, each once.
    preamble: Vec<String>,
    pub text: String,
}

impl File {
    pub fn need(&mut self, line: &str) {
        if !self.preamble.iter().any(|known| known == line) {
            self.preamble.push(line.to_owned());
        }
    }

    pub fn finish(mut self) -> String {
        // glibc's headers define it away for compilers that they do not know.
        if self.preamble.iter().any(|line| line.contains("setjmp.h")) && self.text.contains("__attribute__") {
            self.preamble.insert(0, "#undef __attribute__".to_owned());
        }
        self.preamble.sort_by_key(|line| !line.starts_with("#include"));
        self.preamble.iter().flat_map(|line| [line, "\n"]).chain([self.text.as_str()]).collect()
    }
}

/// What the units of a program share: its two files, and the numbers of its names.
#[derive(Default)]
pub struct Output {
    pub files: [File; 2],
    counters: Vec<(u8, u32)>,
}

impl Output {
    fn fresh(&mut self, letter: u8) -> Name {
        if let Some((_, last)) = self.counters.iter_mut().find(|(known, _)| *known == letter) {
            *last += 1;
            return Name(letter, *last);
        }
        self.counters.push((letter, 1));
        Name(letter, 1)
    }
}

/// What one file has been told about one unit.
#[derive(Default)]
struct Declared {
    vars: Vec<bool>,
    functions: Vec<bool>,
    records: Vec<bool>,
    enums: Vec<bool>,
    typedefs: Vec<(Type, Name)>,
}

pub struct Printer<'a> {
    unit: &'a Unit,
    run: &'a Run,
    harness: Harness,
    output: &'a mut Output,
    /// Which file is being written.
    pub file: usize,
    declared: [Declared; 2],
    vars: Vec<Name>,
    functions: Vec<Name>,
    records: Vec<Name>,
    enums: Vec<Name>,
    jump_buffer: Option<Name>,
    locals: u32,
    function: Option<FuncId>,
    indent: usize,
    /// While a declaration in a block is printed: the typedefs that have to stand just before it.
    local_typedefs: Option<Vec<String>>,
}

pub fn program<'a>(units: impl Iterator<Item = (&'a Unit, &'a Run)>, harness: Harness) -> Vec<Source> {
    let mut output = Output::default();
    harness.open(&mut output.files[0]);
    let entries: Vec<Name> =
        units.map(|(unit, run)| Printer::new(unit, run, harness, &mut output).unit()).collect();
    harness.close(&mut output.files[0], &entries);
    let files = ["case.c", "part2.c"].into_iter().zip(output.files);
    files
        .filter(|(_, file)| !file.text.is_empty())
        .map(|(name, file)| Source::new(name, file.finish()))
        .collect()
}

impl<'a> Printer<'a> {
    pub fn new(unit: &'a Unit, run: &'a Run, harness: Harness, output: &'a mut Output) -> Self {
        let declared = || Declared {
            vars: vec![false; unit.vars.len()],
            functions: vec![false; unit.functions.len()],
            records: vec![false; unit.records.len()],
            enums: vec![false; unit.enums.len()],
            typedefs: Vec::new(),
        };
        let unnamed = |count| vec![Name::default(); count];
        Self {
            unit,
            run,
            harness,
            output,
            file: 0,
            declared: [declared(), declared()],
            vars: unnamed(unit.vars.len()),
            functions: unnamed(unit.functions.len()),
            records: unnamed(unit.records.len()),
            enums: unnamed(unit.enums.len()),
            jump_buffer: None,
            locals: 0,
            function: None,
            indent: 0,
            local_typedefs: None,
        }
    }

    /// Gives the name of the entry.
    fn unit(mut self) -> Name {
        let mut text = String::new();
        for stmt in &self.unit.globals {
            self.statement(stmt, &mut text);
            self.emit(&text);
            text.clear();
        }
        let live = (0..self.unit.functions.len() as FuncId).filter(|id| !self.unit.function(*id).removed);
        for id in live.collect::<Vec<_>>() {
            self.file = self.unit.function(id).style.elsewhere.into();
            self.definition(id, &mut text);
            self.emit(&text);
            text.clear();
        }
        self.functions.last().copied().unwrap_or_default()
    }

    /// Writes at file scope, before the declaration or function that is being printed.
    pub fn emit(&mut self, text: &str) {
        self.output.files[self.file].text.push_str(text);
    }

    pub fn need(&mut self, line: &str) {
        self.output.files[self.file].need(line);
    }

    fn variable(&mut self, id: VarId) -> Name {
        let at = usize::from(id);
        // Only a global can be new to a file when it is used.
        if !std::mem::replace(&mut self.declared[self.file].vars[at], true) {
            let declaration = self.declare(&self.unit.var(id).ty, &self.vars[at].to_string());
            self.emit(&format!("extern {declaration};\n"));
        }
        self.vars[at]
    }

    fn function_name(&mut self, id: FuncId) -> Name {
        let at = usize::from(id);
        if !self.functions[at].is_given() {
            self.functions[at] = self.output.fresh(b'f');
        }
        self.functions[at]
    }

    fn function(&mut self, id: FuncId) -> Name {
        if !std::mem::replace(&mut self.declared[self.file].functions[usize::from(id)], true) {
            self.prototype(id);
        }
        self.function_name(id)
    }
}
