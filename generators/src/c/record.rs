//! Structs and unions, and where the System V rules put their members.

use super::types::{Float, Kind, Length, Qualifiers, Rank, RecordId, Type};
use crate::{Feature, FeatureSet, Target};

/// An alignment that a declaration asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub bytes: u8,
    /// Spelled with the GNU attribute, not `_Alignas`.
    pub attribute: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    #[default]
    Natural,
    Attribute,
    Pragma(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub ty: Type,
    /// The width of a bit-field.
    pub bits: Option<u8>,
    /// Without a name it is a padding bit-field or an anonymous struct or union.
    pub named: bool,
    /// A signed bit-field declared without `signed`.
    pub plain: bool,
    pub align: Option<Alignment>,
}

impl Field {
    pub fn new(ty: Type) -> Self {
        Self { ty, bits: None, named: true, plain: false, align: None }
    }

    pub fn is_padding(&self) -> bool {
        !self.named && self.bits.is_some()
    }

    pub fn is_anonymous(&self) -> bool {
        !self.named && self.bits.is_none()
    }
}

/// A record holds by value only records that come before it in the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub is_union: bool,
    pub fields: Vec<Field>,
    pub packing: Packing,
    /// The bytes of an `aligned` attribute on the type.
    pub align: Option<u8>,
    /// Defined by a statement, not at file scope.
    pub local: bool,
    /// A local record may reuse the tag of another.
    pub shadows: Option<RecordId>,
    /// Filled in by [`Layouts::lay_out`].
    pub layout: Layout,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
    /// Where each field starts, in bits.
    pub offsets: Vec<usize>,
    /// For each byte, the bits that belong to some member.
    pub value_bits: Vec<u8>,
    /// The features on which it depends that a compiler lays the record out this way;
    /// `None` if no probe can vouch for that.
    pub assumes: Option<FeatureSet>,
    pub has_const: bool,
    pub has_volatile: bool,
    pub has_pointer: bool,
}

impl Layout {
    pub fn has_padding(&self) -> bool {
        self.value_bits.iter().any(|bits| *bits != u8::MAX)
    }
}

/// Sizes and alignments, given a target and a table of records.
#[derive(Clone, Copy)]
pub struct Layouts<'a> {
    pub target: &'a Target,
    pub records: &'a [Record],
}

