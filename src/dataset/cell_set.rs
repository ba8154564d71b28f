//! Sets of cells, for boards of up to `64 * WORDS` of them.

use crate::model::bits;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> CellSet<WORDS> {
    pub const EMPTY: Self = CellSet([0; WORDS]);

    #[inline]
    pub fn of(cell: usize) -> Self {
        CellSet(from_fn(|word| u64::from(word == cell / 64) << (cell % 64)))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lowest cell or, if there is none, a number above every cell.
    #[inline]
    pub fn first(self) -> usize {
        let lowest = |above, &word: &u64| word.trailing_zeros() as usize + if word == 0 { above } else { 0 };
        self.0.iter().rev().fold(0, lowest)
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            bits(u128::from(word)).for_each(|bit| visit(index * 64 + bit));
        }
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for CellSet<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                CellSet(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for CellSet<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        CellSet(from_fn(|word| !self.0[word]))
    }
}
