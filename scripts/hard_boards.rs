//! Makes `data/hard.txt`: `cargo run --release --example hard_boards > data/hard.txt`.
//!
//! Each puzzle starts as one of `data/sample.txt` and climbs: a clue is moved or changed, and the change
//! is kept if the puzzle still has one solution and takes about as many guesses or more. The result
//! depends on the kernel's way of guessing, so the file is kept rather than made afresh.

use fastrand::Rng;
use ninefold::{Grid, Solver, Transformation};
use rayon::prelude::*;

const PUZZLES: usize = 100;
const STEPS: usize = 500;

/// The guesses over several isomorphs, so that no puzzle is hard in one orientation only.
fn hardness(solver: &Solver, puzzle: &Grid, rng: &mut Rng) -> u64 {
    let isomorphs: Vec<Grid> = (0..8).map(|_| Transformation::random(rng.u64(..), 0).apply(puzzle)).collect();
    solver.search(&isomorphs, 2).iter().map(|outcome| outcome.work.guesses).sum()
}

fn neighbour(puzzle: &Grid, rng: &mut Rng) -> Option<Grid> {
    let mut digits = *puzzle.digits();
    let clues: Vec<usize> = (0..81).filter(|&cell| digits[cell] != 0).collect();
    for _ in 0..rng.usize(0..=2) {
        digits[clues[rng.usize(..clues.len())]] = 0;
    }
    digits[rng.usize(..81)] = rng.u8(1..=9);
    Grid::from_digits(digits).ok().filter(|grid| grid != puzzle && grid.clues() <= 24 && !grid.has_clash())
}

fn climb(mut puzzle: Grid, seed: u64) -> Grid {
    let (solver, mut rng, mut score) = (Solver::new(), Rng::with_seed(seed), 0);
    for _ in 0..STEPS {
        let neighbours: Vec<Grid> = (0..1000).filter_map(|_| neighbour(&puzzle, &mut rng)).collect();
        let proper =
            neighbours.iter().zip(solver.search(&neighbours, 2)).filter(|(_, outcome)| outcome.count == 1);
        if let Some((best, _)) = proper.max_by_key(|(_, outcome)| outcome.work.guesses) {
            let new = hardness(&solver, best, &mut rng);
            (puzzle, score) = if new >= score { (*best, new) } else { (puzzle, score * 49 / 50) };
        }
    }
    puzzle
}

fn main() {
    let sample = include_str!("../data/sample.txt").lines().filter_map(|line| line.parse::<Grid>().ok());
    let starts: Vec<Grid> = sample.filter(|puzzle| puzzle.clues() <= 24).take(PUZZLES).collect();
    let hard: Vec<Grid> =
        starts.into_par_iter().enumerate().map(|(seed, start)| climb(start, seed as u64)).collect();
    println!("# Puzzles that take many guesses, made by scripts/hard_boards.rs");
    hard.iter().for_each(|puzzle| println!("{puzzle}"));
}
