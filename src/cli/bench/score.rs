//! One figure for each solver: the geometric mean of its rates to the first solution.

use super::report::{Goal, Scope, SetReport, Timing};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Scores {
    /// A hash of what two scores must share to be compared: the sets, the scope and any fixed length of a run.
    pub basis: String,
    pub scope: Scope,
    /// Those of ninefold.
    pub threads: usize,
    pub solvers: Vec<Score>,
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub solver: String,
    /// None unless every set was timed: leaving out a slow one would raise the mean.
    pub boards_per_second: Option<f64>,
}

/// The timings that are scored, ninefold's first: the whole processes, or else end to end on the fewest threads.
fn scored(set: &SetReport) -> Vec<&Timing> {
    let of = |scope| set.timings.iter().filter(move |row| row.scope == scope && row.goal == Goal::First);
    if set.is_raced() { of(Scope::Process).collect() } else { of(Scope::EndToEnd).take(1).collect() }
}

impl Scores {
    /// `boards` is the length of a run, if that was fixed. There are no scores if nothing was timed.
    pub fn of(sets: &[SetReport], boards: Option<usize>) -> Option<Scores> {
        let rows: Vec<_> = sets.iter().map(scored).collect();
        let own = rows.first()?.first()?;
        let score = |(index, timing): (usize, &&Timing)| {
            let logs = rows.iter().map(|row| Some(row[index].boards_per_second?.median.ln()));
            let mean = logs.sum::<Option<f64>>().map(|sum| (sum / sets.len() as f64).exp());
            Score { solver: timing.solver.clone(), boards_per_second: mean }
        };
        let mut hashes: Vec<_> = sets.iter().map(|set| set.counters.set_hash.as_str()).collect();
        hashes.sort_unstable();
        let mut basis = flate2::Crc::new();
        basis.update(format!("{} {} {}", hashes.join(" "), own.scope.name(), boards.unwrap_or(0)).as_bytes());
        Some(Scores {
            basis: format!("{:08x}", basis.sum()),
            scope: own.scope,
            threads: own.threads?,
            solvers: rows[0].iter().enumerate().map(score).collect(),
        })
    }
}
