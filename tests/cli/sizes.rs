//! Boards of every size, and pencil marks, in every notation and format.

use crate::support::{PUZZLE, SOLUTION};
use crate::{Folder, run};

const BOXES: [(usize, usize); 6] = [(2, 2), (2, 3), (2, 4), (3, 4), (4, 4), (5, 5)];
const SYMBOLS: &str = "123456789ABCDEFGHIJKLMNOP";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";

/// A puzzle and its only solution: each row has one blank.
fn example(box_rows: usize, box_columns: usize, shift: usize) -> (Vec<usize>, Vec<usize>) {
    let side = box_rows * box_columns;
    let digit = |row: usize, column: usize| {
        (row % box_rows * box_columns + row / box_rows + column + shift) % side + 1
    };
    let solution: Vec<usize> = (0..side * side).map(|cell| digit(cell / side, cell % side)).collect();
    let clue = |cell: usize| if cell % side == (cell / side + shift) % side { 0 } else { solution[cell] };
    ((0..side * side).map(clue).collect(), solution)
}

fn text(digits: &[usize], symbols: &str, blank: char) -> String {
    digits
        .iter()
        .map(|&digit| if digit == 0 { blank } else { symbols.as_bytes()[digit - 1].into() })
        .collect()
}

fn numbers(digits: &[usize], gap: &str) -> String {
    digits.iter().map(usize::to_string).collect::<Vec<_>>().join(gap)
}

#[test]
fn every_size_is_recognised_in_every_notation() {
    for (box_rows, box_columns) in BOXES {
        let side = box_rows * box_columns;
        let boards = [0, 1, 2].map(|shift| example(box_rows, box_columns, shift));
        let each = |write: &dyn Fn(&[usize]) -> String| {
            boards.iter().map(|board| write(&board.0) + "\n").collect::<String>()
        };
        let solved = |symbols: &str| {
            boards.iter().map(|board| text(&board.1, symbols, '.') + "\n").collect::<String>()
        };
        let rows = |board: &[usize], row: &dyn Fn(&[usize]) -> String| {
            board.chunks(side).map(row).collect::<Vec<_>>()
        };
        let lower = LETTERS.to_lowercase();
        for (input, symbols) in [
            (each(&|board| text(board, SYMBOLS, '.')), SYMBOLS),
            (each(&|board| text(board, SYMBOLS, '0')), SYMBOLS),
            (each(&|board| text(board, LETTERS, '.')), LETTERS),
            (each(&|board| text(board, &lower, '-')), &lower),
            (each(&|board| numbers(board, " ")), SYMBOLS),
            (each(&|board| numbers(board, ",")), SYMBOLS),
            (each(&|board| rows(board, &|row| text(row, SYMBOLS, '.')).join("\n") + "\n"), SYMBOLS),
            (each(&|board| rows(board, &|row| numbers(row, " ")).join("\n") + "\n"), SYMBOLS),
            (each(&|board| format!("{{\"id\": 7, \"board\": [{}]}}", numbers(board, ", "))), SYMBOLS),
            (each(&|board| format!("[[{}]]", rows(board, &|row| numbers(row, ",")).join("],["))), SYMBOLS),
            ("id,board\n".to_owned() + &each(&|board| format!("7,{}", text(board, SYMBOLS, '.'))), SYMBOLS),
        ] {
            assert_eq!(run("", &input).ok(), solved(symbols), "{input}");
        }
    }
}

#[test]
fn every_format_reads_back_what_it_wrote() {
    for (box_rows, box_columns) in BOXES {
        let (puzzle, solution) = example(box_rows, box_columns, 1);
        let folder = Folder::with(&[("in", &(text(&puzzle, SYMBOLS, '.') + "\n").repeat(2))]);
        for format in ["grid", "csv", "tsv", "jsonl", "parquet"] {
            folder.run(&format!("in --to {format} -o out")).ok();
            assert_eq!(folder.run("out").ok(), (text(&solution, SYMBOLS, '.') + "\n").repeat(2), "{format}");
            let verify = if format == "grid" { "verify in out" } else { "verify out" };
            assert_eq!(folder.run(verify).ok(), "correct\ncorrect\n", "{format}");
        }
    }
}

