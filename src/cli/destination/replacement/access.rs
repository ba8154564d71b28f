//! Gives a new file the readers and writers of the one that it replaces.

use std::fs::File;
use std::io;

/// Fails rather than change which group or ACL the permissions apply to.
pub fn copy(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if new.metadata()?.gid() != metadata.gid() {
            fchown(new, None, Some(metadata.gid())).map_err(|error| not_kept("group", error))?;
        }
        // Only root may give a file away; for anyone else it becomes their own.
        let _ = fchown(new, Some(metadata.uid()), None);
    }
    #[cfg(target_os = "linux")]
    copy_acl(old, new).map_err(|error| not_kept("ACL", error.into()))?;
    new.set_permissions(metadata.permissions())
}

#[cfg(unix)]
fn not_kept(what: &str, error: io::Error) -> io::Error {
    let advice = "remove it first, or redirect standard output to it";
    io::Error::new(error.kind(), format!("it cannot be replaced and keep its {what}: {error}; {advice}"))
}

/// Linux keeps an ACL in an extended attribute, of at most 64 KiB: see xattr(7).
#[cfg(target_os = "linux")]
fn copy_acl(old: &File, new: &File) -> rustix::io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
    use rustix::io::Errno;

    let read = |file: &File, name: &str| {
        let mut value = vec![0; 64 << 10];
        match fgetxattr(file, name, &mut value[..]) {
            Ok(length) => Ok(Some(value[..length].to_vec())),
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(None),
            Err(error) => Err(error),
        }
    };
    for name in ["system.posix_acl_access", "system.nfs4_acl"] {
        let wanted = read(old, name)?;
        // The new file may have inherited one from its folder.
        if wanted != read(new, name)? {
            match wanted {
                Some(acl) => fsetxattr(new, name, &acl, XattrFlags::empty())?,
                None => fremovexattr(new, name)?,
            }
        }
    }
    Ok(())
}
