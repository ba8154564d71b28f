//! `dedupe`.

use super::{Canon, Job, Sink};
use crate::dataset::{Classes, Seen, check_canon};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Grids, Records, Schema, Status};
use crate::turnstile::Turnstile;
use std::{mem, sync::Arc};

/// Keeps the first record of each isomorphism class, and any that is not a board. Its clones share what
/// it has seen, and it serves for one run; [`Dedupe::then_exclude`] gives the job for the next.
#[derive(Clone, Debug, Default)]
pub struct Dedupe {
    by: DedupeBy,
    state: Arc<Turnstile<State>>,
}

/// Whose classes a [`Dedupe`] compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DedupeBy {
    /// The boards' own.
    #[default]
    Puzzle,
    /// Their solutions'. A board without exactly one stands for itself, and one whose search gives up is kept.
    Solution,
}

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
        Dedupe {
            state: Arc::new(Turnstile::new(State { only_noting: true, ..State::default() })),
            ..Dedupe::default()
        }
    }

    /// The same job, comparing these classes, as do the jobs that follow from it. Call it before any run.
    pub fn by(self, by: DedupeBy) -> Dedupe {
        Dedupe { by, ..self }
    }

    /// A job that also drops every class that this one has seen, and takes them from it.
    pub fn then_exclude(&self) -> Dedupe {
        let classes = self.state.peek(|state| mem::take(&mut state.classes));
        let state = State { excluded: classes.len(), classes, ..State::default() };
        Dedupe { by: self.by, state: Arc::new(Turnstile::new(state)) }
    }

    /// What it has dropped so far.
    pub fn dropped(&self) -> Dropped {
        self.state.peek(|state| state.dropped)
    }
}

impl Job for Dedupe {
    fn schema(&self) -> Schema {
        Schema::default()
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let forms = match self.by {
            DedupeBy::Puzzle => Canon::default().forms(batch, sink),
            DedupeBy::Solution => solution_forms(solver, batch, sink),
        };
        let mut kept = Records::default();
        // Only the look-ups take turns. A refused batch takes its turn too, so that no later one waits for ever.
        self.state.turn(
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

/// Each row's status, and the form of its only solution or else its own. The two kinds never meet, since
/// an isomorph of a solution has exactly one: itself.
fn solution_forms(solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(Vec<Status>, Grids), Error> {
    let boards = batch.boards.grids();
    check_canon(boards.size(), boards.marks().is_some())?;
    let found = sink.search(solver, boards, 2)?;
    let status = |(row, outcome)| sink.settled(batch, row, outcome).err().unwrap_or(Status::Ok);
    let statuses: Vec<_> = found.outcomes.iter().enumerate().map(status).collect();
    let class =
        |row: usize| if found.outcomes[row].count == 1 { found.solutions.get(row) } else { boards.get(row) };
    let forms = Canon::default().forms_of(&statuses, boards.size(), class)?;
    Ok((statuses, forms))
}
