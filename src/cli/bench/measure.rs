//! Times one set. Everything that is compared takes turns, so that a noisy moment falls on all alike.

use super::check::Key;
use super::process::{Program, Workload};
use super::report::{Goal, Latency, Rate, Scope, Timing};
use super::suite::Set;
use crate::jobs::Solve;
use crate::jobs::memory::thread_pool;
use crate::model::GridView;
use crate::{Input, Pipeline, ReadOptions, Solver};
use anyhow::{Result, anyhow};
use rayon::ThreadPool;
use std::time::{Duration, Instant};
use std::{hint::black_box, io, num::NonZeroUsize};

/// About how long a run lasts: in this process, and for a slow solver's whole process.
const RUN_SECONDS: f64 = 0.04;
const PROCESS_SECONDS: f64 = 2.0;
const MOST_BOARDS: usize = 2_000_000;
/// The boards of the trial that sizes a run.
const TRIAL_BOARDS: usize = 256;

pub struct Plan {
    pub seed: u64,
    pub runs: usize,
    /// By default, as many as make a run long enough to time.
    pub boards: Option<usize>,
    /// The first is timed end to end too.
    pub solvers: Vec<Solver>,
    pub threads: Vec<NonZeroUsize>,
    /// This program and others, or none.
    pub programs: Vec<Program>,
    pub timeout: Duration,
}

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

/// A row of the report, and how to run it: the first time, to check its answers; then for its time.
struct Entrant<'a> {
    timing: Timing,
    run: Box<dyn Fn(bool) -> Result<f64> + 'a>,
}

impl Plan {
    fn workload(&self, set: &Set, boards: usize) -> Result<Workload> {
        Workload::new(Key::new(set.isomorphs(boards, self.seed), set.symbols, set.solutions)?, None)
    }

    /// As many boards as would take `target` seconds, going by a trial.
    fn size(&self, set: &Set, trial: f64, target: f64) -> usize {
        let tried = set.like(TRIAL_BOARDS);
        self.boards.unwrap_or(((tried as f64 * target / trial) as usize).clamp(tried, set.like(MOST_BOARDS)))
    }

    pub fn timings(&self, set: &Set) -> Result<Vec<Timing>> {
        let one_thread = thread_pool(Some(NonZeroUsize::MIN))?;
        let trial = set.isomorphs(set.like(TRIAL_BOARDS), self.seed);
        let trial =
            one_thread.install(|| [(); 2].map(|()| seconds(|| self.solvers[0].search_grids(&trial, 2)).0)[1]);
        let most_threads = self.threads.iter().max().map_or(1, |threads| threads.get());
        let workload = self.workload(set, self.size(set, trial, RUN_SECONDS * most_threads as f64))?;
        let mut entrants = Vec::new();
        for goal in Goal::BOTH {
            entrants
                .extend(self.solvers.iter().map(|solver| kernel(solver, &one_thread, goal, &workload.key)));
            entrants.extend(
                self.threads.iter().map(|&threads| end_to_end(&self.solvers[0], threads, goal, &workload)),
            );
        }
        let mut timings = self.race(entrants);
        if !self.programs.is_empty() {
            timings.extend(self.processes(set, trial)?);
        }
        Ok(timings)
    }

    fn processes(&self, set: &Set, own_trial: f64) -> Result<Vec<Timing>> {
        // A second, shorter trial takes start-up out of the estimate.
        let (trial, start_up) =
            (self.workload(set, set.like(TRIAL_BOARDS) * 2)?, self.workload(set, set.like(TRIAL_BOARDS))?);
        let trials: Vec<_> = self
            .programs
            .iter()
            .map(|program| {
                let long = trial.check(program, self.timeout)?;
                Ok(long.saturating_sub(start_up.time(program, self.timeout)?).max(long / 50).as_secs_f64())
            })
            .collect::<Vec<Result<f64, String>>>();
        // All share one file, on which this program's start-up no longer counts. One that would take many
        // seconds over that gets fewer of the same set.
        let common = self.workload(set, self.size(set, own_trial, PROCESS_SECONDS / 10.0))?;
        let shorter = |trial: &Result<f64, String>| {
            let boards = self.size(set, *trial.as_ref().ok()?, PROCESS_SECONDS);
            (boards * 3 < common.key.puzzles.len()).then(|| self.workload(set, boards))
        };
        let shorter = trials
            .iter()
            .enumerate()
            .map(|(index, trial)| if index == 0 { Ok(None) } else { shorter(trial).transpose() })
            .collect::<Result<Vec<_>>>()?;
        let entrants = self.programs.iter().zip(trials).enumerate().map(|(index, (program, trial))| {
            let workload = shorter[index].as_ref().unwrap_or(&common);
            let mut timing =
                timing(Scope::Process, Goal::First, &self.solvers[0], self.threads[0], &workload.key);
            if index > 0 {
                timing =
                    Timing { solver: program.name.clone(), instruction_set: None, threads: None, ..timing };
            }
            let run = move |check| {
                let run = if check { Workload::check } else { Workload::time };
                let time = trial.clone().and_then(|_| run(workload, program, self.timeout));
                time.map(|time| time.as_secs_f64()).map_err(|failure| anyhow!(failure))
            };
            Entrant { timing, run: Box::new(run) }
        });
        Ok(self.race(entrants.collect()))
    }

