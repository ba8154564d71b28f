//! The one pipeline behind every command.
//!
//! ```text
//! reader thread        rayon workers                            calling thread
//! input -> chunks  ->  decode -> parse -> job -> encode  ->     write, in input order
//! ```
//!
//! Each chunk has a channel of its own to the writer, and the channels wait in a bounded queue. That
//! queue is the reorder window: memory does not grow with the input, and a slow reader of the output
//! slows everything before it.

mod answers;
mod arrays;
mod bytes;
mod crew;
mod cutter;
mod document;
mod input;
mod mapped;
mod open;
mod reader;
mod source;
mod sources;
mod summary;
mod worker;

pub(crate) use crew::Crew;
pub use input::Input;
#[cfg(feature = "cli")]
pub use input::widen_pipe;
pub use summary::{Problem, Summary};

use crate::formats::{Format, Needs, Output, ReadOptions, Stream, Style, Writer};
use crate::jobs::Job;
use crate::kernel::Solver;
use crate::model::{Answers, Error};
use crate::turnstile::Turnstile;
use answers::AnswerFeed;
use reader::{Reader, Slot};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{hint, io::Write, num::NonZeroUsize, sync::Arc, sync::mpsc::sync_channel, thread};
use worker::{Delivery, Run};

/// The settings for running a [`Job`] over a stream of boards.
///
/// ```
/// use ninefold::{Input, Pipeline, jobs::Count};
///
/// let text = format!("# two boards\n{0}\n11{1}\n", ".".repeat(81), ".".repeat(79));
/// let input = Input::stream("example", std::io::Cursor::new(text));
/// let (mut count, mut output) = (Count::default(), Vec::new());
/// count.limit = 5;
/// let summary = Pipeline::default().run(count, vec![input], &mut output, |_| {})?;
/// assert_eq!((summary.boards, output.as_slice()), (2, &b"5+\n0\n"[..]));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pipeline {
    /// The kernel.
    pub solver: Solver,
    /// The number of workers; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// How to read the inputs.
    pub read: ReadOptions,
    /// The output's format; by default lines, or the input's own for a job that passes its records on.
    pub to: Option<Format>,
    /// How much higher every cell of the boards in an array is written, blanks too.
    pub offset: i8,
    /// Whether grids tell clues from filled digits by colour.
    pub colour: bool,
    /// Whether the output is a terminal, to which Parquet is never written.
    pub terminal: bool,
}

impl Pipeline {
    /// Runs a job over the inputs, as one stream, and writes its records in input order. `watch` sees
    /// the totals after each chunk.
    ///
    /// A bad record is a [`Problem`] in the summary, not an error.
    pub fn run(
        &self,
        job: impl Job,
        inputs: Vec<Input>,
        output: impl Write + Send,
        mut watch: impl FnMut(&Summary),
    ) -> Result<Summary, Error> {
        self.run_on(Crew::new(self.threads)?, Arc::new(job), inputs, None, &mut Stream(output), &mut watch)
    }

    /// Like [`Pipeline::run`], for a job that needs answers, when those are in an input of their own.
    /// Inputs of different lengths are an error.
    pub fn run_paired(
        &self,
        job: impl Job,
        puzzles: Input,
        answers: Input,
        output: impl Write + Send,
        mut watch: impl FnMut(&Summary),
    ) -> Result<Summary, Error> {
        let crew = Crew::new(self.threads)?;
        self.run_on(crew, Arc::new(job), vec![puzzles], Some(answers), &mut Stream(output), &mut watch)
    }

    /// Runs a job on workers that the output may be using too.
    pub(crate) fn run_on(
        &self,
        crew: Arc<Crew>,
        job: Arc<dyn Job>,
        inputs: Vec<Input>,
        answers: Option<Input>,
        output: &mut dyn Output,
        watch: &mut dyn FnMut(&Summary),
    ) -> Result<Summary, Error> {
        self.read.told().check()?;
        let sizes = inputs.iter().map(|input| input.size().map_err(|error| Error::input(&input.name, error)));
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        let first_name = inputs.first().map(|input| input.name.clone()).unwrap_or_default();
        let mut summary = Summary::default();
        summary.size = sizes.iter().copied().sum();

        // Freeing one large block raises glibc's thresholds (see mallopt(3)), so that it keeps each
        // chunk's buffers for the next one instead of faulting them in afresh.
        drop(hint::black_box(Vec::<u8>::with_capacity(8 << 20)));

        let style = Style {
            schema: job.schema(),
            format: self.to,
            colour: self.colour,
            terminal: self.terminal,
            offset: self.offset,
        };
        let needs = self.needs(if answers.is_some() { Answers::Unused } else { style.schema.answers });
        let feed = answers.map(|input| AnswerFeed::new(input, self.needs_of_answers())).transpose()?;
        let cancel = CancelOnDrop(Arc::default());
        let solver = self.solver.clone().cancelled_by(cancel.0.clone());
        let run = Arc::new(Run { job, solver, position: Turnstile::new((Default::default(), feed)) });
        let (queue, slots) = sync_channel(crew.workers() + 14);
        let reader = Reader { run: run.clone(), crew, queue, style, needs, chunks: 0 };
        // Not scoped: after an error, the run must not wait for an input that has gone quiet.
        let reader = thread::Builder::new().name("reader".into()).spawn(|| reader.read_all(inputs, sizes));
        let reader = reader.map_err(|error| Error::Thread(error.to_string()))?;

        let mut writer = Writer::new(output);
        let died = || Error::Thread("it stopped unexpectedly".into());
        for Slot { input, deliveries } in slots {
            let totals = loop {
                let Delivery { piece, totals } = deliveries.receive().ok_or_else(died)??;
                piece.map_or(Ok(()), |piece| writer.write(&input.name, &input.encoder.heading, piece))?;
                if let Some(totals) = totals {
                    break totals;
                }
            };
            summary.append(totals);
            watch(&summary);
            if summary.ended_early {
                // The output may need the workers for its end.
                drop(cancel);
                writer.finish(Some(input.encoder.heading.clone())).map_err(Error::Output)?;
                return Ok(summary);
            }
        }
        let ending = reader.join().map_err(|_| died())??;
        summary.skipped = ending.skipped;
        if let Some(remarks) =
            run.position.peek(|(_, feed)| feed.as_mut().map(|feed| feed.finish(&first_name)))
        {
            summary.append(remarks?);
            watch(&summary);
        }
        writer.finish(ending.heading).map_err(Error::Output)?;
        Ok(summary)
    }

    fn needs(&self, answers: Answers) -> Needs {
        let answer_column = self.read.answer_column.clone().filter(|_| answers != Answers::Unused);
        let passes_columns = self.to.is_some_and(Format::is_table);
        Needs {
            options: ReadOptions { answer_column, ..self.read.clone() },
            answers,
            notation: self.read.told().notation(),
            answers_only: false,
            passes_columns,
            fixes_columns: passes_columns && !matches!(self.to, Some(Format::Jsonl | Format::Json)),
        }
    }

    fn needs_of_answers(&self) -> Needs {
        let options = ReadOptions {
            answer_column: self.read.answer_column.clone(),
            offset: self.read.offset,
            ..ReadOptions::default()
        };
        Needs { options, answers_only: true, ..Needs::default() }
    }
}

/// Stops the workers however the run ends.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
