//! What a gate compared and what it found, for a terminal, in Markdown and in JSON.

use super::gate::{Change, Estimate, RISK};
use super::table::{self, Table, row};
use serde::Serialize;

/// Raised whenever a reader of the JSON would have to change.
const VERSION: u64 = 1;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    WithinLimit,
    OverLimit,
    Undecided,
    CandidateFailed,
    /// The gate could not judge.
    Error,
}

/// Filled in as the gate goes, so that one that stops early still shows how far it got.
#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "kebab-case")]
pub enum Evidence {
    Baseline(Race),
    Report(Recount),
}

#[derive(Default, Serialize)]
pub struct Race {
    pub baseline: String,
    pub candidate: String,
    pub boards: Option<usize>,
    pub pairs: usize,
    pub ratio: Option<Estimate>,
}

#[derive(Default, Serialize)]
pub struct Recount {
    pub report: String,
    pub counters: Vec<Change>,
    /// Why the counters differ, if any do, and what to do.
    pub advice: Option<String>,
}

#[derive(Serialize)]
pub struct Ruling {
    version: u64,
    ninefold: &'static str,
    verdict: &'static str,
    finding: Finding,
    reason: String,
    max_slowdown: f64,
    #[serde(flatten)]
    evidence: Evidence,
}

impl Finding {
    pub fn fails(self, strict: bool) -> bool {
        match self {
            Finding::WithinLimit => false,
            Finding::Undecided => strict,
            Finding::OverLimit | Finding::CandidateFailed | Finding::Error => true,
        }
    }
}

impl Evidence {
    /// What was compared.
    fn subjects(&self) -> Vec<String> {
        match self {
            Evidence::Baseline(race) => {
                let commands =
                    [format!("baseline: {}", race.baseline), format!("candidate: {}", race.candidate)];
                commands.into_iter().chain(race.boards.map(|boards| format!("boards: {boards}"))).collect()
            }
            Evidence::Report(recount) => vec![format!("report: {}", recount.report)],
        }
    }

    fn table(&self) -> Option<Table> {
        let Evidence::Report(Recount { counters, .. }) = self else { return None };
        let mut table = vec![row([&"set", &"goal", &"counter", &"saved", &"now", &"change"])];
        table.extend(counters.iter().map(|Change { set, goal, counter, saved, now, change }| {
            row([set, &goal.name(), counter, saved, now, &format!("{:+.2}%", change * 100.0)])
        }));
        Some(table).filter(|table| table.len() > 1)
    }

    fn remarks(&self) -> Vec<String> {
        match self {
            Evidence::Baseline(Race { ratio: Some(Estimate { median, low, high }), pairs, .. }) => vec![
                format!(
                    "ratio: {median:.3} (the candidate's time over the baseline's, median of {pairs} pairs)"
                ),
                format!("interval: {low:.3} to {high:.3} ({}% confidence)", 100.0 - RISK * 100.0),
            ],
            Evidence::Baseline(_) => Vec::new(),
            Evidence::Report(recount) => Vec::from_iter(recount.advice.clone()),
        }
    }
}

impl Ruling {
    pub fn new(
        finding: Finding,
        reason: String,
        strict: bool,
        max_slowdown: f64,
        evidence: Evidence,
    ) -> Ruling {
        let verdict = match finding {
            Finding::Error => "error",
            _ if finding.fails(strict) => "fail",
            _ => "pass",
        };
        let ninefold = env!("CARGO_PKG_VERSION");
        Ruling { version: VERSION, ninefold, verdict, finding, reason, max_slowdown, evidence }
    }

    /// Nothing for an error, which goes to standard error.
    pub fn terminal(&self) -> String {
        if self.finding == Finding::Error {
            return String::new();
        }
        let lines = self.evidence.table().map(|table| table::aligned(&table)).into_iter();
        let text: String = lines.chain(self.evidence.remarks()).map(|line| line + "\n").collect();
        format!("{text}verdict: {}: {}\n", self.verdict, self.reason)
    }

    pub fn markdown(&self) -> String {
        let reason = vec![format!("reason: {}", self.reason)];
        let list =
            table::markdown_list(&[reason, self.evidence.subjects(), self.evidence.remarks()].concat());
        let table = self.evidence.table().map(|table| format!("\n{}", table::markdown(&table)));
        format!("### ninefold gate: {}\n\n{list}{}", self.verdict, table.unwrap_or_default())
    }
}
