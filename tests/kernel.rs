//! The kernel against the naive oracle, on every instruction set that this CPU has.

mod support;

use fastrand::Rng;
use ninefold::internal::Batch;
use ninefold::jobs::{self, Job, Sink};
use ninefold::{Grid, InstructionSet, Solver, Unfinished};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use support::*;

fn solvers() -> Vec<Solver> {
    let sets: Vec<_> = InstructionSet::available().collect();
    println!("instruction sets: {sets:?}");
    sets.into_iter().map(|set| Solver::on(set).unwrap()).collect()
}

fn all_solutions(solver: &Solver, boards: &[Grid], limit: u64) -> Vec<Vec<Grid>> {
    let mut found = vec![Vec::new(); boards.len()];
    let mut last = 0;
    let flow = solver.for_each_solution(boards, limit, |board, solution| {
        assert!(board >= std::mem::replace(&mut last, board));
        found[board].push(*solution);
        ControlFlow::<()>::Continue(())
    });
    assert!(flow.is_continue());
    found
}

#[test]
fn counts_and_solutions_match_the_oracle() {
    let boards = [
        random_boards(1, 500),
        sparse_boards(1, 200),
        data("sample.txt")[..30].to_vec(),
        vec![Grid::EMPTY, grid(SOLUTION), grid(&"1".repeat(81))],
    ]
    .concat();
    let expected: Vec<_> = boards.iter().map(|board| oracle(board, 40)).collect();
    for count in [0, 1, 2, 40] {
        assert!(expected.iter().filter(|found| found.len() == count).count() > 10, "too few with {count}");
    }
    for solver in solvers() {
        for limit in [1, 2, 3, 40] {
            for ((board, expected), outcome) in
                boards.iter().zip(&expected).zip(solver.search(&boards, limit))
            {
                assert_eq!(outcome.count, limit.min(expected.len() as u64), "{board}");
                assert!(outcome.solution().is_none_or(|solution| is_solution(board, solution)), "{board}");
            }
        }
        for (mut found, expected) in all_solutions(&solver, &boards, 40).into_iter().zip(&expected) {
            assert_eq!(found.len(), expected.len());
            found.retain(|solution| expected.len() < 40 && !expected.contains(solution));
            assert_eq!(found, []);
        }
    }
}

#[test]
fn a_full_board_with_a_fault_in_only_one_kind_of_unit_is_unsolvable() {
    let solved = *grid(SOLUTION).digits();
    let swapped = |a: usize, b: usize| {
        let mut cells = solved;
        cells.swap(a, b);
        cells
    };
    let latin_square = std::array::from_fn(|at| ((at / 9 + at) % 9 + 1) as u8);
    let boards = [swapped(0, 9), swapped(0, 1), latin_square].map(|cells| Grid::from_digits(cells).unwrap());
    for solver in solvers() {
        assert!(solver.search(&boards, 1).iter().all(|outcome| outcome.count == 0));
    }
}

/// Outcomes include the first solution and the work counters.
#[test]
fn outcomes_do_not_depend_on_neighbours_lanes_or_threads() {
    let mut boards = [
        random_boards(2, 130),
        sparse_boards(2, 20),
        data("sample.txt")[..100].to_vec(),
        vec![Grid::EMPTY; 2],
    ]
    .concat();
    Rng::with_seed(2).shuffle(&mut boards);
    for limit in [1, 2, 7, 300] {
        let alone: Vec<_> = boards.iter().map(|board| Solver::new().search_one(board, limit)).collect();
        for solver in solvers() {
            for size in [0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, boards.len()] {
                assert_eq!(solver.search(&boards[..size], limit), alone[..size], "{size} boards");
            }
            assert_eq!(solver.search_parallel(&boards, limit), alone);
        }
    }
}

/// A 20-clue puzzle that a head start solves.
const EASY_SPARSE: &str = ".8.2......16...7......3....9.....4.3...5.........8.6....9.6.8..25.....9.....7..3.";

/// Boards near a 17-clue puzzle: with a few more clues, of which one may be wrong, or with one moved.
fn near_seventeen_clues(rng: &mut Rng) -> Grid {
    let (mut digits, solution) = (*grid(PUZZLE).digits(), *grid(SOLUTION).digits());
    let (mut clues, mut blanks): (Vec<usize>, Vec<usize>) = (0..81).partition(|&at| digits[at] != 0);
    rng.shuffle(&mut clues);
    rng.shuffle(&mut blanks);
    blanks[..rng.usize(1..5)].iter().for_each(|&at| digits[at] = solution[at]);
    match rng.u8(..4) {
        0 => digits[clues[0]] = 0,
        1 => digits[blanks[0]] = solution[blanks[0]] % 9 + 1,
        _ => {}
    }
    isomorph(&Grid::from_digits(digits).unwrap(), rng)
}

