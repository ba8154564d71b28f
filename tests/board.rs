//! The editable board, and its solver against the kernel.

mod support;

use fastrand::Rng;
use ninefold::{AnyBoard, AnyGrid, Board, Cell, Digit, Grid, Size, Solver, Unit, UnitKind};
use support::*;

#[test]
fn conflicts_equal_those_recomputed_after_any_edits() {
    let (mut rng, mut board, mut model) = (Rng::with_seed(5), Board::new(), [[0u8; 9]; 9]);
    for step in 0..3000 {
        let (row, column, digit) = (rng.usize(..9), rng.usize(..9), rng.u8(..14).saturating_sub(4));
        let cell = Cell::new(row as i64 + 1, column as i64 + 1).unwrap();
        model[row][column] = digit;
        match Digit::new(digit.into()) {
            Ok(digit) => board.set(cell, digit),
            Err(_) => board.clear_cell(cell),
        }
        if step % 500 == 499 {
            board.clear();
            model = [[0; 9]; 9];
        }
        assert_eq!(board.grid().digits(), model.as_flattened());

        let mask = |at: &dyn Fn(usize) -> u8| (0..9).fold(0u16, |mask, i| mask | 1 << at(i)) >> 1;
        let masks = |n: usize| {
            [
                mask(&|i| model[n][i]),
                mask(&|i| model[i][n]),
                mask(&|i| model[n / 3 * 3 + i / 3][n % 3 * 3 + i % 3]),
            ]
        };
        for n in 0..9 {
            let units = [Unit::row, Unit::column, Unit::square].map(|unit| unit(n as i64 + 1).unwrap());
            assert_eq!(units.map(|unit| board.placed(unit).mask()), masks(n));
        }
        let square = row / 3 * 3 + column / 3;
        let free = 0x1ff & !(masks(row)[0] | masks(column)[1] | masks(square)[2]);
        assert_eq!(board.candidates(cell).mask(), if board.is_blank(cell) { free } else { 0 });
        assert_eq!(usize::from(cell.square()), square + 1);

        let cells = model.as_flattened();
        let sees = |a: usize, b: usize| {
            a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3)
        };
        let pairs = (0..81).flat_map(|a| (a + 1..81).map(move |b| [a, b]));
        let clashing: Vec<_> =
            pairs.filter(|&[a, b]| cells[a] != 0 && cells[a] == cells[b] && sees(a, b)).collect();
        assert_eq!(
            board.clashes().iter().map(|clash| clash.cells.map(Cell::index)).collect::<Vec<_>>(),
            clashing
        );
    }
}

fn every_size() -> impl Iterator<Item = Size> {
    let turned = Size::ALL.iter().map(|size| size.turned()).filter(|size| !Size::ALL.contains(size));
    Size::ALL.iter().copied().chain(turned)
}

fn row_column_square(size: Size, cell: usize) -> [usize; 3] {
    let (row, column) = (cell / size.side(), cell % size.side());
    let across = size.side() / size.box_columns();
    [row, column, row / size.box_rows() * across + column / size.box_columns()]
}

