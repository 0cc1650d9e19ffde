"""What both evolution strategies share: drawing a population in a box, and weighting its ranks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array, Seed
from core.solvers.problem import box, inside

# In a corner of many dimensions almost no draw lands inside, so redrawing has to give up.
REDRAWS = 30


class Generation(NamedTuple):
    """A Gaussian, its samples and their values, and the Gaussian refitted to the best of them."""

    mean: Array
    covariance: Array
    samples: Array
    scored: Array
    kept: np.ndarray  # indices of the better half, best first
    next_mean: Array
    next_covariance: Array


def rank_weights(population: int) -> Array:
    """log((λ + 1) / 2) - log(rank). The better half's are positive, and sum to one."""
    ranks = np.arange(1, checks.count("population", population, least=2) + 1)
    weights = np.log((population + 1) / 2) - np.log(ranks)
    return weights / weights[: population // 2].sum()


class Sampler:
    """Gaussian draws within a box. Any given `normals`, (n, d), are used before the seed's."""

    def __init__(self, bounds: ArrayLike, seed: Seed, normals: ArrayLike = ()) -> None:
        self.low, self.high = box(bounds)
        self.rng = np.random.default_rng(seed)
        self.given = checks.points("normals", normals, len(self.low))

    def first_mean(self, start: ArrayLike) -> Array:
        mean = np.atleast_1d(checks.finite("start", start))
        if mean.shape != self.low.shape:
            raise ValueError(f"start must have shape {self.low.shape}, got {mean.shape}")
        return inside("start", mean, self.low, self.high)

    def draw(self, mean: Array, root: Array, count: int) -> Array:
        """mean + root z, `count` times. A draw outside the box is redrawn, and at last clipped."""
        found = []
        for _ in range(REDRAWS):
            x = mean + self.normals(count) @ root.T
            found.append(x[((x >= self.low) & (x <= self.high)).all(axis=1)])
            count -= len(found[-1])
            if not count:
                return np.concatenate(found)
        rest = mean + self.normals(count) @ root.T
        return np.concatenate([*found, rest.clip(self.low, self.high)])

    def mirror(self, x: Array) -> tuple[Array, Array]:
        """x reflected in the walls until it is inside, and -1 wherever that turned an axis over."""
        span = self.high - self.low
        phase = (x - self.low) % (2 * span)
        within = (x >= self.low) & (x <= self.high)
        image = (self.high - abs(phase - span)).clip(self.low, self.high)
        return np.where(within, x, image), np.where(phase > span, -1.0, 1.0)

    def normals(self, count: int) -> Array:
        z, self.given = self.given[:count], self.given[count:]
        return np.concatenate([z, self.rng.standard_normal((count - len(z), len(self.low)))])
