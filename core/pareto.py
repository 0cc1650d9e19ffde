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
    """A(P) cut into boxes. With two objectives these are slide 66's vertical strips."""
    reference = checks.finite("reference", reference)
    if reference.ndim != 1 or len(reference) < 2:
        raise ValueError(f"reference must list two or more objectives, got {reference.shape}")
    points = checks.points("points", points, len(reference))
    return _slice(points[(points < reference).all(axis=1)], reference)


def hypervolume(points: ArrayLike, reference: ArrayLike) -> float:
    """HV: the volume that the points dominate, up to the reference point."""
    lower, upper = improving_boxes(points, reference)
    # What lies over each box, up to the reference, is dominated.
    height = np.asarray(reference, dtype=float)[-1] - upper[:, -1]
    base = (upper - lower)[height > 0, :-1].prod(axis=1)
    return float(base @ height[height > 0])


def _slice(points: Array, reference: Array) -> Boxes:
    """Cut at each point's first objective; within a slab, only the points before it matter."""
    points = points[np.lexsort(points.T[::-1])]
    if len(reference) == 2:
        caps = np.minimum.accumulate(np.concatenate([reference[1:], points[:, 1]]))
        steps = points[caps[1:] < caps[:-1]]
        edges = np.concatenate([[-np.inf], steps[:, 0], reference[:1]])
        lower = np.column_stack([edges[:-1], np.full(len(steps) + 1, -np.inf)])
        return Boxes(lower, np.column_stack([edges[1:], np.append(reference[1], steps[:, 1])]))
    points = points[is_pareto(points)]
    edges = np.concatenate([[-np.inf], points[:, 0], reference[:1]])
    lowers, uppers = [], []
    for count in np.flatnonzero(edges[:-1] < edges[1:]):
        rest = _slice(points[:count, 1:], reference[1:])
        lowers.append(np.insert(rest.lower, 0, edges[count], axis=1))
        uppers.append(np.insert(rest.upper, 0, edges[count + 1], axis=1))
    return Boxes(np.vstack(lowers), np.vstack(uppers))
