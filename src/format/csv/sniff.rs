//! Recognises a table: its delimiter, its header, and the columns that hold boards.

use super::rows::{Splitter, rows};
use super::{Csv, board, cell};
use crate::format::columns::{self, Evidence, SAMPLE_ROWS, is_board_name, is_lone_header};
use crate::format::{Format, Layout, Needs, Sniffed, lines};
use crate::grid::Grid;
use crate::text::{self, line};
use std::{io, ops::Range};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// A row of the sample.
struct Sampled {
    fields: Vec<Vec<u8>>,
    bytes: Range<usize>,
    next: usize,
    comment: bool,
    has_board: bool,
}

fn is_board(field: &[u8]) -> bool {
    text::is_damaged_board(field) || (field.len() >= 81 && Grid::from_bytes(field).is_ok())
}

/// The rows down to a sample's worth past the first board, empty ones aside.
fn sample(head: &[u8], delimiter: u8, all: bool) -> Vec<Sampled> {
    let (mut splitter, mut sampled, mut room) = (Splitter::new(delimiter), Vec::new(), usize::MAX);
    for row in rows(head, delimiter, all).filter(|row| !line::is_empty(&head[row.bytes.clone()])) {
        let written = &head[row.bytes.clone()];
        let fields: Vec<Vec<u8>> = splitter.split(written).iter().map(Vec::from).collect();
        let cells = fields.iter().filter(|field| cell(field).is_some()).count();
        let has_board = cells >= 81 || fields.iter().any(|field| is_board(field));
        let comment = line::is_comment(written) && (!has_board || line::is_record(&fields[0][1..]));
        if !comment && (has_board || line::is_record(written)) {
            room = room.min(sampled.len() + SAMPLE_ROWS);
        }
        sampled.push(Sampled {
            fields,
            bytes: row.bytes,
            next: row.next,
            comment,
            has_board: has_board && !comment,
        });
        if sampled.len() >= room.min(20 * SAMPLE_ROWS) {
            break;
        }
    }
    sampled
}

