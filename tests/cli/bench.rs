//! `bench` and `gate`. Timings differ here by sleeps far longer than any noise; none is a speed target.

use crate::support::*;
use crate::{BINARY, Folder};
use serde_json::Value;

const ODD_NAME: &str = "a b;$(x) <&|{}.txt";

fn folder() -> Folder {
    let boards = as_lines(&data("sample.txt")[..50]);
    let script = |before: &str, after: &str| format!("{before}\n'{BINARY}' \"$1\" {after}");
    Folder::with(&[
        (ODD_NAME, &boards),
        ("in", &boards),
        ("other", &PUZZLE),
        ("quick", &script("", "")),
        ("slow", &script("sleep 0.3", "")),
        ("wrong", &script("", "| tr 12 21")),
        ("short", &script("", "| sed 1d")),
        ("hung", &script("sleep 60", "")),
    ])
}

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn the_suite_is_timed_and_reported_in_every_form() {
    let folder = folder();
    let reports = "--json j --markdown m --svg s --github-benchmark g --bencher b";
    let table = folder
        .run(&format!("bench --boards 40 --runs 2 --each-simd --scaling -j 2 --latency {reports}"))
        .ok();
    for word in [
        "easy",
        "minimal",
        "hard",
        "several",
        "unsolvable",
        "kernel",
        "end to end",
        "baseline",
        "scaling",
        "p99",
    ] {
        assert!(table.contains(word) && folder.read("m").contains(word), "{word}");
    }
    let timings = 5 * 2 * (ninefold::InstructionSet::available().count() + 2);
    assert_eq!(json(&folder, "j")["version"], 1);
    assert_eq!(folder.read("s").matches("height=\"15\"").count(), timings);
    let (github, bencher) = (json(&folder, "g"), json(&folder, "b"));
    assert_eq!((github.as_array().unwrap().len(), bencher.as_object().unwrap().len()), (timings, timings));
    for entry in github.as_array().unwrap() {
        assert!(entry["unit"] == "boards/s" && entry["value"].as_f64().unwrap() > 0.0);
        assert_eq!(bencher[entry["name"].as_str().unwrap()]["throughput"]["value"], entry["value"]);
    }
}

#[test]
fn other_solvers_are_checked_and_names_stay_text() {
    let folder = folder();
    let good = format!("--against 'sh quick {{}}' --against '{BINARY} -o {{out}}'");
    let bad = "--against 'sh wrong {}' --against 'sh short {}' --against true --against false --against 'sh hung {}' --against absent";
    let ran = folder.run(&format!(
        "bench '{ODD_NAME}' --boards 20 --runs 1 --timeout 2 {good} {bad} --json j --svg s --markdown -"
    ));
    assert_eq!(ran.status, 1, "{}", ran.err);
    let report = json(&folder, "j");
    let processes =
        report["sets"][0]["timings"].as_array().unwrap().iter().filter(|timing| timing["scope"] == "process");
    let expected = [
        "",
        "",
        "",
        "board 1 is wrong",
        "printed 511 lines",
        "printed 0 lines",
        "status: 1",
        "still running",
        "could not be run",
    ];
    assert_eq!(processes.clone().count(), expected.len());
    for (timing, failure) in processes.zip(expected) {
        assert!(timing["failure"].as_str().unwrap_or("").contains(failure), "{timing}");
        assert_eq!(timing["boards_per_second"].is_null(), !failure.is_empty(), "{timing}");
    }
    assert!(ran.out.contains(r"a b;\$(x) \<\&\|{}.txt") && folder.read("s").contains("$(x) &lt;&amp;|"));
}

#[test]
fn the_gate_tells_a_slowdown_from_a_broken_baseline() {
    let folder = folder();
    let gate = |baseline: &str, candidate: &str, options: &str| {
        folder.run(&format!(
            "gate --baseline 'sh {baseline} {{}}' --candidate 'sh {candidate} {{}}' '{ODD_NAME}' {options}"
        ))
    };
    assert!(gate("slow", "quick", "").ok().contains("verdict: pass: the ratio is at most 1.050"));
    for (candidate, reason) in
        [("slow", "slower"), ("wrong", "is wrong"), ("absent", "ended with"), ("hung", "still running")]
    {
        let ran = gate("quick", candidate, "--timeout 3");
        assert!(ran.status == 1 && ran.out.contains("verdict: fail") && ran.out.contains(reason), "{ran:?}");
    }
    gate("wrong", "quick", "").assert_refused("the baseline failed");
    gate("slow", "slow", "--budget 1").assert_refused("too few pairs");
}

#[test]
fn an_undecided_gate_passes_unless_strict() {
    // The candidate is by turns far quicker and far slower than the baseline, so no interval can decide.
    let folder = Folder::with(&[
        ("in", &PUZZLE),
        ("steady", &format!("sleep 0.05; echo {SOLUTION}")),
        ("fickle", &format!("if rm turn; then sleep 0.1; else : > turn; fi; echo {SOLUTION}")),
    ]);
    for (option, status) in [("", 0), ("--strict", 1)] {
        let ran = folder
            .run(&format!("gate --baseline 'sh steady' --candidate 'sh fickle' --budget 4 in {option}"));
        assert!(ran.status == status && ran.out.contains("undecided"), "{ran:?}");
    }
}

#[test]
fn counters_are_compared_only_with_their_like() {
    let folder = folder();
    folder.run("bench in --counters-only --simd baseline --seed 3 --json saved").ok();
    assert!(folder.run("gate --report saved in").ok().contains("verdict: pass"));
    folder.run("gate --report saved other").assert_refused("from other inputs");
    folder.run("gate --report saved").assert_refused("from other inputs");
    folder.run("gate --report in in").assert_refused("not JSON");
    let edited = |pointer: &str, edit: fn(u64) -> u64, options: &str| {
        let mut report = json(&folder, "saved");
        let value = report.pointer_mut(pointer).unwrap();
        *value = edit(value.as_u64().unwrap()).into();
        std::fs::write(folder.path("edited"), report.to_string()).unwrap();
        folder.run(&format!("gate --report edited in {options}"))
    };
    assert_eq!(edited("/sets/0/counters/unique/sweeps", |sweeps| sweeps - 1, "").status, 1);
    assert_eq!(edited("/sets/0/counters/unique/sweeps", |sweeps| sweeps - 1, "--max-slowdown 1%").status, 0);
    assert_eq!(edited("/sets/0/counters/first/guesses", |guesses| guesses * 2, "").status, 0);
    edited("/seed", |seed| seed + 1, "").assert_refused("from other settings");
    edited("/version", |version| version + 1, "").assert_refused("version 2");
}
