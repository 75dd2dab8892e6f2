//! Writes one signature's caller and checker.

use std::cell::RefCell;

use super::dialect::{C, Signature, Value};
use super::leaves::{Filler, Leaf, Shown};
use crate::Feature;
use crate::abi::Pattern;
use crate::c::print::Printer;
use crate::c::tree::Unit;
use crate::c::types::{self, Kind, Type};

/// One value, ready to be written down.
struct Spelled<'a> {
    value: &'a Value,
    /// Such as `p2`: a letter for the role, and the position.
    name: String,
    ty: Type,
    leaves: Vec<Leaf>,
}

/// Declarations come first, as C89 has it.
#[derive(Default)]
pub struct Body {
    declarations: Vec<String>,
    pub statements: Vec<String>,
}

impl Body {
    pub fn block(&self) -> String {
        let mut text = "{\n".to_owned();
        for line in self.declarations.iter().chain(&self.statements) {
            text.extend(["    ", line, "\n"]);
        }
        text + "}\n"
    }
}

/// The types of a case, and the printer that spells them and collects their definitions.
pub struct Types<'unit> {
    pub unit: &'unit Unit,
    pub printer: RefCell<Printer<'unit>>,
}

pub struct Function<'a, 'unit> {
    dialect: &'a C,
    types: &'a Types<'unit>,
    signature: &'a Signature,
    pub name: String,
    values: Vec<Spelled<'a>>,
}

impl<'a, 'unit> Function<'a, 'unit> {
    /// `lowered` are the types of the signature's values.
    pub fn new(
        dialect: &'a C,
        types: &'a Types<'unit>,
        signature: &'a Signature,
        lowered: Vec<Type>,
        alone: bool,
    ) -> Self {
        let mut pattern = Pattern::new(signature.salt);
        let spell = |(at, (value, ty)): (usize, (&'a Value, Type))| {
            let letter = match value.role {
                Feature::ABI_RESULT => 'r',
                Feature::ABI_GLOBAL => 'g',
                Feature::ABI_LIVE => 'v',
                _ => 'p',
            };
            let top_bit = value.has(Feature::ABI_TOP_BIT);
            let field_name = &|record, position| types.printer.borrow().field_name(record, position);
            let leaves = Filler { layouts: types.unit.layouts(), field_name, pattern: &mut pattern, top_bit }
                .leaves(&ty, "");
            Spelled { value, name: format!("{letter}{at}"), ty, leaves }
        };
        let values = signature.values.iter().zip(lowered).enumerate().map(spell).collect();
        Self { dialect, types, signature, name: signature.name("f", alone), values }
    }

    fn in_role(&self, role: Feature) -> impl DoubleEndedIterator<Item = &Spelled<'a>> {
        self.values.iter().filter(move |spelled| spelled.value.role == role)
    }

