//! `dedupe`.

use super::{Canon, Job, Sink};
use crate::dataset::{Classes, Seen};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Records, Schema, Status};
use crate::turnstile::Turnstile;
use std::{mem, sync::Arc};

/// Keeps the first record of each isomorphism class, and any that is not a board. Its clones share what
/// it has seen, and it serves for one run; [`Dedupe::then_exclude`] gives the job for the next.
#[derive(Clone, Debug, Default)]
pub struct Dedupe(Arc<Turnstile<State>>);

#[derive(Debug, Default)]
struct State {
    classes: Classes,
    /// How many of the classes came from earlier runs.
    excluded: usize,
    dropped: Dropped,
    only_noting: bool,
}

/// How many records were dropped, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// Isomorphs of an earlier record of the same run.
    pub duplicates: u64,
    /// Isomorphs of a board of an earlier run.
    pub leaks: u64,
}

impl Dedupe {
    /// A job that keeps no board, and only notes the classes for [`Dedupe::then_exclude`].
    pub fn only_noting() -> Dedupe {
        Dedupe(Arc::new(Turnstile::new(State { only_noting: true, ..State::default() })))
    }

    /// A job that also drops every class that this one has seen, and takes them from it.
    pub fn then_exclude(&self) -> Dedupe {
        let classes = self.0.peek(|state| mem::take(&mut state.classes));
        Dedupe(Arc::new(Turnstile::new(State { excluded: classes.len(), classes, ..State::default() })))
    }

    /// What it has dropped so far.
    pub fn dropped(&self) -> Dropped {
        self.0.peek(|state| state.dropped)
    }
}

impl Job for Dedupe {
    fn schema(&self) -> Schema {
        Schema::default()
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (forms, mut kept) = (Canon::forms(batch, sink), Records::default());
        // Only the look-ups take turns. A refused batch takes its turn too, so that no later one waits for ever.
        self.0.turn(
            batch.first,
            batch.boards.len() as u64,
            |State { classes, excluded, dropped, only_noting }| {
                let (statuses, forms) = forms?;
                for ((row, status), form) in (0..).zip(statuses).zip(forms.iter()) {
                    match if status == Status::Ok { classes.insert(form)? } else { Seen::Never } {
                        Seen::As(class) if class < *excluded => dropped.leaks += 1,
                        Seen::As(_) => dropped.duplicates += 1,
                        Seen::Never if *only_noting && status == Status::Ok => {}
                        Seen::Never => {
                            kept.rows.push(row);
                            kept.statuses.push(status);
                        }
                    }
                }
                Ok(())
            },
        )?;
        sink.send(kept)
    }
}
