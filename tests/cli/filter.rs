//! `filter`, and its tests in `generate`.

use crate::support::*;
use crate::{Folder, feed, run};
use ninefold::Grid;
use std::io::Write;

fn on(line: &str, input: &str) -> crate::Ran {
    feed(Folder::with(&[]).command(line), input.as_bytes())
}

/// The lines of `text` whose place and content pass.
fn those(text: &str, test: impl Fn(usize, &str) -> bool) -> String {
    text.lines()
        .enumerate()
        .filter(|&(row, line)| test(row, line))
        .map(|(_, line)| format!("{line}\n"))
        .collect()
}

/// Checks a test and its inverse, each of which must keep something.
#[track_caller]
fn assert_keeps(options: &str, text: &str, test: impl Fn(usize, &str) -> bool) {
    let (kept, dropped) = (those(text, &test), those(text, |row, line| !test(row, line)));
    assert!(!kept.is_empty() && !dropped.is_empty(), "{options} parts nothing");
    assert_eq!(on(&format!("filter {options}"), text).ok(), kept, "{options}");
    assert_eq!(on(&format!("filter {options} --invert"), text).ok(), dropped, "{options} --invert");
}

fn clues(line: &str) -> usize {
    line.chars().filter(|&cell| cell != '.').count()
}

/// Minimal puzzles, others, and boards with no solution or several.
fn mixed(size: usize, clues: usize, count: usize) -> String {
    let minimal = on(&format!("generate {count} --seed 1 --size {size}"), "").ok();
    let padded = on(&format!("generate 4 --seed 1 --size {size} --clues {clues}"), "").ok();
    let first = minimal.lines().next().unwrap();
    let open = first.replacen(|cell| cell != '.', ".", 1);
    format!("{minimal}{open}\n11{}\n{padded}", &first[2..])
}

#[test]
fn solutions_and_clues_agree_with_the_oracle() {
    let text = as_lines(&random_boards(3, 60));
    for (word, count) in [("0", 0), ("1", 1), ("many", 2)] {
        assert_keeps(&format!("--solutions {word}"), &text, |_, line| oracle(&grid(line), 2).len() == count);
    }
    let some = clues(text.lines().next().unwrap());
    assert_keeps(&format!("--clues {some}"), &text, |_, line| clues(line) == some);
    assert_keeps("--clues 30-50 --solutions many", &text, |_, line| {
        (30..=50).contains(&clues(line)) && oracle(&grid(line), 2).len() == 2
    });
}

#[test]
fn minimal_puzzles_are_those_that_minimize_leaves_alone() {
    for text in [mixed(4, 9, 5), mixed(6, 16, 5), mixed(9, 27, 8), mixed(12, 90, 1)] {
        let minimized = on("minimize", &text).out;
        let minimized: Vec<_> = minimized.lines().collect();
        assert_keeps("--minimal", &text, |row, line| minimized[row] == line);
    }
}

#[test]
fn grades_and_techniques_are_those_of_rate() {
    let text = mixed(9, 40, 30);
    let rated = on("rate", &text).out;
    let has = |row: usize, words: &[&str]| {
        rated.lines().nth(row).unwrap().split_whitespace().any(|word| words.contains(&word))
    };
    assert_keeps("--grade easy", &text, |row, _| has(row, &["easy"]));
    assert_keeps("--grade extreme,medium", &text, |row, _| has(row, &["medium", "extreme"]));
    assert_keeps("--technique naked-single,guess", &text, |row, _| has(row, &["naked-single", "guess"]));
    assert_keeps("--technique naked-single,guess --grade easy", &text, |row, _| has(row, &["naked-single"]));
}

/// The hash as the manual gives it, in millionths.
fn documented_hash(board: &Grid) -> u64 {
    let mix = |word: u64| {
        let word = word.wrapping_add(0x9e3779b97f4a7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d049bb133111eb);
        word ^ word >> 31
    };
    let form = ninefold::dataset::canon(board).to_string();
    form.bytes().fold(mix(0), |hash, byte| mix(hash ^ u64::from(byte))) % 1_000_000
}

#[test]
fn shares_are_the_same_in_every_release() {
    let (empty, clashing) = (".".repeat(81), format!("11{}", ".".repeat(79)));
    let pinned = [(PUZZLE, 120_901), (SOLUTION, 120_901), (&empty, 269_467), (&clashing, 718_871)];
    for (board, millionths) in pinned {
        let [start, end] = [millionths, millionths + 1].map(|end| f64::from(end) / 1e4);
        let kept = |share: String| !on(&format!("filter --share {share}"), board).ok().is_empty();
        assert!(kept(format!("{start}-{end}")), "{board}");
        assert!(!kept(format!("0-{start}")) && !kept(format!("{end}-100")), "{board}");
    }
}

#[test]
fn shares_follow_the_documented_hash_and_keep_isomorphs_together() {
    let boards = random_boards(5, 12);
    let class = |board: &Grid| if let [solution] = oracle(board, 2)[..] { solution } else { *board };
    let hashes: Vec<u64> = boards.iter().map(|board| documented_hash(&class(board))).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let isomorphs: Vec<Grid> = boards.iter().map(|board| isomorph(board, &mut rng)).collect();
    assert_keeps("--share 0-50", &as_lines(&boards), |row, _| hashes[row] < 500_000);
    assert_keeps("--share 50-100", &as_lines(&isomorphs), |row, _| hashes[row] >= 500_000);
}

