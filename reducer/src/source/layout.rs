//! Lays tokens out for reading. It needs no parse, so broken programs come out tidy too.

use super::Dialect;
use super::draft::{Draft, Ids};
use super::lexer::{Kind, is_statement_word, is_type_word};
use super::splice::would_fuse;
use super::text::Text;

const WIDTH: usize = 100;
/// Deeper code is indented no further, or the output would grow with the square of the depth.
const DEEPEST_INDENT: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Space {
    None,
    One,
    Line,
    BlankLine,
}

pub(super) fn formatted(text: &Text) -> Draft {
    let mut bytes = Vec::with_capacity(text.bytes.len());
    let mut ids = Ids::default();
    let mut layout =
        Layout { text, open: Vec::new(), blocks: 0, closed: None, after_prefix: false, choices: 0 };
    let mut line_start = 0;
    for (at, token) in text.tokens.iter().enumerate() {
        let spelling = text.slice(at..at + 1);
        let (mut space, mut depth) = layout.place(at);
        if space == Space::None
            && at > 0
            && !text.gap(at).is_empty()
            && would_fuse(bytes[bytes.len() - 1], spelling[0])
        {
            space = Space::One;
        }
        let may_wrap = text.dialect == Dialect::C && !token.in_directive;
        if space == Space::One && may_wrap && bytes.len() - line_start + spelling.len() >= WIDTH {
            (space, depth) = (Space::Line, depth + 2);
        }
        if at > 0 && matches!(space, Space::Line | Space::BlankLine) {
            bytes.extend(if space == Space::Line { &b"\n"[..] } else { b"\n\n" });
            line_start = bytes.len();
            let unit: &[u8] = if text.dialect == Dialect::Go { b"\t" } else { b"  " };
            (0..depth.min(DEEPEST_INDENT)).for_each(|_| bytes.extend(unit));
        } else if at > 0 && space == Space::One {
            bytes.push(b' ');
        }
        ids.keep(bytes.len() as u32, &[*token]);
        bytes.extend(spelling);
    }
    bytes.extend((!text.tokens.is_empty()).then_some(b'\n'));
    Draft::derived(text, bytes, ids)
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Block,
    /// The members of a struct or union, which a declarator may follow.
    Members,
    /// An initialiser or the constants of an enum, kept on one line.
    List,
    Cast,
    /// The parentheses after `if`, `for` and their like.
    Header,
    Plain,
}

struct Layout<'a> {
    text: &'a Text,
    open: Vec<Bracket>,
    blocks: usize,
    /// What the previous token closed.
    closed: Option<Bracket>,
    after_prefix: bool,
    /// How many `?` wait for their `:`.
    choices: usize,
}

