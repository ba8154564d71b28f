//! Digs boards of other sizes than 9x9, in rounds of one search for each.
//!
//! While a board is dense, nearly every clue can go. So it leaps: many come out at once, and one count of
//! its solutions clears them all. A leap that fails is halved, down to the clue that must stay.

use super::dig::{Dug, Start};
use super::digger::{Digger, Mark, Site};
use crate::kernel::{Outcome, Solver};
use crate::model::{Error, Grids, Size};

/// The most orbits in doubt that one leap takes out.
const LONGEST_LEAP: usize = 16;

/// The guesses that one search may take. Near a minimal 25x25 puzzle, most would take millions.
fn most_guesses(size: Size) -> u64 {
    match size.side() {
        ..=9 => u64::MAX,
        10..=16 => 10_000,
        _ => 100,
    }
}

pub fn dig_in_rounds<const WORDS: usize>(
    solver: &Solver,
    site: &Site<WORDS>,
    starts: &[Start],
) -> Result<Vec<Dug>, Error> {
    let size = site.size;
    let solver = solver.clone().max_guesses(Some(solver.most_guesses(size).min(most_guesses(size))));
    let leaper = |start| Leaper { digger: Digger::new(site, start), suspects: 0, is_hard: false };
    let mut leapers: Vec<Leaper<WORDS>> = starts.iter().map(leaper).collect();
    loop {
        let (mut leaps, mut landings) = (Vec::new(), Grids::with_capacity(size, 0));
        let (mut probers, mut probes, mut banned) = (Vec::new(), Grids::with_capacity(size, 0), Vec::new());
        for leaper in &mut leapers {
            if let Some(leap) = leaper.leap(size) {
                landings.push(leaper.digger.dug.puzzle.view());
                leaps.push((leaper, leap));
            } else if let Some(cell) = leaper.next_doubt() {
                probes.push(leaper.digger.dug.puzzle.view());
                banned.push((cell as u16, leaper.digger.digit(cell)));
                probers.push(&mut leaper.digger);
            }
        }
        if leaps.is_empty() && probers.is_empty() {
            return Ok(leapers.into_iter().map(|leaper| leaper.digger.dug).collect());
        }
        let counts = solver.search_grids(&landings, 2).outcomes;
        let answers = solver.search_without(&probes, &banned);
        if solver.is_cancelled() {
            return Err(Error::Cancelled);
        }
        leaps.into_iter().zip(&counts).for_each(|((leaper, leap), count)| leaper.land(leap, count));
        probers.into_iter().zip(&answers).for_each(|(digger, answer)| digger.take(answer));
    }
}

struct Leaper<'a, const WORDS: usize> {
    digger: Digger<'a, WORDS>,
    /// After a failed leap, how many of the next orbits in doubt cannot all go.
    suspects: usize,
    /// Whether a leap's search has given up, after which most would.
    is_hard: bool,
}

struct Leap<const WORDS: usize> {
    from: Mark<WORDS>,
    orbits: usize,
}

impl<const WORDS: usize> Leaper<'_, WORDS> {
    /// The next cell that only a search can settle.
    fn next_doubt(&mut self) -> Option<usize> {
        loop {
            let cell = self.digger.next_doubt()?;
            if !self.digger.can_swap(cell) {
                return Some(cell);
            }
            self.digger.settle(true);
        }
    }

    /// Takes out some orbits on trust, unless it is time for a probe.
    fn leap(&mut self, size: Size) -> Option<Leap<WORDS>> {
        if self.is_hard || self.suspects == 1 || self.digger.is_in_trial() {
            self.suspects = 0;
            return None;
        }
        let length = if self.suspects == 0 { LONGEST_LEAP } else { self.suspects / 2 };
        let is_dense = |digger: &Digger<WORDS>| digger.clues() > size.cells() * 7 / 16;
        let (from, mut doubts) = (self.digger.mark(), 0);
        while self.digger.is_in_trial() || (doubts < length && is_dense(&self.digger)) {
            if self.next_doubt().is_none() {
                break;
            }
            self.digger.settle(false);
            doubts += 1;
        }
        (doubts > 0).then_some(Leap { from, orbits: doubts.min(length) })
    }

    fn land(&mut self, leap: Leap<WORDS>, outcome: &Outcome<()>) {
        self.digger.dug.work += outcome.work;
        if outcome.count == 1 && outcome.unfinished().is_none() {
            self.suspects = self.suspects.saturating_sub(leap.orbits);
        } else {
            self.digger.go_back(leap.from);
            self.suspects = leap.orbits;
            self.is_hard = outcome.unfinished().is_some();
        }
    }
}
