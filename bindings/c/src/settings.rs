//! The structs that a caller fills in. In each of their fields, 0 is the default.

use crate::status::{Result, Status};
use crate::threads::Threads;
use ninefold::{Size, Solver, dataset};
use std::num::NonZeroUsize;

/// What the boards are, and how to work on them. Fill it with zeros, which are the defaults, and then set fields.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// The cells in a row: 4, 6, 8, 9, 12, 16 or 25. By default 9.
    pub size: u32,
    /// The rows in a box. By default boxes are as square as can be, and wider than high.
    pub box_rows: u32,
    /// The most threads to work on, and by default one for each core. With 1, none is started.
    pub threads: u32,
    /// A bound on the search for a board's first two solutions, or UINT64_MAX for none. By default there is none
    /// up to 9x9, and it is a million above.
    pub max_guesses: u64,
}

impl Options {
    pub(crate) fn size(&self) -> Result<Size> {
        let usual = if self.size == 0 { Size::NINE } else { Size::new(self.size as usize)? };
        let found =
            [usual, usual.turned()].into_iter().find(|size| size.box_rows() == self.box_rows as usize);
        match self.box_rows {
            0 => Ok(usual),
            rows => found.ok_or_else(|| {
                Status::BadRequest
                    .because(format_args!("the boxes of a {usual} board cannot have {rows} rows"))
            }),
        }
    }

    pub(crate) fn solver(&self) -> Solver {
        match self.max_guesses {
            0 => Solver::new(),
            most => Solver::new().max_guesses(Some(most)),
        }
    }

    pub(crate) fn threads(&self, boards: usize) -> Threads {
        if self.threads == 1 || boards <= 1 {
            Threads::Caller
        } else {
            Threads::Pool(NonZeroUsize::new(self.threads as usize))
        }
    }
}

/// How hard a puzzle is for a person.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default)]
pub enum Grade {
    /// A board that failed has none, and a recipe with none takes any.
    #[default]
    None = 0,
    /// Singles are enough.
    Easy,
    /// It needs locked candidates or pairs.
    Medium,
    /// It needs triples, X-wing, swordfish, XY-wing or XYZ-wing.
    Hard,
    /// It is beyond those.
    Extreme,
}

const GRADES: [(Grade, dataset::Grade); 4] = [
    (Grade::Easy, dataset::Grade::Easy),
    (Grade::Medium, dataset::Grade::Medium),
    (Grade::Hard, dataset::Grade::Hard),
    (Grade::Extreme, dataset::Grade::Extreme),
];

impl Grade {
    pub(crate) fn named(name: &str) -> Grade {
        GRADES.iter().find(|(_, grade)| grade.name() == name).expect("each grade has a number").0
    }
}

/// How a pattern of clues maps onto itself.
#[repr(u8)]
#[derive(Clone, Copy, Debug)]
pub enum Symmetry {
    /// In no particular way.
    None = 0,
    /// By a quarter turn.
    Rotate90,
    /// By a half turn.
    Rotate180,
    /// Left to right.
    Mirror,
    /// Top to bottom.
    Flip,
    /// Across the diagonal from the top left.
    Diagonal,
    /// Across the diagonal from the top right.
    Antidiagonal,
}

const SYMMETRIES: [(Symmetry, dataset::Symmetry); 7] = [
    (Symmetry::None, dataset::Symmetry::None),
    (Symmetry::Rotate90, dataset::Symmetry::Rotate90),
    (Symmetry::Rotate180, dataset::Symmetry::Rotate180),
    (Symmetry::Mirror, dataset::Symmetry::Mirror),
    (Symmetry::Flip, dataset::Symmetry::Flip),
    (Symmetry::Diagonal, dataset::Symmetry::Diagonal),
    (Symmetry::Antidiagonal, dataset::Symmetry::Antidiagonal),
];

/// What puzzles to make. Fill it with zeros, which are the defaults, and then set fields.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    /// It chooses an endless series of puzzles, which is the same on any machine. 0 is a seed like any other.
    pub seed: u64,
    /// How many puzzles of the series to skip.
    pub start: u64,
    /// How many tries one puzzle may take. By default 500,000.
    pub max_tries: u64,
    /// The fewest clues. If both this and `most_clues` are 0, puzzles are minimal.
    pub fewest_clues: u32,
    /// The most clues.
    pub most_clues: u32,
    /// A `ninefold_symmetry`.
    pub symmetry: u8,
    /// A `ninefold_grade`, up to 9x9.
    pub grade: u8,
    /// The lowest rating on Sudoku Explainer's scale, in tenths, for 9x9. If both this and `highest_se` are 0,
    /// any will do.
    pub lowest_se: u8,
    /// The highest such rating.
    pub highest_se: u8,
}

impl Recipe {
    pub(crate) fn at_size(&self, size: Size) -> Result<dataset::Recipe> {
        let unknown = |what, number| Status::BadRequest.because(format_args!("there is no {what} {number}"));
        let mut recipe = dataset::Recipe::default();
        recipe.size = size;
        recipe.seed = self.seed;
        let symmetry = SYMMETRIES.iter().find(|(own, _)| *own as u8 == self.symmetry);
        recipe.symmetry = symmetry.ok_or_else(|| unknown("symmetry", self.symmetry))?.1;
        if self.grade != Grade::None as u8 {
            let grade = GRADES.iter().find(|(own, _)| *own as u8 == self.grade);
            recipe.grade = Some(grade.ok_or_else(|| unknown("grade", self.grade))?.1);
        }
        if self.fewest_clues != 0 || self.most_clues != 0 {
            recipe.clues = Some(self.fewest_clues as usize..=self.most_clues as usize);
        }
        if self.lowest_se != 0 || self.highest_se != 0 {
            recipe.tests.se = Some(f64::from(self.lowest_se) / 10.0..=f64::from(self.highest_se) / 10.0);
        }
        if self.max_tries != 0 {
            recipe.max_tries = self.max_tries;
        }
        recipe.check()?;
        Ok(recipe)
    }
}
