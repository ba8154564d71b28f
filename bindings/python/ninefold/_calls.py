"""The options that every function shares, checked once and passed to the native half."""

from typing import Any, Literal, NamedTuple

from . import _native
from ._containers import Container
from ._kinds import Converted, Output, container_of
from ._native import Job, Reading

Box = tuple[int, int]
Guesses = int | Literal["auto"] | None

_MOST = 2**64 - 1


def at_least(least: int, name: str, value: int | None, most: int = _MOST) -> None:
    if value is not None and not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")


class Call(NamedTuple):
    """How a call reads its boards, and how hard it works on them."""

    reading: Reading
    # None leaves it to the size.
    max_guesses: int | None
    threads: int | None

    @staticmethod
    def of(
        size: int | None, box: Box | None, symbols: str | None, max_guesses: Guesses, threads: int | None
    ) -> "Call":
        at_least(1, "threads", threads, 1024)
        at_least(4, "size", size, 25)
        if box is not None:
            if not isinstance(box, tuple) or len(box) != 2:
                raise TypeError(f"box must be a tuple of rows and columns, such as (3, 2), not {box!r}")
            for length in box:
                at_least(2, "each side of box", length, 5)
        reading = Reading(size, box, symbols)
        if max_guesses == "auto":
            return Call(reading, None, threads)
        if isinstance(max_guesses, str):
            raise ValueError(f'max_guesses must be a number, None or "auto", not {max_guesses!r}')
        at_least(0, "max_guesses", max_guesses)
        return Call(reading, _MOST if max_guesses is None else max_guesses, threads)

    def container(self, boards: Any, output: Output | None = None) -> Container:
        side = self.reading.side
        given = container_of(boards, side)
        if side and given.side and given.side != side:
            shape = getattr(boards, "shape", "of these lists")
            raise ValueError(f"the shape {shape} does not hold {side}x{side} boards")
        if side and given.reading:
            raise ValueError("a Board knows its own size, box and symbols, so leave those out")
        return given if output is None else Converted(given, output)

    def select(self, job: Job, given: Container, strict: bool) -> Any:
        """The rows that the job keeps."""
        reading = given.reading or self.reading
        return _native.select(job, given.native, reading, strict, self.max_guesses, self.threads)

    def columns(self, job: Job, given: Container, answers: Any, statuses: bool) -> list[Any]:
        """The job's columns, and then its statuses if they are wanted."""
        reading = given.reading or self.reading
        beside = None if answers is None else container_of(answers, given.side or reading.side).native
        return _native.run(
            job, given.native, beside, reading, given.kind, statuses, self.max_guesses, self.threads
        )
