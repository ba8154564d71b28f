//! Options and checks that must never be ignored.

use crate::support::*;
use crate::{Folder, feed};
use serde_json::Value;
use std::{fs::File, io};

fn right() -> String {
    format!("{PUZZLE} {SOLUTION}\n")
}

fn wrong() -> String {
    format!("{PUZZLE} {}\n", "1".repeat(81))
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn verify_fails_on_no_answers() {
    let folder = Folder::with(&[("header", &"puzzle,answer\n"), ("empty", &""), ("comment", &"# none\n")]);
    for files in ["header", "empty", "comment", "empty empty"] {
        let ran = folder.run(&format!("verify {files} --min-accuracy 0 --json score"));
        assert!(ran.status == 1 && ran.err.contains("no answers"), "{files}: {ran:?}");
        assert_eq!(json(&folder.read("score"))["answers"], 0);
    }
}

#[test]
fn no_accuracy_excuses_text_that_verify_did_not_read() {
    let folder = Folder::with(&[
        ("ended", &(right() + &wrong() + "Z\n")),
        ("more", &(right() + &wrong() + "Z\n" + &wrong())),
        ("perfect", &(right() + "Z\n" + &wrong())),
    ]);
    for (line, status) in [("ended --min-accuracy 50%", 0), ("more --min-accuracy 0", 1), ("perfect", 1)] {
        let ran = folder.run(&format!("verify {line} --json score"));
        assert_eq!(ran.status, status, "{line}: {}", ran.err);
        assert_eq!(json(&folder.read("score"))["other_problems"], status);
    }
}

#[test]
fn verify_grades_all_and_keeps_its_status_when_its_reader_has_gone() {
    let many = right().repeat(20_000);
    let folder = Folder::with(&[("good", &many), ("bad", &(many.clone() + &wrong()))]);
    let unread = |line: &str| {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(line);
        command.stdout(writer);
        feed(command, b"").status
    };
    for (file, answers, status) in [("good", 20_000, 0), ("bad", 20_001, 1)] {
        assert_eq!(unread(&format!("verify {file} --json score")), status);
        assert_eq!(json(&folder.read("score"))["answers"], answers);
    }
    assert_eq!(unread("verify bad -o verdicts --json -"), 1);
}

#[test]
fn verdicts_and_their_summary_cannot_go_to_one_place() {
    let folder = Folder::with(&[("in", &right()), ("old", &"kept")]);
    std::fs::create_dir(folder.path("sub")).unwrap();
    let mut clashes = vec![
        "-o old --json old",
        "-o new --json new",
        "-o new --json sub/../new",
        "--json -",
        "-o - --json -",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../new", folder.path("sub/link")).unwrap();
        std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
        clashes.extend(["-o sub/link --json new", "-o new --json here/new", "--json /dev/stdout"]);
        folder.run("verify in -o /dev/null --json /dev/null").ok();
    }
    for options in clashes {
        folder.run(&format!("verify in {options}")).assert_refused("the verdicts go there too");
    }
    assert!(folder.read("old") == "kept" && !folder.path("new").exists());
    assert_eq!(json(&folder.run("verify in -o new --json -").ok())["accuracy"], 1.0);
    folder.run("verify in -o other --json sub/other").ok();
}

#[test]
#[cfg(unix)]
fn the_summary_does_not_replace_a_file_behind_a_standard_stream() {
    let folder = Folder::with(&[("in", &right())]);
    let mut command = folder.command("verify in --json out");
    command.stdout(File::create(folder.path("out")).unwrap());
    feed(command, b"").assert_refused("the verdicts go there too");
    let ran = folder.command("verify --json in").stdin(File::open(folder.path("in")).unwrap()).output();
    assert_eq!((ran.unwrap().status.code(), folder.read("in")), (Some(2), right()));
}

#[test]
fn stats_count_the_work_of_digging_on_any_number_of_threads() {
    let folder = Folder::with(&[("in", &as_lines(&data("sample.txt")[..20]))]);
    let work = |line: &str| {
        let err = folder.run(&format!("{line} --stats")).err;
        let figure = |name| err.lines().find_map(|line| line.strip_prefix(name)?.parse::<u64>().ok());
        ["guesses: ", "sweeps: "].map(|name| figure(name).expect(name))
    };
    // Minimizing proves each solution unique, and then asks after every clue.
    let proof = work("solve --unique in");
    for line in ["minimize in", "generate 20 --seed 1 --grade extreme"] {
        let alone = work(&format!("{line} -j 1"));
        assert!(alone[0] > proof[0] && alone[1] > proof[1], "{line}: {alone:?}, {proof:?}");
        assert_eq!(work(&format!("{line} -j 3")), alone);
    }
}

#[test]
fn options_may_come_before_the_command() {
    let folder = Folder::with(&[("in", &PUZZLE), ("count", &PUZZLE)]);
    for options in ["-j 2", "-j2", "-qj 2", "--threads=2 -q", "--limit 5 --simd auto"] {
        assert_eq!(folder.run(&format!("{options} count in")).ok(), "1\n", "{options}");
    }
    assert_eq!(folder.run("--seed 1 generate 2").ok(), folder.run("generate 2 --seed 1").ok());
    folder.run("--unique count in").assert_refused("--unique");
    // A command's name is still a file's where no command could stand.
    for line in ["in count", "-q -- count in", "-q ./count in"] {
        assert_eq!(folder.run(line).ok(), format!("{SOLUTION}\n").repeat(2), "{line}");
    }
    assert_eq!(folder.run("-o rate count in").ok(), "");
    assert_eq!(folder.read("rate"), "1\n");
}

#[test]
fn show_refuses_a_table_by_extension_too() {
    let folder = Folder::with(&[("in", &PUZZLE)]);
    folder.run("show in -o out.csv").assert_refused("no other format");
    assert!(!folder.path("out.csv").exists());
}
