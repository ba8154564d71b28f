"""What `rate` gives for one puzzle."""

from typing import Any, NamedTuple


class Rating(NamedTuple):
    """How hard a puzzle is."""

    grade: str
    technique: str
    clues: int
    guesses: int


_USUAL = list(Rating.__annotations__.items())
SeRating = NamedTuple("SeRating", [*_USUAL, ("se", float)])  # type: ignore[misc]
EffortRating = NamedTuple("EffortRating", [*_USUAL, ("effort", float)])  # type: ignore[misc]
FullRating = NamedTuple("FullRating", [*_USUAL, ("se", float), ("effort", float)])  # type: ignore[misc]


def rating_with(se: bool, effort: bool) -> Any:
    """The tuple that has a field for each rating that was asked for."""
    if se:
        return FullRating if effort else SeRating
    return EffortRating if effort else Rating
