//! Puts C functions into caller.c and checker.c, with the `main` that runs them.

use std::cell::RefCell;

use super::dialect::{C, Signature};
use super::function::{Function, Types};
use crate::abi::DONE;
use crate::c::eval::Run;
use crate::c::print::{Output, Printer};
use crate::c::tree::Unit;
use crate::{Feature, Source};

const PRINTF: &str = "int printf(const char *, ...);\n";
const SAY: &str = include_str!("helpers/say.c.txt");
const WRONG: &str = include_str!("helpers/wrong.c.txt");
const RUN_APART: &str = include_str!("helpers/run_apart.c.txt");

pub fn sources(dialect: &C, signatures: &[Signature]) -> Vec<Source> {
    let mut unit = Unit::new(dialect.target);
    let lower =
        |signature: &Signature| signature.values.iter().map(|value| value.ty.lower(&mut unit)).collect();
    let lowered: Vec<_> = signatures.iter().map(lower).collect();
    let (run, mut output) = (Run::default(), Output::default());
    let types =
        Types { unit: &unit, printer: RefCell::new(Printer::new(&unit, &run, dialect.harness, &mut output)) };
    let say = |line| format!("{}(\"{line}\\n\");", if dialect.freestanding { "say" } else { "printf" });

    let alone = signatures.len() == 1;
    let (mut checkers, mut callers, mut names) = (String::new(), String::new(), Vec::new());
    for (signature, lowered) in signatures.iter().zip(lowered) {
        let function = Function::new(dialect, &types, signature, lowered, alone);
        checkers += &format!("\n{}", function.checker());
        let (before, mut body) = function.caller();
        let head = if alone {
            body.statements.push(say(DONE));
            body.statements.extend(dialect.freestanding.then(|| say("end")));
            body.statements.push("return 0;".to_owned());
            "int main(void)".to_owned()
        } else {
            format!("static void call_{}(void)", function.name)
        };
        callers += &format!("\n{before}{head} {}", body.block());
        names.push(function.name);
    }
    if !alone {
        let forks = signatures.iter().any(|signature| signature.has(Feature::ABI_FORK));
        callers += &main(dialect, &names, forks, say);
    }

    let definitions = std::mem::take(&mut output.files[0].text);
    let file = |name, code: String| {
        let uses = |word| code.contains(word);
        let parts = [
            (uses("va_list"), "#include <stdarg.h>\n"),
            (uses("printf("), PRINTF),
            (uses("say(") || uses("wrong("), SAY),
            (uses("wrong("), WRONG),
            (true, &definitions),
            (true, &code),
        ];
        let text: String = parts.into_iter().filter_map(|(is_used, text)| is_used.then_some(text)).collect();
        Source::new(name, text.trim_start())
    };
    // ISO C has no empty translation unit.
    let checkers = if checkers.is_empty() { "extern int nothing;\n".to_owned() } else { checkers };
    vec![file("caller.c", callers), file("checker.c", checkers)]
}

fn main(dialect: &C, names: &[String], forks: bool, say: impl Fn(&'static str) -> String) -> String {
    if forks {
        let rows: String = names.iter().map(|name| format!("    {{ \"{name}\", call_{name} }},\n")).collect();
        return format!(
            "\nstatic struct {{ const char *name; void (*call)(void); }} calls[] = {{\n{rows}}};\n\n{RUN_APART}"
        );
    }
    let calls: String = names.iter().map(|name| format!("    call_{name}();\n    {}\n", say(DONE))).collect();
    let end = if dialect.freestanding { format!("    {}\n", say("end")) } else { String::new() };
    format!("\nint main(void) {{\n{calls}{end}    return 0;\n}}\n")
}
