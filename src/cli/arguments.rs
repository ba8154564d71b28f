//! Lets options come before the command's name.
//!
//! Since `solve` needs no name, clap takes every word after an option for one of its files.

use clap::{Arg, Command};
use std::ffi::OsString;

/// Moves a command's name to the front, if only options and their values come before it.
pub fn command_first(program: &Command, mut arguments: Vec<OsString>) -> Vec<OsString> {
    let named = program.get_subcommands().filter_map(|command| {
        let options: Vec<&Arg> = command.get_arguments().chain(program.get_arguments()).collect();
        first_operand(&options, &arguments).filter(|&at| arguments[at] == command.get_name())
    });
    if let Some(at) = named.min() {
        arguments[1..=at].rotate_right(1);
    }
    arguments
}

/// The place of the first word that is neither an option nor an option's value.
fn first_operand(options: &[&Arg], arguments: &[OsString]) -> Option<usize> {
    let mut at = 1;
    loop {
        let word = arguments.get(at)?.to_string_lossy();
        if !word.starts_with('-') || word == "-" || word == "--" {
            return Some(at);
        }
        at += if value_follows(options, &word) { 2 } else { 1 };
    }
}

/// Whether the next word is this one's value: so for `--threads` and `-qj`, but not `--threads=2` or `-j2`.
fn value_follows(options: &[&Arg], word: &str) -> bool {
    let takes_value = |is_it: &dyn Fn(&Arg) -> bool| {
        options.iter().find(|option| is_it(option)).is_some_and(|option| option.get_action().takes_values())
    };
    if let Some(long) = word.strip_prefix("--") {
        return takes_value(&|option| option.get_long() == Some(long));
    }
    let mut letters = word.chars().skip(1);
    letters.any(|letter| takes_value(&|option| option.get_short() == Some(letter)))
        && letters.next().is_none()
}
