//! A board and its conflicts as text.

use super::AnyBoard;
use super::any::{bit, digits};
use crate::model::{Symbols, UnitKind};
use crate::notation::draw::{self, Ink};
use std::fmt;

impl fmt::Display for AnyBoard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let symbols = Symbols::standard(self.size());
        f.write_str(draw::grid_text(self.grid().view(), &symbols, |_| Ink::Plain).trim_end())
    }
}

impl AnyBoard {
    /// A table of the digits placed in each row, column and square, and then a line for each clash.
    pub fn conflicts(&self) -> String {
        self.conflicts_in(&Symbols::standard(self.size()))
    }

    pub(crate) fn conflicts_in(&self, symbols: &Symbols) -> String {
        let side = self.size().side();
        let width = (2 * side + 2).max("in column  ".len());
        let mut lines =
            vec![format!("{:9}{:width$}{:width$}{}", "placed", "in row", "in column", "in square")];
        for number in 0..side {
            let [row, column, square] =
                UnitKind::ALL.map(|kind| self.tick_off(self.geometry.unit(kind, number), symbols));
            lines.push(format!("{:<9}{row:width$}{column:width$}{square}", number + 1));
        }
        lines.extend(self.clashes().iter().map(|clash| format!("clash: {}", clash.describe(symbols))));
        lines.join("\n")
    }

    /// Every digit, with a dot for each that the unit lacks.
    fn tick_off(&self, unit: usize, symbols: &Symbols) -> String {
        let held = |digit| if self.placed_in(unit) & bit(digit) != 0 { digit } else { 0 };
        digits(self.geometry.digits).flat_map(|digit| [' ', symbols.of(held(digit)).into()]).skip(1).collect()
    }

    /// The pencil marks as they were given, a row to a line, if there are any.
    pub(crate) fn marks_in(&self, symbols: &Symbols) -> Option<String> {
        let group = |&mask: &u16| match mask {
            0 => "none".to_owned(),
            _ => digits(mask.into()).map(|digit| char::from(symbols.of(digit))).collect(),
        };
        let groups: Vec<String> = self.grid().marks()?.iter().map(group).collect();
        let width = groups.iter().map(String::len).max()?;
        let padded: Vec<String> = groups.iter().map(|group| format!("{group:width$}")).collect();
        let triads: Vec<String> = padded.chunks(3).map(|triad| triad.join(" ")).collect();
        Some(triads.chunks(3).map(|row| format!("| {} |\n", row.join(" | "))).collect())
    }
}
