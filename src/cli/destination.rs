//! Where results go: standard output, a device, or a file that is replaced only when they are complete.

use super::replacement::Replacement;
use crate::pipeline::widen_pipe;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, anyhow, bail};
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

pub struct Destination {
    writer: Box<dyn Write + Send>,
    terminal: bool,
    colour: bool,
    /// What messages call it.
    name: String,
    replacement: Option<Replacement>,
}

impl Destination {
    /// Opens `path`, or standard output. Refuses one that is among the `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Destination> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        if let Some(output) = regular_file(path, Handle::stdout) {
            let input = |path: &PathBuf| {
                regular_file(Some(path.as_path()).filter(|path| *path != "-"), Handle::stdin)
            };
            if inputs.iter().filter_map(input).any(|input| input == output) {
                bail!("{name}: the output is also an input");
            }
        }
        let Some(path) = path else { return Ok(Destination::stdout(name)) };
        let (file, replacement) = open_file(path).map_err(|error| anyhow!("{name}: {error}"))?;
        Ok(Destination { terminal: false, colour: false, writer: Box::new(file), name, replacement })
    }

    fn stdout(name: String) -> Destination {
        widen_pipe(&io::stdout());
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let writer: Box<dyn Write + Send> =
            if colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Destination { writer, terminal: io::stdout().is_terminal(), colour, name, replacement: None }
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    pub fn takes_colour(&self) -> bool {
        self.colour
    }

    /// Puts a complete file in its place. Without this, the old one stays.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        drop(self.writer);
        self.replacement
            .map_or(Ok(()), Replacement::commit)
            .map_err(|error| anyhow!("{}: {error}", self.name))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.name))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

/// The identity of the regular file at `path` or, without one, behind a standard stream. A FIFO is
/// not opened, since that would wait for its other end.
fn regular_file(path: Option<&Path>, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    match path {
        Some(path) => path.is_file().then(|| Handle::from_path(path))?.ok(),
        None => {
            standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
        }
    }
}

fn open_file(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    // A name for an open descriptor may lead to a regular file that its owner is appending to.
    let descriptor = path.starts_with("/dev/fd") || path == "/dev/stdout" || path == "/dev/stderr";
    if descriptor || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let replacement = Replacement::new(path)?;
    Ok((replacement.file().try_clone()?, Some(replacement)))
}
