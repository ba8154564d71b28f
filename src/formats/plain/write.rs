//! Results alone, as lines or grids.

use crate::formats::table::write_numbers;
use crate::formats::{Format, Origins, Style};
use crate::model::{Batch, Kind, Records, Schema, Status, Value, Values};
use crate::notation::draw::{self, Drawing, Ink};

/// The input's own records, each with its own line end.
pub fn as_written(spaced: bool, records: &Records, origins: &Origins) -> Vec<u8> {
    let (text, mut out) = (origins.text, Vec::with_capacity(origins.text.len()));
    for &row in &records.rows {
        let bytes = origins.places[row as usize].bytes();
        let end: &[u8] = if text[bytes.end..].starts_with(b"\r\n") { b"\r\n" } else { b"\n" };
        out.extend_from_slice(if spaced { b"\n" } else { b"" });
        // A record that was too long to keep still has its place.
        out.extend_from_slice(if bytes.is_empty() {
            Status::Invalid.word().as_bytes()
        } else {
            &text[bytes]
        });
        out.extend_from_slice(end);
    }
    out
}

/// If records are `spaced`, each starts with an empty line.
pub fn encode(style: &Style, spaced: bool, records: &Records, batch: &Batch) -> Vec<u8> {
    if style.schema.echoes() {
        let boards = batch.boards.grids().pick(records.rows.iter().map(|&row| row as usize));
        let style = Style { schema: Schema::of(&[("puzzle", Kind::Board)]), ..style.clone() };
        // A board that is passed on is written, whatever became of its search.
        let passed = |&status| if status == Status::Invalid { status } else { Status::Ok };
        let statuses = records.statuses.iter().map(passed).collect();
        let records = Records { rows: records.rows.clone(), statuses, columns: vec![Values::Boards(boards)] };
        return encode(&style, spaced, &records, batch);
    }
    let (grids, symbols) = (style.format == Some(Format::Grid), &batch.boards.symbols);
    if let ([Values::Boards(boards)], false) = (records.columns.as_slice(), grids) {
        // The main job's own loop: one board or one word on each line.
        let mut out = Vec::with_capacity(boards.len() * (boards.size().cells() + 1));
        for (board, status) in boards.iter().zip(&records.statuses) {
            if status.has_result() {
                board.write(symbols, &mut out);
            } else {
                out.extend_from_slice(status.word().as_bytes());
            }
            out.push(b'\n');
        }
        return out;
    }
    let drawing = grids.then(|| Drawing::new(batch.boards.size(), symbols));
    let mut out =
        Vec::with_capacity(records.rows.len() * drawing.as_ref().map_or(0, |drawing| drawing.length() + 1));
    for (record, (&status, &row)) in records.statuses.iter().zip(&records.rows).enumerate() {
        out.extend_from_slice(if spaced { b"\n" } else { b"" });
        let separator = if spaced { b'\n' } else { b'\t' };
        let mut wordless = false;
        for (index, column) in style.schema.columns.iter().enumerate() {
            match records.value(record, index, column.kind) {
                Value::Null => continue,
                Value::Board(board) => match drawing.as_ref().filter(|_| board.marks.is_none()) {
                    None => board.write(symbols, &mut out),
                    Some(drawing) => {
                        if style.colour && column.kind == Kind::Solution {
                            let puzzle = batch.boards.grids().get(row as usize);
                            draw::grid(board, symbols, |cell| Ink::against(puzzle, cell), &mut out);
                        } else {
                            drawing.add(board.digits, &mut out);
                        }
                        out.pop();
                    }
                },
                Value::Cells(numbers) => write_numbers(numbers, b' ', &mut out),
                Value::Number(number) => {
                    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                    out.extend_from_slice(if status == Status::AtLimit { b"+" } else { b"" });
                }
                Value::Tenths(number) => out.extend_from_slice(number.to_string().as_bytes()),
                Value::Text(text) => out.extend_from_slice(text.trim_end().as_bytes()),
            }
            out.push(separator);
            wordless = column.kind != Kind::Position;
        }
        if wordless {
            out.pop();
        } else {
            out.extend_from_slice(status.word().as_bytes());
        }
        out.push(b'\n');
    }
    out
}
