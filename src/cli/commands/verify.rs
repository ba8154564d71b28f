use crate::cli::destination::{Destination, place};
use crate::cli::options::{self, Common};
use crate::cli::verdict::{Verdict, note, unless_closed_pipe};
use crate::jobs::{Score, Verify};
use crate::model::Status;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Grade answers against the rules and the clues
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.num_args(0..=2).help("One file with puzzles and answers, or PUZZLES and ANSWERS")))]
#[command(after_help = "\
Examples:
  ninefold verify puzzles.txt answers.txt
  ninefold verify run.jsonl --answer-column prediction --min-accuracy 90% --json score.json
  ninefold verify run.jsonl --answer-column prediction --by grade

Each answer is correct, incomplete, changed-clue, conflict or invalid: the last that applies.")]
pub struct Args {
    /// The column that holds the answers, by name or by number from 1
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<String>,
    /// Also give the summary for each value of this column of the puzzles' table
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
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
        let mut job = Verify::default();
        job.by = self.by.clone();
        let summary = session.stream(job.clone())?;
        let (total, groups) = (job.score(), job.scores_by_value());
        if let (Some(column), [(only, _)]) = (&self.by, &groups[..]) {
            ensure!(!only.is_empty(), "--by {column:?}: no row has a value there");
        }
        session.finish(&summary)?;

        let wrong = total.answers() - total.count(Status::Correct);
        let other_problems = summary.problems.saturating_sub(wrong);
        let results = Results { total, other_problems, by: self.by.as_deref(), groups };
        results.report();
        if let Some(saved) = saved {
            // Where names ignore case, two of them only show as one file once it exists.
            self.keep_outputs_apart()?;
            unless_closed_pipe(results.save(saved))?;
        }
        let accurate = accuracy(&total).is_some_and(|accuracy| accuracy >= self.min_accuracy);
        Ok(Verdict::failed_if(!accurate || other_problems > 0))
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
struct Results<'a> {
    total: Score,
    /// The problems that are no answer's verdict, such as text that was not read. The accuracy leaves
    /// them out, so no `--min-accuracy` excuses them.
    other_problems: u64,
    by: Option<&'a str>,
    /// The score for each value of that column.
    groups: Vec<(String, Score)>,
}

impl Results<'_> {
    fn report(&self) {
        let total = &self.total;
        let correct = total.count(Status::Correct);
        note(format_args!(
            "accuracy: {} ({correct} of {} answers)",
            percent(accuracy(total)),
            total.answers()
        ));
        note(VERDICTS.map(|verdict| format!("{verdict}: {}", total.count(verdict))).join("\n"));
        note(format_args!(
            "cell accuracy: {} ({} of {} blank cells in {} uniquely solvable puzzles)",
            percent(cell_accuracy(total)),
            total.cells.right,
            total.cells.blanks,
            total.cells.puzzles
        ));
        if let Some(column) = self.by {
            note(format_args!("by {column:?}:"));
            self.groups.iter().for_each(|(value, score)| note(group_line(value, score)));
        }
        if total.answers() == 0 {
            note("there are no answers to verify");
        }
        if self.other_problems > 0 {
            note(format_args!("other problems in the input: {}", self.other_problems));
        }
    }

    fn save(&self, mut file: Destination) -> Result<()> {
        let mut report = with_score(json!({ "version": 1 }), &self.total);
        report["other_problems"] = self.other_problems.into();
        if let Some(column) = self.by {
            let group = |(value, score): &(String, Score)| {
                with_score(json!({ "value": (!value.is_empty()).then_some(value) }), score)
            };
            report["by"] =
                json!({ "column": column, "groups": Vec::from_iter(self.groups.iter().map(group)) });
        }
        writeln!(file, "{report:#}")?;
        file.commit()
    }
}

fn group_line(value: &str, score: &Score) -> String {
    // Quoted and escaped, so that a value cannot drive the terminal or pass for another line.
    let value = if value.is_empty() { "no value".into() } else { format!("{value:?}") };
    let wrong: Vec<_> =
        VERDICTS[1..].iter().map(|&verdict| format!("{verdict} {}", score.count(verdict))).collect();
    format!(
        "  {value}: accuracy {} ({} of {}), {}, cell accuracy {}",
        percent(accuracy(score)),
        score.count(Status::Correct),
        score.answers(),
        wrong.join(", "),
        percent(cell_accuracy(score))
    )
}

/// Adds a score's figures to a JSON object.
fn with_score(mut object: Value, score: &Score) -> Value {
    object["answers"] = score.answers().into();
    object["accuracy"] = accuracy(score).into();
    object["verdicts"] = VERDICTS.iter().map(|&verdict| (verdict.word(), score.count(verdict))).collect();
    object["unique_puzzles"] = score.cells.puzzles.into();
    object["blank_cells"] = score.cells.blanks.into();
    object["right_cells"] = score.cells.right.into();
    object["cell_accuracy"] = cell_accuracy(score).into();
    object
}

fn accuracy(score: &Score) -> Option<f64> {
    share(score.count(Status::Correct), score.answers())
}

fn cell_accuracy(score: &Score) -> Option<f64> {
    share(score.cells.right, score.cells.blanks)
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Rounded down, so that only a perfect score reads 100.00%.
fn percent(share: Option<f64>) -> String {
    share.map_or("none".into(), |share| format!("{:.2}%", (share * 1e4 + 1e-9).floor() / 100.0))
}
