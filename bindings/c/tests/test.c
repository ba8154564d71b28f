// The library as a C program sees it. Buffers have exactly the room that is needed, so that AddressSanitizer
// guards the ends of whatever the library copies.

#define _POSIX_C_SOURCE 200809L
#include <ninefold.h>

#include "naive.h"
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK NINEFOLD_STATUS_OK
#define FAILS(call, status, words) \
    CHECK((call) == NINEFOLD_STATUS_##status && strstr(ninefold_last_error(), words))

static const char PUZZLE[] = "3...8.......7....51..............36...2..4....7...........6.13..452...........8..";
static const shape SHAPES[] = {{4, 2}, {6, 2},  {6, 3},  {8, 2},  {8, 4},
                               {9, 3}, {12, 3}, {12, 4}, {16, 4}, {25, 5}};

// Memory that is not zeros, so that a result which was never written shows.
static void *dirty(size_t bytes) {
    void *memory = malloc(bytes ? bytes : 1);
    CHECK(memory);
    return memset(memory, 0x55, bytes);
}

static ninefold_options options_for(shape s, uint32_t threads) {
    return (ninefold_options){.size = s.side, .box_rows = s.box_rows, .threads = threads};
}

// A batch in which each of the kinds of board comes round in turn.
static void mixed_batch(shape s, size_t boards, uint32_t threads) {
    enum { PROPER, OPEN, CLASHING, INVALID, KINDS };
    size_t cells = s.side * s.side, length = boards * cells;
    ninefold_options options = options_for(s, threads);
    uint8_t *puzzles = dirty(length), *first = dirty(length), *only = dirty(length);
    uint64_t *counts = dirty(boards * sizeof *counts);
    ninefold_status *solved = dirty(boards * sizeof *solved), *unique = dirty(boards * sizeof *unique);
    ninefold_status *counted = dirty(boards * sizeof *counted), *verdicts = dirty(boards * sizeof *verdicts);
    for (size_t i = 0; i < boards; i++) {
        uint8_t *puzzle = puzzles + i * cells;
        full_grid(s, i / KINDS, puzzle);
        if (i % KINDS == PROPER) memset(puzzle + i % s.side * s.side, 0, s.side);
        if (i % KINDS == OPEN) memset(puzzle, 0, 2 * s.side);
        if (i % KINDS == CLASHING) puzzle[0] = puzzle[1];
        if (i % KINDS == INVALID) puzzle[cells - 1] = i % 3 ? 255 : s.side + 1;
    }

    ninefold_status status = ninefold_solve(&options, puzzles, length, first, length, solved, boards);
    if (boards > CLASHING) FAILS(status, UNSOLVABLE, "board 2: no solution");
    else CHECK(status == OK);
    status = ninefold_solve_unique(&options, puzzles, length, only, length, unique, boards);
    if (boards > OPEN) FAILS(status, MULTIPLE, "board 1: more than one solution");
    else CHECK(status == OK);
    status = ninefold_count(&options, 5, puzzles, length, counts, boards, counted, boards);
    if (boards > INVALID) FAILS(status, INVALID, "board 3: cell ");
    else CHECK(status == OK);
    status = ninefold_verify(&options, puzzles, length, first, length, verdicts, boards);
    CHECK(status == (boards > CLASHING ? NINEFOLD_STATUS_INCOMPLETE : OK));

    for (size_t i = 0; i < boards; i++) {
        uint8_t *puzzle = puzzles + i * cells;
        int kind = i % KINDS;
        ninefold_status valid = kind == INVALID ? NINEFOLD_STATUS_INVALID : OK;
        CHECK(solved[i] == (kind == CLASHING ? NINEFOLD_STATUS_UNSOLVABLE : valid));
        CHECK(unique[i] == (kind == OPEN ? NINEFOLD_STATUS_MULTIPLE : solved[i]));
        CHECK(counted[i] == valid);
        CHECK(verdicts[i] == (kind == CLASHING ? NINEFOLD_STATUS_INCOMPLETE : valid));
        CHECK(solved[i] == OK ? solves(s, puzzle, first + i * cells) : !clues(first + i * cells, cells));
        CHECK(unique[i] == OK ? solves(s, puzzle, only + i * cells) : !clues(only + i * cells, cells));
        CHECK(counts[i] == (solved[i] == OK ? completions(s, puzzle, 5) : 0));
    }
    free(puzzles), free(first), free(only), free(counts);
    free(solved), free(unique), free(counted), free(verdicts);
}

static void batches_of_every_size(void) {
    for (uint32_t threads = 0; threads <= 2; threads++) {
        for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
            mixed_batch(SHAPES[i], 0, threads);
            mixed_batch(SHAPES[i], 1, threads);
            mixed_batch(SHAPES[i], SHAPES[i].side > 9 ? 6 : 131, threads);
        }
    }
    mixed_batch(NINE, 4099, 1);
    mixed_batch(NINE, 4099, UINT32_MAX);
}

