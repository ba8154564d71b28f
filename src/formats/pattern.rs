//! The fast path of every format with a record on each line. A reader learns a pattern from a record that it
//! has read with care, and needs that care again only for a record that does not fit.

use super::Parsed;
use crate::model::{GridView, ParseError, Size};
use crate::notation::template::Template;
use std::ops::Range;

/// What may differ from one record to the next.
pub enum Slot {
    Puzzle(Box<Template>),
    Answer(Box<Template>),
    /// A field that is not read.
    Other,
}

/// A record's text, as slots and the bytes between them.
pub struct Pattern {
    /// Each slot, after the bytes that lead to it.
    slots: Vec<(Vec<u8>, Slot)>,
    end: Vec<u8>,
}

impl Pattern {
    /// Takes the slots with their places in `record`. Gives `None` if some overlap.
    pub fn new(record: &[u8], mut places: Vec<(Range<usize>, Slot)>) -> Option<Pattern> {
        places.sort_by_key(|(place, _)| place.start);
        let (mut slots, mut at) = (Vec::new(), 0);
        for (place, slot) in places {
            slots.push((record.get(at..place.start)?.to_vec(), slot));
            at = place.end;
        }
        Some(Pattern { slots, end: record[at..].to_vec() })
    }

    /// That of a record that is only a puzzle.
    pub fn of_puzzle(template: Template) -> Pattern {
        Pattern { slots: vec![(Vec::new(), Slot::Puzzle(template.into()))], end: Vec::new() }
    }
}

/// Reads one chunk's records by the latest pattern.
pub struct Matcher {
    pattern: Option<Pattern>,
    size: Size,
    puzzle: Vec<u8>,
    answer: Vec<u8>,
    /// How many records have not fitted.
    misses: usize,
}

impl Matcher {
    pub fn new(size: Size) -> Matcher {
        Matcher { pattern: None, size, puzzle: vec![0; size.cells()], answer: Vec::new(), misses: 0 }
    }

    /// Adds the record at `place` if it fits. `other` gives the length of a field at the start of some text.
    #[inline(always)]
    pub fn add(
        &mut self,
        text: &[u8],
        place: Range<usize>,
        other: impl Fn(&[u8]) -> Option<usize>,
        parsed: &mut Parsed,
    ) -> bool {
        if self.read(&text[place.clone()], other).is_none() {
            return false;
        }
        parsed.push_clean(
            place,
            GridView::new(self.size, &self.puzzle),
            match self.answer.is_empty() {
                true => Err(&ParseError::NoBoard),
                false => Ok(GridView::new(self.size, &self.answer)),
            },
        );
        true
    }

    #[inline(always)]
    fn read(&mut self, mut rest: &[u8], other: impl Fn(&[u8]) -> Option<usize>) -> Option<()> {
        let pattern = self.pattern.as_ref()?;
        for (lead, slot) in &pattern.slots {
            rest = after(lead, rest)?;
            let length = match slot {
                Slot::Puzzle(template) => template.read(rest, &mut self.puzzle).then_some(template.length()),
                Slot::Answer(template) => template.read(rest, &mut self.answer).then_some(template.length()),
                Slot::Other => other(rest),
            };
            rest = &rest[length?..];
        }
        after(&pattern.end, rest)?.is_empty().then_some(())
    }

    /// Learns from a record that did not fit; ever more seldom, so that irregular input pays little for it.
    pub fn miss(&mut self, learn: impl FnOnce() -> Option<Pattern>) {
        self.misses += 1;
        if self.misses.is_power_of_two()
            && let Some(pattern) = learn()
        {
            let has_answer = pattern.slots.iter().any(|(_, slot)| matches!(slot, Slot::Answer(_)));
            self.answer.resize(if has_answer { self.size.cells() } else { 0 }, 0);
            self.pattern = Some(pattern);
        }
    }
}

/// As `strip_prefix`, without its call for the few bytes that most leads have.
#[inline(always)]
fn after<'a>(lead: &[u8], text: &'a [u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(lead.len())?;
    start.iter().zip(lead).all(|(own, usual)| own == usual).then_some(rest)
}

/// Where `part`, which is a slice of `whole`, lies in it.
pub fn place_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
