//! The editable board, and its solver against the kernel.

mod support;

use fastrand::Rng;
use ninefold::{Board, Cell, Digit, Grid, Solver, Unit};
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
