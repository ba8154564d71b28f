use super::{Verdict, bench, options};
use crate::Solver;
use crate::bench::check::Key;
use crate::bench::gate::{Estimate, RISK, Ratios, compare_counters};
use crate::bench::process::{Program, Workload};
use crate::bench::{render, suite};
use crate::random::{Purpose, Random};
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
    /// The boards to solve [default: the built-in suite]; with --report, the files that it was made from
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
}

/// The isomorphs of the first three built-in sets in the default workload: a like time for each.
const MIX: [usize; 3] = [200_000, 100_000, 10_000];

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
            (Some(baseline), _) => {
                self.race(baseline, self.candidate.as_ref().unwrap_or(&Program::ninefold(launcher, &[])))
            }
            (None, Some(report)) => self.count(report),
            (None, None) => bail!("give --baseline or --report"),
        }
    }

    fn count(&self, report: &Path) -> Result<Verdict> {
        let (sets, tolerance) = (bench::sets(&self.files)?, self.max_slowdown.unwrap_or(0.0));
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

    fn workload(&self) -> Result<Workload> {
        ensure!(self.files.len() <= 1, "--baseline takes one file");
        let Some(file) = self.files.first() else {
            let mix =
                suite::built_in().into_iter().zip(MIX).flat_map(|(set, boards)| set.isomorphs(boards, 0));
            return Workload::new(Key::new(mix.collect(), Some(1))?, None);
        };
        // What can be read only once is saved as lines.
        Workload::new(
            Key::new(suite::Set::read(file)?.boards, None)?,
            Some(file.as_path()).filter(|file| file.is_file()),
        )
    }

    fn race(&self, baseline: &Program, candidate: &Program) -> Result<Verdict> {
        let (workload, limit) = (self.workload()?, 1.0 + self.max_slowdown.unwrap_or(0.05));
        let timeout = self.timeout.unwrap_or(self.budget.max(Duration::from_secs(10)));
        let broken = |failure| anyhow!("the baseline failed: {failure}");
        let failed = |failure| conclude(true, format_args!("the candidate failed: {failure}"));
        workload.check(baseline, timeout).map_err(broken)?;
        if let Err(failure) = workload.check(candidate, timeout) {
            return failed(failure);
        }

        let (mut ratios, mut order) =
            (Ratios::default(), Random::new(Purpose::Shuffle, options::fresh_seed(), 0));
        let decided = |found: Estimate| found.low > limit || found.high <= limit;
        let started = Instant::now();
        while started.elapsed() < self.budget && !ratios.estimate().is_some_and(decided) {
            let early = (order.below(2) == 0).then(|| workload.time(candidate, timeout));
            let old = workload.time(baseline, timeout).map_err(broken)?;
            match early.unwrap_or_else(|| workload.time(candidate, timeout)) {
                Ok(new) => ratios.push(new.as_secs_f64() / old.as_secs_f64()),
                Err(failure) => return failed(failure),
            }
        }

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
