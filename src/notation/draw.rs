//! Draws a board as a framed grid.

use crate::model::{Cell, Grid};
use anstyle::{AnsiColor, Style};

const RULE: &str = " -----------------------------\n";

/// What a digit is, which decides its colour.
#[derive(Clone, Copy)]
pub enum Ink {
    Plain,
    Clue,
    Filled,
    Clash,
}

impl Ink {
    /// Tells the clues of `puzzle` from the digits that were filled in.
    pub fn against(puzzle: &Grid, cell: Cell) -> Ink {
        if puzzle.get(cell).is_some() { Ink::Clue } else { Ink::Filled }
    }

    fn style(self) -> Style {
        match self {
            Ink::Plain => Style::new(),
            Ink::Clue => Style::new().bold(),
            Ink::Filled => AnsiColor::Cyan.on_default(),
            Ink::Clash => AnsiColor::Red.on_default().bold(),
        }
    }
}

/// The grid, 31 columns wide, with a line end after each of its 13 lines.
pub fn grid(grid: &Grid, ink: impl Fn(Cell) -> Ink) -> String {
    let mut text = String::with_capacity(13 * 32);
    for cell in Cell::all() {
        text += if cell.index() % 27 == 0 { RULE } else { "" };
        text += if cell.index() % 3 == 0 { "| " } else { " " };
        match (grid.get(cell), ink(cell)) {
            (None, _) => text.push(' '),
            (Some(digit), Ink::Plain) => text.push(char::from(b'0' + digit.get())),
            (Some(digit), ink) => text += &format!("{0}{digit}{0:#}", ink.style()),
        }
        text += if cell.column() == 9 { " |\n" } else { " " };
    }
    text + RULE
}
