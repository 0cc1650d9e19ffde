"""The generator behind the slides' random numbers, so that a demo can open on their very draws."""

import numpy as np
from numpy.typing import NDArray

from core import bandits
from core.checks import Array

STRIDE = np.uint32(0x6D2B79F5)


def mulberry32(states: NDArray[np.uint32], count: int) -> Array:
    """The next `count` uniform numbers after each state, one stream a row."""
    z = states[:, None] + STRIDE * np.arange(1, count + 1, dtype=np.uint32)
    z = (z ^ z >> 15) * (z | 1)
    z ^= z + (z ^ z >> 7) * (z | 61)
    return (z ^ z >> 14) / 2**32


class SlideDice(bandits.Dice):
    """One stream for each run."""

    AHEAD = 128

    def __init__(self, seeds: NDArray[np.integer]) -> None:
        super().__init__(len(seeds), 0)
        self._states = seeds.astype(np.uint32)
        self._next = self._starts = self.AHEAD * np.arange(len(seeds))
        self._left = 0

    def uniform(self, wanted: NDArray[np.bool_] | None = None) -> Array:
        if not self._left:
            self._refill()
        numbers = self._block.take(self._next)
        self._next = self._next + (1 if wanted is None else wanted)
        self._left -= 1
        return numbers

    def _refill(self) -> None:
        self._states += STRIDE * (self._next - self._starts).astype(np.uint32)
        self._block = mulberry32(self._states, self.AHEAD)
        self._next, self._left = self._starts, self.AHEAD
