"""Rules that the package takes from the crate."""

import ninefold
import numpy as np
import pyarrow as pa
import pytest

PUZZLES, SOLUTIONS = ninefold.generate(200, seed=1, with_solution=True, output="numpy")


def with_minus_ones(dtype):
    return np.where(PUZZLES == 0, -1, PUZZLES.astype("i1")).astype(dtype)


@pytest.mark.parametrize("dtype", ["i1", "i2", ">i4", "i8"])
def test_minus_one_is_a_blank(dtype):
    boards = with_minus_ones(dtype)
    assert (ninefold.solve(boards) == SOLUTIONS).all()
    hidden = np.ma.array(boards, mask=(boards == -1) & (np.arange(81) < 40))
    assert (ninefold.solve(hidden) == SOLUTIONS).all()


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_the_largest_unsigned_number_is_no_blank(dtype):
    assert set(ninefold.solve(with_minus_ones(dtype), return_status=True)[1]) == {"invalid"}


@pytest.mark.parametrize("wrap", [np.asarray, lambda boards: pa.array(boards.tolist())])
@pytest.mark.parametrize("return_status", [False, True])
def test_minus_one_beside_zero_always_raises(wrap, return_status):
    boards = with_minus_ones("i1")
    boards[[70, 190], :2] = [-1, 0]
    with pytest.raises(ninefold.BoardError, match="board 70: the board has both -1 and 0"):
        ninefold.solve(wrap(boards), return_status=return_status)


@pytest.mark.parametrize("damaged", ["hello", "1" * 80])
def test_shuffle_raises_for_an_unreadable_solution_but_not_a_null(damaged):
    boards = ["." * 81] * 200
    solutions = [None] * 150 + [damaged] * 50
    with pytest.raises(ninefold.BoardError, match=r"board 150: .*invalid"):
        ninefold.shuffle(boards, solutions, copies=2)
    assert ninefold.shuffle(boards, solutions, return_status=True)[1] == [None] * 200


def test_an_error_names_its_keyword():
    with pytest.raises(ValueError, match="raise max_tries"):
        ninefold.generate(1, seed=1, clues=20, max_tries=1)


def test_fresh_names_ignore_case():
    assert ninefold._native.fresh_name("solution", ["Solution"]) == "ninefold_solution"
