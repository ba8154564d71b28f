//! Seeded randomness that gives the same numbers on every machine. Saved bench reports name their boards by
//! a seed, so the streams must stay as they are; what a command makes of them holds within one release.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// What a stream is for. One seed gives unrelated streams for different purposes.
#[derive(Clone, Copy)]
pub enum Purpose {
    Shuffle = 1,
    Generate = 2,
    Minimize = 3,
    ClueCount = 4,
}

/// A seed that is unrelated to `seed`, and to what any other `label` makes of it. Shares of a dataset
/// are cut by this too, so it must never change.
pub fn branch(seed: u64, label: &str) -> u64 {
    let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
    label.bytes().fold(mix(seed), |word, byte| mix(word ^ u64::from(byte)))
}

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for one position in a run, so that results do not depend on how the run is divided.
    pub fn new(purpose: Purpose, seed: u64, position: u64) -> Random {
        Random::for_try(purpose, seed, position, 0)
    }

    /// The stream for one of several tries at a position.
    pub fn for_try(purpose: Purpose, seed: u64, position: u64, number: u64) -> Random {
        // Each word is a bijection of one input, given those before it: no two streams start alike.
        let (mut state, mut word) = ([[0; 8]; 4], 0);
        for (bytes, input) in state.iter_mut().zip([seed, position, number, purpose as u64]) {
            word = SplitMix64::seed_from_u64(word ^ input).next_u64();
            *bytes = word.to_le_bytes();
        }
        let mut seed = [0; 32];
        seed.copy_from_slice(state.as_flattened());
        Random(Xoshiro256PlusPlus::from_seed(seed))
    }

    /// Passes over so many draws.
    pub fn skip(&mut self, draws: u64) {
        /// About how many take as long as a jump.
        const WORTH_A_JUMP: u64 = 50_000;
        if draws < WORTH_A_JUMP {
            (0..draws).for_each(|_| _ = self.0.next_u64());
        } else {
            self.0.jump_ce(draws, 0);
        }
    }

    /// A number under `bound`, in one draw. The bias is below `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
