//! Sudoku Explainer's scale: every step against the solution, and ratings against the Explainer's own.

mod support;

use fastrand::Rng;
use ninefold::dataset::{Action, Recipe, SeStep, explain_se, rate_se};
use ninefold::{AnyGrid, Cell, Digit, Grid, Size, Solver};
use support::*;

fn tenths(rating: &str) -> u8 {
    rating.replace('.', "").parse().unwrap()
}

/// A technique, its rating, and a generated puzzle that has such a step.
fn positions() -> impl Iterator<Item = (&'static str, u8, Grid)> {
    include_str!("snapshots/explainer-steps.tsv").lines().map(|line| {
        let fields: Vec<&str> = line.split('\t').collect();
        (fields[0], tenths(fields[1]), grid(fields[2]))
    })
}

fn generated(count: u64) -> Vec<Grid> {
    let made = Recipe::default().generate(&Solver::new(), 0..count).unwrap();
    made.into_iter().map(|made| made.puzzle).collect()
}

fn bit(digit: Digit) -> u16 {
    1 << (digit.get() - 1)
}

fn candidates(puzzle: &Grid) -> [u16; 81] {
    let mut marks = [0x1ff; 81];
    Cell::all()
        .for_each(|cell| puzzle.get(cell).into_iter().for_each(|digit| place(&mut marks, cell, digit)));
    marks
}

fn place(marks: &mut [u16; 81], cell: Cell, digit: Digit) {
    marks[cell.index()] = bit(digit);
    cell.peers().for_each(|peer| marks[peer.index()] &= !bit(digit));
}

/// Each step must change something and agree with the solution, and together they must fill the board.
fn replay(mut marks: [u16; 81], mut blanks: usize, steps: &[SeStep], solution: &Grid) {
    for found in steps {
        let is_marked = |cell: Cell, digit| marks[cell.index()] & bit(digit) != 0;
        let links = found.proof.iter().flat_map(|proof| proof.branches.iter().flatten());
        for link in links {
            let cell = Cell::new(link.row.into(), link.column.into()).unwrap();
            assert!(is_marked(cell, Digit::new(link.digit.into()).unwrap()), "{found}");
        }
        assert!(
            found.step.cells.iter().all(|cell| marks[cell.index()] & found.step.digits.mask() != 0),
            "{found}"
        );
        match &found.step.action {
            &Action::Place(cell, digit) => {
                assert!(solution.get(cell) == Some(digit) && is_marked(cell, digit), "{found}");
                if let [unit] = found.step.units[..] {
                    assert!(cell.units().contains(&unit), "{found}");
                }
                place(&mut marks, cell, digit);
                blanks -= 1;
            }
            Action::Remove(removed) => {
                assert!(!removed.is_empty(), "{found}");
                for &(cell, digit) in removed {
                    assert!(solution.get(cell) != Some(digit), "{found}");
                    assert!(marks[cell.index()] & bit(digit) != 0, "{found}");
                    marks[cell.index()] ^= bit(digit);
                }
            }
            _ => unreachable!(),
        }
    }
    assert_eq!(blanks, 0);
    assert_eq!(marks, candidates(solution));
}

fn checked_steps(puzzle: &Grid) -> Vec<SeStep> {
    let steps = explain_se(&(*puzzle).into()).unwrap();
    replay(candidates(puzzle), 81 - puzzle.clues(), &steps, &ninefold::solve(puzzle).unwrap());
    steps
}

fn rating(puzzle: Grid) -> u8 {
    rate_se(&puzzle.into()).unwrap()
}

/// Rating takes chains together, which very seldom leads another way than taking them one by one.
fn check_generated(count: u64) {
    let hardest = |puzzle: &Grid| checked_steps(puzzle).iter().map(|step| step.tenths).max().unwrap();
    let differing = generated(count).iter().filter(|puzzle| hardest(puzzle) != rating(**puzzle)).count();
    assert!(differing as u64 <= count / 500, "{differing} ratings are not those of the hardest step");
}

#[test]
fn steps_are_sound_and_the_hardest_is_the_rating() {
    check_generated(200);
}

#[test]
#[ignore = "slow"]
fn steps_are_sound_on_thousands_of_puzzles() {
    check_generated(10_000);
}

#[test]
fn each_technique_is_used_soundly() {
    for (name, tenths, puzzle) in positions() {
        let is_it = |step: &SeStep| step.name == name && step.tenths == tenths;
        assert!(checked_steps(&puzzle).iter().any(is_it), "no {name} of {tenths} in {puzzle}");
    }
}

#[test]
fn isomorphs_have_the_same_rating_and_techniques() {
    let mut rng = Rng::with_seed(15);
    let names = |puzzle| checked_steps(&puzzle).iter().map(|step| step.name).collect::<Vec<_>>();
    for puzzle in generated(40) {
        let other = isomorph(&puzzle, &mut rng);
        assert_eq!(rating(other), rating(puzzle));
        assert_eq!(names(other), names(puzzle));
    }
}

#[test]
fn steps_from_pencil_marks_are_sound() {
    let mut rng = Rng::with_seed(16);
    for puzzle in generated(60) {
        let solution = ninefold::solve(&puzzle).unwrap();
        let mut marks = candidates(&puzzle);
        for _ in 0..30 {
            let cell = rng.usize(..81);
            marks[cell] &= !(1 << rng.u8(..9)) | 1 << (solution.digits()[cell] - 1);
        }
        let puzzle = AnyGrid::from_marks(marks);
        replay(marks, 81 - puzzle.clues(), &explain_se(&puzzle).unwrap(), &solution);
    }
}

#[test]
fn a_full_grid_has_0_and_one_blank_1() {
    let mut digits = *full_grids(1, &mut Rng::with_seed(1))[0].digits();
    assert_eq!(rating(Grid::from_digits(digits).unwrap()), 0);
    digits[40] = 0;
    assert_eq!(rating(Grid::from_digits(digits).unwrap()), 10);
}

#[test]
fn other_sizes_are_refused() {
    let board = AnyGrid::empty(Size::ALL[0]);
    assert!(rate_se(&board).unwrap_err().to_string().contains("only for 9x9"));
    assert!(explain_se(&board).is_err());
}

#[test]
#[ignore = "needs the corpus"]
fn ratings_agree_with_the_explainer() {
    let rows = corpus_rows("explainer.tsv");
    let gaps: Vec<u8> = rows.iter().map(|row| rating(grid(&row[0])).abs_diff(tenths(&row[1]))).collect();
    let within = |most| gaps.iter().filter(|&&gap| gap <= most).count() as f64 / gaps.len() as f64;
    assert!(within(0) >= 0.99 && within(1) >= 0.997, "{} exact, {} within 0.1", within(0), within(1));
}
