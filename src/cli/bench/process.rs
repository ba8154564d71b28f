//! Runs and times a solver as a whole process, with no shell.

use super::check::Key;
use crate::cli::interrupt::{self, Litter, Watched};
use anyhow::Result;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// A command line in which `{}` stands for the puzzles' file, and `{out}` for a file of answers. Without
/// them it uses standard input and output.
#[derive(Clone)]
pub struct Program {
    pub name: String,
    words: Vec<OsString>,
}

impl Program {
    pub fn parse(line: &str) -> Result<Program, &'static str> {
        let words = super::words::split(line).ok_or("a quote is never closed")?;
        let program =
            Program { name: line.to_owned(), words: words.into_iter().map(OsString::from).collect() };
        if program.words.is_empty() { Err("the command is empty") } else { Ok(program) }
    }

    /// This program, which `launcher` starts.
    pub fn ninefold(launcher: &[OsString], options: &[String]) -> Program {
        let words = launcher.iter().cloned().chain(options.iter().map(OsString::from).chain(["{}".into()]));
        Program { name: "ninefold".into(), words: words.collect() }
    }

    fn mentions(&self, mark: &str) -> bool {
        self.words.iter().any(|word| word.to_str().is_some_and(|word| word.contains(mark)))
    }

    fn command(&self, puzzles: &Path, answers: &Path) -> io::Result<Command> {
        let fill = |word: &OsString| {
            let Some(text) = word.to_str() else { return word.clone() };
            let part = |part: &str| {
                part.split("{out}").map(OsString::from).collect::<Vec<_>>().join(answers.as_os_str())
            };
            text.split("{}").map(part).collect::<Vec<_>>().join(puzzles.as_os_str())
        };
        let mut command = Command::new(fill(&self.words[0]));
        command.args(self.words[1..].iter().map(fill));
        command.stdin(if self.mentions("{}") { Stdio::null() } else { File::open(puzzles)?.into() });
        // A group of its own, so that a hung wrapper script can be stopped together with its children.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(command)
    }
}

/// A file of puzzles for programs to solve, and a scratch folder for their answers.
pub struct Workload {
    pub key: Key,
    pub file: PathBuf,
    folder: tempfile::TempDir,
    _watched: Watched,
}

impl Workload {
    /// The puzzles are in `file` already or, without one, are written as lines.
    pub fn new(key: Key, file: Option<&Path>) -> Result<Workload> {
        let create = || tempfile::Builder::new().prefix("ninefold-").tempdir();
        let (folder, _watched) = interrupt::watch(create, |folder| Litter::Path(folder.path().into()))?;
        // An absolute path cannot be taken for an option.
        let path = file.map_or_else(|| Ok(folder.path().join("puzzles.txt")), std::path::absolute)?;
        if file.is_none() {
            let mut lines = BufWriter::new(File::create(&path)?);
            let mut line = Vec::new();
            for puzzle in key.puzzles.iter() {
                line.clear();
                puzzle.write(&key.symbols, &mut line);
                line.push(b'\n');
                lines.write_all(&line)?;
            }
            lines.flush()?;
        }
        Ok(Workload { key, file: path, folder, _watched })
    }

    /// Runs a program and checks its answers, which also warms it up. The error says what it did wrong.
    pub fn check(&self, program: &Program, timeout: Duration) -> Result<Duration, String> {
        let time = self.run(program, timeout, true)?;
        let mut output = Vec::new();
        let most =
            (1000 + 4 * self.key.puzzles.size().cells() as u64) * (self.key.puzzles.len() as u64 + 1000);
        let read = File::open(self.answers()).and_then(|file| file.take(most).read_to_end(&mut output));
        read.map_err(|error| format!("its answers cannot be read: {error}"))?;
        self.key.check_output(&output).map(|()| time)
    }

    /// Times a program, whose standard output is discarded.
    pub fn time(&self, program: &Program, timeout: Duration) -> Result<Duration, String> {
        self.run(program, timeout, false)
    }

    fn answers(&self) -> PathBuf {
        self.folder.path().join("answers.txt")
    }

    fn run(&self, program: &Program, timeout: Duration, keep: bool) -> Result<Duration, String> {
        let messages = self.folder.path().join("messages.txt");
        let run = || {
            // Another program's answers must not pass for this one's.
            let answers = File::create(self.answers())?;
            let mut command = program.command(&self.file, &self.answers())?;
            let to_stdout = keep && !program.mentions("{out}");
            command.stdout(if to_stdout { answers.into() } else { Stdio::null() });
            timed(command.stderr(File::create(&messages)?), timeout)
        };
        match run().map_err(|error| format!("it could not be run: {error}"))? {
            None => Err(format!("it was still running after {} s", timeout.as_secs_f64())),
            Some((status, time))
                if status.success() || (status.code() == Some(1) && self.key.has_improper_puzzle()) =>
            {
                Ok(time)
            }
            Some((status, _)) => {
                let said = fs::read(&messages).unwrap_or_default();
                let said: String =
                    String::from_utf8_lossy(&said).lines().next().unwrap_or("").chars().take(200).collect();
                Err(format!("it ended with {status}{}{said}", if said.is_empty() { "" } else { ": " }))
            }
        }
    }
}

/// Gives `None` if the command had to be stopped.
fn timed(command: &mut Command, timeout: Duration) -> io::Result<Option<(ExitStatus, Duration)>> {
    let started = Instant::now();
    let (mut child, group) = interrupt::watch(|| command.spawn(), |child| Litter::Process(child.id()))?;
    let ended = child.wait_timeout(timeout)?.map(|status| (status, started.elapsed()));
    if ended.is_none() {
        group.clear();
        child.kill()?;
        child.wait()?;
    }
    Ok(ended)
}
