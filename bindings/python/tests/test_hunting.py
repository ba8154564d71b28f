"""`nearby` and `canon(minlex=True)`."""

import ninefold
import pytest

PUZZLE = "3...8.......7....51..............36...2..4....7...........6.13..452...........8.."


def with_one_more_clue(puzzle: str) -> list[str]:
    solution = ninefold.solve(puzzle)
    return [puzzle[:at] + solution[at] + puzzle[at + 1 :] for at in range(81) if puzzle[at] == "."]


def test_nearby_gives_each_puzzle_and_its_source() -> None:
    expected = with_one_more_clue(PUZZLE)
    assert ninefold.nearby(PUZZLE, remove=0) == expected
    puzzles, rows = ninefold.nearby([PUZZLE, *[None] * 70, PUZZLE], remove=0, return_index=True)
    assert (puzzles, rows.tolist()) == (expected * 2, [0] * 64 + [71] * 64)
    array = ninefold.nearby([PUZZLE], remove=0, output="numpy")
    assert array.shape == (64, 81)
    assert ninefold.nearby(array[:1], add=0) == [PUZZLE]
    assert ninefold.nearby(PUZZLE, add=0) == []


def test_nearby_refuses_what_it_cannot_do() -> None:
    with pytest.raises(ninefold.BoardError, match=r"board 1: .*multiple"):
        ninefold.nearby([PUZZLE, "." * 81], remove=0)
    assert len(ninefold.nearby([PUZZLE, "." * 81], remove=0, strict=False)) == 64
    with pytest.raises(ValueError, match=r"about 1\.3e13 boards"):
        ninefold.nearby(PUZZLE, remove=4, add=4)
    with pytest.raises(ValueError, match="only 9x9"):
        ninefold.nearby("12343412214343..")


def test_minlex_is_the_least_string() -> None:
    assert ninefold.canon("7...3" + "." * 76, minlex=True) == "." * 77 + "1..2"
    isomorphs = ninefold.shuffle([PUZZLE], copies=5, seed=1)
    (form,) = set(ninefold.canon(isomorphs, minlex=True))
    assert form < ninefold.canon(PUZZLE)
