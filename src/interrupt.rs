//! What must be cleared up if the command is interrupted.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

#[derive(Clone, PartialEq)]
pub enum Litter {
    /// A temporary file or folder.
    Path(PathBuf),
    /// A child that leads its own process group, which the terminal's Ctrl-C does not reach.
    Process(u32),
}

static LITTER: Mutex<Vec<Litter>> = Mutex::new(Vec::new());

/// While this lives, an interrupt clears up its litter.
pub struct Watched(Litter);

impl Litter {
    pub fn watch(self) -> Watched {
        LITTER.lock().unwrap_or_else(PoisonError::into_inner).push(self.clone());
        // This fails if the handler is already set, or if the signals are ignored, as under nohup.
        let _ = ctrlc::try_set_handler(|| {
            let litter = LITTER.lock().unwrap_or_else(PoisonError::into_inner);
            litter.iter().rev().for_each(Litter::clear);
            std::process::exit(130);
        });
        Watched(self)
    }

    /// Does what it can: the litter may be gone already.
    pub fn clear(&self) {
        match self {
            Litter::Path(path) if path.is_dir() => drop(std::fs::remove_dir_all(path)),
            Litter::Path(path) => drop(std::fs::remove_file(path)),
            #[cfg(unix)]
            Litter::Process(id) => {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = Pid::from_raw(*id as i32).map(|group| kill_process_group(group, Signal::KILL));
            }
            #[cfg(not(unix))]
            Litter::Process(_) => {}
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        LITTER.lock().unwrap_or_else(PoisonError::into_inner).retain(|litter| *litter != self.0);
    }
}
