//! A tokeniser for C and Go that accepts any bytes, and so serves for other languages too.

use super::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Quoted,
    Mark,
    Comment,
    /// Where one file ends and the next begins.
    Boundary,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// Stays with the token from one program to the next.
    pub id: u32,
    pub kind: Kind,
    pub starts_line: bool,
    pub in_directive: bool,
}

/// Files are joined into one text, so that an edit can follow a name through all of them.
/// To the parsers this is a comment.
pub(super) const BOUNDARY: &[u8] = b"/*\x0c\x01next file\x01\x0c*/";

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

const SHARED_MARKS: &[&str] = &[
    "<<=", ">>=", "...", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];
const C_MARKS: &[&str] = &["->", "##", "::"];
const GO_MARKS: &[&str] = &["&^=", "&^", ":=", "<-"];

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub(super) fn lex(bytes: &[u8], dialect: Dialect, mut take: impl FnMut(Token)) {
    let mut at = 0;
    loop {
        let boundary = memchr::memmem::find(&bytes[at..], BOUNDARY).map(|offset| at + offset);
        lex_file(&bytes[..boundary.unwrap_or(bytes.len())], at, dialect, &mut take);
        let Some(start) = boundary else { return };
        at = start + BOUNDARY.len();
        let (start, end) = (start as u32, at as u32);
        take(Token { start, end, id: 0, kind: Kind::Boundary, starts_line: true, in_directive: false });
    }
}

fn lex_file(bytes: &[u8], mut at: usize, dialect: Dialect, take: &mut impl FnMut(Token)) {
    let (mut starts_line, mut in_directive) = (true, false);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let blank = match rest {
            [b'\n', ..] => {
                (starts_line, in_directive) = (true, false);
                1
            }
            [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => 1,
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            _ if starts_line && rest.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len(),
            _ => 0,
        };
        if blank > 0 {
            at += blank;
            continue;
        }
        in_directive |= starts_line && rest[0] == b'#' && dialect == Dialect::C;
        let (kind, len) = measure(rest, dialect);
        take(Token { start: at as u32, end: (at + len) as u32, id: 0, kind, starts_line, in_directive });
        starts_line = false;
        at += len;
    }
}

fn measure(rest: &[u8], dialect: Dialect) -> (Kind, usize) {
    let through = |from: usize, closer: &[u8]| {
        memchr::memmem::find(&rest[from..], closer).map_or(rest.len(), |at| from + at + closer.len())
    };
    match rest {
        [b'/', b'/', ..] if dialect != Dialect::Other => {
            (Kind::Comment, rest[..through(2, b"\n")].trim_ascii_end().len())
        }
        [b'/', b'*', ..] if dialect != Dialect::Other => (Kind::Comment, through(2, b"*/")),
        [b'`', ..] if dialect == Dialect::Go => (Kind::Quoted, through(1, b"`")),
        [b'"' | b'\'', ..] => (Kind::Quoted, quoted_len(rest)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_len(rest)),
        [first, ..] if is_word_byte(*first) => {
            let len = rest.iter().take_while(|byte| is_word_byte(**byte)).count();
            match rest.split_at(len) {
                (b"L" | b"u" | b"U" | b"u8", literal @ [b'"' | b'\'', ..]) => {
                    (Kind::Quoted, len + quoted_len(literal))
                }
                _ => (Kind::Word, len),
            }
        }
        [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';', ..] => (Kind::Mark, 1),
        _ => {
            let own = if dialect == Dialect::Go { GO_MARKS } else { C_MARKS };
            let mark = own.iter().chain(SHARED_MARKS).find(|mark| rest.starts_with(mark.as_bytes()));
            (Kind::Mark, mark.map_or(1, |mark| mark.len()))
        }
    }
}

/// A literal that is never closed ends with its line.
fn quoted_len(rest: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match rest[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if byte == rest[0] => return at + 1,
            _ => at += 1,
        }
    }
}

fn number_len(rest: &[u8]) -> usize {
    let exponents: &[u8] = if matches!(rest, [b'0', b'x' | b'X', ..]) { b"pP" } else { b"eE" };
    let continues = |at: &usize| match rest[*at] {
        b'+' | b'-' => exponents.contains(&rest[at - 1]),
        b'\'' => rest.get(at + 1).is_some_and(u8::is_ascii_hexdigit),
        byte => byte == b'.' || is_word_byte(byte),
    };
    1 + (1..rest.len()).take_while(continues).count()
}

/// Words that make up the name of a C type.
pub(super) fn is_type_word(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "_Bool"
            | "bool"
            | "_Complex"
            | "__int128"
            | "const"
            | "volatile"
            | "restrict"
            | "__restrict"
            | "_Atomic"
            | "struct"
            | "union"
            | "enum"
            | "typeof"
            | "__typeof__"
            | "__signed__"
    )
}

/// Words after which an expression or a statement starts.
pub(super) fn is_statement_word(word: &str) -> bool {
    matches!(word, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "return" | "goto")
}

/// Words whose parenthesised argument declares nothing.
pub(super) fn is_annotation_word(word: &str) -> bool {
    matches!(
        word,
        "__attribute__"
            | "__attribute"
            | "__asm__"
            | "__asm"
            | "asm"
            | "__declspec"
            | "_Alignas"
            | "alignas"
            | "_Static_assert"
            | "static_assert"
            | "_Pragma"
            | "typeof"
            | "__typeof__"
            | "__typeof"
    )
}
