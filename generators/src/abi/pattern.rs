//! The numbers that fill a signature's leaves, each with bytes of its own.

/// Hands out the leaves of one signature in order.
pub struct Pattern {
    salt: u8,
    drawn: u32,
}

impl Pattern {
    pub fn new(salt: u8) -> Self {
        Self { salt, drawn: 0 }
    }

    /// Whether leaves are small numbers, which read best in decimal.
    pub fn counts(&self) -> bool {
        self.salt == 0
    }

    /// A number below 2 to the power `width`, whose highest bit is `top_bit`.
    pub fn bits(&mut self, width: u32, top_bit: bool) -> u128 {
        let top = 1 << (width - 1);
        let low = if self.counts() {
            self.drawn += 1;
            // Registers often hold 0, 1 or 2 by chance.
            let count = u128::from(10 + self.drawn % 110);
            if top_bit { count.wrapping_neg() } else { count }
        } else {
            (0..width.div_ceil(8)).fold(0, |bytes, _| bytes << 8 | u128::from(self.byte()))
        };
        low & (top - 1) | if top_bit { top } else { 0 }
    }

    /// As [`Pattern::bits`], read in two's complement.
    pub fn signed(&mut self, width: u32, negative: bool) -> i128 {
        (self.bits(width, negative) << (128 - width)).cast_signed() >> (128 - width)
    }

    /// The decimal spelling of a number that any binary format of this precision holds exactly.
    pub fn float(&mut self, precision: u32, negative: bool) -> String {
        let eighths =
            if self.counts() { self.bits(8, false) * 8 + 4 } else { self.bits(precision + 1, false) | 1 };
        let fraction = ["0", "125", "25", "375", "5", "625", "75", "875"][(eighths % 8) as usize];
        format!("{}{}.{fraction}", if negative { "-" } else { "" }, eighths / 8)
    }

    pub fn truth(&mut self) -> bool {
        self.bits(8, false) & 1 == 1 || self.counts()
    }

    /// Never 0, and no value comes twice in 251 draws.
    fn byte(&mut self) -> u8 {
        self.drawn += 1;
        ((u32::from(self.salt) + self.drawn % 251 * 73) % 251 + 1) as u8
    }
}
