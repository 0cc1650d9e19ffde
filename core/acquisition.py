"""Scores for the next experiment (slides 33-36 and 59-62). Larger is better.

Each is a function of the belief at the candidates; all arguments broadcast.

    mean, sd    posterior mean μ and standard deviation σ of f
    incumbent   f⁺, the best value so far
    margin      ξ, the least gain that counts
"""

import numpy as np
from numpy.typing import ArrayLike

from core import checks, normal
from core.checks import Array


def probability_of_improvement(
    mean: ArrayLike, sd: ArrayLike, incumbent: ArrayLike, margin: ArrayLike = 0.0
) -> Array:
    """PI = Φ(z), with z = (μ - f⁺ - ξ) / σ."""
    return normal.probability_positive(*_gain(mean, sd, incumbent, margin))


def expected_improvement(
    mean: ArrayLike, sd: ArrayLike, incumbent: ArrayLike, margin: ArrayLike = 0.0
) -> Array:
    """EI = E[max(f - f⁺ - ξ, 0)] = σ [z Φ(z) + φ(z)]."""
    return normal.expected_positive_part(*_gain(mean, sd, incumbent, margin))


def log_expected_improvement(
    mean: ArrayLike, sd: ArrayLike, incumbent: ArrayLike, margin: ArrayLike = 0.0
) -> Array:
    """log EI, finite far past where EI underflows. It is -inf only where no gain is possible."""
    return normal.log_positive_part(*_gain(mean, sd, incumbent, margin))[0]


def upper_confidence_bound(mean: ArrayLike, sd: ArrayLike, kappa: ArrayLike = 2.0) -> Array:
    """UCB = μ + κ σ."""
    mean, sd, kappa = checks.belief(mean, sd, kappa=checks.non_negative("kappa", kappa))
    return mean + kappa * sd


def probability_of_feasibility(mean: ArrayLike, sd: ArrayLike, threshold: ArrayLike = 0.0) -> Array:
    """PF = P(c ≤ threshold) = Φ((threshold - μ) / σ), for the belief about a constraint c."""
    mean, sd, threshold = checks.belief(mean, sd, threshold=threshold)
    on_the_limit = (sd == 0) & (mean == threshold)  # feasible, though it clears nothing
    return np.maximum(normal.probability_positive(threshold - mean, sd), on_the_limit)


def best_feasible(y: ArrayLike, constraint: ArrayLike, threshold: float = 0.0) -> float | None:
    """The largest y whose constraint value is within the threshold, or None if there is none."""
    y = checks.one_each("y", y, checks.finite("y", y).size)
    constraint = checks.one_each("constraint", constraint, len(y))
    allowed = y[constraint <= checks.single("threshold", checks.finite("threshold", threshold))]
    return float(allowed.max()) if allowed.size else None


def constrained_expected_improvement(
    mean: ArrayLike, sd: ArrayLike, incumbent: float | None, feasibility: ArrayLike
) -> Array:
    """EI × PF over the best feasible value; PF alone while there is none (slide 62)."""
    mean, sd, feasibility = checks.belief(mean, sd, feasibility=feasibility)
    if ((feasibility < 0) | (feasibility > 1)).any():
        raise ValueError("feasibility must be a probability, from 0 to 1")
    if incumbent is None:
        return np.ones_like(mean + sd) * feasibility
    return expected_improvement(mean, sd, incumbent) * feasibility


def improvement_slopes(
    mean: ArrayLike, sd: ArrayLike, incumbent: ArrayLike, margin: ArrayLike = 0.0
) -> dict[str, tuple[Array, Array]]:
    """(∂/∂μ, ∂/∂σ) of "PI", "EI" and "log EI". UCB's are (1, κ). See `input_gradient`."""
    gap, sd = _gain(mean, sd, incumbent, margin)
    z = normal.z_score(gap, sd)
    density = normal.density(z)
    return {
        "PI": (normal.ratio(density, sd), normal.ratio(-z * density, sd)),
        "EI": (normal.probability_positive(gap, sd), density),
        "log EI": normal.log_positive_part(gap, sd)[1:],
    }


def input_gradient(slopes: tuple[ArrayLike, ArrayLike], gradients: tuple[Array, Array]) -> Array:
    """The chain rule: a score's (m, d) gradient in x, from its slopes and `Posterior.gradients`."""
    by_mean, by_sd = (checks.finite("slopes", slope)[..., None] for slope in slopes)
    return by_mean * gradients[0] + by_sd * gradients[1]


def _gain(
    mean: ArrayLike, sd: ArrayLike, incumbent: ArrayLike, margin: ArrayLike
) -> tuple[Array, Array]:
    """Mean and sd of f - f⁺ - ξ."""
    margin = checks.non_negative("margin", margin)
    mean, sd, incumbent, margin = checks.belief(mean, sd, incumbent=incumbent, margin=margin)
    return mean - incumbent - margin, sd
