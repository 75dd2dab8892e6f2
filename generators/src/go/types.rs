//! Go's types, their features, and the types next to each.

use crate::abi::{with_one_dropped, with_one_replaced};
use crate::{Feature, FeatureSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    pub class: Class,
    /// The bits that an integer has on every target, or the precision of a float.
    pub bits: u32,
    pub features: &'static [Feature],
}

const fn scalar(name: &'static str, class: Class, bits: u32, features: &'static [Feature]) -> Scalar {
    Scalar { name, class, bits, features }
}

const NARROW: Feature = Feature::GO_NARROW_INTEGER;
const UNSIGNED: Feature = Feature::GO_UNSIGNED;

/// Plainest first.
pub static SCALARS: [Scalar; 17] = [
    scalar("int", Class::Signed, 32, &[]),
    scalar("float64", Class::Float, 53, &[Feature::GO_FLOAT]),
    scalar("int64", Class::Signed, 64, &[Feature::GO_INT64]),
    scalar("uint", Class::Unsigned, 32, &[UNSIGNED]),
    scalar("uint64", Class::Unsigned, 64, &[Feature::GO_INT64, UNSIGNED]),
    scalar("uintptr", Class::Unsigned, 32, &[Feature::GO_UINTPTR, UNSIGNED]),
    scalar("int8", Class::Signed, 8, &[Feature::GO_INT8, NARROW]),
    scalar("int16", Class::Signed, 16, &[Feature::GO_INT16, NARROW]),
    scalar("int32", Class::Signed, 32, &[Feature::GO_INT32, NARROW]),
    scalar("uint8", Class::Unsigned, 8, &[Feature::GO_INT8, NARROW, UNSIGNED]),
    scalar("uint16", Class::Unsigned, 16, &[Feature::GO_INT16, NARROW, UNSIGNED]),
    scalar("uint32", Class::Unsigned, 32, &[Feature::GO_INT32, NARROW, UNSIGNED]),
    scalar("float32", Class::Float, 24, &[Feature::GO_SINGLE, Feature::GO_FLOAT]),
    scalar("bool", Class::Bool, 1, &[Feature::GO_BOOL]),
    scalar("string", Class::String, 0, &[Feature::GO_STRING]),
    scalar("complex128", Class::Complex, 53, &[Feature::GO_COMPLEX, Feature::GO_FLOAT]),
    scalar("complex64", Class::Complex, 24, &[Feature::GO_COMPLEX, Feature::GO_SINGLE, Feature::GO_FLOAT]),
];

pub static INT: Type = Type::Scalar(&SCALARS[0]);
pub static FLOAT64: Type = Type::Scalar(&SCALARS[1]);

/// A way to make a type from one other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    Pointer,
    Array(usize),
    /// With the length of its values.
    Slice(usize),
    /// `interface{}`, holding the inner type.
    Interface,
    /// With the capacity of its values.
    Channel(usize),
    /// A function that returns the inner type.
    Func,
    Defined,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub blank: bool,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(&'static Scalar),
    Wrapped(Wrapper, Box<Type>),
    /// The types of the key and the element. Its values have one entry.
    Map(Box<[Type; 2]>),
    Struct(Vec<Field>),
}

impl Wrapper {
    pub fn around(self, inner: Type) -> Type {
        Type::Wrapped(self, Box::new(inner))
    }

    pub fn feature(self) -> Feature {
        match self {
            Self::Pointer => Feature::GO_POINTER,
            Self::Array(_) => Feature::GO_ARRAY,
            Self::Slice(_) => Feature::GO_SLICE,
            Self::Interface => Feature::GO_INTERFACE,
            Self::Channel(_) => Feature::GO_CHANNEL,
            Self::Func => Feature::GO_FUNC,
            Self::Defined => Feature::GO_DEFINED_TYPE,
        }
    }

    pub fn length(self) -> Option<usize> {
        match self {
            Self::Array(length) | Self::Slice(length) | Self::Channel(length) => Some(length),
            _ => None,
        }
    }

    pub fn with_length(self, length: usize) -> Self {
        match self {
            Self::Array(_) => Self::Array(length),
            Self::Slice(_) => Self::Slice(length),
            Self::Channel(_) => Self::Channel(length),
            other => other,
        }
    }
}

impl Type {
    pub fn underlying(&self) -> &Self {
        match self {
            Self::Wrapped(Wrapper::Defined, inner) => inner.underlying(),
            other => other,
        }
    }

