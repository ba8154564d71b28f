//! A report as a table, and as the input of the services that track benchmarks.

use super::report::{Rate, Report, Scope, SetReport, Timing};
use super::score::{Score, Scores};
use super::table::{self, Table, row};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::iter;

/// A rate in three figures, such as `4.21M`.
pub fn compact(rate: f64) -> String {
    let (value, unit) = match rate {
        1e6.. => (rate / 1e6, "M"),
        1e3.. => (rate / 1e3, "k"),
        _ => (rate, ""),
    };
    format!("{value:.*}{unit}", usize::from(value < 10.0) + usize::from(value < 100.0))
}

pub fn machine_line(report: &Report) -> String {
    let machine = report.machine.as_ref().map(|m| {
        let cores = if m.cores == 1 { "core" } else { "cores" };
        format!(" on {}, {} {cores}, {}, {}", m.cpu, m.cores, m.system, m.instruction_set)
    });
    format!("ninefold {}{}", report.ninefold, machine.unwrap_or_default())
}

fn each_timing(report: &Report) -> impl Iterator<Item = (&SetReport, &Timing)> {
    report.sets.iter().flat_map(|set| set.timings.iter().map(move |timing| (set, timing)))
}

/// The tables that have any rows, and a line for each failure.
fn contents(report: &Report) -> (Vec<Table>, Vec<String>) {
    let per_board = |set: &SetReport, total: u64| format!("{:.2}", total as f64 / set.counters.boards as f64);
    let mut work = vec![row([
        &"set",
        &"guesses/board",
        &"sweeps/board",
        &"guesses/board, unique",
        &"sweeps/board, unique",
    ])];
    let mut own =
        vec![row([&"set", &"timed", &"goal", &"simd", &"threads", &"boards/s", &"spread", &"scaling"])];
    let mut others = vec![row([&"set", &"process", &"boards", &"boards/s", &"spread", &"ninefold's lead"])];
    let mut latency = vec![row([&"set", &"one board, us: p50", &"p90", &"p99", &"max"])];
    let mut failures = Vec::new();
    for set in &report.sets {
        let [first, unique] = [set.counters.first, set.counters.unique]
            .map(|work| [work.guesses, work.sweeps].map(|total| per_board(set, total)));
        work.push([&[set.name.clone()][..], &first, &unique].concat());
        let times =
            set.latency_us.iter().map(|l| [l.p50, l.p90, l.p99, l.max].map(|time| format!("{time:.2}")));
        latency.extend(times.map(|times| [&[set.name.clone()][..], &times].concat()));
    }
    for (set, timing) in each_timing(report) {
        let Some(rate) = timing.boards_per_second else {
            failures.push(format!(
                "on {}, {} was not timed: {}",
                set.name,
                timing.subject(),
                timing.failure.as_deref().unwrap_or("")
            ));
            continue;
        };
        let (median, spread) = (compact(rate.median), format!("±{:.1}%", rate.spread() * 100.0));
        // The first row of the same kind: ninefold among processes, or the fewest threads.
        let first = set.timings.iter().find(|first| (first.scope, first.goal) == (timing.scope, timing.goal));
        let ratio = first
            .and_then(|first| first.boards_per_second)
            .map_or(f64::NAN, |first| rate.median / first.median);
        if timing.scope == Scope::Process {
            others.push(row([
                &set.name,
                &timing.solver,
                &timing.boards,
                &median,
                &spread,
                &format!("{:.1}x", 1.0 / ratio),
            ]));
        } else {
            let scaling = if first.is_some_and(|first| first.threads != timing.threads) {
                format!("{ratio:.2}x")
            } else {
                String::new()
            };
            let (simd, threads) =
                (timing.instruction_set.clone().unwrap_or_default(), timing.threads.unwrap_or(1));
            own.push(row([
                &set.name,
                &timing.subject(),
                &timing.goal.name(),
                &simd,
                &threads,
                &median,
                &spread,
                &scaling,
            ]));
        }
    }
    if own[1..].iter().all(|row| row[7].is_empty()) {
        own.iter_mut().for_each(|row| row.truncate(7));
    }
    ([own, work, latency, others].into_iter().filter(|table| table.len() > 1).collect(), failures)
}

/// What the scores mean, and then a line for each.
fn score_lines(report: &Report) -> Vec<String> {
    let Some(Scores { basis, scope, threads, solvers }) = &report.scores else { return Vec::new() };
    let meaning = format!(
        "basis {basis}: geometric mean of the sets ({}, first, ninefold -j {threads}); compare only scores of one basis",
        scope.name()
    );
    let line = |Score { solver, boards_per_second }: &Score| match boards_per_second {
        Some(rate) => format!("score of {solver}: {} boards/s", compact(*rate)),
        None => format!("score of {solver}: none, as it was not timed on every set"),
    };
    iter::once(meaning).chain(solvers.iter().map(line)).collect()
}

/// The blocks of a report, with a blank line between them.
fn page(
    report: &Report,
    title: String,
    table: fn(&Table) -> String,
    list: fn(&[String]) -> String,
) -> String {
    let (tables, failures) = contents(report);
    let lists = [failures, score_lines(report)];
    let blocks = tables
        .iter()
        .map(table)
        .chain(lists.iter().filter(|lines| !lines.is_empty()).map(|lines| list(lines)));
    blocks.fold(title + "\n", |text, block| text + "\n" + &block)
}

pub fn terminal(report: &Report) -> String {
    page(report, machine_line(report), table::aligned, |lines| lines.join("\n") + "\n")
}

pub fn markdown(report: &Report) -> String {
    let title = format!("### {}", table::escape_markdown(&machine_line(report)));
    page(report, title, table::markdown, table::markdown_list)
}

pub fn json(result: &impl Serialize) -> String {
    serde_json::to_string_pretty(result).unwrap_or_default() + "\n"
}

/// Each rate under a name of its own, which stays the same from run to run.
fn named_rates(report: &Report) -> impl Iterator<Item = (String, Rate)> {
    each_timing(report).filter_map(|(set, timing)| {
        let how = timing
            .instruction_set
            .iter()
            .zip(timing.threads)
            .map(|(simd, threads)| format!(" / {simd} / -j {threads}"));
        let name = format!(
            "{} / {} / {}{}",
            set.name,
            timing.subject(),
            timing.goal.name(),
            how.collect::<String>()
        );
        Some((name, timing.boards_per_second?))
    })
}

/// For github-action-benchmark's `customBiggerIsBetter`.
pub fn github_benchmark(report: &Report) -> String {
    let entry = |(name, rate): (String, Rate)| {
        let range = format!("± {:.0}", (rate.high - rate.low) / 2.0);
        json!({ "name": name, "unit": "boards/s", "value": rate.median, "range": range, "extra": machine_line(report) })
    };
    format!("{:#}\n", Value::from_iter(named_rates(report).map(entry)))
}

/// Bencher Metric Format, version 0.
pub fn bencher(report: &Report) -> String {
    let entry = |(name, rate): (String, Rate)| {
        (
            name,
            json!({ "throughput": { "value": rate.median, "lower_value": rate.low, "upper_value": rate.high } }),
        )
    };
    format!("{:#}\n", Value::from(Map::from_iter(named_rates(report).map(entry))))
}