#[test]
fn conflicts_equal_those_recomputed_at_every_size() {
    let mut rng = Rng::with_seed(8);
    for size in every_size() {
        let side = size.side();
        let units = |cell| row_column_square(size, cell);
        let sees = |a, b| (0..3).any(|kind| units(a)[kind] == units(b)[kind]);
        let mut board = AnyBoard::new(size);
        let mut model = vec![0; size.cells()];
        for _ in 0..300 {
            let cell = rng.usize(..size.cells());
            let numbers = units(cell).map(|unit| unit as i64 + 1);
            let [row, column, square] = numbers;
            model[cell] = if rng.u8(..3) == 0 { 0 } else { rng.u8(1..=side as u8) };
            match model[cell] {
                0 => board.clear_cell(row, column).unwrap(),
                digit => board.set(row, column, digit.into()).unwrap(),
            }
            assert_eq!(board.grid().digits(), model);
            assert_eq!(i64::from(board.square(row, column).unwrap()), square);

            let filled: Vec<usize> = (0..size.cells()).filter(|&at| model[at] != 0).collect();
            let holds = |kind: usize, digit| {
                filled.iter().any(|&at| model[at] == digit && units(at)[kind] == units(cell)[kind])
            };
            for (kind, number) in numbers.into_iter().enumerate() {
                let held: Vec<u8> = (1..=side as u8).filter(|&digit| holds(kind, digit)).collect();
                assert_eq!(board.placed(UnitKind::ALL[kind], number).unwrap(), held);
            }
            let free =
                (1..=side as u8).filter(|&digit| model[cell] == 0 && !(0..3).any(|kind| holds(kind, digit)));
            assert_eq!(board.candidates(row, column).unwrap(), free.collect::<Vec<_>>());

            let pairs = filled.iter().flat_map(|&a| filled.iter().map(move |&b| [a, b]));
            let clashing: Vec<_> =
                pairs.filter(|&[a, b]| a < b && model[a] == model[b] && sees(a, b)).collect();
            let index =
                |cell: ninefold::AnyCell| usize::from(cell.row - 1) * side + usize::from(cell.column - 1);
            assert_eq!(
                board.clashes().iter().map(|clash| clash.cells.map(index)).collect::<Vec<_>>(),
                clashing
            );
        }
        let past = side as i64 + 1;
        let message = format!("digit {past} is out of range: it must be from 1 to {side}");
        assert_eq!(board.set(1, 1, past).unwrap_err().to_string(), message);
        assert!(board.get(past, 1).is_err() && board.get(1, 0).is_err());
    }
}

#[test]
fn the_recursive_solver_takes_every_size_and_keeps_to_pencil_marks() {
    assert_eq!(AnyBoard::new(Size::new(4).unwrap()).search(u64::MAX, u64::MAX).count, 288);
    let mut marks = [0x1ff; 81];
    marks[0] = 0b1_1000_0000;
    let board = AnyBoard::from(AnyGrid::from_marks(marks));
    assert_eq!(board.candidates(1, 1).unwrap(), [8, 9]);
    let solution = board.search(1, 1000).solution.unwrap();
    assert!(solution.digits()[0] == 8 && is_solution(&Grid::EMPTY, &solution.to_grid().unwrap()));
}

#[test]
fn a_picture_has_the_lines_of_its_boxes() {
    let svg = AnyBoard::new(Size::with_boxes(2, 3).unwrap()).to_svg();
    for (path, width) in [("M60 0V180", 0.5), ("M0 60H180", 2.5), ("M90 0V180", 2.5), ("M0 90H180", 0.5)] {
        assert!(
            svg.contains(&format!("'{path}' stroke='black' stroke-linecap='square' stroke-width='{width}'"))
        );
    }
}

#[test]
fn values_out_of_range_are_named() {
    assert_eq!(Cell::new(0, 1).unwrap_err().to_string(), "row 0 is out of range: it must be from 1 to 9");
    assert_eq!(Cell::new(1, 257).map_err(|error| (error.what, error.value)), Err(("column", 257)));
    assert_eq!(Digit::new(-1).map_err(|error| (error.what, error.value)), Err(("digit", -1)));
    assert_eq!(Unit::square(10).map_err(|error| (error.what, error.value)), Err(("square", 10)));
    assert_eq!(Grid::from_digits([12; 81]).unwrap_err().value, 12);
}

#[test]
fn the_recursive_solver_agrees_with_the_kernel() {
    let boards = random_boards(6, 4000);
    for (puzzle, outcome) in boards.iter().zip(Solver::new().search(&boards, 20)) {
        let found = Board::from(*puzzle).search(20, u64::MAX);
        assert_eq!((found.count, found.gave_up), (outcome.count, false), "{puzzle}");
        assert!(found.solution.is_none_or(|solution| is_solution(puzzle, &solution)));
        assert!(found.count != 1 || found.solution.as_ref() == outcome.solution());
    }
}

