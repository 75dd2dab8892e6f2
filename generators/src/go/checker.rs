//! Writes the function that verifies its parameters and returns known results.

use super::function::{Function, block, commas};
use super::spelling::Spelled;
use crate::Feature;

pub fn definition(function: &Function<'_>, pragma: Option<&str>) -> String {
    let mut text = String::new();
    if !function.has(Feature::GO_INLINE) {
        text += "//go:noinline\n";
    }
    if let Some(pragma) = pragma.filter(|_| function.has(Feature::GO_PRAGMA)) {
        text += &format!("//go:{}\n", pragma.replace(char::is_control, " "));
    }
    let receiver = function.receiver().map_or(String::new(), |Spelled { name, ty, .. }| {
        if function.has(Feature::GO_POINTER_METHOD) {
            format!("(this *{ty}) ")
        } else {
            format!("({name} {ty}) ")
        }
    });
    let names_results = function.results.iter().any(is_assigned);
    let prototype = function.prototype("depth int", |value, ty| {
        let ty = if value.has(Feature::GO_GENERIC) { &type_parameter(value) } else { ty };
        if is_result(value) && !names_results {
            ty.to_owned()
        } else {
            format!("{} {ty}", declared_name(value))
        }
    });
    let type_parameters = function.brackets(|value| format!("{} interface{{}}", type_parameter(value)));
    let body = [opening(function), work(function), ending(function)].concat();
    format!("{text}func {receiver}{}{type_parameters}{prototype} {}\n\n", function.name, block(&body))
}

fn is_result(value: &Spelled<'_>) -> bool {
    value.value.role == Feature::GO_RESULT
}

fn is_addressed(value: &Spelled<'_>) -> bool {
    value.has(Feature::GO_ADDRESS_TAKEN) || value.has(Feature::GO_ESCAPE)
}

/// Whether a result gets its value by assignment, and not in the `return` statement.
fn is_assigned(result: &Spelled<'_>) -> bool {
    is_addressed(result) || result.has(Feature::GO_CAPTURE) || result.has(Feature::GO_GENERIC)
}

fn type_parameter(value: &Spelled<'_>) -> String {
    value.name.to_uppercase()
}

fn declared_name(value: &Spelled<'_>) -> String {
    if value.has(Feature::GO_BLANK_PARAMETER) {
        "_".to_owned()
    } else if value.has(Feature::GO_GENERIC) && !is_result(value) {
        format!("{}any", value.name)
    } else {
        value.name.clone()
    }
}

fn place(value: &Spelled<'_>) -> String {
    if is_addressed(value) { format!("(*{}at)", value.name) } else { value.name.clone() }
}

/// Gives each value its plain name and its pointer, and then disturbs the stack and the heap.
fn opening(function: &Function<'_>) -> Vec<String> {
    let mut statements = Vec::new();
    if let Some(Spelled { name, .. }) =
        function.receiver().filter(|_| function.has(Feature::GO_POINTER_METHOD))
    {
        statements.push(format!("{name} := *this\n_ = {name}"));
    }
    for value in function.values().filter(|value| !value.has(Feature::GO_BLANK_PARAMETER)) {
        let Spelled { name, ty, .. } = value;
        if value.has(Feature::GO_GENERIC) && !is_result(value) {
            statements.push(format!("{name}, _ := interface{{}}({name}any).({ty})\n_ = {name}"));
        }
        if value.has(Feature::GO_ESCAPE) {
            statements.push(format!("{name}at := &{name}\nKeep({name}at)"));
        } else if value.has(Feature::GO_ADDRESS_TAKEN) {
            statements.push(format!("{name}at := &{name}\n_ = {name}at"));
        }
    }
    if function.has(Feature::GO_STACK_GROWTH) {
        // The large frame makes the prologue grow the stack, while arguments are still in registers.
        statements.push("var pad [1 << 16]byte\nGrow(pad[:], 2)".to_owned());
    }
    statements.extend(function.has(Feature::GO_COLLECTION).then(|| "runtime.GC()".to_owned()));
    statements
}

/// Checks the parameters and assigns the results, in a closure if `defer` or `go` runs one.
fn work(function: &Function<'_>) -> Vec<String> {
    let has_closure = function.has(Feature::GO_DEFER) || function.has(Feature::GO_GO);
    let is_passed_on = |argument: &Spelled<'_>| {
        has_closure && !argument.has(Feature::GO_CAPTURE) && !argument.has(Feature::GO_BLANK_PARAMETER)
    };
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for argument in &function.arguments {
        let whole = if is_passed_on(argument) { argument.name.clone() } else { place(argument) };
        inside.extend(argument.checks(&function.name, &whole));
    }
    for result in function.results.iter().filter(|result| is_assigned(result)) {
        let assignment = if result.has(Feature::GO_GENERIC) {
            format!(
                "{}, _ = interface{{}}({}).({})",
                place(result),
                result.typed_source,
                type_parameter(result)
            )
        } else {
            format!("{} = {}", place(result), result.source)
        };
        if result.has(Feature::GO_CAPTURE) { &mut inside } else { &mut outside }.push(assignment);
    }

    let passed_on = || function.arguments.iter().filter(|argument| is_passed_on(argument));
    let parameters = commas(passed_on().map(|argument| format!("{} {}", argument.name, argument.ty)));
    let places = commas(passed_on().map(place));
    if function.has(Feature::GO_GO) {
        let names = commas(passed_on().map(|argument| argument.name.clone()));
        let arguments = if function.has(Feature::GO_DEFER) { &names } else { &places };
        inside.push("done <- true".to_owned());
        inside = vec![format!(
            "done := make(chan bool)\ngo func({parameters}) {}({arguments})\n<-done",
            block(&inside)
        )];
    }
    if function.has(Feature::GO_DEFER) {
        inside = vec![format!("defer func({parameters}) {}({places})", block(&inside))];
    }
    [inside, outside].concat()
}

fn ending(function: &Function<'_>) -> Vec<String> {
    let mut statements = Vec::new();
    let returns = !function.results.is_empty();
    if function.has(Feature::GO_RECURSION) {
        let forwarded = |(argument, is_spread): (&Spelled<'_>, bool)| {
            let ty = if argument.has(Feature::GO_GENERIC) { &type_parameter(argument) } else { &argument.ty };
            let is_blank = argument.has(Feature::GO_BLANK_PARAMETER);
            (if is_blank { format!("*new({ty})") } else { declared_name(argument) })
                + if is_spread { "..." } else { "" }
        };
        let call = format!(
            "{}{}{}{}({})",
            if returns { "return " } else { "" },
            function.receiver().map_or(String::new(), |receiver| format!("{}.", receiver.name)),
            function.name,
            function.brackets(type_parameter),
            function.list("depth-1", function.parameters().map(forwarded)),
        );
        statements.push(format!("if depth > 0 {}", block(&[call])));
    }
    let returned =
        |result: &Spelled<'_>| if is_assigned(result) { &result.name } else { &result.source }.clone();
    statements.extend(returns.then(|| format!("return {}", commas(function.results.iter().map(returned)))));
    statements
}
