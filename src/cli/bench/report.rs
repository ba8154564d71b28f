//! A benchmark's results, as they are saved in JSON.

use super::score::Scores;
use super::suite::Set;
use crate::model::Grids;
use crate::{Solver, Work};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::{fs, num::NonZeroUsize, thread};

/// Raised whenever a reader of the JSON would have to change.
pub const VERSION: u64 = 1;
/// How many isomorphs of a set the work is counted on.
const COUNTED_BOARDS: usize = 5000;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: u64,
    pub ninefold: String,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    pub sets: Vec<SetReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub system: String,
    pub instruction_set: String,
}

#[derive(Serialize, Deserialize)]
pub struct SetReport {
    pub name: String,
    pub counters: Counters,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timings: Vec<Timing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_us: Option<Latency>,
}

/// The kernel's work on a fixed sample of a set, which is the same on any machine.
#[derive(Serialize, Deserialize)]
pub struct Counters {
    pub boards: usize,
    /// These tell other inputs, and other settings, from those that were counted.
    pub set_hash: String,
    pub sample_hash: String,
    pub first: Work,
    pub unique: Work,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Kernel,
    EndToEnd,
    Process,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    First,
    Unique,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub solver: String,
    pub scope: Scope,
    pub goal: Goal,
    /// Neither is known for another program.
    pub instruction_set: Option<String>,
    pub threads: Option<usize>,
    pub boards: usize,
    /// There is a rate, or else a failure.
    pub boards_per_second: Option<Rate>,
    pub failure: Option<String>,
}

/// The median of several runs, with the slowest and the fastest.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Rate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Latency {
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

impl Report {
    pub fn parse(saved: &[u8]) -> Result<Report> {
        let json: serde_json::Value =
            serde_json::from_slice(saved).map_err(|error| anyhow!("it is not JSON: {error}"))?;
        let version = json["version"].as_u64().context("it is not a report of ninefold bench")?;
        ensure!(
            version == VERSION,
            "it is a report of version {version}, and this ninefold reads version {VERSION}"
        );
        serde_json::from_value(json).map_err(|error| anyhow!("it is not a report of ninefold bench: {error}"))
    }
}

impl Machine {
    pub fn this(solver: &Solver) -> Machine {
        let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model =
            cpuinfo.lines().find(|line| line.starts_with("model name")).and_then(|line| line.split_once(':'));
        Machine {
            cpu: model.map_or(std::env::consts::ARCH, |(_, model)| model.trim()).to_owned(),
            cores: thread::available_parallelism().map_or(1, NonZeroUsize::get),
            system: std::env::consts::OS.to_owned(),
            instruction_set: solver.instruction_set().to_string(),
        }
    }
}

fn hash(boards: &Grids) -> String {
    let mut hash = flate2::Crc::new();
    hash.update(boards.digits(0..boards.len()));
    boards.marks().into_iter().flatten().flatten().for_each(|mask| hash.update(&mask.to_le_bytes()));
    format!("{:08x}", hash.sum())
}

impl Counters {
    pub fn of(set: &Set, seed: u64, solver: &Solver) -> Counters {
        let sample = set.isomorphs(set.like(COUNTED_BOARDS), seed);
        let work = |goal: Goal| {
            solver.search_grids(&sample, goal.limit()).outcomes.iter().map(|outcome| outcome.work).sum()
        };
        let (set_hash, sample_hash) = (hash(&set.boards), hash(&sample));
        Counters {
            boards: sample.len(),
            set_hash,
            sample_hash,
            first: work(Goal::First),
            unique: work(Goal::Unique),
        }
    }

    pub fn work(&self, goal: Goal) -> Work {
        if goal == Goal::First { self.first } else { self.unique }
    }
}

impl SetReport {
    /// Whether other solvers were timed on it.
    pub fn is_raced(&self) -> bool {
        self.timings.iter().any(|timing| timing.scope == Scope::Process)
    }
}

impl Scope {
    pub fn name(self) -> &'static str {
        ["kernel", "end to end", "process"][self as usize]
    }
}

impl Goal {
    pub const BOTH: [Goal; 2] = [Goal::First, Goal::Unique];

    pub fn limit(self) -> u64 {
        self as u64 + 1
    }

    pub fn name(self) -> &'static str {
        ["first", "unique"][self as usize]
    }
}

impl Timing {
    /// What was timed, in a few words.
    pub fn subject(&self) -> &str {
        if self.scope == Scope::Process { &self.solver } else { self.scope.name() }
    }
}

impl Rate {
    pub fn of(boards: usize, seconds: &mut [f64]) -> Rate {
        seconds.sort_by(f64::total_cmp);
        let rate = |index: usize| boards as f64 / seconds[index];
        Rate { median: rate(seconds.len() / 2), low: rate(seconds.len() - 1), high: rate(0) }
    }

    /// Half the distance from the slowest run to the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.high - self.low) / 2.0 / self.median
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_report_loses_nothing_when_read() {
        let saved = include_bytes!("../../../tests/cases/report-v1.json");
        let read = serde_json::to_value(Report::parse(saved).unwrap()).unwrap();
        assert_eq!(read, serde_json::from_slice::<serde_json::Value>(saved).unwrap());
    }
}
