"""A real cluster: a scheduler and separate worker processes, on loopback."""

import datetime
import decimal
import os
import signal
import time
import uuid

import dask.dataframe as dd
import ninefold
import ninefold.dask
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, Event, LocalCluster, WorkerPlugin

PUZZLES = ninefold.generate(3000, seed=1)
BOARDS = [*PUZZLES, None, "not a board", *ninefold.shuffle(PUZZLES[::-1], copies=3, seed=1), None]


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def source(tmp_path):
    table = pa.table(
        {"id": pa.array(range(len(BOARDS)), pa.int32()), "puzzle": BOARDS, "status": ["kept"] * len(BOARDS)}
    )
    (tmp_path / "source").mkdir()
    for number, start in enumerate(range(0, len(table), 1000)):
        pq.write_table(table.slice(start, 1000), tmp_path / f"source/part.{number}.parquet")
    return str(tmp_path / "source")


def read(folder):
    parts = sorted(folder.iterdir(), key=lambda part: int(part.name.split(".")[1]))
    return pa.concat_tables(map(pq.read_table, parts))


class DieOnce(WorkerPlugin):
    """Kills the first worker to start its third task, with whatever results it holds."""

    def __init__(self, marker):
        self.marker, self.tasks = marker, 0

    def transition(self, key, start, finish, **_):
        self.tasks += finish == "executing"
        if self.tasks == 3 and not os.path.exists(self.marker):
            open(self.marker, "x").close()
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(params=["healthy", "a worker is killed"])
def cluster(request, client, tmp_path):
    client.wait_for_workers(2, timeout=60)
    if request.param == "healthy":
        yield client
        return
    client.register_plugin(DieOnce(str(tmp_path / "killed")), name="die")
    yield client
    client.wait_for_workers(2, timeout=60)
    client.unregister_worker_plugin("die")
    assert (tmp_path / "killed").exists()


def test_solve_gives_the_rows_of_one_process(cluster, source, tmp_path):
    ninefold.dask.solve(source, tmp_path / "out", client=cluster)
    table, (solutions, statuses) = read(tmp_path / "out"), ninefold.solve(BOARDS, return_status=True)
    assert table.schema.field("id").type == pa.int32()
    assert table.to_pydict() == {
        "id": list(range(len(BOARDS))),
        "puzzle": BOARDS,
        "status": ["kept"] * len(BOARDS),
        "solution": solutions,
        "ninefold_status": statuses,
    }


def test_generate_does_not_depend_on_the_partitions(cluster, tmp_path):
    ninefold.dask.generate(
        3000,
        tmp_path / "out",
        seed=1,
        partition_rows=177,
        with_solution=True,
        client=cluster.scheduler.address,
    )
    assert read(tmp_path / "out").to_pydict() == {"puzzle": PUZZLES, "solution": ninefold.solve(PUZZLES)}


def test_dedupe_keeps_first_rows_in_order(cluster, source, tmp_path):
    ninefold.dask.dedupe(source, tmp_path / "out", client=cluster)
    table = read(tmp_path / "out")
    assert table.column_names == ["id", "puzzle", "status"]
    assert table["id"].to_pylist() == [*range(3002), len(BOARDS) - 1]


# Rows 2 and 4 repeat earlier boards, so `dedupe` keeps these rows.
FEW, KEPT = [*PUZZLES[:2], ninefold.shuffle(PUZZLES[0], seed=1), None, PUZZLES[1], PUZZLES[2]], [0, 1, 3, 5]
SOLVED = ninefold.solve(FEW)


@pytest.fixture(params=["solve", "dedupe"])
def run(request, client, tmp_path):
    """Runs a function from the folder `in` to `out`. Gives the rows of FEW that should be there."""
    (tmp_path / "in").mkdir()

    def run(source=tmp_path / "in"):
        getattr(ninefold.dask, request.param)(source, tmp_path / "out", client=client)
        return KEPT if request.param == "dedupe" else list(range(len(FEW)))

    return run


def write_halves(table, folder, **options):
    for number, half in enumerate([table[:3], table[3:]]):
        pq.write_table(half, folder / f"part.{number}.parquet", **options)


