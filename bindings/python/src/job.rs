//! The crate's jobs, as Python sees them.

use crate::value_error;
use clap::ValueEnum;
use ninefold::dataset::Recipe;
use ninefold::jobs::{self, Batch, Records, Remarks, Schema, Sink, Status};
use ninefold::{Error, Solver};
use pyo3::prelude::*;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};

/// A count that takes about a millisecond, and so need not be interruptible.
const BRIEF_COUNT: u64 = 10_000;

#[pyclass(frozen, module = "ninefold._native")]
pub struct Job {
    job: Box<dyn jobs::Job>,
    /// A version that is always soon over, if the job itself may not be.
    brief: Option<Box<dyn jobs::Job>>,
    /// The records for each board.
    pub copies: usize,
    /// The boards in a block of a few milliseconds' work.
    block: usize,
}

fn choice<T: ValueEnum>(what: &str, name: &str) -> PyResult<T> {
    let names = T::value_variants()
        .iter()
        .filter_map(|choice| Some(choice.to_possible_value()?.get_name().to_owned()));
    T::from_str(name, false).map_err(|_| {
        value_error(format!("{what} must be one of {}, not {name:?}", names.collect::<Vec<_>>().join(", ")))
    })
}

impl Job {
    fn of(job: impl jobs::Job, block: usize) -> Job {
        Job { job: Box::new(job), brief: None, copies: 1, block }
    }

    pub fn schema(&self) -> Schema {
        self.job.schema()
    }

    /// How many of some boards go into one block, so that even a few keep every thread busy.
    pub fn block(&self, boards: usize, threads: Option<NonZeroUsize>) -> usize {
        self.block.min(boards.div_ceil(threads.map_or(8, NonZeroUsize::get)).max(64))
    }

    pub fn apply(
        &self,
        solver: &Solver,
        batch: &Batch,
        store: impl FnMut(Records),
    ) -> Result<Remarks, Error> {
        apply(&*self.job, solver, batch, store)
    }

    pub fn apply_briefly(
        &self,
        solver: &Solver,
        batch: &Batch,
        store: impl FnMut(Records),
    ) -> Result<Remarks, Error> {
        apply(&**self.brief.as_ref().unwrap_or(&self.job), solver, batch, store)
    }

    /// Whether the brief version's result for one board is the job's own, and no failure.
    pub fn settles(&self, records: &Records) -> bool {
        match records.statuses[..] {
            [Status::AtLimit] => self.brief.is_none(),
            [status] => status.has_result() || records.columns.is_empty(),
            _ => false,
        }
    }

    /// Why the job fails on a batch of one board.
    pub fn cause(&self, batch: &Batch) -> String {
        let remarks = self.apply_briefly(&Solver::new(), batch, drop).unwrap_or_default();
        remarks.described.into_iter().next().map(|(_, cause)| cause).unwrap_or_default()
    }
}

fn apply(
    job: &dyn jobs::Job,
    solver: &Solver,
    batch: &Batch,
    mut store: impl FnMut(Records),
) -> Result<Remarks, Error> {
    let mut deliver = |records| {
        store(records);
        Ok(())
    };
    let mut sink = Sink::new(&mut deliver);
    job.run(solver, batch, &mut sink).map(|()| sink.remarks)
}

#[pymethods]
impl Job {
    #[staticmethod]
    fn solve(unique: bool) -> Job {
        Job::of(jobs::Solve { unique }, 3072)
    }

    #[staticmethod]
    fn count(limit: Option<NonZeroU64>) -> Job {
        let limit = limit.map_or(u64::MAX, NonZeroU64::get);
        let brief = (limit > BRIEF_COUNT).then(|| Box::new(jobs::Count { limit: BRIEF_COUNT }) as _);
        Job { brief, ..Job::of(jobs::Count { limit }, 3072) }
    }

    #[staticmethod]
    fn verify() -> Job {
        Job::of(jobs::Verify::default(), 3072)
    }

    #[staticmethod]
    fn generate(
        seed: u64,
        clues: Option<(usize, usize)>,
        symmetry: &str,
        grade: Option<&str>,
        max_tries: Option<u64>,
        with_solution: bool,
    ) -> PyResult<Job> {
        let recipe = Recipe {
            seed,
            clues: clues.map(|(fewest, most)| fewest..=most),
            symmetry: choice("symmetry", symmetry)?,
            grade: grade.map(|grade| choice("grade", grade)).transpose()?,
            max_tries: max_tries.unwrap_or(Recipe::default().max_tries),
        };
        recipe.check().map_err(value_error)?;
        Ok(Job::of(jobs::Generate { recipe, with_solution }, 512))
    }

    #[staticmethod]
    fn minimize(seed: u64) -> Job {
        Job::of(jobs::Minimize { seed }, 512)
    }

    #[staticmethod]
    fn shuffle(seed: u64, copies: NonZeroU32, with_solution: bool) -> Job {
        let (job, copies) =
            (jobs::Shuffle { seed, copies: copies.get(), with_solution }, copies.get() as usize);
        Job { copies, ..Job::of(job, 4096usize.div_ceil(copies)) }
    }

    #[staticmethod]
    fn canon() -> Job {
        Job::of(jobs::Canon, 256)
    }

    #[staticmethod]
    fn rate() -> Job {
        Job::of(jobs::Rate, 1024)
    }

    #[staticmethod]
    fn explain() -> Job {
        Job::of(jobs::Explain { json: true }, 256)
    }
}
