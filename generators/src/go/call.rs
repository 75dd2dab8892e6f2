//! Writes the statements that call a checker with known arguments and verify its results.

use super::function::{Function, commas};
use super::spelling::Spelled;
use super::types::Wrapper;
use crate::Feature;

const DEPTH: &str = "2";

pub fn statements(function: &Function<'_>) -> Vec<String> {
    let mut statements = Vec::new();
    let callee = callee(function, &mut statements);
    let checks: Vec<_> =
        function.results.iter().map(|result| result.checks(&function.name, &result.name)).collect();
    let wanted = || {
        function.results.iter().zip(&checks).map(|(result, checks)| (!checks.is_empty()).then_some(result))
    };
    let wants_any = wanted().any(|result| result.is_some());

    if function.has(Feature::GO_REFLECT_CALL) {
        let arguments = function.parameters().map(|(argument, _)| reflected(argument));
        let arguments = function.list(&format!("reflect.ValueOf({DEPTH})"), arguments);
        let target = if wants_any { "out := " } else { "" };
        statements
            .push(format!("{target}{}([]reflect.Value{{{arguments}}})", reflect_call(function, &callee)));
        for (at, result) in wanted().enumerate() {
            statements.extend(
                result.map(|Spelled { name, ty, .. }| format!("{name}, _ := out[{at}].Interface().({ty})")),
            );
        }
    } else {
        let arguments = function.parameters().flat_map(|(argument, is_spread)| match &argument.elements {
            _ if !is_spread => vec![argument.source.clone()],
            Some(elements) => elements.clone(),
            None => vec![format!("{}...", argument.source)],
        });
        let names =
            commas(wanted().map(|result| result.map_or("_".to_owned(), |result| result.name.clone())));
        let targets = if wants_any { names + " := " } else { String::new() };
        statements.push(format!("{targets}{callee}({})", function.list(DEPTH, arguments)));
    }
    [statements, checks.concat()].concat()
}

/// The expression to call, after the statements that prepare it.
fn callee(function: &Function<'_>, statements: &mut Vec<String>) -> String {
    let name = &function.name;
    let prototype = || function.prototype("int", |_, ty| ty.to_owned());
    let mut callee = format!("{name}{}", function.brackets(|value| value.ty.clone()));
    if let Some(receiver) = function.receiver() {
        statements.push(format!("receiver := {}", receiver.typed_source));
        callee = format!("receiver.{name}");
        if function.has(Feature::GO_INTERFACE_CALL) {
            let address = if function.has(Feature::GO_POINTER_METHOD) { "&" } else { "" };
            // Once its address escapes, the compiler cannot turn the call into a direct one.
            statements.push(format!("var boxed interface{{ {name}{} }} = {address}receiver", prototype()));
            statements.push("Keep(&boxed)".to_owned());
            callee = format!("boxed.{name}");
        }
    }
    if function.has(Feature::GO_METHOD_VALUE) {
        statements.push(format!("bound := {callee}\nKeep(&bound)"));
        callee = "bound".to_owned();
    }
    if function.has(Feature::GO_MAKE_FUNC) {
        let made = format!("reflect.MakeFunc(reflect.TypeOf({callee}), {})", reflect_call(function, &callee));
        statements.push(format!("made := {made}.Interface().(func{})", prototype()));
        callee = "made".to_owned();
    }
    callee
}

fn reflect_call(function: &Function<'_>, callee: &str) -> String {
    format!(
        "reflect.ValueOf({callee}).{}",
        if function.has(Feature::GO_VARIADIC) { "CallSlice" } else { "Call" }
    )
}

fn reflected(argument: &Spelled<'_>) -> String {
    if argument.value.ty.is(Wrapper::Interface) {
        // `ValueOf` would give what the interface holds, and nothing at all for nil.
        format!("reflect.ValueOf([]{}{{{}}}).Index(0)", argument.ty, argument.source)
    } else {
        format!("reflect.ValueOf({})", argument.typed_source)
    }
}
