"""What the shape of an array says of its boards."""

import math
from typing import Any, NamedTuple

from ._native import SIDES


class Shape(NamedTuple):
    """One way for an array to hold boards."""

    side: int
    # How many integers a board has.
    length: int
    # The shape of a board in the results.
    result: tuple[int, ...]
    single: bool


# By the shape of one board: its side, and its shape in the results. Pencil marks have nine places for a cell.
_BOARDS: dict[tuple[int, ...], tuple[int, tuple[int, ...]]] = {
    **{board: (side, board) for side in SIDES for board in [(side * side,), (side, side)]},
    (729,): (9, (81,)),
}


def shape_of(array: Any, side: int | None) -> Shape:
    """How an array holds boards. `side` only chooses between two readings."""
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected an array of integers, not of {array.dtype}")
    shapes = [
        Shape(found[0], math.prod(board), found[1], single)
        for board, single in [(array.shape, True), (array.shape[1:], False)]
        if (found := _BOARDS.get(board))
    ]
    if not shapes:
        sides = ", ".join(map(str, SIDES))
        raise ValueError(
            f"expected the shape (N, n*n) or (N, n, n) where n is one of {sides}, "
            f"or (N, 729) for pencil marks, not {array.shape}"
        )
    if len(shapes) == 1:
        return shapes[0]
    for shape in shapes:
        if shape.side == side:
            return shape
    one, many = (shape.side for shape in shapes)
    raise ValueError(
        f"the shape {array.shape} is one {one}x{one} board or {len(array)} boards of {many}x{many}; "
        f"choose with size={one} or size={many}"
    )
