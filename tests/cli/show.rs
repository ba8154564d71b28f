//! `show`, and colour.

use crate::support::*;
use crate::{Folder, feed, run};

#[test]
fn the_printout_matches_its_snapshot() {
    let ran = run("show --solve", format!("{PUZZLE}\n33{}\n123\n{SOLUTION}\n", &PUZZLE[2..]));
    assert_eq!((ran.status, ran.out.as_str()), (1, include_str!("../snapshots/show-solve.txt")));
    assert_eq!(run("show", PUZZLE).ok(), include_str!("../snapshots/show.txt"));
}

#[test]
fn the_naive_solver_makes_a_call_for_each_forced_cell() {
    let puzzle = format!(".........{}", &SOLUTION[9..]);
    let plain = run("show --solve", &puzzle).ok();
    assert!(plain.ends_with("recursive calls: 1\n\ntotal calls: 1\naverage calls: 1.0\n"));
    assert_eq!(run("show --solve --naive", &puzzle).ok(), plain.replace("calls: 1", "calls: 10"));
    Folder::with(&[("in", &puzzle)]).run("show --naive in").assert_refused("--solve");
}

#[test]
fn clues_filled_digits_and_clashes_differ_in_colour_unless_that_is_refused() {
    let coloured = |line: &str, input: &str, variables: &[&str]| {
        let folder = Folder::with(&[]);
        let mut command = folder.command(line);
        command.envs(variables.iter().map(|name| (name, "1")));
        feed(command, input.as_bytes()).out
    };
    let (clue, filled, clash) = ("\x1b[1m3\x1b[0m", "\x1b[36m5\x1b[0m", "\x1b[1m\x1b[31m3\x1b[0m");
    for line in ["show --solve", "solve --to grid"] {
        assert!(coloured(line, PUZZLE, &["CLICOLOR_FORCE"]).contains(&format!("| {clue}  {filled} ")));
        assert!(!coloured(line, PUZZLE, &["CLICOLOR_FORCE", "NO_COLOR"]).contains('\x1b'));
    }
    assert!(coloured("show", &format!("33{}", &PUZZLE[2..]), &["CLICOLOR_FORCE"]).contains(clash));
}

#[test]
#[ignore = "reads the public corpus"]
fn awkward_boards_fall_back_on_the_kernel() {
    let rows = corpus_rows("awkward.tsv");
    let boards: String = rows.iter().map(|row| format!("{}\n", row[0])).collect();
    let out = Folder::with(&[("in", &boards)]).run("show --solve in").out;
    let unsolvable: Vec<bool> =
        out.split("\n\n").take(rows.len()).map(|board| board.contains("unsolvable")).collect();
    assert_eq!(unsolvable, rows.iter().map(|row| row[1] == "0").collect::<Vec<_>>());
    assert!(out.contains("gave up after 100000 recursive calls"));
}