#[test]
fn a_head_start_loses_no_solution_and_is_the_same_among_any_neighbours() {
    let mut rng = Rng::with_seed(5);
    let mut boards: Vec<_> = (0..110).map(|_| near_seventeen_clues(&mut rng)).collect();
    boards.extend((0..30).map(|_| isomorph(&grid(EASY_SPARSE), &mut rng)));
    boards.extend(sparse_boards(5, 400).into_iter().filter(|board| (17..=20).contains(&board.clues())));
    rng.shuffle(&mut boards);
    let alone: Vec<_> = boards.iter().map(|board| Solver::new().search_one(board, 3)).collect();
    for count in [0, 1, 3] {
        assert!(alone.iter().filter(|outcome| outcome.count == count).count() > 10, "too few with {count}");
    }
    // Rounds have two sweeps, so an odd number shows a head start, and the least that it was enough.
    assert!(alone.iter().filter(|outcome| outcome.work.sweeps == 5).count() > 10);
    assert!(
        alone.iter().filter(|outcome| outcome.work.sweeps > 5 && outcome.work.sweeps % 2 == 1).count() > 10
    );
    for ((board, outcome), listed) in boards.iter().zip(&alone).zip(all_solutions(&Solver::new(), &boards, 3))
    {
        assert_eq!(outcome.count, oracle(board, 3).len() as u64, "{board}");
        assert_eq!((listed.len() as u64, listed.first()), (outcome.count, outcome.solution()), "{board}");
        assert!(listed.iter().all(|solution| is_solution(board, solution)), "{board}");
    }
    for solver in solvers() {
        for size in (0..50).chain([boards.len()]) {
            assert_eq!(solver.search(&boards[..size], 3), alone[..size], "{size} boards");
        }
        assert_eq!(solver.search_parallel(&boards.repeat(40), 3), alone.repeat(40));
    }
}

#[test]
fn solutions_come_in_one_order_and_start_with_the_first() {
    let boards = [Grid::EMPTY, grid(&PUZZLE.replacen('3', ".", 1)), grid(PUZZLE)];
    let expected = all_solutions(&Solver::new(), &boards, 20_000);
    for (board, found) in boards.iter().zip(&expected) {
        assert_eq!(found.first(), ninefold::solve(board).as_ref());
        assert!(found.iter().all(|solution| is_solution(board, solution)));
        let distinct: std::collections::HashSet<_> = found.iter().collect();
        assert_eq!(distinct.len() as u64, ninefold::count(board, 20_000));
    }
    for solver in solvers() {
        assert_eq!(all_solutions(&solver, &boards, 20_000), expected);
        assert_eq!(all_solutions(&solver, &boards[..1], 50)[0], expected[0][..50]);
    }
}

#[test]
fn a_long_listing_is_the_same_on_any_number_of_threads() {
    let boards = [grid(&(".".repeat(43) + &SOLUTION[43..])), grid(PUZZLE), Grid::EMPTY];
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| all_solutions(&Solver::new(), &boards, 70_000))
    });
    assert_eq!(one.iter().map(Vec::len).collect::<Vec<_>>()[1..], [1, 70_000]);
    assert!(one == four);
}

/// A count takes the last two solutions of a branch at once, where a listing finds each.
#[test]
fn counts_equal_the_lengths_of_listings() {
    let mut rng = Rng::with_seed(4);
    let thinned = |puzzle: &Grid| {
        let mut digits = *puzzle.digits();
        (0..10).for_each(|_| digits[rng.usize(..81)] = 0);
        Grid::from_digits(digits).unwrap()
    };
    let boards: Vec<_> = data("sample.txt")[..200].iter().map(thinned).collect();
    let lengths: Vec<_> =
        all_solutions(&Solver::new(), &boards, 777).iter().map(|all| all.len() as u64).collect();
    assert!(lengths.iter().filter(|&length| (10..777).contains(length)).count() > 50, "{lengths:?}");
    for solver in solvers() {
        assert_eq!(
            solver.search(&boards, 777).iter().map(|outcome| outcome.count).collect::<Vec<_>>(),
            lengths
        );
    }
}

#[test]
fn large_counts_are_exact_on_any_number_of_threads() {
    // Blanks that lie together leave the oracle few dead ends.
    let loose = ".".repeat(43) + &SOLUTION[43..];
    let expected = oracle(&grid(&loose), usize::MAX).len() as u64;
    assert!(expected > 40_000, "{expected}");
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let count = |board, limit| pool.install(|| Solver::new().search_parallel(&[board], limit)[0].count);
        assert_eq!(count(grid(&loose), u64::MAX), expected);
        assert_eq!(count(grid(&loose), expected - 1), expected - 1);
        assert_eq!(count(Grid::EMPTY, 50_000), 50_000);
    }
    for solver in solvers() {
        assert_eq!(solver.search_parallel(&[grid(&loose)], u64::MAX)[0].count, expected);
    }
}

