"""Solve, rate, generate and dedupe partitioned Parquet datasets on a Dask cluster.

`client` is a `distributed.Client` or a scheduler's address. By default a cluster of local processes is
started on loopback for the call. Every worker needs ninefold, and access to both paths. Each function gives
the rows that one process would, in the same order.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

import dask
import dask.dataframe as dd
import fsspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client, LocalCluster

import ninefold

from ._calls import Box, Call, Guesses
from ._containers import Container
from ._native import SAMPLE_ROWS, Job, fresh_name
from ._partitions import Partition, partitions_of
from ._ratings import rating_with

__all__ = ["dedupe", "generate", "rate", "solve"]

# A row's place in the dataset is its partition's number times this, plus its place in the partition.
_PARTITION = 1 << 40
# The start of a staging folder's name. Readers of datasets skip names that start with an underscore.
_STAGING = "_unfinished-"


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


def _write_part(filesystem: Any, path: str, make: Callable[..., Any], *arguments: Any) -> None:
    """A task that runs again writes the same file, so a lost worker neither loses nor doubles rows."""
    table = make(*arguments)
    with filesystem.open(path, "wb") as file:
        pq.write_table(table, file)


def _names(filesystem: Any, folder: str) -> list[str]:
    # The listing may be cached, and would then lack what the workers wrote.
    filesystem.invalidate_cache(folder)
    return [PurePosixPath(path).name for path in filesystem.ls(folder, detail=False)]


@contextmanager
def _staged(filesystem: Any, path: str) -> Iterator[str]:
    """A folder for one run's files, which move to `path` only if the run ends well.

    Part of a dataset would pass for the whole. Deleting it after a failure would come too soon, since Dask
    cannot stop the tasks that are running.
    """
    staging = f"{path}/{_STAGING}{uuid4().hex}"
    filesystem.makedirs(staging, exist_ok=True)
    moved = []
    try:
        yield staging
        for name in _names(filesystem, staging):
            filesystem.mv(f"{staging}/{name}", f"{path}/{name}")
            moved.append(name)
    except BaseException:
        for name in moved:
            filesystem.rm(f"{path}/{name}")
        raise
    finally:
        # A late task may be adding a file; and in an object store, an empty folder is already gone.
        with suppress(OSError):
            filesystem.rm(staging, recursive=True)


def _write(target: Any, client: Any, make: Callable[..., Any], *arguments: Iterable[Any]) -> None:
    """Writes a file for each table of `map(make, *arguments)`, which the workers compute."""
    filesystem, path = fsspec.core.url_to_fs(target)
    if filesystem.exists(path) and not all(name.startswith(_STAGING) for name in _names(filesystem, path)):
        raise FileExistsError(f"{target} is not empty, and its files would be mixed with the new ones")
    with _staged(filesystem, path) as folder, _connected(client) as connected, connected.as_current():
        tasks = [
            dask.delayed(_write_part)(filesystem, f"{folder}/part.{number}.parquet", make, *own)
            for number, own in enumerate(zip(*arguments, strict=True))
        ]
        dask.compute(tasks, scheduler=connected)


def _read(source: Any, column: str) -> list[Partition]:
    partitions = partitions_of(source)
    schema = partitions[0].schema
    if column not in schema.names:
        raise ValueError(f"no column {column!r}; pass column= one of {schema.names}")
    return partitions


def _settled(call: Call, partitions: list[Partition], column: str) -> Call:
    """The call with the size and symbols of the dataset's first boards, so that no partition guesses."""
    sample, rows = [], 0
    for batch in (batch for partition in partitions for batch in partition.batches(column)):
        if present := len(batch) - batch.null_count:
            sample.append(batch)
            rows += present
        if rows >= SAMPLE_ROWS:
            break
    boards = pa.chunked_array(sample, partitions[0].schema.field(column).type)
    return call._replace(reading=call.reading.settled_by(boards))


def _extended(
    partition: Partition, column: str, make_job: Callable[[], Job], names: Iterable[str], call: Call
) -> Any:
    """The partition's rows, with a job's results and their status added."""
    table = partition.read()
    given = call.container(table[column])
    results = map(given.column, call.columns(make_job(), given, None, True))
    for name, values in zip((*names, "status"), results, strict=True):
        table = table.append_column(fresh_name(name, table.column_names), values)
    return table


def _solving(unique: bool) -> Job:
    return Job.solve(unique)


