//! A step with its rating.

use crate::logic::chains::{Chain, Proof};
use crate::logic::{Step, Technique};
use crate::model::Digits;

/// A step on Sudoku Explainer's scale. It prints as a sentence, and serialises as an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeStep {
    /// Its rating in tenths: 72 is 7.2.
    pub tenths: u8,
    /// The form of its technique, such as `direct-pointing` or `unique-rectangle-2`.
    pub name: &'static str,
    /// What it reasons from, and what follows.
    pub step: Step,
    /// The links, if it is a chain.
    pub proof: Option<Proof>,
}

impl SeStep {
    pub(super) fn new(tenths: u8, name: &'static str, step: Step) -> SeStep {
        SeStep { tenths, name, step, proof: None }
    }

    pub(super) fn of_chain(chain: Chain) -> SeStep {
        let step = Step {
            technique: Technique::Chain,
            units: Vec::new(),
            cells: Vec::new(),
            digits: Digits(0),
            action: chain.action,
        };
        SeStep { tenths: chain.tenths, name: chain.name, step, proof: Some(chain.proof) }
    }
}
