//! The little language in which idioms are written, and its parser.
//!
//! It is C's expression syntax over one-letter names, with calls for casts and builtins.

use crate::c::tree::{BinaryOp, Op, UnaryOp};

#[derive(Debug, PartialEq)]
pub enum Pattern {
    Name(u8),
    Number(i128),
    Apply(Op, Vec<Pattern>),
    Call(&'static str, Vec<Pattern>),
}

/// Loosest first; within a level, longer symbols first.
const LEVELS: &[&[(&str, Op)]] = &[
    &[("||", Op::LogicalOr)],
    &[("&&", Op::LogicalAnd)],
    &[("|", Op::Binary(BinaryOp::Or))],
    &[("^", Op::Binary(BinaryOp::Xor))],
    &[("&", Op::Binary(BinaryOp::And))],
    &[("==", Op::Binary(BinaryOp::Eq)), ("!=", Op::Binary(BinaryOp::Ne))],
    &[
        ("<=", Op::Binary(BinaryOp::Le)),
        (">=", Op::Binary(BinaryOp::Ge)),
        ("<", Op::Binary(BinaryOp::Lt)),
        (">", Op::Binary(BinaryOp::Gt)),
    ],
    &[("<<", Op::Binary(BinaryOp::Shl)), (">>", Op::Binary(BinaryOp::Shr))],
    &[("+", Op::Binary(BinaryOp::Add)), ("-", Op::Binary(BinaryOp::Sub))],
    &[("*", Op::Binary(BinaryOp::Mul)), ("/", Op::Binary(BinaryOp::Div)), ("%", Op::Binary(BinaryOp::Rem))],
];

/// One pattern for each line or `;`. Panics on a malformed one, which a test rules out.
pub fn parse_all(table: &'static str) -> Vec<Pattern> {
    let parse = |text| {
        let mut parser = Parser(text);
        let pattern = parser.conditional();
        assert!(parser.0.trim().is_empty(), "malformed idiom: {text}");
        pattern
    };
    table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split(';'))
        .filter(|text| !text.trim().is_empty())
        .map(parse)
        .collect()
}

struct Parser(&'static str);

impl Parser {
    fn eat(&mut self, symbol: &str) -> bool {
        let doubled = |rest: &&str| matches!(symbol, "|" | "&") && rest.starts_with(symbol);
        let rest = self.0.trim_start().strip_prefix(symbol).filter(|rest| !doubled(rest));
        rest.inspect(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) {
        assert!(self.eat(symbol), "an idiom lacks `{symbol}` before `{}`", self.0);
    }

    fn conditional(&mut self) -> Pattern {
        let condition = self.binary(0);
        if !self.eat("?") {
            return condition;
        }
        let first = self.conditional();
        self.expect(":");
        Pattern::Apply(Op::Conditional, vec![condition, first, self.conditional()])
    }

    fn binary(&mut self, level: usize) -> Pattern {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1);
        while let Some((_, op)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            left = Pattern::Apply(op.clone(), vec![left, self.binary(level + 1)]);
        }
        left
    }

    fn unary(&mut self) -> Pattern {
        let prefixes = [("-", UnaryOp::Negate), ("~", UnaryOp::Complement), ("!", UnaryOp::Not)];
        if let Some((_, op)) = prefixes.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            return Pattern::Apply(Op::Unary(op), vec![self.unary()]);
        }
        let text = self.0.trim_start();
        let word;
        (word, self.0) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(text.len()));
        if !self.eat("(") {
            assert!(!word.is_empty(), "an idiom lacks an operand before `{}`", self.0);
            return word.parse().map_or(Pattern::Name(word.as_bytes()[0]), Pattern::Number);
        }
        let mut arguments = vec![self.conditional()];
        while self.eat(",") {
            arguments.push(self.conditional());
        }
        self.expect(")");
        if word.is_empty() { arguments.remove(0) } else { Pattern::Call(word, arguments) }
    }
}
