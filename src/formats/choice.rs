//! The one place that decides how an input is read: its layout here, and its fields in `fields`.
//! Nothing later guesses.

use super::csv::Csv;
use super::fields::{self, Roles};
use super::jsonl::Jsonl;
use super::plain::{Grids, Lines, Text};
use super::{Format, Layout, Needs, lines, no_board, refusal, whole_lines};
use crate::model::{Answers, Remedy};
use crate::notation::line::is_content;
use crate::notation::value::MAX_RECORD;
use crate::notation::{Notation, Sighting};
use std::io;

type Reading = fields::Reading<Layout>;

/// Chooses by whole lines from the `head` of an input, which is `settled` if no more will be shown. `None`
/// means that they hold no record, or too few to tell how to read them.
pub fn choose(head: &[u8], needs: &Needs, settled: bool) -> io::Result<Option<Reading>> {
    let needs = &Needs { notation: notation(head, needs)?, ..needs.clone() };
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

/// The size and symbols. A little of the head is looked at first, since each notation means a look of its own.
fn notation(head: &[u8], needs: &Needs) -> io::Result<Notation> {
    let start = |length: usize| {
        if head.len() <= length { head } else { &head[..whole_lines(&head[..length]).unwrap_or(0)] }
    };
    let look = |text: &[u8], notation: &Notation| {
        let trial = Needs { notation: *notation, options: needs.options.clone(), ..Needs::default() };
        match readings(text, &trial, true).unwrap_or_default().pop() {
            Some(reading) if reading.layout.roles().is_some() => fields::sighting(notation, &reading.columns),
            Some(Reading { layout, start, .. }) => {
                let boards = layout.parse(&text[start..]).boards;
                let whole = (0..boards.len()).filter_map(|row| Some(boards.get(row).ok()?.to_owned()));
                Sighting {
                    boards: whole.take(fields::SAMPLE_ROWS).collect(),
                    are_grids: matches!(layout, Layout::Grids(_)),
                }
            }
            None => Sighting::default(),
        }
    };
    if needs.answers_only {
        return Ok(needs.notation.bare());
    }
    for length in [4 << 10, 64 << 10, usize::MAX] {
        let (text, is_all) = (start(length), head.len() <= length);
        match needs
            .options
            .told()
            .recognise(|byte| memchr::memchr(byte, text).is_some(), |notation| look(text, notation))
        {
            // A file with 9x9 puzzles in it is 9x9, even if others come first.
            Ok(Some(found))
                if !found.is_nine()
                    && !is_all
                    && needs.options.size.is_none()
                    && needs.options.symbols.is_none() =>
            {
                let nines = look(start(64 << 10), &Notation::PLAIN).boards;
                return Ok(if nines.iter().any(|board| !board.has_clash()) {
                    Notation::PLAIN
                } else {
                    found
                });
            }
            Ok(Some(found)) => return Ok(found),
            Err(tie) if is_all => return Err(refusal(tie.cause, tie.remedy)),
            _ if is_all => break,
            _ => {}
        }
    }
    Ok(needs.notation)
}

/// The readings of the most structured kind that fits. Any text fits as lines, so that comes last.
fn readings(head: &[u8], needs: &Needs, settled: bool) -> io::Result<Vec<Reading>> {
    let (from, notation) = (needs.options.from, &needs.notation);
    let allows = |format| from.is_none_or(|from| from == format);
    if !needs.answers_only && from.map_or_else(|| Text::is_markup(head), |from| from == Format::Text) {
        let text = Text { notation: *notation };
        let has_records = head.len() > MAX_RECORD / 2 || !text.parse(head).places.is_empty();
        return Ok(if has_records { vec![Reading::plain(Layout::Text(text), 0)] } else { Vec::new() });
    }
    if allows(Format::Jsonl)
        && let Some(reading) = Jsonl::fit(head, needs)?
    {
        return Ok(vec![reading.map(Layout::Jsonl)]);
    }
    if allows(Format::Csv) || allows(Format::Tsv) {
        let tables = Csv::fit(head, needs, settled);
        if !tables.is_empty() || (!settled && Csv::may_yet_fit(notation, head)) {
            return Ok(tables.into_iter().map(|table| table.map(Layout::Csv)).collect());
        }
    }
    // One of ninefold's own words says that there are records, but not how they are laid out.
    let is_board = |line: &[u8]| notation.is_record(line) && notation.find(line).is_some();
    let first_board = |text: &[u8]| lines(text).find(|line| is_board(&text[line.clone()]));
    let grids_in = |text: &[u8]| allows(Format::Grid).then(|| Grids::fit(notation, text)).flatten();
    // Grids that fill the start spare a search of the whole head.
    let start = &head[..whole_lines(&head[..head.len().min(64 << 10)]).unwrap_or(0)];
    if head.len() > 2 * start.len()
        && first_board(start).is_none()
        && let Some(grids) = grids_in(start).filter(|grids| grids.regular.is_some())
    {
        return Ok(vec![Reading::plain(Layout::Grids(grids), 0)]);
    }
    let board = first_board(head);
    let first = lines(head).find(|line| line.len() > MAX_RECORD || notation.is_record(&head[line.clone()]));
    let grids = grids_in(&head[..board.as_ref().map_or(head.len(), |line| line.start)]);
    let reading = match (grids, first) {
        (Some(grids), _) => Reading::plain(Layout::Grids(grids), 0),
        (None, Some(_)) if from == Some(Format::Grid) => {
            Reading::plain(Layout::Grids(Grids::new(notation)), 0)
        }
        _ if !settled && board.is_none() => return Ok(Vec::new()),
        _ if needs.answers_only => Reading::plain(Layout::Lines(Lines::of_answers(notation)), 0),
        (None, Some(first)) if allows(Format::Line) => {
            let fragment = lines(&head[..first.start]).find(|line| notation.is_fragment(&head[line.clone()]));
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
        return Ok(Layout::Lines(Lines::of_boards(&needs.notation)));
    }
    if let Some(table) = Csv::only_a_header(&needs.notation, passed) {
        return Ok(Layout::Csv(table));
    }
    let rows: Vec<_> = lines(passed).collect();
    let blocks = [rows.len(), 1].into_iter().flat_map(|height| rows.windows(height));
    let mut texts = blocks.map(|block| &passed[block[0].start..block[block.len() - 1].end]);
    Err(match (texts.find_map(|text| needs.notation.other_kind(text)), needs.options.from) {
        (Some(kind), _) => io::Error::other(kind.to_string()),
        (None, Some(format)) => no_board(format!("no board found when read as {format}"), None),
        (None, None) if Text::is_markup(passed) => no_board("no board found when read as text", None),
        (None, None) => {
            no_board("no board found: expected lines, grids, a table or an array", Some(Remedy::FreeText))
        }
    })
}
