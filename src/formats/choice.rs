//! The one place that decides how an input is read: its layout here, and its fields in `fields`.
//! Nothing later guesses.

use super::csv::Csv;
use super::fields::{self, Roles};
use super::jsonl::Jsonl;
use super::plain::{Grids, Lines};
use super::{Format, Layout, Needs, lines, refusal};
use crate::model::{Answers, Remedy};
use crate::notation::damage;
use crate::notation::line::{self, is_content};
use crate::notation::value::MAX_RECORD;
use std::io;

type Reading = fields::Reading<Layout>;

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
        let [one, other] = [one, other].map(|reading| reading.layout.description());
        return Err(refusal(
            format!("this can be read as {one} or as {other}, with different boards"),
            Remedy::InputFormat,
        ));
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
            return Err(refusal("there are no answers beside the puzzles", Remedy::SecondInput));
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
        return Ok(vec![reading.map(Layout::Jsonl)]);
    }
    if allows(Format::Csv) || allows(Format::Tsv) {
        let tables = Csv::fit(head, needs, settled);
        if !tables.is_empty() || (!settled && Csv::may_yet_fit(head)) {
            return Ok(tables.into_iter().map(|table| table.map(Layout::Csv)).collect());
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
