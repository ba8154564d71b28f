//! Shell completions and man pages, both made from the same definitions as the help.

use super::Cli;
use crate::cli::verdict::Verdict;
use anyhow::{Result, anyhow};
use clap::CommandFactory;
use std::io::{self, Write};
use std::{fs, path::PathBuf};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ninefold completions bash > ~/.local/share/bash-completion/completions/ninefold"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Verdict> {
        // Into memory first, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ninefold", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Verdict::AllWell)
    }
}

/// Print the man page, or save one for every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold man ~/.local/share/man/man1")]
pub struct Man {
    /// Where to save the pages
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Verdict> {
        match &self.folder {
            None => clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?,
            Some(folder) => fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
                .map_err(|error| anyhow!("{}: {error}", folder.display()))?,
        }
        Ok(Verdict::AllWell)
    }
}