#[test]
fn a_board_of_another_size_is_invalid_in_its_place() {
    let [(four, _), (six, solved)] = [(2, 2), (2, 3)].map(|(rows, columns)| example(rows, columns, 0));
    let [four, six, solved] = [four, six, solved].map(|digits| text(&digits, SYMBOLS, '.'));
    let ran = run("", format!("{six}\n{four}\n{six}\n"));
    assert_eq!((ran.status, ran.out), (1, format!("{solved}\ninvalid\n{solved}\n")));
    assert!(ran.err.contains("in:2: this looks like a 4x4 board, expected 6x6"), "{}", ran.err);
    assert_eq!(run("", format!("{six}\n{six}\n{PUZZLE}\n")).out, format!("invalid\ninvalid\n{SOLUTION}\n"));
    run("", format!("{six}\n{four}\n")).assert_refused("--size");
    assert_eq!(run("--size 6", format!("{six}\n{four}\n")).out, format!("{solved}\ninvalid\n"));
}

#[test]
fn boxes_and_symbols_are_not_guessed() {
    let (puzzle, solution) = example(3, 2, 0);
    let ran = run("", text(&puzzle, SYMBOLS, '.'));
    assert_eq!((ran.status, ran.out.as_str()), (1, "unsolvable\n"));
    assert!(ran.err.contains("--box 3x2"), "{}", ran.err);
    assert_eq!(run("--box 3x2", text(&puzzle, SYMBOLS, '.')).ok(), text(&solution, SYMBOLS, '.') + "\n");

    let only_letters = format!("ABC{}", ".".repeat(253));
    run("count --limit 1", &only_letters).assert_refused("--symbols");
    assert_eq!(run("count --limit 1 --symbols 0123456789ABCDEF", &only_letters).ok(), "1+\n");
    run("--size 9 --symbols ABCD", PUZZLE).assert_refused("4 symbols");
    run("--size 7", PUZZLE).assert_refused("4, 6, 8, 9, 12, 16 or 25");
}

#[test]
fn pencil_marks_are_read_in_each_form_and_obeyed() {
    let digit = |cell: usize| SOLUTION.as_bytes()[cell] as char;
    let allows = |cell: usize, mark: char| mark == digit(cell) || (cell.is_multiple_of(10) && mark > '4');
    let group = |cell: usize| ('1'..='9').filter(|&mark| allows(cell, mark)).collect::<String>();
    let groups: Vec<String> = (0..81).map(group).collect();
    let place = |cell| ('1'..='9').map(move |mark| if allows(cell, mark) { mark } else { '.' });
    let places: String = (0..81).flat_map(place).collect();
    let grid: String = groups.chunks(9).map(|row| row.join("  ") + "\n").collect();
    for input in [&places, &groups.join(" "), &grid, &format!("id,marks\n1,{places}\n")] {
        assert_eq!(run("solve --unique", input).ok(), format!("{SOLUTION}\n"), "{input}");
    }
    assert_eq!(run("canon", ".".repeat(81)).ok(), ".".repeat(81) + "\n");
    assert_eq!(run("", places.replacen(digit(0), ".", 1)).out, "unsolvable\n");
}

#[test]
fn a_search_gives_up_at_its_bound() {
    let empty = ".".repeat(81);
    for command in ["solve", "count", "rate"] {
        let ran = run(&format!("{command} --max-guesses 3"), &empty);
        assert_eq!((ran.status, ran.out.as_str()), (1, "gave-up\n"), "{command}");
        assert!(ran.err.contains("--max-guesses"), "{}", ran.err);
    }
    assert_eq!(run("count --max-guesses none --size 4", ".".repeat(16)).ok(), "288\n");
}
