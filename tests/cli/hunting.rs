//! `nearby`, `canon --minlex`, and the hunt in the docs.

use crate::support::{as_lines, corpus_rows, data, full_grids, grid, isomorph, oracle};
use crate::support::{random_boards, sparse_boards};
use crate::{Folder, run};
use fastrand::Rng;
use ninefold::dataset::{minlex, nearby};
use ninefold::{Error, Grid, Solver};
use std::collections::BTreeSet;
use std::sync::{Arc, atomic::AtomicBool};

const SEVENTEEN: &str = "3...8.......7....51..............36...2..4....7...........6.13..452...........8..";

fn with(board: &Grid, cell: usize, digit: u8) -> Grid {
    let mut digits = *board.digits();
    digits[cell] = digit;
    Grid::from_digits(digits).unwrap()
}

fn with_each_fitting_digit(board: Grid, cell: usize) -> impl Iterator<Item = Grid> {
    let corner = cell / 27 * 27 + cell % 9 / 3 * 3;
    let mut is_taken = [false; 10];
    for i in 0..9 {
        for peer in [cell / 9 * 9 + i, i * 9 + cell % 9, corner + i / 3 * 9 + i % 3] {
            is_taken[usize::from(board.digits()[peer])] = true;
        }
    }
    (1..=9).filter(move |&digit| !is_taken[usize::from(digit)]).map(move |digit| with(&board, cell, digit))
}

/// Makes every change, one clue at a time, and gives each result to the naive solver.
fn brute_nearby(puzzle: &Grid, remove: usize, add: usize) -> Vec<Grid> {
    let cells = |board: Grid, blank: bool| (0..81).filter(move |&cell| (board.digits()[cell] == 0) == blank);
    let mut boards = BTreeSet::from([*puzzle]);
    for _ in 0..remove {
        let fewer = |board| cells(board, false).map(move |cell| with(&board, cell, 0));
        boards = boards.into_iter().flat_map(fewer).collect();
    }
    for _ in 0..add {
        let more = |board| cells(board, true).flat_map(move |cell| with_each_fitting_digit(board, cell));
        boards = boards.into_iter().flat_map(more).collect();
    }
    boards.into_iter().filter(|board| board != puzzle && oracle(board, 2).len() == 1).collect()
}

/// A puzzle of `data/sample.txt`, filled in from the top until it has so many clues.
fn puzzle_with(clues: usize, index: usize) -> Grid {
    let puzzle = data("sample.txt")[index];
    let solution = oracle(&puzzle, 1)[0];
    let blanks = (0..81).filter(|&cell| puzzle.digits()[cell] == 0).take(clues - puzzle.clues());
    blanks.fold(puzzle, |board, cell| with(&board, cell, solution.digits()[cell]))
}

#[test]
fn nearby_equals_brute_force() {
    let cases =
        [(30, 1, 1), (36, 1, 1), (32, 2, 0), (40, 0, 1), (66, 2, 1), (62, 1, 2), (79, 2, 2), (79, 0, 2)];
    for (index, (clues, remove, add)) in cases.into_iter().enumerate() {
        let puzzle = puzzle_with(clues, index);
        let mut found = nearby(&Solver::new(), &puzzle, remove, add).unwrap();
        found.sort();
        assert!(
            !found.is_empty() && found == brute_nearby(&puzzle, remove, add),
            "{puzzle} -{remove} +{add}"
        );
    }
    for (remove, add) in [(0, 0), (18, 1), (1, 66), (usize::MAX, usize::MAX)] {
        assert_eq!(nearby(&Solver::new(), &grid(SEVENTEEN), remove, add).unwrap(), []);
    }
}

#[test]
fn nearby_gives_no_partial_result_when_cancelled() {
    let solver = Solver::new().cancelled_by(Arc::new(AtomicBool::new(true)));
    assert!(matches!(nearby(&solver, &grid(SEVENTEEN), 1, 1), Err(Error::Cancelled)));
}

#[test]
fn nearby_keeps_each_record_in_its_place() {
    let puzzles = [puzzle_with(45, 0), puzzle_with(45, 1)];
    let [first, second] = puzzles.map(|puzzle| nearby(&Solver::new(), &puzzle, 1, 1).unwrap());
    let (empty, clash) = (Grid::EMPTY, with(&grid(SEVENTEEN), 1, 3));
    let input = as_lines(&[empty, puzzles[0], clash, puzzles[1]]) + &SEVENTEEN[1..];
    let expected = format!("multiple\n{}unsolvable\n{}invalid\n", as_lines(&first), as_lines(&second));
    for threads in [1, 3] {
        let ran = run(&format!("nearby --threads {threads}"), &input);
        assert!(ran.status == 1 && ran.out == expected, "{}", ran.err);
    }
    let rows: String = first.iter().map(|near| format!("a,{},{near},ok\n", puzzles[0])).collect();
    assert_eq!(
        run("nearby --to csv", format!("id,puzzle\na,{}\nb,{empty}\n", puzzles[0])).out,
        format!("id,puzzle,nearby,status\n{rows}b,{empty},,multiple\n")
    );
}