INDEXES = {
    "unnamed": pd.Index([9, 7, 7, 5, 3, 1]),
    "named": pd.Index(list("fedcba"), name="key"),
    "named like a column": pd.Index(list("fedcba"), name="puzzle"),
    "named like an added column": pd.Index(list("fedcba"), name="status"),
    "range": pd.RangeIndex(6),
    "stepped range": pd.RangeIndex(50, 20, -5),
    "named range": pd.RangeIndex(6, name="row"),
    "times": pd.DatetimeIndex([f"2027-01-0{day}" for day in "913572"], tz="Europe/Paris"),
    "periods": pd.period_range("2027-01", periods=6, freq="M"),
    "intervals": pd.interval_range(0, 6),
    "categories": pd.CategoricalIndex(list("abcabc"), categories=list("cba"), ordered=True),
    "multi": pd.MultiIndex.from_product([["b", "a"], [3, 2, 1]], names=["set", "n"]),
    "partly named multi": pd.MultiIndex.from_product([["b", "a"], [3, 2, 1]], names=[None, "n"]),
}


@pytest.mark.parametrize("index", INDEXES)
def test_pandas_reads_back_its_index_and_its_types(run, tmp_path, index):
    frame = pd.DataFrame(
        {
            "puzzle": pd.Categorical(FEW),
            "level": pd.Categorical(["low", "high", None] * 2, ["low", "unused", "high"], ordered=True),
            "id": pd.array([2**63 - 1, None, 3] * 2, "Int64"),
            "score": [float("inf"), float("nan"), 0.5] * 2,
            "tags": [["a"], [], None] * 2,
            "meta": [{"a": [1]}, None, {"a": []}] * 2,
            "took": pd.to_timedelta(range(6), "ns"),
        }
    ).set_axis(INDEXES[index])
    frame.iloc[:3].to_parquet(tmp_path / "in/part.0.parquet")
    frame.iloc[3:].to_parquet(tmp_path / "in/part.1.parquet")
    rows = run()
    expected = pd.concat(pd.read_parquet(tmp_path / f"in/part.{number}.parquet") for number in (0, 1))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out")[frame.columns], expected.iloc[rows])


def test_an_index_that_only_numbers_the_rows_adds_no_column(run, tmp_path):
    pd.DataFrame({"puzzle": FEW}).to_parquet(tmp_path / "in/all.parquet")
    rows = run()
    assert set(read(tmp_path / "out").column_names) <= {"puzzle", "solution", "status"}
    assert pd.read_parquet(tmp_path / "out").index.tolist() == list(range(len(rows)))


def test_a_range_stands_in_for_a_stored_index_only_if_it_has_its_name(run, tmp_path):
    frame = pd.DataFrame({"puzzle": FEW, "key": [9, 7, 8, 30, 40, 50]})
    frame.iloc[:3].set_index("key").to_parquet(tmp_path / "in/part.0.parquet")
    frame.iloc[3:5].to_parquet(tmp_path / "in/part.1.parquet")
    frame[["puzzle"]].iloc[5:].set_axis(pd.RangeIndex(50, 51, name="key")).to_parquet(
        tmp_path / "in/part.2.pq"
    )
    rows = run()
    assert pd.read_parquet(tmp_path / "out").index.tolist() == frame["key"][rows].tolist()


def test_dask_reads_back_what_it_wrote_and_unfinished_files_are_skipped(run, tmp_path):
    frame = dd.from_pandas(pd.DataFrame({"puzzle": FEW}, index=range(10, 16)), npartitions=2)
    frame.to_parquet(tmp_path / "in", write_metadata_file=True)
    frame.to_parquet(tmp_path / "in/_temporary")
    rows = run()
    assert dd.read_parquet(tmp_path / "out").compute().index.tolist() == [10 + row for row in rows]


def test_a_large_file_is_cut_between_row_groups(run, tmp_path, monkeypatch):
    monkeypatch.setattr("ninefold._partitions.PARTITION_BYTES", 1)
    pd.DataFrame({"puzzle": FEW}, index=range(10, 16)).to_parquet(tmp_path / "in/all", row_group_size=2)
    rows = run(tmp_path / "in/all")
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert pd.read_parquet(tmp_path / "out").index.tolist() == [10 + row for row in rows]


