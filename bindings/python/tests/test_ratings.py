import json

import ninefold
import ninefold.dask
import numpy
import pyarrow
import pyarrow.parquet

PUZZLES = ninefold.generate(40, seed=2)


def test_ratings_are_the_same_in_every_container():
    ratings = ninefold.rate(PUZZLES, se=True, effort=True)
    assert [rating[:4] for rating in ratings] == [tuple(rating) for rating in ninefold.rate(PUZZLES)]
    se, effort = [rating.se for rating in ratings], [rating.effort for rating in ratings]
    assert 1.2 <= min(se) < 2 < 6.5 < max(se) < 10
    digits = numpy.array([[int(cell) for cell in puzzle.replace(".", "0")] for puzzle in PUZZLES])
    assert ninefold.rate(digits, se=True).se.tolist() == se
    assert ninefold.rate(pyarrow.array(PUZZLES), effort=True)["effort"].to_pylist() == effort
    assert ninefold.rate(PUZZLES[0], se=True).se == se[0]
    assert ninefold.filter(PUZZLES, se=(2, 7), output="mask").tolist() == [2 <= one <= 7 for one in se]
    assert "chain" in json.dumps(list(ninefold.explain(PUZZLES[se.index(max(se))], se=True)))


def test_puzzles_are_generated_in_a_band():
    made = ninefold.generate(4, seed=1, se=(7.0, 7.9))
    assert [7.0 <= rating.se <= 7.9 for rating in ninefold.rate(made, se=True)] == [True] * 4


def test_dask_rates_as_one_process_does(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"puzzle": PUZZLES}), tmp_path / "in.parquet")
    ninefold.dask.rate(str(tmp_path / "in.parquet"), str(tmp_path / "out"), se=True)
    table = pyarrow.parquet.read_table(tmp_path / "out")
    assert table.column_names == ["puzzle", "grade", "technique", "clues", "guesses", "se", "status"]
    assert table["se"].to_pylist() == [rating.se for rating in ninefold.rate(PUZZLES, se=True)]
