//! Generating, minimizing, shuffling and telling isomorphs apart at other sizes than 9x9.

use super::*;
use ninefold::dataset::{Recipe, Symmetry, canon_any, minimize_any};
use ninefold::{AnyGrid, Size, Solver, Transformation};
use std::collections::HashSet;

const SMALL: [(usize, usize); 5] = [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)];

fn size((rows, columns): (usize, usize)) -> Size {
    Size::with_boxes(rows, columns).unwrap()
}

/// Counts up to two solutions, trying the cell with the fewest candidates.
fn solutions(size: Size, digits: &[u8]) -> usize {
    let (side, high, wide) = (size.side(), size.box_rows(), size.box_columns());
    let units = |cell: usize| {
        [cell / side, side + cell % side, 2 * side + cell / side / high * high + cell % side / wide]
    };
    let mut used = vec![0u32; 3 * side];
    for (cell, digit) in digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
        for unit in units(cell) {
            if used[unit] >> digit & 1 == 1 {
                return 0;
            }
            used[unit] |= 1 << digit;
        }
    }
    let seen = |cell| units(cell).iter().fold(0u32, |seen, &unit| seen | used[unit]);
    let blanks = (0..digits.len()).filter(|&cell| digits[cell] == 0);
    let Some(cell) = blanks.max_by_key(|&cell| seen(cell).count_ones()) else { return 1 };
    let (mut digits, mut found) = (digits.to_vec(), 0);
    for digit in (1..=side as u8).filter(|digit| seen(cell) >> digit & 1 == 0) {
        digits[cell] = digit;
        found += solutions(size, &digits);
        if found >= 2 {
            return 2;
        }
    }
    found
}

fn without(puzzle: &AnyGrid, cells: &[usize]) -> Vec<u8> {
    let mut digits = puzzle.digits().to_vec();
    cells.iter().for_each(|&cell| digits[cell] = 0);
    digits
}

fn clues(puzzle: &AnyGrid) -> impl Iterator<Item = usize> {
    (0..puzzle.size().cells()).filter(|&cell| puzzle.digits()[cell] != 0)
}

#[track_caller]
fn assert_proper(puzzle: &AnyGrid, solution: &AnyGrid) {
    let size = puzzle.size();
    assert_eq!((solution.clues(), solutions(size, solution.digits())), (size.cells(), 1), "{solution}");
    assert!(clues(puzzle).all(|cell| puzzle.digits()[cell] == solution.digits()[cell]), "{puzzle}");
    assert_eq!(solutions(size, puzzle.digits()), 1, "{puzzle}");
}

fn recipe(size: Size, clues: Option<usize>) -> Recipe {
    support::options(|recipe: &mut Recipe| {
        recipe.size = size;
        recipe.clues = clues.map(|clues| clues..=clues);
    })
}

#[test]
fn small_puzzles_are_unique_minimal_and_symmetric() {
    type Image = fn(usize, usize, usize) -> (usize, usize);
    let images: [(Symmetry, Image); 7] = [
        (Symmetry::None, |_, r, c| (r, c)),
        (Symmetry::Rotate90, |last, r, c| (last - c, r)),
        (Symmetry::Rotate180, |last, r, c| (last - r, last - c)),
        (Symmetry::Mirror, |last, r, c| (r, last - c)),
        (Symmetry::Flip, |last, r, c| (last - r, c)),
        (Symmetry::Diagonal, |_, r, c| (c, r)),
        (Symmetry::Antidiagonal, |last, r, c| (last - c, last - r)),
    ];
    for (size, (symmetry, image)) in
        SMALL.map(size).into_iter().flat_map(|size| images.map(|one| (size, one)))
    {
        let (mut recipe, side) = (recipe(size, None), size.side());
        recipe.symmetry = symmetry;
        let next = |&cell: &usize| Some(image(side - 1, cell / side, cell % side)).map(|(r, c)| r * side + c);
        for made in recipe.generate_any(&Solver::new(), 0..12).unwrap() {
            assert_proper(&made.puzzle, &made.solution);
            assert!(!made.unproven);
            for cell in clues(&made.puzzle) {
                let orbit: Vec<usize> = std::iter::successors(Some(cell), next).take(4).collect();
                assert!(orbit.iter().all(|&cell| made.puzzle.digits()[cell] != 0), "{}", made.puzzle);
                assert_eq!(solutions(size, &without(&made.puzzle, &orbit)), 2, "{}", made.puzzle);
            }
        }
    }
}

