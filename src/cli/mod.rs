//! The command line: the commands, the plumbing that they share, and the exit statuses.

mod advice;
mod arguments;
mod bench;
mod commands;
mod destination;
mod help;
mod interrupt;
mod options;
mod report;
mod selection;
mod session;
mod verdict;

use clap::{CommandFactory, Parser, error::ErrorKind};
use commands::Cli;
use std::ffi::OsString;
use verdict::{Verdict, is_closed_pipe, note};

/// Runs the command that `arguments` name, and gives its exit status. `launcher` is the command line
/// that starts this program again.
pub fn main(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::formats::parquet::is_guarding() {
            report_panic(panic)
        }
    }));
    let arguments = arguments::command_first(&Cli::command(), arguments.into_iter().collect());
    let bare = arguments.len() <= 1;
    let result = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.run(launcher),
        Err(mut usage) => {
            // Only a run that asks for help pays for laying it out.
            if usage.kind() == ErrorKind::DisplayHelp {
                usage = help::grouped(Cli::command()).try_get_matches_from(&arguments).err().unwrap_or(usage);
            }
            return usage.print().map_or(2, |()| usage.exit_code() as u8);
        }
    };
    match result {
        Ok(Verdict::AllWell) => 0,
        Ok(Verdict::Failed) => 1,
        Err(error) if bare && error.is::<session::NoInput>() => {
            help::grouped(Cli::command()).print_help().map_or(2, |()| 0)
        }
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            note(format_args!(
                "ninefold: {error}{}",
                advice::after(error.downcast_ref().and_then(crate::Error::remedy))
            ));
            2
        }
    }
}

/// The format that `--from` takes a word for.
pub fn format(word: &str) -> Result<crate::Format, crate::UnknownName> {
    let all = <crate::Format as clap::ValueEnum>::value_variants();
    crate::model::names::find("format", all, crate::Format::name, word)
}
