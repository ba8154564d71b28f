"""Solve, count, verify, generate and grade Sudoku in bulk.

Each function takes a string, a `Board`, a list of either or of lists, a NumPy integer array of shape (N, n*n)
or (N, n, n) with 0, -1 or a mask for a blank, or a column (pyarrow, Polars, pandas, NumPy, Hugging Face), and
gives results in the same form, or in the one that `output` names. `read` gives the boards of a file.
Nulls (None, NaN, pandas.NA, a wholly masked board) stay nulls. A board that fails raises `BoardError`; with
`return_status=True` the result is instead a pair, whose second part has each row's status. `threads` is one
for each core by default.

A call's boards have one size and one set of symbols, which are recognised unless `size`, `box` (rows,
columns) or `symbols` gives them. A search gives up after `max_guesses`: None is never, and "auto" is never up
to 9x9 and a million above.
"""

import os
from typing import Any, Literal

from . import _native
from ._calls import Box, Call, Guesses, at_least
from ._containers import Container, Rating
from ._kinds import Converted, Output
from ._native import Board, Job, __version__
from ._select import dedupe
from ._select import filter as filter
from ._steps import Steps

# Without `filter`, so that `import *` does not hide the built-in.
__all__ = [
    "Board",
    "BoardError",
    "Rating",
    "Steps",
    "__version__",
    "canon",
    "count",
    "dedupe",
    "explain",
    "generate",
    "minimize",
    "nearby",
    "rate",
    "read",
    "shuffle",
    "solve",
    "verify",
]

_SOLVE, _SOLVE_UNIQUE = Job.solve(False), Job.solve(True)
_CANON, _MINLEX = Job.canon(False), Job.canon(True)
_VERIFY, _RATE = Job.verify(), Job.rate()
_EXPLAIN, _ORDER = Job.explain(False), Job.explain(True)


class BoardError(ValueError):
    """The first board that failed: its `index`, its `status` word and the `cause`."""

    def __init__(self, index: int, status: str, cause: str) -> None:
        super().__init__(index, status, cause)
        self.index, self.status, self.cause = index, status, cause

    def __str__(self) -> str:
        return f"board {self.index}: {self.cause} ({self.status})"


def _seed(seed: int | None) -> int:
    at_least(0, "seed", seed)
    return int.from_bytes(os.urandom(8), "little") if seed is None else seed


def _run(
    job: Job,
    boards: Any,
    return_status: bool,
    threads: int | None,
    size: int | None,
    box: Box | None,
    symbols: str | None,
    max_guesses: Guesses = "auto",
    output: Output | None = None,
    gives_boards: bool = True,
) -> Any:
    """Runs a job that has one column."""
    usual = size is None and box is None and symbols is None and max_guesses == "auto" and not return_status
    if usual and output is None and type(boards) is str and (one := _native.run_one(job, boards, None)):
        return one[0]
    call = Call.of(size, box, symbols, max_guesses, threads)
    given = call.container(boards, output)
    values, *statuses = call.columns(job, given, None, return_status)
    results = given.boards(values) if gives_boards else given.column(values)
    return (results, given.column(statuses[0])) if return_status else results