#[test]
fn what_cannot_be_done_is_refused() {
    run("nearby --remove 4 --add 4", SEVENTEEN).assert_refused("of 17 clues and adding 4 makes about 1.3e13");
    for command in ["nearby", "canon --minlex"] {
        run(command, "12343412214343..").assert_refused("only 9x9 boards can be");
        run(command, "123456789".repeat(81)).assert_refused("pencil marks cannot be");
    }
}

/// Tries every order of rows and of columns.
fn brute_minlex(board: &Grid) -> Grid {
    let threes = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |code: usize| -> [usize; 9] {
        std::array::from_fn(|at| {
            threes[code % 6][at / 3] * 3 + threes[code / [6, 36, 216][at / 3] % 6][at % 3]
        })
    };
    let orders: Vec<_> = (0..1296).map(order).collect();
    let (digits, mut least) = (board.digits(), [9; 81]);
    for (down, across) in [(9, 1), (1, 9)] {
        for rows in &orders {
            for columns in &orders {
                let (mut labels, mut next, mut is_less, mut at) = ([0; 10], 1, false, 0);
                while at < 81 {
                    let digit = digits[rows[at / 9] * down + columns[at % 9] * across] as usize;
                    if digit != 0 && labels[digit] == 0 {
                        labels[digit] = next;
                        next += 1;
                    }
                    if !is_less && labels[digit] > least[at] {
                        break;
                    }
                    is_less |= labels[digit] < least[at];
                    least[at] = labels[digit];
                    at += 1;
                }
            }
        }
    }
    Grid::from_digits(least).unwrap()
}

/// Boards of random digits up to `most`, whose rows and columns clash and often tie.
fn noise(rng: &mut Rng, most: u8) -> Grid {
    let density = rng.u8(1..=10);
    Grid::from_digits(std::array::from_fn(|_| if rng.u8(..10) < density { rng.u8(1..=most) } else { 0 }))
        .unwrap()
}

#[test]
fn minlex_equals_brute_force() {
    let rng = &mut Rng::with_seed(1);
    let boards = [grid(SEVENTEEN), data("hard.txt")[0], full_grids(1, rng)[0], noise(rng, 2), noise(rng, 9)];
    assert_eq!(
        run("canon --minlex", as_lines(&boards)).ok(),
        as_lines(&boards.map(|board| brute_minlex(&board)))
    );
}

#[test]
fn isomorphs_share_their_minlex() {
    let rng = &mut Rng::with_seed(2);
    let noisy = (0..90).map(|index| noise(rng, 1 + index % 9)).collect();
    let alike = vec![Grid::EMPTY, grid(&"1".repeat(81)), grid(&"123456789".repeat(9))];
    for board in [random_boards(3, 40), sparse_boards(4, 200), noisy, alike].concat() {
        let form = minlex(&board);
        assert_eq!(minlex(&isomorph(&board, rng)), form, "{board}");
        assert!(form <= board && form.clues() == board.clues() && minlex(&form) == form, "{board}");
    }
}

#[test]
#[ignore = "reads the public corpus"]
fn minlex_matches_the_published_strings() {
    let rows = corpus_rows("string-minlex.tsv");
    assert_eq!(rows.len(), 300);
    rows.iter().for_each(|row| assert_eq!(minlex(&grid(&row[0])), grid(&row[1])));
}

#[test]
fn the_hunt_in_the_docs_finds_new_puzzles() {
    let known = &data("hard.txt")[..1];
    let folder = Folder::with(&[("known.txt", &as_lines(known))]);
    for command in
        include_str!("../../docs/hunting.md").lines().filter_map(|line| line.strip_prefix("ninefold "))
    {
        folder.run(command).ok();
    }
    let boards = |name| folder.read(name).lines().map(grid).collect::<Vec<_>>();
    let (found, forms) = (boards("found.txt"), BTreeSet::from_iter(boards("publish.txt")));
    assert!(!found.is_empty() && forms.len() == found.len() && !forms.contains(&minlex(&known[0])));
    assert!(found.iter().all(|puzzle| oracle(puzzle, 2).len() == 1));
    assert!(boards("low.txt").iter().all(|puzzle| puzzle.clues() == known[0].clues() - 1));
}