#[test]
fn records_are_kept_as_written_or_converted_and_bad_ones_dropped() {
    let table = format!("id,quiz\n1,\"{PUZZLE}\"\n2,oops\n3,{PUZZLE}\n");
    for options in ["", "--clues 0 --invert"] {
        let ran = run(&format!("filter {options}"), &table);
        assert_eq!((ran.status, ran.out), (1, table.replace("2,oops\n", "")));
        assert!(ran.err.starts_with("in:3: ") && ran.err.ends_with("kept: 2\ndropped: 1\n"), "{}", ran.err);
    }
    let folder = Folder::with(&[("in", &table)]);
    folder.run("filter in --first 1 -o out.parquet").ok();
    let expected = format!("{{\"id\":\"1\",\"quiz\":\"{PUZZLE}\"}}\n");
    assert_eq!(folder.run("filter out.parquet --to jsonl").ok(), expected);
    assert_eq!(run("filter --first 0", &table).ok(), "id,quiz\n");
}

#[test]
fn a_board_that_gives_up_is_dropped_either_way() {
    let text = format!("{}\n{SOLUTION}\n", ".".repeat(81));
    for options in ["--solutions 1", "--solutions many --invert"] {
        let ran = run(&format!("filter {options} --max-guesses 1"), &text);
        assert_eq!((ran.status, ran.out), (1, format!("{SOLUTION}\n")));
        assert!(ran.err.starts_with("in:1: gave up"), "{}", ran.err);
    }
}

#[test]
fn first_ends_the_run_at_the_same_record_on_any_threads() {
    let rows = |rows: std::ops::Range<usize>| -> String {
        rows.map(|row| format!("{} row {row}\n", [PUZZLE, SOLUTION][row % 2])).collect()
    };
    let text = rows(0..9000) + "oops\n" + &rows(9000..12000);
    for threads in [1, 4] {
        let ran = run(&format!("filter --clues 81 --first 4500 -j {threads}"), &text);
        assert_eq!(ran.err, "kept: 4500\ndropped: 4500\n");
        assert_eq!(ran.ok(), those(&rows(0..9000), |row, _| row % 2 == 1));
    }
    assert_eq!(run("filter --clues 81 --first 4501", &text).status, 1);
}

#[test]
fn first_waits_for_neither_an_endless_pipe_nor_a_quiet_one() {
    for is_endless in [true, false] {
        let folder = Folder::with(&[]);
        let mut child = folder.command("filter --first 2").spawn().unwrap();
        let (mut pipe, two) = (child.stdin.take().unwrap(), format!("{PUZZLE}\n").repeat(2));
        while pipe.write_all(two.as_bytes()).is_ok() && is_endless {}
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), ended.stdout), (Some(0), two.into_bytes()));
    }
}

#[test]
fn tests_that_do_not_apply_are_refused() {
    let (large, marks) = (format!("1G{}\n", ".".repeat(254)), "123456789".repeat(81) + "\n");
    on("filter --grade easy", &large).assert_refused("9x9");
    on("filter --share 0-50 --first 1", &large).assert_refused("9x9 only");
    on("filter --share 0-50", &marks).assert_refused("pencil marks");
    on("filter --minimal", &marks).assert_refused("pencil marks");
    assert_eq!(on("filter --solutions many", &marks).ok(), marks);
    assert_eq!(on("filter --clues 2", &large).ok(), large);
    for share in ["90-10", "5-5", "0-101", "0-NaN"] {
        on(&format!("filter --share {share}"), "").assert_refused("is not a share");
    }
    on("filter --clues 30-20", "").assert_refused("not a range");
    on("generate 1 --grade easy --technique x-wing", "").assert_refused("none of those");
    on("generate 1 --size 6 --share 0-50", "").assert_refused("9x9 only");
}

#[test]
fn generate_makes_what_filter_keeps() {
    for tests in [
        "--grade medium,extreme",
        "--technique naked-single",
        "--share 0-40",
        "--minimal --symmetry rotate180 --size 4",
    ] {
        let made = on(&format!("generate 4 --seed 1 {tests}"), "").ok();
        let tests = tests.replace("--symmetry rotate180", "");
        assert_eq!((made.lines().count(), on(&format!("filter {tests}"), &made).ok()), (4, made.clone()));
    }
    let series = |grades: &str| on(&format!("generate 2 --seed 1 --grade {grades}"), "").ok();
    assert_eq!(series("easy,medium"), series("medium,easy,easy"));
    let recipe = options(|recipe: &mut ninefold::dataset::Recipe| {
        recipe.seed = 1;
        recipe.grade = Some(ninefold::dataset::Grade::Easy);
    });
    let made = recipe.generate(&ninefold::Solver::new(), 0..2).unwrap();
    assert_eq!(series("easy"), as_lines(&[made[0].puzzle, made[1].puzzle]));
}
