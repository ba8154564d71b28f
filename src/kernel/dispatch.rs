//! Chooses the instruction set at run time, and compiles each task for all of them.

use super::lanes::Pending;
use super::lone::Squares;
use super::vector::Vector;
use crate::model::UnsupportedSimd;
use fearless_simd::{Level, Simd, dispatch};
use std::{cell::RefCell, fmt};

/// A family of vector instructions that the kernel can run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// 32 lanes: Intel from Ice Lake, AMD from Zen 4.
    Avx512,
    /// 16 lanes.
    Avx2,
    /// 8 lanes, on 64-bit Arm.
    Neon,
    /// Whatever every CPU of the build's target has: on x86-64, 8 lanes of SSE2.
    Baseline,
}

impl InstructionSet {
    /// All of them, fastest first.
    pub const ALL: [InstructionSet; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Baseline];

    /// Those that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        Self::ALL.into_iter().filter(|set| set.level().is_ok())
    }

    /// The name that `--simd` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Baseline => "baseline",
        }
    }

    pub(super) fn level(self) -> Result<Level, UnsupportedSimd> {
        let level = match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            Self::Baseline => Some(Level::baseline()),
            _ => None,
        };
        level.ok_or(UnsupportedSimd(self.name()))
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Work for the lanes, written once for any instruction set and vector width.
pub trait Task {
    type Output;

    fn run<S: Simd, V: Vector<S>>(self, simd: S, stacks: &mut Stacks) -> Self::Output;
}

/// The branches that wait, in each lane and for a lone board.
#[derive(Default)]
pub struct Stacks {
    pub lanes: Pending,
    pub lone: Vec<Squares>,
}

thread_local! {
    /// Kept from call to call, so that a warm thread solves without allocating.
    static STACKS: RefCell<Stacks> = RefCell::default();
}

/// Runs a task on the level's widest vectors.
pub fn run<T: Task>(level: Level, task: T) -> T::Output {
    #[inline(always)]
    fn run<S: Simd, T: Task>(simd: S, task: T, stacks: &mut Stacks) -> T::Output {
        task.run::<S, S::u16s>(simd, stacks)
    }
    STACKS.with_borrow_mut(|stacks| dispatch!(level, simd => run(simd, task, stacks)))
}
