//! One vector of boards: all that is compiled for each size and instruction set.

use super::choose::{choose, likeliest};
use super::rules::{pass, solved};
use crate::kernel::tiles::{flip, read_lane, tile, write_lane};
use crate::kernel::vector::{LaneSet, MAX_LANES};
use crate::model::Size;
use fearless_simd::{Level, SimdIntElement, dispatch, prelude::*};
use std::hint;

/// The sweeps in a round.
pub const SWEEPS: u64 = 2;
/// Up to this side a wrong guess is so cheap that taking care over it does not pay.
pub const SMALL: usize = 9;
/// A small board whose last sweep tied no more digits than this to segments is better off guessing.
const SLOW_PROGRESS: u32 = 2;

/// A cell's candidates, in which digit `d` is bit `d - 1`.
pub trait Mask: SimdIntElement + Into<u32> + Send + Sync + 'static {
    /// The lanes in the widest vector of any instruction set.
    const TEAM: usize = 64 / size_of::<Self>();

    fn of(bits: u32) -> Self;

    /// The widest vector of boards of a size whose boxes are no higher than wide.
    fn boards(level: Level, size: Size) -> Box<dyn Boards<Self>>;
}

impl Mask for u16 {
    #[inline(always)]
    fn of(bits: u32) -> u16 {
        bits as u16
    }

    fn boards(level: Level, size: Size) -> Box<dyn Boards<u16>> {
        fn on<S: Simd>(simd: S, size: Size) -> Box<dyn Boards<u16>> {
            match size.side() {
                4 => Shaped::<S, S::u16s, 2, 2, 4>::boxed(simd),
                6 => Shaped::<S, S::u16s, 2, 3, 6>::boxed(simd),
                8 => Shaped::<S, S::u16s, 2, 4, 8>::boxed(simd),
                9 => Shaped::<S, S::u16s, 3, 3, 9>::boxed(simd),
                12 => Shaped::<S, S::u16s, 3, 4, 12>::boxed(simd),
                16 => Shaped::<S, S::u16s, 4, 4, 16>::boxed(simd),
                _ => unreachable!("{size} needs wider masks"),
            }
        }
        dispatch!(level, simd => on(simd, size))
    }
}

impl Mask for u32 {
    #[inline(always)]
    fn of(bits: u32) -> u32 {
        bits
    }

    fn boards(level: Level, size: Size) -> Box<dyn Boards<u32>> {
        fn on<S: Simd>(simd: S) -> Box<dyn Boards<u32>> {
            Shaped::<S, S::u32s, 5, 5, 25>::boxed(simd)
        }
        assert_eq!(size.side(), 25);
        dispatch!(level, simd => on(simd))
    }
}

/// A vector of masks, each of which belongs to a different board.
pub trait Masks<S: Simd>: SimdInt<S, Element: Mask> {}
impl<S: Simd, V: SimdInt<S, Element: Mask>> Masks<S> for V {}

/// The lanes in which a vector is not zero. Bits past the last lane are set too.
#[inline(always)]
pub fn nonzero<S: Simd, V: Masks<S>>(vector: V) -> LaneSet {
    !(vector.simd_eq(V::splat(vector.token(), Mask::of(0))).to_bitmask() as LaneSet)
}

/// What a round found out. A lane in none of the sets is still making progress.
pub struct Verdict<M> {
    pub solved: LaneSet,
    pub dead: LaneSet,
    pub stuck: LaneSet,
    /// For each stuck lane, the cell to guess in, counted from 1.
    pub choices: [M; MAX_LANES],
}

/// A board in each lane of one vector. Outside it a board is a frame: its masks, padded to whole tiles.
pub trait Boards<M> {
    fn lanes(&self) -> usize;

    /// Sweeps twice. Each row, column and box of `blamed` gains the lanes that first failed in it.
    fn round(&mut self, busy: LaneSet, blamed: &mut [LaneSet]) -> Verdict<M>;

    fn read(&self, lane: usize, frame: &mut [M]);

    fn write(&mut self, lane: usize, frame: &[M]);

    /// Sets the weights that steer a lane.
    fn weigh(&mut self, lane: usize, weights: &[M]);

    /// Guesses a digit for a lane's cell, and makes `other` the frame in which the guess is wrong.
    fn fork(&mut self, lane: usize, cell: usize, other: &mut [M]);

    /// Makes a frame in which a clue is its cell's only candidate, and a blank has all.
    fn encode(&self, digits: &[u8], frame: &mut [M]);

    /// The digits of a frame that has one candidate in each cell.
    fn decode(&self, frame: &[M], digits: &mut [u8]);
}

/// Boards of side `N`, whose boxes are `H` high and `W` wide.
struct Shaped<S, V, const H: usize, const W: usize, const N: usize> {
    simd: S,
    /// These two are flipped between rounds, so that boards move cheaply.
    cells: Vec<V>,
    weights: Vec<V>,
    sizes: Vec<V>,
}

impl<S: Simd, V: Masks<S>, const H: usize, const W: usize, const N: usize> Shaped<S, V, H, W, N> {
    const TILE: usize = tile::<V::Element>();
    const FRAME: usize = (N * N).next_multiple_of(Self::TILE);
    const WEIGHTS: usize = (N * N + 3 * N).next_multiple_of(Self::TILE);

