//! The tests that a puzzle can be put to, which `filter` and `generate` share.

use super::sieve::{Sieve, Trial};
use super::{canon, check_canon, effort, refuse_marks, se_rating};
use crate::kernel::Solver;
use crate::logic::{Grade, Technique, check_se_size, check_size, rate_any};
use crate::model::names::{self, UnknownName};
use crate::model::{Error, Grid, Grids, Size, random};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// How many solutions a board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionCount {
    /// None.
    Zero,
    /// Exactly one.
    One,
    /// Two or more.
    Many,
}

impl SolutionCount {
    /// Every count, fewest first.
    pub const ALL: &[SolutionCount] = &[SolutionCount::Zero, SolutionCount::One, SolutionCount::Many];

    /// The word that stands for it.
    pub fn name(self) -> &'static str {
        ["0", "1", "many"][self as usize]
    }

    pub(super) fn of(count: u64) -> SolutionCount {
        SolutionCount::ALL[count.min(2) as usize]
    }
}

impl FromStr for SolutionCount {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<SolutionCount, UnknownName> {
        names::find("solutions", SolutionCount::ALL, SolutionCount::name, word)
    }
}

/// What a board must be like. It passes if it meets every test that is set, and by default none is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tests {
    /// How many solutions it has.
    pub solutions: Option<SolutionCount>,
    /// It has exactly one solution, and would have more without any one of its clues.
    pub minimal: bool,
    /// How many clues it has.
    pub clues: Option<RangeInclusive<usize>>,
    /// If there are any, it has exactly one solution and one of these grades. There are grades up to 9x9.
    pub grades: Vec<Grade>,
    /// If there are any, it has exactly one solution, and the hardest technique that it needs is among them.
    pub techniques: Vec<Technique>,
    /// The percentages between which its solution's class hashes or, without exactly one solution, its
    /// own class. The hash is the same in every release. For 9x9 only.
    pub share: Option<Range<f64>>,
    /// It has exactly one solution, and such a rating on Sudoku Explainer's scale. For 9x9 only.
    pub se: Option<RangeInclusive<f64>>,
    /// It has exactly one solution, and takes such an [`effort`](super::effort).
    pub effort: Option<RangeInclusive<f64>>,
}