/// Gives `None` unless `head` starts a table that should be read as one.
pub fn sniff(head: &[u8], needs: &Needs, settled: bool) -> io::Result<Option<Sniffed>> {
    let options = &needs.options;
    let named = options.column.is_some() || options.answer_column.is_some();
    let forced = named || matches!(options.from, Some(Format::Csv | Format::Tsv));
    let lone = lines(head).next().is_some_and(|first| is_lone_header(&head[first]));
    let first_lines = &head[..head.len().min(1 << 16)];
    let candidates = DELIMITERS.into_iter().filter(|&delimiter| match options.from {
        Some(Format::Tsv) => delimiter == b'\t',
        _ => {
            first_lines.contains(&delimiter)
                || (delimiter == b',' && (forced || lone || first_lines.contains(&b'"')))
        }
    });
    let score = |rows: &[Sampled]| rows.iter().filter(|row| row.has_board && row.fields.len() > 1).count();
    let samples = candidates.rev().map(|delimiter| (delimiter, sample(head, delimiter, settled)));
    let widest = |rows: &[Sampled]| rows.first().map(|row| row.fields.len());
    let Some((delimiter, mut rows)) = samples.max_by_key(|(_, rows)| (score(rows), widest(rows))) else {
        return Ok(None);
    };
    if !rows.iter().any(|row| row.has_board) {
        let seen = rows.last().map_or(0, |row| row.next);
        if !settled && head[seen..].contains(&b'"') {
            return Ok(Some(Sniffed::TooEarly));
        }
        // Answers are answers even if none of them is a board.
        rows.iter_mut().skip(1).for_each(|row| row.has_board = settled && needs.answers_only && named);
    }
    let Some(first) = rows.iter().position(|row| row.has_board) else { return Ok(None) };
    let boards: Vec<&Sampled> = rows.iter().filter(|row| row.has_board).collect();

    let mut widths: Vec<usize> = boards.iter().map(|row| row.fields.len()).collect();
    widths.sort_unstable();
    let (usual, widest) = (widths[widths.len() / 2], widths[widths.len() - 1]);
    let board_column = rows[first].fields.iter().position(|field| is_board(field)).unwrap_or(usual - 1);
    // Trailing delimiters make rows wider than their header.
    let filled = rows[first].fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
    // A row that is numbered like the first board's is a bad record, not a title or a header.
    let is_number =
        |field: &Vec<u8>| !field.is_empty() && field.iter().all(u8::is_ascii_digit) && field.len() < 20;
    let is_data = |row: &Sampled| {
        let counts_columns = row
            .fields
            .iter()
            .skip_while(|name| name.is_empty())
            .zip(0..)
            .all(|(name, n)| *name == n.to_string().as_bytes());
        let alike = row
            .fields
            .iter()
            .zip(&rows[first].fields)
            .any(|(field, below)| is_number(field) && is_number(below));
        alike && row.fields.len() == usual && usual < 81 && !counts_columns
    };
    let first_data = rows[..first].iter().position(is_data).unwrap_or(first);
    let header = header(
        &rows[..first_data],
        filled.clamp(usual.min(2), usual)..widest + 1,
        board_column.min(usual - 1),
    );
    // In a file of answers, prose with a comma in it is a wrong answer.
    let header = header
        .filter(|row| !needs.answers_only || named || !row.fields.iter().any(|name| name.starts_with(b" ")));
    // Lines that hold a board but not as a field: this is no table, but a list with remarks.
    let strays: Vec<_> =
        rows.iter().filter(|row| !row.has_board && line::is_record(&head[row.bytes.clone()])).collect();
    let stray_first =
        header.is_none() && strays.first().is_some_and(|stray| stray.next <= rows[first].bytes.start);
    let multiline = boards.iter().any(|row| head[row.bytes.clone()].contains(&b'\n'));
    if !forced && (strays.len() > boards.len() || (usual == 1 && !multiline && !(lone && strays.is_empty())))
    {
        return Ok(None);
    }

    let mut names = header.map_or_else(
        || (1..=widest).map(|n| format!("column_{n}").into()).collect(),
        |row| row.fields.clone(),
    );
    let spans = spans(&boards, &names, usual);
    let evidence = evidence(head, delimiter, &boards, &names, &spans);
    let Some(choice) = columns::choose(&evidence, needs)? else { return Ok(None) };
    if !(settled || named || evidence[choice.puzzle].holds_puzzles()) {
        return Ok(Some(Sniffed::TooEarly));
    }
    let (puzzle, answer) = (spans[choice.puzzle].clone(), choice.answer.map(|i| spans[i].clone()));

    // Where nothing but the line's first board matters, the rules for lines forgive more.
    let leads = choice.puzzle == evidence.iter().position(|column| column.boards() > 0).unwrap_or(0);
    let plain = header.is_none()
        && !multiline
        && puzzle.len() == 1
        && leads
        && answer.is_none()
        && first_data == first;
    if plain && !forced && !needs.passes_columns {
        return Ok(None);
    }
    if header.is_none() && puzzle.len() == 1 {
        names[puzzle.start] = b"puzzle".into();
    }
    let start = if stray_first { strays[0] } else { &rows[first_data] }.bytes.start;
    let written = header.map_or(Vec::new(), |row| head[row.bytes.start..row.next].to_vec());
    let csv = Csv { delimiter, header: written, names, puzzle, answer };
    Ok(Some(Sniffed::Found { layout: Layout::Csv(csv), preamble: header.map_or(start, |row| row.next) }))
}

