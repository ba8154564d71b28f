//! A report as a table, and as the input of the services that track benchmarks.

use super::report::{Rate, Report, Scope, SetReport, Timing};
use serde_json::{Map, Value, json};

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
    let machine = report
        .machine
        .as_ref()
        .map(|m| format!(" on {}, {} cores, {}, {}", m.cpu, m.cores, m.system, m.instruction_set));
    format!("ninefold {}{}", report.ninefold, machine.unwrap_or_default())
}

/// Rows of cells, the first being the header.
pub type Table = Vec<Vec<String>>;

pub fn row<const N: usize>(cells: [&dyn ToString; N]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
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
                "{}: {} was not timed: {}",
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

/// Whether a column holds figures, which line up on the right.
fn is_numeric(table: &Table, column: usize) -> bool {
    column > 0
        && table[1..].iter().all(|row| {
            row[column].trim_start_matches(['±', '+', '-']).chars().next().is_none_or(|c| c.is_ascii_digit())
        })
}

pub fn aligned(table: &Table) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| match is_numeric(table, column) {
        true => format!("{text:>0$}", width(column)),
        false => format!("{text:0$}", width(column)),
    };
    table
        .iter()
        .map(|row| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        })
        .collect()
}

pub fn terminal(report: &Report) -> String {
    let (tables, failures) = contents(report);
    let parts = tables.iter().map(aligned).chain(failures.into_iter().map(|failure| failure + "\n"));
    parts.fold(machine_line(report) + "\n", |text, part| text + "\n" + &part)
}

/// Names of files and commands stay text.
fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if "\\`*_[]<>|&~$!#@".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

pub fn markdown(report: &Report) -> String {
    let (tables, failures) = contents(report);
    let mut text = format!("### {}\n", escape_markdown(&machine_line(report)));
    for table in tables {
        let line = |row: &Vec<String>| {
            format!("| {} |\n", row.iter().map(|cell| escape_markdown(cell)).collect::<Vec<_>>().join(" | "))
        };
        let rule: String = (0..table[0].len())
            .map(|column| if is_numeric(&table, column) { "--:|" } else { "---|" })
            .collect();
        text += &format!("\n{}|{rule}\n{}", line(&table[0]), table[1..].iter().map(line).collect::<String>());
    }
    failures.iter().fold(text, |text, failure| format!("{text}\n- {}\n", escape_markdown(failure)))
}

pub fn json(report: &Report) -> String {
    serde_json::to_string_pretty(report).unwrap_or_default() + "\n"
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
