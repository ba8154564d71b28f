//! The one pipeline behind every command.
//!
//! ```text
//! reader thread        rayon workers                  calling thread
//! input -> chunks  ->  parse -> job -> encode  ->     write, in input order
//! ```
//!
//! Each chunk has a channel of its own to the writer, and the channels wait in a bounded queue. That
//! queue is the reorder window: memory does not grow with the input, and a slow reader of the output
//! slows everything before it.

mod bytes;
mod input;
mod mapped;
mod source;
mod summary;
mod worker;

pub use input::{Input, widen_pipe};
pub(crate) use source::Chunk;
pub use summary::{Problem, Summary};

use crate::error::Error;
use crate::format::{Format, Needs};
use crate::jobs::Job;
use crate::kernel::Solver;
use crate::output::{Encoder, Style, Writer};
use crate::turnstile::Turnstile;
use rayon::{ThreadPool, ThreadPoolBuilder};
use source::Source;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{hint, io::Write, num::NonZeroUsize, sync::Arc, thread};
use worker::{Assignment, Delivery, Opened, Run};

/// The settings for running a [`Job`] over a stream of boards.
///
/// ```
/// use ninefold::{Input, Pipeline, jobs::Count};
///
/// let text = format!("# two boards\n{0}\n11{1}\n", ".".repeat(81), ".".repeat(79));
/// let input = Input::stream("example", std::io::Cursor::new(text));
/// let mut output = Vec::new();
/// let summary = Pipeline::default().run(Count { limit: 5 }, vec![input], &mut output, |_| {})?;
/// assert_eq!((summary.boards, output.as_slice()), (2, &b"5+\n0\n"[..]));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    /// The kernel.
    pub solver: Solver,
    /// The number of workers; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The output's format; by default, lines.
    pub to: Option<Format>,
    /// Whether grids tell clues from filled digits by colour.
    pub colour: bool,
}

/// A chunk's place in the reorder window.
type Slot = Receiver<Result<Delivery, Error>>;

impl Pipeline {
    /// Runs a job over the inputs, as one stream, and writes its records in input order. `watch` sees
    /// the totals after each chunk.
    ///
    /// A bad record is a [`Problem`] in the summary, not an error.
    pub fn run(
        &self,
        job: impl Job,
        inputs: Vec<Input>,
        mut output: impl Write + Send,
        mut watch: impl FnMut(&Summary),
    ) -> Result<Summary, Error> {
        self.run_dyn(Arc::new(job), inputs, &mut output, &mut watch)
    }

    fn run_dyn(
        &self,
        job: Arc<dyn Job>,
        inputs: Vec<Input>,
        output: &mut (dyn Write + Send),
        watch: &mut dyn FnMut(&Summary),
    ) -> Result<Summary, Error> {
        let sizes = inputs.iter().map(|input| input.size().map_err(|error| Error::input(&input.name, error)));
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        let mut summary = Summary::default();
        summary.bytes_total = sizes.iter().copied().sum();

        // Freeing one large block raises glibc's thresholds (see mallopt(3)), so that it keeps each
        // chunk's buffers for the next one instead of faulting them in afresh.
        drop(hint::black_box(Vec::<u8>::with_capacity(8 << 20)));

        let pool = thread_pool(self.threads)?;
        let (queue, slots) = sync_channel((2 * pool.current_num_threads()).max(16));
        let cancel = CancelOnDrop(Arc::default());
        let style = Style { shape: job.shape(), format: self.to, colour: self.colour };
        let solver = self.solver.clone().cancelled_by(cancel.0.clone());
        let run = Arc::new(Run { job, solver, position: Turnstile::default() });
        let mut writer = Writer::new(&style, output);
        let needs = Needs { answers: style.shape.answers };
        let reader = Reader { run, pool, queue, style, needs, chunks: 0 };
        // Not scoped: after an error, the run must not wait for an input that has gone quiet.
        let reader = thread::Builder::new().name("reader".into()).spawn(|| reader.read_all(inputs, sizes));
        let reader = reader.map_err(|error| Error::Request(format!("cannot start a thread: {error}")))?;

        let died = || Error::Request("a thread of the pipeline stopped unexpectedly".into());
        for slot in slots {
            let totals = loop {
                let Delivery { piece, totals } = slot.recv().map_err(|_| died())??;
                piece.map_or(Ok(()), |piece| writer.write(piece)).map_err(Error::Output)?;
                if let Some(totals) = totals {
                    break totals;
                }
            };
            summary.append(totals);
            watch(&summary);
        }
        reader.join().map_err(|_| died())??;
        writer.finish().map_err(Error::Output)?;
        Ok(summary)
    }
}

/// A pool of `threads` workers, or of one for each core.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool, Error> {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    // A worker's panic drops its channel, which the writer reports.
    let pool = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
    pool.map_err(|error| Error::Request(format!("cannot start {threads} threads: {error}")))
}

/// Stops the workers however the run ends.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Cuts the inputs and hands out the chunks.
struct Reader {
    run: Arc<Run>,
    pool: ThreadPool,
    queue: SyncSender<Slot>,
    style: Style,
    needs: Needs,
    chunks: u64,
}

impl Reader {
    fn read_all(mut self, inputs: Vec<Input>, sizes: Vec<Option<u64>>) -> Result<(), Error> {
        let mut bytes_before = 0;
        for (input, size) in inputs.into_iter().zip(sizes) {
            let name = input.name.clone();
            if !self.read(input, bytes_before).map_err(|error| Error::input(&name, error))? {
                break;
            }
            bytes_before += size.unwrap_or(0);
        }
        Ok(())
    }

    /// Gives false if the writer has given up.
    fn read(&mut self, input: Input, bytes_before: u64) -> std::io::Result<bool> {
        let mut source = Source::open(input.origin, &self.needs)?;
        let encoder = Encoder::new(&self.style);
        let opened = Arc::new(Opened { name: input.name, layout: source.layout.clone(), encoder });
        let mut skipped_lines = Some(source.skipped_lines);
        while let Some(chunk) = source.next()? {
            let (writer, slot) = sync_channel(1);
            if self.queue.send(slot).is_err() {
                return Ok(false);
            }
            let assignment = Assignment {
                run: self.run.clone(),
                input: opened.clone(),
                chunk,
                number: self.chunks,
                skipped_lines: skipped_lines.take(),
                bytes_done: bytes_before + source.progress(),
                writer,
            };
            self.chunks += 1;
            // Chunks start in order, so the one that others wait for is always running.
            self.pool.spawn_fifo(|| assignment.carry_out());
        }
        Ok(true)
    }
}
