//! One puzzle on its way down: which clue is tried next, and what is plain without a search.

use super::Symmetry;
use super::cell_set::CellSet;
use super::dig::{Dug, Start};
use crate::kernel::Outcome;
use crate::model::Size;
use smallvec::SmallVec;

/// What digging needs to know of each cell.
pub struct Site<const WORDS: usize> {
    pub size: Size,
    cells: Vec<Surroundings<WORDS>>,
}

struct Surroundings<const WORDS: usize> {
    units: [CellSet<WORDS>; 3],
    peers: CellSet<WORDS>,
    /// The cells that come and go with it.
    orbit: CellSet<WORDS>,
}

impl<const WORDS: usize> Site<WORDS> {
    pub fn new(size: Size, symmetry: Symmetry) -> Self {
        let mut all = [[CellSet::EMPTY; Size::LONGEST_SIDE]; 3];
        for cell in 0..size.cells() {
            for (units, unit) in all.iter_mut().zip(size.place(cell)) {
                units[unit] = units[unit] | CellSet::of(cell);
            }
        }
        let surroundings = |cell| {
            let [row, column, square] = size.place(cell);
            let units = [all[0][row], all[1][column], all[2][square]];
            let orbit = symmetry.orbit(size, cell).fold(CellSet::EMPTY, |set, cell| set | CellSet::of(cell));
            Surroundings { units, peers: (units[0] | units[1] | units[2]) ^ CellSet::of(cell), orbit }
        };
        Site { size, cells: (0..size.cells()).map(surroundings).collect() }
    }
}

/// The cells that hold each digit, and at index 0 the blanks.
type Places<const WORDS: usize> = SmallVec<[CellSet<WORDS>; 10]>;

fn places<const WORDS: usize>(size: Size, digits: &[u8]) -> Places<WORDS> {
    let mut places = Places::from_elem(CellSet::EMPTY, size.side() + 1);
    for (cell, &digit) in digits.iter().enumerate() {
        let set = &mut places[usize::from(digit)];
        *set = *set | CellSet::of(cell);
    }
    places
}

/// A point to which a digger can go back.
#[derive(Clone, Copy)]
pub struct Mark<const WORDS: usize> {
    tried: usize,
    blanks: CellSet<WORDS>,
}

pub struct Digger<'a, const WORDS: usize> {
    pub dug: Dug,
    site: &'a Site<WORDS>,
    start: &'a Start,
    /// The cells in the order that they are tried, and how many have been.
    order: SmallVec<[u16; 81]>,
    tried: usize,
    places: Places<WORDS>,
    /// The orbit on trial: its cells that are out, awaiting their probes. Those that pass go back in
    /// for the moment, which is harmless and makes the later probes quicker.
    orbit: CellSet<WORDS>,
    unproven: CellSet<WORDS>,
}

impl<'a, const WORDS: usize> Digger<'a, WORDS> {
    pub fn new(site: &'a Site<WORDS>, start: &'a Start) -> Self {
        let mut order: SmallVec<_> = (0..site.size.cells() as u16).collect();
        start.random.clone().shuffle(&mut order);
        Digger {
            dug: Dug { puzzle: start.puzzle.clone(), work: start.work, unproven: false },
            site,
            start,
            order,
            tried: 0,
            places: places(site.size, start.puzzle.digits()),
            orbit: CellSet::EMPTY,
            unproven: CellSet::EMPTY,
        }
    }

    /// The solution's digit in a cell.
    #[inline]
    pub fn digit(&self, cell: usize) -> u8 {
        self.start.solution[cell]
    }

    pub fn clues(&self) -> usize {
        self.site.cells.len() - self.places[0].len()
    }

    /// Whether some cells of an orbit await their probes.
    pub fn is_in_trial(&self) -> bool {
        !self.unproven.is_empty()
    }

    /// Where it is, which must be between trials.
    pub fn mark(&self) -> Mark<WORDS> {
        Mark { tried: self.tried, blanks: self.places[0] }
    }

    pub fn go_back(&mut self, mark: Mark<WORDS>) {
        self.tried = mark.tried;
        self.toggle(self.places[0] ^ mark.blanks);
    }

