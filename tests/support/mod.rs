//! A naive solver and seeded boards. Nothing here uses the crate's tables or rules.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod rating;

use fastrand::Rng;
use ninefold::Grid;
use std::path::PathBuf;

pub const PUZZLE: &str = "3...8.......7....51..............36...2..4....7...........6.13..452...........8..";
pub const SOLUTION: &str =
    "354186927298743615167952483481527369932614578576398241729865134845231796613479852";

pub fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn fits(cells: &[u8; 81], at: usize, digit: u8) -> bool {
    let (row, column) = (at / 9, at % 9);
    (0..9).all(|i| {
        let in_square = (row / 3 * 3 + i / 3) * 9 + column / 3 * 3 + i % 3;
        [row * 9 + i, i * 9 + column, in_square].iter().all(|&other| other == at || cells[other] != digit)
    })
}

/// The numbers of a cell's row, column and square, among the 27 units.
fn units_of(at: usize) -> [usize; 3] {
    [at / 9, 9 + at % 9, 18 + at / 27 * 3 + at % 9 / 3]
}

/// The digits in each unit, as bits 1 to 9, unless a unit has one twice.
fn used_digits(cells: &[u8; 81]) -> Option<[u16; 27]> {
    let mut used = [0; 27];
    for (at, &digit) in cells.iter().enumerate() {
        for unit in units_of(at) {
            if digit != 0 && used[unit] & 1 << digit != 0 {
                return None;
            }
            used[unit] |= 1 << digit;
        }
    }
    Some(used)
}

/// The digits that a cell's units lack.
fn free_digits(used: &[u16; 27], at: usize) -> u16 {
    let [row, column, square] = units_of(at);
    0b11_1111_1110 & !(used[row] | used[column] | used[square])
}

pub fn is_solution(puzzle: &Grid, answer: &Grid) -> bool {
    let mut pairs = puzzle.digits().iter().zip(answer.digits());
    pairs.all(|(&clue, &digit)| digit != 0 && (clue == 0 || clue == digit))
        && used_digits(answer.digits()).is_some()
}

/// Up to `limit` solutions, by trying every digit in the blank that has the fewest.
pub fn oracle(puzzle: &Grid, limit: usize) -> Vec<Grid> {
    fn fill(mut cells: [u8; 81], used: [u16; 27], limit: usize, found: &mut Vec<Grid>) {
        let blanks = (0..81).filter(|&at| cells[at] == 0);
        let Some(at) = blanks.min_by_key(|&at| free_digits(&used, at).count_ones()) else {
            return found.push(Grid::from_digits(cells).unwrap());
        };
        for digit in 1..=9 {
            if found.len() < limit && free_digits(&used, at) & 1 << digit != 0 {
                let mut used = used;
                units_of(at).iter().for_each(|&unit| used[unit] |= 1 << digit);
                cells[at] = digit;
                fill(cells, used, limit, found);
            }
        }
    }
    let mut found = Vec::new();
    if let Some(used) = used_digits(puzzle.digits()) {
        fill(*puzzle.digits(), used, limit, &mut found);
    }
    found
}

/// Full grids of many classes: the three squares on the diagonal share no line, so any digits do there.
pub fn full_grids(count: usize, rng: &mut Rng) -> Vec<Grid> {
    let attempt = || {
        let mut cells = [0; 81];
        for corner in [0, 30, 60] {
            let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
            rng.shuffle(&mut digits);
            (0..9).for_each(|i| cells[corner + i / 3 * 9 + i % 3] = digits[i]);
        }
        oracle(&Grid::from_digits(cells).unwrap(), 1)
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

pub fn isomorph(grid: &Grid, rng: &mut Rng) -> Grid {
    let order = |rng: &mut Rng| {
        let mut three = [0, 1, 2];
        rng.shuffle(&mut three);
        three
    };
    let lines = |rng: &mut Rng| order(rng).map(|chute| order(rng).map(|line| chute * 3 + line)).concat();
    let (rows, columns, transpose) = (lines(rng), lines(rng), rng.bool());
    let mut labels = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    rng.shuffle(&mut labels[1..]);
    let from = |at: usize| {
        if transpose { columns[at % 9] * 9 + rows[at / 9] } else { rows[at / 9] * 9 + columns[at % 9] }
    };
    Grid::from_digits(std::array::from_fn(|at| labels[usize::from(grid.digits()[from(at)])])).unwrap()
}

/// A mix of full, proper, loose, unsolvable and clashing boards.
pub fn random_boards(seed: u64, count: usize) -> Vec<Grid> {
    boards_with(seed, count, |rng| if rng.u8(..8) == 0 { rng.usize(70..=81) } else { rng.usize(27..42) })
}

/// Boards of 1 to 26 clues. Most have a great many solutions, and some have none.
pub fn sparse_boards(seed: u64, count: usize) -> Vec<Grid> {
    boards_with(seed, count, |rng| rng.usize(1..27))
}

fn boards_with(seed: u64, count: usize, clues: fn(&mut Rng) -> usize) -> Vec<Grid> {
    let mut rng = Rng::with_seed(seed);
    let grids = full_grids(count.min(200), &mut rng);
    let board = |grid| {
        let mut cells = *isomorph(grid, &mut rng).digits();
        let mut places: Vec<usize> = (0..81).collect();
        rng.shuffle(&mut places);
        places[clues(&mut rng)..].iter().for_each(|&at| cells[at] = 0);
        // A changed clue that still fits makes the unsolvable boards that take a search to refute.
        let (at, careful) = (places[0], rng.u8(..4) > 0);
        if rng.u8(..3) == 0 {
            cells[at] = (1..=9)
                .find(|&digit| digit != cells[at] && (!careful || fits(&cells, at, digit)))
                .unwrap_or(0);
        }
        Grid::from_digits(cells).unwrap()
    };
    grids.iter().cycle().take(count).map(board).collect()
}

/// The default options, changed by `change`.
pub fn options<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}

/// The boards of a file in `data/`.
pub fn data(name: &str) -> Vec<Grid> {
    let text = std::fs::read_to_string(format!("{}/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(grid).collect()
}

pub fn as_lines(boards: &[Grid]) -> String {
    boards.iter().map(|board| format!("{board}\n")).collect()
}

/// A path in the public corpus, which only the ignored tests read.
pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("NINEFOLD_CORPUS").expect("NINEFOLD_CORPUS names the corpus")).join(path)
}

/// The fields of each line of a file in the corpus's `puzzles/`.
pub fn corpus_rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(corpus("puzzles").join(name)).unwrap();
    text.lines().map(|line| line.split([':', '\t']).map(str::to_owned).collect()).collect()
}

/// The baseline, unless the build assumes more.
pub fn narrowest_set() -> &'static str {
    ninefold::InstructionSet::available().last().unwrap().name()
}
