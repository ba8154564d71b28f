//! `verify`.

use super::scores::{CellScore, Score, Scores};
use super::{Job, Sink};
use crate::kernel::{Findings, Solver};
use crate::model::{
    Answers, AnyCell, AnyGrid, Batch, Error, Grid, GridView, Records, Remedy, Schema, Status, Symbols, bits,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Grades each answer against the rules and its puzzle's clues. Any valid completion is correct.
/// Each other verdict is one problem.
#[derive(Clone, Debug, Default)]
pub struct Verify {
    /// A column of the puzzles' table, or a dotted path into one, whose values are also scored apart. It may
    /// have 10,000 different ones, of 1,000 bytes each.
    pub by: Option<String>,
    /// Shared with the job's clones.
    scores: Arc<Mutex<Scores>>,
}

impl Verify {
    /// The score so far.
    pub fn score(&self) -> Score {
        self.scores().total
    }

    /// That of the cells alone.
    pub fn cell_score(&self) -> CellScore {
        self.score().cells
    }

    /// The score so far for each value of [`Verify::by`]: numbers from the least, then other text by its
    /// bytes, and last the empty value, which stands for a missing one too.
    pub fn scores_by_value(&self) -> Vec<(String, Score)> {
        self.scores().by_label()
    }

    fn scores(&self) -> MutexGuard<'_, Scores> {
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The last of `correct`, `incomplete`, `changed-clue` and `conflict` that applies to an answer.
pub fn verdict(puzzle: &Grid, answer: &Grid) -> Status {
    judge(puzzle.into(), answer.into())
}

/// As [`verdict`], at any size, in the puzzle's boxes. A digit that the puzzle's pencil marks leave out is
/// `changed-clue`, and an answer of another size is `invalid`.
pub fn verdict_any(puzzle: &AnyGrid, answer: &AnyGrid) -> Status {
    judge(puzzle.view(), answer.view())
}

/// The answer in the puzzle's boxes, unless it has another number of cells.
fn fitted<'a>(puzzle: GridView, answer: GridView<'a>) -> Option<GridView<'a>> {
    (answer.digits.len() == puzzle.digits.len()).then_some(GridView::new(puzzle.size, answer.digits))
}

pub(crate) fn judge(puzzle: GridView, answer: GridView) -> Status {
    let Some(answer) = fitted(puzzle, answer) else { return Status::Invalid };
    match answer {
        _ if answer.has_clash() => Status::Conflict,
        _ if changed_clue(puzzle, answer).is_some() => Status::ChangedClue,
        _ if !answer.is_full() => Status::Incomplete,
        _ => Status::Correct,
    }
}

/// The first cell whose digit the puzzle does not allow there.
fn changed_clue(puzzle: GridView, answer: GridView) -> Option<usize> {
    let allows = |cell: usize, digit: u8| match puzzle.marks {
        Some(marks) => marks[cell] >> (digit - 1) & 1 == 1,
        None => puzzle.digits[cell] == 0 || puzzle.digits[cell] == digit,
    };
    answer.digits.iter().enumerate().position(|(cell, &digit)| digit != 0 && !allows(cell, digit))
}

fn why_wrong(puzzle: GridView, answer: GridView, symbols: &Symbols) -> String {
    let Some(answer) = fitted(puzzle, answer) else {
        return format!("the puzzle is {}, but the answer is {}", puzzle.size, answer.size);
    };
    if let Some(clash) = answer.clashes().next() {
        return format!("in the answer, {}", clash.describe(symbols));
    }
    let Some(cell) = changed_clue(puzzle, answer) else {
        let cells = answer.digits.len();
        return format!("the answer leaves {} of {cells} cells blank", cells - answer.clues());
    };
    let symbol = |digit: u8| char::from(symbols.of(digit));
    let allowed = match puzzle.marks.map(|marks| marks[cell]) {
        Some(0) => "there is no candidate".into(),
        Some(mask) if !mask.is_power_of_two() => {
            format!(
                "the candidates are {}",
                String::from_iter(bits(mask).map(|place| symbol(place as u8 + 1)))
            )
        }
        _ => format!("the clue is {}", symbol(puzzle.digits[cell])),
    };
    format!(
        "the answer has {} at {}, where {allowed}",
        symbol(answer.digits[cell]),
        AnyCell::at(puzzle.size, cell)
    )
}

/// The other boxes, if the answer would be correct in them.
fn turned_boxes(puzzle: GridView, answer: GridView) -> Option<Remedy> {
    let size = puzzle.size.turned();
    (size != puzzle.size && judge(GridView { size, ..puzzle }, answer) == Status::Correct)
        .then_some(Remedy::Boxes(size))
}

/// How an answer filled in a puzzle that has only this solution.
fn score_cells(puzzle: GridView, solution: GridView, answer: Option<GridView>) -> CellScore {
    let cells = puzzle.digits.iter().zip(solution.digits).zip(answer.map_or(&[][..], |answer| answer.digits));
    let right: u16 = cells.map(|((&clue, right), given)| u16::from((clue == 0) & (right == given))).sum();
    CellScore { puzzles: 1, blanks: (puzzle.digits.len() - puzzle.clues()) as u64, right: right.into() }
}

impl Job for Verify {
    fn schema(&self) -> Schema {
        Schema {
            status: Some("verdict"),
            answers: Answers::Required,
            label: self.by.clone(),
            ..Schema::of(&[])
        }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let answers = batch
            .answers
            .as_ref()
            .ok_or_else(|| Error::Impossible("there are no answers to verify".into()))?;
        let mut verdicts = Vec::with_capacity(answers.len());
        let mut cells = Vec::with_capacity(answers.len());
        let Findings { outcomes, solutions } = sink.search(solver, batch.boards.grids(), 2)?;
        for (row, outcome) in outcomes.iter().enumerate() {
            let (puzzle, answer) = (sink.board(batch, row), answers.get(row));
            let solution = solutions.get(row);
            let proper = puzzle.ok().filter(|_| outcome.count == 1 && outcome.unfinished().is_none());
            cells.push(proper.map(|puzzle| score_cells(puzzle, solution, answer.ok())).unwrap_or_default());
            verdicts.push(match (puzzle, answer) {
                (Err(invalid), _) => invalid,
                (_, Err(fault)) => {
                    sink.problem(row, || format!("in the answer, {fault}"));
                    Status::Invalid
                }
                (_, Ok(answer)) if outcome.count > 0 && solution.digits == answer.digits => Status::Correct,
                (Ok(puzzle), Ok(answer)) => {
                    let verdict = judge(puzzle, answer);
                    if verdict != Status::Correct {
                        let cause = || why_wrong(puzzle, answer, &batch.boards.symbols);
                        sink.problem_with(turned_boxes(puzzle, answer), row, cause);
                    }
                    verdict
                }
            });
        }
        let mut scores = self.scores();
        for (row, (&verdict, cells)) in verdicts.iter().zip(cells).enumerate() {
            scores.add(batch.labels.as_ref().map(|labels| &labels[row]), verdict, cells)?;
        }
        drop(scores);
        sink.send(Records::one_each(verdicts, Vec::new()))
    }
}