// Valid boards take another path than a block with an invalid one, and a late failure must keep its number.
static void a_late_failure_is_named(void) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        for (int i = 0; i < 2; i++) {
            shape s = i ? NINE : SHAPES[0];
            ninefold_options options = options_for(s, threads);
            size_t boards = 9000, cells = s.side * s.side, length = boards * cells;
            uint8_t *puzzles = dirty(length), *solutions = dirty(length);
            for (size_t board = 0; board < boards; board++) {
                full_grid(s, board, puzzles + board * cells);
                puzzles[board * cells + board % cells] = 0;
            }
            puzzles[5000 * cells + 6] = puzzles[8999 * cells] = 10;
            FAILS(ninefold_solve(&options, puzzles, length, solutions, length, NULL, 0), INVALID,
                  "board 5000: cell 7 is not");
            for (size_t board = 0; board < boards; board++) {
                bool is_valid = board != 5000 && board != 8999;
                CHECK(solves(s, puzzles + board * cells, solutions + board * cells) == is_valid);
            }
            free(puzzles), free(solutions);
        }
    }
}

static void text(void) {
    uint8_t board[81], solution[81], small[16];
    char line[82];
    CHECK(ninefold_parse(NULL, PUZZLE, 81, board, 81) == OK && board[0] == 3 && clues(board, 81) == 17);
    CHECK(ninefold_format(NULL, board, 81, line, 82) == OK && !strcmp(line, PUZZLE));
    CHECK(ninefold_solve(NULL, board, 81, solution, 81, NULL, 0) == OK && solves(NINE, board, solution));
    FAILS(ninefold_format(NULL, board, 81, line, 81), BAD_LENGTH, "text has room for 81, and needs 82");
    FAILS(ninefold_format(NULL, board, 80, line, 82), BAD_LENGTH, "board has 80 cells");
    FAILS(ninefold_format(NULL, NULL, 81, line, 82), BAD_POINTER, "board is null");
    board[0] = 10;
    FAILS(ninefold_format(NULL, board, 81, line, 82), INVALID, "0 to 9");
    CHECK(line[0] == 0);
    FAILS(ninefold_parse(NULL, PUZZLE, 80, board, 81), INVALID, "80 cells, expected 81");
    CHECK(!clues(board, 81));
    FAILS(ninefold_parse(NULL, "\xff\0\xfe", 3, board, 81), INVALID, "no board");
    FAILS(ninefold_parse(NULL, NULL, 0, board, 81), INVALID, "");
    FAILS(ninefold_parse(NULL, NULL, 81, board, 81), BAD_POINTER, "text is null");
    FAILS(ninefold_parse(NULL, PUZZLE, 81, board, 80), BAD_LENGTH, "board has room for 80");
    ninefold_options four = {.size = 4};
    const char *grid = "0 0 0 3\n0 0 4 1\n1 4 0 0\n3 0 0 0\n";
    CHECK(ninefold_parse(&four, grid, strlen(grid), small, 16) == OK);
    CHECK(ninefold_format(&four, small, 16, line, 82) == OK && !strcmp(line, "...3..4114..3..."));
}

