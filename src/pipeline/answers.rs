//! A second input, whose records are dealt out beside the first's.

use super::input::Input;
use super::source::Source;
use super::sources::Sources;
use super::summary::{AFTER_THE_END, Problem, Summary};
use crate::formats::{Format, Needs};
use crate::model::{AnyGrid, Boards, Error, GridView, ParseError};
use crate::notation::Notation;
use std::{collections::VecDeque, io};

#[derive(Default)]
pub struct AnswerFeed {
    name: String,
    /// The input until it is opened, which must wait for the puzzles' notation.
    unopened: Option<(Input, Needs)>,
    sources: Option<Sources>,
    /// The file that is being read, which has the name.
    source: Option<Source>,
    waiting: VecDeque<Result<AnyGrid, ParseError>>,
    /// The records read, how many of the last were empty lines, and how many were asked for.
    read: u64,
    empty_at_end: u64,
    wanted: u64,
    /// The lines read, and whether one was the `Z` that ends the file.
    lines: u64,
    ended: bool,
    remarks: Summary,
}

impl AnswerFeed {
    pub fn new(input: Input, needs: Needs) -> Result<AnswerFeed, Error> {
        input.size().map_err(|error| Error::input(&input.name, error))?;
        Ok(AnswerFeed { name: input.name.clone(), unopened: Some((input, needs)), ..AnswerFeed::default() })
    }

    fn open(&mut self, puzzles: &Notation) {
        if let Some((input, needs)) = self.unopened.take() {
            self.sources = Some(Sources::new(input, Needs { notation: puzzles.of_answers(), ..needs }, None));
        }
    }

    /// Reads on, into the next file if need be. False at the input's end.
    fn read_more(&mut self) -> Result<bool, Error> {
        while !self.read_chunk().map_err(|error| Error::input(&self.name, error))? {
            let Some(sources) = &mut self.sources else { return Ok(false) };
            let next = sources.next()?;
            self.remarks.skipped.append(&mut sources.skipped);
            let Some((name, source)) = next else { return Ok(false) };
            self.remarks.note_columns(&source.layout, ["answers"; 2]);
            self.name = name;
            self.lines = source.skipped_lines;
            self.ended = false;
            self.source = Some(source);
        }
        Ok(true)
    }

    /// The next `count` answers, or as many as are left.
    pub fn take(&mut self, notation: &Notation, count: usize) -> Result<Boards, Error> {
        self.open(notation);
        self.wanted += count as u64;
        while self.waiting.len() < count && self.read_more()? {}
        let mut answers = notation.of_answers().boards(count);
        self.waiting.drain(..count.min(self.waiting.len())).for_each(|answer| answers.add(answer));
        Ok(answers)
    }

    fn read_chunk(&mut self) -> io::Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let Some(cut) = source.next()? else {
            self.source = None;
            return Ok(false);
        };
        let chunk = cut.decode()?;
        let parsed = chunk.parse(&source.layout);
        let line = |line: u32| self.lines + u64::from(line) + 1;
        let leftover = if self.ended { chunk.first_text() } else { parsed.end.and_then(|end| end.leftover) };
        if let Some(line) = leftover.map(line) {
            self.remarks.described.push(Problem {
                input: self.name.clone(),
                line,
                cause: AFTER_THE_END.into(),
                remedy: None,
            });
            self.remarks.problems += 1;
        }
        if let Some((at, fault)) = parsed.ambiguity().filter(|_| !self.ended) {
            return Err(source.layout.ambiguous(format!("line {}: {fault}", line(at))));
        }
        let places = if self.ended { &[] } else { &parsed.places[..] };
        for (row, place) in places.iter().enumerate() {
            let answer = parsed.boards.get(row).map(GridView::to_owned).map_err(Clone::clone);
            let empty = source.layout.text_format() == Some(Format::Line)
                && answer == Err(ParseError::NoBoard)
                && chunk.text()[place.bytes()].trim_ascii().is_empty();
            self.empty_at_end = if empty { self.empty_at_end + 1 } else { 0 };
            self.waiting.push_back(answer);
        }
        self.read += places.len() as u64;
        self.lines += u64::from(parsed.lines);
        self.ended |= parsed.end.is_some();
        self.source.take_if(|_| leftover.is_some());
        chunk.check().map(|()| true)
    }

    /// Confirms that there was one answer for each puzzle. Empty lines after the last are no answers.
    pub fn finish(&mut self, puzzles: &str) -> Result<Summary, Error> {
        self.open(&Notation::PLAIN);
        while self.read_more()? {
            self.waiting.clear();
        }
        let fewest = self.read - self.empty_at_end;
        if (fewest..=self.read).contains(&self.wanted) {
            return Ok(self.remarks.clone());
        }
        let answers = if self.read < self.wanted { self.read } else { fewest };
        Err(Error::Unequal { puzzles: (puzzles.into(), self.wanted), answers: (self.name.clone(), answers) })
    }
}
