use crate::Format;
use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Show;
use crate::model::Status;
use anyhow::{Result, ensure};
use std::{io::Write, sync::atomic::Ordering::Relaxed};

/// Draw each board with its conflicts
#[derive(clap::Args)]
#[command(mut_arg("to", |to| to.hide(true)), after_help = "\
Examples:
  ninefold show puzzles.txt                   The grid, the digits in each unit, and any clashes
  ninefold show --solve puzzles.txt           Also the solution, and the recursive calls that it took
  ninefold show --solve --naive puzzles.txt   The calls that a textbook's solver would make")]
pub struct Args {
    /// Solve each board by plain recursion, and count the calls (at most 100000 for a board)
    #[arg(long)]
    solve: bool,
    /// With --solve, take the first blank and try its digits in order (at most 100000000 calls)
    #[arg(long, requires = "solve")]
    naive: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let mut session = self.common.open()?;
        let to = self.common.writing.to.or(session.destination.format());
        ensure!(to.is_none_or(|to| to == Format::Grid), "show draws grids; it has no other format");
        session.pipeline.to = Some(Format::Grid);
        let job = Show {
            solve: self.solve,
            naive: self.naive,
            colour: session.pipeline.colour,
            calls: Default::default(),
        };
        let summary = session.stream(job.clone())?;
        if self.solve {
            let (calls, boards) = (job.calls.load(Relaxed), summary.boards - summary.count(Status::Invalid));
            let (gap, average) =
                (if summary.boards > 0 { "\n" } else { "" }, calls as f64 / boards.max(1) as f64);
            writeln!(session.destination, "{gap}total calls: {calls}\naverage calls: {average:.1}")?;
        }
        session.finish(&summary)
    }
}