    fn result(&self) -> Option<&Spelled<'a>> {
        self.in_role(Feature::ABI_RESULT).next()
    }

    fn result_type(&self) -> Type {
        self.result().map_or(Type::VOID, |result| result.ty.clone())
    }

    fn declare(&self, ty: &Type, name: &str) -> String {
        self.types.printer.borrow_mut().declare(ty, name)
    }

    fn global_name(&self, global: &Spelled<'_>) -> String {
        format!("{}_{}", self.name, global.name)
    }

    /// The named parameters, and then `last`.
    fn head(&self, name: &str, last: Option<String>) -> String {
        let named =
            self.in_role(Feature::ABI_ARGUMENT).map(|argument| self.declare(&argument.ty, &argument.name));
        let list = named.chain(last).collect::<Vec<_>>().join(", ");
        self.declare(
            &self.result_type(),
            &format!("{name}({})", if list.is_empty() { "void" } else { &list }),
        )
    }

    /// A call that passes the named parameters on, and then `last`.
    fn forward(&self, callee: &str, last: Option<&str>) -> String {
        let named = self.in_role(Feature::ABI_ARGUMENT).map(|argument| argument.name.as_str());
        format!("{callee}({})", named.chain(last).collect::<Vec<_>>().join(", "))
    }

    fn checker_head(&self) -> String {
        let last = if self.signature.has(Feature::ABI_VA_LIST) {
            Some("va_list list".to_owned())
        } else if self.signature.has(Feature::ABI_CALLBACK) {
            let params = self.in_role(Feature::ABI_ARGUMENT).map(|argument| argument.ty.clone()).collect();
            let callback = types::Signature { result: self.result_type(), params, variadic: false };
            Some(self.declare(&Type::from(Kind::Function(callback.into())).pointer(), "back"))
        } else {
            self.signature.has(Feature::VARARGS).then(|| "...".to_owned())
        };
        self.head(&self.name, last)
    }

    fn start_list(&self, body: &mut Body) {
        let last_named =
            self.in_role(Feature::ABI_ARGUMENT).next_back().map_or("", |argument| &argument.name);
        body.declarations.push("va_list list;".to_owned());
        body.statements.push(format!("va_start(list, {last_named});"));
    }

    /// An expression that has the value, after what `body` needs for it.
    fn produce(&self, spelled: &Spelled<'_>, body: &mut Body) -> String {
        let name = &spelled.name;
        match (&spelled.leaves[..], spelled.ty.as_int()) {
            ([leaf], Some(int)) if spelled.value.has(Feature::ABI_TRUNCATION) => {
                let all = u64::MAX >> (64 - self.dialect.target.long_size * 8);
                let (upper, lower) = ((0xa5a5_a5a5_a5a5_a5a5 << int.bits) & all, (1_u64 << int.bits) - 1);
                let literal = &leaf.literal;
                body.declarations.push(format!(
                    "static volatile unsigned long {name} = {upper:#x}UL | ({literal} & {lower:#x}UL);"
                ));
                format!("({}){name}", self.declare(&spelled.ty, ""))
            }
            ([leaf], _) if leaf.is_whole() => leaf.literal.clone(),
            _ => {
                // Assignments, since a fault in an initializer would pass for one in the call.
                body.declarations.push(format!("static {};", self.declare(&spelled.ty, name)));
                assign(spelled, name, body);
                name.clone()
            }
        }
    }

    fn check(&self, spelled: &Spelled<'_>, whole: &str, occasion: &str, body: &mut Body) {
        for leaf in spelled.leaves.iter().filter(|_| spelled.value.checked) {
            let (actual, literal) = (leaf.of(whole), &leaf.literal);
            let complaint =
                format!("{}: {}{occasion}: expected {literal}", self.name, leaf.label(&spelled.name));
            body.statements
                .push(format!("if ({actual} != {literal}) {}", self.report(&complaint, &actual, leaf.shown)));
        }
    }

    fn report(&self, complaint: &str, actual: &str, shown: Shown) -> String {
        let long_bits = self.dialect.target.long_size * 8;
        let (format, arguments) = match shown {
            _ if self.dialect.freestanding => return format!("wrong(\"{complaint}\", (long){actual});"),
            Shown::Float => ("%.3f", format!("(double){actual}")),
            Shown::Pointer => ("%p", actual.to_owned()),
            Shown::Int(int) if int.bits > 64 => {
                ("%#llx %#llx", format!("(unsigned long long)({actual} >> 64), (unsigned long long){actual}"))
            }
            Shown::Int(int) => match (int.signed, int.bits > long_bits) {
                (true, false) => ("%ld", format!("(long){actual}")),
                (true, true) => ("%lld", format!("(long long){actual}")),
                (false, false) => ("%#lx", format!("(unsigned long){actual}")),
                (false, true) => ("%#llx", format!("(unsigned long long){actual}")),
            },
        };
        format!("printf(\"{complaint}, got {format}\\n\", {arguments});")
    }

    /// Both sides hold these, so that each wants the registers that the other must preserve.
    fn load_live_values(&self, body: &mut Body) {
        for Spelled { name, ty, leaves, .. } in self.in_role(Feature::ABI_LIVE) {
            let literal = leaves.first().map_or("", |leaf| &leaf.literal);
            body.declarations.push(format!("static volatile {}_source = {literal};", self.declare(ty, name)));
            body.declarations.push(format!("{} = {name}_source;", self.declare(ty, name)));
        }
    }

    fn check_all(&self, role: Feature, body: &mut Body) {
        self.in_role(role).for_each(|spelled| self.check(spelled, &spelled.name, "", body));
    }

    fn check_stack_alignment(&self, body: &mut Body) {
        body.declarations.push("char aligned __attribute__((aligned(16)));".to_owned());
        body.declarations.push("char *volatile address = &aligned;".to_owned());
        let offset = types::Int::size_t(&self.dialect.target);
        let remainder = format!("(({})address % 16)", self.declare(&offset.into(), ""));
        let complaint = format!("{}: stack misalignment: expected 0", self.name);
        body.statements
            .push(format!("if {remainder} {}", self.report(&complaint, &remainder, Shown::Int(offset))));
    }

    fn overwritten(&self) -> impl Iterator<Item = &Spelled<'a>> {
        self.values.iter().filter(|spelled| spelled.value.has(Feature::ABI_OVERWRITE))
    }

    /// How the innermost callee ends: it spoils its copies, and returns.
    fn finish(&self, body: &mut Body) {
        body.declarations.extend(self.overwritten().next().map(|_| "unsigned at;".to_owned()));
        for Spelled { name, .. } in self.overwritten() {
            body.statements
                .push(format!("for (at = 0; at < sizeof {name}; at++) ((volatile char *)&{name})[at] = 0;"));
        }
        if let Some(result) = self.result() {
            let value = self.produce(result, body);
            body.statements.push(format!("return {value};"));
        }
    }

    /// What checker.c holds for this signature.
    pub fn checker(&self) -> String {
        let mut body = Body::default();
        let starts_list = self.signature.has(Feature::VARARGS) && !self.signature.has(Feature::ABI_VA_LIST);
        self.load_live_values(&mut body);
        if self.signature.has(Feature::ABI_STACK_ALIGNMENT) {
            self.check_stack_alignment(&mut body);
        }
        if starts_list {
            self.start_list(&mut body);
        }
        for Spelled { name, ty, .. } in self.in_role(Feature::ABI_VARIADIC_ARGUMENT) {
            body.declarations.push(format!("{};", self.declare(ty, name)));
            body.statements.push(format!("{name} = va_arg(list, {});", self.declare(ty, "")));
        }
        body.statements.extend(starts_list.then(|| "va_end(list);".to_owned()));
        for role in [Feature::ABI_ARGUMENT, Feature::ABI_VARIADIC_ARGUMENT, Feature::ABI_LIVE] {
            self.check_all(role, &mut body);
        }
        let mut text = String::new();
        for global in self.in_role(Feature::ABI_GLOBAL) {
            text += &format!("{};\n", self.declare(&global.ty, &self.global_name(global)));
            self.check(global, &self.global_name(global), "", &mut body);
        }
        if self.signature.has(Feature::ABI_CALLBACK) {
            let keyword = if self.result().is_some() { "return " } else { "" };
            body.statements.push(format!("{keyword}{};", self.forward("back", None)));
        } else {
            self.finish(&mut body);
        }
        format!("{text}{} {}", self.checker_head(), body.block())
    }

    /// What caller.c holds before the call, and the body that makes it.
    pub fn caller(&self) -> (String, Body) {
        let (mut text, mut body) = (format!("{};\n", self.checker_head()), Body::default());
        self.load_live_values(&mut body);
        for global in self.in_role(Feature::ABI_GLOBAL) {
            text += &format!("extern {};\n", self.declare(&global.ty, &self.global_name(global)));
            assign(global, &self.global_name(global), &mut body);
        }
        let passed = self.in_role(Feature::ABI_ARGUMENT).chain(self.in_role(Feature::ABI_VARIADIC_ARGUMENT));
        let mut arguments: Vec<_> = passed.map(|argument| self.produce(argument, &mut body)).collect();
        let mut callee = self.name.clone();
        if self.signature.has(Feature::ABI_CALLBACK) {
            let (name, mut back) = (format!("{}_back", self.name), Body::default());
            self.check_all(Feature::ABI_ARGUMENT, &mut back);
            self.finish(&mut back);
            text += &format!("static {} {}", self.head(&name, None), back.block());
            arguments.push(name);
        }
        if self.signature.has(Feature::ABI_VA_LIST) {
            let mut start = Body::default();
            self.start_list(&mut start);
            self.call(&self.forward(&self.name, Some("list")), &mut start);
            start.statements.push("va_end(list);".to_owned());
            start.statements.extend(self.result().map(|result| format!("return {};", result.name)));
            callee += "_start";
            text += &format!("static {} {}", self.head(&callee, Some("...".to_owned())), start.block());
        }
        self.call(&format!("{callee}({})", arguments.join(", ")), &mut body);
        self.check_all(Feature::ABI_RESULT, &mut body);
        self.check_all(Feature::ABI_LIVE, &mut body);
        self.overwritten()
            .for_each(|argument| self.check(argument, &argument.name, " after the call", &mut body));
        (text, body)
    }

    fn call(&self, call: &str, body: &mut Body) {
        let Some(Spelled { name, ty, .. }) = self.result() else {
            return body.statements.push(format!("{call};"));
        };
        body.declarations.push(format!("{};", self.declare(ty, name)));
        body.statements.push(format!("{name} = {call};"));
    }
}

fn assign(spelled: &Spelled<'_>, whole: &str, body: &mut Body) {
    body.statements
        .extend(spelled.leaves.iter().map(|leaf| format!("{} = {};", leaf.of(whole), leaf.literal)));
}
