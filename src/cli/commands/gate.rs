use crate::cli::bench::check::Key;
use crate::cli::bench::gate::{Estimate, RISK, Ratios, compare_counters};
use crate::cli::bench::process::{Program, Workload};
use crate::cli::bench::rivals::{CandidateFailed, Rivals};
use crate::cli::bench::{render, sizing, suite};
use crate::cli::options;
use crate::cli::verdict::{Verdict, note};
use crate::model::Grids;
use crate::model::random::{Purpose, Random};
use crate::{Solver, Symbols};
use anyhow::{Result, anyhow, bail, ensure};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{ffi::OsString, fs};

/// Fail only on a proven slowdown or a wrong answer
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("reference").required(true), after_help = "\
Examples:
  ninefold gate --baseline './old/ninefold {}'         Is this binary slower than that one?
  ninefold gate --baseline 'v1 {}' --candidate 'v2 {}' --max-slowdown 3% puzzles.txt
  ninefold gate --report saved.json                    Has the kernel's work grown?

Exit status: 0 no proven slowdown; 1 a slowdown, or a candidate that is wrong, crashes or hangs;
2 a failing baseline, too few pairs to judge, or a report that does not match.")]
pub struct Args {
    /// The boards to solve [default: as many of the built-in suite as suit the slower command]; with --report, the files that it was made from
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The solver to compare with; {} is the puzzles' file
    #[arg(long, value_name = "CMD", group = "reference", value_parser = Program::parse)]
    baseline: Option<Program>,
    /// The solver to judge [default: this ninefold]
    #[arg(long, value_name = "CMD", conflicts_with = "report", value_parser = Program::parse)]
    candidate: Option<Program>,
    /// Compare work counters with a report that `bench --json` saved, instead of timing
    #[arg(long, value_name = "JSON", group = "reference")]
    report: Option<PathBuf>,
    /// How much slower the candidate may be [default: 5%, or 0% with --report]
    #[arg(long, value_name = "SHARE", value_parser = options::share)]
    max_slowdown: Option<f64>,
    /// How long to keep timing pairs
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = options::seconds)]
    budget: Duration,
    /// How long one run may take before it counts as hung [default: the budget, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    timeout: Option<Duration>,
    /// Fail an undecided run too
    #[arg(long, conflicts_with = "report")]
    strict: bool,
    #[command(flatten)]
    shape: options::Shape,
}

/// The most isomorphs of the first three built-in sets in the default workload: a like time for each.
const MIX: [usize; 3] = [200_000, 100_000, 10_000];
/// The default workload is sized so that about this many pairs fit the budget, start-up aside.
const PAIRS: u32 = 50;
/// How often the pairs so far are reported.
const PROGRESS_STEP: Duration = Duration::from_secs(3);

/// So many boards of the built-in sets, in the proportions of `MIX`.
fn mixed(sets: &[suite::Set], boards: usize) -> Result<Workload> {
    let whole: usize = MIX.iter().sum();
    let [_, minimal, hard] = MIX.map(|part| (part as u64 * boards as u64 / whole as u64) as usize);
    let counts = [boards - minimal - hard, minimal, hard];
    let parts: Vec<_> = sets.iter().zip(counts).map(|(set, count)| set.isomorphs(count, 0)).collect();
    let puzzles = parts.iter().flat_map(Grids::to_nines).collect();
    Workload::new(Key::new(puzzles, Symbols::default(), Some(1))?, None)
}

/// A closed pipe must not turn a failure into a pass, so the verdict does not depend on this.
fn say(text: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{text}");
}

fn conclude(failed: bool, reason: impl std::fmt::Display) -> Result<Verdict> {
    say(format_args!("verdict: {}: {reason}", if failed { "fail" } else { "pass" }));
    Ok(Verdict::failed_if(failed))
}

impl Args {
    pub fn run(self, launcher: &[OsString]) -> Result<Verdict> {
        match (&self.baseline, &self.report) {
            (Some(baseline), _) => self.race(
                baseline,
                self.candidate.as_ref().unwrap_or(&Program::ninefold(launcher, &self.shape.arguments())),
            ),
            (None, Some(report)) => self.count(report),
            (None, None) => bail!("give --baseline or --report"),
        }
    }

