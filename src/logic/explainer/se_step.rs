//! A step with its rating.

use crate::logic::chains::{Chain, Proof};
use crate::logic::{Action, Renaming, Sentence, Step, Technique};
use crate::model::{Digits, Symbols, Tenths};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt;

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

    /// The same step on an isomorph.
    pub(crate) fn renamed(mut self, renaming: &Renaming) -> SeStep {
        self.proof.iter_mut().for_each(|proof| renaming.proof(proof));
        SeStep { step: renaming.step(self.step), ..self }
    }

    /// In words, with its digits in some symbols.
    pub(crate) fn sentence(&self, symbols: &Symbols) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let sentence = Sentence { step: &self.step, symbols };
            write!(f, "[{}] {}: ", Tenths(self.tenths), self.name)?;
            match (&self.proof, &self.step.action) {
                (Some(proof), _) => {
                    sentence.outcome(f)?;
                    write!(f, ", {proof}")
                }
                (None, Action::Place(..)) if self.step.technique <= Technique::NakedSingle => {
                    sentence.body(f)
                }
                (None, _) => sentence.pattern(f).and_then(|()| sentence.outcome(f)),
            }
        })
    }
}

impl fmt::Display for SeStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.sentence(&Symbols::default()).fmt(f)
    }
}

impl Serialize for SeStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("se", &f64::from(Tenths(self.tenths)))?;
        self.step.serialize_entries(self.name, &mut object)?;
        if let Some(proof) = &self.proof {
            object.serialize_entry("proof", proof)?;
        }
        object.end()
    }
}