static void verdicts(void) {
    uint8_t puzzle[81] = {1}, answer[81];
    full_grid(NINE, 0, answer);
    CHECK(ninefold_verify(NULL, puzzle, 81, answer, 81, NULL, 0) == OK);
    CHECK(ninefold_verify(NULL, answer, 81, answer, 81, NULL, 0) == OK);
    answer[80] = 0;
    FAILS(ninefold_verify(NULL, puzzle, 81, answer, 81, NULL, 0), INCOMPLETE, "board 0: the answer has a blank");
    puzzle[0] = 2;
    FAILS(ninefold_verify(NULL, puzzle, 81, answer, 81, NULL, 0), CHANGED_CLUE, "changes a clue");
    answer[80] = answer[79];
    FAILS(ninefold_verify(NULL, puzzle, 81, answer, 81, NULL, 0), CONFLICT, "twice");
    answer[80] = 10;
    FAILS(ninefold_verify(NULL, puzzle, 81, answer, 81, NULL, 0), INVALID, "in the answer, cell 81");
    FAILS(ninefold_verify(NULL, puzzle, 81, answer, 0, NULL, 0), BAD_LENGTH, "1 puzzles but 0 answers");
    FAILS(ninefold_verify(NULL, puzzle, 81, NULL, 81, NULL, 0), BAD_POINTER, "answers is null");
}

static void limits(void) {
    uint8_t empty[256] = {0}, solution[256];
    uint64_t count;
    ninefold_options options = {.size = 4};
    CHECK(ninefold_count(&options, UINT64_MAX, empty, 16, &count, 1, NULL, 0) == OK && count == 288);
    CHECK(ninefold_count(NULL, 100000, empty, 81, &count, 1, NULL, 0) == OK && count == 100000);
    FAILS(ninefold_count(NULL, 0, empty, 81, &count, 1, NULL, 0), BAD_REQUEST, "limit");
    for (uint32_t side = 9; side <= 16; side += 7) {
        options = (ninefold_options){.size = side, .max_guesses = 1};
        size_t cells = side * side;
        FAILS(ninefold_solve(&options, empty, cells, solution, cells, NULL, 0), GAVE_UP, "gave up");
        FAILS(ninefold_count(&options, 9, empty, cells, &count, 1, NULL, 0), GAVE_UP, "gave up");
        CHECK(!clues(solution, cells) && count == 0);
    }
}

static void generating(void) {
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
        shape s = SHAPES[i];
        ninefold_options options = options_for(s, 0);
        size_t cells = s.side * s.side;
        uint32_t wanted = cells * 3 / 4;
        ninefold_recipe recipe = {.seed = 7, .fewest_clues = wanted, .most_clues = wanted};
        uint8_t *puzzles = dirty(3 * cells), *solutions = dirty(3 * cells), *one = dirty(cells);
        CHECK(ninefold_generate(&options, &recipe, puzzles, 3 * cells, solutions, 3 * cells) == OK);
        for (size_t at = 0; at < 3 * cells; at += cells) {
            CHECK(clues(puzzles + at, cells) == (int)wanted && solves(s, puzzles + at, solutions + at));
            CHECK(completions(s, puzzles + at, 2) == 1);
        }
        recipe.start = 2;
        CHECK(ninefold_generate(&options, &recipe, one, cells, NULL, 0) == OK);
        CHECK(!memcmp(one, puzzles + 2 * cells, cells));
        recipe.seed = 8;
        CHECK(ninefold_generate(&options, &recipe, one, cells, NULL, 0) == OK);
        CHECK(memcmp(one, puzzles + 2 * cells, cells));
        free(puzzles), free(solutions), free(one);
    }

    uint8_t puzzle[256];
    for (uint8_t symmetry = NINEFOLD_SYMMETRY_ROTATE90; symmetry <= NINEFOLD_SYMMETRY_ANTIDIAGONAL; symmetry++) {
        CHECK(ninefold_generate(NULL, &(ninefold_recipe){.symmetry = symmetry}, puzzle, 81, NULL, 0) == OK);
        for (int cell = 0; cell < 81; cell++) {
            int row = cell / 9, column = cell % 9;
            int images[] = {[NINEFOLD_SYMMETRY_ROTATE90] = column * 9 + 8 - row,
                            [NINEFOLD_SYMMETRY_ROTATE180] = 80 - cell,
                            [NINEFOLD_SYMMETRY_MIRROR] = row * 9 + 8 - column,
                            [NINEFOLD_SYMMETRY_FLIP] = (8 - row) * 9 + column,
                            [NINEFOLD_SYMMETRY_DIAGONAL] = column * 9 + row,
                            [NINEFOLD_SYMMETRY_ANTIDIAGONAL] = 80 - column * 9 - row};
            CHECK(!puzzle[cell] == !puzzle[images[symmetry]]);
        }
    }