def as_cells(board, nested):
    cells = [int(cell) for cell in board.replace(".", "0")]
    return [cells[row : row + 9] for row in range(0, 81, 9)] if nested else cells


@pytest.mark.parametrize(
    "kind",
    [
        pa.large_string(),
        pa.string_view(),
        pa.binary(),
        pa.list_(pa.int8()),
        pa.large_list(pa.float32()),
        pa.list_(pa.uint8(), 81),
        pa.list_(pa.list_(pa.int64())),
    ],
    ids=str,
)
def test_boards_and_other_columns_of_any_type_pass_through(run, tmp_path, kind):
    def column(boards):
        if pa.types.is_nested(kind):
            boards = [board and as_cells(board, str(kind).count("list") == 2) for board in boards]
        return pa.array(boards, kind)

    others = {
        "id": pa.array([2**64 - 1, None, 0] * 2, pa.uint64()),
        "price": [decimal.Decimal("1.50"), None, decimal.Decimal(3)] * 2,
        "map": pa.array([[("a", 1)], [], None] * 2, pa.map_(pa.string(), pa.int8())),
        "nested": [[{"a": [n]}] for n in range(6)],
        "uuid": pa.array([uuid.UUID(int=n).bytes for n in range(6)], pa.uuid()),
        "views": pa.array([[str(n)] for n in range(6)], pa.list_(pa.string_view())),
        "day": [datetime.date(9999, 12, 31)] * 6,
        "nothing": [None] * 6,
    }
    write_halves(pa.table({"puzzle": column(FEW), **others}), tmp_path / "in")
    rows = run()
    given, table = read(tmp_path / "in"), read(tmp_path / "out")
    assert table.select(given.column_names).equals(pa.concat_tables(given[row : row + 1] for row in rows))
    if rows != KEPT:
        assert table["solution"].to_pylist() == column(SOLVED).to_pylist()
        back = pd.read_parquet(tmp_path / "out", columns=["solution"])
        assert ninefold.verify(FEW, back["solution"]).count("correct") == 5


def test_pandas_reads_back_lists_that_it_saved_as_an_arrow_dtype(run, tmp_path):
    cells = [board and as_cells(board, False) for board in FEW]
    pd.Series(cells, dtype=pd.ArrowDtype(pa.list_(pa.int8()))).to_frame("puzzle").to_parquet(
        tmp_path / "in/a.pq"
    )
    rows = run()
    assert pa.array(pd.read_parquet(tmp_path / "out")["puzzle"]).to_pylist() == [cells[row] for row in rows]


def test_an_id_is_never_rounded_to_fit_another_files_floats(run, tmp_path):
    for number, key in enumerate([2**62 + 1, 0.5]):
        pq.write_table(
            pa.table({"puzzle": [FEW[number]], "id": [key]}), tmp_path / f"in/part.{number}.parquet"
        )
    with pytest.raises(ValueError, match=str(2**62 + 1)):
        run()


def test_polars_reads_back_its_types_from_partitioned_folders(run, tmp_path):
    level = pl.Series(["low", "high"] * 3, dtype=pl.Enum(["low", "unused", "high"]))
    tag = pl.Series(list("abcabc"), dtype=pl.Categorical)
    frame = pl.DataFrame({"half": [0, 0, 0, 1, 1, 1], "puzzle": FEW, "level": level, "tag": tag})
    frame.write_parquet(tmp_path / "in", partition_by="half")
    rows = run()
    back = pl.read_parquet(tmp_path / "out").select(frame.columns)
    assert (back.schema, back.rows()) == (frame.schema, frame[rows].rows())


def test_folder_names_become_a_column(run, tmp_path):
    pd.DataFrame({"puzzle": FEW, "split": list("aaabbb")}).to_parquet(
        tmp_path / "in", partition_cols=["split"]
    )
    rows = run()
    assert pd.read_parquet(tmp_path / "out")["split"].tolist() == ["aaabbb"[row] for row in rows]


def test_files_that_are_empty_or_all_null_take_the_others_types(run, tmp_path):
    for number, boards in enumerate([[], FEW[:3], FEW[3:4], FEW[4:]]):
        pq.write_table(pa.table({"puzzle": boards}), tmp_path / f"in/part.{number * 5}.parquet")
    rows = run(f"{tmp_path}/in/*.parquet")
    assert read(tmp_path / "out")["puzzle"].to_pylist() == [FEW[row] for row in rows]