    pub fn is(&self, wrapper: Wrapper) -> bool {
        matches!(self.underlying(), Self::Wrapped(outer, _) if *outer == wrapper)
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Wrapped(_, inner) => vec![inner],
            Self::Map(pair) => pair.iter().collect(),
            Self::Struct(fields) => fields.iter().map(|field| &field.ty).collect(),
        }
    }

    /// Whether two values spelled alike are `==`, which pointers and channels are not.
    pub fn compares_by_value(&self) -> bool {
        use Wrapper::{Channel, Func, Pointer, Slice};
        !matches!(self, Self::Map(_) | Self::Wrapped(Pointer | Slice(_) | Channel(_) | Func, _))
            && self.parts().into_iter().all(Self::compares_by_value)
    }

    pub fn is_valid(&self) -> bool {
        let itself = match self {
            Self::Map(pair) => pair[0].compares_by_value(),
            Self::Wrapped(Wrapper::Interface, held) => !held.is(Wrapper::Interface),
            _ => true,
        };
        itself && self.parts().into_iter().all(Self::is_valid)
    }

    pub fn features(&self) -> FeatureSet {
        let own = match self {
            Self::Scalar(scalar) => FeatureSet::of(scalar.features),
            Self::Wrapped(Wrapper::Array(0), _) => {
                FeatureSet::of(&[Feature::GO_EMPTY_ARRAY, Feature::GO_ZERO_SIZE])
            }
            Self::Wrapped(wrapper, _) => FeatureSet::of(&[wrapper.feature()]),
            Self::Map(pair) if matches!(pair[0].underlying(), Self::Scalar(_)) => {
                FeatureSet::of(&[Feature::GO_MAP])
            }
            Self::Map(_) => FeatureSet::of(&[Feature::GO_MAP, Feature::GO_COMPOSITE_KEY]),
            Self::Struct(fields) if fields.is_empty() => {
                FeatureSet::of(&[Feature::GO_EMPTY_STRUCT, Feature::GO_ZERO_SIZE])
            }
            Self::Struct(fields) => {
                let mut own = FeatureSet::of(&[Feature::GO_STRUCT]);
                own.insert_if(fields.iter().any(|field| field.blank), Feature::GO_BLANK_FIELD);
                own
            }
        };
        own | self.parts().into_iter().map(Self::features).collect()
    }

    /// How many scalars a value spells out.
    pub fn leaves(&self) -> usize {
        let copies = if let Self::Wrapped(wrapper, _) = self { wrapper.length().unwrap_or(1) } else { 1 };
        (copies * self.parts().into_iter().map(Self::leaves).sum::<usize>()).max(1)
    }

    pub fn weight(&self) -> u64 {
        let own = match self {
            Self::Scalar(scalar) => match SCALARS.iter().position(|other| other == *scalar) {
                Some(filler @ (0 | 1)) => filler,
                rank => 10 + rank.unwrap_or_default(),
            },
            Self::Wrapped(Wrapper::Array(0), _) => 45,
            Self::Wrapped(Wrapper::Pointer, _) => 35,
            Self::Wrapped(wrapper, _) => 40 + wrapper.length().unwrap_or(0),
            Self::Map(_) => 50,
            Self::Struct(fields) => {
                30 + fields.iter().map(|field| 2 + 20 * usize::from(field.blank)).sum::<usize>()
            }
        };
        own as u64 + self.parts().into_iter().map(Self::weight).sum::<u64>()
    }

    /// This type with one part, at any depth, replaced by what `step` offers for it.
    fn with_one_step(&self, step: fn(&Self) -> Vec<Self>) -> Vec<Self> {
        let deeper = |part: &Self| part.with_one_step(step);
        let mut types = step(self);
        match self {
            Self::Scalar(_) => {}
            Self::Wrapped(wrapper, inner) => {
                types.extend(deeper(inner).into_iter().map(|ty| wrapper.around(ty)))
            }
            Self::Map(pair) => {
                let pairs = with_one_replaced(&pair[..], deeper).into_iter();
                types.extend(pairs.filter_map(|pair| pair.try_into().ok().map(Self::Map)));
            }
            Self::Struct(fields) => {
                let retyped =
                    |field: &Field| deeper(&field.ty).into_iter().map(|ty| Field { ty, ..*field }).collect();
                types.extend(with_one_replaced(fields, retyped).into_iter().map(Self::Struct));
            }
        }
        types.retain(Self::is_valid);
        types
    }

    pub fn simpler(&self) -> Vec<Self> {
        self.with_one_step(|ty| {
            let mut types = vec![INT.clone()];
            types.extend(ty.parts().into_iter().cloned());
            match ty {
                Self::Scalar(scalar) => types.extend(scalar.relatives()),
                Self::Map(_) => types.push(Wrapper::Pointer.around(INT.clone())),
                Self::Wrapped(wrapper, inner) => {
                    let shorter =
                        wrapper.length().map(|length| [1, length.saturating_sub(1)]).into_iter().flatten();
                    let wrappers =
                        shorter.map(|length| wrapper.with_length(length)).chain([Wrapper::Pointer]);
                    types.extend(wrappers.map(|wrapper| wrapper.around((**inner).clone())));
                    types.extend((*wrapper == Wrapper::Array(0)).then(|| Self::Struct(Vec::new())));
                }
                Self::Struct(fields) => {
                    let named =
                        with_one_replaced(fields, |field| vec![Field { blank: false, ..field.clone() }]);
                    types.extend(with_one_dropped(fields).chain(named).map(Self::Struct));
                }
            }
            types
        })
    }

    pub fn alike(&self) -> Vec<Self> {
        self.with_one_step(|ty| match ty {
            Self::Scalar(_) if *ty == INT => Vec::new(),
            Self::Scalar(scalar) => {
                // Any scalar that is not a plain word may do, for its size or its way of comparing.
                let others =
                    SCALARS.iter().filter(|other| ["float64", "int8", "string"].contains(&other.name));
                others.map(Self::Scalar).chain(scalar.relatives()).collect()
            }
            Self::Struct(fields) if fields.is_empty() => vec![Wrapper::Array(0).around(INT.clone())],
            Self::Wrapped(Wrapper::Array(length @ 1..), inner) => {
                vec![Self::Struct(vec![Field { blank: false, ty: (**inner).clone() }; *length])]
            }
            _ => Vec::new(),
        })
    }
}

impl Scalar {
    /// The scalars that differ from this one in one respect: width, sign, or being complex.
    fn relatives(&'static self) -> impl Iterator<Item = Type> {
        let family = |scalar: &Self| match scalar.class {
            Class::Signed | Class::Unsigned | Class::Bool => Class::Signed,
            Class::Float | Class::Complex => Class::Float,
            Class::String => Class::String,
        };
        let is_related = move |other: &&Self| {
            let same_width = other.bits.max(8) == self.bits.max(8);
            family(other) == family(self) && (other.class == self.class) != same_width
        };
        SCALARS.iter().filter(is_related).map(Type::Scalar)
    }
}