    /// Blanks cells that hold their digits, and restores cells that are blank.
    #[inline]
    fn toggle(&mut self, cells: CellSet<WORDS>) {
        let (places, puzzle) = (&mut self.places[..], &mut self.dug.puzzle.digits[..]);
        places[0] = places[0] ^ cells;
        cells.for_each(|cell| {
            let digit = self.start.solution[cell];
            puzzle[cell] ^= digit;
            places[usize::from(digit)] = places[usize::from(digit)] ^ CellSet::of(cell);
        });
    }

    /// Takes out the next orbit that may go. Each is tried once, at its lowest cell's turn.
    #[inline]
    fn start_trial(&mut self) -> Option<()> {
        while !self.is_in_trial() {
            let cell = usize::from(*self.order.get(self.tried)?);
            self.tried += 1;
            let orbit = self.site.cells[cell].orbit & !self.places[0];
            let floor = self.start.floor;
            if orbit.first() == cell && (floor == 0 || self.clues() >= floor + orbit.len()) {
                (self.orbit, self.unproven) = (orbit, orbit);
                self.toggle(orbit);
            }
        }
        Some(())
    }

    /// Whether a blank's digit is its only candidate, or the cell is that digit's only place in a unit.
    /// Most early removals are settled so, without a probe.
    #[inline]
    fn is_single(&self, cell: usize) -> bool {
        let Surroundings { units, peers, .. } = &self.site.cells[cell];
        if self.places[1..].iter().filter(|&&places| (places & *peers).is_empty()).count() == 1 {
            return true;
        }
        let mut elsewhere = self.places[0] ^ CellSet::of(cell);
        self.places[usize::from(self.digit(cell))]
            .for_each(|twin| elsewhere = elsewhere & !self.site.cells[twin].peers);
        units.iter().any(|&unit| (elsewhere & unit).is_empty())
    }

    /// Whether a blank's digit can trade places with another among the blanks, which gives a second
    /// solution. That is why most clues that must stay on a dense board do.
    pub fn can_swap(&self, cell: usize) -> bool {
        let (own, peers) = (usize::from(self.digit(cell)), self.site.cells[cell].peers);
        let mut others =
            (1..self.places.len()).filter(|&other| other != own && (self.places[other] & peers).is_empty());
        others.any(|other| {
            let (mut chain, mut open) = (CellSet::of(cell), CellSet::<WORDS>::of(cell));
            while !open.is_empty() {
                let link = open.first();
                let partner = own + other - usize::from(self.digit(link));
                let peers = self.site.cells[link].peers;
                if !(peers & self.places[partner]).is_empty() {
                    return false;
                }
                open = open ^ CellSet::of(link);
                (peers & self.places[0] & !chain).for_each(|peer| {
                    if usize::from(self.digit(peer)) == partner {
                        chain = chain | CellSet::of(peer);
                        open = open | CellSet::of(peer);
                    }
                });
            }
            true
        })
    }

    /// Goes on to the next cell that is out and is not a single, if there is one.
    #[inline]
    pub fn next_doubt(&mut self) -> Option<usize> {
        loop {
            self.start_trial()?;
            let cell = self.unproven.first();
            if !self.is_single(cell) {
                return Some(cell);
            }
            self.settle(false);
        }
    }

    /// Ends the trial of the first unproven cell. If its clue is `needed`, the whole orbit stays.
    #[inline]
    pub fn settle(&mut self, needed: bool) {
        let cell = CellSet::of(self.unproven.first());
        let (toggled, unproven) = match needed {
            true => (self.unproven, CellSet::EMPTY),
            false if self.unproven == cell => (self.orbit ^ cell, CellSet::EMPTY),
            false => (cell, self.unproven ^ cell),
        };
        self.toggle(toggled);
        self.unproven = unproven;
    }

    /// Takes the outcome of the probe of the cell in doubt.
    #[inline]
    pub fn take<G>(&mut self, outcome: &Outcome<G>) {
        self.dug.work += outcome.work;
        // Only a finished search proves that a clue can go.
        let gave_up = outcome.count == 0 && outcome.unfinished().is_some();
        self.dug.unproven |= gave_up;
        self.settle(outcome.count > 0 || gave_up);
    }
}
