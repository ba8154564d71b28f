use crate::Summary;
use crate::cli::destination::{Destination, place};
use crate::cli::options::{self, Common};
use crate::cli::verdict::{Verdict, note, unless_closed_pipe};
use crate::jobs::{CellScore, Verify};
use crate::model::Status;
use anyhow::{Result, ensure};
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Grade answers against the rules and the clues
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.num_args(0..=2).help("One file with puzzles and answers, or PUZZLES and ANSWERS")))]
#[command(after_help = "\
Examples:
  ninefold verify puzzles.txt answers.txt
  ninefold verify run.jsonl --answer-column prediction --min-accuracy 90% --json score.json

Each answer is correct, incomplete, changed-clue, conflict or invalid: the last that applies.")]
pub struct Args {
    /// The column that holds the answers, by name or by number from 1
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<String>,
    /// The status is 1 if a smaller share of the answers is correct
    #[arg(long, value_name = "SHARE", default_value = "100%", value_parser = options::share)]
    min_accuracy: f64,
    /// Also save the summary as JSON, apart from the verdicts; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

const VERDICTS: [Status; 5] =
    [Status::Correct, Status::Incomplete, Status::ChangedClue, Status::Conflict, Status::Invalid];

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let files = self.common.reading.sources();
        ensure!(files.len() <= 2, "verify takes one file, or a file of puzzles and a file of answers");
        self.keep_outputs_apart()?;
        let mut session = self.common.open()?;
        let saved =
            self.json.as_deref().map(|path| Destination::for_report(Some(path), &files)).transpose()?;
        session.pipeline.read.answer_column = self.answer_column.clone();
        session.answers = (files.len() == 2).then(|| session.inputs.pop()).flatten();
        session.outlasts_reader = true;
        session.reporter.leave_out_brief_summary();
        session.reporter.names_columns = true;
        let job = Verify::default();
        let summary = session.stream(job.clone())?;
        session.finish(&summary)?;

        let score = Score { summary, cells: job.cell_score() };
        score.report();
        if let Some(saved) = saved {
            // Where names ignore case, two of them only show as one file once it exists.
            self.keep_outputs_apart()?;
            unless_closed_pipe(score.save(saved))?;
        }
        let accurate = score.accuracy().is_some_and(|accuracy| accuracy >= self.min_accuracy);
        Ok(Verdict::failed_if(!accurate || score.other_problems() > 0))
    }

    fn keep_outputs_apart(&self) -> Result<()> {
        let Some(json) = &self.json else { return Ok(()) };
        let verdicts = self.common.writing.output.as_deref().unwrap_or(Path::new("-"));
        ensure!(
            !place::collide(json, verdicts),
            "--json {}: the verdicts go there too; send them elsewhere with -o",
            json.display()
        );
        Ok(())
    }
}

/// How a run's answers did.
struct Score {
    summary: Summary,
    cells: CellScore,
}

impl Score {
    fn accuracy(&self) -> Option<f64> {
        share(self.summary.count(Status::Correct), self.summary.boards)
    }

    fn cell_accuracy(&self) -> Option<f64> {
        share(self.cells.right, self.cells.blanks)
    }

    /// The problems that are no answer's verdict, such as text that was not read. The accuracy leaves
    /// them out, so no `--min-accuracy` excuses them.
    fn other_problems(&self) -> u64 {
        let wrong = self.summary.boards - self.summary.count(Status::Correct);
        self.summary.problems.saturating_sub(wrong)
    }

    fn report(&self) {
        let Score { summary, cells } = self;
        let correct = summary.count(Status::Correct);
        note(format_args!(
            "accuracy: {} ({correct} of {} answers)",
            percent(self.accuracy()),
            summary.boards
        ));
        note(VERDICTS.map(|verdict| format!("{verdict}: {}", summary.count(verdict))).join("\n"));
        note(format_args!(
            "cell accuracy: {} ({} of {} blank cells in {} uniquely solvable puzzles)",
            percent(self.cell_accuracy()),
            cells.right,
            cells.blanks,
            cells.puzzles
        ));
        if summary.boards == 0 {
            note("there are no answers to verify");
        }
        if self.other_problems() > 0 {
            note(format_args!("other problems in the input: {}", self.other_problems()));
        }
    }

    fn save(&self, mut file: Destination) -> Result<()> {
        let Score { summary, cells } = self;
        let verdicts = VERDICTS.map(|verdict| (verdict.word().to_owned(), summary.count(verdict).into()));
        let report = json!({
            "version": 1, "answers": summary.boards, "accuracy": self.accuracy(),
            "verdicts": serde_json::Map::from_iter(verdicts), "other_problems": self.other_problems(),
            "unique_puzzles": cells.puzzles, "blank_cells": cells.blanks,
            "right_cells": cells.right, "cell_accuracy": self.cell_accuracy(),
        });
        writeln!(file, "{report:#}")?;
        file.commit()
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Rounded down, so that only a perfect score reads 100.00%.
fn percent(share: Option<f64>) -> String {
    share.map_or("none".into(), |share| format!("{:.2}%", (share * 1e4 + 1e-9).floor() / 100.0))
}
