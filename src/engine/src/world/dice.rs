//! The game's one source of chance.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Result, World, fail};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dice {
    state: u64,
    /// How many of the forced rolls are used up. Rollback restores it with the rest.
    #[serde(skip)]
    forced_used: u32,
}

impl Dice {
    /// 2^64 divided by the golden ratio. It is odd, so the state visits every value before it repeats.
    const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

    pub fn new(seed: u64) -> Self {
        Self { state: xxh3_64(&seed.to_le_bytes()), forced_used: 0 }
    }

    /// Uniform in `0..span`. A hashed counter, because XXH3's output is frozen and that of `rand`'s
    /// ranges is not: saves and replays must draw the same in every later version.
    #[inline]
    fn below(&mut self, span: u64) -> u64 {
        self.state = self.state.wrapping_add(Self::STRIDE);
        ((u128::from(xxh3_64(&self.state.to_le_bytes())) * u128::from(span)) >> 64) as u64
    }
}

impl World {
    /// One uniform draw from `low` to `high`, both included.
    #[inline]
    pub fn random(&mut self, low: i64, high: i64) -> Result<i64> {
        if low > high {
            fail!("cannot draw a number from {low} to {high}");
        }
        let dice = &mut self.counters.dice;
        let Some(&forced) = self.forced_rolls.get(dice.forced_used as usize) else {
            return Ok(low.wrapping_add_unsigned(dice.below(high.abs_diff(low).saturating_add(1))));
        };
        dice.forced_used += 1;
        if !(low..=high).contains(&forced) {
            fail!("forced roll {} is {forced}, but the draw is from {low} to {high}", dice.forced_used);
        }
        Ok(forced)
    }

    /// For tests: the next draws give `rolls`. Returns how many of the rolls forced before went unused.
    pub fn force_dice(&mut self, rolls: Vec<i64>) -> usize {
        let used = std::mem::take(&mut self.counters.dice.forced_used);
        std::mem::replace(&mut self.forced_rolls, rolls).len().saturating_sub(used as usize)
    }
}
