//! libninefold: the crate's jobs for C. It has no Sudoku logic of its own.
//!
//! The functions here only turn pointers into slices. Their comments become those of `include/ninefold.h`.

#![expect(unsafe_code, reason = "C passes raw pointers, and needs unmangled names")]
#![expect(clippy::missing_safety_doc, reason = "the header's opening says once what every function requires")]

mod boards;
mod buffers;
mod calls;
mod nines;
mod run;
mod settings;
mod status;
mod threads;

pub use settings::{Grade, Options, Recipe, Symmetry};
pub use status::Status;

use boards::Digits;
use buffers::{Buffers, Output, Raw, or_default, whole_boards};
use ninefold::Size;
use ninefold::internal::Source;
use status::{Result, guard};
use std::ffi::c_char;

/// Checks the arguments of a function with a result of `width` elements and a status for each board, and calls it.
///
/// # Safety
/// The pointers must be as the header requires.
unsafe fn for_each_board<T>(
    options: *const Options,
    boards: Raw<*const u8>,
    results: Raw<*mut T>,
    width: fn(Size) -> usize,
    statuses: Raw<*mut Status>,
    call: impl FnOnce(&Options, Digits, Output<T>, Output<Status>) -> Result,
) -> Status {
    // SAFETY: each pointer is null or valid for its length until the function returns.
    guard(|| unsafe {
        let options = or_default(options);
        let mut buffers = Buffers::default();
        let boards = buffers.boards(boards, options.size()?)?;
        let results = buffers.output(results, boards.rows() * width(boards.size))?;
        call(&options, boards, results, buffers.optional(statuses, boards.rows())?)
    })
}

/// Gives each puzzle's first solution, which is the same on any machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solve(
    options: *const Options,
    puzzles: *const u8,
    puzzles_length: usize,
    solutions: *mut u8,
    solutions_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("puzzles", puzzles, puzzles_length),
            ("solutions", solutions, solutions_length),
            Size::cells,
            ("statuses", statuses, statuses_length),
            |options, boards, results, statuses| calls::solve(options, false, boards, results, statuses),
        )
    }
}

/// The same, but a puzzle with several solutions fails as `NINEFOLD_STATUS_MULTIPLE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solve_unique(
    options: *const Options,
    puzzles: *const u8,
    puzzles_length: usize,
    solutions: *mut u8,
    solutions_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("puzzles", puzzles, puzzles_length),
            ("solutions", solutions, solutions_length),
            Size::cells,
            ("statuses", statuses, statuses_length),
            |options, boards, results, statuses| calls::solve(options, true, boards, results, statuses),
        )
    }
}

/// Gives each board's number of solutions, or `limit` if it has at least that many. The limit is at least 1.
/// A board with no solution has a count of 0, and has not failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_count(
    options: *const Options,
    limit: u64,
    boards: *const u8,
    boards_length: usize,
    counts: *mut u64,
    counts_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("boards", boards, boards_length),
            ("counts", counts, counts_length),
            |_| 1,
            ("statuses", statuses, statuses_length),
            |options, boards, results, statuses| calls::count(options, limit, boards, results, statuses),
        )
    }
}

/// Checks each answer against the rules and its puzzle's clues. Any valid completion passes. Another gets the
/// last that applies of `NINEFOLD_STATUS_INCOMPLETE`, `_CHANGED_CLUE` and `_CONFLICT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_verify(
    options: *const Options,
    puzzles: *const u8,
    puzzles_length: usize,
    answers: *const u8,
    answers_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: each pointer is null or valid for its length until the function returns.
    guard(|| unsafe {
        let options = or_default(options);
        let mut buffers = Buffers::default();
        let puzzles = buffers.boards(("puzzles", puzzles, puzzles_length), options.size()?)?;
        let answers = buffers.boards(("answers", answers, answers_length), puzzles.size)?;
        let statuses = buffers.optional(("statuses", statuses, statuses_length), puzzles.rows())?;
        calls::verify(&options, puzzles, answers, statuses)
    })
}

