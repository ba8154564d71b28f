"""Every way in which a board, an answer or a cell can be missing."""

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

PUZZLES, SOLUTIONS = ninefold.generate(3, seed=1, with_solution=True)
CELLS, SOLVED_CELLS = ninefold.generate(3, seed=1, with_solution=True, output="numpy")
NULLS = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.ma.masked]
FUNCTIONS = [
    ninefold.solve,
    ninefold.count,
    ninefold.minimize,
    ninefold.shuffle,
    ninefold.canon,
    ninefold.explain,
]


def listed(column):
    if isinstance(column, pl.Series):
        return column.to_list()
    return column if isinstance(column, list) else pa.array(column).to_pylist()


@pytest.mark.parametrize("null", NULLS, ids=repr)
def test_a_null_alone(null):
    for function in [*FUNCTIONS, ninefold.rate]:
        assert function(null) is None
        assert function(null, return_status=True) == (None, None)
    assert ninefold.verify(PUZZLES[0], null) == "invalid"
    assert ninefold.verify(null, SOLUTIONS[0]) is None


@pytest.mark.parametrize("null", NULLS, ids=repr)
@pytest.mark.parametrize("hold", [list, tuple, lambda values: pd.Series(values, dtype=object)])
def test_a_null_among_boards(null, hold):
    assert listed(ninefold.solve(hold([null, PUZZLES[1]]))) == [None, SOLUTIONS[1]]
    verdicts = ninefold.verify(hold([null, *PUZZLES[1:]]), hold([*SOLUTIONS[:2], null]))
    assert listed(verdicts) == [None, "correct", "invalid"]
    moved, solutions = ninefold.shuffle(PUZZLES[:2], hold([null, SOLUTIONS[1]]))
    assert solutions == [None, ninefold.solve(moved[1])]


ALL_NULL = [
    *(pd.Series([None] * 2, dtype=kind) for kind in (object, float, "Int64", "string", "category", "M8[ns]")),
    pd.Series([np.nan] * 2).astype("category"),
    *(
        pl.Series([None] * 2, dtype=kind)
        for kind in (pl.Null, pl.String, pl.Float64, pl.Object, pl.Categorical, pl.List(pl.Null))
    ),
    pl.Series([np.nan, None]),
    *(pa.nulls(2, kind) for kind in (pa.null(), pa.string(), pa.int8(), pa.list_(pa.null()))),
    pa.chunked_array([[np.nan], [None]], pa.float32()),
]


@pytest.mark.parametrize("column", ALL_NULL)
@pytest.mark.parametrize("rows", [0, 2])
def test_a_column_of_nothing_but_nulls(column, rows):
    column = column[:rows]
    for function in FUNCTIONS:
        results, statuses = function(column, return_status=True)
        assert listed(results) == listed(statuses) == listed(function(column)) == [None] * rows
    assert listed(ninefold.rate(column)["grade"]) == [None] * rows
    assert ninefold.verify(PUZZLES[:rows], column) == ["invalid"] * rows


@pytest.mark.parametrize(
    "boards",
    [[1.5], 1.5, pd.Series([np.nan, 1.5]), pl.Series([[None]]), pl.DataFrame({"q": [None]}), np.ma.array(1)],
)
def test_what_is_neither_a_board_nor_a_null_is_refused(boards):
    with pytest.raises((TypeError, ValueError), match=r"expected|not a string"):
        ninefold.solve(boards)


@pytest.mark.parametrize("dtype", ["u1", "i8", ">i2"])
@pytest.mark.parametrize("shape", [(-1, 81), (-1, 9, 9)])
@pytest.mark.parametrize("under", [SOLVED_CELLS, np.where(CELLS, CELLS, 99)], ids=["solution", "rubbish"])
def test_a_masked_cell_is_a_blank(dtype, shape, under):
    hidden = np.ma.array(under.astype(dtype), mask=CELLS == 0).reshape(shape)
    solved, plain = ninefold.solve(hidden[::-1]), SOLVED_CELLS.astype(dtype).reshape(shape)
    np.testing.assert_array_equal(solved.filled(0), plain[::-1].astype(dtype), strict=True)
    assert ninefold.verify(CELLS, hidden).tolist() == ["incomplete"] * 3
    assert ninefold.verify(hidden[0], plain[0]) == "correct"
    assert list(map(tuple, ninefold.rate(hidden).tolist())) == ninefold.rate(PUZZLES)
    assert ninefold.rate(hidden[0]).clues == np.count_nonzero(CELLS[0])
    assert ninefold.explain(hidden) == ninefold.explain(PUZZLES)
    assert ninefold.minimize(hidden).reshape(-1, 81).tolist() == CELLS.tolist()
    assert (hidden.data == under.reshape(shape)).all()


def test_a_wholly_masked_board_is_a_null_and_rows_without_a_result_are_masked():
    boards = np.ma.array([CELLS[0], CELLS[1], [1] * 81])
    boards[1] = np.ma.masked
    solved, statuses = ninefold.solve(boards, return_status=True)
    assert solved.tolist() == [SOLVED_CELLS[0].tolist(), [None] * 81, [None] * 81]
    assert statuses.tolist() == ["solved", None, "unsolvable"]
    assert ninefold.count(boards).tolist() == [1, None, 0]
    assert ninefold.count(boards[1]) is np.ma.masked
    assert ninefold.rate(boards[:2]).clues.tolist() == [np.count_nonzero(CELLS[0]), None]
    assert ninefold.shuffle(boards[:2], copies=2).mask.all(axis=1).tolist() == [False, False, True, True]
    assert ninefold.verify(CELLS[:2], boards[:2]).tolist() == ["incomplete", "invalid"]
    assert ninefold.solve(boards[:0]).shape == (0, 81)
    with pytest.raises(ninefold.BoardError, match="board 2"):
        ninefold.solve(boards)


def test_masks_count_in_the_rows_of_a_pandas_series():
    answers = np.ma.array(SOLVED_CELLS)
    answers[1, 80] = answers[2] = np.ma.masked
    assert ninefold.verify(PUZZLES, pd.Series(list(answers))) == ["correct", "incomplete", "invalid"]
