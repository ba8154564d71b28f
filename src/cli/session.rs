//! One run of the pipeline, from the open output to the closing summary.

use super::destination::Destination;
use super::options::{Common, Machine, Writing, input};
use super::report::Reporter;
use super::verdict::{Verdict, unless_closed_pipe};
use crate::formats::Output;
use crate::jobs::Job;
use crate::pipeline::Crew;
use crate::{Format, Input, Pipeline, ReadOptions, Summary};
use anyhow::{Result, ensure};
use std::io::{self, IsTerminal, Write};
use std::{mem, path::PathBuf, sync::Arc};

/// There was no file, and standard input is a terminal.
#[derive(Debug, thiserror::Error)]
#[error("no input: name a FILE, or - to read the terminal")]
pub struct NoInput;

impl Common {
    /// Runs a job. Any problem is a failure.
    pub fn run(&self, job: impl Job) -> Result<Verdict> {
        self.open()?.run(job)
    }

    /// Checks the options and opens the output.
    pub fn open(&self) -> Result<Session> {
        self.open_beside(&[])
    }

    /// The same, for a command that reads some `other` files too.
    pub fn open_beside(&self, other: &[PathBuf]) -> Result<Session> {
        if self.reading.files.is_empty() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        }
        let files = self.reading.sources();
        let all = [&files, other].concat();
        ensure!(all.iter().filter(|file| *file == "-").count() < 2, "only one file can be standard input");
        let mut session = Session::open(&self.writing, &self.machine, &all)?;
        session.inputs = files.iter().map(|file| input(file)).collect();
        session.pipeline.read.size = self.reading.shape.size()?;
        session.pipeline.read.symbols = self.reading.shape.symbols;
        session.pipeline.read.notes = self.reading.notes;
        session.pipeline.read.from = self.reading.from;
        session.pipeline.read.column = self.reading.column.clone();
        Ok(session)
    }
}

pub struct Session {
    pub pipeline: Pipeline,
    pub inputs: Vec<Input>,
    /// The answers to the one input's puzzles, if they are in a file of their own.
    pub answers: Option<Input>,
    pub destination: Destination,
    pub reporter: Reporter,
    /// Whether the run goes on when the output's reader goes away, as a check's must to earn its status.
    pub outlasts_reader: bool,
    /// The workers, which also compress for the destination.
    crew: Arc<Crew>,
}

impl Session {
    /// Opens the output, which must not be one of the `files` that will be read.
    pub fn open(writing: &Writing, machine: &Machine, files: &[PathBuf]) -> Result<Session> {
        let solver = machine.solver()?;
        let crew = Crew::new(machine.threads)?;
        let destination = Destination::open(writing.output.as_deref(), files, &crew)?;
        let to = writing.to.or(destination.format()).or(destination.is_terminal().then_some(Format::Grid));
        destination.admit(to)?;
        let colour = destination.takes_colour();
        let reporter = Reporter::new(writing, solver.instruction_set(), destination.is_terminal());
        let pipeline = Pipeline {
            solver,
            threads: machine.threads,
            read: ReadOptions { offset: writing.offset, ..ReadOptions::default() },
            to,
            offset: writing.offset,
            colour,
            terminal: destination.is_terminal(),
            ..Pipeline::default()
        };
        Ok(Session {
            pipeline,
            inputs: Vec::new(),
            answers: None,
            destination,
            reporter,
            outlasts_reader: false,
            crew,
        })
    }

    /// Runs a job to the end. Any problem is a failure.
    pub fn run(mut self, job: impl Job) -> Result<Verdict> {
        let summary = self.stream(job)?;
        self.finish(&summary)
    }

    /// Writes a job's records, and leaves the output open for more.
    pub fn stream(&mut self, job: impl Job) -> Result<Summary> {
        let inputs = mem::take(&mut self.inputs);
        let output: &mut dyn Output = if self.outlasts_reader {
            &mut WhileRead(Some(&mut self.destination))
        } else {
            &mut self.destination
        };
        let watch = &mut |so_far: &Summary| self.reporter.update(so_far);
        Ok(self.pipeline.run_on(
            self.crew.clone(),
            Arc::new(job),
            inputs,
            self.answers.take(),
            output,
            watch,
        )?)
    }

    pub fn finish(self, summary: &Summary) -> Result<Verdict> {
        let committed = self.destination.commit();
        if self.outlasts_reader { unless_closed_pipe(committed) } else { committed }?;
        self.reporter.finish(summary);
        Ok(Verdict::failed_if(summary.problems > 0))
    }
}

/// Writes until the reader goes away, and discards the rest.
struct WhileRead<W>(Option<W>);

impl<W> WhileRead<W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), action) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.0 = None;
                Ok(())
            }
            result => result,
        }
    }
}

impl<W: Write + Send> Output for WhileRead<W> {}

impl<W: Write> Write for WhileRead<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush)
    }
}
