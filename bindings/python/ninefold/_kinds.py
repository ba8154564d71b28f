"""Finds the container for what a caller passes, or for the `output` that it asks for."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Literal

from ._containers import (
    Arrow,
    Container,
    Digits,
    MaskedDigits,
    Pandas,
    Polars,
    PyArrow,
    Text,
    is_a,
    is_null,
    plain,
)
from ._native import Board, Reading
from ._shapes import shape_of

Output = Literal["list", "numpy", "arrow"]


class Converted(Container):
    """Another container's boards, whose results go to a list, a plain array or a pyarrow array."""

    def __init__(self, given: Container, output: Output) -> None:
        kinds = {"list": "list", "numpy": "bytes", "arrow": "strings"}
        if output not in kinds:
            raise ValueError(f"output must be list, numpy or arrow, not {output!r}")
        self.native, self.side, self.reading = given.native, given.side, given.reading
        self.kind = kinds[output]

    def column(self, values: Any, copies: int = 1) -> Any:
        if self.kind == "strings":
            return import_module("pyarrow").array(values)
        if self.kind == "list":
            return values
        if isinstance(values, list):
            return import_module("numpy").array([value or "" for value in values], dtype=str)
        return values[0]


class Objects(Container):
    """A NumPy array of strings or objects. Results are arrays of objects, which can hold None."""

    def __init__(self, array: Any, side: int | None) -> None:
        items = array.tolist()
        if array.dtype.kind == "S" and array.ndim == 1:
            items = [item.decode(errors="replace") for item in items]
        self.inner = listed(items, side)
        self.native, self.kind = self.inner.native, self.inner.kind
        self.side, self.reading = self.inner.side, self.inner.reading

    def objects(self, values: list[Any]) -> Any:
        return sys.modules["numpy"].fromiter(values, object, len(values))

    def column(self, values: Any, copies: int = 1) -> Any:
        return self.objects(self.inner.column(values, copies))

    def boards(self, values: Any, copies: int = 1) -> Any:
        return self.objects(self.inner.boards(values, copies))

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return self.objects(self.inner.ratings(columns, row))


class Rows(Container):
    """Lists of integers, which cross over as an array."""

    kind = "numpy"

    def __init__(self, rows: list[Any], side: int | None) -> None:
        numpy = import_module("numpy")
        arrays = {index: numpy.asarray(row) for index, row in enumerate(rows) if row is not None}
        first = next(iter(arrays.values()))
        cells = numpy.zeros((len(rows), *first.shape), "i2")
        for index, array in arrays.items():
            if array.dtype.kind not in "iu":
                raise TypeError(f"board {index}: expected integers, not {array.dtype}")
            if array.shape != first.shape:
                raise ValueError(f"board {index}: expected the shape {first.shape}, not {array.shape}")
            # So that no number wraps round into a digit.
            cells[index] = array if array.dtype == "u1" else array.astype(float).clip(-999, 999)
        self.digits = Digits(cells, shape_of(cells, side))
        self.side, self.single = self.digits.side, self.digits.single
        nulls = numpy.array([row is None for row in rows])
        self.native = self.digits.native if self.single else (*self.digits.native[:-1], nulls)

    def values(self, values: Any) -> list[Any]:
        if isinstance(values, list):
            return values
        rows = zip(self.digits.array(values).tolist(), values[1], strict=True)
        return [row if present else None for row, present in rows]

    def column(self, values: Any, copies: int = 1) -> Any:
        return self.values(values)[0] if self.single and copies == 1 else self.values(values)

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return super().ratings([self.values(values) for values in columns], row)


class Boards(Container):
    """`Board` objects, which cross over as lines and know their own size."""

    def __init__(self, boards: list[Any], single: bool) -> None:
        first = next(board for board in boards if board is not None)
        for index, board in enumerate(boards):
            if board is not None and not isinstance(board, Board):
                raise TypeError(f"board {index} is {type(board).__name__}, not a Board")
            if board is not None and board.box != first.box:
                raise ValueError(f"board {index}: expected box={first.box}, not {board.box}")
        self.box, self.single = first.box, single
        self.symbols = "123456789ABCDEFGHIJKLMNOP"[: first.size]
        self.reading = Reading(None, self.box, self.symbols)
        super().__init__([board and board.line() for board in boards])

    def column(self, values: Any, copies: int = 1) -> Any:
        return values[0] if self.single and copies == 1 else values

    def boards(self, values: Any, copies: int = 1) -> Any:
        return self.column([line and Board(line, None, self.box, self.symbols) for line in values], copies)


def listed(boards: Sequence[Any], side: int | None) -> Container:
    """The first item that is not a null tells what a list holds."""
    items = plain(boards)
    first = next((item for item in items if item is not None), "")
    if isinstance(first, Board):
        return Boards(items, single=False)
    if isinstance(first, str) or not (isinstance(first, list | tuple | int) or hasattr(first, "__array__")):
        return Container(items)
    return Rows(items, side)


def familiar(boards: Any) -> Any:
    """A tensor as an array, and a lazy column, such as Hugging Face's, as what it holds."""
    if isinstance(boards, str | bytes | bytearray | list | tuple | Mapping) or is_null(boards):
        return boards
    if is_a(boards, "numpy", "ndarray") or is_a(boards, "pandas", "Series") or is_arrow(boards):
        return boards
    if hasattr(boards, "__array__"):
        return import_module("numpy").asarray(boards)
    if hasattr(boards, "__len__") and hasattr(boards, "__getitem__"):
        whole = boards[:]
        return boards if type(whole) is type(boards) else familiar(whole)
    return boards


def is_arrow(boards: Any) -> bool:
    return hasattr(boards, "__arrow_c_array__") or hasattr(boards, "__arrow_c_stream__")


def container_of(boards: Any, side: int | None) -> Container:
    """`side` chooses between the readings of an array's shape."""
    boards = familiar(boards)
    if isinstance(boards, str):
        return Text([boards])
    if isinstance(boards, Board):
        return Boards([boards], single=True)
    if isinstance(boards, list | tuple):
        return listed(boards, side)
    if is_a(boards, "numpy", "ndarray") and boards.dtype.kind in "OSTU" and boards.ndim > 0:
        return Objects(boards, side)
    if is_a(boards, "numpy.ma", "MaskedArray") and boards.ndim > 0:
        return MaskedDigits(boards, shape_of(boards, side))
    if is_null(boards):
        return Text([None])
    if is_a(boards, "numpy", "ndarray"):
        return Digits(boards, shape_of(boards, side))
    if is_a(boards, "pandas", "Series"):
        return Pandas(boards)
    if is_a(boards, "polars", "Series"):
        return Polars(boards)
    if is_a(boards, "pyarrow", "Array") or is_a(boards, "pyarrow", "ChunkedArray"):
        return PyArrow(boards)
    if is_arrow(boards):
        return Arrow(boards)
    raise TypeError(f"expected a string, a Board, a list, an array or a column, not {type(boards).__name__}")


def take(boards: Any, rows: Any) -> Any:
    """Some rows of a `familiar` container, untouched."""
    if isinstance(boards, list | tuple):
        return [boards[row] for row in rows.tolist()]
    if is_a(boards, "numpy", "ndarray"):
        return boards[rows]
    if is_a(boards, "polars", "Series"):
        return boards.gather(rows)
    if not hasattr(boards, "take"):
        pyarrow = import_module("pyarrow")
        is_array = hasattr(boards, "__arrow_c_array__")
        boards = pyarrow.array(boards) if is_array else pyarrow.chunked_array(boards)
    return boards.take(rows)
