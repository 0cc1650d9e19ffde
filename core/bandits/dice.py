"""The chance in a game, for every run at once."""

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Seed

Arms = NDArray[np.intp]


class Dice:
    """Override `uniform` to replay another program's random numbers."""

    def __init__(self, runs: int, seed: Seed) -> None:
        self.runs = runs
        self.generator = np.random.default_rng(seed)

    def uniform(self, wanted: NDArray[np.bool_] | None = None) -> Array:
        """A number in [0, 1) for each run. Only the runs in `wanted` will use theirs."""
        return self.generator.random(self.runs)

    def pick(self, probabilities: Array) -> Arms:
        """One arm from each row of probabilities."""
        passed = probabilities.cumsum(axis=1) > self.uniform()[:, None]
        passed[:, -1] = True  # rounding may leave the total just under 1
        return passed.argmax(axis=1)
