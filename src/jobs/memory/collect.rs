//! Brings the boards of files into memory.

use crate::jobs::{Job, Sink};
use crate::kernel::Solver;
use crate::model::{Batch, Boards, Error, Schema};
use crate::turnstile::Turnstile;
use std::{mem, sync::Arc};

/// Holds every record of a run, in order, and writes none. Its clones share what it holds.
#[derive(Clone, Debug)]
pub struct Collect {
    state: Arc<Turnstile<State>>,
    most_cells: u64,
}

#[derive(Debug)]
enum State {
    Empty,
    Holding(Boards),
    Closed,
}

impl Collect {
    /// A job that fails once the boards have more than so many cells in all.
    pub fn up_to(most_cells: u64) -> Collect {
        Collect { state: Arc::new(Turnstile::new(State::Empty)), most_cells }
    }

    /// Takes the records, if there were any. A run that is still going ends as cancelled.
    pub fn close(&self) -> Option<Boards> {
        match self.state.peek(|state| mem::replace(state, State::Closed)) {
            State::Holding(boards) => Some(boards),
            State::Empty | State::Closed => None,
        }
    }

    fn add(&self, state: &mut State, more: &Boards) -> Result<(), Error> {
        let most = self.most_cells / more.size().cells() as u64;
        let kind = |boards: &Boards| (boards.size(), boards.grids().marks().is_some());
        let held = match state {
            State::Closed => return Err(Error::Cancelled),
            _ if more.is_empty() => 0,
            State::Empty => {
                *state = State::Holding(more.clone());
                more.len()
            }
            State::Holding(all) if kind(all) != kind(more) => {
                let cause = "the boards must all have one size, and all or none be in pencil marks";
                return Err(Error::Impossible(cause.into()));
            }
            State::Holding(all) => {
                (0..more.len()).for_each(|row| all.push(more.get(row)));
                all.len()
            }
        };
        if held as u64 <= most {
            Ok(())
        } else {
            Err(Error::TooMany { what: "boards to hold in memory", most })
        }
    }
}

impl Job for Collect {
    fn schema(&self) -> Schema {
        Schema::default()
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        self.state.turn(batch.first, batch.boards.len() as u64, |state| self.add(state, &batch.boards))?;
        (0..batch.boards.len()).for_each(|row| _ = sink.board(batch, row));
        Ok(())
    }
}
