//! Decides whether a candidate is slower than a baseline: by paired timings, or by work counters.

use super::report::{Counters, Goal, Report};
use super::suite::Set;
use crate::Solver;
use anyhow::{Result, ensure};
use serde::Serialize;

/// The chance that the interval ever misses the true ratio, however often it is looked at.
pub const RISK: f64 = 0.01;

/// The candidate's time over the baseline's, pair by pair.
#[derive(Default)]
pub struct Ratios(Vec<f64>);

#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratios {
    /// The fewest pairs that give an interval at all.
    pub const FEWEST: usize = 11;

    pub fn push(&mut self, ratio: f64) {
        self.0.insert(self.0.partition_point(|&smaller| smaller < ratio), ratio);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A confidence sequence for the median ratio, which assumes nothing about the noise.
    ///
    /// Each pair falls below the true median like a fair coin. If `k` of `n` fall below a value, the
    /// likelihood ratio of a coin of uniformly random bias to a fair one is `2^n / ((n + 1) C(n, k))`. By
    /// Ville's inequality that ever reaches `1 / RISK` at the true median with a chance of at most `RISK`.
    pub fn estimate(&self) -> Option<Estimate> {
        let n = self.0.len();
        let (mut log_odds, mut outside) = (n as f64 * 2f64.ln() - (n as f64 + 1.0).ln(), 0);
        while outside < n / 2 && log_odds >= -RISK.ln() {
            log_odds -= ((n - outside) as f64 / (outside + 1) as f64).ln();
            outside += 1;
        }
        let low = outside.checked_sub(1)?;
        Some(Estimate {
            median: (self.0[n / 2] + self.0[(n - 1) / 2]) / 2.0,
            low: self.0[low],
            high: self.0[n - 1 - low],
        })
    }
}

/// A counter beside the saved one.
#[derive(Serialize)]
pub struct Change {
    pub set: String,
    pub goal: Goal,
    pub counter: &'static str,
    pub saved: u64,
    pub now: u64,
    /// The growth, as a share of what was saved.
    pub change: f64,
}

/// Counts the work on `sets` afresh.
pub fn compare_counters(saved: &Report, sets: &[Set], solver: &Solver) -> Result<Vec<Change>> {
    let names = |names: Vec<&str>| names.join(", ");
    ensure!(
        saved.sets.len() == sets.len(),
        "it is from other inputs: it has the sets {}, and this run has {}",
        names(saved.sets.iter().map(|set| set.name.as_str()).collect()),
        names(sets.iter().map(|set| set.name.as_str()).collect())
    );
    let mut changes = Vec::new();
    for (before, set) in saved.sets.iter().zip(sets) {
        let (old, new) = (&before.counters, Counters::of(set, saved.seed, solver));
        ensure!(
            old.set_hash == new.set_hash,
            "it is from other inputs: its set {} has other boards than {}",
            before.name,
            set.name
        );
        ensure!(
            (old.boards, &old.sample_hash) == (new.boards, &new.sample_hash),
            "it is from other settings: its sample of {} is not the one that its seed gives",
            set.name
        );
        for goal in Goal::BOTH {
            let (old, new) = (old.work(goal), new.work(goal));
            for (counter, saved, now) in
                [("guesses", old.guesses, new.guesses), ("sweeps", old.sweeps, new.sweeps)]
            {
                let change = (now as f64 - saved as f64) / saved.max(1) as f64;
                changes.push(Change { set: set.name.clone(), goal, counter, saved, now, change });
            }
        }
    }
    Ok(changes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_starts_at_eleven_pairs_and_then_narrows() {
        let mut ratios = Ratios::default();
        for n in 1..=100 {
            ratios.push(f64::from(n));
            assert_eq!(ratios.estimate().is_some(), n as usize >= Ratios::FEWEST);
        }
        // 101 C(100, k) / 2^100 is 0.0053 for k = 31 and 0.0114 for k = 32.
        let Estimate { median, low, high } = ratios.estimate().unwrap();
        assert_eq!((median, low, high), (50.5, 32.0, 69.0));
    }

    #[test]
    fn the_interval_rarely_misses_however_often_it_is_looked_at() {
        let mut rng = fastrand::Rng::with_seed(11);
        let mut ever_misses = || {
            let mut ratios = Ratios::default();
            (0..300).any(|_| {
                ratios.push((1.0 + rng.f64().powi(8)) / (1.0 + rng.f64().powi(8)));
                ratios.estimate().is_some_and(|found| found.low > 1.0 || found.high < 1.0)
            })
        };
        assert!((0..2000).filter(|_| ever_misses()).count() <= 20);
    }
}
