//! The features that the syntax of a C program shows, for keying a failure that has no tree.

use std::sync::Arc;

use dissent_generators::{Feature, FeatureSet, Trigger};

use super::Dialect;
use super::lexer::Kind;
use super::symbols::{Role, Symbols, declaration, declarator};
use super::syntax::{Node, Tree};
use super::text::Text;

/// What is left in a reduced C program is what its failure needs. Each construct counts together
/// with the declared types of its operands; the printing of the result does not count.
pub fn trigger(files: &[impl AsRef<[u8]>]) -> Trigger {
    let mut sites = Vec::new();
    for file in files {
        let text = Arc::new(Text::new(file.as_ref().to_vec(), Dialect::C));
        let packs = text.directives().any(|line| text.spelling(line.start + 2) == "pack");
        sites.push(flag(packs, Feature::PRAGMA_PACK));
        let symbols = Symbols::of(Tree::parse(text));
        // The types that each expression is made of, children first.
        let mut types = vec![FeatureSet::EMPTY; symbols.tree.len()];
        for node in symbols.tree.nodes().rev().filter(|node| !is_output(*node)) {
            let operands: FeatureSet = node.children().map(|child| types[child.index]).collect();
            let (own, constructs) = (own_types(&symbols, node), constructs(node));
            types[node.index] = match node.kind() {
                "field_expression" => node.child("field").map_or(own, |field| types[field.index]),
                "subscript_expression" => operands - FeatureSet::of(&[Feature::ARRAY, Feature::POINTER]),
                "parenthesized_expression" | "argument_list" => operands,
                _ => own,
            };
            sites.push(own | constructs | if constructs.is_empty() { FeatureSet::EMPTY } else { operands });
        }
    }
    Trigger::new(sites)
}

fn flag(present: bool, feature: Feature) -> FeatureSet {
    present.then_some(feature).into_iter().collect()
}

/// A call of `printf` with its format, and its prototype.
fn is_output(node: Node<'_>) -> bool {
    let call =
        node.within(&["argument_list"]).filter(|_| node.is(&["string_literal"])).and_then(Node::parent);
    let in_prototype = node.function().is_none()
        && std::iter::successors(Some(node), |inner| inner.parent())
            .take(5)
            .any(|outer| outer.is(&["function_declarator"]) && outer.first_token() == "printf");
    let call = call.unwrap_or(node);
    in_prototype || call.is(&["call_expression"]) && call.first_token() == "printf"
}

fn own_types(symbols: &Symbols, node: Node<'_>) -> FeatureSet {
    match node.kind() {
        "identifier" | "field_identifier" => {
            let symbol = symbols.named_by(node).filter(|symbol| symbol.role() != Role::Enumerator);
            symbol.map(|symbol| declared_types(symbols, symbol.name())).unwrap_or_default()
        }
        "cast_expression" | "compound_literal_expression" => node
            .child("type")
            .map(|name| {
                specified_types(symbols, name) | flag(name.child("declarator").is_some(), Feature::POINTER)
            })
            .unwrap_or_default(),
        "string_literal" => FeatureSet::of(&[Feature::STRING]),
        "number_literal" => flag(node.text().slice(node.span()).contains(&b'.'), Feature::FLOATING),
        _ => FeatureSet::EMPTY,
    }
}

fn declared_types(symbols: &Symbols, name: Node<'_>) -> FeatureSet {
    let Some(owner) = declaration(name) else { return FeatureSet::EMPTY };
    let outermost = declarator(name);
    let layers = std::iter::successors(name.parent(), |layer| layer.parent())
        .take_while(|layer| outermost.contains(*layer));
    let shape = layers.filter_map(|layer| match layer.kind() {
        "pointer_declarator" => Some(Feature::POINTER),
        "array_declarator" => Some(Feature::ARRAY),
        "function_declarator" if name.parent() != Some(layer) => Some(Feature::FUNCTION_POINTER),
        _ => None,
    });
    let has_width = name.text().spelling(outermost.end()) == ":";
    specified_types(symbols, owner) | shape.collect() | flag(has_width, Feature::BIT_FIELD)
}

/// Of a declaration or a type name, without what its declarators add.
fn specified_types(symbols: &Symbols, owner: Node<'_>) -> FeatureSet {
    let text = owner.text();
    let specifier = owner.child("type").map(|specifier| symbols.underlying(specifier));
    let qualifiers = owner
        .children()
        .take_while(|child| child.field() != "declarator")
        .filter(|child| child.is(&["type_qualifier"]));
    let before_body = |node: Node<'_>| node.span().take_while(|at| text.spelling(*at) != "{");
    let words = specifier.into_iter().chain(qualifiers).flat_map(before_body);
    words.filter(|at| text.is(*at, Kind::Word)).map(|at| type_word(text.spelling(at))).collect()
}

