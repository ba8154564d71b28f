//! What happens to one chunk: it is decoded, parsed, placed in the run, given to the job, and encoded.

use super::answers::AnswerFeed;
use super::source::{Chunk, Cut};
use super::summary::{AFTER_THE_END, Problem, Summary};
use crate::formats::{Body, Encoder, Layout, Origins, Parsed};
use crate::jobs::{Job, Remarks, Sink};
use crate::kernel::Solver;
use crate::model::{Batch, Error, ParseError, Records, Remedy};
use crate::sharing::{ahead, handoff::Sender};
use crate::turnstile::Turnstile;
use std::{io, mem, sync::Arc};

/// What all of a run's chunks share.
pub struct Run {
    pub job: Arc<dyn Job>,
    pub solver: Solver,
    /// With the file of answers, if there is one, since they are dealt out in the same order.
    pub position: Turnstile<(Position, Option<AnswerFeed>)>,
}

/// What all of an input's chunks share.
pub struct Opened {
    pub name: String,
    pub layout: Arc<Layout>,
    pub encoder: Encoder,
}

/// How far the run has got, which a chunk learns once all before it have been parsed.
#[derive(Clone, Copy, Default)]
pub struct Position {
    records: u64,
    lines: u64,
    /// Whether the input has had its `Z`, and whether text after that has been reported.
    ended: bool,
    reported: bool,
}

/// What a worker sends to the writer. A chunk's last delivery has its totals.
pub struct Delivery {
    pub piece: Option<Body>,
    pub totals: Option<Summary>,
}

pub struct Assignment {
    pub run: Arc<Run>,
    pub input: Arc<Opened>,
    /// The chunk's number in the run.
    pub number: u64,
    /// For an input's first chunk, the lines above it.
    pub skipped_lines: Option<u64>,
    pub done: u64,
    pub writer: Sender<Result<Delivery, Error>>,
}

impl Assignment {
    pub fn carry_out(self, cut: Cut) {
        // A failed send means that the writer has given up, and has its own reason to report.
        let _ = self.writer.send(self.process(cut));
    }

    fn process(&self, cut: Cut) -> Result<Delivery, Error> {
        let Assignment { run, input, .. } = self;
        let chunk = &cut.decode().map_err(|error| {
            // Later chunks must not wait for this one's turn for ever.
            run.position.turn(self.number, 1, |_| {});
            Error::input(&input.name, error)
        })?;
        let mut parsed = chunk.parse(&input.layout);
        let (start, leftover, cancelled) = run.position.turn(self.number, 1, |(position, feed)| {
            let (start, leftover) = self.advance(position, chunk, &mut parsed);
            if let Some((line, fault)) = parsed.ambiguity() {
                let cause = format!("line {}: {fault}", start.lines + u64::from(line) + 1);
                return Err(Error::input(&input.name, input.layout.ambiguous(cause)));
            }
            if let Some(feed) = feed {
                // Puzzles past the last answer are only counted, for the error at the end.
                let answers = feed.take(input.layout.notation(), parsed.boards.len())?;
                parsed.boards.truncate(answers.len());
                parsed.answers = Some(answers);
            }
            // Read in turn, so that no chunk runs its job after an earlier one has skipped its own.
            Ok((start, leftover, run.solver.is_cancelled()))
        })?;
        let Parsed { boards, answers, places, .. } = parsed;
        let mut batch = Batch { first: start.records, boards, answers, labels: None };
        let unlabelled =
            Origins { text: chunk.text(), places: &places, batch: &batch, lines_above: start.lines };
        batch.labels = input
            .encoder
            .labels(&unlabelled, chunk.rows())
            .map_err(|error| Error::input(&input.name, error))?;
        let origins =
            Origins { text: chunk.text(), places: &places, batch: &batch, lines_above: start.lines };
        if cancelled {
            return Err(Error::Cancelled);
        }
        let mut totals = Summary::default();
        let (remarks, piece) = self.run_job(chunk, &origins, &mut totals)?;
        chunk.read_ahead();
        totals.ended_early = remarks.ends_after.is_some();
        let leftover = leftover.filter(|_| !totals.ended_early);
        let taken = remarks.ends_after.unwrap_or(places.len());

        let is_prose = |row: usize| {
            matches!(*input.layout, Layout::Lines(_)) && batch.boards.get(row) == Err(&ParseError::NoBoard)
        };
        let described = remarks.described.into_iter().map(|(row, cause, remedy)| {
            (places[row].line, cause, if is_prose(row) { Some(Remedy::FreeText) } else { remedy })
        });
        let late = leftover.map(|line| (line, AFTER_THE_END.to_owned(), None));
        let problem = |(line, cause, remedy)| Problem {
            remedy,
            input: input.name.clone(),
            line: start.lines + u64::from(line) + 1,
            cause,
        };
        totals.described = described.chain(late).map(problem).collect();
        totals.unproven = remarks.unproven;
        totals.problems = remarks.problems + u64::from(leftover.is_some());
        (totals.boards, totals.work, totals.done) = (taken as u64, remarks.work, self.done);
        if self.skipped_lines.is_some() {
            totals.note_columns(&input.layout, ["puzzles", "answers"]);
        }
        Ok(Delivery { piece, totals: Some(totals) })
    }

