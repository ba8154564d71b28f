//! `verify`.

use super::{Job, Sink};
use crate::kernel::{Findings, Solver};
use crate::model::{Answers, Batch, Cell, Error, Grid, GridView, Records, Schema, Status};
use std::sync::{Arc, Mutex, PoisonError};

/// Grades each answer against the rules and its puzzle's clues. Any valid completion is correct.
/// Each other verdict is one problem.
#[derive(Clone, Debug, Default)]
pub struct Verify {
    /// Shared with the job's clones.
    score: Arc<Mutex<CellScore>>,
}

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

impl Verify {
    /// The score so far.
    pub fn cell_score(&self) -> CellScore {
        *self.score.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The last of `correct`, `incomplete`, `changed-clue` and `conflict` that applies to an answer.
pub fn verdict(puzzle: &Grid, answer: &Grid) -> Status {
    judge(puzzle.into(), answer.into())
}

pub(crate) fn judge(puzzle: GridView, answer: GridView) -> Status {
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

fn why_wrong(puzzle: GridView, answer: GridView) -> String {
    let (Some(puzzle), Some(answer)) = (puzzle.to_grid(), answer.to_grid()) else { return "wrong".into() };
    let changed = Cell::all().find_map(|cell| {
        let (clue, digit) = puzzle.get(cell).zip(answer.get(cell)).filter(|(clue, digit)| clue != digit)?;
        Some(format!("the answer has {digit} at {cell}, where the clue is {clue}"))
    });
    let clash = answer.clashes().next().map(|clash| format!("in the answer, {clash}"));
    clash
        .or(changed)
        .unwrap_or_else(|| format!("the answer leaves {} of 81 cells blank", 81 - answer.clues()))
}

impl Job for Verify {
    fn schema(&self) -> Schema {
        Schema { status: Some("verdict"), answers: Answers::Required, ..Schema::of(&[]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let answers = batch
            .answers
            .as_ref()
            .ok_or_else(|| Error::Impossible("there are no answers to verify".into()))?;
        let (mut verdicts, mut score) = (Vec::with_capacity(answers.len()), CellScore::default());
        let Findings { outcomes, solutions } = sink.search(solver, batch.boards.grids(), 2)?;
        for (row, outcome) in outcomes.iter().enumerate() {
            let (puzzle, answer) = (sink.board(batch, row), answers.get(row));
            let solution = solutions.get(row);
            if let (Ok(puzzle), 1, None) = (puzzle, outcome.count, outcome.unfinished()) {
                let cells = puzzle
                    .digits
                    .iter()
                    .zip(solution.digits)
                    .zip(answer.map_or(&[][..], |answer| answer.digits));
                score.puzzles += 1;
                score.blanks += (puzzle.digits.len() - puzzle.clues()) as u64;
                score.right += u64::from(
                    cells
                        .map(|((&clue, right), given)| u16::from((clue == 0) & (right == given)))
                        .sum::<u16>(),
                );
            }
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
                        sink.problem(row, || why_wrong(puzzle, answer));
                    }
                    verdict
                }
            });
        }
        let mut total = self.score.lock().unwrap_or_else(PoisonError::into_inner);
        (total.puzzles, total.blanks, total.right) =
            (total.puzzles + score.puzzles, total.blanks + score.blanks, total.right + score.right);
        drop(total);
        sink.send(Records::one_each(verdicts, Vec::new()))
    }
}
