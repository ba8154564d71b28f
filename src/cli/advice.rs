//! The options behind the library's remedies.

use crate::model::Remedy;

/// What to say after an error or a problem.
pub fn after(remedy: Option<Remedy>) -> &'static str {
    remedy.map_or("", |remedy| match remedy {
        Remedy::Column => "; choose one with --column",
        Remedy::AnswerColumn => "; choose one with --answer-column",
        Remedy::SecondInput => "; give a second file",
        Remedy::InputFormat => "; choose with --from csv, tsv or line",
        Remedy::Notes => "; add --notes",
        Remedy::WriteCsv => "; save the file as UTF-8, or use --to csv",
        Remedy::WriteJsonl => "; use --to jsonl",
        Remedy::WriteParquet => "; use --to parquet",
        Remedy::WriteFile => "; use -o FILE or --to",
        Remedy::Limit => "; --limit raises it",
        Remedy::MaxTries => "; ask for less, or raise --max-tries",
    })
}
