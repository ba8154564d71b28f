//! Which field is the board, and which rows are records.

use crate::support::*;
use crate::{Folder, run};

fn words(line: &str, text: &str) -> String {
    run(line, text).out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn solutions_never_stand_in_for_unreadable_puzzles() {
    let (strange, s) = (PUZZLE.replace('.', "o"), SOLUTION);
    for text in [
        format!("{strange},{s}\n"),
        format!("a,b\n4.30021E+78,{s}\n"),
        format!("puzzle,solution\n,{s}\n"),
        format!("{{\"a\":\"{}\",\"b\":\"{s}\"}}\n", "?!".repeat(50)),
    ] {
        run("rate", &text).assert_refused("choose one with --column");
        assert_eq!(run("count --column 2", &text).ok(), "1\n");
        let folder = Folder::with(&[("train", &text), ("test", &PUZZLE)]);
        folder.run("dedupe test --against train").assert_refused("may be its solutions");
    }
    for (text, clues) in [
        (format!("{strange} {s}\n"), "invalid"),
        (format!("4.30021E+78 {s}\n"), "invalid"),
        (format!("{s} {PUZZLE}\n"), "17"),
        (format!("id,puzzle,solution\n1,{PUZZLE},{s}\n{PUZZLE},{s}\n"), "invalid"),
        (format!("id,grid\n1,{s}\n"), "81"),
        (format!("a,b\n{PUZZLE},{PUZZLE}\n"), "17"),
    ] {
        let out = run("rate", &text).out;
        let fields: Vec<_> = out.lines().last().unwrap().split('\t').collect();
        assert_eq!(*fields.get(2).unwrap_or(&fields[0]), clues, "{text}");
    }
}

#[test]
fn answers_are_picked_unasked_only_if_nothing_else_could_be_them() {
    let (p, s) = (PUZZLE, SOLUTION);
    let ran = run("verify", format!("id,q,grade,a,status,score\n1,{p},easy,{s},ok,0.5\n"));
    assert!(ran.err.contains("puzzles: \"q\"") && ran.err.contains("answers: \"a\""), "{}", ran.err);
    assert_eq!(ran.ok(), "correct\n");
    for other in ["no idea", "", "12345678901234567890"] {
        run("verify", format!("q,a,z\n{p},{s},{other}\n")).assert_refused("--answer-column");
        let folder = Folder::with(&[("p", &p), ("a", &format!("a,z\n{s},{other}\n"))]);
        folder.run("verify p a").assert_refused("--answer-column");
    }
    let shifted = format!("q,model,truth\n{p},{s},{s}\n{p},{s}\n");
    assert_eq!(words("verify --answer-column model", &shifted), "correct invalid");
    assert_eq!(
        words("verify", &(format!("{p} {s}\n").repeat(300) + &format!("{p} {s} {s}\n")))[2400..],
        *"invalid"
    );
}

#[test]
fn a_damaged_first_record_is_no_header_or_title() {
    let p = PUZZLE;
    for text in [
        format!("easy,{}\nhard,{p}\n", &p[..20]),
        format!("easy,oops\neasy,{p}\n"),
        format!("a,\nb,{p}\n"),
        format!("a,None\nb,{p}\n"),
        format!("7,3...8\n8,{p},x\n"),
        format!("{}\n{p}\n", &p[..20]),
        format!("{}\n{p}\n", p[..30].replace('.', "0")),
        format!("8..\", \"n\": 1}}\n{{\"q\": \"{p}\"}}\n"),
    ] {
        assert_eq!(words("count", &text), "invalid 1", "{text}");
    }
}

#[test]
fn a_stray_quote_is_reported_and_swallows_nothing() {
    let p = PUZZLE;
    let ran = run("count", format!("puzzle\tsource\n{p}\ta\n{p}\t\"\n{p}\tb\n{p}\t\"\n{p}\tc\n"));
    assert_eq!((ran.status, ran.out.as_str()), (1, "1\ninvalid\n1\ninvalid\n1\n"));
    assert!(ran.err.starts_with("in:3: a quote is never closed, or takes in"), "{}", ran.err);
    assert_eq!(words("count", &format!("a\tpuzzle\nx\t{p}\n\"\t{p}\n\"\t{p}\n")), "1 invalid invalid");
}

#[test]
fn two_readings_stop_the_run() {
    let other = PUZZLE.replacen('3', ".", 1);
    let text = format!("{PUZZLE},a\t{other}\n");
    run("count", &text).assert_refused("choose with --from");
    assert_eq!(
        [words("count --limit 2 --from csv", &text), words("count --limit 2 --from tsv", &text)],
        ["1", "2+"]
    );
    run("--column q", format!("q,q\n{PUZZLE},{other}\n")).assert_refused("its number");
    let numbers =
        |blank: &str| PUZZLE.chars().map(|c| format!("{c},")).collect::<String>().replace('.', blank);
    let late = format!("{}\n", numbers("-1")).repeat(300) + &numbers("-1").replacen("-1", "0", 1);
    let ran = Folder::with(&[("in", &late)]).run("count in");
    ran.assert_refused("in: line 301: the board has both -1 and 0");
}

#[test]
fn a_late_note_is_kept_or_stops_the_run() {
    let text = |lines| format!("{PUZZLE}\n").repeat(lines) + &format!("{PUZZLE} at last\n");
    let folder = Folder::with(&[("soon", &text(300)), ("late", &text(14_000))]);
    assert!(folder.run("count soon --to csv").ok().ends_with(",at last,1,ok\n"));
    folder.run("count late --to csv").assert_refused("--notes");
    assert!(folder.run("count late --to csv --notes").ok().ends_with(",at last,1,ok\n"));
    assert!(folder.run("count late --to jsonl").ok().contains("\"note\":\"at last\""));
}
