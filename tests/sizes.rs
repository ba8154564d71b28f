//! The kernel for every size and for pencil marks, against a naive oracle.

use fastrand::Rng;
use ninefold::{AnyGrid, Grid, InstructionSet, Outcome, Size, Solver, Unfinished};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{thread, time::Duration};

fn sizes() -> Vec<Size> {
    let mut sizes: Vec<_> = Size::ALL.iter().flat_map(|size| [*size, size.turned()]).collect();
    sizes.dedup();
    sizes
}

fn solvers() -> impl Iterator<Item = Solver> {
    InstructionSet::available().map(|set| Solver::on(set).unwrap())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Whether a cell may hold a digit, given the board's marks and the other cells' digits.
fn fits(board: &AnyGrid, digits: &[u8], cell: usize, digit: u8) -> bool {
    let size = board.size();
    let (side, high, wide) = (size.side(), size.box_rows(), size.box_columns());
    let (row, column) = (cell / side, cell % side);
    let in_box = |i: usize| (row / high * high + i / wide) * side + column / wide * wide + i % wide;
    let mut peers = (0..side).flat_map(|i| [row * side + i, i * side + column, in_box(i)]);
    board.marks().is_none_or(|marks| marks[cell] >> (digit - 1) & 1 == 1)
        && peers.all(|peer| peer == cell || digits[peer] != digit)
}

fn is_solution(board: &AnyGrid, solution: &AnyGrid) -> bool {
    let digits = solution.digits();
    solution.size() == board.size()
        && digits.iter().zip(board.digits()).enumerate().all(|(cell, (&digit, &clue))| {
            digit != 0 && (clue == 0 || clue == digit) && fits(board, digits, cell, digit)
        })
}

/// The number of solutions up to `limit`, unless plain backtracking takes too many steps to find it.
fn oracle(board: &AnyGrid, limit: u64) -> Option<u64> {
    fn count(board: &AnyGrid, digits: &mut [u8], limit: u64, steps: &mut u32) -> Option<u64> {
        *steps = steps.checked_sub(1)?;
        let mut narrowest: Option<(usize, Vec<u8>)> = None;
        for cell in (0..digits.len()).filter(|&cell| digits[cell] == 0) {
            let options: Vec<u8> =
                (1..=board.size().side() as u8).filter(|&digit| fits(board, digits, cell, digit)).collect();
            let forced = options.len() < 2;
            if narrowest.as_ref().is_none_or(|(_, best)| options.len() < best.len()) {
                narrowest = Some((cell, options));
            }
            if forced {
                break;
            }
        }
        let Some((cell, options)) = narrowest else { return Some(1) };
        let mut found = 0;
        for digit in options {
            if found < limit {
                digits[cell] = digit;
                found += count(board, digits, limit - found, steps)?;
            }
        }
        digits[cell] = 0;
        Some(found)
    }
    let mut digits = board.digits().to_vec();
    let sound = (0..digits.len()).all(|cell| digits[cell] == 0 || fits(board, &digits, cell, digits[cell]));
    if sound { count(board, &mut digits, limit, &mut 1000) } else { Some(0) }
}

/// A full grid: a pattern, with its digits and lines shuffled.
fn full(rng: &mut Rng, size: Size) -> Vec<u8> {
    let (side, high, wide) = (size.side(), size.box_rows(), size.box_columns());
    let mut shuffled = |run: usize| {
        let mut order: Vec<usize> = (0..side).collect();
        order.chunks_mut(run).for_each(|chute| rng.shuffle(chute));
        order
    };
    let [rows, columns, digits] = [shuffled(high), shuffled(wide), shuffled(side)];
    let digit =
        |row: usize, column: usize| digits[(row % high * wide + row / high + column) % side] as u8 + 1;
    (0..size.cells()).map(|cell| digit(rows[cell / side], columns[cell % side])).collect()
}

fn dug(rng: &mut Rng, size: Size, percent_blank: u32) -> Vec<u8> {
    full(rng, size).into_iter().map(|digit| if rng.u32(..100) < percent_blank { 0 } else { digit }).collect()
}

/// Boards that the oracle can mostly finish. One in three has a cell overwritten at random.
fn easy_boards(rng: &mut Rng, size: Size) -> Vec<AnyGrid> {
    let most_blank = match size.side() {
        ..=9 => 70,
        10..=16 => 55,
        _ => 42,
    };
    let board = |index: u32| {
        let mut digits = dug(rng, size, most_blank - index % 5 * index % 4 * 10);
        if index.is_multiple_of(3) {
            digits[rng.usize(..size.cells())] = rng.u8(1..=size.side() as u8);
        }
        AnyGrid::from_digits(size, &digits).unwrap()
    };
    (0..60).map(board).collect()
}

/// Pencil marks round a solution. One in three has a cell overwritten at random.
fn marked_boards(rng: &mut Rng) -> Vec<AnyGrid> {
    let board = |index: u32| {
        let digits = full(rng, Size::NINE);
        let mut marks = std::array::from_fn(|cell| {
            let sparse = rng.u16(..) & rng.u16(..);
            1 << (digits[cell] - 1)
                | if index.is_multiple_of(2) { sparse } else { sparse | sparse << 1 & rng.u16(..) }
        });
        if index.is_multiple_of(3) {
            marks[rng.usize(..81)] = rng.u16(..) & rng.u16(..);
        }
        AnyGrid::from_marks(marks)
    };
    (0..60).map(board).collect()
}

/// Boards with so many dead ends that some need a team.
fn hard_boards() -> Vec<AnyGrid> {
    let (mut rng, size) = (Rng::with_seed(5), Size::new(25).unwrap());
    (0..10).map(|_| AnyGrid::from_digits(size, &dug(&mut rng, size, 55)).unwrap()).collect()
}

#[test]
fn counts_and_solutions_match_the_oracle() {
    let mut rng = Rng::with_seed(1);
    let mut sets: Vec<_> = sizes().into_iter().map(|size| easy_boards(&mut rng, size)).collect();
    sets.push(marked_boards(&mut rng));
    for boards in sets {
        let known = boards.into_iter().filter_map(|board| Some((oracle(&board, 20)?, board)));
        let (expected, boards): (Vec<_>, Vec<_>) = known.unzip();
        assert!(boards.len() >= 30);
        for count in 0..=2 {
            assert!(expected.iter().any(|&found| found.min(2) == count), "no {count} like {}", boards[0]);
        }
        for (solver, limit) in solvers().flat_map(|solver| [1, 2, 20].map(|limit| (solver.clone(), limit))) {
            let outcomes = solver.search_any_parallel(&boards, limit);
            for ((board, &expected), outcome) in boards.iter().zip(&expected).zip(outcomes) {
                assert_eq!((outcome.count, outcome.unfinished()), (expected.min(limit), None), "{board}");
                assert!(outcome.solution().is_none_or(|solution| is_solution(board, solution)), "{board}");
            }
        }
    }
}

#[test]
fn large_counts_are_exact() {
    // Relabelling makes each of the 6! first rows equally common among the 28,200,960 grids.
    let mut digits = [0; 36];
    digits[..6].copy_from_slice(&[1, 2, 3, 4, 5, 6]);
    for solver in solvers() {
        assert_eq!(solver.search_any(&AnyGrid::empty(Size::new(4).unwrap()), u64::MAX).count, 288);
        for (threads, high, wide) in [(1, 2, 3), (4, 3, 2)] {
            let board = AnyGrid::from_digits(Size::with_boxes(high, wide).unwrap(), &digits).unwrap();
            let count = |limit| on_threads(threads, || solver.search_any(&board, limit));
            assert_eq!((count(u64::MAX).count, count(30_000).count), (28_200_960 / 720, 30_000));
            assert_eq!(count(30_000).unfinished(), None);
        }
    }
}

#[test]
fn outcomes_depend_on_the_board_alone() {
    let mut rng = Rng::with_seed(2);
    let mut boards = marked_boards(&mut rng);
    for size in sizes().into_iter().filter(|size| size.side() < 25) {
        boards.extend((0..4).map(|_| AnyGrid::from_digits(size, &dug(&mut rng, size, 66)).unwrap()));
    }
    for (limit, boards) in [(1, [hard_boards(), boards.clone()].concat()), (700, boards.clone())] {
        let bounded = |solver: Solver| solver.max_guesses(Some(2000));
        let alone = |board| bounded(Solver::new()).search_any(board, limit);
        let mut expected: Vec<(&AnyGrid, Outcome<AnyGrid>)> =
            boards.iter().map(|board| (board, alone(board))).collect();
        let is_long =
            |outcome: &Outcome<AnyGrid>| outcome.count == limit && (limit > 1 || outcome.work.guesses > 700);
        assert!(expected.iter().any(|(_, outcome)| is_long(outcome)));
        for (board, outcome) in &expected {
            assert!(outcome.solution().is_none_or(|solution| is_solution(board, solution)), "{board}");
        }
        for (solver, threads) in solvers().zip([3, 1].into_iter().cycle()) {
            rng.shuffle(&mut expected);
            let shuffled: Vec<_> = expected.iter().map(|(board, _)| (*board).clone()).collect();
            let found = on_threads(threads, || bounded(solver).search_any_parallel(&shuffled, limit));
            assert!(found.iter().eq(expected.iter().map(|(_, outcome)| outcome)));
        }
    }
}

#[test]
fn a_board_gives_up_just_when_it_needs_more_guesses_than_allowed() {
    let mut rng = Rng::with_seed(3);
    let mut boards = [&hard_boards()[..2], &marked_boards(&mut rng)[..12]].concat();
    for size in sizes().into_iter().filter(|size| size.side() < 25) {
        boards.extend((0..2).map(|_| AnyGrid::from_digits(size, &dug(&mut rng, size, 72)).unwrap()));
    }
    let search = |board: &AnyGrid, most: u64, limit: u64| {
        Solver::new().max_guesses(Some(most)).search_any(board, limit)
    };
    for (board, limit) in boards.iter().flat_map(|board| [(board, 1), (board, 50)]) {
        let free = search(board, 2000, limit);
        if free.unfinished().is_none() && free.work.guesses > 0 {
            assert_eq!(search(board, free.work.guesses, limit), free, "{board}");
            let short = search(board, free.work.guesses - 1, limit);
            assert_eq!(short.unfinished(), Some(Unfinished::GaveUp), "{board}");
            assert!(short.count < limit.min(2));
        }
    }
}

#[test]
fn a_nine_by_nine_board_gives_up_alike_among_any_neighbours() {
    let text = include_str!("../data/sample.txt");
    let boards: Vec<Grid> =
        text.lines().filter_map(|line| line.parse().ok()).take(200).chain([Grid::EMPTY]).collect();
    let free = Solver::new().search(&boards, 2);
    for solver in solvers().map(|solver| solver.max_guesses(Some(3))) {
        let outcomes = solver.search_parallel(&boards, 2);
        for ((board, free), outcome) in boards.iter().zip(&free).zip(&outcomes) {
            assert_eq!(outcome.unfinished(), (free.work.guesses > 3).then_some(Unfinished::GaveUp));
            assert_eq!(*outcome, solver.search_one(board, 2));
        }
    }
}

#[test]
fn cancelling_reaches_inside_one_board() {
    let endless = [9, 16, 25].map(|side| AnyGrid::empty(Size::new(side).unwrap()));
    for board in endless.into_iter().chain([AnyGrid::from_marks([0x1ff; 81])]) {
        let flag = Arc::new(AtomicBool::new(false));
        let solver = Solver::new().max_guesses(None).cancelled_by(flag.clone());
        let search = thread::spawn(move || solver.search_any(&board, u64::MAX));
        thread::sleep(Duration::from_millis(50));
        flag.store(true, Relaxed);
        assert_eq!(search.join().unwrap().unfinished(), Some(Unfinished::Cancelled));
    }
}
