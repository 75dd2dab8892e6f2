//! Types as C spells them, and the definitions of the records, enums and typedefs that they name.

use std::borrow::Cow;

use super::{Name, Printer, put};
use crate::c::record::{Alignment, Field, Packing};
use crate::c::types::{Alias, Float, Int, Kind, Length, Qualifiers, Rank, RecordId, Type};

pub fn int_name(int: Int) -> Cow<'static, str> {
    let [signed, unsigned] = match int.rank {
        Rank::Bool => ["_Bool"; 2],
        Rank::PlainChar => ["char"; 2],
        Rank::Char => ["signed char", "unsigned char"],
        Rank::Short => ["short", "unsigned short"],
        Rank::Int | Rank::Enum(_) => ["int", "unsigned"],
        Rank::Long => ["long", "unsigned long"],
        Rank::LongLong => ["long long", "unsigned long long"],
        Rank::Int128 => ["__int128", "unsigned __int128"],
        Rank::BitInt => {
            return format!("{}_BitInt({})", if int.signed { "" } else { "unsigned " }, int.bits).into();
        }
    };
    if int.signed { signed.into() } else { unsigned.into() }
}

fn float_name(float: Float) -> &'static str {
    ["_Float16", "float", "double", "long double"][float as usize]
}

fn qualifier_words(quals: Qualifiers) -> String {
    let words = [
        (Qualifiers::CONST, "const "),
        (Qualifiers::VOLATILE, "volatile "),
        (Qualifiers::RESTRICT, "restrict "),
        (Qualifiers::ATOMIC, "_Atomic "),
    ];
    words.into_iter().filter(|(qualifier, _)| quals.has(*qualifier)).map(|(_, word)| word).collect()
}

/// What stands before and after a declaration to align it.
pub fn alignment_words(align: Option<Alignment>) -> (String, String) {
    match align {
        Some(Alignment { bytes, attribute: true }) => {
            (String::new(), format!(" __attribute__((aligned({bytes})))"))
        }
        Some(Alignment { bytes, .. }) => (format!("_Alignas({bytes}) "), String::new()),
        None => Default::default(),
    }
}

