//! One signature in words: what its checker and its caller both need to know.

use super::spelling::{Declarations, Spelled};
use super::types::{Type, Wrapper};
use crate::Feature;
use crate::abi::{Pattern, Signature};

pub struct Function<'a> {
    signature: &'a Signature<Type>,
    pub name: String,
    /// The receiver first, if there is one.
    pub arguments: Vec<Spelled<'a>>,
    pub results: Vec<Spelled<'a>>,
}

/// Only a defined type has methods.
pub fn with_defined_receiver(signature: &Signature<Type>) -> Signature<Type> {
    signature.changed(|new| {
        if let Some(receiver) = new.values.first_mut().filter(|_| signature.has(Feature::GO_METHOD))
            && !matches!(receiver.ty, Type::Wrapped(Wrapper::Defined, _))
        {
            receiver.ty = Wrapper::Defined.around(receiver.ty.clone());
        }
    })
}

impl<'a> Function<'a> {
    pub fn new(signature: &'a Signature<Type>, alone: bool, declarations: &mut Declarations) -> Self {
        let name = signature.name("F", alone);
        let mut pattern = Pattern::new(signature.salt);
        let [arguments, results] = [Feature::GO_ARGUMENT, Feature::GO_RESULT].map(|role| {
            let spell = |(at, value)| Spelled::new(&name, at, value, &mut pattern, declarations);
            signature.in_role(role).map(spell).collect()
        });
        Self { signature, name, arguments, results }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.signature.has(feature)
    }

    pub fn values(&self) -> impl Iterator<Item = &Spelled<'a>> {
        self.arguments.iter().chain(&self.results)
    }

    pub fn receiver(&self) -> Option<&Spelled<'a>> {
        self.arguments.first().filter(|_| self.has(Feature::GO_METHOD))
    }

    /// The arguments between the parentheses, each with whether it is the variadic one.
    pub fn parameters(&self) -> impl Iterator<Item = (&Spelled<'a>, bool)> {
        let spread = self.arguments.len().checked_sub(1).filter(|_| self.has(Feature::GO_VARIADIC));
        let all = self.arguments.iter().enumerate().map(move |(at, argument)| (argument, Some(at) == spread));
        all.skip(usize::from(self.receiver().is_some()))
    }

    /// A list of parameters or arguments, after the entry for the depth of a recursion.
    pub fn list(&self, depth: &str, rest: impl Iterator<Item = String>) -> String {
        commas(self.has(Feature::GO_RECURSION).then(|| depth.to_owned()).into_iter().chain(rest))
    }

    /// The brackets after the name of a generic function, or nothing.
    pub fn brackets(&self, entry: impl Fn(&Spelled<'a>) -> String) -> String {
        let entries = commas(self.values().filter(|value| value.has(Feature::GO_GENERIC)).map(entry));
        if entries.is_empty() { entries } else { format!("[{entries}]") }
    }

    /// The parameters and results, as they follow `func` or a name.
    pub fn prototype(&self, depth: &str, declare: impl Fn(&Spelled<'a>, &str) -> String) -> String {
        let parameter = |(argument, is_spread): (&Spelled<'a>, bool)| match argument.ty.strip_prefix("[]") {
            Some(element) if is_spread => declare(argument, &format!("...{element}")),
            _ => declare(argument, &argument.ty),
        };
        let parameters = self.list(depth, self.parameters().map(parameter));
        let results = commas(self.results.iter().map(|result| declare(result, &result.ty)));
        match &self.results[..] {
            [] => format!("({parameters})"),
            [only] if results == only.ty => format!("({parameters}) {results}"),
            _ => format!("({parameters}) ({results})"),
        }
    }
}

pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Statements between braces, indented.
pub fn block(statements: &[String]) -> String {
    let mut text = "{\n".to_owned();
    for line in statements.iter().flat_map(|statement| statement.lines()) {
        text.extend(["\t", line, "\n"]);
    }
    text + "}"
}
