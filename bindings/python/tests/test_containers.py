"""Files, the less usual containers, `output=`, and the functions that select."""

import gzip
import json
import os
import pickle
import signal
import threading
from functools import partial

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from ninefold import Board

PUZZLES, SOLUTIONS = ninefold.generate(20, seed=1, with_solution=True)
MARKS = "".join("".join(d if cell in (d, ".") else "." for d in "123456789") for cell in PUZZLES[0])


def cells(boards):
    return [[int(cell) for cell in board.replace(".", "0")] for board in boards]


class Tensor:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values)


class Column:
    """As much of `datasets.Column` as is used."""

    def __init__(self, values):
        self.values = values

    def __len__(self):
        return len(self.values)

    def __getitem__(self, key):
        return self.values[key]


WRAPS = [
    list,
    cells,
    np.array,
    pa.array,
    pl.Series,
    pd.Series,
    Column,
    lambda boards: np.array(cells(boards)),
]
WRAPS += [lambda boards: [Board(board) for board in boards], lambda boards: Tensor(cells(boards))]
WRAPS += [lambda boards: np.array(boards, "S"), lambda boards: Column(cells(boards))]


@pytest.mark.parametrize("wrap", WRAPS)
def test_any_container_gives_any_output(wrap):
    boards = wrap(PUZZLES)
    assert ninefold.solve(boards, output="list") == SOLUTIONS
    assert ninefold.solve(boards, output="numpy").tolist() == cells(SOLUTIONS)
    assert ninefold.solve(boards, output="arrow").to_pylist() == SOLUTIONS
    assert list(ninefold.count(boards)) == list(ninefold.count(wrap(SOLUTIONS))) != []
    assert set(map(str, ninefold.verify(boards, wrap(SOLUTIONS)))) == {"correct"}


@pytest.mark.parametrize(
    "function", [ninefold.canon, ninefold.minimize, partial(ninefold.shuffle, copies=2, seed=1)]
)
def test_every_function_that_gives_boards_takes_output(function):
    assert function(PUZZLES[:2], output="numpy").tolist() == cells(function(PUZZLES[:2]))


def test_results_come_back_as_they_were_given():
    rows = cells(PUZZLES)
    assert ninefold.solve([None, *rows], return_status=True) == (
        [None, *cells(SOLUTIONS)],
        [None] + ["solved"] * 20,
    )
    assert ninefold.solve(rows[0]) == cells(SOLUTIONS)[0]
    assert (
        ninefold.solve(np.reshape(rows[0], (9, 9)).tolist())
        == np.reshape(cells(SOLUTIONS)[0], (9, 9)).tolist()
    )
    assert ninefold.rate(rows) == ninefold.rate(PUZZLES)
    assert ninefold.solve(np.array([PUZZLES[0], None], object)).tolist() == [SOLUTIONS[0], None]
    assert ninefold.solve(Board(PUZZLES[0])) == Board(SOLUTIONS[0])
    (tall, null), statuses = ninefold.solve([Board(box=(3, 2)), None], return_status=True)
    assert tall.box == (3, 2) and tall.is_solved() and null is None and statuses == ["solved", None]
    with pytest.raises(ValueError, match=r"board 1: expected the shape \(81,\)"):
        ninefold.solve([rows[0], rows[1][1:]])
    with pytest.raises(ninefold.BoardError):
        ninefold.solve([[65536] * 81])


def test_steps_are_lazy_lists():
    steps = ninefold.explain(PUZZLES[:2])[0]
    assert list(vars(steps)) == ["json"]
    listed = json.loads(ninefold.explain(pa.array(PUZZLES[:1]))[0].as_py())
    assert steps == listed == list(steps) == json.loads(steps.json) and listed == steps != listed[1:]
    assert (len(steps), steps[-1], steps[1:3]) == (len(listed), listed[-1], listed[1:3])
    assert pickle.loads(pickle.dumps(steps)) == steps


def test_read(tmp_path):
    rows = "".join(f"{puzzle},{solution}\n" for puzzle, solution in zip(PUZZLES, SOLUTIONS, strict=True))
    packed, table, marks = tmp_path / "a.gz", tmp_path / "b", tmp_path / "c"
    packed.write_bytes(gzip.compress(("puzzle,solution\n" + rows * 400).encode()))
    assert ninefold.read(packed) == PUZZLES * 400
    pq.write_table(pa.table({"puzzle": PUZZLES, "solution": SOLUTIONS}), table)
    assert ninefold.read(table, column="solution", output="numpy").tolist() == cells(SOLUTIONS)
    marks.write_text(MARKS)
    assert ninefold.read(marks) == ninefold.read(marks, output="arrow").to_pylist() == [MARKS]
    assert ninefold.read(marks, output="numpy").tolist() == cells([MARKS])
    with pytest.raises(FileNotFoundError, match="missing"):
        ninefold.read(tmp_path / "missing")


