//! Passes that remove and inline functions, their parameters and their results.

use std::ops::Range;

use super::uses::{comma_and, delete_declarations, delete_item, delete_statement, erase_use, substitute};
use crate::source::edit::Edit;
use crate::source::lexer::Kind;
use crate::source::splice::Piece;
use crate::source::symbols::{Role, Symbol, Symbols, declaration, declarator};
use crate::source::syntax::Node;

/// With more calls than this, the values that matter are not known yet.
const MOST_CALLS_REPLACED: usize = 8;

/// Functions, and Go's methods.
fn functions(symbols: &Symbols) -> impl Iterator<Item = Symbol<'_>> {
    let all = symbols.all(&[Role::Function, Role::Member]);
    all.filter(|symbol| symbol.role() == Role::Function || symbol.definition().is_some())
}

fn calls(function: Symbol<'_>) -> impl Iterator<Item = Node<'_>> {
    function.uses().filter_map(|name| {
        let callee = name.within(&["selector_expression"]).unwrap_or(name);
        callee.within(&["call_expression"])
    })
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children)
}

/// A node for each parameter of one declaration. In Go's `a, b int`, those are the names.
fn parameters_at(name: Node<'_>) -> Vec<Node<'_>> {
    let declared =
        name.parent().and_then(|owner| owner.child("parameters")).into_iter().flat_map(Node::children);
    let split = |parameter| match Node::fields(parameter, "name").nth(1) {
        Some(_) => parameter.fields("name").collect(),
        None => vec![parameter],
    };
    declared.flat_map(split).collect()
}

fn parameter_symbol<'a>(symbols: &'a Symbols, parameter: Node<'a>) -> Option<Symbol<'a>> {
    let names =
        std::iter::once(parameter).chain(parameter.descendants()).filter(|node| node.is(&["identifier"]));
    names.filter_map(|name| symbols.named_by(name)).find(|symbol| symbol.role() == Role::Parameter)
}

fn defined_parameters(function: Symbol<'_>) -> Vec<Node<'_>> {
    let defining = function.declarations().find(|name| declaration(*name) == function.definition());
    parameters_at(defining.unwrap_or(function.name()))
}

/// What each call passes for a parameter.
pub fn arguments_for<'a>(symbols: &'a Symbols, parameter: Symbol<'a>) -> Vec<Node<'a>> {
    let own = declaration(parameter.name()).filter(|_| parameter.role() == Role::Parameter);
    let list = own.and_then(Node::parent);
    let position = list.and_then(|list| list.children().position(|child| Some(child) == own));
    let function = list.and_then(|list| symbols.named_by(list.parent()?.child("declarator")?));
    let passed = |(function, position)| calls(function).filter_map(move |call| arguments(call).nth(position));
    function.zip(position).into_iter().flat_map(passed).collect()
}

pub fn with_calls(symbols: &Symbols) -> Vec<Edit> {
    let erase = |function: Symbol<'_>| {
        delete_declarations(function).and_all(function.uses().map(|name| erase_use(name, "0")))
    };
    functions(symbols)
        .filter(|function| !function.is_entry() && function.uses().len() > 0)
        .map(erase)
        .collect()
}

/// Removes a parameter with its arguments. Its uses get zero, or else it becomes a local variable.
pub fn parameters(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for function in functions(symbols) {
        let declared: Vec<Vec<Node<'_>>> = function.declarations().map(parameters_at).collect();
        let passed: Vec<Vec<Node<'_>>> = calls(function).map(|call| arguments(call).collect()).collect();
        let parameters = defined_parameters(function);
        let used = |parameter: &Node<'_>| {
            parameter_symbol(symbols, symbols.tree.node(parameter.index)).filter(|it| it.uses().len() > 0)
        };
        let removal = |positions: Range<usize>| -> Edit {
            let declarations = declared.iter().map(|list| drop_parameters(list, positions.clone()));
            let arguments =
                passed.iter().flat_map(|list| list.iter().take(positions.end).skip(positions.start));
            declarations.chain(arguments.map(|argument| delete_item(*argument))).collect()
        };
        let zeroed = |positions: Range<usize>| {
            let uses = parameters[positions.clone()].iter().filter_map(used).flat_map(Symbol::uses);
            removal(positions.clone()).and_all(uses.map(|name| erase_use(name, "0")))
        };
        edits.extend((parameters.len() > 1).then(|| zeroed(0..parameters.len())));
        let body = function.definition().and_then(|definition| definition.child("body"));
        for (position, parameter) in parameters.iter().enumerate() {
            edits.push(zeroed(position..position + 1).claiming(parameter.index));
            let argument = passed.first().and_then(|list| list.get(position));
            if let Some((body, argument)) = used(parameter).and(body).zip(argument) {
                let start = body.inside().start;
                let local = Edit::rewrite(start..start, local_for(*parameter, *argument));
                edits.push(local.and(removal(position..position + 1)).claiming(parameter.index));
            }
        }
    }
    edits
}

/// A C function stays a prototype when its last parameter goes; `void` is a further edit.
fn drop_parameters(list: &[Node<'_>], positions: Range<usize>) -> Edit {
    let dropped = list.get(positions).unwrap_or_default();
    if let [first, .., last] | [first @ last] = dropped
        && dropped.len() == list.len()
        && !first.tree.is_go()
        && first.text().slice(first.span()) != b"void"
    {
        return Edit::replace(first.start()..last.end(), "void");
    }
    let drop = |item: &Node<'_>| {
        if item.field() == "name" { Edit::delete(comma_and(*item)) } else { delete_item(*item) }
    };
    dropped.iter().map(drop).collect()
}