#[test]
fn calls_are_counted_and_can_be_limited() {
    let solved: Board = SOLUTION.parse().unwrap();
    assert!(solved.is_solved() && solved.solve().calls == 1);
    let calls = Board::new().solve().calls;
    assert!(!Board::new().search(1, calls).gave_up);
    let stopped = Board::new().search(1, calls - 1);
    assert_eq!((stopped.gave_up, stopped.calls, stopped.solution), (true, calls - 1, None));
}

#[test]
fn a_board_reads_its_own_printout() {
    for board in random_boards(7, 50).into_iter().chain([Grid::EMPTY]).map(Board::from) {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
}

#[test]
#[ignore = "reads the public corpus"]
fn the_course_boards_average_under_100_calls() {
    let text = std::fs::read_to_string(corpus("files/z-96-boards.txt")).unwrap();
    let calls: u64 = text.lines().map(|line| Board::from(grid(&line[..81])).solve().calls).sum();
    assert!(calls < 100 * 96, "{calls}");
}

/// A textbook's solver, on bare digits.
fn textbook(cells: &mut [u8], size: Size, allowed: &dyn Fn(usize, u8) -> bool, calls: &mut u64) -> bool {
    *calls += 1;
    let Some(blank) = cells.iter().position(|&digit| digit == 0) else { return true };
    let side = size.side();
    let square = |cell: usize| (cell / side / size.box_rows(), cell % side / size.box_columns());
    let sees = |cell: usize| {
        cell / side == blank / side || cell % side == blank % side || square(cell) == square(blank)
    };
    for digit in (1..=side as u8).filter(|&digit| allowed(blank, digit)) {
        if (0..cells.len()).all(|cell| cells[cell] != digit || !sees(cell)) {
            cells[blank] = digit;
            if textbook(cells, size, allowed, calls) {
                return true;
            }
            cells[blank] = 0;
        }
    }
    false
}

fn assert_searches_as_a_textbook(puzzle: AnyGrid) {
    let allowed =
        |cell: usize, digit: u8| puzzle.marks().is_none_or(|marks| marks[cell] >> (digit - 1) & 1 == 1);
    let mut cells = puzzle.digits().to_vec();
    let mut calls = 0;
    let solved = textbook(&mut cells, puzzle.size(), &allowed, &mut calls);
    let board = AnyBoard::from(puzzle.clone());
    let found = board.search_naively(1, calls);
    assert_eq!((found.calls, found.gave_up), (calls, false), "{puzzle}");
    assert_eq!(found.solution.map(|grid| grid.digits().to_vec()), solved.then_some(cells), "{puzzle}");
    assert!(board.search_naively(1, calls - 1).gave_up);
}

#[test]
fn the_naive_search_makes_a_textbooks_calls_at_every_size() {
    let mut rng = Rng::with_seed(8);
    for (high, wide) in [(2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 4), (4, 4), (5, 5)] {
        let side = high * wide;
        let full = |cell: usize| ((cell / side % high * wide + cell / side / high + cell) % side) as u8 + 1;
        for _ in 0..10 {
            let mut digits: Vec<u8> = (0..side * side).map(full).collect();
            (0..side * 7).for_each(|_| digits[rng.usize(..side * side)] = 0);
            let size = Size::with_boxes(high, wide).unwrap();
            assert_searches_as_a_textbook(AnyGrid::from_digits(size, &digits).unwrap());
        }
    }
}

#[test]
fn the_naive_search_keeps_to_pencil_marks() {
    let mut rng = Rng::with_seed(9);
    for round in 0..20 {
        let mut marks =
            grid(SOLUTION).digits().map(|digit| 1 << (digit - 1) | rng.u16(..512) & rng.u16(..512));
        if round % 2 == 1 {
            // The last cell, a 2, may only be an 8 or a 9.
            marks[80] = 0b1_1000_0000;
        }
        let puzzle = AnyGrid::from_marks(marks);
        assert_searches_as_a_textbook(puzzle);
    }
}

#[test]
fn the_course_board_takes_the_calls_that_the_docs_give() {
    let board: Board = PUZZLE.parse().unwrap();
    let naive = board.search_naively(1, u64::MAX);
    assert_eq!((naive.calls, naive.solution), (9_468_669, Some(grid(SOLUTION))));
    assert_eq!(board.solve().calls, 170);
}