#[test]
fn every_4x4_grid_comes_up() {
    let made = recipe(size((2, 2)), Some(16)).generate_any(&Solver::new(), 0..6000).unwrap();
    assert_eq!(made.iter().map(|made| &made.solution).collect::<HashSet<_>>().len(), 288);
}

#[test]
fn large_puzzles_have_their_clues_however_the_series_is_divided() {
    for (boxes, clues) in [((3, 4), 60), ((4, 3), 60), ((4, 4), 130), ((5, 5), 420)] {
        let (recipe, solver) = (recipe(size(boxes), Some(clues)), Solver::new());
        let made = recipe.generate_any(&solver, 0..5).unwrap();
        assert_eq!(recipe.generate_any(&solver, 3..5).unwrap(), made[3..]);
        for made in made {
            assert_eq!(made.puzzle.clues(), clues);
            assert_proper(&made.puzzle, &made.solution);
        }
        let cancelled = solver.cancelled_by(std::sync::Arc::new(true.into()));
        assert!(recipe.generate_any(&cancelled, 0..5).unwrap_err().to_string().contains("cancelled"));
    }
}

#[test]
fn minimized_puzzles_are_minimal_or_say_that_they_may_not_be() {
    for size in SMALL.map(size) {
        let made = recipe(size, Some(size.cells() * 3 / 4)).generate_any(&Solver::new(), 0..8).unwrap();
        let puzzles: Vec<AnyGrid> = made.iter().map(|made| made.puzzle.clone()).collect();
        for (result, made) in minimize_any(&Solver::new(), &puzzles, 1).unwrap().into_iter().zip(made) {
            let puzzle = result.unwrap().puzzle;
            assert_proper(&puzzle, &made.solution);
            assert!(clues(&puzzle).all(|cell| made.puzzle.digits()[cell] != 0));
            assert!(clues(&puzzle).all(|cell| solutions(size, &without(&puzzle, &[cell])) == 2));
        }
    }
    let hasty = Solver::new().max_guesses(Some(0));
    let made = recipe(size((3, 4)), None).generate_any(&hasty, 0..4).unwrap();
    assert!(made.iter().any(|made| made.unproven));
    made.iter().for_each(|made| assert_proper(&made.puzzle, &made.solution));
    let ran = run("minimize", "1234341221434321\n1...............\n11..............\n");
    assert!(ran.status == 1 && ran.out.ends_with("\nmultiple\nunsolvable\n"), "{ran:?}");
}

#[test]
fn a_run_notes_puzzles_that_may_not_be_minimal() {
    let ran = Folder::with(&[]).run("generate 1 --size 12 --seed 1 --max-guesses 0");
    assert!(ran.err.contains("1 of the puzzles may not be minimal"), "{ran:?}");
    assert_eq!(ran.ok().trim().len(), 144);
}

/// Every order of lines that keeps chutes of `each` lines together.
fn line_orders(side: usize, each: usize) -> Vec<Vec<usize>> {
    let longer = |order: Vec<usize>| {
        let fits = |line: &usize| {
            !order.contains(line)
                && (order.len().is_multiple_of(each) || order[order.len() - 1] / each == line / each)
        };
        (0..side).filter(fits).map(|line| [&order[..], &[line]].concat()).collect::<Vec<_>>()
    };
    (0..side).fold(vec![vec![]], |orders, _| orders.into_iter().flat_map(longer).collect())
}

fn brute_canon(board: &AnyGrid) -> Vec<u8> {
    let (size, side) = (board.size(), board.size().side());
    let turns = if size.box_rows() == size.box_columns() { 2 } else { 1 };
    let (mut forms, column_orders) = (Vec::new(), line_orders(side, size.box_columns()));
    for (down, across) in [(side, 1), (1, side)].into_iter().take(turns) {
        for rows in line_orders(side, size.box_rows()) {
            for columns in &column_orders {
                let mut seen = vec![0];
                let name = |cell: usize| {
                    let digit = board.digits()[rows[cell / side] * down + columns[cell % side] * across];
                    seen.iter().position(|&known| known == digit).unwrap_or_else(|| {
                        seen.push(digit);
                        seen.len() - 1
                    }) as u8
                };
                let digits: Vec<u8> = (0..size.cells()).map(name).collect();
                forms.push((digits.iter().map(|&digit| digit != 0).collect::<Vec<_>>(), digits));
            }
        }
    }
    forms.into_iter().min().unwrap().1
}

