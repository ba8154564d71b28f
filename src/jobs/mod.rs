//! What each command does to a batch of boards. A job never touches files or formats.
//!
//! Each is made with `default()`, and then has its fields set.

mod count;
mod dedupe;
mod explain;
mod filter;
mod make;
pub(crate) mod memory;
mod nearby;
mod outbox;
mod rate;
mod scores;
mod show;
mod shuffle;
mod sink;
mod solve;
mod verify;

pub use crate::model::Status;
pub use count::Count;
pub use dedupe::{Dedupe, DedupeBy, Dropped};
pub use explain::Explain;
pub use filter::Filter;
pub use make::{Canon, Generate, Minimize};
pub use nearby::Nearby;
pub use rate::Rate;
pub use scores::{CellScore, Score};
pub use show::Show;
pub use shuffle::{Shuffle, Solutions};
#[doc(hidden)]
pub use sink::{DESCRIBED_PROBLEMS, Remarks, Sink};
pub use solve::{Solve, SolveAll};
#[cfg(feature = "cli")]
pub(crate) use verify::judge;
pub use verify::{Verify, verdict, verdict_any};

use crate::kernel::Solver;
use crate::model::{Batch, Error, Schema};

/// The most solutions that are counted or listed for one board, unless a job says otherwise.
pub(crate) const DEFAULT_LIMIT: u64 = 1_000_000;

/// A command's work, which is done on a batch of boards at a time, from many threads. Its methods are
/// not part of the stable interface.
pub trait Job: Send + Sync + 'static {
    /// The columns of its records.
    #[doc(hidden)]
    fn schema(&self) -> Schema;

    /// Sends the batch's records to `sink`, in order. It may share its work through rayon.
    #[doc(hidden)]
    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error>;

    /// How many boards are a few milliseconds' work, and so make a block of boards in memory.
    #[doc(hidden)]
    fn block(&self) -> usize {
        3072
    }

    /// How many records it gives for each board, where that is a fixed number.
    #[doc(hidden)]
    fn copies(&self) -> usize {
        1
    }

    /// A version with a lower limit, if one board can take this one too long to go without a way to cancel.
    #[doc(hidden)]
    fn brief(&self) -> Option<Box<dyn Job>> {
        None
    }
}
