//! The thread that cuts the inputs and hands out the chunks.

use super::crew::Crew;
use super::input::Input;
use super::source::Source;
use super::worker::{Assignment, Delivery, Opened, Run};
use crate::formats::{Encoder, Heading, Needs, Style};
use crate::model::Error;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// A chunk's place in the reorder window.
pub struct Slot {
    pub input: Arc<Opened>,
    pub deliveries: Receiver<Result<Delivery, Error>>,
}

pub struct Reader {
    pub run: Arc<Run>,
    pub crew: Crew,
    pub queue: SyncSender<Slot>,
    pub style: Style,
    pub needs: Needs,
}

impl Reader {
    /// Gives the last input's heading.
    pub fn read_all(
        self,
        inputs: Vec<Input>,
        sizes: Vec<Option<u64>>,
    ) -> Result<Option<Arc<Heading>>, Error> {
        let (mut number, mut size_before, mut heading) = (0, 0, None);
        for (Input { name, origin }, size) in inputs.into_iter().zip(sizes) {
            let named = |error| Error::input(&name, error);
            let mut source = Source::open(origin, &self.needs, Some(&self.style)).map_err(named)?;
            let encoder = Encoder::new(&self.style, source.layout.clone()).map_err(named)?;
            heading = Some(encoder.heading.clone());
            let input = Arc::new(Opened { name: name.clone(), layout: source.layout.clone(), encoder });
            let mut skipped_lines = Some(source.skipped_lines);
            while let Some(cut) = source.next().map_err(named)? {
                let (writer, deliveries) = sync_channel(1);
                if self.queue.send(Slot { input: input.clone(), deliveries }).is_err() {
                    // The writer has given up, and has its own reason to report.
                    return Ok(None);
                }
                let assignment = Assignment {
                    run: self.run.clone(),
                    input: input.clone(),
                    number,
                    skipped_lines: skipped_lines.take(),
                    done: size_before + source.progress(),
                    writer,
                };
                number += 1;
                self.crew.assign(|| assignment.carry_out(cut));
            }
            size_before += size.unwrap_or(0);
        }
        Ok(heading)
    }
}