fn type_word(word: &str) -> FeatureSet {
    let is_unsigned = word == "unsigned" || word == "size_t" || word.starts_with("uint");
    let features: &[Feature] = match word.trim_start_matches('u') {
        "_Bool" | "bool" => &[Feature::BOOL],
        "char" | "int8_t" => &[Feature::NARROW, Feature::CHAR],
        "short" | "int16_t" => &[Feature::NARROW, Feature::SHORT],
        "long" | "int64_t" | "size_t" => &[Feature::WIDE],
        "__int128" => &[Feature::INT128],
        "float" => &[Feature::FLOATING, Feature::FLOAT],
        "double" => &[Feature::FLOATING],
        "_Complex" => &[Feature::COMPLEX],
        "struct" => &[Feature::STRUCT],
        "enum" => &[Feature::ENUM],
        "const" => &[Feature::CONST],
        "volatile" => &[Feature::VOLATILE],
        "restrict" => &[Feature::RESTRICT],
        "_Atomic" => &[Feature::ATOMIC],
        _ if word == "union" => &[Feature::UNION],
        _ => &[],
    };
    FeatureSet::of(features) | flag(is_unsigned, Feature::UNSIGNED)
}

fn constructs(node: Node<'_>) -> FeatureSet {
    let operator = node.operator();
    let features: &[Feature] = match (node.kind(), operator) {
        ("binary_expression", _) => binary_operator(operator),
        ("assignment_expression", "=")
            if node.within(&["expression_statement", "for_statement"]).is_some() =>
        {
            &[]
        }
        ("assignment_expression", "=") => &[Feature::ASSIGNMENT_VALUE],
        ("assignment_expression", _) => {
            return FeatureSet::of(binary_operator(operator.trim_end_matches('=')))
                | FeatureSet::of(&[Feature::COMPOUND_ASSIGN]);
        }
        ("unary_expression", "-") => &[Feature::NEGATE],
        ("unary_expression", "+") => &[Feature::UNARY_PLUS],
        ("unary_expression", "~") => &[Feature::COMPLEMENT],
        ("unary_expression", _) => &[Feature::NOT],
        ("pointer_expression", "&") => &[Feature::ADDRESS_OF],
        ("pointer_expression", _) | ("field_expression", "->") => &[Feature::DEREFERENCE],
        ("update_expression", _) if node.first_token() == operator => &[Feature::INCREMENT],
        ("update_expression", _) => &[Feature::INCREMENT, Feature::POSTFIX],
        ("conditional_expression", _) if node.child("consequence").is_none() => &[Feature::ELVIS],
        ("case_statement", _) if node.first_token() == "default" => &[Feature::DEFAULT],
        ("storage_class_specifier", _) if node.first_token() == "register" => &[Feature::REGISTER],
        ("compound_statement", _) if node.within(&["parenthesized_expression"]).is_some() => {
            &[Feature::STATEMENT_EXPRESSION]
        }
        ("attribute_specifier", _)
            if node.descendants().any(|word| word.first_token().contains("packed")) =>
        {
            &[Feature::PACKED]
        }
        (kind, _) => plain_construct(kind),
    };
    FeatureSet::of(features)
}

fn binary_operator(operator: &str) -> &'static [Feature] {
    match operator {
        "-" => &[Feature::SUBTRACT],
        "*" => &[Feature::MULTIPLY],
        "/" => &[Feature::DIVIDE],
        "%" => &[Feature::DIVIDE, Feature::REMAINDER],
        "&" => &[Feature::BITWISE],
        "|" => &[Feature::BITWISE, Feature::BIT_OR],
        "^" => &[Feature::BITWISE, Feature::BIT_XOR],
        "<<" => &[Feature::SHIFT],
        ">>" => &[Feature::SHIFT, Feature::SHIFT_RIGHT],
        "==" | "!=" => &[Feature::COMPARE],
        "<" | "<=" | ">" | ">=" => &[Feature::COMPARE, Feature::ORDER],
        "&&" | "||" => &[Feature::LOGICAL],
        _ => &[],
    }
}

fn plain_construct(kind: &str) -> &'static [Feature] {
    match kind {
        "conditional_expression" => &[Feature::CONDITIONAL],
        "comma_expression" => &[Feature::COMMA],
        "cast_expression" => &[Feature::CAST],
        "sizeof_expression" => &[Feature::SIZEOF],
        "alignof_expression" => &[Feature::ALIGNOF],
        "offsetof_expression" => &[Feature::OFFSETOF],
        "generic_expression" => &[Feature::GENERIC],
        "call_expression" => &[Feature::CALL],
        "compound_literal_expression" => &[Feature::COMPOUND_LITERAL],
        "initializer_list" => &[Feature::INITIALIZER_LIST],
        "initializer_pair" => &[Feature::DESIGNATOR],
        "subscript_range_designator" => &[Feature::DESIGNATOR_RANGE],
        "concatenated_string" => &[Feature::CONCATENATION],
        "char_literal" => &[Feature::CHARACTER_LITERAL],
        "variadic_parameter" => &[Feature::VARARGS],
        "alignas_qualifier" => &[Feature::ALIGNAS],
        "preproc_def" | "preproc_function_def" => &[Feature::MACRO],
        "preproc_if" => &[Feature::PREPROCESSOR_IF],
        "if_statement" => &[Feature::IF],
        "for_statement" | "while_statement" => &[Feature::LOOP],
        "do_statement" => &[Feature::LOOP, Feature::DO_WHILE],
        "switch_statement" => &[Feature::SWITCH],
        "break_statement" => &[Feature::BREAK],
        "continue_statement" => &[Feature::CONTINUE],
        "goto_statement" => &[Feature::GOTO],
        _ => &[],
    }
}
