//! The files in a folder or an archive. Nothing is ever unpacked to a path.

use crate::pipeline::bytes::{Bytes, CHUNK};
use crate::pipeline::input::Origin;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{sync::Arc, thread};

/// Each file's path inside its folder or archive, and its content.
pub type Members = Box<dyn Iterator<Item = io::Result<(String, Origin)>> + Send>;

/// Spreadsheets are zips, whose parts would be misread.
const SPREADSHEET_PARTS: [&str; 2] = ["xl/workbook.xml", "META-INF/manifest.xml"];

/// Whether a path is hidden, or is what macOS or a Parquet dataset keeps beside the data.
fn is_hidden(path: &str) -> bool {
    path.split(['/', '\\']).any(|name| match name {
        "." | ".." => false,
        "__MACOSX" | "_metadata" | "_common_metadata" => true,
        _ => name.starts_with('.'),
    })
}

pub fn folder(root: PathBuf) -> Members {
    let name = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let walk = walkdir::WalkDir::new(&root)
        .follow_links(true)
        .sort_by(move |a, b| natord::compare(&name(a), &name(b)));
    let entries = walk.into_iter().filter_entry(move |entry| entry.depth() == 0 || !is_hidden(&name(entry)));
    let member = move |path: &Path| {
        (path.strip_prefix(&root).unwrap_or(path).display().to_string(), Origin::Path(path.into()))
    };
    Box::new(entries.filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(member(entry.path()))),
        Err(error) => Some(Err(error.into())),
    }))
}

pub fn zip(file: File) -> io::Result<Members> {
    let progress = Arc::new(AtomicU64::new(0));
    unpacked("zip", progress.clone(), move |outlet| {
        let mut archive = zip::ZipArchive::new(BufReader::new(Counted(file, progress)))?;
        let names = archive.file_names().map(|name| name.map(String::from));
        let mut names: Vec<_> = names.collect::<Result<Vec<_>, _>>()?.into_iter().enumerate().collect();
        if names.iter().any(|(_, name)| SPREADSHEET_PARTS.contains(&name.as_str())) {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "this is a spreadsheet; save it as CSV"));
        }
        names.sort_by(|(_, a), (_, b)| natord::compare(a, b));
        for (index, name) in names {
            let member = archive.by_index(index)?;
            if member.is_file() {
                outlet.send(name, member.size(), member)?;
            }
        }
        Ok(())
    })
}

pub fn tar(bytes: Bytes) -> io::Result<Members> {
    unpacked("tar", bytes.shared_progress(), move |outlet| {
        let mut archive = tar::Archive::new(bytes);
        for member in archive.entries()? {
            let member = member?;
            let (name, kind) = (member.path()?.display().to_string(), member.header().entry_type());
            if kind.is_hard_link() && !is_hidden(&name) {
                return Err(io::Error::new(
                    io::ErrorKind::Unsupported,
                    format!("{name} is a link to another file"),
                ));
            }
            if kind.is_file() || kind.is_gnu_sparse() {
                outlet.send(name, member.size(), member)?;
            }
        }
        // Reading on checks the compression, and finds the second of the two blocks that end an archive.
        match io::copy(&mut archive.into_inner(), &mut io::sink())? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    })
}

/// Members borrow their archive, so it is read on a thread of its own, which ends when they are dropped.
fn unpacked(
    kind: &'static str,
    progress: Arc<AtomicU64>,
    unpack: impl FnOnce(&Outlet) -> io::Result<()> + Send + 'static,
) -> io::Result<Members> {
    let (members, received) = sync_channel(0);
    let outlet = Outlet { kind, members, progress };
    thread::Builder::new().name(kind.into()).spawn(move || {
        let _ = unpack(&outlet).map_err(|error| outlet.members.send(Err(outlet.damage(error))));
    })?;
    Ok(Box::new(received.into_iter()))
}

struct Outlet {
    kind: &'static str,
    members: SyncSender<io::Result<(String, Origin)>>,
    progress: Arc<AtomicU64>,
}

impl Outlet {
    fn damage(&self, error: io::Error) -> io::Error {
        if error.kind() == io::ErrorKind::Unsupported || error.raw_os_error().is_some() {
            return error;
        }
        io::Error::other(format!("damaged or truncated {} archive: {error}", self.kind))
    }

    fn send(&self, name: String, size: u64, mut member: impl Read) -> io::Result<()> {
        if is_hidden(&name) {
            return Ok(());
        }
        let (pieces, received) = sync_channel(2);
        let bytes = Bytes::read_with(Pieces(received, Cursor::default()), self.progress.clone());
        self.members.send(Ok((name, Origin::Member(bytes)))).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let mut left = size;
        loop {
            let mut piece = Vec::with_capacity(left.min(CHUNK as u64) as usize);
            let piece = match member.by_ref().take(CHUNK as u64).read_to_end(&mut piece) {
                Ok(0) if left == 0 => return Ok(()),
                Ok(0) => Err(self.damage(io::ErrorKind::UnexpectedEof.into())),
                read => read.map(|_| piece).map_err(|error| self.damage(error)),
            };
            left = left.saturating_sub(piece.as_ref().map_or(0, Vec::len) as u64);
            let has_failed = piece.is_err();
            // Whoever stops reading a member has either skipped it or stopped the run.
            if pieces.send(piece).is_err() || has_failed {
                return Ok(());
            }
        }
    }
}

/// A member's bytes as they arrive, and the piece that is being read.
struct Pieces(Receiver<io::Result<Vec<u8>>>, Cursor<Vec<u8>>);

impl Read for Pieces {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.1.position() == self.1.get_ref().len() as u64 {
            self.1 = Cursor::new(self.0.recv().unwrap_or(Ok(Vec::new()))?);
        }
        self.1.read(into)
    }
}

/// A file, and how much of it has been read.
struct Counted(File, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into).inspect(|&length| _ = self.1.fetch_add(length as u64, Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
