//! Draws a board as a framed grid.

use crate::model::{GridView, Symbols};
use anstyle::{AnsiColor, Style};
use std::io::Write;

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
    pub fn against(puzzle: GridView, cell: usize) -> Ink {
        if puzzle.digits[cell] != 0 { Ink::Clue } else { Ink::Filled }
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

/// Adds the grid, three columns to a cell, with a line end after each of its lines. `ink` takes a cell's index.
pub fn grid(grid: GridView, symbols: &Symbols, ink: impl Fn(usize) -> Ink, out: &mut Vec<u8>) {
    let (side, across) = (grid.size.side(), grid.size.box_columns());
    let rule = |out: &mut Vec<u8>| {
        out.push(b' ');
        out.resize(out.len() + 3 * side + side / across - 1, b'-');
        out.push(b'\n');
    };
    for (row, digits) in grid.digits.chunks_exact(side).enumerate() {
        if row.is_multiple_of(grid.size.box_rows()) {
            rule(out);
        }
        let mut cell = row * side;
        for digits in digits.chunks_exact(across) {
            out.push(b'|');
            for &digit in digits {
                match (symbols.of(digit), ink(cell)) {
                    (b'.', _) => out.extend_from_slice(b"   "),
                    (symbol, Ink::Plain) => out.extend_from_slice(&[b' ', symbol, b' ']),
                    (symbol, ink) => _ = write!(out, " {0}{1}{0:#} ", ink.style(), char::from(symbol)),
                }
                cell += 1;
            }
        }
        out.extend_from_slice(b"|\n");
    }
    rule(out);
}

/// What `grid` draws in plain ink, to be filled in for many boards.
#[cfg(feature = "files")]
pub struct Drawing {
    template: super::template::Template,
    /// By digit.
    symbols: [u8; 256],
}

#[cfg(feature = "files")]
impl Drawing {
    pub fn new(size: crate::model::Size, symbols: &Symbols) -> Drawing {
        use super::template::{Spelling, Template};
        let (notation, mut text) = (super::Notation::new(size, *symbols), Vec::new());
        grid(GridView::new(size, &vec![1; size.cells()]), symbols, |_| Ink::Plain, &mut text);
        let places = Spelling::Symbols.places(&notation, &text).collect();
        Drawing {
            template: Template::new(&notation, Spelling::Drawn, &text, places),
            symbols: std::array::from_fn(|digit| if digit == 0 { b' ' } else { symbols.of(digit as u8) }),
        }
    }

    /// Its length in bytes.
    pub fn length(&self) -> usize {
        self.template.length()
    }

    #[inline]
    pub fn add(&self, digits: &[u8], out: &mut Vec<u8>) {
        self.template.fill(digits.iter().map(|&digit| self.symbols[usize::from(digit)]), out);
    }
}

/// What `grid` draws, as a string.
pub fn grid_text(drawn: GridView, symbols: &Symbols, ink: impl Fn(usize) -> Ink) -> String {
    let mut text = Vec::new();
    grid(drawn, symbols, ink, &mut text);
    String::from_utf8(text).unwrap_or_default()
}
