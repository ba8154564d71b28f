//! A naive solver and seeded boards. Nothing here uses the crate's tables or rules.
#![allow(dead_code, reason = "each test binary uses a part")]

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

fn obeys_rules(cells: &[u8; 81]) -> bool {
    (0..81).all(|at| cells[at] == 0 || fits(cells, at, cells[at]))
}

pub fn is_solution(puzzle: &Grid, answer: &Grid) -> bool {
    let mut pairs = puzzle.digits().iter().zip(answer.digits());
    pairs.all(|(&clue, &digit)| digit != 0 && (clue == 0 || clue == digit)) && obeys_rules(answer.digits())
}

/// Up to `limit` solutions, by trying every digit in the blank that has the fewest.
pub fn oracle(puzzle: &Grid, limit: usize) -> Vec<Grid> {
    fn fill(cells: &mut [u8; 81], limit: usize, found: &mut Vec<Grid>) {
        let options = |at| (1..=9).filter(|&digit| fits(cells, at, digit)).collect::<Vec<u8>>();
        let blanks = (0..81).filter(|&at| cells[at] == 0).map(|at| (at, options(at)));
        let Some((at, digits)) = blanks.min_by_key(|(_, digits)| digits.len()) else {
            return found.push(Grid::from_digits(*cells).unwrap());
        };
        for digit in digits {
            if found.len() < limit {
                cells[at] = digit;
                fill(cells, limit, found);
            }
        }
        cells[at] = 0;
    }
    let mut found = Vec::new();
    if obeys_rules(puzzle.digits()) {
        fill(&mut puzzle.digits().clone(), limit, &mut found);
    }
    found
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
    let mut rng = Rng::with_seed(seed);
    let mut board = || {
        let mut cells = *isomorph(&grid(SOLUTION), &mut rng).digits();
        let mut places: Vec<usize> = (0..81).collect();
        rng.shuffle(&mut places);
        let clues = if rng.u8(..8) == 0 { rng.usize(70..=81) } else { rng.usize(27..42) };
        places[clues..].iter().for_each(|&at| cells[at] = 0);
        // A changed clue that still fits makes the unsolvable boards that take a search to refute.
        let (at, careful) = (places[0], rng.u8(..4) > 0);
        if rng.u8(..3) == 0 {
            cells[at] = (1..=9)
                .find(|&digit| digit != cells[at] && (!careful || fits(&cells, at, digit)))
                .unwrap_or(0);
        }
        Grid::from_digits(cells).unwrap()
    };
    (0..count).map(|_| board()).collect()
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
