//! The commands that build datasets.

use crate::support::*;
use crate::{Folder, run};
use serde_json::Value;

#[test]
fn a_seed_gives_the_same_bytes_anywhere_and_a_fresh_one_is_reported() {
    let folder = Folder::with(&[]);
    let first = folder.run("generate 1100 --with-solution -j 1");
    let seed = first.err.trim().strip_prefix("seed: ").unwrap().to_owned();
    assert_eq!(
        folder
            .run(&format!("generate 1100 --with-solution -j 3 --simd {} --seed {seed}", narrowest_set()))
            .ok(),
        first.out
    );
    assert_eq!(run("verify", first.ok()).ok(), "correct\n".repeat(1100));
    assert_eq!(folder.run("generate 0 --to csv -q").ok(), "puzzle\n");
    folder.run("generate 1 --clues 16").assert_refused("fewer than 17");
    folder.run("generate 1 --clues 17-17").assert_refused("out of the generator's reach");
    folder.run("generate 5000 --clues 20 --max-tries 1000").assert_refused("1000 tries");
}

#[test]
fn boards_without_one_solution_get_their_words() {
    let mixed = format!("{}\n33{}\nwhat?\n", ".".repeat(81), &PUZZLE[2..]);
    for (command, out) in [
        ("minimize", "multiple\nunsolvable\ninvalid\n"),
        ("rate", "multiple\nunsolvable\ninvalid\n"),
        ("explain", "multiple\n\nunsolvable\n\ninvalid\n"),
    ] {
        let ran = run(command, &mixed);
        assert_eq!((ran.status, ran.out.as_str()), (1, out));
    }
    assert!(run("canon", &mixed).out.starts_with(&format!("{}\n", ".".repeat(81))));
    assert_eq!(run("minimize", PUZZLE).ok(), format!("{PUZZLE}\n"));
    assert_eq!(run("rate", SOLUTION).ok(), "easy\tnone\t81\t0\n");
}

#[test]
fn shuffling_moves_the_solution_with_its_puzzle() {
    let table = format!("id,answer,quiz\n7,{SOLUTION},{PUZZLE}\n");
    let out = run("shuffle --seed 1 --copies 5000 --to csv", &table).ok();
    assert!(out.starts_with(&format!(
        "id,answer,quiz,shuffled_puzzle,shuffled_solution,status\n7,{SOLUTION},{PUZZLE},"
    )));
    assert_eq!(run("verify --column 4 --answer-column 5", &out).ok(), "correct\n".repeat(5000));
    assert_eq!(out.lines().collect::<std::collections::HashSet<_>>().len(), 5001);
    let lines = run("shuffle --seed 1 --copies 3 --with-solution", format!("{PUZZLE} {SOLUTION}")).ok();
    assert_eq!(run("verify", lines).ok(), "correct\n".repeat(3));
    assert!(run("shuffle --seed 1 --to csv", PUZZLE).ok().starts_with("puzzle,shuffled_puzzle,status\n"));
}

#[test]
fn shuffling_with_solutions_solves_the_boards_that_have_none() {
    let shuffle = "shuffle --seed 1 --copies 2 --with-solution";
    let given = run(shuffle, format!("{PUZZLE} {SOLUTION}\n").repeat(2)).ok();
    for line in given.lines() {
        let (puzzle, solution) = line.split_once('\t').unwrap();
        assert_eq!(oracle(&grid(puzzle), 2), [grid(solution)]);
    }
    assert_eq!(run(shuffle, format!("{PUZZLE}\n{PUZZLE}\n")).ok(), given);
    assert_eq!(run(shuffle, format!("quiz,answer\n{PUZZLE},{SOLUTION}\n{PUZZLE},\n")).ok(), given);
    let table = run(&format!("{shuffle} --to csv"), PUZZLE).ok();
    assert!(table.starts_with("puzzle,shuffled_puzzle,shuffled_solution,status\n"), "{table}");

    let empty = ".".repeat(81);
    let ran = run(shuffle, format!("{empty}\n33{}\nwhat?\n", &PUZZLE[2..]));
    assert_eq!(ran.out, "multiple\nmultiple\nunsolvable\nunsolvable\ninvalid\ninvalid\n");
    assert!(ran.status == 1 && ran.err.starts_with("in:1: more than one solution\nin:2: no"), "{}", ran.err);
    // A solution that is given settles which one is meant.
    assert_eq!(run("verify", run(shuffle, format!("{empty} {SOLUTION}")).ok()).ok(), "correct\n".repeat(2));
}