    fn race(&self, entrants: Vec<Entrant>) -> Vec<Timing> {
        let mut times: Vec<Result<Vec<f64>>> =
            entrants.iter().map(|entrant| (entrant.run)(true).map(|_| Vec::new())).collect();
        for _ in 0..self.runs {
            for (entrant, times) in entrants.iter().zip(&mut times) {
                if let Ok(so_far) = times
                    && let Err(failure) = (entrant.run)(false).map(|time| so_far.push(time))
                {
                    *times = Err(failure);
                }
            }
        }
        let finish = |(Entrant { timing, .. }, times): (Entrant, Result<Vec<f64>>)| match times {
            Ok(mut times) => {
                Timing { boards_per_second: Some(Rate::of(timing.boards, &mut times)), ..timing }
            }
            Err(failure) => Timing { failure: Some(failure.to_string()), ..timing },
        };
        entrants.into_iter().zip(times).map(finish).collect()
    }

    /// The time to solve one board alone through the library.
    pub fn latency(&self, set: &Set) -> Result<Latency> {
        let sample = set.isomorphs(self.boards.unwrap_or(set.like(5000)), self.seed);
        let key = Key::new(sample, set.symbols, set.solutions)?;
        let time = |(row, puzzle): (usize, GridView)| {
            let puzzle = puzzle.to_owned();
            let (time, outcome) = seconds(|| self.solvers[0].search_any(&puzzle, 1));
            key.check(row, outcome.count, outcome.solution().unwrap_or(&puzzle).view(), 1).map(|()| time)
        };
        let pass = || key.puzzles.iter().enumerate().map(time).collect::<Result<Vec<f64>>>();
        let mut times = pass().and_then(|_warming| pass())?;
        times.sort_by(f64::total_cmp);
        let at = |percent: usize| times[(times.len() - 1) * percent / 100] * 1e6;
        Ok(Latency { p50: at(50), p90: at(90), p99: at(99), max: at(100) })
    }
}

fn timing(scope: Scope, goal: Goal, solver: &Solver, threads: NonZeroUsize, key: &Key) -> Timing {
    Timing {
        solver: "ninefold".into(),
        scope,
        goal,
        instruction_set: Some(solver.instruction_set().to_string()),
        threads: Some(threads.get()),
        boards: key.puzzles.len(),
        boards_per_second: None,
        failure: None,
    }
}

/// The kernel alone, on one thread, in batches of the pipeline's size.
fn kernel<'a>(solver: &'a Solver, one_thread: &'a ThreadPool, goal: Goal, key: &'a Key) -> Entrant<'a> {
    const BATCH: usize = 3200;
    let firsts = (0..key.puzzles.len()).step_by(BATCH);
    let run = move |check| {
        let mut total = 0.0;
        for first in firsts.clone() {
            let batch = key.puzzles.pick(first..key.puzzles.len().min(first + BATCH));
            let (time, findings) = seconds(|| solver.search_grids(&batch, goal.limit()));
            if check {
                key.check_findings(first, &findings, goal.limit())?;
            }
            total += time;
        }
        Ok(total)
    };
    let run = move |check| one_thread.install(|| run(check));
    Entrant { timing: timing(Scope::Kernel, goal, solver, NonZeroUsize::MIN, key), run: Box::new(run) }
}

/// From a mapped file to formatted lines, which are then discarded.
fn end_to_end<'a>(solver: &Solver, threads: NonZeroUsize, goal: Goal, workload: &'a Workload) -> Entrant<'a> {
    let read = ReadOptions { size: Some(workload.key.puzzles.size()), ..ReadOptions::default() };
    let read = ReadOptions { symbols: Some(workload.key.symbols), ..read };
    let pipeline = Pipeline { solver: solver.clone(), threads: Some(threads), read, ..Pipeline::default() };
    let run = move |check| {
        let (job, inputs, mut output) =
            (Solve { unique: goal == Goal::Unique }, vec![Input::path(&workload.file)], Vec::new());
        if check {
            pipeline.run(job, inputs, &mut output, |_| {})?;
            return workload.key.check_output(&output).map(|()| 0.0).map_err(|failure| anyhow!(failure));
        }
        let (time, summary) = seconds(|| pipeline.run(job, inputs, io::sink(), |_| {}));
        Ok(summary.map(|_| time)?)
    };
    Entrant { timing: timing(Scope::EndToEnd, goal, solver, threads, &workload.key), run: Box::new(run) }
}
