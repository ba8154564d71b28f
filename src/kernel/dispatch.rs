//! Chooses the instruction set at run time, and compiles each task for all of them.

use super::lanes::Pending;
use super::lone::Squares;
use super::vector::Vector;
use crate::model::{Lacking, UnsupportedSimd};
use fearless_simd::{Level, Simd, dispatch};
use std::{cell::Cell, fmt};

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

    /// Those that this CPU and this build have, fastest first. A build that assumes a set, as one with
    /// `target-cpu=native` does, has none that is narrower.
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
        let level = self.within(Level::new()).ok_or(UnsupportedSimd(Lacking::Cpu(self.name())))?;
        match self.replacement(Level::baseline()) {
            Some(wider) => Err(UnsupportedSimd(Lacking::Build { set: self.name(), assumed: wider.name() })),
            None => Ok(level),
        }
    }

    /// The wider set that would run in this one's place: `dispatch!` goes no lower than what the build assumes.
    fn replacement(self, assumed: Level) -> Option<InstructionSet> {
        let wider: &[InstructionSet] = match self {
            Self::Avx512 | Self::Neon => &[],
            Self::Avx2 => &[Self::Avx512],
            Self::Baseline => &[Self::Avx512, Self::Avx2],
        };
        wider.iter().copied().find(|set| set.within(assumed).is_some())
    }

    /// This set's level, if `most` includes it.
    #[allow(unused_variables, reason = "other architectures have only the baseline")]
    fn within(self, most: Level) -> Option<Level> {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => most.as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => most.as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => most.as_neon().map(Level::Neon),
            Self::Baseline => Some(Level::baseline()),
            _ => None,
        }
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
    static STACKS: Cell<Option<Box<Stacks>>> = const { Cell::new(None) };
}

/// Runs a task on the level's widest vectors.
pub fn run<T: Task>(level: Level, task: T) -> T::Output {
    #[inline(always)]
    fn run<S: Simd, T: Task>(simd: S, task: T, stacks: &mut Stacks) -> T::Output {
        task.run::<S, S::u16s>(simd, stacks)
    }
    // A thread that is ending, as in a destructor or an `atexit` handler, can keep nothing.
    let mut stacks = STACKS.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let output = dispatch!(level, simd => run(simd, task, &mut stacks));
    let _ = STACKS.try_with(|kept| kept.set(Some(stacks)));
    output
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::InstructionSet::{Avx2, Avx512, Baseline};
    use super::*;

    fn widest(level: Level) -> InstructionSet {
        match level {
            Level::Avx512(_) => Avx512,
            Level::Avx2(_) => Avx2,
            _ => Baseline,
        }
    }

    #[test]
    fn a_set_is_available_exactly_if_it_runs_under_its_own_name() {
        for set in InstructionSet::ALL {
            let runs = set.within(Level::new()).map(|level| dispatch!(level, simd => widest(simd.level())));
            assert_eq!(InstructionSet::available().any(|other| other == set), runs == Some(set), "{set}");
        }
    }

    #[test]
    fn a_build_for_this_cpu_would_replace_every_narrower_set() {
        let native = widest(Level::new());
        for set in [Avx512, Avx2, Baseline].into_iter().skip_while(|&set| set != native) {
            assert_eq!(set.replacement(Level::new()), Some(native).filter(|_| set != native), "{set}");
        }
    }
}