impl Tests {
    /// Refuses tests that mean nothing, whatever the boards.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(clues) = self.clues.as_ref().filter(|clues| clues.is_empty()) {
            let (fewest, most) = (clues.start(), clues.end());
            return Err(Error::Impossible(format!("{fewest}-{most} is not a range of clues")));
        }
        let mut ratings = self.se.iter().chain(&self.effort);
        if let Some(range) = ratings.find(|range| range.is_empty() || *range.start() < 0.0) {
            return Err(Error::Impossible(format!(
                "{}-{} is not a range of ratings",
                range.start(),
                range.end()
            )));
        }
        match self.share {
            Some(Range { start, end }) if !(0.0 <= start && start < end && end <= 100.0) => {
                Err(Error::Impossible(format!("{start}-{end} is not a share: it must rise, within 0-100")))
            }
            _ => Ok(()),
        }
    }

    /// Also refuses those that do not apply to such boards.
    pub(crate) fn check_for(&self, size: Size, are_marks: bool) -> Result<(), Error> {
        self.check()?;
        if self.needs_rating() {
            check_size(size)?;
        }
        if self.share.is_some() && size != Size::NINE {
            return Err(Error::Impossible(format!("shares are for 9x9 only, and these boards are {size}")));
        }
        if self.se.is_some() {
            check_se_size(size)?;
        }
        if self.effort.is_some() {
            check_canon(size, are_marks)?;
        }
        refuse_marks(are_marks && self.share.is_some(), "split into shares")?;
        refuse_marks(are_marks && self.minimal, "tested for minimality")
    }

    /// Tries the boards in `rows`, and fails the rest. The cheapest tests come first, and each sees only
    /// the boards that are left.
    pub(crate) fn try_on(
        &self,
        solver: &Solver,
        boards: &Grids,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<Trial>, Error> {
        self.check_for(boards.size(), boards.marks().is_some())?;
        let mut sieve = Sieve::new(solver, boards, rows);
        if let Some(clues) = &self.clues {
            sieve.keep(|board| clues.contains(&board.puzzle.clues()));
        }
        if self.solutions.is_some() || self.needs_one_solution() || self.share.is_some() {
            sieve.search()?;
        }
        if self.solutions.is_some() {
            sieve.keep(|board| board.count() == self.solutions);
        }
        if self.needs_one_solution() {
            sieve.keep(|board| board.solution().is_some());
        }
        if self.needs_rating() {
            sieve.keep_slowly(|board| self.allows(rate_any(board.puzzle)))?;
        }
        if let Some(share) = &self.share {
            sieve.keep_slowly(|board| {
                let class = board.solution().unwrap_or(board.puzzle).to_grid();
                class.is_some_and(|grid| share.contains(&percentile(&grid)))
            })?;
        }
        if self.minimal {
            sieve.keep_minimal()?;
        }
        if let Some(range) = &self.effort {
            let fits = |effort| range.contains(&effort);
            sieve.keep_slowly(|board| effort(solver, &board.puzzle.to_owned()).is_ok_and(fits))?;
        }
        if let Some(range) = &self.se {
            // Rating stops once it is past the range.
            let most = (range.end() * 10.0).ceil() as u8;
            let fits = |tenths| range.contains(&(f64::from(tenths) / 10.0));
            sieve.keep_slowly(|board| {
                se_rating(board.puzzle, most, &|| solver.is_cancelled()).is_some_and(fits)
            })?;
        }
        Ok(sieve.trials())
    }

    fn needs_rating(&self) -> bool {
        !self.grades.is_empty() || !self.techniques.is_empty()
    }

    fn needs_one_solution(&self) -> bool {
        self.minimal || self.needs_rating() || self.se.is_some() || self.effort.is_some()
    }

    /// Whether a puzzle may have this as its hardest technique.
    pub(super) fn allows(&self, hardest: Option<Technique>) -> bool {
        (self.grades.is_empty() || self.grades.contains(&Grade::needed_for(hardest)))
            && (self.techniques.is_empty()
                || hardest.is_some_and(|hardest| self.techniques.contains(&hardest)))
    }

    /// Words for each test that is set, in whatever order its choices were given. Seeds are made from
    /// them, so to change one is to change a series of puzzles.
    pub(super) fn demands(&self) -> impl Iterator<Item = String> + use<> {
        // A new puzzle has one solution, asked or not.
        let Tests { solutions: _, minimal, clues, grades, techniques, share, se, effort } = self;
        let demands = [
            choices("grade", grades, Grade::ALL, Grade::name),
            choices("technique", techniques, Technique::ALL, Technique::name),
            minimal.then(|| "minimal".into()),
            clues.as_ref().map(|clues| format!("only clues {}-{}", clues.start(), clues.end())),
            share.as_ref().map(|share| format!("share {}-{}", share.start, share.end)),
            se.as_ref().map(|se| format!("se {}-{}", se.start(), se.end())),
            effort.as_ref().map(|effort| format!("effort {}-{}", effort.start(), effort.end())),
        ];
        demands.into_iter().flatten()
    }
}

fn choices<T: Copy + PartialEq>(
    what: &str,
    chosen: &[T],
    all: &[T],
    name: fn(T) -> &'static str,
) -> Option<String> {
    let names: Vec<_> = all.iter().copied().filter(|choice| chosen.contains(choice)).map(name).collect();
    (!names.is_empty()).then(|| format!("{what} {}", names.join(",")))
}

/// Where a board's class falls, from 0 to under 100. Users' splits rest on it, so it must never change.
fn percentile(board: &Grid) -> f64 {
    (random::branch(0, &canon(board).to_string()) % 1_000_000) as f64 / 10_000.0
}
