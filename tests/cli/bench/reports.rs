//! Scores, the chart, the gate's reports, and commands with backslashes.

use super::{ODD_NAME, folder, json, mean_rate};
use crate::support::*;
use crate::{Folder, feed};
use serde_json::Value;
use std::fs;

/// Saved by the first release, for the public set top1465.
const RELEASED_REPORT: &str = include_str!("../../cases/report-v1.json");

#[test]
fn a_solver_has_a_score_only_if_it_is_timed_on_every_set() {
    let folder = folder();
    fs::write(folder.path("fussy"), "test $(wc -L < \"$1\") = 81 && sh quick \"$1\"").unwrap();
    fs::write(folder.path("small"), folder.run("generate 3 --size 4 --seed 1").ok()).unwrap();
    let rivals = "--against 'sh quick {}' --name ninefold --against 'sh fussy {}'";
    let ran = folder.run(&format!("bench in small --boards 20 --runs 1 {rivals} --json j"));
    let report = json(&folder, "j");
    let scores = report["scores"]["solvers"].as_array().unwrap();
    for (score, solver) in scores.iter().zip(["ninefold", "ninefold (2)"]) {
        let ratio = score["boards_per_second"].as_f64().unwrap() / mean_rate(&report, solver, "process");
        assert!(score["solver"] == solver && (ratio - 1.0).abs() < 1e-9, "{score}");
    }
    assert!(scores[2]["boards_per_second"].is_null() && ran.out.matches("{} was not timed").count() == 1);
    assert!(ran.out.ends_with("score of sh fussy {}: none, as it was not timed on every set\n"), "{ran:?}");
}

#[test]
fn scores_share_a_basis_only_if_they_can_be_compared() {
    let folder = folder();
    let basis = |options: &str| {
        folder.run(&format!("bench --runs 1 --json j {options}")).ok();
        json(&folder, "j")["scores"]["basis"].as_str().unwrap().to_owned()
    };
    let first = basis("in other --boards 9");
    assert_eq!(first, basis(&format!("other '{ODD_NAME}' --boards 9 --seed 5 --simd baseline")));
    for unlike in ["in --boards 9", "in other --boards 8", "in other --boards 9 --against 'sh quick {}'"] {
        assert_ne!(first, basis(unlike), "{unlike}");
    }
    assert!(!folder.run("bench other --counters-only").ok().contains("score"));
}

#[test]
fn the_chart_holds_every_label_whole_and_apart() {
    let (set, solver) = ("W".repeat(150), "a/long path/to a/solver --with=options ".repeat(3) + "数独");
    let folder = folder();
    fs::copy(folder.path("other"), folder.path(&set)).unwrap();
    for sets in [set.clone(), format!("{set} other {set}")] {
        let rival = format!("--against 'sh quick {{}}' --name '{solver}'");
        let svg = folder.run(&format!("bench {sets} --boards 9 --runs 1 {rival} --svg -")).ok();
        let number = |element: &str, name: &str| -> f64 {
            element.split_once(&format!(" {name}=\"")).unwrap().1.split_once('"').unwrap().0.parse().unwrap()
        };
        let (mut all, mut placed) = (String::new(), Vec::<[f64; 3]>::new());
        for element in svg.lines().filter(|line| line.starts_with("<text")) {
            let text = element.split(['>', '<']).nth(2).unwrap();
            let width: f64 = text.chars().map(|c| if c.is_ascii() { 0.602 * 12.0 } else { 12.0 }).sum();
            let left = number(element, "x") - if element.contains("anchor=\"end\"") { width } else { 0.0 };
            let (right, y) = (left + width, number(element, "y"));
            assert!(left >= 0.0 && right <= number(&svg, "width") && y < number(&svg, "height"), "{element}");
            assert!(
                placed.iter().all(|&[l, r, at]| r <= left || right <= l || (at - y).abs() >= 12.0),
                "{element}"
            );
            placed.push([left, right, y]);
            all += text;
        }
        assert!(all.contains(&set) && all.contains(&solver), "{all}");
    }
}

