//! Tells whether two outputs would land in one place, however they are spelled.

use std::fs;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Whether writing to both paths would lose one output or mix the two. `-` is standard output.
pub fn collide(one: &Path, other: &Path) -> bool {
    let both_standard = one == "-" && other == "-";
    both_standard || Place::of(one).is_some_and(|place| Some(place) == Place::of(other))
}

#[derive(PartialEq)]
enum Place {
    /// A file or pipe that exists.
    #[cfg(unix)]
    Inode { device: u64, number: u64 },
    /// A file's one name, with no link in it.
    Name(PathBuf),
}

impl Place {
    /// `None` for a device, such as a terminal or `/dev/null`, which outputs can share, and for a path
    /// that leads nowhere.
    #[cfg(unix)]
    fn of(path: &Path) -> Option<Place> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        // Nothing is opened, since opening a FIFO would wait for its other end.
        let found = if path == "-" {
            same_file::Handle::stdout().and_then(|handle| handle.as_file().metadata())
        } else {
            fs::metadata(path)
        };
        match found {
            Ok(found) if found.file_type().is_char_device() => None,
            Ok(found) => Some(Place::Inode { device: found.dev(), number: found.ino() }),
            Err(_) => Place::named(path),
        }
    }

    #[cfg(not(unix))]
    fn of(path: &Path) -> Option<Place> {
        fs::canonicalize(path).ok().map(Place::Name).or_else(|| Place::named(path))
    }

    /// Where a file that does not exist yet would be made.
    fn named(path: &Path) -> Option<Place> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let end =
            std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS + 1).last()?;
        Some(Place::Name(fs::canonicalize(end.parent()?).ok()?.join(end.file_name()?)))
    }
}
