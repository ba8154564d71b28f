//! How answers did, in all and for each label.

use crate::model::{Error, Status};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::AddAssign;

/// The most labels that are scored apart.
const MOST_LABELS: usize = 10_000;

/// How the blank cells of the uniquely solvable puzzles were filled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellScore {
    /// The puzzles that have exactly one solution.
    pub puzzles: u64,
    /// Their blank cells.
    pub blanks: u64,
    /// Those that the answer got right.
    pub right: u64,
}

impl AddAssign for CellScore {
    fn add_assign(&mut self, more: CellScore) {
        self.puzzles += more.puzzles;
        self.blanks += more.blanks;
        self.right += more.right;
    }
}

/// How some answers did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// How they did cell by cell.
    pub cells: CellScore,
    verdicts: [u64; Status::ALL.len()],
}

impl Score {
    /// How many there are.
    pub fn answers(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    /// How many got a verdict.
    pub fn count(&self, verdict: Status) -> u64 {
        self.verdicts[verdict as usize]
    }

    fn add(&mut self, verdict: Status, cells: CellScore) {
        self.verdicts[verdict as usize] += 1;
        self.cells += cells;
    }
}

#[derive(Debug, Default)]
pub struct Scores {
    pub total: Score,
    labelled: HashMap<String, Score>,
}

impl Scores {
    /// Counts one answer.
    pub fn add(&mut self, label: Option<&String>, verdict: Status, cells: CellScore) -> Result<(), Error> {
        self.total.add(verdict, cells);
        let Some(label) = label else { return Ok(()) };
        if !self.labelled.contains_key(label) && self.labelled.len() == MOST_LABELS {
            let cause = format!("the column to score by has more than {MOST_LABELS} different values");
            return Err(Error::Impossible(cause));
        }
        self.labelled.entry(label.clone()).or_default().add(verdict, cells);
        Ok(())
    }

    pub fn by_label(&self) -> Vec<(String, Score)> {
        let mut scores: Vec<_> = self.labelled.iter().map(|(label, score)| (label.clone(), *score)).collect();
        scores.sort_by(|(a, _), (b, _)| order(a, b));
        scores
    }
}

/// Numbers from the least, then other text by its bytes, then the empty label.
fn order(a: &str, b: &str) -> Ordering {
    let number = |label: &str| label.parse().ok().filter(|number: &f64| number.is_finite());
    let place = |label: &str| number(label).unwrap_or(f64::INFINITY);
    a.is_empty().cmp(&b.is_empty()).then(place(a).total_cmp(&place(b))).then(a.cmp(b))
}
