//! The ways in which the head of an input can be read as a table.

use super::Csv;
use super::header::{self, Sampled, is_name};
use super::rows::{Splitter, rows};
use crate::formats::fields::{Evidence, Reading, Roles, SAMPLE_ROWS, is_board_name};
use crate::formats::{Format, Needs, lines};
use crate::notation::cells::NO_CELL;
use crate::notation::value::Value;
use crate::notation::{Notation, line};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// The rows down to a sample's worth past the first board, empty ones aside.
fn sample(notation: &Notation, head: &[u8], delimiter: u8, all: bool) -> Vec<Sampled> {
    let (mut splitter, mut sampled, mut room) = (Splitter::new(delimiter), Vec::new(), 20 * SAMPLE_ROWS);
    for row in rows(head, delimiter, all, |row| has_several_puzzles(notation, row, delimiter))
        .filter(|row| !line::is_empty(&head[row.bytes.clone()]))
    {
        let written = &head[row.bytes.clone()];
        let fields: Vec<Vec<u8>> = match row.unclosed {
            true => written.split(|&byte| byte == delimiter).map(Vec::from).collect(),
            false => splitter.split(written).iter().map(Vec::from).collect(),
        };
        let is_comment = line::is_comment(written);
        let mut boards = board_columns(notation, &fields);
        // A field that seems a damaged board may be a whole one and its label, in a list that is no table.
        let is_damaged = |&column: &usize| {
            fields[column].len() > notation.size.cells()
                && !fields[column].contains(&b'\n')
                && notation.board(&fields[column]).is_err()
        };
        let is_labelled = || {
            boards.iter().all(is_damaged) && notation.find(written).is_some_and(|found| found.board.is_ok())
        };
        if boards.iter().any(|&column| line::is_comment(&fields[column])) || is_labelled() {
            boards.clear();
        }
        let is_stray = boards.is_empty() && notation.is_record(written) && !header::counts_columns(&fields);
        if is_stray || !boards.is_empty() {
            room = room.min(sampled.len() + SAMPLE_ROWS);
        }
        sampled.push(Sampled { fields, bytes: row.bytes, next: row.next, is_comment, boards, is_stray });
        if sampled.len() >= room {
            break;
        }
    }
    sampled
}

/// Whether a row of several lines has a puzzle for a field on two of them, as between stray quotes.
fn has_several_puzzles(notation: &Notation, row: &[u8], delimiter: u8) -> bool {
    let is_puzzle = |field: &[u8]| notation.board(field).is_ok_and(|board| !board.view().is_full());
    let has_puzzle =
        |line: &[u8]| line.contains(&delimiter) && line.split(|&byte| byte == delimiter).any(is_puzzle);
    lines(row).filter(|line| line.len() > notation.size.cells() && has_puzzle(&row[line.clone()])).count() > 1
}

fn board_columns(notation: &Notation, fields: &[Vec<u8>]) -> Vec<usize> {
    let values = || fields.iter().map(|field| Value::text(field)).enumerate();
    let is_board = |value: &Value| {
        value.board(notation).err().is_none_or(|fault| value.is_damaged_board(notation, &fault))
    };
    // Only quotes keep a field's lines together, so this one is no part of a list's line.
    let is_prompt =
        |column: usize| fields[column].contains(&b'\n') && !notation.scan(&fields[column]).is_empty();
    let is_large = |column: usize| fields[column].len() > 6;
    let boards: Vec<usize> = values()
        .filter(|(column, value)| is_large(*column) && (is_board(value) || is_prompt(*column)))
        .map(|(column, _)| column)
        .collect();
    let last_cell = || {
        values()
            .filter(|(_, value)| value.cell(notation) != NO_CELL)
            .nth(notation.size.cells() - 1)
            .map(|(column, _)| column)
    };
    let has_digit = || fields.iter().any(|field| field.first().is_some_and(u8::is_ascii_digit));
    if boards.is_empty() && has_digit() { last_cell().into_iter().collect() } else { boards }
}

/// A table, and how well its delimiter fits.
struct Candidate {
    reading: Reading<Csv>,
    /// The rows with a board for a field, whether there is a header, and the boards in all.
    merit: (usize, bool, usize),
    first_board: Vec<u8>,
}

impl Csv {
    /// The tables that fit `head` best: one, unless several delimiters give different boards.
    pub fn fit(head: &[u8], needs: &Needs, settled: bool) -> Vec<Reading<Csv>> {
        let options = &needs.options;
        let is_forced = options.from.is_some() || options.column.is_some() || options.answer_column.is_some();
        let first_lines = &head[..head.len().min(1 << 16)];
        let may_be_one_column =
            is_forced || first_lines.contains(&b'"') || header::starts_with_lone_name(head);
        let delimiters = DELIMITERS.into_iter().filter(|&delimiter| match options.from {
            Some(Format::Tsv) => delimiter == b'\t',
            _ => first_lines.contains(&delimiter) || (delimiter == b',' && may_be_one_column),
        });
        let mut tables: Vec<_> = delimiters
            .filter_map(|delimiter| candidate(head, delimiter, needs, is_forced, settled))
            .collect();
        let best = tables.iter().map(|table| table.merit).max();
        tables.retain(|table| Some(table.merit) == best);
        tables.dedup_by(|later, first| later.first_board == first.first_board || options.from.is_some());
        tables.into_iter().map(|table| table.reading).collect()
    }

