//! What puzzles to make, and whether they can be made.

use super::{SolutionCount, Tests};
use crate::logic::{Grade, Technique};
use crate::model::names::{self, UnknownName};
use crate::model::{Error, Size, random};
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
    /// Across the diagonal from the top left
    Diagonal,
    /// Across the diagonal from the top right
    Antidiagonal,
}

impl FromStr for Symmetry {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Symmetry, UnknownName> {
        names::find("symmetry", Symmetry::ALL, Symmetry::name, word)
    }
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: &[Symmetry] = &[
        Symmetry::None,
        Symmetry::Rotate90,
        Symmetry::Rotate180,
        Symmetry::Mirror,
        Symmetry::Flip,
        Symmetry::Diagonal,
        Symmetry::Antidiagonal,
    ];

    /// The word that stands for it.
    pub fn name(self) -> &'static str {
        match self {
            Symmetry::None => "none",
            Symmetry::Rotate90 => "rotate90",
            Symmetry::Rotate180 => "rotate180",
            Symmetry::Mirror => "mirror",
            Symmetry::Flip => "flip",
            Symmetry::Diagonal => "diagonal",
            Symmetry::Antidiagonal => "antidiagonal",
        }
    }

    fn image(self, side: usize, cell: usize) -> usize {
        let (row, column, last) = (cell / side, cell % side, side - 1);
        let (row, column) = match self {
            Symmetry::None => (row, column),
            Symmetry::Rotate90 => (column, last - row),
            Symmetry::Rotate180 => (last - row, last - column),
            Symmetry::Mirror => (row, last - column),
            Symmetry::Flip => (last - row, column),
            Symmetry::Diagonal => (column, row),
            Symmetry::Antidiagonal => (last - column, last - row),
        };
        row * side + column
    }

    /// Whether a pattern with this symmetry can have so many clues. Only an odd side has a centre.
    fn allows(self, size: Size, clues: usize) -> bool {
        let centre = size.side() % 2;
        match self {
            Symmetry::None | Symmetry::Diagonal | Symmetry::Antidiagonal => true,
            Symmetry::Rotate90 => clues % 4 <= centre,
            _ => clues % 2 <= centre,
        }
    }

    /// A cell and its images.
    pub(super) fn orbit(self, size: Size, cell: usize) -> impl Iterator<Item = usize> {
        let next = move |&last: &usize| Some(self.image(size.side(), last)).filter(|&image| image != cell);
        std::iter::successors(Some(cell), next)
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
    /// The puzzles' size, by default 9x9. Any other needs [`Recipe::generate_any`].
    pub size: Size,
    /// The numbers of clues to spread the puzzles over, as far as they can be reached. Without it,
    /// puzzles are minimal.
    pub clues: Option<RangeInclusive<usize>>,
    /// With a symmetry, a minimal puzzle is one that can lose no symmetric set of clues.
    pub symmetry: Symmetry,
    /// The one grade allowed, or any: short for that one in the grades of `tests`.
    pub grade: Option<Grade>,
    /// What else a puzzle must be like. One that fails costs a try.
    pub tests: Tests,
    /// How many tries one puzzle may take.
    pub max_tries: u64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe {
            seed: 0,
            size: Size::NINE,
            clues: None,
            symmetry: Symmetry::None,
            grade: None,
            tests: Tests::default(),
            max_tries: 500_000,
        }
    }
}

impl Recipe {
    /// Refuses a recipe that no puzzle can meet, or that is out of the generator's reach.
    pub fn check(&self) -> Result<(), Error> {
        let (size, cells) = (self.size, self.size.cells());
        if (self.grade.is_some() || !self.tests.grades.is_empty()) && size.side() > 9 {
            return Err(Error::Impossible(format!("grades go up to 9x9, and these puzzles are {size}")));
        }
        self.check_tests()?;
        let Some(clues) = &self.clues else { return Ok(()) };
        let (fewest, most) = (*clues.start(), *clues.end());
        let (reach, needed) = (self.reach(), fewest_possible(size));
        let cause = if fewest > most || most > cells {
            format!("{fewest}-{most} is not a range of clues within {needed}-{cells}")
        } else if most < needed {
            format!("no puzzle with fewer than {needed} clues has a single solution")
        } else if most < *reach.start() {
            format!("such puzzles with fewer than {} clues are out of the generator's reach", reach.start())
        } else if fewest > *reach.end() {
            format!("such puzzles with more than {} clues are out of the generator's reach", reach.end())
        } else if self.clue_counts().is_empty() {
            let groups = if self.symmetry == Symmetry::Rotate90 { "fours" } else { "pairs" };
            let centre = if size.side() % 2 == 1 { ", and perhaps one in the centre" } else { "" };
            format!("with {}, clues come in {groups}{centre}", self.symmetry.name())
        } else {
            return Ok(());
        };
        Err(Error::Impossible(cause))
    }

