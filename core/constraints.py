"""Several unknown constraints, cᵢ(x) ≤ tᵢ (slide 62).

The last axis of every array runs over the m constraints. `thresholds` is one number for them
all, or one for each.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core import checks
from core.acquisition import probability_of_feasibility
from core.checks import Array


def is_feasible(constraints: ArrayLike, thresholds: ArrayLike = 0.0) -> NDArray[np.bool_]:
    """Which of n results meet every constraint. `constraints` is (n, m), or flat for m = 1."""
    values = checks.points("constraints", constraints)
    return np.asarray((values <= _one_each(thresholds, values)).all(axis=1))


def joint_feasibility(mean: ArrayLike, sd: ArrayLike, thresholds: ArrayLike = 0.0) -> Array:
    """PF = ∏ᵢ Φ((tᵢ - μᵢ) / σᵢ) at n inputs, from (n, m) beliefs. Exact for independent GPs."""
    mean, sd = checks.points("mean", mean), checks.points("sd", sd)
    return probability_of_feasibility(mean, sd, _one_each(thresholds, mean)).prod(axis=1)


def _one_each(thresholds: ArrayLike, values: Array) -> Array:
    limits = checks.finite("thresholds", thresholds)
    if limits.shape not in ((), values.shape[1:]):
        raise ValueError(
            f"thresholds must be one number, or one for each of {values.shape[1]} constraints, "
            f"got shape {limits.shape}"
        )
    return limits