    fn count(&self, report: &Path) -> Result<Verdict> {
        let (sets, tolerance) = (suite::sets(&self.files, &self.shape)?, self.max_slowdown.unwrap_or(0.0));
        let compared = fs::read(report)
            .map_err(Into::into)
            .and_then(|saved| compare_counters(&saved, &sets, &Solver::new(), tolerance));
        let (table, grown) = compared.map_err(|reason| anyhow!("{}: {reason}", report.display()))?;
        say(render::aligned(&table));
        conclude(
            grown,
            format_args!(
                "{} counter has grown by more than {:.1}%",
                if grown { "a" } else { "no" },
                tolerance * 100.0
            ),
        )
    }

    fn workload(&self, rivals: &Rivals) -> Result<Workload> {
        ensure!(self.files.len() <= 1, "--baseline takes one file");
        let Some(file) = self.files.first() else { return self.sized_workload(rivals) };
        let set = suite::sets(&self.files, &self.shape)?.remove(0);
        // What can be read only once is saved as lines.
        Workload::new(
            Key::new(set.boards, set.symbols, None)?,
            Some(file.as_path()).filter(|file| file.is_file()),
        )
    }

    fn sized_workload(&self, rivals: &Rivals) -> Result<Workload> {
        note("sizing the set to the slower command...");
        let sets = suite::sets(&[], &self.shape)?;
        let target = (self.budget / (2 * PAIRS)).min(rivals.timeout / 4).as_secs_f64();
        let size = sizing::fit(target, MIX.iter().sum(), |boards| rivals.check(&mixed(&sets, boards)?))?;
        if size.start_up > target / 4.0 {
            note(format_args!(
                "start-up takes {:.2} s of each run, and can hide slower solving; raise --budget for a larger set",
                size.start_up
            ));
        }
        mixed(&sets, size.boards)
    }

    /// Times pairs until they decide whether the ratio is above `limit`, or the budget is spent.
    fn time_pairs(&self, rivals: &Rivals, limit: f64) -> Result<Ratios> {
        let workload = self.workload(rivals)?;
        let boards = workload.key.puzzles.len();
        note(format_args!("checking {boards} boards, then timing pairs for up to {:?}...", self.budget));
        rivals.check(&workload)?;
        let mut ratios = Ratios::default();
        let mut order = Random::new(Purpose::Shuffle, options::fresh_seed(), 0);
        let decided = |found: Estimate| found.low > limit || found.high <= limit;
        let started = Instant::now();
        let mut reported = started;
        while started.elapsed() < self.budget && !ratios.estimate().is_some_and(decided) {
            ratios.push(rivals.ratio(&workload, order.below(2) == 0)?);
            if reported.elapsed() >= PROGRESS_STEP {
                reported = Instant::now();
                let interval =
                    ratios.estimate().map(|found| format!(": {:.3} to {:.3}", found.low, found.high));
                let seconds = started.elapsed().as_secs();
                note(format_args!("pair {} at {seconds} s{}", ratios.len(), interval.unwrap_or_default()));
            }
        }
        Ok(ratios)
    }

    fn race(&self, baseline: &Program, candidate: &Program) -> Result<Verdict> {
        let limit = 1.0 + self.max_slowdown.unwrap_or(0.05);
        let timeout = self.timeout.unwrap_or(self.budget.max(Duration::from_secs(10)));
        let ratios = match self.time_pairs(&Rivals { baseline, candidate, timeout }, limit) {
            Err(failure) if failure.is::<CandidateFailed>() => return conclude(true, failure),
            timed => timed?,
        };
        let (pairs, fewest) = (ratios.len(), Ratios::FEWEST);
        let Some(Estimate { median, low, high }) = ratios.estimate() else {
            bail!(
                "too few pairs to judge: {pairs} fitted the budget, and {fewest} are needed; raise --budget or use fewer boards"
            );
        };
        say(format_args!(
            "ratio: {median:.3} (the candidate's time over the baseline's, median of {pairs} pairs)"
        ));
        say(format_args!("interval: {low:.3} to {high:.3} ({}% confidence)", 100.0 - RISK * 100.0));
        match (low > limit, high <= limit) {
            (true, _) => conclude(true, format_args!("slower: the ratio is above {limit:.3}")),
            (_, true) => conclude(false, format_args!("the ratio is at most {limit:.3}")),
            _ => conclude(self.strict, format_args!("undecided: the interval still includes {limit:.3}")),
        }
    }
}
