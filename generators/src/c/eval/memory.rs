//! Objects as bytes, each of which knows which of its bits hold a specified value.

use crate::c::arithmetic::Number;
use crate::c::fault::{Fault, require};
use crate::c::tree::{NodeId, VarId};

/// A pointer with its provenance. Addresses are offsets into the one arena.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub address: u32,
    /// The array or single object that it may move in.
    pub low: u32,
    pub high: u32,
    /// Tells the object from later ones in the same slot. 0 for null and for functions.
    pub serial: u32,
    pub object: u16,
    /// The `restrict` parameter that it is based on, or 0.
    pub based_on: u16,
    pub read_only: bool,
    /// Set while it is a `void *` or a `char *` into something else.
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub key: u32,
    /// 0 if the type's layout is not known.
    pub size: u16,
    /// Every byte of the type has a specified value.
    pub transparent: bool,
}

impl Pointer {
    pub fn to_function(function: u16) -> Self {
        Self { address: u32::from(function) + 1, ..Self::default() }
    }

    pub fn is_null(&self) -> bool {
        self.address == 0
    }

    pub fn holds(&self, size: usize) -> Result<(), Fault> {
        require(self.serial != 0, Fault::NullPointer)?;
        require(self.address as usize + size <= self.high as usize, Fault::OutOfBounds)
    }

    /// A pointer to a part of what this points to, which cannot leave that part.
    pub fn narrowed(self, offset: usize, size: usize) -> Self {
        let address = self.address + offset as u32;
        Self { address, low: address, high: address + size as u32, ..self }
    }

