"""The multivariate Gaussian: its contours, and conditioning (slides 12-20 and 89).

μ, Σ    the mean (d,) and covariance (d, d) of a Gaussian vector
"""

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array


def ellipse(mean: ArrayLike, covariance: ArrayLike, sds: float = 2, count: int = 72) -> Array:
    """`count` points, (count, 2), on the contour (z - μ)ᵀ Σ⁻¹ (z - μ) = sds². The loop closes.

    It holds 1 - exp(-sds²/2) of the probability: 86% at two sds. A singular Σ gives a segment.
    """
    mean, covariance = _joint(mean, covariance)
    if len(mean) != 2:
        raise ValueError(f"mean must have two entries for an ellipse, got {len(mean)}")
    sds = checks.single("sds", checks.non_negative("sds", sds))
    angles = np.linspace(0, 2 * np.pi, checks.count("count", count, 3))
    variances, axes = np.linalg.eigh(covariance)
    # The symmetric root, unlike the axes themselves, changes smoothly with Σ.
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    return mean + sds * np.column_stack([np.cos(angles), np.sin(angles)]) @ root


def _joint(mean: ArrayLike, covariance: ArrayLike) -> tuple[Array, Array]:
    mean, covariance = checks.finite("mean", mean), checks.finite("covariance", covariance)
    if mean.ndim != 1 or covariance.shape != 2 * mean.shape:
        raise ValueError(
            f"mean and covariance must have shapes (d,) and (d, d), "
            f"got {mean.shape} and {covariance.shape}"
        )
    rounding = 1e-8 * abs(covariance).max(initial=0)
    if (abs(covariance - covariance.T) > rounding).any():
        raise ValueError("covariance must be symmetric")
    if (np.linalg.eigvalsh(covariance) < -rounding).any():
        raise ValueError("covariance must be positive semidefinite")
    return mean, covariance
