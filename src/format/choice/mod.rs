//! The one place that decides how an input is read: its layout here, and its fields in `roles`.
//! Nothing later guesses.

mod evidence;
mod roles;

pub use evidence::Evidence;
pub use roles::{Role, Roles};

use super::{Csv, Format, Grids, Jsonl, Layout, Lines, MAX_RECORD, Needs, lines};
use crate::jobs::Answers;
use crate::text::{damage, line};
use std::io;

/// How many rows are looked at.
pub const SAMPLE_ROWS: usize = 200;

/// A way to read an input that fits its first lines.
pub struct Reading {
    pub layout: Layout,
    /// The length of the titles and header above the first record.
    pub start: usize,
    /// What each column holds, if it is a table.
    pub columns: Vec<Evidence>,
}

impl Reading {
    pub fn plain(layout: Layout, start: usize) -> Reading {
        Reading { layout, start, columns: Vec::new() }
    }
}

/// Chooses by whole lines from the `head` of an input, which is `settled` if no more will be shown. `None`
/// means that they hold no record, or too few to tell how to read them.
pub fn choose(head: &[u8], needs: &Needs, settled: bool) -> io::Result<Option<Reading>> {
    let mut readings = readings(head, needs, settled)?;
    let is_early = |reading: &Reading| match &reading.layout {
        Layout::Jsonl(jsonl) if needs.fixes_columns => jsonl.has_objects(),
        _ => !reading.columns.is_empty() && !Roles::are_clear(&reading.columns, needs),
    };
    if !settled && readings.iter().any(is_early) {
        return Ok(None);
    }
    if let [one, other, ..] = readings.as_slice() {
        return Err(io::Error::other(format!(
            "this can be read as {} or as {}, with different boards; choose with --from csv, tsv or line",
            one.layout.description(),
            other.layout.description()
        )));
    }
    let Some(mut reading) = readings.pop() else { return Ok(None) };
    let named = needs.options.column.as_ref().or(needs.options.answer_column.as_ref());
    let lacks_answers = needs.answers == Answers::Required && !reading.layout.has_answers();
    match (reading.layout.roles_mut(), named) {
        (Some(roles), _) => *roles = Roles::choose(&reading.columns, needs)?,
        (None, Some(name)) => {
            return Err(io::Error::other(format!("no column {name:?}: this is not a table")));
        }
        (None, None) if lacks_answers => {
            return Err(io::Error::other("there are no answers beside the puzzles; give a second file"));
        }
        (None, None) => {}
    }
    if let Layout::Csv(csv) = &mut reading.layout {
        csv.name_puzzle_column();
    }
    Ok(Some(reading))
}

/// The readings of the most structured kind that fits. Any text fits as lines, so that comes last.
fn readings(head: &[u8], needs: &Needs, settled: bool) -> io::Result<Vec<Reading>> {
    let from = needs.options.from;
    let allows = |format| from.is_none_or(|from| from == format);
    if allows(Format::Jsonl)
        && let Some(reading) = Jsonl::fit(head, needs)?
    {
        return Ok(vec![reading]);
    }
    if allows(Format::Csv) || allows(Format::Tsv) {
        let tables = Csv::fit(head, needs, settled);
        if !tables.is_empty() || (!settled && Csv::may_yet_fit(head)) {
            return Ok(tables);
        }
    }
    // One of ninefold's own words says that there are records, but not how they are laid out.
    let is_board = |line: &[u8]| line::is_record(line) && line::find(line).is_some();
    let board = lines(head).find(|line| is_board(&head[line.clone()]));
    let above_board = &head[..board.as_ref().map_or(head.len(), |line| line.start)];
    let first = lines(head).find(|line| line.len() > MAX_RECORD || line::is_record(&head[line.clone()]));
    let grids = allows(Format::Grid).then(|| Grids::fit(above_board)).flatten();
    let reading = match (grids, first) {
        (Some(grids), _) => Reading::plain(Layout::Grids(grids), 0),
        (None, Some(_)) if from == Some(Format::Grid) => Reading::plain(Layout::Grids(Grids::default()), 0),
        _ if !settled && board.is_none() => return Ok(Vec::new()),
        _ if needs.answers_only => Reading::plain(Layout::Lines(Lines::of_answers()), 0),
        (None, Some(first)) if allows(Format::Line) => {
            let fragment = lines(&head[..first.start]).find(|line| damage::is_fragment(&head[line.clone()]));
            let start = fragment.filter(|line| is_content(&head[line.clone()])).unwrap_or(first).start;
            Reading::plain(Layout::Lines(Lines::new(&head[start..], needs)?), start)
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![reading])
}

pub fn is_content(line: &[u8]) -> bool {
    line.len() > MAX_RECORD || !(line::is_empty(line) || line::is_comment(line) || line::is_end(line))
}

/// The layout of an input that has ended without a record, or why it should have had one. `passed` is the
/// start of its content.
pub fn without_records(passed: &[u8], needs: &Needs) -> io::Result<Layout> {
    if passed.is_empty() {
        return Ok(Layout::Lines(Lines::default()));
    }
    if let Some(table) = Csv::only_a_header(passed) {
        return Ok(Layout::Csv(table));
    }
    let rows: Vec<_> = lines(passed).collect();
    let blocks = [rows.len(), 1, 4, 16].into_iter().flat_map(|height| rows.windows(height));
    let mut texts = blocks.map(|block| &passed[block[0].start..block[block.len() - 1].end]);
    Err(io::Error::other(match (texts.find_map(damage::other_kind), needs.options.from) {
        (Some(kind), _) => kind.to_string(),
        (None, Some(format)) => format!("no board found when read as {format}"),
        (None, None) => {
            "no board found: expected lines of 81 cells, grids, CSV, JSON Lines or Parquet".to_owned()
        }
    }))
}

fn has_word(name: &[u8], words: &[&str]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Whether a column's name suggests boards. Names only tell a header from a title, or raise a doubt.
pub fn is_board_name(name: &[u8]) -> bool {
    has_word(name, &["puzzle", "quiz", "question", "board", "grid", "sudoku", "clues"])
        || is_answer_name(name)
}

fn is_answer_name(name: &[u8]) -> bool {
    has_word(name, &["solution", "answer", "pred", "response", "output", "completion", "model"])
}
