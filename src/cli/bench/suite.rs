//! The boards that are timed: a built-in suite, or the user's files.

use crate::cli::options;
use crate::jobs::{Job, Sink};
use crate::model::random::{Purpose, Random};
use crate::model::{Batch, Cell, Schema};
use crate::turnstile::Turnstile;
use crate::{Board, Error, Grid, Pipeline, Solver, Transformation};
use anyhow::{Result, bail, ensure};
use std::{io, path::Path, path::PathBuf, sync::Arc};

/// The most boards that a file may have, since all are held in memory.
const MAX_BOARDS: u64 = 10_000_000;

pub struct Set {
    pub name: String,
    pub boards: Vec<Grid>,
    /// How many solutions each board has, up to two, where that is known without the kernel.
    pub solutions: Option<u64>,
}

impl Set {
    /// Random isomorphs, drawn evenly from the whole set, so that no solver gains from its order or
    /// orientation.
    pub fn isomorphs(&self, count: usize, seed: u64) -> Vec<Grid> {
        let mut random = Random::new(Purpose::Shuffle, seed, 0);
        let mut isomorphs: Vec<Grid> = (0..count as u64)
            .map(|i| {
                Transformation::draw(&mut random)
                    .apply(&self.boards[(i * self.boards.len() as u64 / count as u64) as usize])
            })
            .collect();
        random.shuffle(&mut isomorphs);
        isomorphs
    }

    pub fn read(path: &Path, name: String) -> Result<Set> {
        let collected = Arc::new(Turnstile::new(Vec::new()));
        let input = options::input(path);
        let summary = Pipeline::default().run(Collect(collected.clone()), vec![input], io::sink(), |_| {})?;
        if let Some(problem) = summary.described.first() {
            bail!("{problem}");
        }
        ensure!(summary.boards > 0, "{}: there are no boards to time", path.display());
        Ok(Set { name, boards: collected.peek(std::mem::take), solutions: None })
    }
}

struct Collect(Arc<Turnstile<Vec<Grid>>>);

impl Job for Collect {
    fn schema(&self) -> Schema {
        Schema::of(&[])
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (count, fits) = (batch.boards.len(), batch.first + batch.boards.len() as u64 <= MAX_BOARDS);
        self.0.turn(batch.first, count as u64, |all| {
            all.extend(batch.boards.grids().to_nines().into_iter().filter(|_| fits))
        });
        (0..count).for_each(|row| _ = sink.board(batch, row));
        if fits { Ok(()) } else { Err(Error::TooMany { what: "boards in a file to time", most: MAX_BOARDS }) }
    }
}

/// The sets in some files, or without any the built-in suite.
pub fn sets(files: &[PathBuf]) -> Result<Vec<Set>> {
    if files.is_empty() {
        Ok(built_in())
    } else {
        files.iter().zip(super::names::of_files(files)).map(|(file, name)| Set::read(file, name)).collect()
    }
}

fn embedded(text: &str) -> Vec<Grid> {
    text.lines().filter_map(|line| line.parse().ok()).collect()
}

/// Five sets, made from the project's own puzzles. They do not depend on how the kernel searches, so
/// its work on them can be compared from release to release.
pub fn built_in() -> Vec<Set> {
    let (minimal, hard) = (
        embedded(include_str!("../../../data/sample.txt")),
        embedded(include_str!("../../../data/hard.txt")),
    );
    let mut random = Random::new(Purpose::Generate, 0, 0);
    let (mut easy, mut several, mut unsolvable) = (Vec::new(), Vec::new(), Vec::new());
    for (puzzle, solution) in minimal.iter().zip(Solver::new().search(&minimal, 1)) {
        let solution = solution.solution().unwrap_or(puzzle);
        let mut cells: Vec<Cell> = Cell::all().collect();
        random.shuffle(&mut cells);
        let (clues, blanks): (Vec<Cell>, Vec<Cell>) =
            cells.iter().partition(|&&cell| puzzle.get(cell).is_some());
        let with = |cells: &[Cell], digit: &dyn Fn(Cell) -> u8| {
            let mut changed = *puzzle;
            cells.iter().for_each(|&cell| changed.0[cell.index()] = digit(cell));
            changed
        };
        easy.push(with(&blanks[..12], &|cell| solution.0[cell.index()]));
        // Every clue of a minimal puzzle is needed, and any other digit in a blank leaves no solution.
        several.push(with(&clues[..2], &|_| 0));
        let board = Board::from(*puzzle);
        let wrong = |&cell: &Cell| {
            Some((cell, board.candidates(cell).iter().find(|&digit| solution.get(cell) != Some(digit))?))
        };
        unsolvable.extend(blanks.iter().find_map(wrong).map(|(cell, digit)| with(&[cell], &|_| digit.get())));
    }
    let sets = [
        ("easy", easy, 1),
        ("minimal", minimal, 1),
        ("hard", hard, 1),
        ("several", several, 2),
        ("unsolvable", unsolvable, 0),
    ];
    sets.map(|(name, boards, solutions)| Set { name: name.into(), boards, solutions: Some(solutions) }).into()
}
