"""What ninefold writes, NumPy reads, and the reverse."""

import io
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import pytest

COMMAND = [sys.executable, "-m", "ninefold"]


def run(*arguments: object, given: bytes = b"") -> bytes:
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=given, capture_output=True, check=True
    ).stdout


def cells(lines: bytes) -> Any:
    return np.array([[int(cell, 36) for cell in line] for line in lines.decode().replace(".", "0").split()])


@pytest.fixture(scope="module")
def lines() -> bytes:
    return run("generate", "--count", 3, "--seed", 1)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(-1, 81), (-1, 9, 9)])
@pytest.mark.parametrize("kind", ["u1", "i1", "<u2", ">i2", ">u4", "<i8", ">u8"])
def test_any_integers_are_read(lines: bytes, kind: str, shape: tuple[int, ...], order: Any) -> None:
    file = io.BytesIO()
    np.save(file, np.array(cells(lines).reshape(shape) + 1, dtype=kind, order=order))
    assert run("solve", "--offset", 1, given=file.getvalue()) == run("solve", given=lines)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_columns_pass_through(lines: bytes, save: Any, tmp_path: Path) -> None:
    puzzles = np.tile(cells(lines), (300, 1))
    ids, scores = np.arange(900), np.arange(900, dtype=">f4")
    save(tmp_path / "in.npz", id=ids, x=np.asfortranarray(puzzles), score=scores, name=["é"] * 900)
    run("canon", tmp_path / "in.npz", "-o", tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as out:
        assert out.files == ["id", "x", "score", "canonical"]
        assert (out["id"].dtype, out["x"].dtype, out["score"].dtype) == (np.int64, np.uint8, np.float64)
        assert (out["id"] == ids).all() and (out["x"] == puzzles).all() and (out["score"] == scores).all()
    run("canon", tmp_path / "in.npz", "-o", tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert (table["id"], table["score"], table["name"]) == (ids.tolist(), scores.tolist(), ["é"] * 900)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_tables_become_archives(lines: bytes, kind: str) -> None:
    table = run("count", "--to", kind, given=run("solve", "--to", kind, given=lines))
    with np.load(io.BytesIO(run("dedupe", "--to", "npz", given=table))) as out:
        assert out.files == ["puzzle", "solution", "count"]
        assert (out["solution"] == cells(run("solve", given=lines))).all()
        assert out["count"].tolist() == [1, 1, 1]
    assert (np.load(io.BytesIO(run("dedupe", "--to", "npy", given=table))) == cells(lines)).all()


@pytest.mark.parametrize("size", [4, 6, 9])
@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_numpy_reads_every_size(size: int, offset: int) -> None:
    generate = ["generate", "--count", 2, "--seed", 1, "--size", size]
    array = run(*generate, "--to", "npy", "--offset", offset)
    assert (np.load(io.BytesIO(array)) == cells(run(*generate)) + offset).all()
    assert run("dedupe", "--offset", offset, given=array) == run("dedupe", given=run(*generate))
