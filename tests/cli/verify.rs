//! `verify`.

use crate::support::*;
use crate::{Folder, run};

/// Answers to `PUZZLE`, with their verdicts.
fn answers() -> [(String, &'static str); 6] {
    let relabelled = SOLUTION.chars().map(|digit| match digit {
        '1' => '2',
        '2' => '1',
        other => other,
    });
    [
        ("I give up".into(), "invalid"),
        (SOLUTION.into(), "correct"),
        (String::new(), "invalid"),
        (SOLUTION.replacen('5', ".", 1), "incomplete"),
        (relabelled.collect(), "changed-clue"),
        (SOLUTION.replacen("354", "5.5", 1), "conflict"),
    ]
}

#[test]
fn each_answer_gets_the_last_verdict_that_applies() {
    let expected: String = answers().iter().map(|(_, verdict)| format!("{verdict}\n")).collect();
    let lines: String = answers().iter().map(|(answer, _)| format!("{answer}\n")).collect();
    let table: String = answers().iter().map(|(answer, _)| format!("{answer},{PUZZLE}\n")).collect();
    let folder = Folder::with(&[
        ("p", &format!("{PUZZLE}\n").repeat(6)),
        ("a", &(lines + "\n")),
        ("t", &format!("guess,quiz\n{table}")),
    ]);
    for files in ["p a", "t", "p t --answer-column guess"] {
        let ran = folder.run(&format!("verify {files} --json score.json"));
        assert_eq!((ran.status, ran.out.as_str()), (1, expected.as_str()), "{}", ran.err);
        assert!(
            ran.err.contains("accuracy: 16.66% (1 of 6 answers)\ncorrect: 1\nincomplete: 1\n"),
            "{}",
            ran.err
        );
        let score: serde_json::Value = serde_json::from_str(&folder.read("score.json")).unwrap();
        // 64 blanks each; the last four answers miss 0, 1, 14 and 2 of them.
        assert_eq!((&score["blank_cells"], &score["right_cells"]), (&384.into(), &239.into()));
        assert_eq!(score["verdicts"]["invalid"], 2);
    }
    assert_eq!(folder.run("verify t --min-accuracy 16%").status, 0);
    assert_eq!(folder.run("verify t --min-accuracy 0.17").status, 1);
    folder.run("verify t --min-accuracy 17").assert_refused("0% to 100%");
}

#[test]
fn any_valid_completion_is_correct() {
    let ran = run("verify", format!("{} {SOLUTION}\n", ".".repeat(81)));
    assert!(ran.err.contains("cell accuracy: none"));
    assert_eq!(ran.ok(), "correct\n");
}

#[test]
fn the_answer_column_must_be_clear() {
    let table = format!("puzzle,truth,model\n{PUZZLE},{SOLUTION},{}\n", "1".repeat(81));
    run("verify", &table).assert_refused("choose one with --answer-column");
    assert!(run("verify --answer-column model --to csv", &table).out.ends_with("1111,conflict\n"));
    run("verify", PUZZLE).assert_refused("give a second file");
}

#[test]
fn files_stay_in_step_and_must_be_equally_long() {
    let puzzles = as_lines(&data("sample.txt").repeat(8));
    let folder = Folder::with(&[("p", &puzzles), ("more", &puzzles.repeat(2)), ("one", &PUZZLE)]);
    for (answers, options) in [("a.txt", ""), ("a.csv.gz", ""), ("grids", "--to grid")] {
        folder.run(&format!("p -o {answers} {options}")).ok();
        assert_eq!(folder.run(&format!("verify p {answers}")).ok(), "correct\n".repeat(8000));
    }
    folder.run("verify more a.txt").assert_refused("more has 16000 puzzles, but a.txt has 8000 answers");
    folder.run("verify one a.txt").assert_refused("one has 1 puzzles, but a.txt has 8000 answers");
}

#[test]
fn a_reference_is_never_graded_in_place_of_a_wordy_answer() {
    let (p, s) = (PUZZLE, SOLUTION);
    for text in [
        format!("puzzle,truth,model\n{p},{s},I cannot\n"),
        format!("q,a,b\n{p},{s},It is {s}\n"),
        format!("{p} {s} {s}\n"),
    ] {
        run("verify", text).assert_refused("--answer-column");
    }
    let both_with_blanks = format!("a,b\n{}.,{p}\n", &s[..80]);
    run("verify", &both_with_blanks).assert_refused("--column");
    assert_eq!(run("verify --answer-column a", &both_with_blanks).out, "incomplete\n");
    for (answers, options, verdicts) in [
        (format!("answer\n{s}\n{s}\n"), "", "correct\ncorrect\n"),
        (format!("Sorry, I cannot\nSure, {s}\n"), "", "invalid\ncorrect\n"),
        ("id,answer\n1,no\n2,no\n".into(), "--answer-column answer", "invalid\ninvalid\n"),
    ] {
        let folder = Folder::with(&[("p", &format!("{p}\n{p}\n")), ("a", &answers)]);
        assert_eq!(folder.run(&format!("verify p a {options}")).out, verdicts, "{answers}");
    }
}

#[test]
fn text_after_the_z_of_a_file_of_answers_fails_the_check() {
    for gap in [1, 400_000] {
        let folder =
            Folder::with(&[("p", &PUZZLE), ("a", &format!("{SOLUTION}\nZ{}more\n", "\n".repeat(gap)))]);
        let ran = folder.run("verify p a");
        assert!(
            ran.status == 1 && ran.err.starts_with(&format!("a:{}: text after the Z", gap + 2)),
            "{ran:?}"
        );
    }
}

#[test]
fn each_value_of_a_column_is_scored_as_its_rows_alone_would_be() {
    let labels = ["10", "9", "", "b\u{1b}[31m", "10", "9"];
    let row = |row: usize| {
        let label = Some(labels[row]).filter(|label| !label.is_empty());
        let object = serde_json::json!({
            "quiz": PUZZLE, "reply": answers()[row].0, "level": label, "meta": { "a": { "level": label } },
        });
        format!("{object}\n")
    };
    let replies: String = answers().iter().map(|(answer, _)| format!("{answer}\n")).collect();
    let folder = Folder::with(&[("t.jsonl", &(0..6).map(row).collect::<String>()), ("replies", &replies)]);
    folder.run("filter t.jsonl -o t.csv").ok();
    folder.run("filter t.jsonl -o t.parquet").ok();
    let saved = || serde_json::from_str::<serde_json::Value>(&folder.read("score.json")).unwrap();
    let expected = ["9", "10", labels[3], ""].map(|label| {
        let rows: String = (0..6).filter(|&row| labels[row] == label).map(row).collect();
        std::fs::write(folder.path("part"), rows).unwrap();
        folder.run("verify part --column quiz --answer-column reply --json score.json");
        let mut alone = saved();
        alone.as_object_mut().unwrap().retain(|key, _| key != "version" && key != "other_problems");
        alone["value"] = Some(label).filter(|label| !label.is_empty()).into();
        alone
    });
    for table in ["t.jsonl", "t.csv", "t.parquet"] {
        for (by, rest) in [
            ("level", "--answer-column reply"),
            ("meta.a.level", "--answer-column reply -o verdicts.parquet"),
            ("LEVEL", "replies"),
        ] {
            let ran = folder.run(&format!("verify {table} {rest} --column quiz --by {by} --json score.json"));
            assert_eq!(ran.status, 1, "{table} {by}: {}", ran.err);
            assert_eq!(
                saved()["by"],
                serde_json::json!({ "column": by, "groups": expected }),
                "{table} {by}"
            );
            assert!(ran.err.contains("\n  \"9\": accuracy 50.00% (1 of 2), "), "{}", ran.err);
            assert!(ran.err.contains("\n  no value: ") && !ran.err.contains('\u{1b}'), "{}", ran.err);
        }
        let by =
            |name| folder.run(&format!("verify {table} --column quiz --answer-column reply --by {name}"));
        by("levl").assert_refused("no column \"levl\"; the columns are");
        by("meta.levl").assert_refused("no row has a value");
    }
}

#[test]
fn the_values_to_score_by_are_limited() {
    let by = |labels: Vec<String>| {
        let rows: String =
            labels.iter().map(|label| format!("{label},.234341221434321,1234341221434321\n")).collect();
        let folder = Folder::with(&[("t", &format!("id,quiz,reply\n{rows}"))]);
        folder.run("verify t --column quiz --answer-column reply --by id")
    };
    let numbers = |count: usize| (0..count).map(|number| number.to_string()).collect();
    assert_eq!(by(numbers(10_000)).status, 0);
    by(numbers(10_001)).assert_refused("more than 10000 different values");
    by(vec!["z".repeat(1001)]).assert_refused("line 2: the value of \"id\" is longer than 1000 bytes");
}
