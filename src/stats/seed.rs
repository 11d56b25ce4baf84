//! Random numbers that do not depend on thread count or platform.

use rand::SeedableRng;

pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A place in a tree of generators. Each task derives its own from its parent's, by purpose and
/// position, so the order in which tasks run cannot change what they draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn named(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |seed, byte| seed.at(byte.into()))
    }

    pub(crate) fn at(self, position: usize) -> Self {
        // SplitMix64's finaliser.
        let step = (position as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = self.0.wrapping_add(step);
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 31))
    }

    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}