#[test]
fn a_cancelled_search_is_not_taken_for_an_unsolvable_board() {
    let boards = [grid(PUZZLE), grid(&"1".repeat(81)), Grid::EMPTY];
    let flag = Arc::new(AtomicBool::new(false));
    let solver = Solver::new().cancelled_by(flag.clone());
    let finished = solver.search_parallel(&boards, 40_000);
    assert!(finished.iter().all(|outcome| outcome.unfinished().is_none()));
    flag.store(true, Relaxed);
    let cancelled = solver.search_parallel(&boards, 40_000);
    assert!(cancelled.iter().all(|outcome| outcome.unfinished() == Some(Unfinished::Cancelled)));
    assert_eq!(solver.search(&boards, 40_000), finished);
}

#[test]
fn a_count_that_is_cancelled_midway_is_unfinished() {
    let flag = Arc::new(AtomicBool::new(false));
    let solver = Solver::new().cancelled_by(flag.clone());
    // This count would never end, so the result is the same wherever the flag finds it.
    let counting = std::thread::spawn(move || solver.search_parallel(&[Grid::EMPTY], u64::MAX)[0]);
    std::thread::sleep(std::time::Duration::from_millis(500));
    flag.store(true, Relaxed);
    assert_eq!(counting.join().unwrap().unfinished(), Some(Unfinished::Cancelled));
}

#[test]
fn no_job_makes_records_of_a_cancelled_search() {
    let boards = vec![grid(PUZZLE); 3];
    let boards: ninefold::internal::Grids = boards.into_iter().collect();
    let batch = Batch { first: 0, boards: boards.clone().into(), answers: Some(boards.into()), labels: None };
    let cancelled = Solver::new().cancelled_by(Arc::new(AtomicBool::new(true)));
    let records = |job: &dyn Job, solver: &Solver| {
        let mut sent = Vec::new();
        let mut deliver = |records| {
            sent.push(format!("{records:?}"));
            Ok(())
        };
        let result = job.run(solver, &batch, &mut Sink::new(&mut deliver));
        (result.map_err(|error| error.to_string()), sent)
    };
    let stopping: [&dyn Job; 7] = [
        &jobs::Explain::default(),
        &options(|job: &mut jobs::SolveAll| job.limit = 5),
        &options(|job: &mut jobs::Solve| job.unique = true),
        &options(|job: &mut jobs::Count| job.limit = 5),
        &jobs::Rate::default(),
        &jobs::Verify::default(),
        &jobs::Generate::default(),
    ];
    for job in stopping {
        assert_eq!(records(job, &cancelled), (Err("the search was cancelled".into()), vec![]));
    }
    let finishing = jobs::Minimize::default();
    assert_eq!(records(&finishing, &cancelled), records(&finishing, &Solver::new()));
}

#[test]
#[ignore = "reads the public corpus"]
fn every_public_board_is_solved() {
    for name in ["kaggle", "17-clue", "top1465", "serg", "hardest-11plus", "hardest-1106"] {
        let boards: Vec<_> = corpus_rows(&format!("{name}.txt")).iter().map(|row| grid(&row[0])).collect();
        let outcomes = Solver::new().search_parallel(&boards, 2);
        for (board, outcome) in boards.iter().zip(&outcomes) {
            assert!(is_solution(board, outcome.solution().unwrap()), "{board}");
            assert_eq!(outcome.count, if name == "serg" { 2 } else { 1 }, "{board}");
        }
        // The narrow instruction sets are slow, so each takes an even sample.
        let step = boards.len().div_ceil(2000);
        let sample: Vec<_> = boards.iter().copied().step_by(step).collect();
        for solver in solvers() {
            assert!(solver.search_parallel(&sample, 2).iter().eq(outcomes.iter().step_by(step)), "{name}");
        }
    }
}

#[test]
#[ignore = "reads the public corpus"]
fn public_counts_are_matched() {
    for row in [corpus_rows("counts.txt"), corpus_rows("awkward.tsv")].concat() {
        let limit = if row[1].ends_with('+') { 1000 } else { u64::MAX };
        for solver in solvers() {
            let outcome = solver.search_parallel(&[grid(&row[0])], limit)[0];
            assert_eq!(outcome.count.to_string(), row[1].trim_end_matches('+'), "{}", row[0]);
            assert!(row.get(2).is_none_or(|solution| outcome.solution() == Some(&grid(solution))));
        }
    }
}
