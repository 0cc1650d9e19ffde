"""A search that is run only as far as it is looked at, and never twice."""

from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Replay(Generic[T]):
    def __init__(self, rounds: Iterator[T]) -> None:
        self._rounds = rounds
        self._seen: list[T] = []

    def __getitem__(self, turn: int) -> T:
        while len(self._seen) <= turn:
            self._seen.append(next(self._rounds))
        return self._seen[turn]
