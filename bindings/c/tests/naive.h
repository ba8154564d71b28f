// The tests' own idea of Sudoku: slow, plain, and independent of the library. It is both C and C++.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                        \
    do {                                                                                        \
        if (!(condition)) {                                                                     \
            fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, \
                    ninefold_last_error());                                                     \
            abort();                                                                            \
        }                                                                                       \
    } while (0)

typedef struct {
    int side, box_rows;
} shape;

static const shape NINE = {9, 3};

// Whether no other cell of this one's row, column or box has the digit.
static inline bool fits(shape s, const uint8_t *board, int cell, int digit) {
    int row = cell / s.side, column = cell % s.side, box_columns = s.side / s.box_rows;
    int corner = (row - row % s.box_rows) * s.side + column - column % box_columns;
    for (int i = 0; i < s.side; i++) {
        int peers[] = {row * s.side + i, i * s.side + column, corner + i / box_columns * s.side + i % box_columns};
        for (int unit = 0; unit < 3; unit++)
            if (peers[unit] != cell && board[peers[unit]] == digit) return false;
    }
    return true;
}

static inline bool solves(shape s, const uint8_t *puzzle, const uint8_t *answer) {
    for (int cell = 0; cell < s.side * s.side; cell++) {
        int digit = answer[cell];
        if (digit < 1 || digit > s.side || !fits(s, answer, cell, digit)) return false;
        if (puzzle[cell] && puzzle[cell] != digit) return false;
    }
    return true;
}

// The number of ways to fill the blanks of a board with no clash, as far as `limit`.
static inline uint64_t completions(shape s, uint8_t *board, uint64_t limit) {
    int narrowest = -1, fewest = s.side + 1;
    for (int cell = 0; cell < s.side * s.side && fewest > 1; cell++) {
        if (board[cell]) continue;
        int choices = 0;
        for (int digit = 1; digit <= s.side; digit++) choices += fits(s, board, cell, digit);
        if (choices < fewest) fewest = choices, narrowest = cell;
    }
    if (narrowest < 0) return 1;
    uint64_t count = 0;
    for (int digit = 1; digit <= s.side && count < limit; digit++) {
        if (!fits(s, board, narrowest, digit)) continue;
        board[narrowest] = (uint8_t)digit;
        count += completions(s, board, limit - count);
        board[narrowest] = 0;
    }
    return count;
}

static inline int clues(const uint8_t *cells, size_t length) {
    int count = 0;
    for (size_t cell = 0; cell < length; cell++) count += cells[cell] != 0;
    return count;
}

// A full grid in a fixed pattern, whose digits are rotated by `turn`.
static inline void full_grid(shape s, size_t turn, uint8_t *board) {
    for (int row = 0; row < s.side; row++) {
        int shift = row % s.box_rows * (s.side / s.box_rows) + row / s.box_rows;
        for (int column = 0; column < s.side; column++)
            board[row * s.side + column] = (uint8_t)((shift + column + turn) % s.side + 1);
    }
}

// Whether a 9x9 puzzle falls to cells with one digit left, and digits with one place left in a unit.
static inline bool falls_to_singles(const uint8_t *puzzle) {
    uint8_t board[81];
    memcpy(board, puzzle, 81);
    for (int round = 0; round < 81; round++) {
        int before = clues(board, 81);
        // Each line is nine choices, of which one holds: a cell's digits, or a digit's places in a unit.
        for (int line = 0; line < 4 * 81; line++) {
            int kind = line / 81, a = line % 81 / 9, b = line % 9, open = 0, cell = 0, digit = 0;
            for (int i = 0; i < 9; i++) {
                int cells[] = {a * 9 + b, a * 9 + i, i * 9 + a, a / 3 * 27 + a % 3 * 3 + i / 3 * 9 + i % 3};
                int choice = 1 + (kind == 0 ? i : b);
                if (!board[cells[kind]] && fits(NINE, board, cells[kind], choice))
                    open++, cell = cells[kind], digit = choice;
            }
            if (open == 1) board[cell] = (uint8_t)digit;
        }
        if (clues(board, 81) == before) break;
    }
    return clues(board, 81) == 81;
}
