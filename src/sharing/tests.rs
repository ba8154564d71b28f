use super::{handoff, in_pieces, map_groups};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, mpsc};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn groups_cover_every_number_once_and_are_never_too_large() {
    for pool in [1, 2, 7].map(pool) {
        for count in (0..70).chain([511, 512, 513, 3000]) {
            let work = |group: std::ops::Range<usize>| {
                if group.len() <= 32 { Ok(group.collect()) } else { Err(group) }
            };
            assert_eq!(pool.install(|| map_groups(count, 32, work)), Ok((0..count).collect()));
        }
    }
}

#[test]
fn pieces_come_in_order_and_few_are_made_before_they_are_taken() {
    for threads in [1, 2, 8] {
        let (made, mut taken) = (AtomicUsize::new(0), Vec::new());
        let make = |piece| {
            made.fetch_add(1, SeqCst);
            piece
        };
        let take = |piece| {
            let ahead = made.load(SeqCst) - taken.len();
            assert!(ahead <= (2 * threads + 4).min(taken.len() + 2), "{ahead} after {}", taken.len());
            taken.push(piece);
            Ok::<(), ()>(())
        };
        pool(threads).install(|| in_pieces(1000, 3, make, take)).unwrap();
        assert!(taken.into_iter().flatten().eq(0..1000));
    }
}

#[test]
fn a_refused_piece_ends_the_making() {
    let made = AtomicUsize::new(0);
    let result = pool(4).install(|| in_pieces(1000, 1, |_| made.fetch_add(1, SeqCst), |_| Err("full")));
    assert_eq!(result, Err("full"));
    assert!(made.into_inner() <= 2);
}

/// Both halves of the join must run at once, and the pool's only other thread is waiting to send.
#[test]
fn a_thread_that_waits_does_shared_work() {
    let (pool, both) = (pool(2), Barrier::new(2));
    let ((sender, receiver), (started, has_started)) = (handoff::channel(), mpsc::channel());
    pool.spawn(move || {
        started.send(()).unwrap();
        _ = sender.send(1) && sender.send(2);
    });
    has_started.recv().unwrap();
    pool.join(|| both.wait(), || both.wait());
    assert_eq!([(); 3].map(|()| receiver.receive()), [Some(1), Some(2), None]);
}
