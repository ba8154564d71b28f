use crate::cli::bench::measure::Plan;
use crate::cli::bench::outputs::Outputs;
use crate::cli::bench::process::Program;
use crate::cli::bench::report::{self, Counters, Report, SetReport};
use crate::cli::bench::score::Scores;
use crate::cli::bench::{chart, names, render, suite};
use crate::cli::options::{self, Machine};
use crate::cli::verdict::{Verdict, note};
use crate::{InstructionSet, Solver};
use anyhow::{Result, ensure};
use clap::value_parser;
use std::io::{self, IsTerminal};
use std::{ffi::OsString, iter, num::NonZeroUsize, path::PathBuf, time::Duration};

/// Measure and score throughput, alone or beside other solvers
#[derive(clap::Args)]
#[command(mut_arg("threads", |threads| threads.help("The number of workers end to end [default: 1]")))]
#[command(after_help = "\
Examples:
  ninefold bench                                    The built-in suite, in about ten seconds
  ninefold bench --each-simd --scaling --latency hard.txt
  ninefold bench --against 'qqwing --solve --one-line' --svg chart.svg
  ninefold bench --counters-only --json saved.json  For ninefold gate --report")]
pub struct Args {
    /// Files of boards, each a set of its own [default: the built-in suite]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also time another solver: {} is the puzzles' file and {out} its answers' (else standard input and output)
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    against: Vec<Program>,
    /// What reports call each --against, in order
    #[arg(long)]
    name: Vec<String>,
    /// Also time the kernel on every other instruction set of this CPU
    #[arg(long)]
    each_simd: bool,
    /// Time 1, 2, 4... threads, up to -j or the number of cores
    #[arg(long)]
    scaling: bool,
    /// Also time single boards, and give percentiles
    #[arg(long)]
    latency: bool,
    /// Count guesses and sweeps, and time nothing
    #[arg(long, conflicts_with_all = ["against", "each_simd", "scaling", "latency"])]
    counters_only: bool,
    /// The timed runs of everything, after one that warms up and checks answers
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// The boards in a run [default: enough to time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    boards: Option<u32>,
    /// Chooses the isomorphs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How long another solver may take for one run
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = options::seconds)]
    timeout: Duration,
    #[command(flatten)]
    shape: options::Shape,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    machine: Machine,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (a FILE of - is standard output, in place of the table)")]
struct Reports {
    /// Everything, as versioned JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The tables and scores, as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// A bar chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// For github-action-benchmark's customBiggerIsBetter
    #[arg(long, value_name = "FILE")]
    github_benchmark: Option<PathBuf>,
    /// For Bencher's json_v0 adapter
    #[arg(long, value_name = "FILE")]
    bencher: Option<PathBuf>,
}

impl Reports {
    fn open(&self, inputs: &[PathBuf]) -> Result<Outputs<Report>> {
        Outputs::open(
            render::terminal,
            &[
                (&self.json, render::json),
                (&self.markdown, render::markdown),
                (&self.svg, chart::svg),
                (&self.github_benchmark, render::github_benchmark),
                (&self.bencher, render::bencher),
            ],
            inputs,
        )
    }
}

impl Args {
    pub fn run(self, launcher: &[OsString]) -> Result<Verdict> {
        let (outputs, plan) = (self.reports.open(&self.files)?, self.plan(launcher)?);
        let solver = &plan.solvers[0];
        let measure = |set: &suite::Set| {
            if io::stderr().is_terminal() && !self.counters_only {
                note(format_args!("timing {}...", set.name));
            }
            Ok(SetReport {
                name: set.name.clone(),
                counters: Counters::of(set, self.seed, solver),
                timings: if self.counters_only { Vec::new() } else { plan.timings(set)? },
                latency_us: self.latency.then(|| plan.latency(set)).transpose()?,
            })
        };
        let sets = suite::sets(&self.files, &self.shape)?.iter().map(measure).collect::<Result<Vec<_>>>()?;
        let report = Report {
            version: report::VERSION,
            ninefold: env!("CARGO_PKG_VERSION").into(),
            seed: self.seed,
            machine: (!self.counters_only).then(|| report::Machine::this(solver)),
            scores: Scores::of(&sets, plan.boards),
            sets,
        };
        outputs.write(&report)?;
        Ok(Verdict::failed_if(
            report.sets.iter().flat_map(|set| &set.timings).any(|timing| timing.failure.is_some()),
        ))
    }

    fn plan(&self, launcher: &[OsString]) -> Result<Plan> {
        ensure!(self.name.len() <= self.against.len(), "each --name needs an --against");
        let solver = self.machine.solver()?;
        let set = solver.instruction_set();
        let others =
            InstructionSet::available().filter(|&other| self.each_simd && other != set).flat_map(Solver::on);
        let threads = if self.scaling {
            let most = self.machine.threads.map_or_else(std::thread::available_parallelism, Ok)?;
            (0..)
                .map_while(|power| NonZeroUsize::new(1 << power).filter(|&threads| threads < most))
                .chain([most])
                .collect()
        } else {
            vec![self.machine.threads.unwrap_or(NonZeroUsize::MIN)]
        };
        let mut programs = self.against.clone();
        programs.iter_mut().zip(&self.name).for_each(|(program, name)| program.name.clone_from(name));
        if !programs.is_empty() {
            let mut arguments = self.shape.arguments();
            arguments.extend(["-j", &threads[0].to_string(), "--simd", set.name()].map(String::from));
            programs.insert(0, Program::ninefold(launcher, &arguments));
        }
        let names = names::numbered(programs.iter().map(|program| program.name.clone()).collect());
        programs.iter_mut().zip(names).for_each(|(program, name)| program.name = name);
        let (solvers, boards) =
            (iter::once(solver).chain(others).collect(), self.boards.map(|boards| boards as usize));
        Ok(Plan {
            seed: self.seed,
            runs: self.runs as usize,
            boards,
            solvers,
            threads,
            programs,
            timeout: self.timeout,
        })
    }
}