def test_a_late_int96_time_keeps_its_year(run, tmp_path):
    table = pa.table({"puzzle": FEW, "until": [datetime.datetime(9999, 12, 31)] * 6})
    write_halves(table, tmp_path / "in", use_deprecated_int96_timestamps=True, store_schema=False)
    rows = run()
    assert read(tmp_path / "out")["until"].to_pylist() == [datetime.datetime(9999, 12, 31)] * len(rows)


def test_a_column_that_cannot_hold_boards_leaves_no_files(run, tmp_path):
    write_halves(pa.table({"puzzle": range(6)}), tmp_path / "in")
    with pytest.raises(TypeError, match="Int64"):
        run()
    assert not (tmp_path / "out").exists()


def test_the_default_is_a_local_cluster_and_old_results_are_not_mixed_in(source, tmp_path):
    ninefold.dask.generate(10, tmp_path / "out", seed=1)
    with pytest.raises(FileExistsError):
        ninefold.dask.solve(source, tmp_path / "out")
    with pytest.raises(ValueError, match="no column 'quiz'"):
        ninefold.dask.solve(source, tmp_path / "other", column="quiz")
    assert read(tmp_path / "out")["puzzle"].to_pylist() == PUZZLES[:10]


@pytest.mark.parametrize(
    ("first", "later", "statuses"),
    [
        # Alone, the later boards would be 6x6, and in figures.
        ("...C..DAAD..C...", ["1" + "." * 35, "." * 16], ["invalid", "solved"]),
        ("123456789" * 81, ["." * 81, "123456789" * 81], ["solved", "solved"]),
    ],
)
def test_every_partition_has_the_first_boards_notation(client, tmp_path, first, later, statuses):
    parts = [[None], [first] * 150, [None] + [first] * 50, later[:1], later[1:]]
    (tmp_path / "in").mkdir()
    for number, part in enumerate(parts):
        pq.write_table(pa.table({"puzzle": part}), tmp_path / f"in/part.{number}.parquet")
    ninefold.dask.solve(str(tmp_path / "in"), str(tmp_path / "out"), client=client)
    table = read(tmp_path / "out")
    assert table["status"].to_pylist()[-2:] == statuses
    assert table["solution"].equals(ninefold.solve(table["puzzle"], return_status=True)[0])


def test_a_run_that_fails_in_one_partition_leaves_no_files(client, tmp_path):
    (tmp_path / "in").mkdir()
    for number, board in enumerate([[0] * 81, [-1] + [0] * 80]):
        pq.write_table(pa.table({"puzzle": [board]}), tmp_path / f"in/part.{number}.parquet")
    with pytest.raises(ninefold.BoardError, match="both -1 and 0"):
        ninefold.dask.solve(str(tmp_path / "in"), str(tmp_path / "out"), client=client)
    assert list((tmp_path / "out").glob("part.*")) == []
    ninefold.dask.solve(str(tmp_path / "in/part.0.parquet"), str(tmp_path / "out"), client=client)
    assert len(pq.read_table(tmp_path / "out")) == 1


def test_a_partition_that_outlasts_a_failed_run_leaves_no_file(client, tmp_path):
    def make(number):
        if number == 1:
            Event("started").wait(60)
            raise ValueError("a bad partition")
        Event("started").set()
        Event("failed").wait(60)
        return pa.table({"puzzle": FEW})

    # A task goes to a worker that is free, so both run at once.
    client.wait_for_workers(2, timeout=60)
    with pytest.raises(ValueError, match="a bad partition"):
        ninefold.dask._write(tmp_path, client, make, range(2))
    Event("failed", client).set()
    while any(client.run(lambda dask_worker: bool(dask_worker.active_threads)).values()):
        time.sleep(0.01)
    assert list(tmp_path.iterdir()) == []


def test_no_part_shows_before_all_are_written(client, tmp_path):
    def make(_):
        return pa.table({"seen": [len(list(tmp_path.glob("part.*")))]})

    ninefold.dask._write(tmp_path, client, make, range(6))
    assert read(tmp_path)["seen"].to_pylist() == [0] * 6
