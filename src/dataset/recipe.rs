//! What puzzles to make, and whether they can be made.

use super::dig::Orbits;
use crate::logic::{Grade, rate};
use crate::model::names::{self, UnknownName};
use crate::model::{Error, Grid, random};
use std::{ops::RangeInclusive, str::FromStr};

/// How the pattern of clues maps onto itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// In no particular way
    #[default]
    None,
    /// By a quarter turn
    Rotate90,
    /// By a half turn
    Rotate180,
    /// Left to right
    Mirror,
    /// Top to bottom
    Flip,
}

impl FromStr for Symmetry {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Symmetry, UnknownName> {
        names::find("symmetry", Symmetry::ALL, Symmetry::name, word)
    }
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: &[Symmetry] =
        &[Symmetry::None, Symmetry::Rotate90, Symmetry::Rotate180, Symmetry::Mirror, Symmetry::Flip];

    /// The word that stands for it.
    pub fn name(self) -> &'static str {
        match self {
            Symmetry::None => "none",
            Symmetry::Rotate90 => "rotate90",
            Symmetry::Rotate180 => "rotate180",
            Symmetry::Mirror => "mirror",
            Symmetry::Flip => "flip",
        }
    }

    fn image(self, cell: usize) -> usize {
        let (row, column) = (cell / 9, cell % 9);
        match self {
            Symmetry::None => cell,
            Symmetry::Rotate90 => column * 9 + 8 - row,
            Symmetry::Rotate180 => 80 - cell,
            Symmetry::Mirror => row * 9 + 8 - column,
            Symmetry::Flip => (8 - row) * 9 + column,
        }
    }

    /// Whether a pattern with this symmetry can have so many clues.
    fn allows(self, clues: usize) -> bool {
        self != Symmetry::Rotate90 || clues % 4 < 2
    }

    pub(super) fn orbits(self) -> Orbits {
        let orbit = |cell| std::iter::successors(Some(cell), |&cell| Some(self.image(cell))).take(4);
        std::array::from_fn(|cell| orbit(cell).fold(0, |set, cell| set | 1 << cell))
    }
}

/// What puzzles to make. Each has exactly one solution.
///
/// ```
/// use ninefold::dataset::{Recipe, Symmetry};
///
/// let mut recipe = Recipe::default();
/// recipe.symmetry = Symmetry::Rotate180;
/// for made in recipe.generate(&ninefold::Solver::new(), 0..10)? {
///     assert_eq!(ninefold::solve(&made.puzzle), Some(made.solution));
/// }
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// With a position and the rest of the recipe, it decides a puzzle. Recipes that differ in anything
    /// but `max_tries` give unrelated puzzles.
    pub seed: u64,
    /// The numbers of clues to spread the puzzles over, as far as they can be reached. Without it,
    /// puzzles are minimal.
    pub clues: Option<RangeInclusive<usize>>,
    /// With a symmetry, a minimal puzzle is one that can lose no symmetric set of clues.
    pub symmetry: Symmetry,
    /// The one grade allowed, or any.
    pub grade: Option<Grade>,
    /// How many tries one puzzle may take.
    pub max_tries: u64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe { seed: 0, clues: None, symmetry: Symmetry::None, grade: None, max_tries: 500_000 }
    }
}

impl Recipe {
    /// Refuses a recipe that no puzzle can meet, or that is out of the generator's reach.
    pub fn check(&self) -> Result<(), Error> {
        let Some(clues) = &self.clues else { return Ok(()) };
        let (fewest, most) = (*clues.start(), *clues.end());
        let reach = self.reach();
        let cause = if fewest > most || most > 81 {
            format!("{fewest}-{most} is not a range of clues within 17-81")
        } else if most < 17 {
            "no puzzle with fewer than 17 clues has a single solution".into()
        } else if most < *reach.start() {
            format!("such puzzles with fewer than {} clues are out of the generator's reach", reach.start())
        } else if fewest > *reach.end() {
            format!("such puzzles with more than {} clues are out of the generator's reach", reach.end())
        } else if self.clue_counts().is_empty() {
            "with rotate90, clues come in fours, and perhaps one in the centre".into()
        } else {
            return Ok(());
        };
        Err(Error::Impossible(cause))
    }

    /// The numbers of clues that random digging comes upon. At the ends a puzzle takes tens or hundreds
    /// of thousands of tries, and beyond them none turned up in as many.
    fn reach(&self) -> RangeInclusive<usize> {
        let fewest = if self.symmetry == Symmetry::None { 20 } else { 21 };
        let most = if self.grade.is_none_or(|grade| grade == Grade::Easy) { 81 } else { 51 };
        fewest..=most
    }

    /// The numbers of clues to aim at. There are none if puzzles are to be minimal.
    pub(super) fn clue_counts(&self) -> Vec<usize> {
        let wanted = |count: &usize| self.clues.as_ref().is_some_and(|clues| clues.contains(count));
        self.reach().filter(wanted).filter(|&count| self.symmetry.allows(count)).collect()
    }

    /// The seed of this recipe's own series. If two recipes drew on one, their puzzles would share
    /// solutions. Whatever a recipe asks of a puzzle belongs here, but only when it is asked, so that a
    /// new field leaves the existing series alone.
    pub(super) fn series(&self) -> u64 {
        let Recipe { seed, clues, symmetry, grade, max_tries: _ } = self;
        let demands = [
            clues.as_ref().map(|clues| format!("clues {}-{}", clues.start(), clues.end())),
            (*symmetry != Symmetry::None).then(|| format!("symmetry {}", *symmetry as u8)),
            grade.map(|grade| format!("grade {}", grade.name())),
        ];
        demands.iter().flatten().fold(*seed, |seed, demand| random::branch(seed, demand))
    }

    /// Whether a puzzle passes the tests that digging does not see to.
    pub(super) fn accepts(&self, puzzle: &Grid) -> bool {
        self.grade.is_none_or(|grade| Grade::needed_for(rate(puzzle)) == grade)
    }
}