#[test]
fn backslashes_survive_in_a_command_and_in_its_files() {
    let folder = folder();
    let scratch = folder.path(r"t\new {out}\");
    fs::create_dir(&scratch).unwrap();
    fs::write(folder.path(r"C:\tools\solver"), "sh quick \"$1\" > \"$2\"").unwrap();
    let mut bench = folder.command("bench other --boards 9 --runs 1");
    for quote in ["", "'", "\""] {
        bench.arg("--against").arg(format!(r"sh {quote}C:\tools\solver{quote} {{}} {{out}}"));
    }
    bench.env("TMPDIR", scratch);
    assert_eq!(feed(bench, b"").ok().matches("score of sh ").count(), 3);
}

#[test]
fn a_race_is_reported_however_it_ends() {
    let folder = folder();
    for (baseline, candidate, budget, status, verdict, finding) in [
        ("slow", "quick", 30, 0, "pass", "within-limit"),
        ("quick", "slow", 30, 1, "fail", "over-limit"),
        ("quick", "wrong", 30, 1, "fail", "candidate-failed"),
        ("wrong", "quick", 30, 2, "error", "error"),
        ("slow", "slow", 1, 2, "error", "error"),
    ] {
        let rivals =
            format!("--baseline 'sh {baseline} {{}}' --candidate 'sh {candidate} {{}} *<b>* http://x a@b.c'");
        let ran = folder.run(&format!("gate in {rivals} --budget {budget} --json - --markdown m"));
        let ruling: Value = serde_json::from_str(&ran.out).unwrap();
        assert!(
            ran.status == status && ruling["verdict"] == verdict && ruling["finding"] == finding,
            "{ran:?}"
        );
        assert!(ruling["mode"] == "baseline" && ruling["boards"] == 50 && ruling["max_slowdown"] == 0.05);
        let markdown = folder.read("m");
        assert!(markdown.starts_with(&format!("### ninefold gate: {verdict}\n")), "{markdown}");
        assert!(markdown.contains(r"{} \*\<b\>\* http\://x a@<!-- -->b.c"), "{markdown}");
        assert_eq!(ruling["ratio"].is_object(), finding.ends_with("limit"));
        if let Some(median) = ruling["ratio"]["median"].as_f64() {
            assert!((median > 1.0) == (status == 1) && markdown.contains(&format!("ratio: {median:.3}")));
        }
    }
}

#[test]
fn a_report_from_another_kernel_says_how_to_save_it_again() {
    let folder = folder();
    folder.run(&format!("bench '{ODD_NAME}' --counters-only --seed 3 --json saved")).ok();
    let mut report = json(&folder, "saved");
    let sweeps = &mut report["sets"][0]["counters"]["first"]["sweeps"];
    let now = sweeps.as_u64().unwrap();
    *sweeps = (now - 100).into();
    fs::write(folder.path("saved"), report.to_string()).unwrap();

    let gate = format!("gate --report saved '{ODD_NAME}' --json j --markdown m");
    let ran = folder.run(&gate);
    assert!(ran.status == 1 && ran.out.contains("another kernel"), "{ran:?}");
    let ruling = json(&folder, "j");
    assert!(ruling["verdict"] == "fail" && ruling["mode"] == "report", "{ruling}");
    assert!(ruling["counters"][1]["saved"] == now - 100 && ruling["counters"][1]["now"] == now, "{ruling}");
    assert!(folder.read("m").contains(r"| a b;\$(x) \<\&\|{}.txt | first | sweeps |"));

    folder.run(ruling["advice"].as_str().unwrap().split_once("again: ninefold ").unwrap().1).ok();
    assert!(!folder.run(&gate).ok().contains("another kernel") && json(&folder, "j")["advice"].is_null());
    assert_eq!(json(&folder, "saved")["seed"], 3);
    folder.run("gate --report saved in --json saved").assert_refused("also an input");
    folder.run("gate --report saved in --json - --markdown -").assert_refused("two outputs");
}

#[test]
fn a_closed_pipe_loses_neither_the_verdict_nor_the_files() {
    let folder = folder();
    for line in
        ["gate --baseline 'sh quick {}' --candidate false", "bench --boards 9 --runs 1 --against false"]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let ended = folder.command(&format!("{line} other --json j")).stdout(closed).output().unwrap();
        assert!(ended.status.code() == Some(1) && json(&folder, "j")["version"] == 1, "{ended:?}");
        fs::remove_file(folder.path("j")).unwrap();
    }
}

#[test]
fn the_released_report_is_read() {
    let folder = Folder::with(&[("saved", &RELEASED_REPORT), ("in", &PUZZLE)]);
    folder.run("gate --report saved in").assert_refused("its set top1465.txt has other boards than in");
}

#[test]
#[ignore = "reads the public corpus"]
fn the_released_report_is_compared_whole() {
    let folder = Folder::with(&[("saved", &RELEASED_REPORT)]);
    let mut gate = folder.command("gate --report saved --json j");
    gate.arg(corpus("puzzles/top1465.txt"));
    assert!(
        feed(gate, b"").ok().contains("save the report again: ninefold bench --counters-only --json saved ")
    );
    let ruling = json(&folder, "j");
    let saved: Vec<_> =
        ruling["counters"].as_array().unwrap().iter().map(|row| row["saved"].clone()).collect();
    assert_eq!(saved, [28455, 154428, 39924, 234676]);
}
