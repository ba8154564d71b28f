"""What ninefold writes, pandas and pyarrow read, and the reverse."""

import datetime
import decimal
import json
import random
import subprocess
import sys

import ninefold
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PUZZLES, SOLUTIONS = ninefold.generate(300, seed=2, with_solution=True)
QUIZZES = [puzzle.replace(".", "0") for puzzle in PUZZLES]
FRAME = pd.DataFrame({"note": [f'a,"{i}"\né' for i in range(300)], "quizzes": QUIZZES})
WRITERS = {
    "csv": lambda path: FRAME.to_csv(path, index=False),
    "csv.gz": lambda path: FRAME.to_csv(path, index=False, sep=";", quoting=1),
    "tsv": lambda path: FRAME.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": lambda path: FRAME.to_parquet(path, row_group_size=70),
}
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str),
    "tsv.gz": lambda path: pd.read_csv(path, dtype=str, sep="\t"),
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
    "jsonl.zst": lambda path: pd.read_json(pa.input_stream(path), lines=True, dtype=False),
    "parquet": pd.read_parquet,
}


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "ninefold", *map(str, arguments)], capture_output=True, text=True
    )


@pytest.mark.parametrize("written", WRITERS)
@pytest.mark.parametrize("read", READERS)
def test_every_format_goes_to_every_other(tmp_path, written, read):
    WRITERS[written](tmp_path / f"in.{written}")
    assert command(tmp_path / f"in.{written}", "-o", tmp_path / f"out.{read}").returncode == 0
    expected = FRAME.assign(solution=SOLUTIONS, status="solved")
    assert READERS[read](tmp_path / f"out.{read}").to_dict("list") == expected.to_dict("list")


CELLS = [[int(cell) for cell in quiz] for quiz in QUIZZES]


@pytest.mark.parametrize(
    "boards",
    [
        pa.array(QUIZZES).dictionary_encode(),
        pa.array(QUIZZES, pa.binary(81)),
        pa.array(CELLS, pa.list_(pa.uint8(), 81)),
        pa.array(CELLS, pa.large_list(pa.float32())),
        pa.array([[cells[row : row + 9] for row in range(0, 81, 9)] for cells in CELLS]),
        pa.array([[quiz[row : row + 9] for row in range(0, 81, 9)] for quiz in QUIZZES]),
    ],
    ids=lambda boards: str(boards.type),
)
@pytest.mark.parametrize("compression", ["zstd", "brotli"])
def test_parquet_keeps_every_type(tmp_path, boards, compression):
    moment = datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.timezone.utc)
    others = {
        "when": pa.scalar(moment, pa.timestamp("us", "Europe/Paris")),
        "price": decimal.Decimal("1.50"),
        "tags": {"a": [1]},
        "n": None,
    }
    table = pa.table({"q": boards, **{name: [value] * 300 for name, value in others.items()}})
    pq.write_table(table, tmp_path / "in", compression=compression)
    assert command(tmp_path / "in", "-o", tmp_path / "out.parquet").returncode == 0
    result = pq.read_table(tmp_path / "out.parquet")
    assert result["solution"].to_pylist() == SOLUTIONS
    assert result.select(table.column_names).equals(pq.read_table(tmp_path / "in"))
    row = json.loads(command(tmp_path / "in", "--to", "jsonl").stdout.splitlines()[0])
    assert (row["when"], row["tags"], row["solution"]) == ("2027-01-02T03:00:00Z", {"a": [1]}, SOLUTIONS[0])


def test_json_types_reach_parquet(tmp_path):
    rows = [{"q": CELLS[i], "n": i, "x": i / 2, "ok": True, "meta": {"k": "v"}} for i in range(3)]
    (tmp_path / "in").write_text("\n".join(map(json.dumps, rows)))
    assert command("count", tmp_path / "in", "-o", tmp_path / "out.parquet").returncode == 0
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [
        {**row, "count": 1, "status": "ok"} for row in rows
    ]


def test_a_bad_parquet_row_is_numbered_and_damage_never_crashes(tmp_path):
    pq.write_table(pa.table({"q": [*QUIZZES * 20, None]}), tmp_path / "in", write_page_checksum=True)
    assert "in:6001: no board" in command(tmp_path / "in").stderr
    whole, rng = (tmp_path / "in").read_bytes(), random.Random(1)
    for _ in range(30):
        damaged = bytearray(whole)
        damaged[rng.choice([rng.randrange(4, len(whole)), -rng.randrange(1, 600)])] ^= 1 << rng.randrange(8)
        (tmp_path / "bad").write_bytes(damaged)
        run = command(tmp_path / "bad")
        assert run.returncode in (1, 2) and "panicked" not in run.stderr, run.stderr
        assert set(run.stdout.split()) <= {*SOLUTIONS, "invalid"}
