//! The thread that cuts the inputs and hands out the chunks.

use super::crew::Crew;
use super::input::Input;
use super::source::Source;
use super::sources::Sources;
use super::worker::{Assignment, Delivery, Opened, Run};
use crate::formats::{Encoder, Heading, Needs, Style};
use crate::model::Error;
use crate::sharing::handoff::{self, Receiver};
use std::sync::mpsc::SyncSender;
use std::{io, sync::Arc};

/// A chunk's place in the reorder window.
pub struct Slot {
    pub input: Arc<Opened>,
    pub deliveries: Receiver<Result<Delivery, Error>>,
}

pub struct Reader {
    pub run: Arc<Run>,
    pub crew: Arc<Crew>,
    pub queue: SyncSender<Slot>,
    pub style: Style,
    pub needs: Needs,
    /// How many have been handed out.
    pub chunks: u64,
}

/// What the reader knows in the end.
#[derive(Default)]
pub struct Ending {
    pub heading: Option<Arc<Heading>>,
    pub skipped: Vec<String>,
}

impl Reader {
    /// Gives the last input's heading, and the files that were skipped.
    pub fn read_all(mut self, inputs: Vec<Input>, sizes: Vec<Option<u64>>) -> Result<Ending, Error> {
        let (mut size_before, mut ending) = (0, Ending::default());
        for (input, size) in inputs.into_iter().zip(sizes) {
            let mut sources = Sources::new(input, self.needs.clone(), Some(self.style.clone()));
            while let Some((name, source)) = sources.next()? {
                let heading =
                    self.read(&name, source, size_before).map_err(|error| Error::input(&name, error))?;
                // Otherwise the writer has given up, and has its own reason to report.
                let Some(heading) = heading else { return Ok(ending) };
                ending.heading = Some(heading);
            }
            ending.skipped.append(&mut sources.skipped);
            size_before += size.unwrap_or(0);
        }
        Ok(ending)
    }

    /// Hands out one file's chunks. Gives its heading, unless the writer takes no more.
    fn read(&mut self, name: &str, mut source: Source, size_before: u64) -> io::Result<Option<Arc<Heading>>> {
        let encoder = Encoder::new(&self.style, source.layout.clone())?;
        let input = Arc::new(Opened { name: name.to_owned(), layout: source.layout.clone(), encoder });
        let mut skipped_lines = Some(source.skipped_lines);
        source.cut_positions_by(self.run.job.block());
        while let Some(cut) = source.next()? {
            let (writer, deliveries) = handoff::channel();
            if self.queue.send(Slot { input: input.clone(), deliveries }).is_err() {
                return Ok(None);
            }
            let assignment = Assignment {
                run: self.run.clone(),
                input: input.clone(),
                number: self.chunks,
                skipped_lines: skipped_lines.take(),
                done: size_before + source.progress(),
                writer,
            };
            self.chunks += 1;
            self.crew.assign(|| assignment.carry_out(cut));
        }
        Ok(Some(input.encoder.heading.clone()))
    }
}