#define GENERATE(...) ninefold_generate(NULL, &(ninefold_recipe){__VA_ARGS__}, puzzle, 81, NULL, 0)
    FAILS(GENERATE(.symmetry = 7), BAD_REQUEST, "no symmetry 7");
    FAILS(GENERATE(.grade = 5), BAD_REQUEST, "no grade 5");
    FAILS(GENERATE(.most_clues = 16), BAD_REQUEST, "fewer than 17 clues");
    FAILS(GENERATE(.fewest_clues = 30), BAD_REQUEST, "not a range");
    FAILS(GENERATE(.lowest_se = 30), BAD_REQUEST, "");
    FAILS(GENERATE(.start = UINT64_MAX), BAD_REQUEST, "start");
    FAILS(GENERATE(.most_clues = 20, .max_tries = 2), NOT_FOUND, "in 2 tries");
    FAILS(ninefold_generate(NULL, NULL, NULL, 81, NULL, 0), BAD_POINTER, "puzzles is null");
    FAILS(ninefold_generate(NULL, NULL, puzzle, 82, NULL, 0), BAD_LENGTH, "puzzles has 82 cells");
    FAILS(ninefold_generate(NULL, NULL, puzzle, 81, puzzle + 81, 80), BAD_LENGTH, "solutions has room for 80");
    FAILS(ninefold_generate(NULL, NULL, puzzle, 81, puzzle + 80, 81), BAD_POINTER, "solutions overlaps puzzles");
    ninefold_options impatient = {.size = 16, .max_guesses = 1};
    FAILS(ninefold_generate(&impatient, NULL, puzzle, 256, NULL, 0), UNPROVEN, "may not be minimal");
    CHECK(clues(puzzle, 256) > 0);
}

static void rating(void) {
    enum { BOARDS = 42 };
    uint8_t puzzles[BOARDS][81] = {{0}, {10}}, tenths[BOARDS];
    ninefold_grade grades[BOARDS];
    ninefold_status statuses[BOARDS];
    const uint8_t *all = (const uint8_t *)puzzles;
    CHECK(ninefold_generate(NULL, NULL, (uint8_t *)(puzzles + 2), (BOARDS - 2) * 81, NULL, 0) == OK);
    FAILS(ninefold_rate(NULL, all, sizeof puzzles, grades, BOARDS, statuses, BOARDS), MULTIPLE, "board 0");
    CHECK(statuses[1] == NINEFOLD_STATUS_INVALID && grades[0] == NINEFOLD_GRADE_NONE && !grades[1]);
    FAILS(ninefold_rate_se(NULL, all, sizeof puzzles, tenths, BOARDS, NULL, 0), MULTIPLE, "board 0");
    CHECK(tenths[0] == 0 && tenths[1] == 0);
    int easy = 0;
    for (int i = 2; i < BOARDS; i++) {
        bool is_easy = falls_to_singles(puzzles[i]);
        easy += is_easy;
        CHECK(statuses[i] == OK && grades[i] != NINEFOLD_GRADE_NONE);
        CHECK((grades[i] == NINEFOLD_GRADE_EASY) == is_easy);
        // Nothing but a single is rated under 1.7, and no single above 2.3.
        CHECK(is_easy ? tenths[i] >= 10 && tenths[i] <= 23 : tenths[i] >= 17);
    }
    CHECK(easy > 0 && easy < BOARDS - 2);

    uint8_t puzzle[81];
    for (uint8_t grade = NINEFOLD_GRADE_EASY; grade <= NINEFOLD_GRADE_EXTREME; grade++) {
        CHECK(GENERATE(.grade = grade) == OK);
        CHECK(ninefold_rate(NULL, puzzle, 81, grades, 1, NULL, 0) == OK && grades[0] == grade);
    }
    CHECK(GENERATE(.lowest_se = 42, .highest_se = 42) == OK);
    CHECK(ninefold_rate_se(NULL, puzzle, 81, tenths, 1, NULL, 0) == OK && tenths[0] == 42);

    uint8_t large[256] = {0};
    ninefold_options options = {.size = 16};
    FAILS(ninefold_rate(&options, large, 256, grades, 1, NULL, 0), BAD_REQUEST, "16x16");
    options.size = 6;
    FAILS(ninefold_rate_se(&options, large, 36, tenths, 1, NULL, 0), BAD_REQUEST, "only for 9x9");
    full_grid(SHAPES[1], 0, large);
    large[0] = 0;
    CHECK(ninefold_rate(&options, large, 36, grades, 1, NULL, 0) == OK && grades[0] == NINEFOLD_GRADE_EASY);
}

