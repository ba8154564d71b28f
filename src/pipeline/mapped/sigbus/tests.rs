use super::*;
use crate::pipeline::mapped::Mapped;
use memmap2::Mmap;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs::File, hint::black_box, io::Write, thread};

/// A whole number of pages on any system.
const LENGTH: usize = 64 << 10;

fn file_of_ones() -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&[1; LENGTH]).unwrap();
    file
}

fn survive_a_fault() {
    let file = file_of_ones();
    let map = Mapped::new(&file).unwrap();
    assert_eq!(black_box(&map)[LENGTH - 1], 1);
    file.set_len(0).unwrap();
    assert_eq!(black_box(&map)[LENGTH - 1], 0);
    // With the length restored, only the handler knows.
    file.set_len(LENGTH as u64).unwrap();
    assert!(map.check().unwrap_err().to_string().contains("truncated"));
}

/// Reads a vanished page of a map that is not guarded, and gives its address.
fn fault_elsewhere() -> usize {
    let file = file_of_ones();
    // SAFETY: the fault is the point, and nothing relies on the bytes.
    let map = unsafe { Mmap::map(&file) }.unwrap();
    file.set_len(0).unwrap();
    black_box(black_box(&map)[0]);
    map.as_ptr().addr()
}

fn send_signal() {
    // SAFETY: it has no preconditions.
    unsafe { libc::raise(SIGBUS) };
}

/// Runs `body` in a process of its own, where no map has been made yet.
fn alone(body: fn()) -> ExitStatus {
    const INSIDE: &str = "NINEFOLD_TEST_ALONE";
    if env::var_os(INSIDE).is_some() {
        use rustix::process::{Resource, Rlimit, setrlimit};
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) }).unwrap();
        body();
        std::process::exit(SURVIVED);
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    let mut child = command.env(INSIDE, "1").stdout(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap()
}

/// Not 0, which a process that found no such test would give too.
const SURVIVED: i32 = 42;

static SEEN: AtomicUsize = AtomicUsize::new(0);

#[test]
fn a_fault_under_the_map_reads_zeros_and_fails_that_map_only() {
    let sound = Mapped::new(&file_of_ones()).unwrap();
    survive_a_fault();
    assert!(sound.check().is_ok() && sound.iter().all(|&byte| byte == 1));
}

#[test]
fn other_faults_go_to_the_previous_handler_and_ours_stays() {
    extern "C" fn mend(_: c_int, info: *mut siginfo_t, _: *mut c_void) {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
        // SAFETY: the address is the start of the map of `fault_elsewhere`.
        let page = unsafe { libc::mmap((*info).si_addr(), LENGTH, libc::PROT_READ, flags, -1, 0) };
        SEEN.store(page.addr(), SeqCst);
    }
    let ended = alone(|| {
        set_action(mend as *const () as _, SA_SIGINFO);
        for _ in 0..2 {
            survive_a_fault();
            assert_eq!(SEEN.load(SeqCst), 0);
            assert_eq!(fault_elsewhere(), SEEN.swap(0, SeqCst));
        }
    });
    assert_eq!(ended.code(), Some(SURVIVED));
}

#[test]
fn a_sent_signal_goes_to_a_plain_previous_handler_and_ours_stays() {
    extern "C" fn record(signal: c_int) {
        SEEN.store(signal as usize, SeqCst);
    }
    let ended = alone(|| {
        set_action(record as *const () as _, 0);
        survive_a_fault();
        send_signal();
        assert_eq!(SEEN.load(SeqCst), SIGBUS as usize);
        survive_a_fault();
    });
    assert_eq!(ended.code(), Some(SURVIVED));
}

#[test]
fn another_fault_is_fatal_with_no_previous_handler() {
    let ended = alone(|| {
        set_action(SIG_DFL, 0);
        survive_a_fault();
        fault_elsewhere();
    });
    assert_eq!(ended.signal(), Some(SIGBUS));
}

#[test]
fn a_sent_signal_that_rusts_handler_declines_is_fatal() {
    let ended = alone(|| {
        survive_a_fault();
        send_signal();
    });
    assert_eq!(ended.signal(), Some(SIGBUS));
}

#[test]
fn a_slot_never_shows_one_maps_start_with_anothers_end() {
    let slot = Slot::new();
    let maps = [10..20, 30..50, 10..15];
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for map in maps.iter().cycle().take(1_000_000) {
                assert!(slot.claim(map.clone()));
                slot.free();
            }
        });
        while !writer.is_finished() {
            assert!(slot.addresses().is_none_or(|seen| maps.contains(&seen)));
        }
    });
    assert_eq!(slot.addresses(), None);
    assert!(slot.claim(1..2) && !slot.claim(3..4));
    assert_eq!(slot.addresses(), Some(1..2));
}
