"""Solve, generate and dedupe partitioned Parquet datasets on a Dask cluster.

`client` is a `distributed.Client` or a scheduler's address. By default a cluster of local processes is
started on loopback for the call. Every worker needs ninefold, and access to both paths. Each function gives
the rows that one process would, in the same order.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dask.dataframe as dd
import fsspec
import pandas as pd
import pyarrow as pa
from distributed import Client, LocalCluster

import ninefold

__all__ = ["dedupe", "generate", "solve"]

# A row's place in the dataset is its partition's number times this, plus its place in the partition.
_PARTITION = 1 << 40


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
    if isinstance(client, Client):
        yield client
    elif client is not None:
        with Client(client, set_as_default=False) as own:
            yield own
    else:
        # Dask would otherwise serve its dashboard on every interface.
        local = LocalCluster(
            host="127.0.0.1", dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0"
        )
        with local, Client(local, set_as_default=False) as own:
            yield own


def _read(source: Any, column: str) -> Any:
    frame = dd.read_parquet(source, dtype_backend="pyarrow")
    if column not in frame.columns:
        raise ValueError(f"no column {column!r}; pass column= one of {list(frame.columns)}")
    # A named index is data like any other column.
    return frame.reset_index() if frame.index.name else frame


def _write(frame: Any, target: Any, client: Any) -> None:
    """A task that runs again writes the same file, so a lost worker neither loses nor doubles rows."""
    filesystem, path = fsspec.core.url_to_fs(target)
    if filesystem.exists(path) and filesystem.ls(path):
        raise FileExistsError(f"{target} is not empty, and its files would be mixed with the new ones")
    with _connected(client) as connected, connected.as_current():
        try:
            frame.to_parquet(
                filesystem.unstrip_protocol(path), write_index=False, compute_kwargs={"scheduler": connected}
            )
        except BaseException:
            # Part of a dataset would pass for the whole.
            for part in filesystem.glob(f"{path}/part.*.parquet"):
                filesystem.rm(part)
            raise


def _fresh_name(name: str, frame: Any) -> str:
    names = [name, f"ninefold_{name}", *(f"ninefold_{name}_{n}" for n in range(2, len(frame.columns) + 3))]
    return next(name for name in names if name not in frame.columns)


def _solve_partition(frame: Any, column: str, unique: bool) -> Any:
    solutions, statuses = ninefold.solve(frame[column], unique=unique, return_status=True, threads=1)
    return frame.assign(**{_fresh_name("solution", frame): solutions, _fresh_name("status", frame): statuses})


def solve(
    source: Any, target: Any, *, column: str = "puzzle", unique: bool = False, client: Any = None
) -> None:
    """Write `source`'s rows to `target` with a `solution` and a `status` added."""
    frame = _read(source, column)
    meta = _solve_partition(frame._meta, column, unique)
    _write(frame.map_partitions(_solve_partition, column, unique, meta=meta), target, client)


def _generate_partition(positions: tuple[int, int], recipe: dict[str, Any]) -> Any:
    start, stop = positions
    made = ninefold.generate(stop - start, start=start, output="arrow", threads=1, **recipe)
    columns = {"puzzle": made[0], "solution": made[1]} if isinstance(made, tuple) else {"puzzle": made}
    return pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)


def generate(
    n: int, target: Any, *, seed: int, partition_rows: int = 500_000, client: Any = None, **recipe: Any
) -> None:
    """Write the first `n` puzzles of the seed's series. `recipe` is as for `ninefold.generate`."""
    if n < 0 or partition_rows < 1:
        raise ValueError("n must be at least 0, and partition_rows at least 1")
    recipe["seed"] = seed
    ranges = [(start, min(n, start + partition_rows)) for start in range(0, max(n, 1), partition_rows)]
    meta = _generate_partition((0, 0), recipe)
    _write(dd.from_map(_generate_partition, ranges, args=[recipe], meta=meta), target, client)


def _mark(
    frame: Any, column: str, form: str, place: str, partition_info: dict[str, Any] | None = None
) -> Any:
    first = partition_info["number"] * _PARTITION if partition_info else 0
    places = pd.Series(range(first, first + len(frame)), index=frame.index, dtype="int64")
    forms, _ = ninefold.canon(frame[column], return_status=True, threads=1)
    if not pd.api.types.is_string_dtype(forms.dtype):
        # Lists of cells cannot be shuffled on, so their forms are compared as text.
        forms = pd.Series(
            [form and str(form) for form in pa.array(forms).to_pylist()],
            frame.index,
            pd.ArrowDtype(pa.string()),
        )
    return frame.assign(**{form: forms, place: places})


def _keep_first(frame: Any, form: str, place: str) -> Any:
    ordered = frame.sort_values(place)
    return ordered[ordered[form].isna() | ~ordered[form].duplicated()].drop(columns=form)


def dedupe(source: Any, target: Any, *, column: str = "puzzle", client: Any = None) -> None:
    """Write the first row of each isomorphism class, and any row that holds no board."""
    frame = _read(source, column)
    form, place = _fresh_name("canonical", frame), _fresh_name("place", frame)
    marked = frame.map_partitions(_mark, column, form, place, meta=_mark(frame._meta, column, form, place))
    kept = marked.shuffle(on=form).map_partitions(
        _keep_first, form, place, meta=_keep_first(marked._meta, form, place)
    )
    in_order = kept.set_index(
        place, divisions=[number * _PARTITION for number in range(frame.npartitions + 1)]
    )
    _write(in_order, target, client)
