//! `solve` and `count`.

use crate::support::*;
use crate::{Folder, feed, run};
use ninefold::InstructionSet;
use std::io::{BufRead, BufReader, Read, Write};

fn mixed() -> String {
    format!("{PUZZLE}\n{}\n33{}\nwhat?\n", ".".repeat(81), &PUZZLE[2..])
}

#[test]
fn the_example_file_is_solved() {
    let out = run("", include_str!("../../data/sudoku.txt")).ok();
    assert_eq!(out.lines().nth(1), Some(SOLUTION));
}

#[test]
fn each_record_gets_its_word_and_its_message() {
    let ran = run("solve --unique", mixed());
    assert_eq!((ran.status, ran.out), (1, format!("{SOLUTION}\nmultiple\nunsolvable\ninvalid\n")));
    assert_eq!(
        ran.err,
        "in:2: more than one solution\nin:3: no solution: r1c1 and r1c2 both hold 3\n\
         in:4: no board here; --from text takes the puzzles out of free text\n4 boards: 1 solved, 1 unsolvable, 1 multiple, 1 invalid\n"
    );
    assert_eq!(run("-q", mixed()).err, "");
}

#[test]
fn count_fails_only_on_invalid_records() {
    let ran = run("count --limit 17", mixed());
    assert_eq!((ran.status, ran.out.as_str()), (1, "1\n17+\n0\ninvalid\n"));
    assert_eq!(run("count", mixed().replace("what?", "")).ok(), "1\n1000000+\n0\n");
    assert_eq!(run("count --limit none", PUZZLE).ok(), "1\n");
    run("count --limit 0", PUZZLE).assert_refused("from 1 up");
}

#[test]
fn all_numbers_each_solution_and_reports_the_limit() {
    let ran = run("--all --limit 3", mixed());
    let records: Vec<_> = ran.out.lines().map(|line| line.split_once('\t').unwrap()).collect();
    assert_eq!(records.iter().map(|record| record.0).collect::<String>(), "122234");
    assert_eq!([records[0].1, records[4].1, records[5].1], [SOLUTION, "unsolvable", "invalid"]);
    assert!(ran.status == 1 && ran.err.starts_with("in:2: stopped at the limit of 3"));
}

#[test]
fn an_endless_listing_streams_and_ends_quietly_when_its_reader_leaves() {
    let folder = Folder::with(&[("in", &".".repeat(81))]);
    let mut child = folder.command("--all --limit none in").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut vec![0; 3 << 20]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn grids_are_parted_by_one_empty_line() {
    let out = run("--to grid", format!("{PUZZLE}\n{PUZZLE}\n")).ok();
    let (first, second) = out.split_once("\n\n").unwrap();
    assert!(first.starts_with(" -----------------------------\n| 3  5  4 | 1  8  6 | 9  2  7 |\n"));
    assert_eq!((first.lines().count(), format!("{first}\n").as_str()), (13, second));
}

#[test]
fn bytes_do_not_depend_on_threads_instruction_set_or_chunk_boundaries() {
    let boards = as_lines(&random_boards(3, 8000));
    for command in ["solve", "count --limit 50", "solve --all --limit 3"] {
        let expected = run(&format!("{command} -j 1"), &boards);
        for (threads, set) in (2..).zip(InstructionSet::available()) {
            let shifted = format!("#{}\n{boards}", "-".repeat(threads * 1001));
            assert_eq!(run(&format!("{command} -j {threads} --simd {set}"), shifted).out, expected.out);
        }
    }
}

#[test]
fn line_numbers_are_right_deep_in_a_file_and_only_ten_problems_are_listed() {
    let good = format!("{PUZZLE}\r\n\n# note\n").repeat(4000);
    let ran = run("", format!("title\n{}", format!("{good}bad\n").repeat(12)));
    let problems: Vec<_> = ran.err.lines().collect();
    assert!(
        (1..=10).all(|n| problems[n - 1].starts_with(&format!("in:{}: ", 1 + 12001 * n))),
        "{problems:?}"
    );
    assert_eq!(problems[10..], ["... and 2 more", "48012 boards: 48000 solved, 12 invalid"]);
}

#[test]
fn several_files_are_one_stream() {
    let folder = Folder::with(&[("a", &format!("{PUZZLE}Z")), ("b", &format!("title\n{PUZZLE}\n1\n"))]);
    let ran = feed(folder.command("--all a - b"), PUZZLE.as_bytes());
    assert_eq!(ran.out, format!("1\t{SOLUTION}\n2\t{SOLUTION}\n3\t{SOLUTION}\n4\tinvalid\n"));
    assert!(ran.err.starts_with("b:3: 1 cells"));
}

#[test]
fn a_board_down_a_waiting_pipe_is_answered_at_once() {
    let folder = Folder::with(&[]);
    let mut child = folder.command("").spawn().unwrap();
    let (mut stdin, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _ in 0..3 {
        writeln!(stdin, "{PUZZLE}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), SOLUTION);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn stats_and_a_missing_instruction_set() {
    let folder = Folder::with(&[("in", &PUZZLE)]);
    let set = narrowest_set();
    let stats = folder.run(&format!("in --stats --simd {set}")).err;
    for part in
        ["boards: 1\n", "outcomes: 1 solved\n", "guesses: ", "time: ", "rate: ", &format!("set: {set}\n")]
    {
        assert!(stats.contains(part), "{stats}");
    }
    let missing = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    folder.run(&format!("in --simd {missing}")).assert_refused("this CPU cannot run");
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let folder = Folder::with(&[]);
    assert!(folder.run("completions bash").ok().contains("--max-slowdown"));
    assert!(folder.run("man").ok().contains(".TH ninefold 1"));
    folder.run("man pages").ok();
    assert!(folder.read("pages/ninefold-generate.1").contains("rotate180"));
}

#[test]
fn the_help_lists_each_command_once_under_its_job() {
    let folder = Folder::with(&[]);
    folder.run("man pages").ok();
    let pages = std::fs::read_dir(folder.path("pages")).unwrap();
    let pages: Vec<String> = pages.map(|page| page.unwrap().file_name().into_string().unwrap()).collect();
    let commands: Vec<&str> =
        pages.iter().filter_map(|page| page.strip_prefix("ninefold-")?.strip_suffix(".1")).collect();
    assert!(commands.contains(&"gate"));
    for line in ["-h", "--help", "help"] {
        let help = folder.run(line).ok();
        for command in commands.iter().chain(&["help"]) {
            assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "{command} in {help}");
        }
        for part in
            ["ninefold <COMMAND>\n\nSolve and check:\n  solve ", "\n\nMeasure speed:\n  bench ", "\nOptions:"]
        {
            assert_eq!(help.matches(part).count(), 1, "{part} in {help}");
        }
    }
    assert_eq!(folder.run("help show").ok(), folder.run("show --help").ok());
    assert!(folder.run("show --help").ok().contains("Usage: ninefold show [OPTIONS]"));
}
