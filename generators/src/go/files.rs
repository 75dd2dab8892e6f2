//! Lays Go functions out in packages, with the helpers and imports that they use.

use super::dialect::Go;
use super::function::{Function, block, with_defined_receiver};
use super::spelling::Declarations;
use super::types::Type;
use super::{call, checker};
use crate::abi::{DONE, Signature};
use crate::{Feature, Source};

const MODULE: &str = "abi";

/// Each name and its code. A helper uses only those after it.
const HELPERS: [(&str, &str); 5] = [
    ("Try", include_str!("helpers/try.go.txt")),
    ("Same", include_str!("helpers/same.go.txt")),
    ("Grow", include_str!("helpers/grow.go.txt")),
    ("Keep", include_str!("helpers/keep.go.txt")),
    ("Wrong", include_str!("helpers/wrong.go.txt")),
];

pub fn sources(dialect: &Go, signatures: &[Signature<Type>]) -> Vec<Source> {
    let any_has = |feature| signatures.iter().any(|signature| signature.has(feature));
    let alone = signatures.len() == 1;
    let apart = any_has(Feature::GO_PACKAGES);
    let package_of =
        |signature: &Signature<Type>| if apart && !alone { signature.number / dialect.functions } else { 0 };
    let groups: Vec<_> = signatures.chunk_by(|one, other| package_of(one) == package_of(other)).collect();

    let mut sources = Vec::new();
    let (mut imports, mut declarations, mut runs) = (Vec::new(), String::new(), Vec::new());
    for group in &groups {
        let Sides { mut checkers, callers, run } = sides(dialect, group, alone);
        for (name, code) in HELPERS {
            let is_called = |text: &String| text.contains(&format!("{name}("));
            if [&checkers, &callers].into_iter().chain(&run).any(is_called) {
                checkers.extend([code, "\n"]);
            }
        }
        if !apart {
            declarations = checkers + &callers;
            runs.push(run);
            continue;
        }
        let [checker, caller] = ["checker", "caller"].map(|side| format!("{side}{}", package_of(&group[0])));
        sources.push(file(&checker, &[], &checkers));
        let import = format!(". \"{MODULE}/{checker}\"");
        if groups.len() == 1 {
            (imports, declarations, runs) = (vec![import], callers, vec![run]);
        } else {
            sources.push(file(&caller, &[import], &format!("{callers}func Run() {}\n", block(&run))));
            imports.push(format!("\"{MODULE}/{caller}\""));
            runs.push(vec![format!("{caller}.Run()")]);
        }
    }
    let body = if any_has(Feature::GO_CONCURRENT) { concurrently(runs) } else { runs.concat() };
    sources.insert(0, file("main", &imports, &format!("{declarations}func main() {}\n", block(&body))));
    sources.push(Source::new("go.mod", format!("module {MODULE}\n\ngo 1.18\n")));
    sources
}

struct Sides {
    checkers: String,
    callers: String,
    /// The statements that run every caller.
    run: Vec<String>,
}

fn sides(dialect: &Go, signatures: &[Signature<Type>], alone: bool) -> Sides {
    let mut declarations = Declarations::default();
    let (mut checkers, mut callers, mut run) = (String::new(), String::new(), Vec::new());
    for signature in signatures.iter().map(with_defined_receiver) {
        let function = Function::new(&signature, alone, &mut declarations);
        checkers += &checker::definition(&function, dialect.pragma.as_deref());
        let (name, statements) = (&function.name, call::statements(&function));
        if alone {
            run = [statements, vec![format!("fmt.Println({DONE:?})")]].concat();
        } else {
            callers += &format!("func call{name}() {}\n\n", block(&statements));
            run.push(format!("Try({name:?}, call{name})"));
        }
    }
    Sides { checkers: declarations.text + &checkers, callers, run }
}

/// Every line of a correct run is the same, so their order cannot show.
fn concurrently(runs: Vec<Vec<String>>) -> Vec<String> {
    let waits = vec!["<-finished".to_owned(); runs.len()];
    let started =
        |run| format!("go func() {}()", block(&[run, vec!["finished <- true".to_owned()]].concat()));
    [vec!["finished := make(chan bool)".to_owned()], runs.into_iter().map(started).collect(), waits].concat()
}

fn file(package: &str, own_imports: &[String], body: &str) -> Source {
    let used =
        ["fmt", "reflect", "runtime"].into_iter().filter(|library| body.contains(&format!("{library}.")));
    let imports = used.map(|library| format!("{library:?}")).chain(own_imports.iter().cloned());
    let imports: String = imports.map(|import| format!("import {import}\n")).collect();
    let gap = if imports.is_empty() { "" } else { "\n" };
    let name = if package == "main" { "main.go".to_owned() } else { format!("{package}/{package}.go") };
    Source::new(name, format!("package {package}\n\n{imports}{gap}{}\n", body.trim_end()))
}
