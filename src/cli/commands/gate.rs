use crate::cli::bench::check::Key;
use crate::cli::bench::gate::{Estimate, Ratios, compare_counters};
use crate::cli::bench::outputs::Outputs;
use crate::cli::bench::process::{Program, Workload};
use crate::cli::bench::report::Report;
use crate::cli::bench::rivals::{CandidateFailed, Rivals};
use crate::cli::bench::ruling::{Evidence, Finding, Race, Recount, Ruling};
use crate::cli::bench::{render, sizing, suite};
use crate::cli::options;
use crate::cli::verdict::{Verdict, note};
use crate::model::Grids;
use crate::model::random::{Purpose, Random};
use crate::{Solver, Symbols};
use anyhow::{Result, anyhow, bail, ensure};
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
    #[command(flatten)]
    reports: Reports,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports, written whatever the verdict (a FILE of - is standard output)")]
struct Reports {
    /// The verdict and its figures, as versioned JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The same as Markdown, for a job summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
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

impl Args {
    pub fn run(self, launcher: &[OsString]) -> Result<Verdict> {
        let inputs: Vec<_> = self.files.iter().chain(&self.report).cloned().collect();
        let outputs = Outputs::open(
            Ruling::terminal,
            &[(&self.reports.json, render::json), (&self.reports.markdown, Ruling::markdown)],
            &inputs,
        )?;
        let (judged, evidence) = match (&self.baseline, &self.report) {
            (Some(baseline), _) => {
                let own = Program::ninefold(launcher, &self.shape.arguments());
                let candidate = self.candidate.as_ref().unwrap_or(&own);
                let mut race = Race {
                    baseline: baseline.name.clone(),
                    candidate: candidate.name.clone(),
                    ..Race::default()
                };
                (self.race(baseline, candidate, &mut race), Evidence::Baseline(race))
            }
            (None, Some(report)) => {
                let mut recount = Recount { report: report.display().to_string(), ..Recount::default() };
                (self.count(report, &mut recount), Evidence::Report(recount))
            }
            (None, None) => bail!("give --baseline or --report"),
        };
        let (finding, reason) =
            judged.as_ref().map_or_else(|error| (Finding::Error, error.to_string()), Clone::clone);
        outputs.write(&Ruling::new(finding, reason, self.strict, self.max_slowdown(), evidence))?;
        judged.map(|_| Verdict::failed_if(finding.fails(self.strict)))
    }

    fn max_slowdown(&self) -> f64 {
        self.max_slowdown.unwrap_or(if self.report.is_some() { 0.0 } else { 0.05 })
    }

    fn count(&self, report: &Path, recount: &mut Recount) -> Result<(Finding, String)> {
        let sets = suite::sets(&self.files, &self.shape)?;
        let named = |reason| anyhow!("{}: {reason}", report.display());
        let saved =
            fs::read(report).map_err(Into::into).and_then(|saved| Report::parse(&saved)).map_err(named)?;
        recount.counters = compare_counters(&saved, &sets, &Solver::new()).map_err(named)?;
        // The boards are the same, and nothing but the kernel decides their counters.
        if recount.counters.iter().any(|counter| counter.now != counter.saved) {
            recount.advice = Some(format!(
                "note: the boards are the same, so the ninefold that saved this report had another kernel. \
                 If you upgraded ninefold or meant the change, save the report again: {}",
                self.command_to_save(report, &saved)?
            ));
        }
        let grown = format!("counter has grown by more than {:.1}%", self.max_slowdown() * 100.0);
        Ok(if recount.counters.iter().any(|counter| counter.change > self.max_slowdown()) {
            (Finding::OverLimit, format!("a {grown}"))
        } else {
            (Finding::WithinLimit, format!("no {grown}"))
        })
    }

    fn command_to_save(&self, report: &Path, saved: &Report) -> Result<String> {
        let mut words = self.shape.arguments();
        if saved.sets.iter().all(|set| set.timings.is_empty()) {
            words.push("--counters-only".to_owned());
        }
        if saved.seed != 0 {
            words.extend(["--seed".to_owned(), saved.seed.to_string()]);
        }
        words.extend(["--json".to_owned(), report.display().to_string()]);
        words.extend(self.files.iter().map(|file| file.display().to_string()));
        Ok(format!("ninefold bench {}", shlex::try_join(words.iter().map(String::as_str))?))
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
    fn time_pairs(&self, rivals: &Rivals, limit: f64, race: &mut Race) -> Result<()> {
        let workload = self.workload(rivals)?;
        let boards = workload.key.puzzles.len();
        race.boards = Some(boards);
        note(format_args!("checking {boards} boards, then timing pairs for up to {:?}...", self.budget));
        rivals.check(&workload)?;
        let mut ratios = Ratios::default();
        let mut order = Random::new(Purpose::Shuffle, options::fresh_seed(), 0);
        let decided = |found: Estimate| found.low > limit || found.high <= limit;
        let started = Instant::now();
        let mut reported = started;
        while started.elapsed() < self.budget && !ratios.estimate().is_some_and(decided) {
            ratios.push(rivals.ratio(&workload, order.below(2) == 0)?);
            race.pairs = ratios.len();
            if reported.elapsed() >= PROGRESS_STEP {
                reported = Instant::now();
                let interval =
                    ratios.estimate().map(|found| format!(": {:.3} to {:.3}", found.low, found.high));
                let seconds = started.elapsed().as_secs();
                note(format_args!("pair {} at {seconds} s{}", ratios.len(), interval.unwrap_or_default()));
            }
        }
        race.ratio = ratios.estimate();
        Ok(())
    }

    fn race(&self, baseline: &Program, candidate: &Program, race: &mut Race) -> Result<(Finding, String)> {
        let limit = 1.0 + self.max_slowdown();
        let timeout = self.timeout.unwrap_or(self.budget.max(Duration::from_secs(10)));
        match self.time_pairs(&Rivals { baseline, candidate, timeout }, limit, race) {
            Err(failure) if failure.is::<CandidateFailed>() => {
                return Ok((Finding::CandidateFailed, failure.to_string()));
            }
            timed => timed?,
        }
        let Some(Estimate { low, high, .. }) = race.ratio else {
            bail!(
                "too few pairs to judge: {} fitted the budget, and {} are needed; raise --budget or use fewer boards",
                race.pairs,
                Ratios::FEWEST
            );
        };
        Ok(if low > limit {
            (Finding::OverLimit, format!("slower: the ratio is above {limit:.3}"))
        } else if high <= limit {
            (Finding::WithinLimit, format!("the ratio is at most {limit:.3}"))
        } else {
            (Finding::Undecided, format!("undecided: the interval still includes {limit:.3}"))
        })
    }
}
