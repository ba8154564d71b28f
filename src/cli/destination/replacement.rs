//! A file that takes another's place in one step, or leaves no trace.

mod access;
mod synced;

use crate::cli::interrupt::{self, Litter, Watched};
use crate::formats::Output;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use synced::Synced;
use tempfile::{Builder, TempPath};

pub struct Replacement {
    target: PathBuf,
    file: Synced,
    /// The draft's name. On Linux it has none until the end, so that not even a kill leaves litter.
    draft: Option<(TempPath, Watched)>,
}

impl Replacement {
    pub fn new(path: &Path) -> io::Result<Replacement> {
        let target = follow_links(path)?;
        let (file, draft) = match unnamed::create(folder(&target)) {
            Some(file) => (file, None),
            None => {
                let create = || drafts().make_in(folder(&target), |path| File::create_new(path));
                let (draft, watched) = interrupt::watch(create, |draft| Litter::Path(draft.path().into()))?;
                let (file, draft) = draft.into_parts();
                (file, Some((draft, watched)))
            }
        };
        // A file that could not be overwritten is not replaced either.
        match File::options().write(true).open(&target) {
            Ok(old) => access::copy(&old, &file)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Replacement { target, file: Synced::new(file), draft })
    }

    /// Syncs before it renames, so that even a power cut leaves the old file or the whole new one.
    pub fn commit(self) -> io::Result<()> {
        let file = self.file.finish()?;
        let draft = match self.draft {
            Some((draft, _)) => draft,
            None => {
                drafts().make_in(folder(&self.target), |path| unnamed::link(&file, path))?.into_temp_path()
            }
        };
        drop(file);
        draft.persist(&self.target)?;
        // This only hastens the new name to the disk, and not every folder can be opened for it.
        let _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Output for Replacement {
    fn rewritable(&self) -> Option<&File> {
        Some(self.file.as_file())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn drafts() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".ninefold-");
    builder
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a path leads to, which need not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(next) => follow_links(&folder(path).join(next)),
            // With a slash at its end, it would be a folder.
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => Err(error),
            Err(_) => Ok(fs::canonicalize(folder(path))?.join(path.file_name().ok_or(error)?)),
        },
        found => found,
    }
}

/// `O_TMPFILE`, as open(2) describes it.
#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    const DESCRIPTORS: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> Option<File> {
        let file = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666));
        file.ok().filter(|_| Path::new(DESCRIPTORS).exists()).map(File::from)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, format!("{DESCRIPTORS}/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
