//! What must be cleared up if the command is interrupted.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, PartialEq)]
pub enum Litter {
    /// A temporary file or folder.
    Path(PathBuf),
    /// A child that leads its own process group, which the terminal's Ctrl-C does not reach.
    Process(u32),
}

struct Watch {
    listening: bool,
    litter: Vec<Litter>,
}

fn lock() -> MutexGuard<'static, Watch> {
    static WATCH: Mutex<Watch> = Mutex::new(Watch { listening: false, litter: Vec::new() });
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, an interrupt clears up its litter.
pub struct Watched(Litter);

/// Makes something and watches its litter. An interrupt that comes in between waits for both.
pub fn watch<T>(
    make: impl FnOnce() -> io::Result<T>,
    litter: impl FnOnce(&T) -> Litter,
) -> io::Result<(T, Watched)> {
    let mut watch = lock();
    if !watch.listening {
        listen()?;
        watch.listening = true;
    }
    let made = make()?;
    let litter = litter(&made);
    watch.litter.push(litter.clone());
    Ok((made, Watched(litter)))
}

/// Keeps the lock through `end`, so that no more litter is made, and no killed solver is blamed for it.
fn clear_all_and(end: impl FnOnce()) {
    let watch = lock();
    watch.litter.iter().rev().for_each(Litter::clear);
    end();
}

/// A signal that is ignored, as SIGHUP is under nohup, stays so. Each of the others still ends the process.
#[cfg(unix)]
fn listen() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    let heeded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(heeded)?;
    let wait = move || {
        for signal in &mut signals {
            clear_all_and(|| drop(emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only the C library tells how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn listen() -> io::Result<()> {
    ctrlc::set_handler(|| clear_all_and(|| std::process::exit(130))).map_err(io::Error::other)
}

impl Litter {
    /// Does what it can: the litter may be gone already.
    fn clear(&self) {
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

impl Watched {
    /// Clears up now, as an interrupt would.
    pub fn clear(&self) {
        self.0.clear();
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        lock().litter.retain(|litter| *litter != self.0);
    }
}
