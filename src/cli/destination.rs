//! Where results go: standard output, a device, or a file that is replaced only when they are complete.

use super::replacement::Replacement;
use crate::Format;
use crate::pipeline::widen_pipe;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, bail};
use flate2::write::GzEncoder;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// A writer that may have a last part to write.
trait Finish: Write + Send {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Finish for File {}
impl Finish for io::Stdout {}
impl Finish for AutoStream<io::Stdout> {}

impl Finish for GzEncoder<File> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        GzEncoder::finish(*self).map(drop)
    }
}

impl Finish for zstd::Encoder<'static, File> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        zstd::Encoder::finish(*self).map(drop)
    }
}

pub struct Destination {
    writer: Box<dyn Finish>,
    /// The format that the file's name asks for.
    format: Option<Format>,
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
        let (file, replacement) = open_file(path).map_err(|error| named(&name, error))?;
        // Solving outruns compression, so the quickest useful levels are used.
        let (writer, stem): (Box<dyn Finish>, _) = match extension(path).as_str() {
            "gz" => (Box::new(GzEncoder::new(file, flate2::Compression::new(2))), path.with_extension("")),
            "zst" | "zstd" => {
                let mut encoder = zstd::Encoder::new(file, 1)?;
                encoder.include_checksum(true)?;
                (Box::new(encoder), path.with_extension(""))
            }
            _ => (Box::new(file), path.to_owned()),
        };
        let format = match extension(&stem).as_str() {
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "jsonl" | "ndjson" | "json" => Some(Format::Jsonl),
            "parquet" | "pq" => Some(Format::Parquet),
            _ => None,
        };
        Ok(Destination { writer, format, terminal: false, colour: false, name, replacement })
    }

    fn stdout(name: String) -> Destination {
        widen_pipe(&io::stdout());
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Only a terminal's bytes go through anstream, which may have to translate colours for it.
        let terminal = io::stdout().is_terminal();
        let writer: Box<dyn Finish> =
            if colour && terminal { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Destination { writer, format: None, terminal, colour, name, replacement: None }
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
        let done = self.writer.finish().and_then(|()| self.replacement.map_or(Ok(()), Replacement::commit));
        Ok(done.map_err(|error| named(&self.name, error))?)
    }
}

fn named(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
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

fn open_file(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    // A name for an open descriptor may lead to a regular file that its owner is appending to.
    let descriptor = path.starts_with("/dev/fd") || path == "/dev/stdout" || path == "/dev/stderr";
    if descriptor || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let replacement = Replacement::new(path)?;
    Ok((replacement.file().try_clone()?, Some(replacement)))
}
