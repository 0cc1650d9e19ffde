"""Scores for several objectives (slides 65-68). Every objective is minimised.

    mean, sd    one independent Gaussian for each of m objectives, (..., m)
    points      the outcomes so far, (n, m)
    reference   the reference point, (m,)

Each score is exact: a sum over the boxes of the improving region, and within a box a product over
the objectives. Results have the shape (...).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from core import checks, normal
from core.checks import Array
from core.pareto import Boxes, improving_boxes


def hypervolume_improvement(outcome: ArrayLike, points: ArrayLike, reference: ArrayLike) -> Array:
    """HVI: the hypervolume that each outcome, (..., m), would add by itself."""
    boxes = improving_boxes(points, reference)
    outcome = _by_objective("outcome", checks.finite("outcome", outcome), boxes)
    return _sum_over_boxes(boxes, lambda j, edges: np.maximum(edges - outcome[j], 0))


def probability_of_hypervolume_improvement(
    mean: ArrayLike, sd: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> Array:
    """PHVI: the chance that the outcome adds any hypervolume."""
    return np.minimum(_integrate(normal.probability_positive, mean, sd, points, reference), 1)


def expected_hypervolume_improvement(
    mean: ArrayLike, sd: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> Array:
    """EHVI = E[HVI], the integral over A(P) of the chance that the outcome dominates z."""
    return _integrate(normal.expected_positive_part, mean, sd, points, reference)


def hypervolume_probability_of_improvement(
    mean: ArrayLike, sd: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> Array:
    """HVPI = HVI(mean) × PHVI, which is zero whenever the mean is dominated."""
    chance = probability_of_hypervolume_improvement(mean, sd, points, reference)
    return hypervolume_improvement(mean, points, reference) * chance


def hypervolume_improvement_sd(
    mean: ArrayLike, sd: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> float:
    """The sd of HVI under one two-objective belief, by quadrature over ±5 sds."""
    mean, sd = checks.belief(mean, sd)
    if mean.shape != (2,) or sd.ndim > 1:
        raise ValueError(f"mean and sd must have shape (2,), got {mean.shape} and {sd.shape}")
    z = np.linspace(-5, 5, 41)
    weights = np.outer(normal.density(z), normal.density(z))
    gains = hypervolume_improvement(mean + sd * np.dstack(np.meshgrid(z, z)), points, reference)
    return float(
        np.sqrt(np.average((gains - np.average(gains, None, weights)) ** 2, None, weights))
    )


def _integrate(
    up_to: Callable[[Array, Array], Array],
    mean: ArrayLike,
    sd: ArrayLike,
    points: ArrayLike,
    reference: ArrayLike,
) -> Array:
    boxes = improving_boxes(points, reference)
    mean, sd = checks.belief(mean, sd)
    centers = _by_objective("mean", mean, boxes)
    widths = _by_objective("sd", sd * np.ones(len(centers)), boxes)
    return _sum_over_boxes(boxes, lambda j, edges: up_to(edges - centers[j], widths[j]))


def _sum_over_boxes(boxes: Boxes, up_to: Callable[[int, Array], Array]) -> Array:
    """`up_to(j, edges)` is objective j's integral from -inf to each edge."""
    product = np.ones(1)
    for j, (lower, upper) in enumerate(zip(boxes.lower.T, boxes.upper.T, strict=True)):
        product = product * np.maximum(up_to(j, upper) - up_to(j, lower), 0)
    return product.sum(axis=-1)


def _by_objective(name: str, values: Array, boxes: Boxes) -> Array:
    """(..., m) → (m, ..., 1), ready to broadcast against the boxes."""
    objectives = boxes.lower.shape[1]
    if values.shape[-1:] != (objectives,):
        raise ValueError(f"{name} must have shape (..., {objectives}), got {values.shape}")
    return np.moveaxis(values, -1, 0)[..., None]
