//! The one thread's part: the heading once, then every piece in order.

use super::{Body, Heading};
use crate::model::Error;
use std::{io, mem, sync::Arc};

type Output<'a> = &'a mut dyn super::Output;

enum State<'a> {
    Unstarted(Output<'a>),
    Bytes(Output<'a>),
    Parquet(Box<super::parquet::write::FileWriter<Output<'a>>>),
    Arrays(super::numpy::write::FileWriter<'a>),
    Failed,
}

pub struct Writer<'a> {
    state: State<'a>,
    heading: Option<Arc<Heading>>,
}

impl<'a> Writer<'a> {
    pub fn new(output: Output<'a>) -> Self {
        Writer { state: State::Unstarted(output), heading: None }
    }

    /// Writes some records of the named input.
    pub fn write(&mut self, input: &str, heading: &Arc<Heading>, body: Body) -> Result<(), Error> {
        if matches!(&body, Body::Bytes(bytes) if bytes.is_empty())
            || matches!(&body, Body::Arrays(part) if part.rows == 0)
        {
            return Ok(());
        }
        if self.heading.as_ref().is_some_and(|first| !Arc::ptr_eq(first, heading) && !same(first, heading)) {
            let cause =
                "its columns differ from those of the input before it, so they cannot share one table";
            return Err(Error::input(input, io::Error::other(cause)));
        }
        let skip =
            usize::from(self.heading.is_none() && matches!(**heading, Heading::Spaced | Heading::Array));
        self.start(heading).map_err(Error::Output)?;
        match (&mut self.state, body) {
            (State::Bytes(output), Body::Bytes(bytes)) => {
                output.write_all(&bytes[skip..]).map_err(Error::Output)
            }
            (State::Parquet(writer), Body::Parts(parts)) => {
                parts.into_iter().try_for_each(|part| writer.write(part)).map_err(Error::Output)
            }
            (State::Arrays(writer), Body::Arrays(part)) => writer.write(part).map_err(Error::Output),
            _ => unreachable!("a body is of its heading's kind"),
        }
    }

    fn start(&mut self, heading: &Arc<Heading>) -> io::Result<()> {
        self.heading = Some(heading.clone());
        self.state = match (mem::replace(&mut self.state, State::Failed), &**heading) {
            (State::Unstarted(output), Heading::Bytes(header)) => {
                output.write_all(header).map(|()| State::Bytes(output))?
            }
            (State::Unstarted(output), Heading::Spaced) => State::Bytes(output),
            (State::Unstarted(output), Heading::Array) => {
                output.write_all(b"[").map(|()| State::Bytes(output))?
            }
            (State::Unstarted(output), Heading::Schema(schema)) => {
                State::Parquet(Box::new(super::parquet::write::FileWriter::new(output, schema)?))
            }
            (State::Unstarted(output), Heading::Arrays(shapes)) => {
                State::Arrays(super::numpy::write::FileWriter::new(output, shapes)?)
            }
            (started, _) => started,
        };
        Ok(())
    }

    /// Ends the output. If there were no records, it still gets the `last` input's heading.
    pub fn finish(mut self, last: Option<Arc<Heading>>) -> io::Result<()> {
        last.map_or(Ok(()), |heading| self.start(&heading))?;
        match self.state {
            State::Bytes(output) if self.heading.as_deref() == Some(&Heading::Array) => {
                output.write_all(b"\n]\n").and_then(|()| output.flush())
            }
            State::Unstarted(output) | State::Bytes(output) => output.flush(),
            State::Parquet(writer) => writer.finish(),
            State::Arrays(writer) => writer.finish(),
            State::Failed => Ok(()),
        }
    }
}

/// Line ends may differ from file to file.
fn same(a: &Heading, b: &Heading) -> bool {
    match (a, b) {
        (Heading::Bytes(a), Heading::Bytes(b)) => a.trim_ascii_end() == b.trim_ascii_end(),
        _ => a == b,
    }
}