impl Printer<'_> {
    /// A declaration of the name, without its semicolon; with no name, the type's own name.
    pub fn declare(&mut self, ty: &Type, name: &str) -> String {
        let base = match (self.alias(ty), &ty.kind) {
            (Some(alias), _) => alias,
            (None, Kind::Pointer(to)) => {
                let star = format!("*{}{name}", qualifier_words(ty.quals));
                let binds_wrongly =
                    matches!(to.kind, Kind::Array(..) | Kind::Function(_)) && !self.is_aliased(to);
                return self.declare(
                    to,
                    &if binds_wrongly {
                        format!("({})", star.trim_end())
                    } else {
                        star.trim_end().to_owned()
                    },
                );
            }
            (None, Kind::Array(element, length)) => {
                let length = match length {
                    Length::Fixed(length) => length.to_string(),
                    Length::Variable(var) => self.variable(*var).to_string(),
                    Length::Flexible => String::new(),
                };
                return self.declare(element, &format!("{name}[{length}]"));
            }
            (None, Kind::Function(signature)) => {
                let params = signature.params.iter().map(|param| self.declare(param, "")).collect();
                return self.declare(
                    &signature.result,
                    &format!("{name}({})", parameter_list(params, signature.variadic)),
                );
            }
            (None, Kind::Void) => "void".into(),
            (None, Kind::Int(Int { rank: Rank::Enum(id), .. })) => {
                format!("enum {}", self.enumeration(*id)).into()
            }
            (None, Kind::Int(int))
                if ty.alias == Alias::Verbose
                    && matches!(int.rank, Rank::Short | Rank::Int | Rank::Long | Rank::LongLong) =>
            {
                let size =
                    if int.rank == Rank::Int { Cow::from("") } else { int_name(int.with_sign(true)) + " " };
                let words = format!(
                    "{size}{}int {}",
                    if int.signed { "signed " } else { "unsigned " },
                    qualifier_words(ty.quals)
                );
                return [&words, name].concat().trim_end().to_owned();
            }
            (None, Kind::Int(int)) => int_name(*int),
            (None, Kind::Float(float)) => float_name(*float).into(),
            (None, Kind::Complex(float)) => format!("{} _Complex", float_name(*float)).into(),
            (None, Kind::Vector(..)) => self.typedef(ty).to_string().into(),
            (None, Kind::Record(id)) => format!("{} {}", self.keyword(*id), self.record(*id)).into(),
        };
        let gap = if name.is_empty() || name.starts_with('[') { "" } else { " " };
        [&qualifier_words(ty.quals), &*base, gap, name].concat()
    }

    fn is_local(&self, ty: &Type) -> bool {
        ty.is_variably_modified() || self.names_local_record(ty)
    }

    fn names_local_record(&self, ty: &Type) -> bool {
        match &ty.kind {
            Kind::Record(record) => self.unit.record(*record).local,
            Kind::Function(signature) => {
                signature.params.iter().chain([&signature.result]).any(|ty| self.names_local_record(ty))
            }
            _ => ty.pointee().is_some_and(|inner| self.names_local_record(inner)),
        }
    }

    fn is_aliased(&self, ty: &Type) -> bool {
        match ty.alias {
            Alias::Typedef => !self.is_local(ty) || self.local_typedefs.is_some(),
            alias => alias == Alias::Typeof,
        }
    }

    fn alias(&mut self, ty: &Type) -> Option<Cow<'static, str>> {
        Some(Cow::Owned(match ty.alias {
            _ if !self.is_aliased(ty) => return None,
            Alias::Typeof if ty.is_real() => {
                format!("__typeof__(({})0)", self.declare(&ty.unqualified(), ""))
            }
            Alias::Typeof => format!("__typeof__({})", self.declare(&ty.unqualified(), "")),
            _ => self.typedef(ty).to_string(),
        }))
    }

    fn typedef(&mut self, ty: &Type) -> Name {
        let plain = ty.unqualified();
        if let Some((_, name)) = self.declared[self.file].typedefs.iter().find(|(known, _)| *known == plain) {
            return *name;
        }
        let name = self.fresh_typedef(&plain);
        if !self.is_local(ty) {
            self.declared[self.file].typedefs.push((plain, name));
        }
        name
    }

    pub(super) fn fresh_typedef(&mut self, ty: &Type) -> Name {
        let name = self.output.fresh(b'T');
        let line = match &ty.kind {
            Kind::Vector(lane, _) => {
                let size = self.unit.layouts().size(ty);
                format!(
                    "typedef {} __attribute__((vector_size({size})));\n",
                    self.declare(lane, &name.to_string())
                )
            }
            _ => format!("typedef {};\n", self.declare(ty, &name.to_string())),
        };
        match (self.is_local(ty), &mut self.local_typedefs) {
            (true, Some(lines)) => lines.push(line),
            _ => self.emit(&line),
        }
        name
    }

    pub(super) fn enumeration(&mut self, id: u8) -> Name {
        let at = usize::from(id);
        if !self.enums[at].is_given() {
            self.enums[at] = self.output.fresh(b'E');
        }
        let name = self.enums[at];
        if !std::mem::replace(&mut self.declared[self.file].enums[at], true) {
            let mut implied = 0;
            let enumerator = |(position, value): (usize, &i32)| {
                let written = std::mem::replace(&mut implied, i64::from(*value) + 1) != i64::from(*value);
                format!(
                    "{name}{}{}",
                    Name::short(position as u32),
                    if written { format!(" = {value}") } else { String::new() }
                )
            };
            let enumerators: Vec<String> = self.unit.enums[at].iter().enumerate().map(enumerator).collect();
            self.emit(&format!("enum {name} {{ {} }};\n", enumerators.join(", ")));
        }
        name
    }

    fn keyword(&self, id: RecordId) -> &'static str {
        if self.unit.record(id).is_union { "union" } else { "struct" }
    }

    fn tag(&mut self, id: RecordId) -> Name {
        let at = usize::from(self.unit.record(id).shadows.unwrap_or(id));
        if !self.records[at].is_given() {
            self.records[at] = self.output.fresh(b'S');
        }
        self.records[at]
    }

    fn record(&mut self, id: RecordId) -> Name {
        if !self.unit.record(id).local
            && !std::mem::replace(&mut self.declared[self.file].records[usize::from(id)], true)
        {
            let definition = self.record_definition(id);
            self.emit(&match self.unit.record(id).packing {
                Packing::Pragma(bytes) => {
                    format!("#pragma pack(push, {bytes})\n{definition};\n#pragma pack(pop)\n")
                }
                _ => definition + ";\n",
            });
        }
        self.tag(id)
    }

    pub(super) fn record_definition(&mut self, id: RecordId) -> String {
        // The hidden tag has to exist for the hiding to be tested.
        self.unit.record(id).shadows.map(|outer| self.record(outer));
        let tag = format!("{} ", self.tag(id));
        self.record_specifier(id, &tag)
    }

    fn record_specifier(&mut self, id: RecordId, tag: &str) -> String {
        let record = self.unit.record(id);
        let mut text = format!("{} {tag}{{ ", self.keyword(id));
        for (position, field) in record.fields.iter().enumerate() {
            let member = self.member_declaration(field, &self.field_name(id, position).unwrap_or_default());
            put!(&mut text, "{member}; ");
        }
        text.push('}');
        if record.packing == Packing::Attribute {
            text.push_str(" __attribute__((packed))");
        }
        text + &alignment_words(record.align.map(|bytes| Alignment { bytes, attribute: true })).1
    }

    fn member_declaration(&mut self, field: &Field, name: &str) -> String {
        match (field.bits, field.ty.as_record()) {
            (Some(bits), _) => {
                let says_nothing = field.ty.as_int().is_some_and(|int| {
                    int.signed && matches!(int.rank, Rank::Short | Rank::Int | Rank::Long | Rank::LongLong)
                });
                let declaration = self.declare(&Type { alias: Alias::None, ..field.ty.clone() }, name);
                format!("{}{declaration} : {bits}", if says_nothing && !field.plain { "signed " } else { "" })
            }
            (None, Some(inner)) if !field.named => self.record_specifier(inner, ""),
            (None, _) => {
                let (before, after) = alignment_words(field.align);
                [before, self.declare(&field.ty, name), after].concat()
            }
        }
    }

    /// `None` for a padding bit-field or an anonymous member.
    pub fn field_name(&self, id: RecordId, position: usize) -> Option<String> {
        let holds_it = |field: &Field| field.is_anonymous() && field.ty.as_record() == Some(id);
        let shares_names =
            self.unit.records[usize::from(id)..].iter().any(|outer| outer.fields.iter().any(holds_it));
        let name = Name::short(position as u32);
        self.unit.record(id).fields[position]
            .named
            .then(|| if shares_names { format!("{name}_{id}") } else { name.to_string() })
    }
}

pub fn parameter_list(mut params: Vec<String>, variadic: bool) -> String {
    params.extend(variadic.then(|| "...".to_owned()));
    if params.is_empty() { "void".to_owned() } else { params.join(", ") }
}
