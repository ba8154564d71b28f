//! Runs a gate's two commands, and says which is at fault if one fails.

use super::process::{Program, Workload};
use anyhow::{Result, anyhow};
use std::time::Duration;

/// Why the timing stopped, where it is the candidate's fault and so a verdict.
#[derive(Debug, thiserror::Error)]
#[error("the candidate failed: {0}")]
pub struct CandidateFailed(String);

/// `Workload::check` or `Workload::time`.
type Run = fn(&Workload, &Program, Duration) -> Result<Duration, String>;

pub struct Rivals<'a> {
    pub baseline: &'a Program,
    pub candidate: &'a Program,
    pub timeout: Duration,
}

impl Rivals<'_> {
    fn baseline(&self, run: Run, workload: &Workload) -> Result<f64> {
        let time = run(workload, self.baseline, self.timeout);
        Ok(time.map_err(|failure| anyhow!("the baseline failed: {failure}"))?.as_secs_f64())
    }

    fn candidate(&self, run: Run, workload: &Workload) -> Result<f64> {
        Ok(run(workload, self.candidate, self.timeout).map_err(CandidateFailed)?.as_secs_f64())
    }

    /// Checks the answers of both, and gives the slower one's seconds.
    pub fn check(&self, workload: &Workload) -> Result<f64> {
        Ok(self.baseline(Workload::check, workload)?.max(self.candidate(Workload::check, workload)?))
    }

    /// The candidate's time over the baseline's.
    pub fn ratio(&self, workload: &Workload, candidate_first: bool) -> Result<f64> {
        if candidate_first {
            Ok(self.candidate(Workload::time, workload)? / self.baseline(Workload::time, workload)?)
        } else {
            let baseline = self.baseline(Workload::time, workload)?;
            Ok(self.candidate(Workload::time, workload)? / baseline)
        }
    }
}
