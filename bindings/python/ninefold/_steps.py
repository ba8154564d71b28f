"""A puzzle's steps, which become dicts only when they are looked at."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any


class Steps(Sequence[dict[str, Any]]):
    """Reads as a list of dicts, and is equal to that list. `json` is the same as JSON text."""

    def __init__(self, json: str) -> None:
        self.json = json

    @cached_property
    def _steps(self) -> list[dict[str, Any]]:
        import json

        return list(json.loads(self.json))

    def __getitem__(self, index: Any) -> Any:
        return self._steps[index]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __eq__(self, other: object) -> bool:
        return self._steps == other

    def __repr__(self) -> str:
        return repr(self._steps)
