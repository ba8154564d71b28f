"""A real cluster: a scheduler and separate worker processes, on loopback."""

import os
import signal

import ninefold
import ninefold.dask
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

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


def test_the_default_is_a_local_cluster_and_old_results_are_not_mixed_in(source, tmp_path):
    ninefold.dask.generate(10, tmp_path / "out", seed=1)
    with pytest.raises(FileExistsError):
        ninefold.dask.solve(source, tmp_path / "out")
    with pytest.raises(ValueError, match="no column 'quiz'"):
        ninefold.dask.solve(source, tmp_path / "other", column="quiz")
    assert read(tmp_path / "out")["puzzle"].to_pylist() == PUZZLES[:10]
