"""Python's own threads, with the GIL or without. These need only NumPy, so any interpreter can run them."""

import multiprocessing
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import ninefold
import pytest

PUZZLES, SOLUTIONS = ninefold.generate(40, seed=1, with_solution=True, output="numpy")
LINES, SOLVED_LINES = (["".join(map(str, row.ravel())) for row in rows] for rows in (PUZZLES, SOLUTIONS))
BOARD = ninefold.Board(LINES[0])


def solve_what_all_share(turn: int) -> bool:
    # More kinds of pool than are kept, so that some are always being made and dropped.
    threads = 1 + turn % 6
    return (
        (ninefold.solve(PUZZLES, threads=threads) == SOLUTIONS).all()
        and ninefold.solve(LINES, threads=threads) == SOLVED_LINES
        and ninefold.solve(LINES[0]) == SOLVED_LINES[0]
        and BOARD.solve()[0].line() == SOLVED_LINES[0]
    )


def test_importing_leaves_the_gil_as_it_was():
    code = "import ninefold, sys; print(getattr(sys, '_is_gil_enabled', lambda: True)())"
    ran = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], capture_output=True, text=True, check=True
    )
    assert ran.stdout.strip() == str(not sysconfig.get_config_var("Py_GIL_DISABLED"))


def test_threads_share_their_inputs():
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(solve_what_all_share, range(48)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_works_if_forked_while_other_threads_are_in_calls():
    done = threading.Event()

    def keep_solving(turn: int) -> None:
        while not done.is_set():
            assert solve_what_all_share(turn)

    assert solve_what_all_share(0)
    with ThreadPoolExecutor(6) as busy:
        solving = [busy.submit(keep_solving, turn) for turn in range(6)]
        try:
            for turn in range(10):
                with multiprocessing.get_context("fork").Pool(1) as child:
                    assert child.apply_async(solve_what_all_share, (turn,)).get(120)
        finally:
            done.set()
    for thread in solving:
        thread.result()