def test_read_refuses_an_unknown_format(tmp_path):
    with pytest.raises(ValueError, match="jsonl"):
        ninefold.read(tmp_path, format="xml")


def test_read_names_a_bad_record(tmp_path):
    (path := tmp_path / "bad").write_text(f"{PUZZLES[0]}\n{PUZZLES[1][1:]}\n{PUZZLES[2]}\n")
    with pytest.raises(ninefold.BoardError, match=r"board 1: .*bad:2: "):
        ninefold.read(path)
    assert ninefold.read(path, return_status=True) == (
        [PUZZLES[0], None, PUZZLES[2]],
        ["ok", "invalid", "ok"],
    )


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_read_of_a_quiet_pipe_stops_on_ctrl_c(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with open(path, "r+b", buffering=0), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        ninefold.read(path)


@pytest.mark.parametrize("wrap", WRAPS)
def test_dedupe_keeps_the_first_of_each_class(wrap):
    boards = ninefold.shuffle(PUZZLES, copies=10, seed=1)
    kept = ninefold.dedupe(wrap(boards), against=wrap(PUZZLES[:5]), threads=3)
    assert ninefold.filter(kept, output="list") == boards[50::10]
    assert ninefold.dedupe(wrap(boards), output="indices").tolist() == list(range(0, 200, 10))
    assert ninefold.dedupe(wrap(boards), output="mask").tolist() == ([True] + [False] * 9) * 20


def test_dedupe_by_solution():
    boards = [PUZZLES[0], ninefold.shuffle(SOLUTIONS[0], seed=1), PUZZLES[1]]
    assert ninefold.dedupe(boards) == boards
    assert ninefold.dedupe(boards, by="solution") == boards[::2]


def test_filter():
    ratings = dict(zip(PUZZLES, ninefold.rate(PUZZLES), strict=True))
    assert ninefold.filter(PUZZLES, clues=(24, 25)) == [p for p in PUZZLES if 56 <= p.count(".") <= 57] != []
    assert ninefold.filter(PUZZLES, grade="easy", invert=True) == [
        p for p in PUZZLES if ratings[p].grade != "easy"
    ]
    assert ninefold.filter(["." * 81, *PUZZLES], solutions="many") == ["." * 81]
    assert ninefold.filter(PUZZLES * 20 + ["bad"], first=70, threads=3) == (PUZZLES * 4)[:70]
    halves = [ninefold.filter(PUZZLES, share=share) for share in [(0, 50), (50, 100)]]
    assert all(halves) and sorted(halves[0] + halves[1]) == sorted(PUZZLES)


def test_a_bad_row_among_nulls_raises_unless_that_is_waived():
    boards = [PUZZLES[0], *[None] * 12, "bad"]
    for function, kept in [(ninefold.dedupe, boards), (ninefold.filter, boards[:1])]:
        with pytest.raises(ninefold.BoardError, match="board 13"):
            function(boards)
        assert function(boards, strict=False) == kept


def test_generate_warns_of_puzzles_that_may_not_be_minimal():
    with pytest.warns(RuntimeWarning, match="may not be minimal"):
        ninefold.generate(1, seed=1, size=6, max_guesses=0)


def test_order_numbers_the_placements():
    for order, steps in zip(ninefold.explain(PUZZLES, order=True), ninefold.explain(PUZZLES), strict=True):
        placed = [cell["row"] * 9 + cell["column"] - 10 for step in steps for cell in step.get("placed", [])]
        assert order[placed].tolist() == list(range(1, np.count_nonzero(order) + 1))


def test_read_takes_an_offset(tmp_path):
    np.save(path := tmp_path / "a.npy", np.array(cells(PUZZLES)) + 1)
    assert ninefold.read(path, offset=1) == PUZZLES
    with pytest.raises(ValueError, match="offset=1"):
        ninefold.read(path)


@pytest.mark.parametrize("wrap", [list, pa.array, np.array])
def test_verify_finds_an_answer_in_free_text(wrap):
    answers = [f"The puzzle is {PUZZLES[0]}.\nSo my answer is:\n{SOLUTIONS[0]}\nDone!", "I cannot solve it."]
    assert list(map(str, ninefold.verify(wrap(PUZZLES[:1] * 2), wrap(answers)))) == ["correct", "invalid"]
    assert [ninefold.verify(PUZZLES[0], answer) for answer in answers] == ["correct", "invalid"]