#[test]
fn dedupe_keeps_first_records_as_written_and_counts_leaks() {
    let (boards, mut rng) = (data("sample.txt"), fastrand::Rng::with_seed(16));
    let row = |(number, board): (usize, &ninefold::Grid)| format!("\"{number}\"; {board}\r\n");
    let copies: Vec<_> = boards.iter().cycle().take(8000).map(|board| isomorph(board, &mut rng)).collect();
    let rows: Vec<String> = boards.iter().chain(&copies).enumerate().map(row).collect();
    let folder = Folder::with(&[
        ("all", &format!("id;quiz\r\n{}x;y\r\n", rows.concat())),
        ("train", &as_lines(&copies[..100])),
    ]);
    let ran = folder.run("dedupe all --against train -j 3");
    assert!(ran.status == 1 && ran.out == format!("id;quiz\r\n{}x;y\r\n", rows[100..1000].concat()));
    assert!(
        ran.err.ends_with("kept: 900\nduplicates: 7200\nleaks: 900\ninvalid, and kept too: 1\n"),
        "{}",
        ran.err
    );
    assert_eq!(folder.run("dedupe all --to line").out, as_lines(&boards) + "invalid\n");
    folder.run("dedupe all --against train -o train").assert_refused("also an input");
}

#[test]
fn steps_come_as_prose_or_as_json() {
    let almost = SOLUTION.replacen('5', ".", 1);
    let prose = format!(
        "puzzle: {almost}\n1. hidden-single: r1c2 is 5, its only place in square 1\nsolution: {SOLUTION}\n"
    );
    assert_eq!(run("explain", &almost).ok(), prose);
    let record: Value = serde_json::from_str(&run("explain --to jsonl", &almost).ok()).unwrap();
    let step = serde_json::json!({
        "technique": "hidden-single", "units": ["square 1"], "cells": [{"row": 1, "column": 2}], "digits": [5],
        "placed": [{"row": 1, "column": 2, "digit": 5}], "removed": [],
    });
    assert_eq!(record["steps"], Value::from(vec![step]));
}

#[test]
fn the_commands_of_the_datasets_page_go_from_a_download_to_a_score() {
    let table = Folder::with(&[]).run("generate 120 --seed 9 --with-solution --to csv").ok();
    let folder =
        Folder::with(&[("sudoku.csv.zip", &crate::containers::zip(&[("sudoku.csv", table.into())]))]);
    let page = include_str!("../../docs/datasets.md");
    for command in page.lines().filter_map(|line| line.strip_prefix("ninefold ")) {
        if command.starts_with("verify") {
            let answer = |row: &str| {
                let mut row: serde_json::Value = serde_json::from_str(row).unwrap();
                row["response"] = format!("I think it is {}.", row["solution"].as_str().unwrap()).into();
                format!("{row}\n")
            };
            let answers: String = folder.read("questions.jsonl").lines().map(answer).collect();
            std::fs::write(folder.path("answers.jsonl"), answers).unwrap();
        }
        folder.run(command).ok();
    }
    let [train, test] =
        ["train", "test"].map(|part| folder.run(&format!("count {part}.parquet")).ok().lines().count());
    assert!(train > 20 && test > 0, "{train} and {test}");
    assert_eq!(folder.run("verify inputs.npy labels.npy --offset 1").ok().lines().count(), 1000 * train);
    let leaks = folder.run("dedupe test.parquet --against inputs.npy --offset 1 --to line").err;
    assert_eq!(leaks, format!("kept: {test}\nduplicates: 0\nleaks: 0\n"));
    assert_eq!(folder.read("verdicts.csv").matches(",correct\n").count(), test);
    assert!(folder.read("score.json").contains("extreme"));
}

#[test]
#[ignore = "reads the public corpus"]
fn the_17_clue_collection_has_no_isomorphs() {
    let boards = std::fs::read_to_string(corpus("puzzles/17-clue.txt")).unwrap();
    let copies = run("shuffle --seed 1 --copies 2", &boards).ok();
    let ran = Folder::with(&[("in", &(boards.clone() + &copies))]).run("dedupe in");
    assert!(ran.out == boards && ran.err == "kept: 49158\nduplicates: 98316\nleaks: 0\n");
}