/// Fills `puzzles`, whose length says how many, with puzzles that have exactly one solution. `recipe` may be NULL
/// for the defaults, and `solutions` may be NULL with a length of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_generate(
    options: *const Options,
    recipe: *const Recipe,
    puzzles: *mut u8,
    puzzles_length: usize,
    solutions: *mut u8,
    solutions_length: usize,
) -> Status {
    // SAFETY: each pointer is null or valid for its length until the function returns.
    guard(|| unsafe {
        let options = or_default(options);
        let recipe = or_default(recipe);
        whole_boards("puzzles", puzzles_length, options.size()?)?;
        let mut buffers = Buffers::default();
        let puzzles = buffers.output(("puzzles", puzzles, puzzles_length), puzzles_length)?;
        let solutions = buffers.optional(("solutions", solutions, solutions_length), puzzles_length)?;
        calls::generate(&options, &recipe, puzzles, solutions)
    })
}

/// Gives each board's canonical form, which two boards share exactly if they are isomorphs. Up to 9x9.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_canon(
    options: *const Options,
    boards: *const u8,
    boards_length: usize,
    forms: *mut u8,
    forms_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("boards", boards, boards_length),
            ("forms", forms, forms_length),
            Size::cells,
            ("statuses", statuses, statuses_length),
            |options, boards, results, statuses| calls::canon(options, false, boards, results, statuses),
        )
    }
}

/// Gives the least string among each board's isomorphs, with a blank lowest. For 9x9 only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_minlex(
    options: *const Options,
    boards: *const u8,
    boards_length: usize,
    forms: *mut u8,
    forms_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("boards", boards, boards_length),
            ("forms", forms, forms_length),
            Size::cells,
            ("statuses", statuses, statuses_length),
            |options, boards, results, statuses| calls::canon(options, true, boards, results, statuses),
        )
    }
}

/// Gives each puzzle's grade. One without exactly one solution fails. Up to 9x9.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_rate(
    options: *const Options,
    puzzles: *const u8,
    puzzles_length: usize,
    grades: *mut Grade,
    grades_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("puzzles", puzzles, puzzles_length),
            ("grades", grades, grades_length),
            |_| 1,
            ("statuses", statuses, statuses_length),
            calls::rate,
        )
    }
}

/// Gives each puzzle's rating on the scale of Sudoku Explainer 1.2.1, in tenths: 72 is 7.2. One without exactly
/// one solution fails. For 9x9 only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_rate_se(
    options: *const Options,
    puzzles: *const u8,
    puzzles_length: usize,
    tenths: *mut u8,
    tenths_length: usize,
    statuses: *mut Status,
    statuses_length: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        for_each_board(
            options,
            ("puzzles", puzzles, puzzles_length),
            ("tenths", tenths, tenths_length),
            |_| 1,
            ("statuses", statuses, statuses_length),
            calls::rate_se,
        )
    }
}

/// Reads one board from text, which needs no terminating NUL: one line or a grid, in `1` to `9` and then `A` to
/// `P`, with `.` or `0` for a blank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_parse(
    options: *const Options,
    text: *const c_char,
    text_length: usize,
    board: *mut u8,
    board_length: usize,
) -> Status {
    // SAFETY: each pointer is null or valid for its length until the function returns.
    guard(|| unsafe {
        let size = or_default(options).size()?;
        let mut buffers = Buffers::default();
        let text = buffers.input(("text", text.cast(), text_length))?;
        calls::parse(size, text, buffers.output(("board", board, board_length), size.cells())?)
    })
}

/// Writes one board as a character for each cell, with `.` for a blank, and then a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_format(
    options: *const Options,
    board: *const u8,
    board_length: usize,
    text: *mut c_char,
    text_length: usize,
) -> Status {
    // SAFETY: each pointer is null or valid for its length until the function returns.
    guard(|| unsafe {
        let size = or_default(options).size()?;
        let mut buffers = Buffers::default();
        let board = buffers.input(("board", board, board_length))?;
        calls::format(size, board, buffers.output(("text", text.cast(), text_length), size.cells() + 1)?)
    })
}

/// What a `ninefold_status` means, in a few words. The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn ninefold_status_message(status: i32) -> *const c_char {
    status::message(status).as_ptr()
}

/// Why this thread's last call that failed did so, in UTF-8, or "" if none has. Boards are counted from 0.
/// The text lasts until the thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn ninefold_last_error() -> *const c_char {
    status::last_error()
}

/// The library's version, such as "0.1.0". The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn ninefold_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
