//! `show`, `verify`, `rate` and `explain` at other sizes, and on pencil marks.

use crate::run;
use fastrand::Rng;
use ninefold::dataset::{Action, Technique, explain_any, rate_any};
use ninefold::jobs::{Status, verdict_any};
use ninefold::{AnyBoard, AnyGrid, Size};
use std::collections::BTreeSet;

const BOXES: [(usize, usize); 6] = [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)];

fn grid(size: Size, digits: &[u8]) -> AnyGrid {
    AnyGrid::from_digits(size, digits).unwrap()
}

fn is_proper(puzzle: AnyGrid) -> bool {
    AnyBoard::from(puzzle).search(2, u64::MAX).count == 1
}

/// A full grid in which each row is the first, shifted.
fn pattern(size: Size) -> Vec<u8> {
    let shift = |row: usize| row % size.box_rows() * size.box_columns() + row / size.box_rows();
    (0..size.cells()).map(|cell| ((shift(cell / size.side()) + cell) % size.side()) as u8 + 1).collect()
}

fn random_solution(size: Size, rng: &mut Rng) -> AnyGrid {
    loop {
        let mut digits = vec![0; size.cells()];
        (1..=size.side() as u8).for_each(|digit| digits[rng.usize(..size.cells())] = digit);
        if let Some(solution) = AnyBoard::from(grid(size, &digits)).search(1, 1000).solution {
            return solution;
        }
    }
}

fn minimal_puzzle(solution: &AnyGrid, rng: &mut Rng) -> AnyGrid {
    let mut digits = solution.digits().to_vec();
    let mut cells: Vec<usize> = (0..digits.len()).collect();
    rng.shuffle(&mut cells);
    for cell in cells {
        digits[cell] = 0;
        if !is_proper(grid(solution.size(), &digits)) {
            digits[cell] = solution.digits()[cell];
        }
    }
    grid(solution.size(), &digits)
}

/// Replays the steps on plain sets of candidates. Gives their techniques.
fn check_steps(puzzle: &AnyGrid, solution: &AnyGrid) -> BTreeSet<Technique> {
    let size = puzzle.size();
    let side = size.side();
    let square = |cell: usize| (cell / side / size.box_rows(), cell % side / size.box_columns());
    let sees = |a: usize, b: usize| a / side == b / side || a % side == b % side || square(a) == square(b);
    let index = |cell: ninefold::Cell| usize::from(cell.row() - 1) * side + usize::from(cell.column() - 1);
    let mut open: Vec<u16> =
        puzzle.marks().map_or(vec![(1 << side) - 1; size.cells()], |marks| marks.to_vec());
    let place = |open: &mut [u16], cell: usize, digit: u8| {
        (0..size.cells()).filter(|&peer| sees(cell, peer)).for_each(|peer| open[peer] &= !(1 << (digit - 1)));
        open[cell] = 0;
    };
    for (cell, &digit) in puzzle.digits().iter().enumerate().filter(|(_, digit)| **digit != 0) {
        place(&mut open, cell, digit);
    }
    let steps = explain_any(puzzle, solution).unwrap();
    for step in &steps {
        match &step.action {
            Action::Place(cell, digit) => {
                let (cell, bit) = (index(*cell), 1 << (digit.get() - 1));
                assert!(open[cell] & bit != 0 && solution.digits()[cell] == digit.get(), "{puzzle}: {step}");
                assert!(step.technique != Technique::NakedSingle || open[cell] == bit, "{puzzle}: {step}");
                place(&mut open, cell, digit.get());
            }
            Action::Remove(removed) => {
                for (cell, digit) in removed {
                    let (cell, bit) = (index(*cell), 1 << (digit.get() - 1));
                    assert!(
                        open[cell] & bit != 0 && solution.digits()[cell] != digit.get(),
                        "{puzzle}: {step}"
                    );
                    open[cell] ^= bit;
                }
            }
            _ => panic!("{step}"),
        }
    }
    assert!(open.iter().all(|&mask| mask == 0), "{puzzle}");
    let techniques: BTreeSet<_> = steps.iter().map(|step| step.technique).collect();
    assert_eq!(rate_any(puzzle).unwrap().as_ref(), techniques.last(), "{puzzle}");
    techniques
}

#[test]
fn every_step_is_sound_at_each_size() {
    let mut rng = Rng::with_seed(1);
    for (rows, columns) in BOXES {
        let size = Size::with_boxes(rows, columns).unwrap();
        let mut used = BTreeSet::new();
        for _ in 0..200 {
            let solution = random_solution(size, &mut rng);
            used.extend(check_steps(&minimal_puzzle(&solution, &mut rng), &solution));
        }
        let wanted = [Technique::LockedCandidates, Technique::NakedPair, Technique::XyWing, Technique::Guess];
        assert!(
            size.side() < 8 || wanted.iter().all(|technique| used.contains(technique)),
            "{size}: {used:?}"
        );
    }
}

