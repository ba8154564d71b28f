"""A table's other columns come back the same, or the run stops and names the column."""

import datetime
import decimal
import json
import random
import subprocess
import sys
import uuid

import duckdb
import ninefold
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_files import command

ROWS = 60
PUZZLES, SOLUTIONS = ninefold.generate(ROWS // 2, seed=3, with_solution=True)
# Each puzzle comes twice running.
TWICE = [puzzle for puzzle in PUZZLES for _ in range(2)]
MOMENT = datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.timezone.utc)

each_command = pytest.mark.parametrize(
    ("arguments", "kept"),
    [
        ("solve", list(range(ROWS))),
        ("dedupe", list(range(0, ROWS, 2))),
        ("shuffle --seed 1 --copies 3", [row // 3 for row in range(3 * ROWS)]),
    ],
    ids=["copied", "fewer", "more"],
)


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


def convert(folder, arguments, name="out.parquet"):
    run = command(*arguments.split(), folder / "in", "-o", folder / name)
    assert run.returncode == 0, run.stderr
    return folder / name


def as_text(folder, to, column, **options):
    pq.write_table(pa.table({"q": PUZZLES[: len(column)], "v": column}), folder / "in", **options)
    return command("dedupe", folder / "in", "--to", to)


@each_command
def test_pandas(tmp_path, arguments, kept):
    levels = ["easy", "unused", "medium", "hard"]
    frame = pd.DataFrame(
        {
            "q": TWICE,
            "level": pd.Categorical(cycle("hard", None, "easy", "medium", "hard"), levels, ordered=True),
            "kind": pd.Categorical(cycle("b", "b", "a"), ["c", "a", "b"]),
            "many": pd.Categorical(cycle("7", "300", "0"), [str(n) for n in range(400)], ordered=True),
            "id": pd.array(cycle(2**63 + 11, None, 1), "UInt64"),
            "x": cycle(1.5, float("inf"), -float("inf")),
            "when": pd.Series(cycle(MOMENT, None, None)).dt.tz_convert("Europe/Paris"),
            "span": pd.to_timedelta(range(ROWS), unit="s"),
            "month": pd.period_range("2020-01", periods=ROWS, freq="M"),
            "raw": cycle(b"\xff\0", b"", None),
        },
        index=pd.Index([f"r{row}" for row in range(ROWS)], name="name"),
    )
    frame.to_parquet(tmp_path / "in", row_group_size=7)
    result = pd.read_parquet(convert(tmp_path, arguments))
    pd.testing.assert_frame_equal(result[frame.columns], frame.iloc[kept])


@each_command
def test_polars(tmp_path, arguments, kept):
    frame = pl.DataFrame(
        {
            "q": TWICE,
            "level": pl.Series(cycle("hard", None, "easy"), dtype=pl.Enum(["easy", "unused", "hard"])),
            "kind": pl.Series(cycle("b", "b", "a"), dtype=pl.Categorical),
            "levels": pl.Series(cycle(["b", None, "a"], [], None), dtype=pl.List(pl.Enum(["a", "b"]))),
            "pair": pl.Series(cycle([1, 2], [3, None], None), dtype=pl.Array(pl.Int8, 2)),
            "when": pl.Series(cycle(MOMENT, None, None)).dt.convert_time_zone("Asia/Tokyo"),
            "span": cycle(datetime.timedelta(days=3)),
            "time": cycle(datetime.time(1, 2, 3)),
            "price": cycle(decimal.Decimal("1.50")),
            "nested": cycle({"at": MOMENT, "tags": ["a"]}, None, {"at": None, "tags": []}),
            "nothing": cycle(None),
        }
    )
    frame.write_parquet(tmp_path / "in", row_group_size=7)
    result = pl.read_parquet(convert(tmp_path, arguments))
    polars.testing.assert_frame_equal(result.select(frame.columns), frame[kept])


DUCKDB_VALUES = {
    "span": "interval 14 months + interval (n) days",
    "id": "('00000000-0000-4000-8000-0000000000' || (n + 10))::uuid",
    "doc": "json_object('a', n)",
    "level": "'hard'::enum('easy', 'hard')",
    "big": "(18446744073709551615 - n)::ubigint",
    "price": "(n / 4)::decimal(30, 2)",
    "clock": "'01:02:03+00'::timetz",
    "never": "'infinity'::timestamp",
    "pairs": "map([n], [[n, null]])",
    "nested": "{'span': interval 1 year, 'ids': ['00000000-0000-4000-8000-000000000001'::uuid]}",
}


def write_with_duckdb(path, names):
    values = ", ".join(f"{DUCKDB_VALUES[name]} as {name}" for name in names)
    source = pa.table({"q": TWICE, "n": range(ROWS)})
    duckdb.from_arrow(source).project(f"q, {values}").write_parquet(str(path))


@each_command
def test_duckdb(tmp_path, arguments, kept):
    write_with_duckdb(tmp_path / "in", DUCKDB_VALUES)
    before = duckdb.read_parquet(str(tmp_path / "in"))
    after = duckdb.read_parquet(str(convert(tmp_path, arguments))).project(", ".join(before.columns))
    assert after.types == before.types
    rows = before.project("columns(*)::varchar").fetchall()
    assert after.project("columns(*)::varchar").fetchall() == [rows[row] for row in kept]


@each_command
def test_int96_and_what_only_the_arrow_note_knows(tmp_path, arguments, kept):
    table = pa.table({"q": TWICE, "until": cycle(datetime.datetime(9999, 12, 31), None, None)})
    pq.write_table(table, tmp_path / "in", use_deprecated_int96_timestamps=True)
    result = pq.read_table(convert(tmp_path, arguments), coerce_int96_timestamp_unit="us")
    assert result.select(table.column_names).equals(table.take(kept))

    table = pa.table({"q": TWICE, "when": pa.array(cycle(MOMENT), pa.timestamp("s", "Europe/Paris"))})
    pq.write_table(table, tmp_path / "in")
    result = pq.read_table(convert(tmp_path, arguments))
    assert result.select(table.column_names).equals(pq.read_table(tmp_path / "in").take(kept))


@pytest.mark.parametrize("group", [3, 5000, 9000])
def test_batches_and_row_groups_need_not_align(tmp_path, group):
    rng = random.Random(group)
    numbers = [rng.randrange(len(PUZZLES)) for _ in range(9000)]
    lists = [[rng.choice([row, None])] * rng.randrange(3) for row in range(9000)]
    kinds = pa.array([f"k{row // 40}" for row in range(9000)]).dictionary_encode()
    table = pa.table({"q": [PUZZLES[n] for n in numbers], "lists": lists, "kind": kinds})
    pq.write_table(table, tmp_path / "in", row_group_size=group)
    expected = [{**row, "solution": SOLUTIONS[n]} for row, n in zip(table.to_pylist(), numbers, strict=True)]
    for arguments in ["solve", f"solve {tmp_path / 'in'}", "solve --all"]:
        result = pq.read_table(convert(tmp_path, arguments), columns=list(expected[0]))
        assert result.to_pylist() == expected * (2 if str(tmp_path) in arguments else 1)


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({"row_group_size": 13_000, "data_page_size": 9000, "use_dictionary": False}, 3),
        ({"row_group_size": 5000, "data_page_version": "2.0", "compression": "zstd"}, 6),
        ({"row_group_size": 10}, 1),
        ({"row_group_size": 9000, "compression": "none"}, 1),
    ],
)
def test_row_groups_are_copied_only_if_that_makes_a_good_file(tmp_path, options, groups):
    rng = random.Random(groups)
    numbers = [rng.randrange(len(PUZZLES)) for _ in range(30_000)]
    digits = [f"{rng.getrandbits(260):081}" for _ in numbers]
    lists = [[rng.choice([True, False, None])] * rng.randrange(3) for _ in numbers]
    table = pa.table({"q": [PUZZLES[n] for n in numbers], "digits": digits, "lists": lists})
    pq.write_table(table, tmp_path / "in", **options)
    expected = [{**row, "solution": SOLUTIONS[n]} for row, n in zip(table.to_pylist(), numbers, strict=True)]
    for arguments in ["solve --all", "solve"]:
        path = convert(tmp_path, f"{arguments} --column q")
        assert pq.read_table(path, columns=list(expected[0])).to_pylist() == expected
    assert pq.read_metadata(path).num_row_groups == groups


