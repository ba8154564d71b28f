//! The boards that are timed: a built-in suite, or the user's files.

use crate::cli::options::{self, Shape};
use crate::jobs::memory::Collect;
use crate::model::random::{Purpose, Random};
use crate::model::{Cell, Grids};
use crate::{Board, Grid, Pipeline, ReadOptions, Solver, Symbols, Transformation};
use anyhow::{Context, Result, bail, ensure};
use std::{io, path::Path, path::PathBuf};

/// The most cells that a file's boards may have, since all are held in memory.
const MAX_CELLS: u64 = 81 * 10_000_000;

pub struct Set {
    pub name: String,
    pub boards: Grids,
    pub symbols: Symbols,
    /// How many solutions each board has, up to two, where that is known without the kernel.
    pub solutions: Option<u64>,
}

impl Set {
    /// Random isomorphs, drawn evenly from the whole set, so that no solver gains from its order or
    /// orientation. Pencil marks are drawn as they are.
    pub fn isomorphs(&self, count: usize, seed: u64) -> Grids {
        let mut random = Random::new(Purpose::Shuffle, seed, 0);
        let rows = (0..count as u64).map(|i| (i * self.boards.len() as u64 / count as u64) as usize);
        let mut drawn = self.boards.pick(rows);
        if drawn.marks().is_none() {
            let (size, mut digits) = (drawn.size(), vec![0; count * drawn.size().cells()]);
            for (board, moved) in drawn.iter().zip(digits.chunks_exact_mut(size.cells())) {
                Transformation::draw_for(size, &mut random).write(board.digits, moved);
            }
            drawn = Grids::from_digits(size, digits);
        }
        let mut order: Vec<usize> = (0..count).collect();
        random.shuffle(&mut order);
        drawn.pick(order)
    }

    /// As many of its boards as are roughly the work of so many 9x9 ones.
    pub fn like(&self, nines: usize) -> usize {
        match self.boards.size().side() {
            25 => nines.div_ceil(128),
            12.. => nines.div_ceil(8),
            _ if self.boards.marks().is_some() => nines.div_ceil(8),
            _ => nines,
        }
    }

    fn read(path: &Path, name: String, read: &ReadOptions) -> Result<Set> {
        let collect = Collect::up_to(MAX_CELLS);
        let pipeline = Pipeline { read: read.clone(), ..Pipeline::default() };
        let summary = pipeline.run(collect.clone(), vec![options::input(path)], io::sink(), |_| {})?;
        if let Some(problem) = summary.described.first() {
            bail!("{problem}");
        }
        let all =
            collect.close().with_context(|| format!("{}: there are no boards to time", path.display()))?;
        Ok(Set { name, boards: all.grids().clone(), symbols: all.symbols, solutions: None })
    }
}

/// The sets in some files, or without any the built-in suite.
pub fn sets(files: &[PathBuf], shape: &Shape) -> Result<Vec<Set>> {
    let read = shape.read_options()?;
    if files.is_empty() {
        ensure!(
            shape.arguments().is_empty(),
            "the built-in suite is 9x9: give a FILE, which ninefold generate can make"
        );
        return Ok(built_in());
    }
    files.iter().zip(super::names::of_files(files)).map(|(file, name)| Set::read(file, name, &read)).collect()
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
    sets.map(|(name, boards, solutions)| Set {
        name: name.into(),
        boards: boards.into_iter().collect(),
        symbols: Symbols::default(),
        solutions: Some(solutions),
    })
    .into()
}