    fn check_tests(&self) -> Result<(), Error> {
        let (tests, grades) = (self.all_tests(), &self.tests.grades);
        tests.check_for(self.size, false)?;
        let cause = if tests.solutions.is_some_and(|count| count != SolutionCount::One) {
            "new puzzles have exactly one solution"
        } else if self.grade.is_some_and(|grade| !grades.is_empty() && !grades.contains(&grade)) {
            "the recipe's grade is not among those of its tests"
        } else if !Technique::ALL.iter().any(|&hardest| tests.allows(Some(hardest))) {
            "none of those techniques is the hardest in a puzzle of such a grade"
        } else {
            return Ok(());
        };
        Err(Error::Impossible(cause.into()))
    }

    /// The tests that digging does not see to.
    pub(super) fn all_tests(&self) -> Tests {
        let grades = self.grade.map_or_else(|| self.tests.grades.clone(), |grade| vec![grade]);
        Tests { grades, ..self.tests.clone() }
    }

    /// The numbers of clues that random digging comes upon. Up to 9x9, a puzzle at the ends can take
    /// hundreds of thousands of tries. Larger boards' tries are slow, so their limits lie nearer.
    fn reach(&self) -> RangeInclusive<usize> {
        let [plain, symmetric] = match self.size.side() {
            4 => [4, 4],
            6 => [8, 8],
            8 => [16, 16],
            9 => [20, 21],
            12 => [44, 46],
            16 => [90, 96],
            _ => [280, 292],
        };
        let fewest = if self.symmetry == Symmetry::None { plain } else { symmetric };
        let (cells, tests) = (self.size.cells(), self.all_tests());
        let may_be_easy =
            tests.allows(Some(Technique::HiddenSingle)) || tests.allows(Some(Technique::NakedSingle));
        let most = if may_be_easy { cells } else { cells * 51 / 81 };
        fewest..=most
    }

    /// The numbers of clues to aim at. There are none if puzzles are to be minimal.
    pub(super) fn clue_counts(&self) -> Vec<usize> {
        let wanted = |count: &usize| self.clues.as_ref().is_some_and(|clues| clues.contains(count));
        self.reach().filter(wanted).filter(|&count| self.symmetry.allows(self.size, count)).collect()
    }

    /// The seed of this recipe's own series. If two recipes drew on one, their puzzles would share
    /// solutions. Whatever a recipe asks of a puzzle belongs here, but only when it is asked, so that a
    /// new field leaves the existing series alone.
    pub(super) fn series(&self) -> u64 {
        let Recipe { seed, size, clues, symmetry, grade: _, tests: _, max_tries: _ } = self;
        let demands = [
            (*size != Size::NINE).then(|| format!("boxes {}x{}", size.box_rows(), size.box_columns())),
            clues.as_ref().map(|clues| format!("clues {}-{}", clues.start(), clues.end())),
            (*symmetry != Symmetry::None).then(|| format!("symmetry {}", *symmetry as u8)),
        ];
        let demands = demands.into_iter().flatten().chain(self.all_tests().demands());
        demands.fold(*seed, |seed, demand| random::branch(seed, &demand))
    }
}

/// The clues that a single solution is proved to need. Above 9x9, all but one of the digits must appear.
fn fewest_possible(size: Size) -> usize {
    match size.side() {
        4 => 4,
        6 => 8,
        8 => 14,
        9 => 17,
        side => side - 1,
    }
}
