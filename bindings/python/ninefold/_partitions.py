"""Cuts a Parquet dataset into partitions that workers read as Arrow tables.

Rows never pass through pandas, which would change their types. Its metadata is carried along instead.
"""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

import fsspec
import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from dask.utils import natural_sort_key
from pyarrow.fs import FSSpecHandler, PyFileSystem

# A file is cut between row groups once a partition has this many bytes, uncompressed.
PARTITION_BYTES = 256 << 20
_EXTENSIONS = (".parquet", ".parq", ".pq")


class Partition:
    """Some row groups of one file, in the schema of the whole dataset."""

    def __init__(self, fragment: Any, schema: Any, labels: dict[str, range]) -> None:
        self.fragment, self.schema = fragment, schema
        # The values of an index column that this file has only as a range in its metadata.
        self.labels = labels

    def boards(self, column: str) -> Any:
        return self.fragment.to_table(self.schema, columns=[column])[column]

    def batches(self, column: str) -> Iterator[Any]:
        """The same as `boards`, a little at a time."""
        for batch in self.fragment.to_batches(self.schema, columns=[column], batch_size=4096):
            yield batch[column]

    def read(self) -> Any:
        table = self.fragment.to_table(self.schema)
        for name, labels in self.labels.items():
            at = self.schema.get_field_index(name)
            values = pa.array(np.arange(labels.start, labels.stop, labels.step), self.schema.field(at).type)
            table = table.set_column(at, self.schema.field(at), values)
        return table


def partitions_of(source: Any) -> list[Partition]:
    """The partitions of a file, a folder, a glob or a list of them, in order. There is at least one."""
    factory = _factory(source)
    from_folders = factory.inspect_schemas()[-1]
    stored = [file.physical_schema for file in factory.finish(from_folders).get_fragments()]
    # The files may differ: one whose column has only nulls does not know its type.
    schema = pa.unify_schemas(stored, promote_options="permissive")
    for field in from_folders:
        if field.name not in schema.names:
            schema = schema.append(field)
    files = list(factory.finish(schema).get_fragments())
    ranges = [_range_index(file) for file in files]
    schema = _for_pandas(schema, stored, ranges)
    return [
        partition
        for file, index in zip(files, ranges, strict=True)
        for partition in _cut(file, schema, index)
    ]


def _factory(source: Any) -> Any:
    sources = source if isinstance(source, list | tuple) else [source]
    paths = []
    for one in sources:
        filesystem, pattern = fsspec.core.url_to_fs(os.fspath(one))
        matches = [pattern] if filesystem.exists(pattern) else filesystem.glob(pattern)
        found = [path for match in matches for path in _files(filesystem, match)]
        if not found:
            raise FileNotFoundError(f"no Parquet files at {one}")
        paths += sorted(found, key=natural_sort_key)
    if not paths:
        raise ValueError("the list of sources is empty")
    # In nanoseconds, an INT96 time after the year 2262 would wrap round.
    parquet = ds.ParquetFileFormat(coerce_int96_timestamp_unit="us", arrow_extensions_enabled=True)
    options = ds.FileSystemFactoryOptions(partitioning=ds.HivePartitioning.discover())
    return ds.FileSystemDatasetFactory(PyFileSystem(FSSpecHandler(filesystem)), paths, parquet, options)


def _files(filesystem: Any, path: str) -> list[str]:
    if not filesystem.isdir(path):
        return [path]
    found = [file for file in filesystem.find(path) if file.endswith(_EXTENSIONS)]
    # Names that start so hold a writer's logs and unfinished files.
    return [file for file in found if not re.search("/[._]", file.removeprefix(path))]


def _range_index(file: Any) -> Any:
    """The name and labels of a pandas RangeIndex, unless the file has been cut since it was described."""
    match (file.physical_schema.pandas_metadata or {}).get("index_columns"):
        case [{"kind": "range", "name": name, "start": start, "stop": stop, "step": step}]:
            if len(labels := range(start, stop, step)) == file.metadata.num_rows:
                return name, labels
    return None


def _for_pandas(schema: Any, stored: list[Any], ranges: list[Any]) -> Any:
    """The schema with pandas metadata that stays true when rows are dropped and columns added."""
    described = [one.pandas_metadata for one in stored if one.pandas_metadata]
    if not described:
        return schema
    with_columns = (one for one in described if any(isinstance(level, str) for level in one["index_columns"]))
    pandas = next(with_columns, described[0])
    pandas["index_columns"] = [level for level in pandas["index_columns"] if isinstance(level, str)]
    # An unnamed range from 0 only numbers the rows. Any other is data, and needs a column.
    telling = [
        name for name, labels in filter(None, ranges) if name is not None or labels != range(len(labels))
    ]
    if telling and not pandas["index_columns"]:
        name = telling[0]
        field = name if isinstance(name, str) and name not in schema.names else "__index_level_0__"
        schema = schema.append(pa.field(field, pa.int64()))
        pandas["index_columns"] = [field]
        pandas["columns"].append(
            {
                "name": name,
                "field_name": field,
                "pandas_type": "int64",
                "numpy_type": "int64",
                "metadata": None,
            }
        )
    # pandas cannot parse the name that it saves for a nested ArrowDtype, and so could not read the file.
    for column in pandas["columns"]:
        if column["numpy_type"].endswith("[pyarrow]") and "<" in column["numpy_type"]:
            column["numpy_type"] = "object"
    # pandas would parse an added column's name as a number or a tuple, if the others' names were.
    if [level["pandas_type"] for level in pandas.get("column_indexes", [])] not in (["unicode"], ["object"]):
        pandas["column_indexes"] = []
    return schema.with_metadata({**(schema.metadata or {}), b"pandas": json.dumps(pandas)})


def _labels(file: Any, schema: Any, index: Any) -> dict[str, range]:
    """The dataset's index column, if this file has it only as a range."""
    if index is None:
        return {}
    name, labels = index
    pandas = schema.pandas_metadata
    fields = [column["field_name"] for column in pandas["columns"] if column["name"] == name]
    return {
        field: labels
        for field in pandas["index_columns"]
        if field in fields and field not in file.physical_schema.names
    }


def _cut(file: Any, schema: Any, index: Any) -> Iterator[Partition]:
    runs: list[list[Any]] = [[]]
    size = 0
    for group in file.row_groups:
        if size >= PARTITION_BYTES:
            runs.append([])
            size = 0
        runs[-1].append(group)
        size += group.total_byte_size
    labels = _labels(file, schema, index)
    start = 0
    for run in runs:
        stop = start + sum(group.num_rows for group in run)
        own = {field: values[start:stop] for field, values in labels.items()}
        yield Partition(file.subset(row_group_ids=[group.id for group in run]), schema, own)
        start = stop
