use super::destination::Destination;
use super::options::{self, Common};
use super::{Verdict, note};
use crate::jobs::{Status, Verify};
use anyhow::{Result, ensure};
use serde_json::json;
use std::{io::Write, path::PathBuf};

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
    /// Also save the summary as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

const VERDICTS: [Status; 5] =
    [Status::Correct, Status::Incomplete, Status::ChangedClue, Status::Conflict, Status::Invalid];

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let files = &self.common.reading.files;
        ensure!(files.len() <= 2, "verify takes one file, or a file of puzzles and a file of answers");
        let mut session = self.common.open()?;
        let taken = [files.as_slice(), self.common.writing.output.as_slice()].concat();
        let saved = self.json.as_deref().map(|path| Destination::open(Some(path), &taken)).transpose()?;
        session.pipeline.read.answer_column = self.answer_column;
        session.answers = (files.len() == 2).then(|| session.inputs.pop()).flatten();
        session.reporter.leave_out_brief_summary();
        let job = Verify::default();
        let summary = session.stream(job.clone())?;
        session.finish(&summary)?;

        let (correct, cells) = (summary.count(Status::Correct), job.cell_score());
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let (accuracy, cell_accuracy) = (share(correct, summary.boards), share(cells.right, cells.blanks));
        // Rounded down, so that only a perfect score reads 100.00%.
        let percent = |share: Option<f64>| {
            share.map_or("none".into(), |share| format!("{:.2}%", (share * 1e4 + 1e-9).floor() / 100.0))
        };
        note(format_args!("accuracy: {} ({correct} of {} answers)", percent(accuracy), summary.boards));
        note(VERDICTS.map(|verdict| format!("{verdict}: {}", summary.count(verdict))).join("\n"));
        note(format_args!(
            "cell accuracy: {} ({} of {} blank cells in {} uniquely solvable puzzles)",
            percent(cell_accuracy),
            cells.right,
            cells.blanks,
            cells.puzzles
        ));
        if let Some(mut saved) = saved {
            let verdicts = VERDICTS.map(|verdict| (verdict.word().to_owned(), summary.count(verdict).into()));
            let report = json!({
                "version": 1, "answers": summary.boards, "accuracy": accuracy,
                "verdicts": serde_json::Map::from_iter(verdicts),
                "unique_puzzles": cells.puzzles, "blank_cells": cells.blanks,
                "right_cells": cells.right, "cell_accuracy": cell_accuracy,
            });
            writeln!(saved, "{report:#}")?;
            saved.commit()?;
        }
        Ok(Verdict::failed_if(accuracy.is_some_and(|accuracy| accuracy < self.min_accuracy)))
    }
}
