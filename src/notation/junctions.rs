//! Grids with gaps between their bands may have nothing between each other. Then two bands run together, and a
//! gap is put at that *junction*.

use super::gather::{Entry, Gap, Gather, NO_GAP};

const RULE: Gap = Gap { frames: 1, ..NO_GAP };
/// Stronger than any frames and empty lines. At a doubtful one, a row is missing or extra on one side or the other.
const JUNCTION: Gap = Gap { empty_lines: 3, ..NO_GAP };
const DOUBTFUL_JUNCTION: Gap = Gap { empty_lines: 4, ..NO_GAP };

#[derive(Clone, Copy, PartialEq)]
pub enum Junctions {
    /// Grids are set apart just as bands are, so two bands together have only lost their gap.
    Nowhere,
    Possible,
    /// Grids of two bands run together. That shows only at the start: later, a junction looks like a framed grid.
    Everywhere,
}

impl Entry {
    pub fn is_at_junction(&self) -> bool {
        matches!(self.below, JUNCTION | DOUBTFUL_JUNCTION)
    }

    /// Whether it may belong to the next grid, which only the rows after it show.
    pub fn is_in_doubt(&self) -> bool {
        self.below == DOUBTFUL_JUNCTION
    }
}

impl Gather<'_> {
    /// What a file's first rows say of its junctions.
    pub fn junctions(self, rows: &[Entry]) -> Junctions {
        let band = self.0.size.box_rows();
        let runs = rows.split_inclusive(|entry| entry.below != NO_GAP);
        let runs: Vec<_> = runs.map(|run| (run.len(), run[run.len() - 1].below)).collect();
        let are_like_bands = |runs: &[(usize, Gap)]| runs.iter().all(|&run| run == (band, runs[0].1));
        if self.side() == 2 * band && runs.starts_with(&[(band, RULE), (2 * band, RULE)]) {
            Junctions::Everywhere
        } else if runs.windows(self.side() / band).any(are_like_bands) {
            Junctions::Nowhere
        } else {
            Junctions::Possible
        }
    }

    /// Parts the last rows if they are a junction: about two bands between like gaps, after less than a grid.
    pub fn part_junction(self, rows: &mut [Entry], junctions: Junctions) {
        let Some(gap) = rows.last().map(|last| last.below).filter(|&gap| gap != NO_GAP && !gap.text) else {
            return;
        };
        let (side, band) = (self.side(), self.0.size.box_rows());
        let unbroken = |end: usize| {
            1 + rows[..end].iter().rev().take(side + 1).take_while(|entry| entry.below == NO_GAP).count()
        };
        let length = unbroken(rows.len() - 1);
        let Some(above) = rows.len().checked_sub(length + 1) else { return };
        let is_junction = length + 1 >= 2 * band
            && rows[above].below == gap
            && match junctions {
                Junctions::Nowhere => false,
                Junctions::Possible => length.max(unbroken(above)) < side,
                Junctions::Everywhere => gap == RULE,
            };
        if is_junction {
            rows[above + band].below = if length == 2 * band { JUNCTION } else { DOUBTFUL_JUNCTION };
        }
    }
}
