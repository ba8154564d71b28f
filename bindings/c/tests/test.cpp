// The library as a C++ program sees it: typed enums, standard containers and standard threads.

#include <ninefold.h>

#include "naive.h"
#include <string>
#include <thread>
#include <vector>

using Cells = std::vector<uint8_t>;

static bool said(const std::string &words) {
    return std::string(ninefold_last_error()).find(words) != std::string::npos;
}

// Each function in turn, on puzzles and with mistakes that belong to this thread alone.
static void round_trip(uint32_t number) {
    const size_t boards = 20 + number, length = 81 * boards;
    ninefold_options options{};
    options.threads = number % 3;
    ninefold_recipe recipe{};
    recipe.seed = number;
    recipe.symmetry = NINEFOLD_SYMMETRY_ROTATE180;
    recipe.grade = NINEFOLD_GRADE_EASY;

    Cells puzzles(length), solutions(length), forms(length), tenths(boards);
    std::vector<ninefold_status> statuses(boards);
    std::vector<ninefold_grade> grades(boards);
    std::vector<uint64_t> counts(boards);
    CHECK(!ninefold_generate(&options, &recipe, puzzles.data(), length, nullptr, 0));
    CHECK(!ninefold_solve_unique(&options, puzzles.data(), length, solutions.data(), length, nullptr, 0));
    CHECK(!ninefold_verify(&options, puzzles.data(), length, solutions.data(), length, nullptr, 0));
    CHECK(!ninefold_canon(&options, puzzles.data(), length, forms.data(), length, nullptr, 0));
    CHECK(!ninefold_count(&options, 9, forms.data(), length, counts.data(), boards, nullptr, 0));
    CHECK(!ninefold_rate(&options, forms.data(), length, grades.data(), boards, nullptr, 0));
    CHECK(!ninefold_rate_se(&options, forms.data(), length, tenths.data(), boards, nullptr, 0));
    for (size_t i = 0; i < boards; i++) {
        CHECK(solves(NINE, &puzzles[81 * i], &solutions[81 * i]) && falls_to_singles(&forms[81 * i]));
        CHECK(counts[i] == 1 && grades[i] == NINEFOLD_GRADE_EASY && tenths[i] >= 10 && tenths[i] <= 23);
    }

    const auto solve = [&](const uint8_t *from, size_t cells, size_t room) {
        return ninefold_solve(&options, from, cells, solutions.data(), room, statuses.data(), boards);
    };
    puzzles[81 * number] = 200;
    puzzles[length - 1] = puzzles[length - 2] = 1;
    for (int round = 0; round < 50; round++) {
        CHECK(solve(nullptr, length, length) == NINEFOLD_STATUS_BAD_POINTER && said("puzzles is null"));
        CHECK(solve(puzzles.data(), length - 1, length) == NINEFOLD_STATUS_BAD_LENGTH);
        CHECK(solve(puzzles.data(), length, length - 1) == NINEFOLD_STATUS_BAD_LENGTH);
        CHECK(solve(puzzles.data(), length, length) == NINEFOLD_STATUS_INVALID);
        std::this_thread::yield();
        CHECK(said("board " + std::to_string(number) + ": cell 1 "));
        CHECK(statuses.back() == NINEFOLD_STATUS_UNSOLVABLE && statuses[number + 1] == NINEFOLD_STATUS_OK);
    }
}

int main() {
    std::vector<std::thread> threads;
    for (uint32_t number = 0; number < 6; number++) threads.emplace_back(round_trip, number);
    for (auto &thread : threads) thread.join();
}
