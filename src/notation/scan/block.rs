//! Successive lines with no prose between them, and the grids among them.

use super::without_full_stop;
use crate::model::{AnyGrid, ParseError};
use crate::notation::Notation;
use crate::notation::gather::{self, Gather};
use crate::notation::row::{Blanks, Row};
use std::ops::Range;

/// A grid, its rows' text, and its place in the whole text.
type Gathered = (Result<AnyGrid, ParseError>, Vec<u8>, Range<usize>);

#[derive(Default)]
pub struct Block {
    text: Vec<u8>,
    /// Where each line is in `text`, and where it starts in the whole text.
    lines: Vec<(Range<usize>, usize)>,
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn add(&mut self, line: &[u8], at: usize) {
        self.lines.push((self.text.len()..self.text.len() + line.len(), at));
        self.text.extend_from_slice(line);
    }

    /// Empties the block.
    pub fn take_grids(&mut self, notation: &Notation) -> Vec<Gathered> {
        let grids =
            if self.lines.len() < notation.most_of_a_side() { Vec::new() } else { self.grids(notation) };
        self.text.clear();
        self.lines.clear();
        grids
    }

    fn grids(&self, notation: &Notation) -> Vec<Gathered> {
        let lines = || self.lines.iter().map(|(line, at)| (&self.text[line.clone()], *at));
        let blanks = Blanks::used_in(notation, lines().map(|(line, _)| line));
        let (mut rows, mut texts) = (Vec::new(), Vec::new());
        for ((line, at), number) in lines().zip(0..) {
            let (row, text) = row(notation, line, blanks);
            gather::add(&mut rows, row, number, at..at + line.len());
            texts.push(text);
        }
        gather::add(&mut rows, Row::Text, 0, 0..0);
        let (gather, mut rest, mut grids) = (Gather(notation), rows.as_slice(), Vec::new());
        while !rest.is_empty() {
            let place = gather.first_record(rest);
            let record = &rest[place.clone()];
            if record.len() >= notation.most_of_a_side() {
                let cells: Vec<&[u8]> = record.iter().map(|row| texts[row.line as usize]).collect();
                let span = record[0].bytes.start..record[record.len() - 1].bytes.end;
                grids.push((gather.grid(record), cells.join(&b' '), span));
            }
            rest = &rest[place.end..];
        }
        grids
    }
}

/// A line as a row, and its cells. It may be an item of a list, or end a sentence.
fn row<'a>(notation: &Notation, line: &'a [u8], blanks: Blanks) -> (Row, &'a [u8]) {
    let row = Row::new(notation, line, blanks);
    // A full stop after spaced cells makes the first of them seem a label.
    let ends_sentence = matches!(line.trim_ascii_end(), [.., b' ', b'0'..=b'9', b'.']);
    let is_doubtful = match row {
        Row::Cells(whole) => whole.number.is_some() && ends_sentence,
        other => matches!(other, Row::Damaged(_)),
    };
    if !is_doubtful {
        return (row, line);
    }
    let cells = match line.trim_ascii() {
        [mark @ (b'-' | b'*'), b' ', rest @ ..] if !rest.contains(mark) => rest,
        [b'1'..=b'9', b'.', b' ', rest @ ..] | [b'1' | b'2', b'0'..=b'9', b'.', b' ', rest @ ..] => rest,
        other => other,
    };
    let cells = without_full_stop(cells);
    (Row::new(notation, cells, blanks), cells)
}
