//! Tests that drive the real binary.

#[cfg(unix)]
mod bench;
mod cases;
mod choice;
mod containers;
mod corpus;
mod dataset;
#[cfg(unix)]
mod explainer;
mod faults;
mod filter;
mod free_text;
mod grids;
mod hunting;
mod lines;
mod mutation;
mod numpy;
mod passing;
mod pinned;
mod ratings;
mod requests;
mod reshaping;
mod sharing;
mod show;
mod sizes;
mod sizes_dataset;
mod sizes_logic;
mod solve;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod verify;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

const BINARY: &str = env!("CARGO_BIN_EXE_ninefold");

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    /// The output of a run that must have gone well.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    fn assert_refused(&self, message: &str) {
        assert!(self.status == 2 && self.err.contains(message), "expected {message:?} in {self:?}");
    }
}

/// A scratch folder in which to run the command.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &dyn AsRef<[u8]>)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| fs::write(folder.path(name), bytes).unwrap());
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Ran {
        feed(self.command(line), b"")
    }
}

fn feed(mut command: Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        status: output.status.code().expect("no crash"),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

/// Runs a command on `input` as the file `in` and again down a pipe, which must agree.
#[track_caller]
fn run(line: &str, input: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with(&[("in", &input)]);
    let (from_file, from_pipe) =
        (folder.run(&format!("{line} in")), feed(folder.command(line), input.as_ref()));
    assert_eq!(from_file, Ran { err: from_pipe.err.replace("<stdin>", "in"), ..from_pipe });
    from_file
}