#[test]
fn canonical_forms_are_the_least_isomorphs() {
    let mut rng = fastrand::Rng::with_seed(3);
    for size in SMALL.map(size) {
        for (position, made) in (0..).zip(recipe(size, None).generate_any(&Solver::new(), 0..11).unwrap()) {
            let cell = |_| if rng.u64(..10) < position { rng.u8(1..=size.side() as u8) } else { 0 };
            let noise = AnyGrid::from_digits(size, &(0..size.cells()).map(cell).collect::<Vec<_>>()).unwrap();
            for board in [made.puzzle, made.solution, noise] {
                let form = canon_any(&board).unwrap();
                let isomorph = Transformation::random_for(size, 1, position).apply_any(&board).unwrap();
                assert_eq!(canon_any(&isomorph).unwrap(), form, "{board}");
                assert!(size.side() == 8 || form.digits() == brute_canon(&board), "{board}");
            }
        }
    }
}

#[test]
fn transformations_reach_the_whole_group() {
    // These clues clash, and so no transformation but one leaves them alone.
    let board =
        AnyGrid::from_digits(size((2, 2)), &[1, 1, 1, 2, 0, 3, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]).unwrap();
    let isomorph =
        |position| Transformation::random_for(board.size(), 1, position).apply_any(&board).unwrap();
    assert_eq!((0..60_000).map(isomorph).collect::<HashSet<_>>().len(), 2 * 8 * 8 * 24);
    assert!(Transformation::random(1, 1).apply_any(&board).is_err());
}

#[test]
fn shuffled_puzzles_keep_their_solutions() {
    for (rows, columns) in [(2, 2), (3, 2), (2, 4), (3, 4), (4, 4), (5, 5)] {
        let (size, boxes) = (size((rows, columns)), format!("--box {rows}x{columns} --seed 1"));
        let puzzles =
            Folder::with(&[]).run(&format!("generate 2 {boxes} --clues {}", size.cells() * 3 / 4)).ok();
        let out = run(&format!("shuffle {boxes} --copies 3 --with-solution"), puzzles).ok();
        assert_eq!(out.lines().collect::<HashSet<_>>().len(), 6);
        for line in out.lines() {
            let board = |text: &str| {
                let digits: Vec<u8> =
                    text.chars().map(|symbol| symbol.to_digit(36).unwrap_or(0) as u8).collect();
                AnyGrid::from_digits(size, &digits).unwrap()
            };
            assert_proper(&board(&line[..size.cells()]), &board(&line[size.cells() + 1..]));
        }
    }
}

#[test]
fn dedupe_knows_sizes_and_boxes() {
    let folder = Folder::with(&[("four", &format!("{:.<16}\n", 1)), ("nine", &format!("{:.<81}\n", 1))]);
    folder.run("generate 500 --size 4 --clues 16 --seed 1 -o grids").ok();
    assert_eq!(folder.run("dedupe grids").ok().lines().count(), 2);
    assert_eq!(folder.run("dedupe nine --against four").ok().lines().count(), 1);
    let shape = "--box 3x2 --symbols TUVWXY";
    folder.run(&format!("generate 9 {shape} --seed 1 -o train")).ok();
    assert!(folder.read("train").chars().all(|symbol| "TUVWXY.\n".contains(symbol)));
    folder.run(&format!("shuffle train {shape} --seed 1 -o test")).ok();
    let ran = folder.run(&format!("dedupe test --against train {shape}"));
    assert!(ran.err.contains("leaks: 9") && ran.ok().is_empty());
}

#[test]
fn what_cannot_be_done_is_refused() {
    let folder = Folder::with(&[]);
    for (options, cause) in [
        ("--size 4 --clues 3", "fewer than 4 clues"),
        ("--size 6 --clues 37", "within 8-36"),
        ("--size 6 --clues 15 --symmetry mirror", "in pairs"),
        ("--size 16 --clues 121 --symmetry rotate90", "in fours"),
        ("--size 16 --clues 60", "out of the generator's reach"),
        ("--size 25 --clues 200", "out of the generator's reach"),
        ("--size 12 --grade easy", "up to 9x9"),
    ] {
        folder.run(&format!("generate 1 {options}")).assert_refused(cause);
    }
    let large = folder.run("generate 1 --size 12 --clues 100").ok();
    for command in ["canon", "dedupe"] {
        run(command, &large).assert_refused("up to 9x9");
    }
    for command in ["canon", "dedupe", "minimize", "shuffle --seed 1"] {
        run(command, "123456789".repeat(81)).assert_refused("pencil marks cannot");
    }
}