    /// Whether the start of a live input may be that of a table whose first board has yet to come.
    pub fn may_yet_fit(notation: &Notation, head: &[u8]) -> bool {
        DELIMITERS.into_iter().any(|delimiter| {
            let rows = sample(notation, head, delimiter, false);
            let in_quotes = head[rows.last().map_or(0, |row| row.next)..].contains(&b'"');
            let is_numbered = rows.last().is_some_and(|row| header::counts_columns(&row.fields));
            rows.iter().all(|row| !row.is_stray) && (in_quotes || is_numbered)
        })
    }

    /// The table of which `text`, which holds no board, is just the header.
    pub fn only_a_header(notation: &Notation, text: &[u8]) -> Option<Csv> {
        let tables = DELIMITERS
            .into_iter()
            .rev()
            .map(|delimiter| (delimiter, sample(notation, text, delimiter, true)));
        let (delimiter, rows) = tables.max_by_key(|(_, rows)| rows.last().map(|row| row.fields.len()))?;
        let [Sampled { fields, .. }] = rows.as_slice() else { return None };
        let is_word = |name: &Vec<u8>| is_name(name) && !name.contains(&b' ');
        let is_header = fields.iter().any(|name| is_word(name) && is_board_name(name))
            || (fields.len() > 1 && fields.iter().all(is_word));
        let (header, names) = (text.to_vec(), fields.clone());
        is_header.then(|| Csv {
            notation: *notation,
            delimiter,
            header,
            width: names.len(),
            names,
            is_list: false,
            roles: Roles::default(),
        })
    }
}

fn candidate(head: &[u8], delimiter: u8, needs: &Needs, is_forced: bool, settled: bool) -> Option<Candidate> {
    let notation = &needs.notation;
    let mut rows = sample(notation, head, delimiter, settled);
    // Answers are answers even if none of them is a board.
    if settled && needs.answers_only && is_forced && rows.iter().all(|row| row.boards.is_empty()) {
        rows.iter_mut().skip(1).for_each(|row| row.boards.push(row.fields.len() - 1));
    }
    let first = rows.iter().position(|row| !row.boards.is_empty())?;
    let with_boards: Vec<&Sampled> = rows.iter().filter(|row| !row.boards.is_empty()).collect();
    let mut widths: Vec<usize> = with_boards.iter().map(|row| row.fields.len()).collect();
    widths.sort_unstable();
    let (usual, widest) = (widths[widths.len() / 2], widths[widths.len() - 1]);
    let model = with_boards.iter().find(|row| row.fields.len() == usual)?;

    // In a file of answers, prose with a comma in it is a wrong answer.
    let is_prose = |row: &Sampled| needs.answers_only && row.fields.iter().any(|name| name.starts_with(b" "));
    let header = header::find(&rows[..first], model, widest).filter(|&at| is_forced || !is_prose(&rows[at]));
    let is_multiline = with_boards.iter().any(|row| head[row.bytes.clone()].contains(&b'\n'));
    let strays = rows.iter().filter(|row| row.is_stray).count();
    let is_table = match (usual, header) {
        _ if strays > with_boards.len() => false,
        (1, _) => is_multiline || (header::starts_with_lone_name(head) && strays == 0),
        (_, None) if needs.answers_only => is_multiline || model.boards.len() > 1,
        _ => true,
    };
    if !(is_table || is_forced) {
        return None;
    }

    let is_record =
        |row: &Sampled| !row.is_comment && (row.is_stray || header::is_data(notation, row, model));
    let top = header.map_or_else(|| rows[..first].iter().position(is_record).unwrap_or(first), |at| at + 1);
    let numbered = || (1..=widest).map(|number| format!("column_{number}").into()).collect();
    let names: Vec<Vec<u8>> = header.map_or_else(numbered, |at| rows[at].fields.clone());
    let width = if header.is_some() { names.len() } else { usual };
    // A row of another width may have its fields out of place, so it only counts if all are so.
    let has_whole = with_boards.iter().any(|row| row.fields.len() == width);
    let counts = |row: &&Sampled| if has_whole { row.fields.len() == width } else { !row.boards.is_empty() };
    let column = |(column, name): (usize, &Vec<u8>)| {
        let mut evidence = Evidence::new(String::from_utf8_lossy(name).into(), column);
        let rows = rows[top..].iter().filter(counts);
        rows.for_each(|row| {
            evidence.see(notation, &row.fields.get(column).map_or(Value::Missing, |field| Value::text(field)))
        });
        evidence
    };
    let columns = names[..width].iter().enumerate().map(column).collect();
    let csv = Csv {
        notation: *notation,
        delimiter,
        header: header.map_or(Vec::new(), |at| head[rows[at].bytes.start..rows[at].next].to_vec()),
        names,
        width,
        is_list: header.is_none() && !is_forced,
        roles: Roles::default(),
    };
    Some(Candidate {
        reading: Reading { layout: csv, start: rows[top].bytes.start, columns },
        merit: (
            with_boards.iter().filter(|row| row.fields.len() > 1).count(),
            header.is_some(),
            with_boards.iter().map(|row| row.boards.len()).sum(),
        ),
        first_board: model.fields[model.boards[0]].clone(),
    })
}
