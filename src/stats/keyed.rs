//! A value and an item in one integer, which sorts much faster than a pair does.

/// In the order of `f32::total_cmp`, and then of the items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Keyed(i64);

impl Keyed {
    /// Swaps between a float's bits and an integer in the same order.
    fn flip(bits: i32) -> i32 {
        if bits < 0 { bits ^ i32::MAX } else { bits }
    }

    #[inline]
    pub(crate) fn new(value: f32, item: usize) -> Self {
        Self(i64::from(Self::flip(value.to_bits() as i32)) << 32 | item as i64)
    }

    /// Equal values keep their order. For thousands, this is twice as fast as comparing them.
    pub(crate) fn sort_by_value(all: &mut [Self]) {
        radsort::sort_by_key(all, |keyed| (keyed.0 >> 32) as i32);
    }

    #[inline]
    pub(crate) fn value(self) -> f32 {
        f32::from_bits(Self::flip((self.0 >> 32) as i32) as u32)
    }

    #[inline]
    pub(crate) fn item(self) -> usize {
        self.0 as u32 as usize
    }
}
