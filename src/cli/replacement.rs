//! A file that takes another's place in one step, or leaves no trace.

use crate::interrupt::{Litter, Watched};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::{Builder, TempPath};

pub struct Replacement {
    target: PathBuf,
    file: File,
    /// The draft's name. On Linux it has none until the end, so that not even a kill leaves litter.
    draft: Option<(TempPath, Watched)>,
}

impl Replacement {
    pub fn new(path: &Path) -> io::Result<Replacement> {
        let target = follow_links(path)?;
        let (file, draft) = match unnamed::create(folder(&target)) {
            Some(file) => (file, None),
            None => {
                let (file, draft) =
                    drafts().make_in(folder(&target), |path| File::create_new(path))?.into_parts();
                let watched = Litter::Path(draft.to_path_buf()).watch();
                (file, Some((draft, watched)))
            }
        };
        if let Ok(old) = fs::metadata(&target) {
            // A file that could not be overwritten is not replaced either.
            File::options().write(true).open(&target)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; for anyone else it becomes their own.
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(Replacement { target, file, draft })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn commit(self) -> io::Result<()> {
        let draft = match self.draft {
            Some((draft, _)) => draft,
            None => drafts()
                .make_in(folder(&self.target), |path| unnamed::link(&self.file, path))?
                .into_temp_path(),
        };
        drop(self.file);
        Ok(draft.persist(&self.target)?)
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
            Err(_) => Ok(path.to_owned()),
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
