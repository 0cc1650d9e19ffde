"""Scores for several objectives (slides 65-68). Every objective is minimised.

    mean, sd    one independent Gaussian for each of m objectives, (..., m)
    points      the outcomes so far, (n, m)
    reference   the reference point, (m,)

Each score is exact: a sum over the boxes of the improving region, and within a box a product over
the objectives. Results have the shape (...).
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from core import checks, normal
from core.checks import Array
from core.gp import Posterior
from core.pareto import Boxes, improving_boxes

# Beliefs × boxes that are worked on at once, so that memory stays small.
BLOCK = 2**18


def hypervolume_improvement(outcome: ArrayLike, points: ArrayLike, reference: ArrayLike) -> Array:
    """HVI: the hypervolume that each outcome, (..., m), would add by itself."""
    boxes = improving_boxes(points, reference)
    outcome = _by_objective("outcome", checks.finite("outcome", outcome), boxes)
    return _sum_over_boxes(
        boxes, outcome[0].size, lambda j, edges: np.maximum(edges - outcome[j], 0)
    )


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


def ehvi_slopes(
    mean: ArrayLike, sd: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> tuple[Array, Array]:
    """∂EHVI/∂mean and ∂EHVI/∂sd, each (..., m), by the product rule within each box."""
    boxes = improving_boxes(points, reference)
    centers, widths = _beliefs(mean, sd, boxes)
    slopes = np.zeros((2, *centers.shape[:-1]))
    for lower, upper in _blocks(boxes, centers.size):
        gaps = np.array([[e[:, j] - c for j, c in enumerate(centers)] for e in (lower, upper)])
        below, above = normal.expected_positive_part(gaps, widths)
        # E[(edge - y)⁺] has the slope -Φ(z) in the mean, and φ(z) in the sd.
        by_mean = -normal.probability_positive(gaps, widths)
        by_sd = normal.density(normal.z_score(gaps, widths))
        for j in range(len(centers)):
            others = np.delete(above - below, j, axis=0).prod(axis=0)
            slopes[:, j] += [((by[1, j] - by[0, j]) * others).sum(-1) for by in (by_mean, by_sd)]
    return np.moveaxis(slopes[0], 0, -1), np.moveaxis(slopes[1], 0, -1)


def ehvi_gradient(
    beliefs: Sequence[Posterior], at: ArrayLike, points: ArrayLike, reference: ArrayLike
) -> Array:
    """∂EHVI/∂x at each input, with one independent GP for each objective: a row for each."""
    if np.shape(reference) != (len(beliefs),) or not beliefs:
        raise ValueError(f"beliefs must hold one posterior for each objective, got {len(beliefs)}")
    mean, sd = np.stack([belief.predict(at) for belief in beliefs], axis=-1)
    slopes = ehvi_slopes(mean, sd, points, reference)
    gradients = [belief.gradients(at) for belief in beliefs]
    return np.einsum("snj,jsnd->nd", np.array(slopes), np.array(gradients))


def _integrate(
    up_to: Callable[[Array, Array], Array],
    mean: ArrayLike,
    sd: ArrayLike,
    points: ArrayLike,
    reference: ArrayLike,
) -> Array:
    boxes = improving_boxes(points, reference)
    centers, widths = _beliefs(mean, sd, boxes)
    return _sum_over_boxes(
        boxes, centers[0].size, lambda j, edges: up_to(edges - centers[j], widths[j])
    )


def _sum_over_boxes(boxes: Boxes, beliefs: int, up_to: Callable[[int, Array], Array]) -> Array:
    """`up_to(j, edges)` is objective j's integral from -inf to each edge."""
    total = np.zeros(())
    for block in _blocks(boxes, beliefs):
        product = np.ones(1)
        for j, (lower, upper) in enumerate(zip(block.lower.T, block.upper.T, strict=True)):
            product = product * np.maximum(up_to(j, upper) - up_to(j, lower), 0)
        total = total + product.sum(axis=-1)
    return total


def _blocks(boxes: Boxes, beliefs: int) -> Iterator[Boxes]:
    size = max(BLOCK // max(beliefs, 1), 1)
    for start in range(0, len(boxes.lower), size):
        yield Boxes(boxes.lower[start : start + size], boxes.upper[start : start + size])


def _beliefs(mean: ArrayLike, sd: ArrayLike, boxes: Boxes) -> tuple[Array, Array]:
    """Means and sds of one shape, (m, ..., 1)."""
    mean, sd = checks.belief(mean, sd)
    _by_objective("mean", mean, boxes)
    mean, sd = np.broadcast_arrays(mean, sd)
    return _by_objective("mean", mean, boxes), _by_objective("sd", sd, boxes)


def _by_objective(name: str, values: Array, boxes: Boxes) -> Array:
    """(..., m) → (m, ..., 1), ready to broadcast against the boxes."""
    objectives = boxes.lower.shape[1]
    if values.shape[-1:] != (objectives,):
        raise ValueError(f"{name} must have shape (..., {objectives}), got {values.shape}")
    return np.moveaxis(values, -1, 0)[..., None]
