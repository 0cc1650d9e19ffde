"""Pareto fronts and hypervolume (slides 63-65). Every objective is minimised, as on the slides.

points      n outcomes of m objectives, (n, m); dominated ones may be among them
reference   r, the poor corner that fences the volume off, (m,)
A(P)        the improving region: outcomes short of r that no point dominates
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core import checks
from core.checks import Array

# Beyond two objectives the boxes can number about n^⌊m/2⌋, so larger problems are refused.
MOST_POINTS, MOST_BOXES = 2_000, 50_000


class Boxes(NamedTuple):
    """Disjoint boxes lower ≤ y < upper, one a row. A lower edge may be -inf."""

    lower: Array
    upper: Array


def is_pareto(points: ArrayLike) -> NDArray[np.bool_]:
    """Which points no other point dominates. Equal points do not dominate each other."""
    points = checks.finite("points", points)
    if not points.size:
        return np.zeros(0, dtype=bool)
    if points.ndim != 2:
        raise ValueError(f"points must have shape (n, m), got {points.shape}")
    kept = np.zeros(len(points), dtype=bool)
    remaining = np.lexsort(points.T)
    while remaining.size:
        # In this order nothing that remains can dominate the first.
        rivals, first = points[remaining], points[remaining[0]]
        kept[remaining[(rivals == first).all(axis=1)]] = True
        remaining = remaining[(rivals < first).any(axis=1)]
    return kept


def pareto_front(points: ArrayLike) -> Array:
    """The distinct undominated points, in rising order of the first objective."""
    kept = is_pareto(points)
    return np.unique(np.asarray(points, dtype=float)[kept], axis=0)


def improving_boxes(points: ArrayLike, reference: ArrayLike) -> Boxes:
    """A(P) cut into boxes. With two objectives these are slide 66's vertical strips.

    A front of n points gives n + 1 boxes in two objectives, and at most 2n + 1 in three.
    """
    reference = checks.finite("reference", reference)
    if reference.ndim != 1 or len(reference) < 2:
        raise ValueError(f"reference must list two or more objectives, got {reference.shape}")
    points = checks.points("points", points, len(reference))
    inside = points[(points < reference).all(axis=1)]
    return (_strips if len(reference) == 2 else _corner_boxes)(inside, reference)


def hypervolume(points: ArrayLike, reference: ArrayLike) -> float:
    """HV: the volume that the points dominate, up to the reference point."""
    lower, upper = improving_boxes(points, reference)
    # What lies over each box, up to the reference, is dominated.
    height = np.asarray(reference, dtype=float)[-1] - upper[:, -1]
    base = (upper - lower)[height > 0, :-1].prod(axis=1)
    return float(base @ height[height > 0])


def _strips(points: Array, reference: Array) -> Boxes:
    points = points[np.lexsort(points.T[::-1])]
    caps = np.minimum.accumulate(np.concatenate([reference[1:], points[:, 1]]))
    steps = points[caps[1:] < caps[:-1]]
    edges = np.concatenate([[-np.inf], steps[:, 0], reference[:1]])
    lower = np.column_stack([edges[:-1], np.full(len(steps) + 1, -np.inf)])
    return Boxes(lower, np.column_stack([edges[1:], np.append(reference[1], steps[:, 1])]))


def _corner_boxes(points: Array, reference: Array) -> Boxes:
    """One box for each upper corner of A(P), after Lacour, Klamroth and Fonseca (2017).

    In each objective a corner is held back by one point, or by the reference: its wall there.
    """
    m = len(reference)
    front = np.unique(points[is_pareto(points)], axis=0)
    if len(front) > MOST_POINTS:
        raise ValueError(
            f"points has a front of {len(front):,}, and beyond two objectives "
            f"the most is {MOST_POINTS:,}: thin the front"
        )
    values = np.vstack([np.where(np.eye(m), reference, -np.inf), front])
    # Ranks break ties, as a tiny nudge would. The boxes that this adds have no volume.
    ranks = values.argsort(axis=0, kind="stable").argsort(axis=0)
    each = np.arange(m)
    walls = each[None]  # (corners, m): rows of `values`
    for row in range(m, len(values)):
        cut = (ranks[row] < ranks[walls, each]).all(axis=1)
        # A corner that the point cuts off slides back along each objective, if its other walls
        # reach that far.
        reach = np.where(np.eye(m), -1, ranks[walls[cut]]).max(axis=1)
        corner, objective = np.nonzero(ranks[row] > reach)
        moved = np.where(each == objective[:, None], row, walls[cut][corner])
        walls = np.vstack([walls[~cut], moved])
        if len(walls) > MOST_BOXES:
            raise ValueError(
                f"points has a front of {len(front):,} in {m} objectives, which takes over "
                f"{MOST_BOXES:,} boxes: use fewer points or objectives"
            )
    # In objective j, a box reaches down to the highest of its walls for the later objectives.
    lower = np.where(each[:, None] > each, values[walls], -np.inf).max(axis=1)
    upper = values[walls, each]
    solid = (lower < upper).all(axis=1)
    return Boxes(lower[solid], upper[solid])
