//! The pattern of some rows of JSON.

use super::Jsonl;
use super::json::{at_path, bare, reader, walk};
use crate::formats::fields::Role;
use crate::formats::pattern::{Pattern, Slot, place_in};
use crate::notation::template::{Spelling, Template};

impl Jsonl {
    pub(super) fn pattern(&self, row: &[u8]) -> Option<Pattern> {
        let Some(roles) = &self.roles else { return self.template(row).map(Pattern::of_puzzle) };
        let mut entries = Vec::new();
        walk(row, str::to_owned, |key, json| entries.push((key, json))).ok()?;
        // An entry that holds a board stays as it is around it.
        let mut template = |role: &Role| {
            let [wanted] = self.keys.get(role.columns.clone())? else { return None };
            let [(_, json)] = entries.extract_if(.., |(key, _)| key == wanted).collect::<Vec<_>>()[..] else {
                return None;
            };
            let json = at_path(json, &role.path)?;
            Some((place_in(row, json), Box::new(self.template(json)?)))
        };
        let (place, puzzle) = template(&roles.puzzle)?;
        let mut slots = vec![(place, Slot::Puzzle(puzzle))];
        if let Some(role) = &roles.answer {
            let (place, answer) = template(role)?;
            slots.push((place, Slot::Answer(answer)));
        }
        slots.extend(entries.iter().map(|(_, json)| (place_in(row, json), Slot::Other)));
        Pattern::new(row, slots)
    }

    /// That of a string, a list of numbers, or a list with a string for each cell.
    fn template(&self, json: &[u8]) -> Option<Template> {
        let notation = self.notation.bare();
        let spelling = match (json.first()?, memchr::memchr_iter(b'"', json).count()) {
            (b'"', _) => Spelling::Symbols,
            (b'[', 0) => Spelling::Numbers,
            (b'[', quotes) if quotes == 2 * notation.size.cells() => Spelling::Symbols,
            _ => return None,
        };
        let board = bare(&notation, json).ok()?.board(&notation).ok()?;
        Template::learn(&self.notation, spelling, json, &board)
    }
}

/// The length of the value at the start of `text`, if it is well formed.
#[inline]
pub fn value_length(text: &[u8]) -> Option<usize> {
    let mut json = reader(text);
    json.next_skip().ok()?;
    let value = &text[..json.current_index()];
    (value.is_ascii() || str::from_utf8(value).is_ok()).then_some(value.len())
}