def _rating(se: bool, effort: bool) -> Job:
    return Job.rate(se, effort)


def solve(
    source: Any,
    target: Any,
    *,
    column: str = "puzzle",
    unique: bool = False,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    client: Any = None,
) -> None:
    """Write `source`'s rows to `target` with a `solution` and a `status` added."""
    partitions = _read(source, column)
    call = _settled(Call.of(size, box, symbols, max_guesses, 1), partitions, column)
    make = partial(
        _extended, column=column, make_job=partial(_solving, unique), names=["solution"], call=call
    )
    _write(target, client, make, partitions)


def rate(
    source: Any,
    target: Any,
    *,
    column: str = "puzzle",
    se: bool = False,
    effort: bool = False,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    client: Any = None,
) -> None:
    """Write `source`'s rows to `target` with the columns of `ninefold.rate` and a `status` added."""
    partitions = _read(source, column)
    call = _settled(Call.of(size, box, symbols, "auto", 1), partitions, column)
    names = rating_with(se, effort)._fields
    make = partial(_extended, column=column, make_job=partial(_rating, se, effort), names=names, call=call)
    _write(target, client, make, partitions)


def _generated(start: int, n: int, recipe: dict[str, Any]) -> Any:
    made = ninefold.generate(n, start=start, output="arrow", threads=1, **recipe)
    return pa.table({"puzzle": made[0], "solution": made[1]} if isinstance(made, tuple) else {"puzzle": made})


def generate(
    n: int, target: Any, *, seed: int, partition_rows: int = 500_000, client: Any = None, **recipe: Any
) -> None:
    """Write the first `n` puzzles of the seed's series. `recipe` is as for `ninefold.generate`."""
    if n < 0 or partition_rows < 1:
        raise ValueError("n must be at least 0, and partition_rows at least 1")
    make = partial(_generated, recipe={**recipe, "seed": seed})
    make(0, 0)  # A bad recipe is refused before a cluster starts.
    starts = range(0, max(n, 1), partition_rows)
    _write(target, client, make, starts, [min(partition_rows, n - start) for start in starts])


def _forms(partition: Partition, first: int, column: str, call: Call) -> Any:
    """Each board's canonical form, as text whatever the column's type, and its place."""
    forms, _ = call.columns(Job.canon(False), Container(partition.boards(column)), None, True)
    places = np.arange(first, first + len(forms), dtype="int64")
    return pd.DataFrame({"form": pd.array(forms, "string[pyarrow]"), "place": places}).dropna()


def _later_copies(forms: Any) -> Any:
    ordered = forms.sort_values("place")
    return ordered.loc[ordered["form"].duplicated(), ["place"]]


def _copies(partitions: list[Partition], column: str, call: Call) -> Iterator[Any]:
    """For each partition, a frame with each `row` of it that repeats an earlier board.

    It is a generator so that Dask chooses how to shuffle only when the client is connected.
    """
    bounds = [number * _PARTITION for number in range(len(partitions) + 1)]
    meta = pd.DataFrame({"form": pd.array([], "string[pyarrow]"), "place": np.empty(0, "int64")})
    forms = dd.from_map(partial(_forms, column=column, call=call), partitions, bounds[:-1], meta=meta)
    copies = forms.shuffle(on="form").map_partitions(_later_copies, meta=meta[["place"]])
    yield from (
        copies.assign(row=copies["place"] % _PARTITION).set_index("place", divisions=bounds).to_delayed()
    )


def _filtered(column: Any, keep: Any) -> Any:
    try:
        return column.filter(keep)
    except pa.ArrowNotImplementedError:
        # pyarrow cannot filter string views, so each run of kept rows is sliced out.
        runs = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
        chunks = [chunk for start, stop in runs for chunk in column[start:stop].chunks]
        return pa.chunked_array(chunks, column.type)


def _without(partition: Partition, copies: Any) -> Any:
    table = partition.read()
    keep = np.ones(len(table), bool)
    keep[copies["row"].to_numpy()] = False
    return pa.table([_filtered(column, keep) for column in table.columns], schema=table.schema)


def dedupe(
    source: Any,
    target: Any,
    *,
    column: str = "puzzle",
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    client: Any = None,
) -> None:
    """Write the first row of each isomorphism class, and any row that holds no board."""
    partitions = _read(source, column)
    call = _settled(Call.of(size, box, symbols, "auto", 1), partitions, column)
    _write(target, client, _without, partitions, _copies(partitions, column, call))
