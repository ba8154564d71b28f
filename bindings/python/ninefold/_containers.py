"""Takes boards in whatever the caller holds them, and gives results back in the same.

No library is imported until the caller has shown, by passing one of its objects, that it is loaded.
"""

import math
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from ._native import Reading
from ._shapes import Shape


def is_a(value: Any, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_null(value: Any) -> bool:
    """Whether this is what some library puts in place of a missing board."""
    if isinstance(value, float) or is_a(value, "numpy", "floating"):
        return math.isnan(value)
    if is_a(value, "numpy.ma", "MaskedArray"):
        return bool(value.mask.all())
    return value is None or any(value is getattr(sys.modules.get("pandas"), na, None) for na in ("NA", "NaT"))


def _filled(array: Any, length: int) -> Any:
    """A masked array's cells, with its board's own blank for a masked one: -1 may not stand beside 0."""
    cells = array.filled(0)
    if cells.dtype.kind not in "if" or cells.min(initial=0) >= 0:
        return cells
    boards = cells.reshape(-1, length).copy()
    masked = sys.modules["numpy"].ma.getmaskarray(array).reshape(-1, length)
    boards[masked & (boards == -1).any(axis=1, keepdims=True)] = -1
    return boards.reshape(cells.shape)


def plain(boards: Iterable[Any]) -> list[Any]:
    """Python objects, with None for every null and a blank for every masked cell."""

    def one(board: Any) -> Any:
        if is_null(board):
            return None
        return _filled(board, board.size) if is_a(board, "numpy.ma", "MaskedArray") else board

    return [board if type(board) is str else one(board) for board in boards]


class Container:
    """A list of strings; the other containers override what differs."""

    kind = "list"
    # The cells in a board's row, where the container itself tells.
    side: int | None = None
    # How to read the boards, where they tell all of that.
    reading: Reading | None = None
    # Whether it is one board alone.
    single = False

    def __init__(self, native: Any) -> None:
        self.native = native

    def column(self, values: Any, copies: int = 1) -> Any:
        """Wraps one column of results, of which there are `copies` for each board."""
        return values

    def boards(self, values: Any, copies: int = 1) -> Any:
        """Wraps a column of results that are boards."""
        return self.column(values, copies)

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return self.column([None if one[0] is None else row(*one) for one in zip(*columns, strict=True)])


class Text(Container):
    single = True

    def column(self, values: Any, copies: int = 1) -> Any:
        return values[0] if copies == 1 else values


class Digits(Container):
    """A NumPy array, which crosses over as the bytes of little-endian integers."""

    kind = "numpy"

    def __init__(self, array: Any, shape: Shape) -> None:
        self.numpy = sys.modules["numpy"]
        self.side, self.single, self.shape = shape.side, shape.single, shape.result
        self.dtype = array.dtype
        packed = self.numpy.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        rows = packed.reshape(-1, shape.length).view("u1")
        super().__init__((rows, array.itemsize, shape.side, array.dtype.kind == "i", None))

    def array(self, values: Any) -> Any:
        """A row for each result, with zeros or an empty string where there is none."""
        if isinstance(values, list):
            return self.numpy.array([value or "" for value in values], dtype=str)
        numbers, _present = values
        if numbers.dtype != "u1":
            return numbers
        boards = numbers.view(self.dtype.newbyteorder("<")).reshape(-1, *self.shape)
        return boards.astype(self.dtype, copy=False)

    def column(self, values: Any, copies: int = 1) -> Any:
        array = self.array(values)
        return array[0] if self.single and copies == 1 else array

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return self.numpy.rec.fromarrays([self.column(values) for values in columns], names=row._fields)


class MaskedDigits(Digits):
    """A masked cell is a blank, and a wholly masked board a null. Results are masked where there is none."""

    def __init__(self, array: Any, shape: Shape) -> None:
        super().__init__(_filled(array, shape.length), shape)
        nulls = self.numpy.ma.getmaskarray(array).reshape(-1, shape.length).all(axis=1)
        self.native = (*self.native[:-1], nulls)

    def array(self, values: Any) -> Any:
        array = self.numpy.ma.array(super().array(values), mask=False)
        array[array.data == "" if isinstance(values, list) else ~values[1]] = self.numpy.ma.masked
        return array

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        mrecords = import_module("numpy.ma.mrecords")
        records = mrecords.fromarrays([self.array(values) for values in columns], names=row._fields)
        return records.reshape(()) if self.single else records


class Arrow(Container):
    """Anything with the Arrow C interface. Results have it too."""

    kind = "arrow"

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return dict(zip(row._fields, map(self.column, columns), strict=True))


class PyArrow(Arrow):
    def column(self, values: Any, copies: int = 1) -> Any:
        pyarrow = sys.modules["pyarrow"]
        array = pyarrow.array(values)
        return pyarrow.chunked_array([array]) if isinstance(self.native, pyarrow.ChunkedArray) else array

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return sys.modules["pyarrow"].table(super().ratings(columns, row))


class Polars(Arrow):
    def __init__(self, series: Any) -> None:
        polars = sys.modules["polars"]
        leaf = series.dtype
        while hasattr(leaf, "inner"):
            leaf = leaf.inner
        # Polars exports these two types in forms that Arrow's Rust library does not read as nulls.
        if leaf in (polars.Null, polars.Object) and series.null_count() == len(series):
            series = polars.Series(series.name, dtype=polars.String).clear(len(series))
        super().__init__(series)

    def column(self, values: Any, copies: int = 1) -> Any:
        return sys.modules["polars"].Series(values).alias(self.native.name)

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return sys.modules["polars"].DataFrame(super().ratings(columns, row))


class Pandas(Arrow):
    def __init__(self, series: Any) -> None:
        import pyarrow

        self.pyarrow, self.pandas, self.series = pyarrow, sys.modules["pandas"], series
        boards = plain(series.to_numpy()) if series.dtype == object else series
        super().__init__(pyarrow.array(boards, from_pandas=True))

    def typed(self, array: Any) -> Any:
        """An Arrow array in a type that pandas can save to Parquet and read back."""
        if isinstance(self.series.dtype, self.pandas.StringDtype) and "string" in str(array.type):
            return self.series.dtype.__from_arrow__(array)
        # pandas saves the name of an ArrowDtype, and cannot parse that of a list.
        if self.pyarrow.types.is_nested(array.type):
            return array.to_numpy(zero_copy_only=False)
        return self.pandas.arrays.ArrowExtensionArray(array)

    def column(self, values: Any, copies: int = 1) -> Any:
        typed = self.typed(self.pyarrow.array(values))
        index = self.series.index if copies == 1 else self.series.index.repeat(copies)
        return self.pandas.Series(typed, index=index, name=self.series.name, copy=False)

    def ratings(self, columns: Sequence[Any], row: Any) -> Any:
        return self.pandas.DataFrame(super().ratings(columns, row))