impl Layout<'_> {
    /// The space before a token, and its indent if that starts a line.
    fn place(&mut self, at: usize) -> (Space, usize) {
        let token = self.text.tokens[at];
        let previous = self.text.tokens[at.saturating_sub(1)];
        if token.kind == Kind::Boundary {
            (self.open, self.blocks) = (Vec::new(), 0);
            return (Space::Line, 0);
        }
        let as_written = if self.text.gap(at).is_empty() { Space::None } else { Space::One };
        if token.in_directive {
            return (if token.starts_line { Space::Line } else { as_written }, 0);
        }
        let (space, depth) = match self.text.dialect {
            Dialect::Go => self.place_go(at, as_written),
            _ => self.place_c(at),
        };
        let must_break = previous.in_directive
            || previous.kind == Kind::Boundary
            || token.starts_line && (previous.kind == Kind::Comment || token.kind == Kind::Comment);
        (if must_break && space != Space::BlankLine { Space::Line } else { space }, depth)
    }

    /// Line ends are syntax in Go, so only indents and blank lines change.
    fn place_go(&mut self, at: usize, as_written: Space) -> (Space, usize) {
        let text = self.text;
        let this = text.spelling(at);
        if matches!(this, ")" | "]" | "}") {
            self.close();
        }
        let depth = self.blocks.saturating_sub(usize::from(matches!(this, "case" | "default")));
        if matches!(this, "(" | "[" | "{") {
            let ends_line =
                text.tokens.get(at + 1).is_some_and(|next| next.starts_line || next.kind == Kind::Comment);
            self.push(if ends_line { Bracket::Block } else { Bracket::Plain });
        }
        let starts_item =
            matches!(this, "func" | "type" | "import" | "var" | "const") || text.is(at, Kind::Comment);
        let follows_comment = text.is(at.wrapping_sub(1), Kind::Comment);
        let was_apart = text.gap(at).iter().filter(|byte| **byte == b'\n').count() > 1;
        let space = match text.tokens[at].starts_line {
            false => as_written,
            true if this == "}" && text.before(at) == "{" => Space::None,
            true if depth == 0 && if follows_comment { was_apart } else { starts_item } => Space::BlankLine,
            true => Space::Line,
        };
        (space, depth)
    }

    fn place_c(&mut self, at: usize) -> (Space, usize) {
        let text = self.text;
        let this = text.spelling(at);
        let is_prefix = self.is_prefix(at);
        let opened = self.opened_by(at);
        let space = self.space_c(at, is_prefix, opened);
        self.closed = if matches!(this, ")" | "]" | "}") { self.close() } else { None };
        let depth = self.blocks.saturating_sub(usize::from(matches!(this, "case" | "default")));
        if let Some(bracket) = opened {
            self.push(bracket);
        }
        self.after_prefix = is_prefix;
        match this {
            "?" => self.choices += 1,
            ":" => self.choices = self.choices.saturating_sub(1),
            _ => {}
        }
        (space, depth)
    }

    fn space_c(&self, at: usize, is_prefix: bool, opened: Option<Bracket>) -> Space {
        let text = self.text;
        let (before, this) = (text.before(at), text.spelling(at));
        let inner = self.open.last().copied();
        let in_lines = matches!(inner, None | Some(Bracket::Block | Bracket::Members));
        let after_value = self.ends_operand(at) || matches!(before, "sizeof" | "_Alignof" | "typeof");
        match (before, this) {
            _ if text.is(at, Kind::Comment) => Space::One,
            ("{", "}") => Space::None,
            ("{" | ";", _) | (_, "}") if in_lines => Space::Line,
            ("}", "else") => Space::One,
            ("}", _) if self.closed == Some(Bracket::Block) && in_lines && this != ";" => Space::Line,
            (")", ";") if self.closed == Some(Bracket::Header) => Space::None,
            (_, ":") if self.choices == 0 && inner == Some(Bracket::Block) => Space::None,
            ("(" | "[" | "{" | "::", _) | (_, ")" | "]" | "}" | "," | ";" | "::") => Space::None,
            ("." | "->", _) => Space::None,
            _ if self.after_prefix => Space::None,
            _ if self.closed == Some(Bracket::Cast) && (opened != Some(Bracket::Block)) => Space::None,
            (_, "." | "->" | "[") if before != "," => Space::None,
            (_, "(") if after_value && !self.names_type(at - 1) => Space::None,
            (_, "++" | "--") if !is_prefix => Space::None,
            _ => Space::One,
        }
    }

    fn opened_by(&self, at: usize) -> Option<Bracket> {
        let text = self.text;
        let before = text.before(at);
        let follows =
            |words: &[&str]| words.contains(&before) || words.contains(&text.spelling(at.wrapping_sub(2)));
        Some(match text.spelling(at) {
            "(" if matches!(before, "if" | "for" | "while" | "switch") => Bracket::Header,
            "(" if self.names_type(at + 1) && !self.ends_operand(at) => Bracket::Cast,
            "(" | "[" => Bracket::Plain,
            "{" if before == "=" || follows(&["enum"]) || self.closed == Some(Bracket::Cast) => Bracket::List,
            "{" if self.open.last() == Some(&Bracket::List) => Bracket::List,
            "{" if follows(&["struct", "union"]) => Bracket::Members,
            "{" => Bracket::Block,
            _ => return None,
        })
    }

    /// Whether an operator here binds to what follows it, as do the stars of a declarator.
    fn is_prefix(&self, at: usize) -> bool {
        let text = self.text;
        match text.spelling(at) {
            "!" | "~" => true,
            "*" if at > 0 && text.is(at - 1, Kind::Word) => {
                let starts_declaration =
                    matches!(text.before(at - 1), "" | ";" | "{" | "}" | "static" | "extern");
                starts_declaration || self.names_type(at - 1) || !self.ends_operand(at)
            }
            "*" | "&" | "&&" | "-" | "+" | "++" | "--" => !self.ends_operand(at),
            _ => false,
        }
    }

    /// Whether the token before this one ends an operand.
    fn ends_operand(&self, at: usize) -> bool {
        let Some(previous) = at.checked_sub(1) else { return false };
        match self.text.spelling(previous) {
            ")" | "]" | "}" => matches!(self.closed, Some(Bracket::Plain | Bracket::List)),
            "++" | "--" => !self.after_prefix,
            word => !self.text.is(previous, Kind::Mark) && !is_statement_word(word),
        }
    }

    fn names_type(&self, at: usize) -> bool {
        let word = self.text.spelling(at);
        is_type_word(word)
            || word.ends_with("_t")
            || matches!(self.text.before(at), "struct" | "union" | "enum")
    }

    fn push(&mut self, bracket: Bracket) {
        self.blocks += usize::from(matches!(bracket, Bracket::Block | Bracket::Members));
        self.open.push(bracket);
    }

    fn close(&mut self) -> Option<Bracket> {
        let bracket = self.open.pop()?;
        self.blocks -= usize::from(matches!(bracket, Bracket::Block | Bracket::Members));
        Some(bracket)
    }
}
