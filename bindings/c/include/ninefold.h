// libninefold, a bulk Sudoku solver.
//
// A board is a byte for each cell in row order: 0 for a blank, or a digit from 1. A batch is boards end to end.
//
// The caller owns every buffer, and gives its length in elements right after it. That of the boards says how
// many there are. An output may be longer than is needed, but may overlap no other buffer of the call.
//
// A function gives NINEFOLD_STATUS_OK, which is 0, or else ninefold_last_error() says why, and the status is:
// - positive: that of the first board that failed. Each board has its result, or zeros if it failed. To get
//   each one's status too, pass `statuses`, which may otherwise be NULL with a length of 0.
// - negative: the call could not be done, and the outputs hold nothing of use.
//
// Any thread may call any function, and many at once. `options` may be NULL, for the defaults.

#ifndef NINEFOLD_H
#define NINEFOLD_H

// Made by cbindgen from bindings/c/src. To change it, edit those files and run scripts/c-header.

#include <stddef.h>
#include <stdint.h>

// How a call or a board turned out. A board's failures are positive, and a call's negative.
enum ninefold_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // All went well.
    NINEFOLD_STATUS_OK = 0,
    // It is not a board: a cell is above the size, or the text cannot be read.
    NINEFOLD_STATUS_INVALID = 1,
    // The board has no solution.
    NINEFOLD_STATUS_UNSOLVABLE = 2,
    // The board has several solutions, and one was required.
    NINEFOLD_STATUS_MULTIPLE = 3,
    // The search ran out of guesses.
    NINEFOLD_STATUS_GAVE_UP = 4,
    // The answer has a blank.
    NINEFOLD_STATUS_INCOMPLETE = 5,
    // The answer has another digit in a clue's place.
    NINEFOLD_STATUS_CHANGED_CLUE = 6,
    // The answer has a digit twice in a row, column or box.
    NINEFOLD_STATUS_CONFLICT = 7,
    // Every puzzle was made, but some may not be minimal, since a search ran out of guesses.
    NINEFOLD_STATUS_UNPROVEN = 8,
    // A pointer is null or misaligned, or an output overlaps another buffer.
    NINEFOLD_STATUS_BAD_POINTER = -1,
    // The boards are not whole, or an output is too short.
    NINEFOLD_STATUS_BAD_LENGTH = -2,
    // An option is out of range, the job does not go up to this size, or no puzzle can meet the recipe.
    NINEFOLD_STATUS_BAD_REQUEST = -3,
    // The generator used up its tries on one puzzle.
    NINEFOLD_STATUS_NOT_FOUND = -4,
    // A thread could not be started.
    NINEFOLD_STATUS_NO_THREAD = -5,
    // The library has a bug.
    NINEFOLD_STATUS_INTERNAL_ERROR = -6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ninefold_status ninefold_status;
#else
typedef int32_t ninefold_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How hard a puzzle is for a person.
enum ninefold_grade
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A board that failed has none, and a recipe with none takes any.
    NINEFOLD_GRADE_NONE = 0,
    // Singles are enough.
    NINEFOLD_GRADE_EASY,
    // It needs locked candidates or pairs.
    NINEFOLD_GRADE_MEDIUM,
    // It needs triples, X-wing, swordfish, XY-wing or XYZ-wing.
    NINEFOLD_GRADE_HARD,
    // It is beyond those.
    NINEFOLD_GRADE_EXTREME,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ninefold_grade ninefold_grade;
#else
typedef uint8_t ninefold_grade;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a pattern of clues maps onto itself.
enum ninefold_symmetry
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // In no particular way.
    NINEFOLD_SYMMETRY_NONE = 0,
    // By a quarter turn.
    NINEFOLD_SYMMETRY_ROTATE90,
    // By a half turn.
    NINEFOLD_SYMMETRY_ROTATE180,
    // Left to right.
    NINEFOLD_SYMMETRY_MIRROR,
    // Top to bottom.
    NINEFOLD_SYMMETRY_FLIP,
    // Across the diagonal from the top left.
    NINEFOLD_SYMMETRY_DIAGONAL,
    // Across the diagonal from the top right.
    NINEFOLD_SYMMETRY_ANTIDIAGONAL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ninefold_symmetry ninefold_symmetry;
#else
typedef uint8_t ninefold_symmetry;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the boards are, and how to work on them. Fill it with zeros, which are the defaults, and then set fields.
typedef struct ninefold_options {
    // The cells in a row: 4, 6, 8, 9, 12, 16 or 25. By default 9.
    uint32_t size;
    // The rows in a box. By default boxes are as square as can be, and wider than high.
    uint32_t box_rows;
    // The most threads to work on, and by default one for each core. With 1, none is started.
    uint32_t threads;
    // A bound on the search for a board's first two solutions, or UINT64_MAX for none. By default there is none
    // up to 9x9, and it is a million above.
    uint64_t max_guesses;
} ninefold_options;