    pub fn moved(self, elements: i128, size: usize) -> Result<Self, Fault> {
        require(self.serial != 0, Fault::NullPointer)?;
        let address = i128::from(self.address).saturating_add(elements.saturating_mul(size as i128));
        require((self.low.into()..=self.high.into()).contains(&address), Fault::OutOfBounds)?;
        Ok(Self { address: address as u32, ..self })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Void,
    Number(Number),
    Pointer(Pointer),
    /// A struct, union or vector.
    Bytes(Box<[Byte]>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Byte {
    pub data: u8,
    /// The bits of `data` that a program may read as part of a number.
    pub known: u8,
    /// Not 0 in a value whose representation is unspecified, such as a pointer: which byte of
    /// what. It can be read back only whole and as what it was.
    pub seal: u8,
}

impl Byte {
    pub fn plain(data: u8) -> Self {
        Self { data, known: u8::MAX, seal: 0 }
    }
}

#[derive(Clone, Copy)]
pub enum Seal {
    Pointer = 0x20,
    Float = 0x40,
}

/// The lowest byte first.
pub fn read_plain(bytes: &[Byte]) -> Result<u128, Fault> {
    let (value, known) = bytes
        .iter()
        .rev()
        .fold((0, u8::MAX), |(value, known), byte| (value << 8 | u128::from(byte.data), known & byte.known));
    require(known == u8::MAX, Fault::Uninitialized).map(|()| value)
}

pub fn write_plain(bytes: &mut [Byte], mut value: u128) {
    for byte in bytes {
        *byte = Byte::plain(value as u8);
        value >>= 8;
    }
}

fn seal_of(seal: Seal, length: usize, at: usize) -> u8 {
    // The last byte is marked, so that a part of a longer value cannot pass for a shorter one.
    seal as u8 | at as u8 | u8::from(at + 1 == length) << 7
}

/// The index is repeated all along the value, so that parts of two values cannot pass for one.
fn sealed_byte(seal: Seal, index: u16, length: usize, at: usize) -> Byte {
    Byte { data: index.to_le_bytes()[at % 2], known: 0, seal: seal_of(seal, length, at) }
}

pub fn read_sealed(bytes: &[Byte], seal: Seal) -> Result<usize, Fault> {
    let index = u16::from_le_bytes([bytes[0].data, bytes[1].data]);
    let intact =
        bytes.iter().enumerate().all(|(at, byte)| *byte == sealed_byte(seal, index, bytes.len(), at));
    require(intact, Fault::Uninitialized).map(|()| index.into())
}

pub fn write_sealed(bytes: &mut [Byte], seal: Seal, index: u16) {
    let length = bytes.len();
    bytes.iter_mut().enumerate().for_each(|(at, byte)| *byte = sealed_byte(seal, index, length, at));
}

pub fn read_bits(bytes: &[Byte], first: u8, width: u8) -> Result<u128, Fault> {
    let gather = |part: fn(&Byte) -> u8| {
        bytes.iter().rev().fold(0, |value, byte| value << 8 | u128::from(part(byte))) >> first
    };
    let mask = (1 << width) - 1;
    require(gather(|byte| byte.known) & mask == mask, Fault::Uninitialized)?;
    Ok(gather(|byte| byte.data) & mask)
}

pub fn write_bits(bytes: &mut [Byte], first: u8, width: u8, value: u128) {
    let (mut mask, mut value) = (((1u128 << width) - 1) << first, value << first);
    for byte in bytes {
        let part = mask as u8;
        *byte = Byte { data: byte.data & !part | value as u8 & part, known: byte.known | part, seal: 0 };
        (mask, value) = (mask >> 8, value >> 8);
    }
}

pub struct Object {
    pub whole: Pointer,
    pub align: u8,
    /// The statement that was running when it was made.
    pub born: NodeId,
    /// The variable that names it, and the object that the variable named before.
    pub binds: Option<(VarId, u16)>,
    /// Literals, which a compiler may overlap with each other.
    pub may_merge: bool,
    pub written: bool,
}

/// Objects end in the reverse of the order in which they were made.
#[derive(Default)]
pub struct Memory {
    pub bytes: Vec<Byte>,
    pub objects: Vec<Object>,
    /// Sealed values are indices into these.
    pub pointers: Vec<Pointer>,
    pub floats: Vec<f64>,
    serial: u32,
    /// The most bytes that have been in use at once.
    pub peak: usize,
}

/// Addresses below this stand for what is not in memory, such as the output.
pub const FIRST_ADDRESS: usize = 4;
const MOST_BYTES: usize = 1 << 18;

impl Memory {
    pub fn top(&self) -> u32 {
        self.bytes.len().max(FIRST_ADDRESS) as u32
    }

    pub fn allocate(&mut self, size: usize, align: usize, born: NodeId) -> Result<&mut Object, Fault> {
        let (low, object) = (self.top(), self.objects.len());
        require(low as usize + size < MOST_BYTES && object < usize::from(u16::MAX), Fault::StepBudget)?;
        self.bytes.resize(low as usize + size, Byte::default());
        self.serial += 1;
        self.peak = self.peak.max(self.bytes.len());
        let whole = Pointer {
            address: low,
            low,
            high: low + size as u32,
            serial: self.serial,
            object: object as u16,
            ..Pointer::default()
        };
        self.objects.push(Object {
            whole,
            align: align as u8,
            born,
            binds: None,
            may_merge: false,
            written: false,
        });
        Ok(&mut self.objects[object])
    }

    pub fn release(&mut self) -> Option<Object> {
        self.objects.pop().inspect(|object| self.bytes.truncate(object.whole.low as usize))
    }

    pub fn check_alive(&self, pointer: &Pointer) -> Result<(), Fault> {
        let alive = || {
            self.objects
                .get(usize::from(pointer.object))
                .is_some_and(|object| object.whole.serial == pointer.serial)
        };
        require(pointer.serial == 0 || alive(), Fault::DanglingPointer)
    }

    pub fn at(&self, address: u32, size: usize) -> &[Byte] {
        &self.bytes[address as usize..address as usize + size]
    }

    pub fn at_mut(&mut self, address: u32, size: usize) -> &mut [Byte] {
        &mut self.bytes[address as usize..address as usize + size]
    }
}
