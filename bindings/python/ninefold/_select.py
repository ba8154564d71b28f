"""The functions that keep some boards and drop the rest."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, Literal

from ._calls import Box, Call, Guesses, at_least
from ._kinds import Output, familiar, take
from ._native import Classes, Job

Choice = Output | Literal["mask", "indices"] | None


def _kept(call: Call, job: Job, boards: Any, output: Choice, strict: bool) -> Any:
    if output not in (None, "list", "numpy", "arrow", "mask", "indices"):
        raise ValueError(f"output must be list, numpy, arrow, mask or indices, not {output!r}")
    boards = familiar(boards)
    given = call.container(boards)
    if given.single:
        raise TypeError("expected a list, an array or a column of boards, not one board")
    rows = call.select(job, given, strict)
    if output == "indices":
        return rows
    if output == "mask":
        mask = import_module("numpy").zeros(len(boards), bool)
        mask[rows] = True
        return mask
    if output is None:
        return take(boards, rows)
    # All are converted, since a few alone might be read as another size or in other symbols.
    converted = call.container(boards, output)
    return take(converted.boards(call.columns(Job.identity(), converted, None, True)[0]), rows)


def dedupe(
    boards: Any,
    *,
    against: Any = None,
    by: Literal["puzzle", "solution"] = "puzzle",
    output: Choice = None,
    strict: bool = True,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    threads: int | None = None,
) -> Any:
    """The first board of each isomorphism class that is not in `against`, and any nulls.

    A row that cannot be judged raises or, without `strict`, is kept.
    """
    call = Call.of(size, box, symbols, max_guesses, threads)
    classes = Classes(by)
    if against is not None:
        try:
            call.select(classes.noting(), call.container(against), strict)
        except ValueError as error:
            raise ValueError(f"against: {error}") from error
    return _kept(call, classes.excluding(), boards, output, strict)


def _names(names: str | Iterable[str] | None) -> list[str]:
    if names is None:
        return []
    if listed := [names] if isinstance(names, str) else list(names):
        return listed
    raise ValueError("no board has one of no grades or techniques; pass None to leave the test out")


def filter(
    boards: Any,
    *,
    solutions: Literal[0, 1, "many"] | None = None,
    minimal: bool = False,
    clues: int | tuple[int, int] | None = None,
    grade: str | Iterable[str] | None = None,
    technique: str | Iterable[str] | None = None,
    share: tuple[float, float] | None = None,
    se: tuple[float, float] | None = None,
    effort: tuple[float, float] | None = None,
    invert: bool = False,
    first: int | None = None,
    output: Choice = None,
    strict: bool = True,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    max_guesses: Guesses = "auto",
    threads: int | None = None,
) -> Any:
    """The boards that pass every test. `share=(0, 90)` and `share=(90, 100)` split a set with no leak.

    Nulls are dropped. A row that cannot be judged raises or, without `strict`, is dropped.
    """
    span = clues if clues is None or isinstance(clues, tuple) else (clues, clues)
    at_least(0, "clues", min(span) if span else None)
    at_least(0, "first", first)
    count = None if solutions is None else str(solutions)
    job = Job.filter(count, minimal, span, _names(grade), _names(technique), share, se, effort, invert, first)
    return _kept(Call.of(size, box, symbols, max_guesses, threads), job, boards, output, strict)