    /// Runs the job, and sends its records to the writer in pieces, which any worker may encode. Gives back the
    /// last, so that the usual single one travels with the totals.
    fn run_job(
        &self,
        chunk: &Chunk,
        origins: &Origins,
        totals: &mut Summary,
    ) -> Result<(Remarks, Option<Body>), Error> {
        let Assignment { run, input, .. } = self;
        let (encoder, rows) = (&input.encoder, chunk.rows());
        let named = |error| Error::input(&input.name, error);
        let checked = |piece: io::Result<Body>| chunk.check().and(piece).map_err(named);
        let send = |piece| {
            let is_taken = self.writer.send(Ok(Delivery { piece: Some(checked(piece)?), totals: None }));
            if is_taken { Ok(()) } else { Err(Error::Output(io::ErrorKind::BrokenPipe.into())) }
        };
        ahead(|ahead| {
            let mut deliver = |records: Records| {
                totals.tally(&records.statuses);
                let records = Arc::new(records);
                encoder.pieces(&records, origins, rows).into_iter().try_for_each(|range| {
                    let records = records.clone();
                    ahead
                        .start(move || encoder.encode(&records.slice(range), origins, rows))
                        .try_for_each(send)
                })
            };
            let mut sink = Sink::new(&mut deliver);
            if !origins.batch.boards.is_empty() {
                run.job.run(&run.solver, origins.batch, &mut sink)?;
            }
            let remarks = sink.remarks;
            let mut last = None;
            ahead.rest().try_for_each(|piece| last.replace(piece).map_or(Ok(()), send))?;
            chunk.check().map_err(named)?;
            Ok((remarks, last.transpose().map_err(named)?))
        })
    }

    /// Moves the position past this chunk, whose records are dropped if they follow a `Z`. Gives where
    /// the chunk starts, and the line of any text after the `Z` that has yet to be reported.
    fn advance(
        &self,
        position: &mut Position,
        chunk: &Chunk,
        parsed: &mut Parsed,
    ) -> (Position, Option<u32>) {
        if let Some(lines) = self.skipped_lines {
            *position = Position { records: position.records, lines, ..Position::default() };
        }
        let start = *position;
        position.lines += u64::from(parsed.lines);
        let leftover = if start.ended {
            drop(mem::take(parsed));
            chunk.first_text().filter(|_| !start.reported)
        } else {
            parsed.end.and_then(|end| end.leftover)
        };
        position.records += parsed.boards.len() as u64;
        position.ended |= parsed.end.is_some();
        position.reported |= leftover.is_some();
        (start, leftover)
    }
}
