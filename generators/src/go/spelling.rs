//! Spells Go types, their values, and the checks on them.

use std::collections::HashMap;

use super::types::{Class, Scalar, Type, Wrapper};
use crate::Feature;
use crate::abi::{Pattern, Value};

/// The types and variables that a checker package declares for its functions.
#[derive(Default)]
pub struct Declarations {
    pub text: String,
    /// Whether the structs now being spelled are aliases, and not defined types.
    as_aliases: bool,
    type_names: HashMap<String, String>,
}

impl Declarations {
    pub fn spell(&mut self, ty: &Type) -> String {
        match ty {
            Type::Scalar(scalar) => scalar.name.to_owned(),
            Type::Map(pair) => format!("map[{}]{}", self.spell(&pair[0]), self.spell(&pair[1])),
            Type::Struct(fields) if fields.is_empty() => "struct{}".to_owned(),
            Type::Struct(fields) => {
                let mut body = String::new();
                for (at, field) in fields.iter().enumerate() {
                    let name = if field.blank { "_ ".to_owned() } else { format!("M{at}") };
                    body += &format!("\t{name} {}\n", self.spell(&field.ty));
                }
                // A blank field belongs to its package, so both sides must use the one declaration.
                self.declare(format!("{}struct {{\n{body}}}", if self.as_aliases { "= " } else { "" }))
            }
            Type::Wrapped(Wrapper::Interface, _) => "interface{}".to_owned(),
            Type::Wrapped(wrapper, inner) => {
                let inner = self.spell(inner);
                match wrapper {
                    Wrapper::Pointer => format!("*{inner}"),
                    Wrapper::Array(length) => format!("[{length}]{inner}"),
                    Wrapper::Slice(_) => format!("[]{inner}"),
                    Wrapper::Channel(_) => format!("chan {inner}"),
                    Wrapper::Func => format!("func() {inner}"),
                    Wrapper::Defined | Wrapper::Interface => self.declare(inner),
                }
            }
        }
    }

    fn declare(&mut self, definition: String) -> String {
        let name = format!("T{}", self.type_names.len());
        let declare = |definition: &String| {
            self.text += &format!("type {name} {definition}\n\n");
            name
        };
        self.type_names.entry(definition).or_insert_with_key(declare).clone()
    }
}

/// Stands for the whole value in the expression that reads a leaf.
const WHOLE: &str = "$";

struct Leaf {
    expression: String,
    path: String,
    expected: String,
}

/// One value, ready to be written down.
pub struct Spelled<'a> {
    pub value: &'a Value<Type>,
    /// `p2` or `r5`.
    pub name: String,
    pub ty: String,
    /// Gives the value where the context gives the type.
    pub source: String,
    /// Gives the value anywhere.
    pub typed_source: String,
    /// For a slice written as a literal, its elements.
    pub elements: Option<Vec<String>>,
    leaves: Vec<Leaf>,
}

impl<'a> Spelled<'a> {
    pub fn new(
        function: &str,
        at: usize,
        value: &'a Value<Type>,
        pattern: &mut Pattern,
        declarations: &mut Declarations,
    ) -> Self {
        let name = format!("{}{at}", if value.role == Feature::GO_RESULT { 'r' } else { 'p' });
        declarations.as_aliases = value.has(Feature::GO_ALIAS);
        let ty = declarations.spell(&value.ty);
        let mut filler = Filler { value, pattern, declarations, leaves: Vec::new(), elements: Vec::new() };
        let mut source = filler.literal(&value.ty, WHOLE, "");
        let mut typed_source = filler.typed(&value.ty, &source);
        let Filler { leaves, elements, .. } = filler;
        let mut elements = Some(elements);
        if value.has(Feature::GO_GLOBAL) {
            let variable = format!("{function}{name}");
            declarations.text += &format!("var {variable} {ty} = {source}\n\n");
            (source, typed_source, elements) = (variable.clone(), variable, None);
        }
        Self { value, name, ty, source, typed_source, elements, leaves }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.value.has(feature)
    }

    /// The statements that verify the value, which `whole` reads.
    pub fn checks(&self, function: &str, whole: &str) -> Vec<String> {
        let label = format!("{function}: {}", self.name);
        let unless_equal = |expression: &str, path: &str, expected: &str, operand: &str| {
            let complaint = format!("{label}{path}: expected {expected}");
            format!("if {expression} != {operand} {{\n\tWrong({complaint:?}, {expression})\n}}")
        };
        let of_leaf = |leaf: &Leaf| {
            unless_equal(&leaf.expression.replace(WHOLE, whole), &leaf.path, &leaf.expected, &leaf.expected)
        };
        let expected = &self.typed_source;
        if !self.value.checked {
            Vec::new()
        } else if self.has(Feature::GO_REFLECT_COMPARE) {
            vec![format!("Same({label:?}, {whole}, {expected})")]
        } else if self.has(Feature::GO_EQUALITY) {
            let operand =
                if self.has(Feature::GO_GLOBAL) { expected.clone() } else { format!("({expected})") };
            vec![unless_equal(whole, "", expected, &operand)]
        } else if self.has(Feature::GO_PARTLY_USED) {
            self.leaves.get(self.leaves.len() / 2).map(of_leaf).into_iter().collect()
        } else {
            self.leaves.iter().map(of_leaf).collect()
        }
    }
}

