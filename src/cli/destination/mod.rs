//! Where results go: standard output, a device, or a file that is replaced only when they are complete.

mod compressor;
pub mod place;
mod replacement;

use crate::formats::{Format, Output};
use crate::pipeline::{Crew, widen_pipe};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, bail, ensure};
use compressor::{Compression, Compressor};
use replacement::Replacement;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{num::NonZeroUsize, sync::Arc};

/// A writer that may have a last part to write.
trait Finish: Output {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Output for File {}
impl Output for io::Stdout {}
impl Output for AutoStream<io::Stdout> {}
impl Output for Compressor<Box<dyn Finish>> {}

impl Finish for File {}
impl Finish for io::Stdout {}
impl Finish for AutoStream<io::Stdout> {}

impl Finish for Replacement {
    fn finish(self: Box<Self>) -> io::Result<()> {
        self.commit()
    }
}

impl Finish for Compressor<Box<dyn Finish>> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        Compressor::finish(*self)?.finish()
    }
}

fn compression_of(path: &Path) -> Option<Compression> {
    match extension(path).as_str() {
        "gz" => Some(Compression::Gzip),
        "zst" | "zstd" => Some(Compression::Zstd),
        _ => None,
    }
}

/// The format that a file's name asks for, under any compression.
fn format_of(path: &Path) -> Result<Option<Format>> {
    let inner = if compression_of(path).is_some() { &path.with_extension("") } else { path };
    Ok(match extension(inner).as_str() {
        "csv" => Some(Format::Csv),
        "tsv" => Some(Format::Tsv),
        "jsonl" | "ndjson" => Some(Format::Jsonl),
        "json" => Some(Format::Json),
        "parquet" | "pq" => Some(Format::Parquet),
        "npy" => Some(Format::Npy),
        "npz" => Some(Format::Npz),
        other @ ("pdf" | "xlsx" | "svg" | "arrow" | "zip" | "tar" | "xz" | "bz2") => bail!(
            "{}: ninefold does not write .{other} files; use .txt, .csv, .tsv, .jsonl, .parquet, .npy or .npz, \
             and .gz or .zst to compress",
            path.display()
        ),
        _ => None,
    })
}

pub struct Destination {
    writer: Box<dyn Finish>,
    /// The format that the file's name asks for.
    format: Option<Format>,
    compressed: bool,
    terminal: bool,
    colour: bool,
    /// What messages call it.
    name: String,
}

impl Destination {
    /// Opens `path`, or standard output, for records. Refuses one that is among the `inputs`, or whose
    /// name promises what is not written. The `crew` does any compressing.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf], crew: &Arc<Crew>) -> Result<Destination> {
        let format = path.map_or(Ok(None), format_of)?;
        let destination = Destination { format, ..Destination::at(path, inputs, crew)? };
        destination.admit(format)?;
        Ok(destination)
    }

    /// The same for a report, which has its own format whatever the file is called.
    pub fn for_report(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Destination> {
        Destination::at(path, inputs, &Crew::new(Some(NonZeroUsize::MIN))?)
    }

    fn at(path: Option<&Path>, inputs: &[PathBuf], crew: &Arc<Crew>) -> Result<Destination> {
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
        let home = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let holds_output = |input: &&PathBuf| {
            input.canonicalize().is_ok_and(|input| home.as_ref().is_some_and(|home| home.starts_with(input)))
        };
        if let Some(folder) = inputs.iter().find(holds_output) {
            bail!("{name}: the output is in {}, which is an input", folder.display());
        }
        Ok(Destination::file(path, name.clone(), crew).map_err(|error| named(&name, error))?)
    }

    fn new(writer: Box<dyn Finish>, name: String) -> Destination {
        Destination { writer, format: None, compressed: false, terminal: false, colour: false, name }
    }

    fn file(path: &Path, name: String, crew: &Arc<Crew>) -> io::Result<Destination> {
        let mut destination = if is_stream(path) {
            Destination::new(Box::new(File::options().append(true).open(path)?), name)
        } else {
            Destination::new(Box::new(Replacement::new(path)?), name)
        };
        if let Some(compression) = compression_of(path) {
            destination.writer = Box::new(Compressor::new(compression, destination.writer, crew.clone()));
            destination.compressed = true;
        }
        Ok(destination)
    }

    fn stdout(name: String) -> Destination {
        widen_pipe(&io::stdout());
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Only a terminal's bytes go through anstream, which may have to translate colours for it.
        let terminal = io::stdout().is_terminal();
        let writer: Box<dyn Finish> =
            if colour && terminal { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Destination { terminal, colour, ..Destination::new(writer, name) }
    }

    /// Refuses a format that no reader would expect under this file's compression.
    pub fn admit(&self, format: Option<Format>) -> Result<()> {
        ensure!(
            !(self.compressed && format == Some(Format::Parquet)),
            "{}: Parquet compresses itself; leave out the .gz or .zst",
            self.name
        );
        Ok(())
    }

    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    pub fn takes_colour(&self) -> bool {
        self.colour
    }

    /// Puts a complete file in its place. Without this, the old one stays.
    pub fn commit(self) -> Result<()> {
        Ok(self.writer.finish().map_err(|error| named(&self.name, error))?)
    }
}

fn named(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Output for Destination {
    fn rewritable(&self) -> Option<&File> {
        self.writer.rewritable()
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.name, error))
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

/// Whether a path is written directly, and not replaced.
fn is_stream(path: &Path) -> bool {
    // A name for an open descriptor may lead to a regular file that its owner is appending to.
    let descriptor = path.starts_with("/dev/fd") || path == "/dev/stdout" || path == "/dev/stderr";
    descriptor || fs::metadata(path).is_ok_and(|found| !found.is_file())
}