def test_copied_pages_keep_their_checksums(tmp_path):
    table = pa.table({"q": TWICE, "v": cycle("undamaged")})
    pq.write_table(table, tmp_path / "in", compression="none", write_page_checksum=True)
    path = convert(tmp_path, "solve")
    path.write_bytes(path.read_bytes().replace(b"undamaged", b"UNdamaged", 1))
    with pytest.raises(OSError, match="checksum"):
        pq.read_table(path, page_checksum_verification=True)


@pytest.mark.parametrize(
    ("column", "field", "value"),
    [
        (pa.array([2**63 + 11], pa.uint64()), "9223372036854775819", 2**63 + 11),
        (pa.array([b"4..8"]), "4..8", "4..8"),
        (pa.array([b"4..8"], pa.binary(4)), "4..8", "4..8"),
        (pa.array([uuid.UUID(int=1).bytes], pa.uuid()), str(uuid.UUID(int=1)), str(uuid.UUID(int=1))),
        (pa.array([{"at": MOMENT}]), '"{""at"":""2027-01-02T03:00:00Z""}"', {"at": "2027-01-02T03:00:00Z"}),
        (
            pa.array([[(1, [None])]], pa.map_(pa.int8(), pa.list_(pa.bool_()))),
            '"{""1"":[null]}"',
            {"1": [None]},
        ),
        (pa.array([[1, 2]], pa.list_(pa.int8(), 2)), '"[1,2]"', [1, 2]),
        (pa.array(["a"], pa.large_string()).dictionary_encode(), "a", "a"),
        (pa.array(["[\n1]"], pa.json_()), '"[\n1]"', [1]),
        (pa.array([None]), "", None),
    ],
    ids=lambda case: str(getattr(case, "type", "")),
)
def test_values_as_text(tmp_path, column, field, value):
    assert as_text(tmp_path, "csv", column).stdout == f"q,v\n{PUZZLES[0]},{field}\n"
    assert json.loads(as_text(tmp_path, "jsonl", column).stdout) == {"q": PUZZLES[0], "v": value}


