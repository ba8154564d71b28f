//! A chain as links that a reader can check one by one.

use super::argument::{Argument, Form, Line};
use super::board::{Board, Claim, cell_and_digit};
use super::trace::Why;
use serde::Serialize;
use std::fmt;

/// Why a chain's step holds. It prints as numbered links, and serialises as an object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// `contradiction`: the branches share an assumption, and have a candidate both on and off.
    /// `cases`: one of the branches' assumptions must hold, and all end alike.
    /// `cycle`: the branch ends where it began, so either all its links hold or all their opposites.
    pub argument: &'static str,
    /// Each begins with its assumption.
    pub branches: Vec<Vec<Link>>,
}

/// That a candidate is on or off, given a branch's assumption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The candidate's row, from 1.
    pub row: u8,
    /// Its column, from 1.
    pub column: u8,
    /// Its digit.
    pub digit: u8,
    /// Whether the cell holds the digit.
    pub on: bool,
    /// `assumed`, `excluded`, `naked-single`, `hidden-single`, `locked-candidates`, `hidden-pair`,
    /// `naked-pair`, `x-wing` or `chain`.
    pub rule: &'static str,
    /// The earlier links of the branch that it follows from, counting from 0.
    pub from: Vec<usize>,
    /// For `chain`, a proof that holds once the candidates of `from` are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
}

impl Proof {
    pub(super) fn new(board: &Board, argument: &Argument) -> Proof {
        let branches = argument
            .branches
            .iter()
            .map(|lines| (0..lines.len()).map(|index| link(board, lines, index)).collect());
        let name = match argument.rank.form {
            _ if argument.conclusion.is_none() => "cycle",
            Form::Double | Form::Cell | Form::Region => "cases",
            _ => "contradiction",
        };
        Proof { argument: name, branches: branches.collect() }
    }

    fn write(&self, f: &mut fmt::Formatter, indent: usize) -> fmt::Result {
        write!(f, "by {}", self.argument)?;
        for (number, link) in self.branches.iter().flat_map(|branch| branch.iter().enumerate()) {
            let indent = indent + if number == 0 { 2 } else { 4 };
            let verb = if link.on { "is" } else { "is not" };
            write!(
                f,
                "\n{:indent$}({number}) r{}c{} {verb} {}: {}",
                "", link.row, link.column, link.digit, link.rule
            )?;
            for (index, from) in link.from.iter().enumerate() {
                write!(f, "{} ({from})", if index == 0 { " from" } else { "," })?;
            }
            if let Some(proof) = &link.proof {
                f.write_str(", ")?;
                proof.write(f, indent)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}

fn link(board: &Board, lines: &[Line], index: usize) -> Link {
    let Line { node, inference } = &lines[index];
    let mut from = Vec::new();
    node.parents(board, inference.as_ref(), |parent: Claim| {
        from.extend(lines[..index].iter().position(|line| line.node.claim == parent));
    });
    from.sort_unstable();
    from.dedup();
    let rule = match (inference, node.why) {
        (Some(inference), _) => inference.name,
        (_, Why::Sees(..)) => "excluded",
        (_, Why::Last(0..81)) => "naked-single",
        (_, Why::Last(_)) => "hidden-single",
        _ => "assumed",
    };
    let proof = inference.as_ref().and_then(|inference| inference.nested.as_ref()).map(|nested| {
        let mut inner = board.clone();
        from.iter().for_each(|&premise| inner.remove(lines[premise].node.claim.candidate()));
        Proof::new(&inner, nested)
    });
    let (cell, digit) = cell_and_digit(node.claim.candidate());
    Link {
        row: cell.row(),
        column: cell.column(),
        digit: digit.get(),
        on: node.claim.is_on(),
        rule,
        from,
        proof,
    }
}
