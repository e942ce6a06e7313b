//! The random number generator for cases.
//!
//! Only ChaCha8's raw output is used. The range and shuffle algorithms of `rand` have changed
//! between its versions, and a generated case must never change.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Random(ChaCha8Rng);

impl Random {
    /// Creates the generator for one case. `seed` and `family_name` form the key, and `case_index`
    /// selects an independent stream, so cases can be generated in any order.
    pub fn new(seed: u64, family_name: &str, case_index: u64) -> Random {
        let mut key = [0; 32];
        let bytes = seed.to_le_bytes().into_iter().chain(family_name.bytes());
        for (key_byte, byte) in key.iter_mut().zip(bytes) {
            *key_byte = byte;
        }
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(case_index);
        Random(generator)
    }

    /// Returns a number in `0..bound`.
    pub fn sample_below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// Returns a number in `range`.
    pub fn sample_range(&mut self, range: RangeInclusive<u8>) -> u8 {
        range.start() + self.sample_below(usize::from(range.end() - range.start()) + 1) as u8
    }

    /// Returns `true` with probability `1 / denominator`.
    pub fn sample_one_in(&mut self, denominator: usize) -> bool {
        self.sample_below(denominator) == 0
    }

    pub fn choose_item<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.sample_below(items.len())]
    }

    pub fn shuffle_slice<T>(&mut self, items: &mut [T]) {
        for index in (1..items.len()).rev() {
            items.swap(index, self.sample_below(index + 1));
        }
    }

    /// Returns a permutation of `items` from a single random draw. `N` must be small, so that `N!`
    /// is far below 2^32.
    pub fn shuffle_array<T, const N: usize>(&mut self, mut items: [T; N]) -> [T; N] {
        let mut fraction = self.0.next_u32();
        for index in (1..N).rev() {
            let scaled = u64::from(fraction) * (index as u64 + 1);
            items.swap(index, (scaled >> 32) as usize);
            fraction = scaled as u32;
        }
        items
    }
}
