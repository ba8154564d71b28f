//! How a command ends, and what it says on the way.

use anyhow::Result;
use std::io::{self, Write};

/// How a run that could be done turned out.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    AllWell,
    Failed,
}

impl Verdict {
    pub fn failed_if(failed: bool) -> Verdict {
        if failed { Verdict::Failed } else { Verdict::AllWell }
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Lets pass the failure of a write that nobody was reading.
pub fn unless_closed_pipe(written: Result<()>) -> Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn note(line: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
