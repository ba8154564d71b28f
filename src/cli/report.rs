//! Standard error during a run: the progress bar, the first problems, and the summary.

use super::advice;
use super::options::Writing;
use super::verdict::note;
use crate::model::Status;
use crate::{InstructionSet, Summary};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// A run that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Reporter {
    quiet: bool,
    /// With `--stats`, the instruction set to report.
    stats: Option<InstructionSet>,
    brief_summary: bool,
    /// Whether the columns that were read are named even without `--stats`.
    pub names_columns: bool,
    started: Instant,
    problems_shown: usize,
    bar: Option<Bar>,
}

/// A progress bar that is hidden at first. Dropping it clears it.
struct Bar {
    bar: ProgressBar,
    _keep_waiting: Sender<()>,
}

impl Bar {
    fn new() -> Bar {
        let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        bar.set_style(Bar::style("{spinner} {msg}"));
        let (keep_waiting, dropped) = mpsc::channel();
        let waiting = bar.clone();
        thread::spawn(move || {
            if dropped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                waiting.set_draw_target(ProgressDrawTarget::stderr());
                waiting.enable_steady_tick(Duration::from_millis(100));
            }
        });
        Bar { bar, _keep_waiting: keep_waiting }
    }

    fn style(template: &str) -> ProgressStyle {
        ProgressStyle::with_template(template).expect("the template is valid")
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Reporter {
    /// Results that scroll past on the terminal show progress themselves, and a bar would garble them.
    pub fn new(writing: &Writing, set: InstructionSet, results_on_terminal: bool) -> Reporter {
        let (quiet, stats) = (writing.quiet, writing.stats.then_some(set));
        let bar = (!quiet && !results_on_terminal && io::stderr().is_terminal()).then(Bar::new);
        Reporter {
            quiet,
            stats,
            brief_summary: !quiet,
            names_columns: false,
            started: Instant::now(),
            problems_shown: 0,
            bar,
        }
    }

    /// For a command that prints a summary of its own.
    pub fn leave_out_brief_summary(&mut self) {
        self.brief_summary = false;
    }

    /// For a second run of the pipeline.
    pub fn start_again(&mut self) {
        self.problems_shown = 0;
        self.bar.iter().for_each(|Bar { bar, .. }| bar.unset_length());
    }

    pub fn update(&mut self, so_far: &Summary) {
        for problem in so_far.described.iter().skip(self.problems_shown).filter(|_| !self.quiet) {
            let problem = format!("{problem}{}", advice::after(problem.remedy));
            match &self.bar {
                Some(Bar { bar, .. }) => bar.suspend(|| note(problem)),
                None => note(problem),
            }
        }
        self.problems_shown = so_far.described.len();
        let Some(Bar { bar, .. }) = &self.bar else { return };
        if let (Some(total), None) = (so_far.size, bar.length()) {
            bar.set_length(total);
            bar.set_style(Bar::style("{wide_bar} {percent:>3}%  {msg}, {eta} left"));
        }
        bar.set_position(so_far.done);
        bar.set_message(format!("{} boards, {} a second", HumanCount(so_far.boards), self.rate(so_far)));
    }

    /// Ends with a summary if there were problems, or with the full one for `--stats`.
    pub fn finish(mut self, summary: &Summary) {
        self.bar = None;
        let counts = Status::ALL.iter().copied().filter(|&status| summary.count(status) > 0);
        let outcomes: Vec<_> = counts.map(|status| format!("{} {status}", summary.count(status))).collect();
        let outcomes = if outcomes.is_empty() { "none".to_owned() } else { outcomes.join(", ") };
        let unlisted = summary.problems - summary.described.len() as u64;
        if unlisted > 0 && !self.quiet {
            note(format_args!("... and {unlisted} more"));
        }
        for name in summary.skipped.iter().filter(|_| !self.quiet) {
            note(format_args!("{name}: skipped, since it has no board"));
        }
        if summary.unproven > 0 && !self.quiet {
            let count = summary.unproven;
            note(format_args!(
                "{count} of the puzzles may not be minimal: a search gave up, so its clue was kept"
            ));
        }
        if self.stats.is_some() || self.names_columns {
            summary.columns.iter().for_each(|(what, name)| note(format_args!("column of {what}: {name:?}")));
        }
        if let Some(set) = self.stats {
            note(format_args!("boards: {}\noutcomes: {outcomes}", summary.boards));
            note(format_args!("guesses: {}\nsweeps: {}", summary.work.guesses, summary.work.sweeps));
            note(format_args!("time: {:.3} s", self.started.elapsed().as_secs_f64()));
            note(format_args!("rate: {} boards/s", self.rate(summary).0));
            note(format_args!("instruction set: {set}"));
        } else if summary.problems > 0 && self.brief_summary {
            let plural = if summary.boards == 1 { "" } else { "s" };
            note(format_args!("{} board{plural}: {outcomes}", summary.boards));
        }
    }

    fn rate(&self, summary: &Summary) -> HumanCount {
        HumanCount((summary.boards as f64 / self.started.elapsed().as_secs_f64()) as u64)
    }
}
