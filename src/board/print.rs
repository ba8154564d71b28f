//! A board and its conflicts as text.

use super::Board;
use crate::model::{Digits, Unit};
use crate::notation::draw::{self, Ink};
use std::fmt;

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(draw::grid_text((&self.grid).into(), &Default::default(), |_| Ink::Plain).trim_end())
    }
}

impl Board {
    /// A table of the digits placed in each row, column and square, and then a line for each clash.
    pub fn conflicts(&self) -> String {
        let mut lines = vec![format!("{:9}{:20}{:20}{}", "placed", "in row", "in column", "in square")];
        for number in 0..9 {
            let [row, column, square] = [0, 9, 18].map(|kind| tick_off(self.placed(Unit(kind + number))));
            lines.push(format!("{:<9}{row:20}{column:20}{square}", number + 1));
        }
        lines.extend(self.clashes().iter().map(|clash| format!("clash: {clash}")));
        lines.join("\n")
    }
}

/// The nine digits, with a dot for each that is missing.
fn tick_off(digits: Digits) -> String {
    let marks =
        Digits::ALL.iter().map(|digit| if digits.contains(digit) { digit.to_string() } else { ".".into() });
    marks.collect::<Vec<_>>().join(" ")
}
