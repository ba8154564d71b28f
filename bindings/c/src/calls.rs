//! What each function does, once its pointers are slices.

use crate::boards::{Digits, Positions};
use crate::buffers::Output;
use crate::nines;
use crate::run::{fill, run, run_on_boards};
use crate::settings::{Grade, Options, Recipe};
use crate::status::{Result, Status};
use ninefold::internal::{Source, Told};
use ninefold::{AnyGrid, Size, jobs};

pub fn solve(
    options: &Options,
    unique: bool,
    puzzles: Digits,
    solutions: Output<u8>,
    statuses: Output<Status>,
) -> Result {
    if puzzles.size == Size::NINE {
        return nines::solve(options, unique, puzzles, solutions, statuses);
    }
    let mut job = jobs::Solve::default();
    job.unique = unique;
    run_on_boards(options, &job, puzzles, ("solution", solutions), statuses)
}

pub fn count(
    options: &Options,
    limit: u64,
    boards: Digits,
    counts: Output<u64>,
    statuses: Output<Status>,
) -> Result {
    if limit == 0 {
        return Err(Status::BadRequest.because("the limit must be at least 1"));
    }
    if boards.size == Size::NINE {
        return nines::count(options, limit, boards, counts, statuses);
    }
    let mut job = jobs::Count::default();
    job.limit = limit;
    run_on_boards(options, &job, boards, ("count", counts), statuses)
}

pub fn verify(options: &Options, puzzles: Digits, answers: Digits, verdicts: Output<Status>) -> Result {
    if puzzles.rows() != answers.rows() {
        let cause = format_args!("there are {} puzzles but {} answers", puzzles.rows(), answers.rows());
        return Err(Status::BadLength.because(cause));
    }
    let job = jobs::Verify::default();
    let failure = run::<_, u8, 0>(options, &job, &puzzles, Some(&answers), [], verdicts)?;
    let Some((failed, _)) = failure else { return Ok(()) };
    let in_answer = || answers.fault(failed.row).map(|fault| format!("in the answer, {fault}"));
    Err(failed.error(puzzles.fault(failed.row).or_else(in_answer)))
}

pub fn generate(options: &Options, recipe: &Recipe, puzzles: Output<u8>, solutions: Output<u8>) -> Result {
    let size = options.size()?;
    let positions = Positions { first: recipe.start, count: puzzles.len() / size.cells() };
    if positions.first.checked_add(positions.count as u64).is_none() {
        return Err(Status::BadRequest.because("the start is too near the end of the series"));
    }
    let mut job = jobs::Generate::default();
    job.recipe = recipe.at_size(size)?;
    job.with_solution = true;
    run(options, &job, &positions, None, [("puzzle", puzzles), ("solution", solutions)], &mut []).map(drop)
}

pub fn canon(
    options: &Options,
    minlex: bool,
    boards: Digits,
    forms: Output<u8>,
    statuses: Output<Status>,
) -> Result {
    let mut job = jobs::Canon::default();
    job.minlex = minlex;
    run_on_boards(options, &job, boards, ("canonical", forms), statuses)
}

pub fn rate(options: &Options, puzzles: Digits, grades: Output<Grade>, statuses: Output<Status>) -> Result {
    run_on_boards(options, &jobs::Rate::default(), puzzles, ("grade", grades), statuses)
}

pub fn rate_se(options: &Options, puzzles: Digits, tenths: Output<u8>, statuses: Output<Status>) -> Result {
    let mut job = jobs::Rate::default();
    job.se = true;
    run_on_boards(options, &job, puzzles, ("se", tenths), statuses)
}

pub fn parse(size: Size, text: &[u8], board: Output<u8>) -> Result {
    let parsed = Told { size: Some(size), symbols: None }.notation().board(text);
    board.write_copy_of_slice(parsed.as_ref().unwrap_or(&AnyGrid::empty(size)).digits());
    parsed.map(drop).map_err(|fault| Status::Invalid.because(fault))
}

pub fn format(size: Size, board: &[u8], text: Output<u8>) -> Result {
    if board.len() != size.cells() {
        let cause = format_args!("board has {} cells, and a {size} board has {}", board.len(), size.cells());
        return Err(Status::BadLength.because(cause));
    }
    fill(text, 0);
    let board = AnyGrid::from_digits(size, board).map_err(|fault| Status::Invalid.because(fault))?;
    text[..size.cells()].write_copy_of_slice(board.to_string().as_bytes());
    Ok(())
}