#[test]
fn every_step_is_sound_from_pencil_marks() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..8 {
        let solution = random_solution(Size::NINE, &mut rng);
        let mut marks: [u16; 81] = std::array::from_fn(|cell| 1 << (solution.digits()[cell] - 1));
        for _ in 0..500 {
            let mut wider = marks;
            wider[rng.usize(..81)] |= 1 << rng.u8(..9);
            if is_proper(AnyGrid::from_marks(wider)) {
                marks = wider;
            }
        }
        assert!(!check_steps(&AnyGrid::from_marks(marks), &solution).is_empty());
    }
}

#[test]
fn show_solves_and_verify_grades_every_size() {
    for size in Size::ALL.iter().flat_map(|size| [*size, size.turned()]).collect::<BTreeSet<_>>() {
        let boxes = format!("--box {}x{}", size.box_rows(), size.box_columns());
        let mut digits = pattern(size);
        let solution = grid(size, &digits);
        digits[..size.side()].fill(0);
        let puzzle = grid(size, &digits);
        let shown = run(&format!("show --solve {boxes}"), format!("{puzzle}\n")).ok();
        assert!(
            shown
                .contains(&format!("solved: no\n{}\nrecursive calls: 1\n", AnyBoard::from(solution.clone())))
        );

        let relabelled =
            grid(size, &Vec::from_iter(pattern(size).iter().map(|digit| digit % size.side() as u8 + 1)));
        digits[0] = 2;
        let answers = [&solution, &puzzle, &relabelled, &grid(size, &digits)];
        let rows =
            answers.map(|answer| format!("{{\"puzzle\":\"{puzzle}\",\"answer\":\"{answer}\"}}\n")).concat();
        let ran = run(&format!("verify {boxes} --answer-column answer --to line"), rows);
        assert_eq!(ran.out, "correct\nincomplete\nchanged-clue\nconflict\n", "{ran:?}");
        assert!(
            ran.err.contains(&format!("leaves {} of {} cells blank", size.side(), size.cells())),
            "{ran:?}"
        );
        assert_eq!(verdict_any(&puzzle, &relabelled), Status::ChangedClue);

        for command in ["rate", "explain"] {
            let ran = run(&format!("{command} {boxes}"), format!("{puzzle}\n"));
            match size.side() {
                ..=9 => assert!(ran.ok().contains("hidden-single")),
                _ => ran
                    .assert_refused(&format!("only boards up to 9x9 can be rated or explained, not {size}")),
            }
        }
        assert_eq!(rate_any(&puzzle).is_err(), size.side() > 9);
    }
    assert_eq!(verdict_any(&AnyGrid::empty(Size::NINE), &AnyGrid::empty(Size::ALL[0])), Status::Invalid);
}

#[test]
fn messages_use_the_symbols_of_the_input() {
    let clashing = format!("F{}F{}\n", ".".repeat(10), ".".repeat(244));
    let ran = run("show --solve --symbols 0123456789ABCDEF", clashing);
    assert!(ran.out.contains("clash: r1c1 and r1c12 both hold F"), "{ran:?}");
    assert!(ran.err.contains("no solution: r1c1 and r1c12 both hold F"), "{ran:?}");
    let steps = "puzzle: .BCDCDABBCDADABC\n1. hidden-single: r1c1 is A, its only place in square 1\n";
    assert!(run("explain --symbols ABCD", ".BCDCDABBCDADABC\n").ok().starts_with(steps));
}

#[test]
fn pencil_marks_bind_answers_and_explanations() {
    let solution = pattern(Size::NINE);
    // Without their marks, these cells could exchange their digits.
    let marks = std::array::from_fn(|cell| match solution[cell] {
        _ if cell == 0 => 0b101,
        1 | 2 => 0b011,
        digit => 1 << (digit - 1),
    });
    let puzzle = AnyGrid::from_marks(marks);
    let exchanged = Vec::from_iter(solution.iter().map(|&digit| if digit <= 2 { 3 - digit } else { digit }));
    let rows = [&solution, &exchanged]
        .map(|answer| format!("{{\"puzzle\":\"{puzzle}\",\"answer\":\"{}\"}}\n", grid(Size::NINE, answer)));
    let ran = run("verify --answer-column answer --to line", rows.concat());
    assert_eq!(ran.out, "correct\nchanged-clue\n", "{ran:?}");
    assert!(ran.err.contains("the answer has 2 at r1c1, where the candidates are 13"), "{ran:?}");
    assert!(run("explain", format!("{puzzle}\n")).ok().contains("1. hidden-single: r1c2 is 2"));
    assert!(run("show --solve", format!("{puzzle}\n")).ok().contains("pencil marks:\n| 13 12 3  | 4 "));
}
