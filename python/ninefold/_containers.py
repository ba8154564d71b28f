"""Takes boards in whatever the caller holds them, and gives results back in the same.

No library is imported until the caller has shown, by passing one of its objects, that it is loaded.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple


class Rating(NamedTuple):
    """How hard a puzzle is."""

    grade: str
    technique: str
    clues: int
    guesses: int


class Container:
    """A list of strings; the other containers override what differs."""

    kind = "list"

    def __init__(self, native: Any) -> None:
        self.native = native

    def column(self, values: Any, copies: int = 1) -> Any:
        """Wraps one column of results, of which there are `copies` for each board."""
        return values

    def ratings(self, columns: Sequence[Any]) -> Any:
        return self.column([None if row[0] is None else Rating(*row) for row in zip(*columns, strict=True)])


class Text(Container):
    def column(self, values: Any, copies: int = 1) -> Any:
        return values[0] if copies == 1 else values


class Digits(Container):
    """A NumPy array, which crosses over as the bytes of little-endian integers."""

    kind = "numpy"

    def __init__(self, array: Any) -> None:
        self.numpy = sys.modules["numpy"]
        if array.dtype.kind not in "iu":
            raise TypeError(f"expected an array of integers, not of {array.dtype}")
        self.single = array.shape in [(81,), (9, 9)]
        self.shape = array.shape if self.single else array.shape[1:]
        if self.shape not in [(81,), (9, 9)]:
            raise ValueError(f"expected the shape (N, 81) or (N, 9, 9), not {array.shape}")
        self.dtype = array.dtype
        packed = self.numpy.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        super().__init__(packed.reshape(-1, 81).view("u1"))

    def column(self, values: Any, copies: int = 1) -> Any:
        if isinstance(values, list):
            values = self.numpy.array([value or "" for value in values], dtype=str)
        elif values.dtype == "u1":
            boards = values.view(self.dtype.newbyteorder("<")).reshape(-1, *self.shape)
            values = boards.astype(self.dtype, copy=False)
        return values[0] if self.single and copies == 1 else values

    def ratings(self, columns: Sequence[Any]) -> Any:
        return self.numpy.rec.fromarrays([self.column(values) for values in columns], names=Rating._fields)


class Arrow(Container):
    """Anything with the Arrow C interface. Results have it too."""

    kind = "arrow"

    def ratings(self, columns: Sequence[Any]) -> Any:
        return dict(zip(Rating._fields, map(self.column, columns), strict=True))


class PyArrow(Arrow):
    def column(self, values: Any, copies: int = 1) -> Any:
        pyarrow = sys.modules["pyarrow"]
        array = pyarrow.array(values)
        return pyarrow.chunked_array([array]) if isinstance(self.native, pyarrow.ChunkedArray) else array

    def ratings(self, columns: Sequence[Any]) -> Any:
        return sys.modules["pyarrow"].table(super().ratings(columns))


class Polars(Arrow):
    def column(self, values: Any, copies: int = 1) -> Any:
        return sys.modules["polars"].Series(values).alias(self.native.name)

    def ratings(self, columns: Sequence[Any]) -> Any:
        return sys.modules["polars"].DataFrame(super().ratings(columns))


class Pandas(Arrow):
    def __init__(self, series: Any) -> None:
        import pyarrow

        self.pyarrow, self.pandas, self.series = pyarrow, sys.modules["pandas"], series
        super().__init__(pyarrow.array(series, from_pandas=True))

    def column(self, values: Any, copies: int = 1) -> Any:
        array, dtype = self.pyarrow.array(values), self.series.dtype
        same = isinstance(dtype, self.pandas.StringDtype) and "string" in str(array.type)
        typed = dtype.__from_arrow__(array) if same else self.pandas.arrays.ArrowExtensionArray(array)
        index = self.series.index if copies == 1 else self.series.index.repeat(copies)
        return self.pandas.Series(typed, index=index, name=self.series.name, copy=False)

    def ratings(self, columns: Sequence[Any]) -> Any:
        return self.pandas.DataFrame(super().ratings(columns))


def container_of(boards: Any) -> Container:
    def is_a(module: str, name: str) -> bool:
        return isinstance(boards, getattr(sys.modules.get(module), name, ()))

    if isinstance(boards, str):
        return Text([boards])
    if isinstance(boards, list | tuple):
        return Container(list(boards))
    if is_a("numpy", "ndarray"):
        return Digits(boards)
    if is_a("pandas", "Series"):
        return Pandas(boards)
    if is_a("polars", "Series"):
        return Polars(boards)
    if is_a("pyarrow", "Array") or is_a("pyarrow", "ChunkedArray"):
        return PyArrow(boards)
    if hasattr(boards, "__arrow_c_array__") or hasattr(boards, "__arrow_c_stream__"):
        return Arrow(boards)
    raise TypeError(
        "expected a string, a list of strings, a NumPy integer array or an Arrow column, "
        f"not {type(boards).__name__}"
    )
