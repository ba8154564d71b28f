//! `verify`.

use super::{Job, Sink};
use crate::kernel::Solver;
use crate::model::{Answers, Batch, Cell, Error, Grid, Records, Schema, Status};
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
    let changed = |(&clue, &digit): (&u8, &u8)| (clue != 0) & (digit != 0) & (clue != digit);
    match answer {
        _ if answer.has_clash() => Status::Conflict,
        _ if puzzle.0.iter().zip(&answer.0).fold(false, |any, cell| any | changed(cell)) => {
            Status::ChangedClue
        }
        _ if answer.clues() < 81 => Status::Incomplete,
        _ => Status::Correct,
    }
}

fn why_wrong(puzzle: &Grid, answer: &Grid) -> String {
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
        let outcomes = sink.admit(solver.search_parallel(batch.boards.grids(), 2))?;
        for (row, outcome) in outcomes.iter().enumerate() {
            let (puzzle, answer) = (sink.board(batch, row), answers.get(row));
            if let (Ok(puzzle), Some(solution), 1) = (puzzle, outcome.solution(), outcome.count) {
                let cells = puzzle.0.iter().zip(&solution.0).zip(&answer.unwrap_or(&Grid::EMPTY).0);
                score.puzzles += 1;
                score.blanks += 81 - puzzle.clues() as u64;
                score.right += u64::from(
                    cells.map(|((&clue, right), given)| u8::from((clue == 0) & (right == given))).sum::<u8>(),
                );
            }
            verdicts.push(match (puzzle, answer) {
                (Err(invalid), _) => invalid,
                (_, Err(fault)) => {
                    sink.problem(row, || format!("in the answer, {fault}"));
                    Status::Invalid
                }
                (_, Ok(answer)) if outcome.solution() == Some(answer) => Status::Correct,
                (Ok(puzzle), Ok(answer)) => {
                    let verdict = verdict(puzzle, answer);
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
