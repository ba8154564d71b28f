//! A file that goes to the disk while it is being written, so that little is left to wait for at the end.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

/// How many bytes are written between requests to sync.
const STEP: usize = 8 << 20;

pub struct Synced {
    file: File,
    since_request: usize,
    /// A small file never needs one.
    syncer: Option<Syncer>,
}

struct Syncer {
    requests: SyncSender<()>,
    thread: JoinHandle<io::Result<()>>,
}

impl Syncer {
    fn start(file: File) -> io::Result<Syncer> {
        let (requests, received) = mpsc::sync_channel(1);
        let serve = move || received.iter().try_for_each(|()| where_supported(file.sync_data()));
        Ok(Syncer { requests, thread: thread::Builder::new().spawn(serve)? })
    }
}

impl Synced {
    pub fn new(file: File) -> Synced {
        Synced { file, since_request: 0, syncer: None }
    }

    pub fn as_file(&self) -> &File {
        &self.file
    }

    /// Waits until everything is on the disk.
    pub fn finish(self) -> io::Result<File> {
        // The system reports a failed write only once, and that may have been to the syncer.
        if let Some(Syncer { requests, thread }) = self.syncer {
            drop(requests);
            thread.join().expect("syncing does not panic")?;
        }
        where_supported(self.file.sync_all())?;
        Ok(self.file)
    }
}

impl Write for Synced {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.since_request >= STEP {
            self.since_request = 0;
            let syncer = match &self.syncer {
                Some(syncer) => syncer,
                None => self.syncer.insert(Syncer::start(self.file.try_clone()?)?),
            };
            // A request that is still waiting covers these bytes too.
            let _ = syncer.requests.try_send(());
        }
        let written = self.file.write(bytes)?;
        self.since_request += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Some file systems cannot sync, and say so with EINVAL or ENOTSUP. Nothing has been lost on those.
fn where_supported(synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        other => other,
    }
}
