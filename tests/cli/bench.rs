//! `bench` and `gate`. Timings differ here by sleeps far longer than any noise; none is a speed target.

mod reports;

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

/// The nth root of the product of a solver's rates on the n sets.
fn mean_rate(report: &Value, solver: &str, scope: &str) -> f64 {
    let sets = report["sets"].as_array().unwrap();
    let rate = |set: &Value| {
        let mut rows = set["timings"].as_array().unwrap().iter();
        let row = rows.find(|row| row["solver"] == solver && row["scope"] == scope && row["goal"] == "first");
        row.unwrap()["boards_per_second"]["median"].as_f64().unwrap()
    };
    sets.iter().map(rate).product::<f64>().powf(1.0 / sets.len() as f64)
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
        narrowest_set(),
        "scaling",
        "p99",
    ] {
        assert!(table.contains(word) && folder.read("m").contains(word), "{word}");
    }
    let timings = 5 * 2 * (ninefold::InstructionSet::available().count() + 2);
    assert_eq!(json(&folder, "j")["version"], 1);
    assert_eq!(folder.read("s").matches("height=\"15\"").count(), timings);
    let report = json(&folder, "j");
    let score = report["scores"]["solvers"][0]["boards_per_second"].as_f64().unwrap();
    assert!((score / mean_rate(&report, "ninefold", "end-to-end") - 1.0).abs() < 1e-9);
    for text in [&table, &folder.read("m")] {
        assert!(text.lines().last().unwrap().contains("score of ninefold: "), "{text}");
    }
    assert!(folder.read("s").contains(">end to end, unique, 2 threads<"));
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
fn the_built_in_set_is_sized_to_the_slower_command() {
    // At most 2,000 boards a second, so the whole set would take minutes for one run.
    let slow = format!("sleep $(awk 'END {{ print NR / 2000 }}' \"$1\"); '{BINARY}' \"$1\"");
    let folder = Folder::with(&[("slow", &slow)]);
    let (slow, quick) = ("sh slow {}", &format!("{} {{}}", shlex::try_quote(BINARY).unwrap())[..]);
    for (baseline, candidate, status, verdict) in
        [(slow, quick, 0, "pass: the"), (quick, slow, 1, "fail: slower")]
    {
        let mut gate = folder.command("gate --budget 40");
        gate.args(["--baseline", baseline, "--candidate", candidate]);
        let ran = crate::feed(gate, b"");
        assert!(ran.status == status && ran.out.contains(verdict), "{ran:?}");
        let boards = ran.err.split_once("checking ").unwrap().1.split_once(' ').unwrap().0;
        assert!(boards.parse::<usize>().unwrap() < 3000, "{ran:?}");
    }
    let ran = folder.run("gate --baseline 'sh slow {}' --candidate true");
    assert!(ran.status == 1 && ran.out.contains("the candidate failed: it printed 0 lines"), "{ran:?}");
    folder.run("gate --baseline false").assert_refused("the baseline failed");
}

#[test]
fn sets_and_solvers_of_one_name_keep_their_own_results() {
    let folder = folder();
    for (name, from) in [("a", "in"), ("b", "other")] {
        std::fs::create_dir(folder.path(name)).unwrap();
        std::fs::copy(folder.path(from), folder.path(name).join("test.txt")).unwrap();
    }
    let twice = "--against 'sh quick {}' --name x --against 'sh quick {}' --name x";
    folder
        .run(&format!("bench a/test.txt b/test.txt --boards 20 --runs 1 {twice} --bencher r --json j"))
        .ok();
    let bencher = json(&folder, "r");
    assert_eq!(bencher.as_object().unwrap().len(), 2 * (4 + 3));
    for name in ["a/test.txt / x", "a/test.txt / x (2)", "b/test.txt / x", "b/test.txt / x (2)"] {
        assert!(bencher[format!("{name} / first")].is_object(), "{name} in {bencher}");
    }
    // A saved report may call both sets by the file's name alone.
    let saved = folder.read("j").replace("a/test.txt", "test.txt").replace("b/test.txt", "test.txt");
    std::fs::write(folder.path("saved"), saved).unwrap();
    assert!(folder.run("gate --report saved a/test.txt b/test.txt").ok().contains("verdict: pass"));
}

#[test]
fn a_report_may_have_any_name_but_anothers() {
    let folder = folder();
    folder.run("bench in --counters-only --svg chart.svg").ok();
    assert!(folder.read("chart.svg").starts_with("<svg"));
    folder.run("bench in --counters-only --json r --markdown ./r").assert_refused("two outputs");
    assert!(!folder.path("r").exists());
}

/// Only interrupt.rs can stop the solver, which is in a process group of its own.
#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_stops_the_solver_and_clears_up_whatever_else_is_ignored() {
    use crate::faults::{ended, wait_for};
    use rustix::process::{Pid, Signal, kill_process};
    use std::{fs, os::unix::process::ExitStatusExt, process::Command, process::Stdio};

    let cases = [
        (None, Signal::INT),
        (None, Signal::HUP),
        (None, Signal::TERM),
        (Some(Signal::HUP), Signal::TERM),
        (Some(Signal::HUP), Signal::INT),
        (Some(Signal::INT), Signal::TERM),
    ];
    for (ignored, fatal) in cases {
        let folder =
            Folder::with(&[("in", &PUZZLE), ("solver", &"sleep 300 & echo $! > new; mv new pid; wait")]);
        fs::create_dir(folder.path("tmp")).unwrap();
        let scratch = || fs::read_dir(folder.path("tmp")).unwrap().count();
        let mut gate = Command::new("env");
        gate.arg("--default-signal")
            .args(ignored.map(|signal| format!("--ignore-signal={}", signal.as_raw())));
        gate.args([BINARY, "gate", "--baseline", "sh solver", "--timeout", "200", "in"]);
        gate.current_dir(folder.path(".")).env("TMPDIR", folder.path("tmp")).stderr(Stdio::null());
        let mut gate = gate.spawn().unwrap();
        wait_for("the solver to start", || folder.path("pid").exists());
        let stat = format!("/proc/{}/stat", folder.read("pid").trim());
        let is_running = || fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z "));
        assert!(is_running() && scratch() == 1);

        for signal in ignored.into_iter().chain([fatal]) {
            kill_process(Pid::from_child(&gate), signal).unwrap();
        }
        assert_eq!(ended(&mut gate).signal(), Some(fatal.as_raw()), "with {ignored:?} ignored");
        wait_for("the solver's child to end", || !is_running());
        assert_eq!(scratch(), 0);
    }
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
        let ran = folder.run(&format!(
            "gate --baseline 'sh steady' --candidate 'sh fickle' --budget 4 in --json j {option}"
        ));
        let ruling = json(&folder, "j");
        assert!(ruling["finding"] == "undecided" && ruling["verdict"] == ["pass", "fail"][status as usize]);
        assert!(ran.status == status && ran.out.contains("undecided"), "{ran:?}");
        assert!(ran.err.contains("\npair "), "no progress in {ran:?}");
    }
}

#[test]
fn counters_are_compared_only_with_their_like() {
    let folder = folder();
    folder.run(&format!("bench in --counters-only --simd {} --seed 3 --json saved", narrowest_set())).ok();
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
