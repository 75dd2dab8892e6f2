//! Reduction of source files that we did not generate.

mod draft;
mod edit;
mod features;
mod frozen;
mod go_repair;
mod layout;
mod lexer;
mod outline;
mod passes;
mod plans;
mod splice;
mod symbols;
mod syntax;
mod text;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use blake3::Hash;
use dissent_generators::Pass;

use crate::{Edits, Reducible};
use draft::Draft;
pub use features::trigger;
use frozen::Frozen;
use lexer::{BOUNDARY, Kind, lex};
use outline::Outline;
use splice::Splice;
use symbols::Symbols;
use syntax::Tree;
use text::Text;

/// The most bytes that the files of one program may hold together.
pub const LARGEST_PROGRAM: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Go,
    /// Reduced by lines, brackets and tokens only.
    Other,
}

impl Dialect {
    /// C++ and Objective-C are close enough to C for most passes to help.
    pub fn of_file(name: &Path) -> Self {
        match name.extension().and_then(|extension| extension.to_str()) {
            Some("c" | "h" | "i" | "C" | "cc" | "cpp" | "cxx" | "hpp" | "ii" | "m" | "cl") => Self::C,
            Some("go") => Self::Go,
            _ => Self::Other,
        }
    }
}

/// Gives the text of a header that is included in quotes, if it should be expanded.
pub type FindHeader = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

pub struct Options {
    pub dialect: Dialect,
    /// Only valid programs can be interesting, so edits that break the syntax, or that could break
    /// the program unnoticed, are not offered.
    pub well_formed: bool,
    pub find_header: FindHeader,
}

impl Options {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, well_formed: false, find_header: Box::new(|_| None) }
    }
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum SourceError {
    #[error("the input is larger than {} MB", LARGEST_PROGRAM >> 20)]
    TooLarge,
    #[error("the input holds the control characters that the reducer puts between files")]
    HoldsBoundary,
}

/// One or more files under reduction. Run a [`Search`](crate::Search) on it.
#[derive(Clone)]
pub struct SourceFiles(Arc<State>);

struct State {
    options: Arc<Options>,
    draft: Draft,
    /// Once the formatted program has proved interesting, every candidate is formatted.
    is_formatted: bool,
    expanded_headers: Vec<String>,
    tokens: usize,
    spelling_cost: usize,
    /// The bytes of the marks between the files.
    boundaries: Vec<Range<usize>>,
    text: OnceLock<Arc<Text>>,
    outline: OnceLock<Outline>,
    symbols: OnceLock<Symbols>,
    frozen: OnceLock<Frozen>,
    takes_repairs: OnceLock<bool>,
}

impl SourceFiles {
    pub fn new(files: &[impl AsRef<[u8]>], options: Options) -> Result<Self, SourceError> {
        let files: Vec<&[u8]> = files.iter().map(AsRef::as_ref).collect();
        if files.iter().map(|file| file.len()).sum::<usize>() > LARGEST_PROGRAM {
            return Err(SourceError::TooLarge);
        }
        let draft = Draft::new(files.join(separator().as_slice()), options.dialect);
        let program = Self::assemble(Arc::new(options), draft, false, Vec::new());
        if program.0.boundaries.len() != files.len().saturating_sub(1) {
            return Err(SourceError::HoldsBoundary);
        }
        Ok(program)
    }

    fn assemble(
        options: Arc<Options>,
        draft: Draft,
        is_formatted: bool,
        expanded_headers: Vec<String>,
    ) -> Self {
        let (mut tokens, mut cost, mut boundaries) = (0, 0, Vec::new());
        lex(&draft.bytes, draft.dialect, |token| {
            let bytes = token.start as usize..token.end as usize;
            tokens += 1;
            cost += spelling_cost(&draft.bytes[bytes.clone()]);
            boundaries.extend((token.kind == Kind::Boundary).then_some(bytes));
        });
        Self(Arc::new(State {
            options,
            draft,
            is_formatted,
            expanded_headers,
            tokens,
            spelling_cost: cost,
            boundaries,
            text: OnceLock::new(),
            outline: OnceLock::new(),
            symbols: OnceLock::new(),
            frozen: OnceLock::new(),
            takes_repairs: OnceLock::new(),
        }))
    }

