//! The options behind the library's remedies.

use crate::model::Remedy;

/// What to say after an error or a problem.
pub fn after(remedy: Option<Remedy>) -> String {
    let Some(remedy) = remedy else { return String::new() };
    String::from(match remedy {
        Remedy::Boxes(size) => {
            return format!("; with --box {}x{} it has no clash", size.box_rows(), size.box_columns());
        }
        Remedy::Offset(offset) => return format!("; --offset {offset} would fit"),
        Remedy::Size => "; choose with --size",
        Remedy::Symbols => "; choose with --symbols",
        Remedy::MaxGuesses => "; --max-guesses allows more",
        Remedy::Column => "; choose one with --column",
        Remedy::AnswerColumn => "; choose one with --answer-column",
        Remedy::SecondInput => "; give a second file",
        Remedy::InputFormat => "; choose with --from csv, tsv or line",
        Remedy::FreeText => "; --from text takes the puzzles out of free text",
        Remedy::Notes => "; add --notes",
        Remedy::WriteCsv => "; save the file as UTF-8, or use --to csv",
        Remedy::WriteJsonl => "; use --to jsonl",
        Remedy::WriteParquet => "; use --to parquet",
        Remedy::WriteNpz => "; use --to npz",
        Remedy::WriteFile => "; use -o FILE or --to",
        Remedy::Limit => "; --limit raises it",
        Remedy::MaxTries => "; ask for less, or raise --max-tries",
    })
}