typedef ninefold_status boards_to_boards(const ninefold_options *, const uint8_t *, size_t, uint8_t *, size_t,
                                         ninefold_status *, size_t);

static void forms(boards_to_boards *form, shape s) {
    ninefold_options options = options_for(s, 0);
    size_t cells = s.side * s.side;
    uint8_t *boards = dirty(3 * cells), *found = dirty(3 * cells);
    CHECK(ninefold_generate(&options, NULL, boards, 3 * cells, NULL, 0) == OK);
    // The second becomes the first, turned half round and with its digits reversed. The third gains a clash.
    for (size_t cell = 0; cell < cells; cell++)
        boards[2 * cells - 1 - cell] = boards[cell] ? s.side + 1 - boards[cell] : 0;
    memset(boards + 2 * cells, 1, 2);
    CHECK(form(&options, boards, 3 * cells, found, 3 * cells, NULL, 0) == OK);
    CHECK(!memcmp(found, found + cells, cells) && memcmp(found, found + 2 * cells, cells));
    CHECK(clues(found, cells) == clues(boards, cells) && completions(s, found, 2) == 1);
    if (form == ninefold_minlex) CHECK(memcmp(found, boards, cells) < 0);
    free(boards), free(found);
}

static void canonical_forms(void) {
    for (size_t i = 0; SHAPES[i].side <= 9; i++) forms(ninefold_canon, SHAPES[i]);
    forms(ninefold_minlex, NINE);
    uint8_t board[256] = {0}, form[256];
    FAILS(ninefold_canon(&(ninefold_options){.size = 16}, board, 256, form, 256, NULL, 0), BAD_REQUEST, "9x9");
    FAILS(ninefold_minlex(&(ninefold_options){.size = 4}, board, 16, form, 16, NULL, 0), BAD_REQUEST, "9x9");
}

static void misuse(void) {
    boards_to_boards *calls[] = {ninefold_solve, ninefold_solve_unique, ninefold_canon, ninefold_minlex,
                                 ninefold_rate_se};
    uint8_t in[162] = {0}, out[162];
    ninefold_status statuses[2];
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        boards_to_boards *call = calls[i];
        memset(out, 0x55, sizeof out);
        CHECK(call(NULL, NULL, 0, NULL, 0, NULL, 0) == OK);
        FAILS(call(NULL, NULL, 81, out, 81, NULL, 0), BAD_POINTER, "is null");
        FAILS(call(NULL, in, 81, NULL, 81, NULL, 0), BAD_POINTER, "is null");
        FAILS(call(NULL, in, 81, out, 81, NULL, 1), BAD_POINTER, "statuses is null");
        FAILS(call(NULL, in, 81, in + 80, 81, NULL, 0), BAD_POINTER, "overlaps");
        FAILS(call(NULL, in, 80, out, 81, NULL, 0), BAD_LENGTH, "has 80 cells, and each 9x9 board has 81");
        FAILS(call(NULL, in, 1, out, 81, NULL, 0), BAD_LENGTH, "has 1 cells");
        FAILS(call(NULL, in, 162, out, 1, NULL, 0), BAD_LENGTH, "has room for 1,");
        FAILS(call(NULL, in, 81, NULL, 0, NULL, 0), BAD_LENGTH, "has room for 0,");
        FAILS(call(NULL, in, 162, out, 162, statuses, 1), BAD_LENGTH, "statuses has room for 1, and needs 2");
        FAILS(call(NULL, in, SIZE_MAX / 81 * 81, out, SIZE_MAX, NULL, 0), BAD_LENGTH, "cannot have a length");
        FAILS(call(&(ninefold_options){.size = 7}, in, 49, out, 49, NULL, 0), BAD_REQUEST, "not 7");
        FAILS(call(&(ninefold_options){.box_rows = 2}, in, 81, out, 81, NULL, 0), BAD_REQUEST, "2 rows");
        for (size_t cell = 0; cell < sizeof out; cell++) CHECK(out[cell] == 0x55);
    }
    uint64_t counts[2];
    uint64_t *askew = (uint64_t *)((uintptr_t)counts + 1);
    FAILS(ninefold_count(NULL, 1, in, 81, askew, 1, NULL, 0), BAD_POINTER, "counts is not aligned");
    FAILS(ninefold_count(NULL, 1, in, 81, NULL, 1, NULL, 0), BAD_POINTER, "counts is null");
    FAILS(ninefold_rate(NULL, in, 81, NULL, 1, NULL, 0), BAD_POINTER, "grades is null");
}