/// The header among the rows above the first board. Titles may come before it, and bad rows after.
fn header(above: &[Sampled], widths: Range<usize>, board_column: usize) -> Option<&Sampled> {
    let names_boards = |row: &&Sampled| row.fields.iter().any(|name| is_board_name(name));
    let fits = |row: &&Sampled| {
        let filled = row.fields.iter().filter(|name| !name.trim_ascii().is_empty()).count();
        let width_fits =
            widths.contains(&row.fields.len()) || (row.fields.len() > 1 && !row.comment && names_boards(row));
        let is_title = filled == 1 && row.fields.len() > 1 && !row.fields[0].is_empty();
        let named = row.fields.get(board_column).is_some_and(|name| !name.is_empty());
        width_fits && named && !is_title && (!row.comment || names_boards(row) && row.fields[0].len() < 16)
    };
    let likely = |row: &&Sampled| {
        let name = row.fields[board_column].trim_ascii();
        is_board_name(name) && !name.contains(&b' ') && !row.comment
    };
    let mut fitting = above.iter().filter(fits);
    fitting
        .clone()
        .rfind(likely)
        .or_else(|| fitting.clone().find(|row| !row.comment))
        .or_else(|| fitting.next_back())
}

/// The table's columns, with each series of 81 that hold a cell apiece counted as one.
fn spans(boards: &[&Sampled], names: &[Vec<u8>], width: usize) -> Vec<Range<usize>> {
    let values =
        |column: usize| boards.iter().filter_map(move |row| row.fields.get(column)).map(|field| cell(field));
    let holds_cells =
        |column: usize| column < width && values(column).flatten().count() * 4 >= boards.len() * 3;
    // A short table's row numbers are single digits too.
    let is_label = |column: usize| {
        let counts = |from| values(column).zip(from..).all(|(value, n)| value == Some(n));
        names[column].is_empty() || names[column].eq_ignore_ascii_case(b"id") || counts(0) || counts(1)
    };
    // Any other label of one digit gives itself away by shifting the board.
    let clashes = |start: usize| {
        let cell =
            |row: &Sampled, i: usize| row.fields.get(start + i).and_then(|field| cell(field)).unwrap_or(0);
        boards.iter().map(|row| Grid(std::array::from_fn(|i| cell(row, i))).clashes().count()).sum::<usize>()
    };
    let (mut spans, mut at) = (Vec::new(), 0);
    while at < names.len() {
        let run = (at..names.len()).take_while(|&column| holds_cells(column)).count();
        let alone = run < 81
            || (run % 81 != 0
                && ((1..=run % 81).map(|skip| clashes(at + skip)).min(), !is_label(at))
                    < (Some(clashes(at)), true));
        let length = if alone { 1 } else { 81 };
        spans.push(at..at + length);
        at += length;
    }
    spans
}

fn evidence(
    head: &[u8],
    delimiter: u8,
    boards: &[&Sampled],
    names: &[Vec<u8>],
    spans: &[Range<usize>],
) -> Vec<Evidence> {
    let blank = |span: &Range<usize>| {
        Evidence::new(String::from_utf8_lossy(&names[span.start]).into(), span.start + 1)
    };
    let (mut evidence, mut splitter): (Vec<_>, _) =
        (spans.iter().map(blank).collect(), Splitter::new(delimiter));
    for row in boards {
        let fields = splitter.split(&head[row.bytes.clone()]);
        for (column, span) in evidence.iter_mut().zip(spans) {
            column.see(board(&fields, span).as_ref(), fields.get(span.start));
        }
    }
    evidence
}

/// The table of which `text`, which holds no board, is just the header.
pub fn only_a_header(text: &[u8]) -> Option<Csv> {
    let tables = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, sample(text, delimiter, true)));
    let (delimiter, rows) = tables.max_by_key(|(_, rows)| rows.last().map(|row| row.fields.len()))?;
    let [row] = rows.as_slice() else { return None };
    let is_word = |name: &Vec<u8>| {
        name.trim_ascii().iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    };
    let words = row.fields.iter().all(is_word) && !row.fields.iter().any(|name| name.starts_with(b" "));
    let named = row.fields.iter().any(|name| is_word(name) && is_board_name(name));
    let lettered = text.iter().any(u8::is_ascii_alphabetic);
    let csv = Csv { delimiter, header: text.to_vec(), names: row.fields.clone(), puzzle: 0..1, answer: None };
    (named || (words && lettered && row.fields.len() > 1)).then_some(csv)
}