def read(
    path: str | os.PathLike[str],
    *,
    column: str | int | None = None,
    format: str | None = None,
    offset: int = 0,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    output: Output = "list",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """The boards of any file that the command reads. `column` is a name, or a number from 1."""
    call = Call.of(size, box, symbols, "auto", threads)
    given = Converted(Container([]), output)
    at_least(-128, "offset", offset, 127)
    name = None if column is None else str(column)
    given.native = _native.read(path, name, format, offset, call.reading, not return_status, threads)
    columns = tuple(map(given.column, call.columns(Job.identity(), given, None, return_status)))
    return columns if return_status else columns[0]


def solve(
    boards: Any,
    *,
    unique: bool = False,
    output: Output | None = None,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """Each board's first solution. With `unique`, a board that has several fails too."""
    return _run(
        _SOLVE_UNIQUE if unique else _SOLVE,
        boards,
        return_status,
        threads,
        size,
        box,
        symbols,
        max_guesses,
        output,
    )


def count(
    boards: Any,
    limit: int | None = 1_000_000,
    *,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """The number of each board's solutions, or `limit` if it has at least that many. None lifts the limit."""
    at_least(1, "limit", limit)
    return _run(
        Job.count(limit), boards, return_status, threads, size, box, symbols, max_guesses, gives_boards=False
    )


def verify(
    puzzles: Any,
    answers: Any,
    *,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """Each answer's verdict: correct, incomplete, changed-clue, conflict or invalid, the last to apply."""
    usual = size is None and box is None and symbols is None
    if (
        usual
        and type(puzzles) is type(answers) is str
        and (one := _native.run_one(_VERIFY, puzzles, answers))
    ):
        return one[0]
    # The job searches only for a score, which is not given here.
    call = Call.of(size, box, symbols, 0, threads)
    given = call.container(puzzles)
    return given.column(call.columns(_VERIFY, given, [None] if answers is None else answers, True)[0])


def generate(
    n: int,
    *,
    seed: int | None = None,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    clues: int | tuple[int, int] | None = None,
    symmetry: Literal["none", "rotate90", "rotate180", "mirror", "flip", "diagonal", "antidiagonal"] = "none",
    grade: Literal["easy", "medium", "hard", "extreme"] | None = None,
    with_solution: bool = False,
    output: Output = "list",
    start: int = 0,
    max_tries: int | None = None,
    max_guesses: Guesses = "auto",
    threads: int | None = None,
) -> Any:
    """`n` puzzles with one solution each, from position `start` of the seed's series.

    They are minimal, or else spread over the range of `clues`. `with_solution` gives (puzzles, solutions).
    """
    span = clues if clues is None or isinstance(clues, tuple) else (clues, clues)
    for name, value in [("n", n), ("start", start), ("clues", span and min(span)), ("max_tries", max_tries)]:
        at_least(0, name, value, 2**62)
    call = Call.of(size, box, symbols, max_guesses, threads)
    given = Converted(Container(range(start, start + n)), output)
    job = Job.generate(call.reading, _seed(seed), span, symmetry, grade, max_tries, with_solution)
    columns = tuple(map(given.column, call.columns(job, given, None, False)))
    return columns if with_solution else columns[0]


def minimize(
    boards: Any,
    *,
    seed: int = 0,
    output: Output | None = None,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """Each puzzle without its redundant clues. `seed` decides the order in which they are tried."""
    return _run(
        Job.minimize(_seed(seed)), boards, return_status, threads, size, box, symbols, max_guesses, output
    )


def nearby(
    boards: Any,
    *,
    remove: int = 1,
    add: int = 1,
    output: Output = "list",
    return_index: bool = False,
    strict: bool = True,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    threads: int | None = None,
) -> Any:
    """For each 9x9 puzzle in turn, the other puzzles made by removing and then adding so many clues.

    `return_index` gives (puzzles, the row of each one's source). Nulls give none. A board without exactly one
    solution raises or, without `strict`, gives none.
    """
    at_least(0, "remove", remove)
    at_least(0, "add", add)
    call = Call.of(None, None, symbols, max_guesses, threads)
    given = call.container(boards)
    found = Converted(Container([]), output)
    found.native, rows = _native.gather(
        Job.nearby(remove, add),
        given.native,
        given.reading or call.reading,
        strict,
        call.max_guesses,
        threads,
    )
    puzzles = found.column(call.columns(Job.identity(), found, None, False)[0])
    return (puzzles, rows) if return_index else puzzles


def shuffle(
    boards: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: int | None = None,
    output: Output | None = None,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """`copies` random isomorphs of each board in turn; with `solutions`, (boards, solutions) moved alike."""
    at_least(1, "copies", copies, 2**32 - 1)
    job = Job.shuffle(_seed(seed), copies, solutions is not None)
    if copies == 1 and solutions is None:
        return _run(job, boards, return_status, threads, size, box, symbols, output=output)
    call = Call.of(size, box, symbols, "auto", threads)
    given = call.container(boards, output)
    columns = call.columns(job, given, solutions, return_status)
    statuses = [given.column(columns.pop(), copies)] if return_status else []
    results = (*(given.boards(values, copies) for values in columns), *statuses)
    return results if len(results) > 1 else results[0]


def canon(
    boards: Any,
    *,
    minlex: bool = False,
    output: Output | None = None,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """The one form that each board shares with all of its isomorphs; with `minlex`, the least as a string."""
    return _run(
        _MINLEX if minlex else _CANON, boards, return_status, threads, size, box, symbols, output=output
    )


def rate(
    boards: Any,
    *,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """Each puzzle's grade, hardest technique, clues and the kernel's guesses.

    A string gives a `Rating`, a list a list of them, an array a record array, and a column a table.
    """
    usual = size is None and box is None and symbols is None and max_guesses == "auto" and not return_status
    if usual and type(boards) is str and (one := _native.run_one(_RATE, boards, None)):
        return Rating(*one)
    call = Call.of(size, box, symbols, max_guesses, threads)
    given = call.container(boards)
    columns = call.columns(_RATE, given, None, return_status)
    return (given.ratings(columns[:4]), given.column(columns[4])) if return_status else given.ratings(columns)


def explain(
    boards: Any,
    *,
    order: bool = False,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    return_status: bool = False,
    threads: int | None = None,
) -> Any:
    """Each puzzle's steps: `Steps`, which read as a list of dicts, or in an Arrow column JSON text.

    `order` gives instead an array (N, n*n) of which placement fills each cell, from 1, with 0 for a clue.
    """
    if order:
        return _run(_ORDER, boards, return_status, threads, size, box, symbols, max_guesses, "numpy")
    call = Call.of(size, box, symbols, max_guesses, threads)
    given = call.container(boards)
    steps, *statuses = call.columns(_EXPLAIN, given, None, return_status)
    if given.kind != "arrow":
        steps = [text and Steps(text) for text in steps]
    if given.kind != "numpy":
        steps = given.column(steps)
    elif given.single:
        steps = steps[0]
    return (steps, given.column(statuses[0])) if return_status else steps