    fn boxed(simd: S) -> Box<dyn Boards<V::Element>> {
        let zeros = |count| vec![V::splat(simd, Mask::of(0)); count];
        Box::new(Self { simd, cells: zeros(Self::FRAME), weights: zeros(Self::WEIGHTS), sizes: zeros(N * N) })
    }

    /// Passes over every chute, taking the lanes that fail out of `alive`. Gives how many digits are tied
    /// to the stacks' segments.
    #[inline(always)]
    fn sweep(simd: S, cells: &mut [V], alive: &mut LaneSet, blamed: &mut [LaneSet]) -> V {
        for band in 0..hint::black_box(W) {
            let signs = pass::<S, V, H, W, N, 1>(simd, &mut cells[band * H * N..]);
            let failed = signs.dead() & *alive;
            if failed != 0 {
                *alive ^= failed;
                for index in 0..H {
                    blamed[band * H + index] |= failed & nonzero(signs.lines[index]);
                    blamed[2 * N + band * H + index] |= failed & nonzero(signs.boxes[index]);
                }
            }
        }
        let mut tied = V::splat(simd, Mask::of(0));
        for stack in 0..hint::black_box(H) {
            let signs = pass::<S, V, W, H, 1, N>(simd, &mut cells[stack * W..]);
            let failed = signs.dead() & *alive;
            if failed != 0 {
                *alive ^= failed;
                for index in 0..W {
                    blamed[N + stack * W + index] |= failed & nonzero(signs.lines[index]);
                    blamed[2 * N + index * H + stack] |= failed & nonzero(signs.boxes[index]);
                }
            }
            tied += signs.tied;
        }
        tied
    }
}

impl<S: Simd, V: Masks<S>, const H: usize, const W: usize, const N: usize> Boards<V::Element>
    for Shaped<S, V, H, W, N>
{
    fn lanes(&self) -> usize {
        V::LEN
    }

    fn round(&mut self, busy: LaneSet, blamed: &mut [LaneSet]) -> Verdict<V::Element> {
        let (simd, cells) = (self.simd, &mut self.cells[..Self::FRAME]);
        simd.vectorize(
            #[inline(always)]
            || {
                flip(simd, cells);
                let mut alive = busy;
                let [mut before, mut tied] = [V::splat(simd, Mask::of(0)); 2];
                // Hiding the counts of sweeps and chutes keeps them loops, which fit the instruction cache.
                for _ in 0..hint::black_box(SWEEPS) {
                    before = tied;
                    tied = Self::sweep(simd, cells, &mut alive, blamed);
                }
                let mut verdict =
                    Verdict { solved: 0, dead: busy ^ alive, stuck: 0, choices: [Mask::of(0); _] };
                let all_tied = alive & !nonzero(tied ^ V::splat(simd, Mask::of((N * N) as u32)));
                if all_tied != 0 {
                    verdict.solved = all_tied & solved::<S, V, H, W, N>(simd, cells);
                }
                let slack = V::splat(simd, Mask::of(if N > SMALL { 0 } else { SLOW_PROGRESS }));
                let moving = nonzero(tied.saturating_sub(before + slack));
                let slow = alive & !(verdict.solved | moving);
                if slow != 0 {
                    flip(simd, &mut self.weights);
                    let choices = choose::<S, V, H, W, N>(simd, cells, &mut self.sizes, &self.weights);
                    flip(simd, &mut self.weights);
                    choices.store_slice(&mut verdict.choices[..V::LEN]);
                    verdict.stuck = slow & nonzero(choices);
                }
                flip(simd, cells);
                verdict
            },
        )
    }

    fn read(&self, lane: usize, frame: &mut [V::Element]) {
        read_lane(&self.cells[..Self::FRAME], lane, &mut frame[..Self::FRAME]);
    }

    fn write(&mut self, lane: usize, frame: &[V::Element]) {
        write_lane(&mut self.cells[..Self::FRAME], lane, &frame[..Self::FRAME]);
    }

    fn weigh(&mut self, lane: usize, weights: &[V::Element]) {
        write_lane(&mut self.weights[..Self::WEIGHTS], lane, &weights[..Self::WEIGHTS]);
    }

    fn fork(&mut self, lane: usize, cell: usize, other: &mut [V::Element]) {
        self.read(lane, other);
        let digit = if N > SMALL {
            likeliest::<_, H, W, N>(other, cell)
        } else {
            Mask::of(1 << other[cell].into().trailing_zeros())
        };
        other[cell] ^= digit;
        let side = Self::TILE;
        self.cells[cell / side * side + lane % side][lane / side * side + cell % side] = digit;
    }

    fn encode(&self, digits: &[u8], frame: &mut [V::Element]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (mask, &digit) in frame[..N * N].iter_mut().zip(&digits[..N * N]) {
                    *mask = Mask::of(if digit == 0 { (1 << N) - 1 } else { 1 << (digit - 1) });
                }
            },
        );
    }

    fn decode(&self, frame: &[V::Element], digits: &mut [u8]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                // A float's exponent is its highest bit's place, and every instruction set can convert.
                for (digit, &mask) in digits[..N * N].iter_mut().zip(&frame[..N * N]) {
                    let mask: u32 = mask.into();
                    *digit = (((mask as i32 as f32).to_bits() >> 23) as u8).wrapping_sub(126);
                }
            },
        );
    }
}
