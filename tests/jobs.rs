//! A job written outside the crate, in the obvious way.
#![cfg(feature = "files")]

use ninefold::internal::{Batch, Kind, Records, Schema, Values};
use ninefold::jobs::{Job, Sink, Status};
use ninefold::{Error, Input, Pipeline, Solver};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Gives each board's position, sharing the work through rayon and sending it in many pieces.
struct Positions {
    batches: Arc<AtomicUsize>,
}

impl Job for Positions {
    fn schema(&self) -> Schema {
        Schema::of(&[("position", Kind::Number)])
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        self.batches.fetch_add(1, Relaxed);
        let rows: Vec<u32> = (0..batch.boards.len() as u32).collect();
        rows.chunks(rows.len() / 40 + 1).try_for_each(|rows| {
            let position = |&row: &u32| {
                // Leaves time for another worker to steal a part, so that this one has to wait for it.
                if row == rows[0] {
                    std::thread::yield_now();
                }
                batch.first + u64::from(row)
            };
            let columns = vec![Values::Numbers(rows.par_iter().map(position).collect())];
            sink.send(Records { rows: rows.to_vec(), statuses: vec![Status::Ok; rows.len()], columns })
        })
    }
}

#[test]
fn a_job_that_uses_rayon_and_sends_often_does_not_deadlock() {
    const BOARDS: usize = 300_000;
    let expected: String = (0..BOARDS).map(|position| format!("{position}\n")).collect();
    for threads in [1, 2, 3, 8] {
        let mut pipeline = Pipeline::default();
        pipeline.threads = threads.try_into().ok();
        let text = format!("{}\n", ".".repeat(81)).repeat(BOARDS);
        let input = Input::stream("boards", std::io::Cursor::new(text));
        let batches = Arc::new(AtomicUsize::new(0));
        let mut output = Vec::new();
        pipeline.run(Positions { batches: batches.clone() }, vec![input], &mut output, |_| {}).unwrap();
        assert!(output == expected.as_bytes(), "{threads} threads");
        assert!(batches.load(Relaxed) > 30, "only {batches:?} batches");
    }
}
