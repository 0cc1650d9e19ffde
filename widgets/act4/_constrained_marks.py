"""What the constrained searches over one input draw in the same way."""

import numpy as np
from numpy.typing import NDArray

from core.checks import Array
from widgets.plot import Axis, Marks, boxes, horizontal, points

X = Axis("input x", 0, 1)


def stretches(grid: Array, mask: NDArray[np.bool_]) -> tuple[Array, Array]:
    """The left and right ends of each unbroken stretch of an even grid's cells."""
    first, past = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).T
    half_cell = (grid[1] - grid[0]) / 2
    return grid[first] - half_cell, grid[past - 1] + half_cell


def infeasible_stripes(grid: Array, infeasible: NDArray[np.bool_], across: Axis) -> Marks:
    return boxes(*stretches(grid, infeasible), *across.limits, "chosen", fill=0.09)


def result_marks(x: Array, y: Array, feasible: NDArray[np.bool_], size: float = 4.5) -> Marks:
    return [
        points(x[feasible], y[feasible], size=size, name="feasible"),
        points(x[~feasible], y[~feasible], "chosen", shape="cross", name="infeasible"),
    ]


def threshold_marks(threshold: float) -> Marks:
    return horizontal(
        threshold, X, "chosen", width=2, label="threshold", label_at=0, drag="threshold"
    )
