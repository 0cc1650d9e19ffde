"""The checks that every solver makes of its box and its score."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array

Score = Callable[[Array], ArrayLike]


def box(bounds: ArrayLike) -> tuple[Array, Array]:
    """The lowest and the highest corner."""
    ends = checks.finite("bounds", bounds)
    if ends.ndim != 2 or ends.shape[1] != 2 or not len(ends):
        raise ValueError(f"bounds must have shape (d, 2), a row for each input, got {ends.shape}")
    if (ends[:, 0] >= ends[:, 1]).any():
        raise ValueError("bounds must have each low end under its high end")
    return ends[:, 0].copy(), ends[:, 1].copy()


def inside(name: str, x: Array, low: Array, high: Array) -> Array:
    if ((x < low) | (x > high)).any():
        raise ValueError(f"{name} must lie within the bounds")
    return x.copy()


def evaluate(score: Score, x: Array) -> Array:
    if not len(x):
        return np.empty(0)
    return checks.one_each("the result of score", score(x), len(x)).copy()