fn local_for(parameter: Node<'_>, argument: Node<'_>) -> Vec<Piece> {
    let (opening, closing) = if parameter.tree.is_go() { ("\nvar ", "\n") } else { (" ", ";") };
    vec![opening.into(), parameter.span().into(), " = ".into(), argument.span().into(), closing.into()]
}

fn returns(definition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    definition
        .descendants()
        .filter(move |node| node.is(&["return_statement"]) && node.function() == Some(definition))
}

/// Makes a function return nothing. `main` keeps its type, and returns zero by itself.
pub fn results(symbols: &Symbols) -> Vec<Edit> {
    let void = |name: Node<'_>| {
        let owner = declaration(name)?;
        if name.tree.is_go() {
            return Some(Edit::delete(owner.child("result")?.span()));
        }
        let specifier = owner.child("type").filter(|specifier| specifier.end() <= name.start())?;
        let is_void = specifier.first_token() == "void" && declarator(name).start() == name.start();
        (!is_void).then(|| Edit::replace(specifier.start()..name.start(), "void"))
    };
    let drop_value = |statement: Node<'_>| {
        let value = statement.only_child()?;
        let is_last = statement.function()?.end() == statement.end() + 1;
        Some(match is_last {
            true if statement.tree.is_go() || value.span().len() == 1 => delete_statement(statement),
            true => Edit::delete(statement.start()..value.start()),
            false => Edit::delete(value.span()),
        })
    };
    let without_result = |function: Symbol<'_>| {
        let definition = function.definition()?;
        if function.is_entry() {
            return returns(definition).last().map(delete_statement);
        }
        let types: Edit = function.declarations().map(void).collect::<Option<_>>()?;
        let early_calls = calls(function).filter_map(call_beforehand);
        Some(types.and_all(returns(definition).filter_map(drop_value)).and_all(early_calls))
    };
    functions(symbols).filter_map(without_result).collect()
}

/// Moves a call whose value is used to a statement of its own, and leaves zero in its place.
fn call_beforehand(call: Node<'_>) -> Option<Edit> {
    let statement = call.statement().filter(|_| call.within(&["expression_statement"]).is_none())?;
    let ending = if call.tree.is_go() { "\n" } else { ";" };
    let moved = Edit::rewrite(statement.start()..statement.start(), [call.span().into(), ending.into()]);
    Some(moved.and(Edit::replace(call.span(), "0")))
}

/// Puts the body of a function that is called once before the statement that calls it.
pub fn inline(symbols: &Symbols) -> Vec<Edit> {
    let inlined = |function: Symbol<'_>| {
        let definition = function.definition().filter(|_| function.uses().len() == 1)?;
        let call = calls(function).next().filter(|call| !definition.contains(*call))?;
        let (body, statement) = (definition.child("body")?, call.statement()?);
        let last = returns(definition).last().filter(|last| last.end() + 1 == body.end());
        let value = last.and_then(Node::only_child).map(|value| match value.kind() {
            "expression_list" => value.only_child().unwrap_or(value),
            _ => value,
        });
        let parameters = defined_parameters(function).into_iter().zip(arguments(call));
        let mut pieces: Vec<Piece> =
            parameters.flat_map(|(parameter, argument)| local_for(parameter, argument)).collect();
        pieces
            .extend([(body.inside().start..last.map_or(body.inside().end, Node::start)).into(), "\n".into()]);
        let result = match value {
            Some(value) => substitute(call, value),
            None => delete_statement(call.within(&["expression_statement"])?),
        };
        Some(
            delete_declarations(function)
                .and(Edit::rewrite(statement.start()..statement.start(), pieces))
                .and(result),
        )
    };
    functions(symbols).filter_map(inlined).collect()
}

/// Prints what is passed to a function of some header, such as one that feeds a checksum, in
/// place of that call and all the later ones like it. The header may then go.
pub fn print_directly(symbols: &Symbols) -> Vec<Edit> {
    let is_foreign = |call: &Node<'_>| {
        let callee = call.child("function").filter(|callee| callee.is(&["identifier"]));
        call.within(&["expression_statement"]).is_some()
            && callee.is_some_and(|name| symbols.named_by(name).is_none() && name.first_token() != "printf")
    };
    let foreign: Vec<Node<'_>> = symbols.tree.all(&["call_expression"]).filter(is_foreign).collect();
    if symbols.tree.is_go() || foreign.len() > MOST_CALLS_REPLACED {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for call in &foreign {
        let others = || {
            foreign
                .iter()
                .filter(|other| *other != call)
                .filter_map(|other| other.parent())
                .map(delete_statement)
        };
        let Some(value) = arguments(*call)
            .find(|value| value.span().len() > 1 || value.text().is(value.start(), Kind::Word))
        else {
            continue;
        };
        edits.extend([PRINT_INT, PRINT_WIDE].map(|opening| print(*call, value, opening).and_all(others())));
    }
    // A format and its arguments can only change together.
    for call in symbols.tree.all(&["call_expression"]).filter(|call| call.first_token() == "printf") {
        for value in arguments(call).skip(1) {
            let value = value.child("value").filter(|_| value.is(&["cast_expression"])).unwrap_or(value);
            edits.push(print(call, value, PRINT_INT));
        }
    }
    edits
}

const PRINT_INT: &str = "printf(\"%d\\n\", ";
const PRINT_WIDE: &str = "printf(\"%lld\\n\", (long long)";

fn print(call: Node<'_>, value: Node<'_>, opening: &str) -> Edit {
    Edit::replace(call.start()..value.start(), opening).and(Edit::replace(value.end()..call.end(), ")"))
}