def test_what_text_cannot_hold_stops_the_run(tmp_path):
    def refused(run, name="v"):
        return run.returncode == 2 and f'column "{name}"' in run.stderr

    for number in ["inf", "-inf", "NaN"]:
        assert as_text(tmp_path, "csv", [float(number)]).stdout.endswith(f",{number}\n")
        assert refused(as_text(tmp_path, "jsonl", [float(number)]))
    assert refused(as_text(tmp_path, "csv", [b"\xff"]))
    assert refused(as_text(tmp_path, "csv", pa.array([2**63 - 1], pa.timestamp("us"))))
    write_with_duckdb(tmp_path / "in", ["span"])
    assert refused(command(tmp_path / "in", "--to", "csv"), "span")


def test_int96_as_text(tmp_path):
    for column, text in [
        (pa.array([datetime.datetime(9999, 12, 31)]), "9999-12-31T00:00:00"),
        (pa.array([1], pa.timestamp("ns")), "1970-01-01T00:00:00.000000001"),
    ]:
        run = as_text(tmp_path, "csv", column, use_deprecated_int96_timestamps=True, store_schema=False)
        assert run.stdout.endswith(f",{text}\n"), run.stderr


PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "ninefold", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in KiB only on Linux")
@pytest.mark.parametrize(
    ("arguments", "rows"),
    [("solve --to jsonl", 12000), ("shuffle --copies 6000 --to csv", 2), ("solve --all --to csv", 12000)],
)
@pytest.mark.parametrize("write", [pl.DataFrame.write_parquet, lambda f, p: pq.write_table(f.to_arrow(), p)])
def test_memory_is_flat_for_wide_rows(tmp_path, arguments, rows, write):
    frame = pl.DataFrame({"q": PUZZLES[:1] * rows}).with_columns(prompt=pl.lit("p" * 21_000))
    write(frame, tmp_path / "in")
    line = [sys.executable, "-c", PEAK, *arguments.split(), "-j", "2", tmp_path / "in"]
    assert int(subprocess.run(line, capture_output=True, check=True).stdout) < 128
