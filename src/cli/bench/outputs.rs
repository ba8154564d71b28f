//! The files that a result is written to, each in a form of its own.

use crate::cli::destination::{Destination, place};
use crate::cli::verdict::unless_closed_pipe;
use anyhow::{Result, ensure};
use std::{io::Write, path::PathBuf};

pub type Render<T> = fn(&T) -> String;

/// They are opened before the work, so that a bad path wastes no measurement.
pub struct Outputs<T>(Vec<(Destination, Render<T>)>);

impl<T> Outputs<T> {
    /// Opens the `files` that have a path. Standard output gets the `terminal` form, unless one is `-`.
    pub fn open(
        terminal: Render<T>,
        files: &[(&Option<PathBuf>, Render<T>)],
        inputs: &[PathBuf],
    ) -> Result<Outputs<T>> {
        let mut wanted: Vec<_> =
            files.iter().filter_map(|(path, render)| Some((Some(path.as_deref()?), *render))).collect();
        let paths: Vec<_> = wanted.iter().filter_map(|(path, _)| *path).collect();
        for (count, path) in paths.iter().enumerate() {
            let is_taken = paths[..count].iter().any(|earlier| place::collide(earlier, path));
            ensure!(!is_taken, "{}: two outputs cannot go to one file", path.display());
        }
        if !paths.iter().any(|path| *path == "-") {
            wanted.insert(0, (None, terminal));
        }
        let open = |(path, render)| Ok((Destination::for_report(path, inputs)?, render));
        wanted.into_iter().map(open).collect::<Result<_>>().map(Outputs)
    }

    /// A closed pipe is no error, since it must neither lose the other files nor turn a failure into a pass.
    pub fn write(self, result: &T) -> Result<()> {
        self.0.into_iter().try_for_each(|(mut output, render)| {
            let written = output.write_all(render(result).as_bytes());
            unless_closed_pipe(written.map_err(Into::into).and_then(|()| output.commit()))
        })
    }
}
