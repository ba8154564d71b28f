"""Every size, and pencil marks, in every container, against the rules written out naively."""

import pickle
import random

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

BOXES = [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (5, 5)]
SYMBOLS = "123456789ABCDEFGHIJKLMNOP"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXY"
HEXADECIMAL = "0123456789ABCDEF"


def puzzles(box, count=3):
    """Rows of cells: a patterned grid with its digits renamed, and a quarter of it blank."""
    (rows, columns), chance = box, random.Random(1)
    side, made = rows * columns, []
    for _ in range(count):
        digits = chance.sample(range(1, side + 1), side)
        cells = [
            digits[(r % rows * columns + r // rows + c) % side] for r in range(side) for c in range(side)
        ]
        for blank in chance.sample(range(side * side), side * side // 4):
            cells[blank] = 0
        made.append(cells)
    return made


def text(cells, symbols=SYMBOLS):
    return "".join(("." + symbols)[digit] for digit in cells)


def cells_of(line, symbols=SYMBOLS):
    return [("." + symbols).index(symbol) for symbol in line]


def solves(puzzle, answer, box):
    rows, columns = box
    side = rows * columns
    seen = set()
    for cell, (clue, digit) in enumerate(zip(puzzle, answer, strict=True)):
        if clue not in (0, digit) or not 1 <= digit <= side:
            return False
        r, c = divmod(cell, side)
        seen |= {("row", r, digit), ("column", c, digit), ("box", r // rows, c // columns, digit)}
    return len(seen) == 3 * side * side


def all_solve(given, answers, box):
    return all(solves(puzzle, answer, box) for puzzle, answer in zip(given, answers, strict=True))


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("symbols", [SYMBOLS, LETTERS, LETTERS.lower()])
@pytest.mark.parametrize("wrap", [list, pa.array, pl.Series, pd.Series])
def test_text_keeps_its_container_and_symbols(box, symbols, wrap):
    given = puzzles(box)
    boards = wrap([text(cells, symbols) for cells in given])
    solved = ninefold.solve(boards)
    assert type(solved) is type(boards)
    assert all_solve(given, [cells_of(str(line), symbols) for line in solved], box)
    assert set(map(str, ninefold.verify(boards, solved))) == {"correct"}
    one = ninefold.solve(text(given[0], symbols))
    assert solves(given[0], cells_of(one, symbols), box)
    assert ninefold.verify(text(given[0], symbols), one) == "correct"


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("square", [False, True])
def test_numbers_keep_their_shape_and_type(box, square):
    given, side = puzzles(box), box[0] * box[1]
    array = np.array(given, "i2").reshape((-1, side, side) if square else (-1, side * side))
    solved = ninefold.solve(array)
    assert (solved.shape, solved.dtype) == (array.shape, array.dtype)
    assert all_solve(given, solved.reshape(3, -1).tolist(), box)
    assert ninefold.solve(array[0], size=side).tolist() == solved[0].tolist()
    assert ninefold.verify(array, solved).tolist() == ["correct"] * 3
    hidden = np.ma.array(solved, mask=array == 0)
    hidden[1] = np.ma.masked
    assert ninefold.solve(hidden)[::2].tolist() == solved[::2].tolist()
    assert ninefold.solve(hidden)[1].mask.all()
    column = pa.array([None, *array.tolist()])
    assert ninefold.solve(column).equals(pa.array([None, *solved.tolist()]))


def test_zero_is_a_symbol_in_hexadecimal():
    given = puzzles((4, 4))
    lines = [text(cells, HEXADECIMAL) for cells in given]
    solved = ninefold.solve(lines)
    assert all_solve(given, [cells_of(line, HEXADECIMAL) for line in solved], (4, 4))
    assert ninefold.solve(pa.array(lines)).to_pylist() == solved
    assert ninefold.solve(pa.array(map(list, lines))).to_pylist() == list(map(list, solved))


def test_keywords_settle_what_boards_do_not_tell():
    assert ninefold.count("." * 16) == 288
    solved = ninefold.solve("." * 36, box=(3, 2), symbols="uvwxyz")
    assert solves([0] * 36, cells_of(solved, "uvwxyz"), (3, 2))
    assert ninefold.solve("...C..DAAD..C...") == "DABCBCDAADCBCBAD"
    assert ninefold.solve("." * 81, size=4, return_status=True) == (None, "invalid")


def test_a_clash_under_the_usual_boxes_suggests_the_turned_ones():
    given = puzzles((3, 2))
    with pytest.raises(ninefold.BoardError, match=r"with box=\(3, 2\) it has no clash"):
        ninefold.solve(np.array(given))
    assert all_solve(given, ninefold.solve(np.array(given), box=(3, 2)).tolist(), (3, 2))


def test_sixteen_by_sixteen_is_read_only_as_told():
    large, small = puzzles((4, 4))[0], puzzles((2, 2), 16)
    with pytest.raises(ValueError, match="size=16 or size=4"):
        ninefold.solve(np.array(small))
    assert all_solve(small, ninefold.solve(np.array(small), size=4).tolist(), (2, 2))
    assert solves(large, ninefold.solve(np.reshape(large, (16, 16)), box=(4, 4)).ravel().tolist(), (4, 4))


def test_a_board_of_another_size_is_invalid_in_its_place():
    six, four = [text(cells) for cells in puzzles((2, 3))], text(puzzles((2, 2))[0])
    boards = [None] * 300 + [four, *six]
    for wrap in (list, pl.Series):
        statuses = ninefold.solve(wrap(boards), return_status=True)[1]
        assert list(statuses) == [None] * 300 + ["invalid"] + ["solved"] * 3
    with pytest.raises(ninefold.BoardError, match=r"board 300: .*4x4 board, expected 6x6"):
        ninefold.solve(boards)
    assert ninefold.verify(six, np.ones((3, 81), int)) == ["invalid"] * 3


@pytest.mark.parametrize(
    ("boards", "options", "message"),
    [
        ("", {"size": 5}, "not 5"),
        ("", {"size": -4}, "size must be"),
        ("", {"box": (2, 5)}, "not 2x5"),
        ("", {"box": (2, 3), "size": 4}, "box= makes a 6x6 board"),
        ("", {"symbols": "abcd", "size": 6}, "4 symbols"),
        ("", {"max_guesses": -1}, "max_guesses must be"),
        ("", {"max_guesses": "none"}, "max_guesses must be"),
        (np.zeros((2, 81), int), {"size": 4}, "does not hold 4x4"),
        (["1" + "." * 15, "1" + "." * 35], {}, "choose with size="),
        (["AB" + "." * 254], {}, "choose with symbols="),
    ],
)
def test_doubts_and_bad_keywords_are_named(boards, options, message):
    with pytest.raises(ValueError, match=message):
        ninefold.solve(boards, **options)


def test_giving_up_is_a_failure_like_the_others():
    boards = [text(puzzles((4, 4))[0]), "." * 256]
    solved, statuses = ninefold.solve(boards, max_guesses=10, return_status=True)
    assert (statuses, solved[1]) == (["solved", "gave-up"], None)
    with pytest.raises(ninefold.BoardError, match="max_guesses= allows more") as raised:
        ninefold.count(boards, max_guesses=10)
    assert (raised.value.index, raised.value.status) == (1, "gave-up")
    assert solves([0] * 36, cells_of(ninefold.solve("." * 36, max_guesses=None)), (2, 3))


@pytest.mark.parametrize("spare", [1, 8])
def test_pencil_marks_allow_only_their_candidates(spare):
    puzzle = puzzles((3, 3))[0]
    solution = cells_of(ninefold.solve(text(puzzle)))
    assert solves(puzzle, solution, (3, 3))
    groups = [
        {clue} if clue else {(digit + step - 1) % 9 + 1 for step in range(spare + 1)}
        for clue, digit in zip(puzzle, solution, strict=True)
    ]
    places = [digit if digit in group else 0 for group in groups for digit in range(1, 10)]
    for marks in (text(places), " ".join(text(sorted(group)) for group in groups)):
        assert ninefold.solve(marks) == text(solution)
        assert ninefold.verify(marks, text(solution)) == "correct"
        assert ninefold.solve(pl.Series([None, marks])).to_list() == [None, text(solution)]
    assert ninefold.solve(np.array(places)).tolist() == solution
    without, misplaced = np.array(places), np.array(places)
    without[9 * puzzle.index(0) + solution[puzzle.index(0)] - 1] = 0
    misplaced[0] = 257
    counts, statuses = ninefold.count(np.array([places, without, misplaced]), return_status=True)
    assert (counts.tolist(), statuses.tolist()) == ([1, 0, 0], ["ok", "ok", "invalid"])


def test_a_settled_reading_survives_pickling():
    reading = ninefold._native.Reading(None, (3, 2), None).settled_by([text(puzzles((3, 2))[0], LETTERS)])
    assert pickle.loads(pickle.dumps(reading)).__reduce__()[1] == (None, (3, 2), "ABCDEF", False)


@pytest.mark.parametrize("box", [(2, 2), (3, 2), (2, 4)])
def test_making_functions_take_sizes(box):
    side = box[0] * box[1]
    made, solutions = ninefold.generate(5, seed=1, box=box, with_solution=True, output="numpy")
    assert made.shape == (5, side * side)
    assert all_solve(made.tolist(), solutions.tolist(), box)
    lettered = ninefold.generate(5, seed=1, box=box, symbols=LETTERS[:side])
    assert lettered == [text(cells, LETTERS) for cells in made]
    moved, answers = ninefold.shuffle(made, solutions, box=box, seed=1)
    assert all_solve(moved.tolist(), answers.tolist(), box)
    assert (ninefold.canon(moved, box=box) == ninefold.canon(made, box=box)).all()
    assert all_solve(ninefold.minimize(solutions, box=box).tolist(), solutions.tolist(), box)
    assert ninefold.rate(made, box=box).clues.tolist() == np.count_nonzero(made, axis=1).tolist()
    assert all(ninefold.explain(made, box=box))
