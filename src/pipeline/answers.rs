//! A second input, whose records are dealt out beside the first's.

use super::input::Input;
use super::source::Source;
use crate::error::{Error, ParseError};
use crate::format::{Format, Needs};
use crate::grid::Grid;
use crate::jobs::Boards;
use std::{collections::VecDeque, io};

pub struct AnswerFeed {
    name: String,
    /// `None` once the input has ended.
    source: Option<Source>,
    waiting: VecDeque<Result<Grid, ParseError>>,
    /// The records read, how many of the last were empty lines, and how many were asked for.
    read: u64,
    empty_at_end: u64,
    wanted: u64,
}

impl AnswerFeed {
    pub fn open(input: Input, needs: &Needs) -> Result<AnswerFeed, Error> {
        let source = input.size().and_then(|_| Source::open(input.origin, needs, None));
        let source = Some(source.map_err(|error| Error::input(&input.name, error))?);
        Ok(AnswerFeed {
            name: input.name,
            source,
            waiting: VecDeque::new(),
            read: 0,
            empty_at_end: 0,
            wanted: 0,
        })
    }

    /// The next `count` answers, or as many as are left.
    pub fn take(&mut self, count: usize) -> Result<Boards, Error> {
        self.wanted += count as u64;
        while self.waiting.len() < count
            && self.read_chunk().map_err(|error| Error::input(&self.name, error))?
        {}
        Ok(self.waiting.drain(..count.min(self.waiting.len())).collect())
    }

    fn read_chunk(&mut self) -> io::Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let Some(cut) = source.next()? else {
            self.source = None;
            return Ok(false);
        };
        let chunk = cut.decode()?;
        let parsed = chunk.parse(&source.layout);
        for (row, place) in parsed.places.iter().enumerate() {
            let answer = parsed.boards.get(row).copied().map_err(Clone::clone);
            let empty = source.layout.text_format() == Some(Format::Line)
                && answer == Err(ParseError::NoBoard)
                && chunk.text()[place.bytes()].trim_ascii().is_empty();
            self.empty_at_end = if empty { self.empty_at_end + 1 } else { 0 };
            self.waiting.push_back(answer);
        }
        self.read += parsed.places.len() as u64;
        self.source.take_if(|_| parsed.end.is_some());
        chunk.check().map(|()| true)
    }

    /// Confirms that there was one answer for each puzzle. Empty lines after the last are no answers.
    pub fn finish(&mut self, puzzles: &str) -> Result<(), Error> {
        while self.read_chunk().map_err(|error| Error::input(&self.name, error))? {
            self.waiting.clear();
        }
        let fewest = self.read - self.empty_at_end;
        if (fewest..=self.read).contains(&self.wanted) {
            return Ok(());
        }
        let answers = if self.read < self.wanted { self.read } else { fewest };
        Err(Error::Request(format!(
            "{puzzles} has {} puzzles, but {} has {answers} answers",
            self.wanted, self.name
        )))
    }
}