/// Writes a literal, and notes how to read each of its leaves back.
struct Filler<'a> {
    value: &'a Value<Type>,
    pattern: &'a mut Pattern,
    declarations: &'a mut Declarations,
    leaves: Vec<Leaf>,
    /// Of the array or slice finished last, which is the outermost.
    elements: Vec<String>,
}

impl Filler<'_> {
    fn leaf(&mut self, expression: &str, path: &str, expected: String) -> String {
        self.leaves.push(Leaf {
            expression: expression.into(),
            path: path.into(),
            expected: expected.clone(),
        });
        expected
    }

    fn literal(&mut self, ty: &Type, expression: &str, path: &str) -> String {
        let is_zero = self.value.has(Feature::GO_ZERO_VALUE);
        match ty {
            Type::Scalar(scalar) => {
                let text = self.scalar(scalar);
                self.leaf(expression, path, text)
            }
            Type::Struct(fields) => {
                let named = fields.iter().enumerate().filter(|(_, field)| !field.blank);
                let parts: Vec<_> = named
                    .map(|(at, field)| {
                        let part =
                            self.literal(&field.ty, &format!("{expression}.M{at}"), &format!("{path}.M{at}"));
                        format!("M{at}: {part}")
                    })
                    .collect();
                format!("{}{{{}}}", self.declarations.spell(ty), parts.join(", "))
            }
            Type::Wrapped(Wrapper::Array(length), element) => {
                self.sequence(ty, element, *length, expression, path)
            }
            Type::Wrapped(Wrapper::Defined, inner) => {
                let inner = self.literal(inner, expression, path);
                format!("{}({inner})", self.declarations.spell(ty))
            }
            _ if is_zero => self.leaf(expression, path, "nil".into()),
            Type::Map(pair) => {
                let [key_type, element] = &**pair;
                let known = self.leaves.len();
                let key = self.literal(key_type, "", "");
                self.leaves.truncate(known);
                self.leaf(&format!("len({expression})"), &format!("{path}.len"), "1".into());
                let element = self.literal(element, &format!("{expression}[{key}]"), &format!("{path}[key]"));
                format!("{}{{{key}: {element}}}", self.declarations.spell(ty))
            }
            Type::Wrapped(Wrapper::Slice(length), element) => {
                self.leaf(&format!("len({expression})"), &format!("{path}.len"), length.to_string());
                self.sequence(ty, element, *length, expression, path)
            }
            Type::Wrapped(Wrapper::Channel(capacity), _) => {
                self.leaf(&format!("cap({expression})"), &format!("{path}.cap"), capacity.to_string());
                format!("make({}, {capacity})", self.declarations.spell(ty))
            }
            Type::Wrapped(Wrapper::Pointer, target) => {
                let literal = self.literal(target, &format!("(*{expression})"), path);
                match **target {
                    Type::Struct(_) | Type::Wrapped(Wrapper::Array(_), _) => format!("&{literal}"),
                    _ => format!("&[]{}{{{literal}}}[0]", self.declarations.spell(target)),
                }
            }
            Type::Wrapped(Wrapper::Interface, held) => {
                let assertion = format!("{expression}.({})", self.declarations.spell(held));
                let literal = self.literal(held, &assertion, path);
                self.typed(held, &literal)
            }
            Type::Wrapped(Wrapper::Func, result) => {
                let literal = self.literal(result, &format!("{expression}()"), &format!("{path}()"));
                format!("{} {{ return {literal} }}", self.declarations.spell(ty))
            }
        }
    }

    fn sequence(&mut self, ty: &Type, element: &Type, length: usize, expression: &str, path: &str) -> String {
        let at_index = |at| self.literal(element, &format!("{expression}[{at}]"), &format!("{path}[{at}]"));
        self.elements = (0..length).map(at_index).collect();
        format!("{}{{{}}}", self.declarations.spell(ty), self.elements.join(", "))
    }

    fn typed(&mut self, ty: &Type, literal: &str) -> String {
        match ty {
            Type::Scalar(_) | Type::Wrapped(Wrapper::Interface, _) => {
                format!("{}({literal})", self.declarations.spell(ty))
            }
            _ if literal == "nil" => format!("({})(nil)", self.declarations.spell(ty)),
            _ => literal.to_owned(),
        }
    }

    fn scalar(&mut self, scalar: &Scalar) -> String {
        let (pattern, bits, top_bit) = (&mut *self.pattern, scalar.bits, self.value.has(Feature::GO_TOP_BIT));
        let is_zero = self.value.has(Feature::GO_ZERO_VALUE);
        match scalar.class {
            Class::Bool => (!is_zero && pattern.truth()).to_string(),
            Class::String if is_zero => "\"\"".to_owned(),
            _ if is_zero => "0".to_owned(),
            Class::String if pattern.counts() => format!("\"s{}\"", pattern.bits(8, false)),
            Class::String => {
                let bits = 8 + pattern.bits(5, false) as u32 * 4;
                format!("\"{:x}\"", pattern.bits(bits, false))
            }
            Class::Signed => pattern.signed(bits, top_bit).to_string(),
            Class::Unsigned => format!("{:#x}", pattern.bits(bits, top_bit)),
            Class::Float => pattern.float(bits, top_bit),
            Class::Complex => {
                format!("complex({}, {})", pattern.float(bits, top_bit), pattern.float(bits, top_bit))
            }
        }
    }
}
