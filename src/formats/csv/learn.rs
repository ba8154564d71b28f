//! The pattern of a table's rows.

use super::Csv;
use super::rows::Splitter;
use crate::formats::fields::Role;
use crate::formats::pattern::{Pattern, Slot};
use crate::notation::template::{Spelling, Template};
use crate::notation::value::Value;
use memchr::memchr;

impl Csv {
    /// That of a whole row of one line.
    pub(super) fn pattern(&self, row: &[u8], splitter: &mut Splitter) -> Option<Pattern> {
        let fields = splitter.places(row).filter(|fields| fields.len() == self.width)?;
        let notation = self.notation.bare();
        let template = |role: &Role| {
            let own = fields.get(role.columns.clone())?;
            let place = own.first()?.start..own.last()?.end;
            let board = match own {
                [_] => notation.board(&row[place.clone()]),
                _ => role.board(&notation, |column| Value::text(&row[fields[column].clone()])),
            };
            let template =
                Template::learn(&self.notation, Spelling::Symbols, &row[place.clone()], &board.ok()?)?;
            Some((place, Box::new(template)))
        };
        let (place, puzzle) = template(&self.roles.puzzle)?;
        let mut slots = vec![(place, Slot::Puzzle(puzzle))];
        if let Some(role) = &self.roles.answer {
            let (place, answer) = template(role)?;
            slots.push((place, Slot::Answer(answer)));
        }
        for (column, field) in fields.iter().enumerate() {
            if !self.roles.iter().any(|role| role.columns.contains(&column)) {
                // The next row may do without the quotes, or need them.
                let quotes = usize::from(row[..field.start].ends_with(b"\""));
                slots.push((field.start - quotes..field.end + quotes, Slot::Other));
            }
        }
        Pattern::new(row, slots)
    }

    /// The length of the field at the start of `text`, up to its first closing quote if it has quotes.
    #[inline]
    pub(super) fn field_length(&self, text: &[u8]) -> Option<usize> {
        match text {
            [b'"', inside @ ..] => Some(memchr(b'"', inside)? + 2),
            _ => Some(memchr(self.delimiter, text).unwrap_or(text.len())),
        }
    }
}