static void messages(void) {
    for (int32_t status = NINEFOLD_STATUS_INTERNAL_ERROR; status <= NINEFOLD_STATUS_UNPROVEN; status++)
        for (int32_t other = status + 1; other <= NINEFOLD_STATUS_UNPROVEN + 1; other++)
            CHECK(strcmp(ninefold_status_message(status), ninefold_status_message(other)));
    CHECK(!strcmp(ninefold_status_message(INT32_MIN), "unknown status"));
    CHECK(!strcmp(ninefold_version(), VERSION));
}

static void *one_of_several_threads(void *number) {
    CHECK(!*ninefold_last_error());
    mixed_batch(NINE, 200, (uintptr_t)number % 3);
    mixed_batch(SHAPES[1], 200, (uintptr_t)number % 3);
    return NULL;
}

static void several_threads(void) {
    pthread_t threads[6];
    for (uintptr_t i = 0; i < 6; i++) CHECK(!pthread_create(&threads[i], NULL, one_of_several_threads, (void *)i));
    for (int i = 0; i < 6; i++) CHECK(!pthread_join(threads[i], NULL));
}

// The child has none of the threads that its parent's last batch used.
static void a_forked_child(void) {
    mixed_batch(NINE, 100, 0);
    // AddressSanitizer's allocator can be caught locked by a fork, so the workers get time to fall asleep.
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        mixed_batch(NINE, 100, 0);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

#ifdef __linux__
static size_t threads_alive(void) {
    glob_t found;
    CHECK(!glob("/proc/self/task/*", 0, NULL, &found));
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

// It must come before anything that starts threads.
static void threads_start_only_when_wanted(void) {
    uint8_t puzzle[81], tenths;
    CHECK(ninefold_generate(NULL, NULL, puzzle, 81, NULL, 0) == OK);
    CHECK(ninefold_rate_se(NULL, puzzle, 81, &tenths, 1, NULL, 0) == OK);
    limits();
    mixed_batch(NINE, 100, 1);
    mixed_batch(SHAPES[1], 100, 1);
    CHECK(threads_alive() == 1);
    mixed_batch(NINE, 100, 2);
    CHECK(threads_alive() > 1 && threads_alive() <= 3);
}
#endif

// By now the main thread's own variables in the library are gone.
static void at_exit(void) {
    limits();
    mixed_batch(NINE, 100, 1);
    mixed_batch(SHAPES[1], 100, 2);
}

int main(void) {
    CHECK(!atexit(at_exit));
    struct sigaction before[32] = {0}, after[32] = {0};
    for (int signal = 1; signal < 32; signal++) sigaction(signal, NULL, &before[signal]);
#ifdef __linux__
    threads_start_only_when_wanted();
#endif
    batches_of_every_size();
    a_late_failure_is_named();
    text();
    verdicts();
    limits();
    generating();
    rating();
    canonical_forms();
    misuse();
    messages();
    a_forked_child();
    several_threads();
    for (int signal = 1; signal < 32; signal++) {
        sigaction(signal, NULL, &after[signal]);
        CHECK(before[signal].sa_handler == after[signal].sa_handler);
    }
}
