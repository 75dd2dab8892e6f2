//! The code around the units, which turns what they observe into output, and that output.

use super::{File, Name, put};
use crate::c::eval::Run;
use crate::c::types::{Int, Rank};
use crate::{Feature, Profile};

pub(super) const PRINTF: &str = "int printf(const char *, ...);";

/// From the one that generators use to the one that reads best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// A line for each unit: its position and a checksum.
    Checksum,
    /// A line for each observed value.
    Values,
    /// The same, with the only unit's entry as `main`.
    Main,
}

#[derive(Clone, Copy, Debug)]
pub struct Harness {
    pub style: Style,
    pub freestanding: bool,
    /// Fills the stack before each unit, so that what a compiler forgets to set shows, and shows alike.
    pub scribbles: bool,
    /// Inlining `mix` at every observation would take an optimizer a third of its time.
    pub may_stop_inlining: bool,
    /// The checksum's type, the widest that there is.
    pub sum: Int,
}

impl Harness {
    pub fn new(profile: &Profile) -> Self {
        let long_is_widest = profile.target.long_size == 8 || !profile.allows(Feature::LONG_LONG);
        let sum = Int::new(&profile.target, if long_is_widest { Rank::Long } else { Rank::LongLong }, false);
        Self {
            style: Style::Checksum,
            freestanding: profile.freestanding,
            scribbles: !profile.freestanding,
            may_stop_inlining: profile.allows(Feature::NOINLINE),
            sum,
        }
    }

    pub(super) fn open(&self, file: &mut File) {
        if self.freestanding {
            file.need("void dissent_put(int);");
        } else if self.style == Style::Checksum {
            file.need(PRINTF);
        }
        let apart = if self.may_stop_inlining { "__attribute__((noinline)) " } else { "" };
        if self.scribbles {
            put!(
                &mut file.text,
                "{apart}void scribble(void) {{ volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }}\n"
            );
        }
        if self.style != Style::Checksum {
            return;
        }
        let (ty, digits, out) = (super::declarator::int_name(self.sum), self.sum.bits / 4, &mut file.text);
        put!(
            out,
            "static {ty} sum;\n{apart}static void mix({ty} value) {{ sum = (sum ^ sum >> 23) * 31 + value; }}\n"
        );
        if self.freestanding {
            put!(out, "static void hex({ty} value, int digits, int last) {{\n");
            put!(
                out,
                "    while (digits--) dissent_put(\"0123456789abcdef\"[(int)(value >> digits * 4) & 15]);\n"
            );
            put!(out, "    dissent_put(last);\n}}\n");
            put!(
                out,
                "static void report(int unit) {{ hex(unit, 3, ' '); hex(sum, {digits}, '\\n'); sum = 0; }}\n"
            );
        } else {
            let size = super::literal::length_modifier(self.sum);
            put!(
                out,
                "static void report(int unit) {{ printf(\"%03x %0{digits}{size}x\\n\", unit, sum); sum = 0; }}\n"
            );
        }
    }

    pub(super) fn close(&self, file: &mut File, entries: &[Name]) {
        if self.style == Style::Main {
            return;
        }
        let out = &mut file.text;
        let first = if self.scribbles { "scribble(); " } else { "" };
        out.push_str("int main(void) {\n");
        for (position, entry) in entries.iter().enumerate() {
            match self.style {
                Style::Checksum => put!(out, "    {first}{entry}(); report({position});\n"),
                _ => put!(out, "    {first}{entry}();\n"),
            }
        }
        if self.freestanding {
            out.push_str("    dissent_put('e'); dissent_put('n'); dissent_put('d'); dissent_put('\\n');\n");
        }
        out.push_str("    return 0;\n}\n");
    }

    pub fn expected<'a>(&self, runs: impl Iterator<Item = &'a Run>) -> String {
        let mut text = String::new();
        let out = &mut text;
        for (position, run) in runs.enumerate() {
            let values = run.observed.iter().map(|(_, value)| *value);
            if self.style == Style::Checksum {
                let sum = values.fold(0, |sum: i128, value| self.sum.wrap((sum ^ sum >> 23) * 31 + value));
                put!(out, "{position:03x} {sum:0digits$x}\n", digits = usize::from(self.sum.bits / 4));
            } else {
                values.for_each(|value| put!(out, "{value}\n"));
            }
        }
        out.push_str(if self.freestanding { "end\n" } else { "" });
        text
    }
}
