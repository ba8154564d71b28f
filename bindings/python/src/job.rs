//! The crate's jobs, as Python sees them.

use crate::reading::Reading;
use crate::{run_error, value_error};
use ninefold::dataset::Recipe;
use ninefold::internal::Identity;
use ninefold::jobs::{self, Solutions};
use pyo3::prelude::*;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

#[pyclass(frozen, module = "ninefold._native")]
pub struct Job(pub Box<dyn jobs::Job>, pub Marks);

/// What becomes of pencil marks in the boards that a job gives.
#[derive(PartialEq)]
pub enum Marks {
    Gone,
    Kept,
}

impl Job {
    pub fn of(job: impl jobs::Job) -> Job {
        Job(Box::new(job), Marks::Gone)
    }

    /// A job with its defaults, but for what `set` changes.
    fn with<J: jobs::Job + Default>(set: impl FnOnce(&mut J)) -> Job {
        let mut job = J::default();
        set(&mut job);
        Job::of(job)
    }
}

fn parsed<T: FromStr<Err: ToString>>(names: &[String]) -> PyResult<Vec<T>> {
    names.iter().map(|name| name.parse().map_err(value_error)).collect()
}

#[pymethods]
impl Job {
    #[staticmethod]
    fn identity() -> Job {
        Job(Box::new(Identity), Marks::Kept)
    }

    #[staticmethod]
    fn solve(unique: bool) -> Job {
        Job::with(|job: &mut jobs::Solve| job.unique = unique)
    }

    #[staticmethod]
    fn count(limit: Option<NonZeroU64>) -> Job {
        Job::with(|job: &mut jobs::Count| job.limit = limit.map_or(u64::MAX, NonZeroU64::get))
    }

    #[staticmethod]
    fn verify() -> Job {
        Job::of(jobs::Verify::default())
    }

    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "Python passes each part of the recipe")]
    fn generate(
        reading: &Reading,
        seed: u64,
        clues: Option<(usize, usize)>,
        symmetry: &str,
        grade: Option<&str>,
        se: Option<(f64, f64)>,
        effort: Option<(f64, f64)>,
        max_tries: Option<u64>,
        with_solution: bool,
    ) -> PyResult<Job> {
        let mut recipe = Recipe::default();
        recipe.size = reading.size();
        recipe.seed = seed;
        recipe.clues = clues.map(|(fewest, most)| fewest..=most);
        recipe.symmetry = symmetry.parse().map_err(value_error)?;
        recipe.grade = grade.map(str::parse).transpose().map_err(value_error)?;
        recipe.tests.se = se.map(|(least, most)| least..=most);
        recipe.tests.effort = effort.map(|(least, most)| least..=most);
        recipe.max_tries = max_tries.unwrap_or(recipe.max_tries);
        recipe.check().map_err(run_error)?;
        Ok(Job::with(|job: &mut jobs::Generate| {
            job.recipe = recipe;
            job.with_solution = with_solution;
        }))
    }

    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "Python passes each of the tests")]
    fn filter(
        solutions: Option<&str>,
        minimal: bool,
        clues: Option<(usize, usize)>,
        grades: Vec<String>,
        techniques: Vec<String>,
        share: Option<(f64, f64)>,
        se: Option<(f64, f64)>,
        effort: Option<(f64, f64)>,
        invert: bool,
        first: Option<u64>,
    ) -> PyResult<Job> {
        let mut job = jobs::Filter::default();
        job.tests.solutions = solutions.map(str::parse).transpose().map_err(value_error)?;
        job.tests.minimal = minimal;
        job.tests.clues = clues.map(|(fewest, most)| fewest..=most);
        job.tests.grades = parsed(&grades)?;
        job.tests.techniques = parsed(&techniques)?;
        job.tests.share = share.map(|(from, to)| from..to);
        job.tests.se = se.map(|(least, most)| least..=most);
        job.tests.effort = effort.map(|(least, most)| least..=most);
        job.tests.check().map_err(run_error)?;
        job.invert = invert;
        job.first = first;
        Ok(Job::of(job))
    }

    #[staticmethod]
    fn minimize(seed: u64) -> Job {
        Job::with(|job: &mut jobs::Minimize| job.seed = seed)
    }

    #[staticmethod]
    fn nearby(remove: usize, add: usize) -> Job {
        Job::with(|job: &mut jobs::Nearby| {
            job.remove = remove;
            job.add = add;
        })
    }

    #[staticmethod]
    fn shuffle(seed: u64, copies: NonZeroU32, with_solution: bool) -> Job {
        Job::with(|job: &mut jobs::Shuffle| {
            job.seed = seed;
            job.copies = copies.get();
            job.solutions = if with_solution { Solutions::Given } else { Solutions::None };
        })
    }

    #[staticmethod]
    fn canon(minlex: bool) -> Job {
        Job::with(|job: &mut jobs::Canon| job.minlex = minlex)
    }

    #[staticmethod]
    fn rate(se: bool, effort: bool) -> Job {
        Job::with(|job: &mut jobs::Rate| {
            job.se = se;
            job.effort = effort;
        })
    }

    #[staticmethod]
    fn explain(se: bool, order: bool) -> Job {
        Job::with(|job: &mut jobs::Explain| {
            job.json = true;
            job.se = se;
            job.order = order;
        })
    }
}