// What puzzles to make. Fill it with zeros, which are the defaults, and then set fields.
typedef struct ninefold_recipe {
    // It chooses an endless series of puzzles, which is the same on any machine. 0 is a seed like any other.
    uint64_t seed;
    // How many puzzles of the series to skip.
    uint64_t start;
    // How many tries one puzzle may take. By default 500,000.
    uint64_t max_tries;
    // The fewest clues. If both this and `most_clues` are 0, puzzles are minimal.
    uint32_t fewest_clues;
    // The most clues.
    uint32_t most_clues;
    // A `ninefold_symmetry`.
    uint8_t symmetry;
    // A `ninefold_grade`, up to 9x9.
    uint8_t grade;
    // The lowest rating on Sudoku Explainer's scale, in tenths, for 9x9. If both this and `highest_se` are 0,
    // any will do.
    uint8_t lowest_se;
    // The highest such rating.
    uint8_t highest_se;
} ninefold_recipe;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives each puzzle's first solution, which is the same on any machine.
ninefold_status ninefold_solve(const struct ninefold_options *options,
                               const uint8_t *puzzles,
                               size_t puzzles_length,
                               uint8_t *solutions,
                               size_t solutions_length,
                               ninefold_status *statuses,
                               size_t statuses_length);

// The same, but a puzzle with several solutions fails as `NINEFOLD_STATUS_MULTIPLE`.
ninefold_status ninefold_solve_unique(const struct ninefold_options *options,
                                      const uint8_t *puzzles,
                                      size_t puzzles_length,
                                      uint8_t *solutions,
                                      size_t solutions_length,
                                      ninefold_status *statuses,
                                      size_t statuses_length);

// Gives each board's number of solutions, or `limit` if it has at least that many. The limit is at least 1.
// A board with no solution has a count of 0, and has not failed.
ninefold_status ninefold_count(const struct ninefold_options *options,
                               uint64_t limit,
                               const uint8_t *boards,
                               size_t boards_length,
                               uint64_t *counts,
                               size_t counts_length,
                               ninefold_status *statuses,
                               size_t statuses_length);

// Checks each answer against the rules and its puzzle's clues. Any valid completion passes. Another gets the
// last that applies of `NINEFOLD_STATUS_INCOMPLETE`, `_CHANGED_CLUE` and `_CONFLICT`.
ninefold_status ninefold_verify(const struct ninefold_options *options,
                                const uint8_t *puzzles,
                                size_t puzzles_length,
                                const uint8_t *answers,
                                size_t answers_length,
                                ninefold_status *statuses,
                                size_t statuses_length);

// Fills `puzzles`, whose length says how many, with puzzles that have exactly one solution. `recipe` may be NULL
// for the defaults, and `solutions` may be NULL with a length of 0.
ninefold_status ninefold_generate(const struct ninefold_options *options,
                                  const struct ninefold_recipe *recipe,
                                  uint8_t *puzzles,
                                  size_t puzzles_length,
                                  uint8_t *solutions,
                                  size_t solutions_length);

// Gives each board's canonical form, which two boards share exactly if they are isomorphs. Up to 9x9.
ninefold_status ninefold_canon(const struct ninefold_options *options,
                               const uint8_t *boards,
                               size_t boards_length,
                               uint8_t *forms,
                               size_t forms_length,
                               ninefold_status *statuses,
                               size_t statuses_length);

// Gives the least string among each board's isomorphs, with a blank lowest. For 9x9 only.
ninefold_status ninefold_minlex(const struct ninefold_options *options,
                                const uint8_t *boards,
                                size_t boards_length,
                                uint8_t *forms,
                                size_t forms_length,
                                ninefold_status *statuses,
                                size_t statuses_length);

// Gives each puzzle's grade. One without exactly one solution fails. Up to 9x9.
ninefold_status ninefold_rate(const struct ninefold_options *options,
                              const uint8_t *puzzles,
                              size_t puzzles_length,
                              ninefold_grade *grades,
                              size_t grades_length,
                              ninefold_status *statuses,
                              size_t statuses_length);

// Gives each puzzle's rating on the scale of Sudoku Explainer 1.2.1, in tenths: 72 is 7.2. One without exactly
// one solution fails. For 9x9 only.
ninefold_status ninefold_rate_se(const struct ninefold_options *options,
                                 const uint8_t *puzzles,
                                 size_t puzzles_length,
                                 uint8_t *tenths,
                                 size_t tenths_length,
                                 ninefold_status *statuses,
                                 size_t statuses_length);

// Reads one board from text, which needs no terminating NUL: one line or a grid, in `1` to `9` and then `A` to
// `P`, with `.` or `0` for a blank.
ninefold_status ninefold_parse(const struct ninefold_options *options,
                               const char *text,
                               size_t text_length,
                               uint8_t *board,
                               size_t board_length);

// Writes one board as a character for each cell, with `.` for a blank, and then a NUL.
ninefold_status ninefold_format(const struct ninefold_options *options,
                                const uint8_t *board,
                                size_t board_length,
                                char *text,
                                size_t text_length);

// What a `ninefold_status` means, in a few words. The text is never freed.
const char *ninefold_status_message(int32_t status);

// Why this thread's last call that failed did so, in UTF-8, or "" if none has. Boards are counted from 0.
// The text lasts until the thread's next failure, or its end.
const char *ninefold_last_error(void);

// The library's version, such as "0.1.0". The text is never freed.
const char *ninefold_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NINEFOLD_H */
