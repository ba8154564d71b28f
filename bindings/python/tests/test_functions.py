import json
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from xml.etree import ElementTree

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

PUZZLE = "3...8.......7....51..............36...2..4....7...........6.13..452...........8.."
SOLUTION = "354186927298743615167952483481527369932614578576398241729865134845231796613479852"
EMPTY, CLASHING = "." * 81, "33" + PUZZLE[2:]
PUZZLES, SOLUTIONS = ninefold.generate(7000, seed=1, with_solution=True)


def digits(boards):
    return np.array([[int(cell) for cell in board.replace(".", "0")] for board in boards])


def command(*arguments, text=None):
    run = subprocess.run(
        [sys.executable, "-m", "ninefold", *arguments], input=text, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def test_one_string_gives_one_result():
    assert ninefold.solve(PUZZLE) == SOLUTION
    assert ninefold.solve(CLASHING, return_status=True) == (None, "unsolvable")
    assert [ninefold.count(PUZZLE), ninefold.count(EMPTY, 5), ninefold.count(EMPTY, 40_000)] == [1, 5, 40_000]
    assert [ninefold.verify(PUZZLE, answer) for answer in (SOLUTION, PUZZLE, "?", None)] == [
        "correct",
        "incomplete",
        "invalid",
        "invalid",
    ]
    assert ninefold.minimize(PUZZLE) == PUZZLE
    assert ninefold.canon(ninefold.shuffle(PUZZLE)) == ninefold.canon(PUZZLE)
    assert ninefold.rate(SOLUTION) == ninefold.Rating("easy", "none", 81, 0)
    assert ninefold.explain("." + SOLUTION[1:])[0]["placed"] == [{"row": 1, "column": 1, "digit": 3}]


def test_every_function_agrees_with_the_command():
    some = PUZZLES[:700]
    text = "\n".join(some)
    assert command("generate", "700", "--seed", "1") == some
    assert ninefold.generate(5, seed=1, start=100) == some[100:105]
    assert ninefold.solve(some) == command("solve", text=text)
    assert ninefold.canon(some) == command("canon", text=text)
    assert ninefold.minimize(SOLUTIONS[:99], seed=4) == command(
        "minimize", "--seed", "4", text="\n".join(SOLUTIONS[:99])
    )
    assert ninefold.shuffle(some, copies=3, seed=2) == command(
        "shuffle", "--copies", "3", "--seed", "2", text=text
    )
    assert ["\t".join(map(str, rating)) for rating in ninefold.rate(some)] == command("rate", text=text)
    assert ninefold.explain(some) == [
        json.loads(row)["steps"] for row in command("explain", "--to", "jsonl", text=text)
    ]


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u4", "i8", ">i4"])
@pytest.mark.parametrize("shape", [(-1, 81), (-1, 9, 9)])
def test_arrays_keep_their_shape_and_type(dtype, shape):
    puzzles, solutions = (digits(boards).astype(dtype).reshape(shape) for boards in (PUZZLES, SOLUTIONS))
    for view in (np.s_[:], np.s_[::-3], np.s_[:0], np.s_[5]):
        np.testing.assert_array_equal(ninefold.solve(puzzles[view], threads=3), solutions[view], strict=True)
    np.testing.assert_array_equal(ninefold.solve(np.asfortranarray(puzzles)), solutions, strict=True)


def test_arrays_get_arrays_from_every_function():
    puzzles, solutions = ninefold.generate(50, seed=1, with_solution=True, output="numpy")
    assert (puzzles == digits(PUZZLES[:50])).all()
    assert ninefold.count(puzzles).tolist() == [1] * 50
    moved, moved_solutions = ninefold.shuffle(puzzles, solutions, copies=2)
    assert ninefold.verify(moved, moved_solutions).tolist() == ["correct"] * 100
    assert ninefold.rate(puzzles).tolist() == ninefold.rate(PUZZLES[:50])
    assert ninefold.explain(puzzles) == ninefold.explain(PUZZLES[:50])
    result, status = ninefold.solve(digits([PUZZLE, CLASHING]), return_status=True)
    assert status.tolist() == ["solved", "unsolvable"] and not result[1].any()


@pytest.mark.parametrize(
    "kind",
    [
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.list_(pa.int64()),
        pa.list_(pa.uint8(), 81),
        pa.list_(pa.list_(pa.int8())),
    ],
)
def test_arrow_columns_keep_their_type_and_their_nulls(kind):
    def column(boards):
        shape = (-1, 9, 9) if str(kind).count("list") == 2 else (-1, 81)
        values = digits(boards).reshape(shape).tolist() if pa.types.is_nested(kind) else boards
        return pa.array([None if i % 10 == 3 else value for i, value in enumerate(values)], kind)

    puzzles, solutions = column(PUZZLES), column(SOLUTIONS)
    assert ninefold.solve(puzzles[5:]).equals(solutions[5:])
    chunked = pa.chunked_array([puzzles[:10], puzzles[10:10], puzzles[10:4000], puzzles[4000:]])
    assert ninefold.solve(chunked).equals(pa.chunked_array([solutions]))
    assert ninefold.verify(puzzles[:5], solutions[:5]).to_pylist() == ["correct"] * 3 + [None, "correct"]


def test_data_frames_columns_work_without_a_loop():
    boards, expected = [PUZZLE, None, PUZZLE], [SOLUTION, None, SOLUTION]
    assert ninefold.solve(boards) == expected
    assert ninefold.solve(pl.Series("q", boards)).equals(pl.Series("q", expected), check_names=True)
    assert ninefold.rate(pl.Series(boards))["clues"].to_list() == [17, None, 17]
    assert ninefold.rate(pa.array(boards))["clues"].to_pylist() == [17, None, 17]
    for dtype in (object, "string", None):
        series = pd.Series(boards, index=[7, 8, 9], name="q", dtype=dtype)
        solved = ninefold.solve(series)
        assert (solved.name, solved.index.tolist(), solved.isna().tolist(), solved[9]) == (
            "q",
            [7, 8, 9],
            [False, True, False],
            SOLUTION,
        )
        assert ninefold.rate(series).loc[9, "clues"] == 17
        assert ninefold.shuffle(series, copies=2).index.tolist() == [7, 7, 8, 8, 9, 9]


@pytest.mark.parametrize(
    "kind",
    [
        None,
        pa.list_(pa.int8()),
        pa.large_list(pa.int64()),
        pa.list_(pa.uint8(), 81),
        pa.list_(pa.list_(pa.int16())),
        pa.binary(),
        pa.string_view(),
    ],
    ids=str,
)
def test_a_pandas_result_can_be_saved_and_read_back(tmp_path, kind):
    def column(board):
        if kind is None or pa.types.is_nested(kind):
            board = digits([board]).reshape((9, 9) if str(kind).count("list") == 2 else 81).tolist()
        return pa.array([board, None, board], kind)

    puzzles = column(PUZZLE)
    series = pd.Series(puzzles.to_pylist() if kind is None else pd.arrays.ArrowExtensionArray(puzzles))
    solutions, statuses = ninefold.solve(series, return_status=True)
    ninefold.rate(series).assign(solution=solutions, status=statuses).to_parquet(tmp_path / "saved")
    back = pd.read_parquet(tmp_path / "saved")
    assert pa.array(back["solution"]).to_pylist() == column(SOLUTION).to_pylist()
    assert pa.array(back["clues"]).to_pylist() == [17, None, 17]
    assert pa.array(ninefold.verify(series, back["solution"])).to_pylist() == ["correct", None, "correct"]


def test_a_failure_names_its_index():
    boards = [None] * 20 + PUZZLES + [CLASHING, EMPTY, "123"]
    with pytest.raises(ninefold.BoardError, match="board 7020: no solution: r1c1 and r1c2") as raised:
        ninefold.solve(boards)
    assert pickle.loads(pickle.dumps(raised.value)).index == 7020
    statuses = ninefold.solve(boards, unique=True, return_status=True)[1]
    assert [statuses[0], *statuses[-4:]] == [None, "solved", "unsolvable", "multiple", "invalid"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ninefold.solve(PUZZLE[1:]), ValueError, "80 cells"),
        (lambda: ninefold.solve(np.zeros((2, 80), int)), ValueError, "shape"),
        (lambda: ninefold.solve(np.zeros((2, 81))), TypeError, "integers"),
        (
            lambda: ninefold.solve(np.full((2, 81), 257)),
            ValueError,
            "board 0: cell 1 is not a number from 0 to 9",
        ),
        (lambda: ninefold.solve(np.full((2, 81), -2, "i1")), ValueError, "cell 1"),
        (lambda: ninefold.solve([PUZZLE, 5]), TypeError, "board 1 is int"),
        (lambda: ninefold.solve(5), TypeError, "not int"),
        (lambda: ninefold.solve(pa.array([1])), TypeError, "Int64"),
        (lambda: ninefold.solve(pa.table({"q": [PUZZLE]})), TypeError, "one column"),
        (lambda: ninefold.solve([PUZZLE], threads=0), ValueError, "threads"),
        (lambda: ninefold.count(PUZZLE, 0), ValueError, "limit"),
        (lambda: ninefold.verify([PUZZLE], []), ValueError, "1 puzzles but 0 answers"),
        (lambda: ninefold.shuffle([PUZZLE], ["123"]), ValueError, "3 cells"),
        (lambda: ninefold.generate(1, clues=16), ValueError, "fewer than 17"),
        (lambda: ninefold.generate(1, clues=20, max_tries=50), ValueError, "50 tries"),
        (lambda: ninefold.generate(1, grade="tricky"), ValueError, "one of easy"),
        (lambda: ninefold.generate(2**60), MemoryError, "no room"),
        (lambda: ninefold.Board().set(1, 10, 1), ValueError, "column 10"),
    ],
)
def test_bad_arguments_are_clear_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.fixture
def ctrl_c():
    """Presses Ctrl-C. A background job starts with SIGINT ignored, and Python then installs no handler."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_an_endless_count(ctrl_c):
    # The timer can only fire if the GIL is free.
    threading.Timer(0.2, ctrl_c).start()
    with pytest.raises(KeyboardInterrupt):
        ninefold.count([EMPTY] * 1000, None)
    assert ninefold.solve([PUZZLE]) == [SOLUTION]


@pytest.mark.parametrize("threads", [None, 1])
def test_a_small_call_ends_during_another_threads_endless_one(ctrl_c, threads):
    def small_call():
        time.sleep(0.3)
        return ninefold.solve([PUZZLE], threads=threads)

    def interrupt_after(call):
        done = wait([call], timeout=60).done
        ctrl_c()
        return [call.result() for call in done]

    with ThreadPoolExecutor(2) as others:
        before_ctrl_c = others.submit(interrupt_after, others.submit(small_call))
        with pytest.raises(KeyboardInterrupt):
            ninefold.count([EMPTY] * 1000, None, threads=threads)
    assert before_ctrl_c.result() == [[SOLUTION]]


def test_ctrl_c_stops_the_command():
    with subprocess.Popen(
        [sys.executable, "-m", "ninefold", "--all", "--limit", "none"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdin.write(f"{EMPTY}\n".encode())
        child.stdin.flush()
        assert child.stdout.readline().startswith(b"1\t")
        time.sleep(0.1)
        child.send_signal(signal.SIGINT)
        assert child.wait(20) == -signal.SIGINT


def work_in_child(_):
    return ninefold.solve(PUZZLES) == SOLUTIONS and ninefold.count(EMPTY, 40_000) == 40_000


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_work_after_the_parent_has():
    assert work_in_child(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work_in_child, range(4)).get(120) == [True] * 4


def test_a_board_can_be_edited_solved_and_drawn():
    board = ninefold.Board(PUZZLE)
    board.set(1, 2, 3)
    assert (board.clashes(), board.placed("row", 1), board.square(4, 7)) == ([((1, 1), (1, 2))], [3, 8], 6)
    drawn = [text.get("fill") for text in ElementTree.fromstring(board._repr_svg_()).findall("{*}text")]
    assert drawn == ["red"] * 2 + ["black"] * 16
    board.clear_cell(1, 2)
    assert (board.get(1, 2), board.candidates(1, 2), board.count_solutions()) == (None, [2, 5, 6, 9], 1)
    assert board.solve()[0].line() == SOLUTION
    assert pickle.loads(pickle.dumps(board)) == ninefold.Board(str(board)) == board
    with pytest.raises(ValueError, match="gave up"):
        board.solve(max_calls=2)


def test_a_board_can_be_solved_as_a_textbook_does():
    board = ninefold.Board("." * 9 + SOLUTION[9:])
    assert board.solve(naive=True) == (ninefold.Board(SOLUTION), 10)
    with pytest.raises(ValueError, match="gave up after 9 "):
        board.solve(9, naive=True)


def test_the_examples_in_the_docs_run():
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "dask" not in code]
    assert examples
    exec("\n".join(examples), {})