impl<'a> Layouts<'a> {
    pub fn record(&self, id: RecordId) -> &'a Record {
        &self.records[usize::from(id)]
    }

    /// The layout of a record, or of the records in an array.
    pub fn layout_of(&self, ty: &Type) -> Option<&'a Layout> {
        ty.innermost().as_record().map(|id| &self.record(id).layout)
    }

    fn float_size(&self, float: Float) -> usize {
        match float {
            Float::Half => 2,
            Float::Single => 4,
            Float::Double => 8,
            Float::Long => self.target.long_double_size.max(8).into(),
        }
    }

    /// An array of variable or flexible length counts as empty.
    pub fn size(&self, ty: &Type) -> usize {
        match &ty.kind {
            Kind::Void | Kind::Function(_) => 1,
            Kind::Int(int) => int.size(),
            Kind::Float(float) => self.float_size(*float),
            Kind::Complex(float) => 2 * self.float_size(*float),
            Kind::Pointer(_) => self.target.pointer_size.into(),
            Kind::Array(element, _) | Kind::Vector(element, _) => {
                ty.length().unwrap_or(0) * self.size(element)
            }
            Kind::Record(id) => self.record(*id).layout.size,
        }
    }

    pub fn align(&self, ty: &Type) -> usize {
        let scalar = |size: usize| if size > 8 { size } else { size.min(self.target.scalar_align.into()) };
        match &ty.kind {
            Kind::Float(Float::Long) | Kind::Complex(Float::Long) => {
                self.target.long_double_align.max(1).into()
            }
            Kind::Complex(float) => scalar(self.float_size(*float)),
            Kind::Array(element, _) => self.align(element),
            Kind::Record(id) => self.record(*id).layout.align,
            _ => scalar(self.size(ty)),
        }
    }

    /// See [`Layout::assumes`].
    pub fn assumptions(&self, ty: &Type) -> Option<FeatureSet> {
        match &ty.innermost().kind {
            Kind::Int(int) if matches!(int.rank, Rank::Enum(_) | Rank::BitInt) => None,
            Kind::Vector(..) if self.size(ty.innermost()) != 16 || self.target.pointer_size != 8 => None,
            Kind::Record(id) => self.record(*id).layout.assumes,
            Kind::Void | Kind::Function(_) => None,
            _ => Some(FeatureSet::EMPTY),
        }
    }

    fn field_align(&self, record: &Record, field: &Field) -> usize {
        let asked = field.align.map_or(1, |align| usize::from(align.bytes));
        let natural = self.align(&field.ty).max(asked);
        match record.packing {
            Packing::Natural => natural,
            Packing::Attribute => asked,
            Packing::Pragma(most) => natural.min(most.into()),
        }
    }

    pub fn lay_out(&self, record: &Record) -> Layout {
        let mut layout = Layout {
            align: record.align.map_or(1, usize::from),
            assumes: Some(FeatureSet::EMPTY),
            ..Layout::default()
        };
        let mut end: usize = 0;
        for field in &record.fields {
            let (size, align) = (self.size(&field.ty) * 8, self.field_align(record, field));
            let unit = self.align(&field.ty) * 8;
            let next = if record.is_union { 0 } else { end };
            let start = match field.bits.map(usize::from) {
                None => next.next_multiple_of(align * 8),
                Some(0) => next.next_multiple_of(unit),
                Some(bits) if record.packing == Packing::Natural && next % unit + bits > size => {
                    next.next_multiple_of(unit)
                }
                Some(_) => next,
            };
            layout.offsets.push(start);
            end = end.max(start + field.bits.map_or(size, usize::from));
            if !field.is_padding() {
                layout.align = layout.align.max(align);
            }
            self.absorb(&mut layout, record, field);
        }
        layout.size = end.div_ceil(8).next_multiple_of(layout.align);
        layout.value_bits = self.value_bits(record, &layout);
        layout
    }

    fn absorb(&self, layout: &mut Layout, record: &Record, field: &Field) {
        let inner = self.layout_of(&field.ty);
        layout.has_const |= field.ty.is(Qualifiers::CONST) || inner.is_some_and(|inner| inner.has_const);
        layout.has_volatile |=
            field.ty.is(Qualifiers::VOLATILE) || inner.is_some_and(|inner| inner.has_volatile);
        layout.has_pointer |=
            field.ty.innermost().is_pointer() || inner.is_some_and(|inner| inner.has_pointer);
        let mut own = FeatureSet::EMPTY;
        if field.bits.is_some() {
            own.insert(Feature::BIT_FIELD_LAYOUT);
            own.insert_if(
                record.packing != Packing::Natural || !field.named,
                Feature::PACKED_BIT_FIELD_LAYOUT,
            );
        }
        // Compilers disagree on what `#pragma pack` does to these.
        let contested =
            matches!(record.packing, Packing::Pragma(_)) && (field.align.is_some() || field.bits.is_some());
        let inherited = self.assumptions(&field.ty).filter(|_| !contested);
        layout.assumes = layout.assumes.zip(inherited).map(|(earlier, inherited)| earlier | inherited | own);
    }

    fn value_bits(&self, record: &Record, layout: &Layout) -> Vec<u8> {
        let mut mask = vec![0; layout.size];
        for (field, &start) in
            record.fields.iter().zip(&layout.offsets).filter(|(field, _)| !field.is_padding())
        {
            if let Some(bits) = field.bits {
                (start..start + usize::from(bits)).for_each(|bit| mask[bit / 8] |= 1 << (bit % 8));
                continue;
            }
            let pattern = self.layout_of(&field.ty).map_or(&[u8::MAX][..], |inner| &inner.value_bits);
            let bytes = &mut mask[start / 8..start / 8 + self.size(&field.ty)];
            bytes.iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, bits)| *byte |= bits);
        }
        mask
    }
}

impl Record {
    pub fn has_flexible_array(&self) -> bool {
        self.fields.last().is_some_and(|field| matches!(field.ty.kind, Kind::Array(_, Length::Flexible)))
    }
}