    /// The contents of the files, in the order given.
    pub fn files(&self) -> Vec<&[u8]> {
        let bytes = &self.0.draft.bytes;
        let mut files = Vec::new();
        let mut start = 0;
        for boundary in &self.0.boundaries {
            let file = &bytes[start.min(boundary.start)..boundary.start];
            // The line end before a boundary is the separator's, unless the layout has put it there.
            files.push(if self.0.is_formatted { file } else { file.strip_suffix(b"\n").unwrap_or(file) });
            start = boundary.end + usize::from(bytes.get(boundary.end) == Some(&b'\n'));
        }
        files.push(&bytes[start..]);
        files
    }

    /// A comment counts as one token.
    pub fn tokens(&self) -> usize {
        self.0.tokens - self.0.boundaries.len()
    }

    fn text(&self) -> &Arc<Text> {
        self.0.text.get_or_init(|| Arc::new(self.0.draft.lexed()))
    }

    fn outline(&self) -> &Outline {
        self.0.outline.get_or_init(|| Outline::of(self.text()))
    }

    fn symbols(&self) -> &Symbols {
        self.0.symbols.get_or_init(|| Symbols::of(Tree::parse(Arc::clone(self.text()))))
    }

    fn frozen(&self) -> &Frozen {
        let applies = self.0.options.well_formed && self.text().dialect == Dialect::C;
        self.0.frozen.get_or_init(|| if applies { Frozen::of(self.symbols()) } else { Frozen::default() })
    }

    fn formatted(&self) -> Self {
        let State { options, expanded_headers, .. } = &*self.0;
        Self::assemble(Arc::clone(options), layout::formatted(self.text()), true, expanded_headers.clone())
    }

    fn spliced(&self, splices: Vec<&Splice>, expanded_header: Option<&str>) -> Option<Self> {
        let State { options, is_formatted, expanded_headers, takes_repairs, boundaries, .. } = &*self.0;
        let old = self.text();
        let mut draft = old.spliced(splices);
        // A program that is interesting with something unused may be interesting because of it.
        if old.dialect == Dialect::Go
            && *takes_repairs.get_or_init(|| go_repair::repairs(old).splices.is_empty())
        {
            let text = draft.lexed();
            draft = text.spliced(go_repair::repairs(&text).splices.iter().collect());
        }
        if *is_formatted {
            draft = layout::formatted(&draft.lexed());
        }
        let expanded = expanded_headers.iter().cloned().chain(expanded_header.map(String::from)).collect();
        let edited = Self::assemble(Arc::clone(options), draft, *is_formatted, expanded);
        (edited.0.boundaries.len() == boundaries.len()).then_some(edited)
    }
}

/// The names in a C file's `#include "..."` lines.
pub fn quoted_includes(bytes: &[u8]) -> Vec<String> {
    if bytes.len() > LARGEST_PROGRAM || memchr::memmem::find(bytes, b"include").is_none() {
        return Vec::new();
    }
    let text = Text::new(bytes.to_vec(), Dialect::C);
    text.quoted_includes().map(|(name, _)| name.to_owned()).collect()
}

fn separator() -> Vec<u8> {
    [b"\n", BOUNDARY, b"\n"].concat()
}

/// Among programs of as many tokens, the one with plain constants, `int` and short names wins.
fn spelling_cost(spelling: &[u8]) -> usize {
    match spelling {
        b"0" => 0,
        b"1" | b"int" | b"=" => 1,
        b"char" | b"short" | b"long" | b"void" | b"struct" | b"unsigned" => 2,
        [b'0'..=b'9', ..] => 1 + spelling.len(),
        _ => 2 + spelling.len(),
    }
}

impl Reducible for SourceFiles {
    /// Expanding a header and formatting both count as progress, whatever they do to the size.
    type Weight = (std::cmp::Reverse<usize>, bool, usize, usize);

    fn weight(&self) -> Self::Weight {
        let State { expanded_headers, is_formatted, tokens, spelling_cost, .. } = &*self.0;
        (std::cmp::Reverse(expanded_headers.len()), !is_formatted, *tokens, *spelling_cost)
    }

    fn size(&self) -> u64 {
        self.0.tokens as u64
    }

    fn digest(&self) -> Hash {
        blake3::hash(&self.0.draft.bytes)
    }

    fn passes(&self) -> Vec<Pass> {
        passes::TABLE.iter().map(passes::Row::pass).collect()
    }

    fn edits(&self, pass: usize) -> Box<dyn Edits<Self> + '_> {
        passes::TABLE[pass].edits(self)
    }
}
