//! `rate`.

use super::{Job, Sink};
use crate::dataset::{canon_any, check_canon, effort_of_form, se_rating};
use crate::kernel::Solver;
use crate::logic::{self, Grade, Technique, check_se_size, check_size, rate_any};
use crate::model::{Batch, Error, GridView, Kind, Records, Schema, Status, Tenths, Values};
use crate::sharing;

/// Gives each puzzle's grade, its hardest technique, its clues and the kernel's guesses.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Rate {
    /// Whether it adds the rating on Sudoku Explainer's scale, which is only for 9x9.
    pub se: bool,
    /// Whether it adds the [`effort`](crate::dataset::effort), which pencil marks have not.
    pub effort: bool,
}

impl Job for Rate {
    fn block(&self) -> usize {
        if self.se || self.effort { 64 } else { 1024 }
    }

    fn schema(&self) -> Schema {
        let mut columns = vec![
            ("grade", Kind::Text),
            ("technique", Kind::Text),
            ("clues", Kind::Number),
            ("guesses", Kind::Number),
        ];
        if self.se {
            columns.push(("se", Kind::Tenths));
        }
        if self.effort {
            columns.push(("effort", Kind::Tenths));
        }
        Schema::of(&columns)
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        if self.se {
            check_se_size(batch.boards.size())?;
        }
        check_size(batch.boards.size())?;
        let grids = batch.boards.grids();
        if self.effort {
            check_canon(grids.size(), grids.marks().is_some())?;
        }
        let outcomes = sink.search(solver, grids, 2)?.outcomes;
        let statuses = sink.statuses(batch, &outcomes, Status::Ok);
        let ratings = sharing::map(grids.len(), |row| match statuses[row] {
            Status::Ok => self.rate(solver, grids.get(row)),
            _ => Ok(Rating::default()),
        });
        let ratings = ratings.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut columns = vec![
            Values::Texts(ratings.iter().map(|rating| rating.grade.into()).collect()),
            Values::Texts(ratings.iter().map(|rating| rating.technique.into()).collect()),
            Values::Numbers(grids.iter().map(|grid| grid.clues() as u64).collect()),
            Values::Numbers(outcomes.iter().map(|outcome| outcome.work.guesses).collect()),
        ];
        if self.se {
            columns.push(Values::Tenths(ratings.iter().map(|rating| rating.se).collect()));
        }
        if self.effort {
            columns.push(Values::Tenths(ratings.iter().map(|rating| rating.effort).collect()));
        }
        sink.send(Records::one_each(statuses, columns))
    }
}

/// By default, the fillers for a row that has none.
#[derive(Default)]
struct Rating {
    grade: &'static str,
    technique: &'static str,
    se: Tenths,
    effort: Tenths,
}

impl Rate {
    fn rate(&self, solver: &Solver, puzzle: GridView) -> Result<Rating, Error> {
        let hardest = rate_any(puzzle);
        let mut rating = Rating {
            grade: Grade::needed_for(hardest).name(),
            technique: hardest.map_or("none", Technique::name),
            ..Rating::default()
        };
        let form = if self.effort { Some(canon_any(&puzzle.to_owned())?) } else { None };
        if let Some(form) = &form {
            rating.effort = effort_of_form(solver, form)?;
        }
        if self.se {
            let cancelled = &|| solver.is_cancelled();
            let tenths = match &form {
                Some(form) => logic::se_rating(form.view(), u8::MAX, cancelled),
                None => se_rating(puzzle, u8::MAX, cancelled),
            };
            rating.se = Tenths(tenths.ok_or(Error::Cancelled)?.into());
        }
        Ok(rating)
    }
}
