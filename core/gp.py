"""Exact Gaussian-process regression (slides 19 and 23).

    x, y    the n observed inputs (n, d) and values (n,)
    at      the m inputs to predict at (m, d)
    K, k    kernel(x, x) (n, n) and kernel(x, at) (n, m)
    C       K + σₑ² I, the covariance of the observations
    L       the lower Cholesky factor: L Lᵀ = C

Slide 19 says μ = kᵀ C⁻¹ y and σ² = k(at, at) - kᵀ C⁻¹ k. With v = L⁻¹ k and w = L⁻¹ y these are
μ = vᵀ w and σ² = k(at, at) - vᵀ v, so no matrix is ever inverted.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dtrsm

from core import checks
from core.checks import Array, Seed
from core.kernels import Kernel, Radial

# The least noise variance, as a share of the prior variance. It lets exact observations coincide.
NOISE_FLOOR = 1e-10


class Prediction(NamedTuple):
    mean: Array
    sd: Array


class Evidence(NamedTuple):
    """The log marginal likelihood, total = data_fit + simplicity - (n/2) log 2π."""

    data_fit: Array
    simplicity: Array
    total: Array


@dataclass(frozen=True)
class GP:
    """A prior over functions, f ~ GP(mean, kernel), measured with Gaussian noise."""

    kernel: Kernel
    noise_sd: float = 0.0
    mean: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise TypeError(f"kernel must be one such as Matern52(0.5), got {self.kernel!r}")
        checks.single("noise_sd", checks.non_negative("noise_sd", self.noise_sd))
        checks.single("mean", checks.finite("mean", self.mean))

    def condition(self, x: ArrayLike = (), y: ArrayLike = ()) -> "Posterior":
        """The belief after observing y at x. With no data it is the prior."""
        x = checks.points("x", x).copy()
        y = checks.one_each("y", y, len(x)).copy()
        L = noisy_cholesky(self.kernel(x, x), self.noise_sd)
        return Posterior(self, x, y, L, solve_lower(L, (y - self.mean)[:, None])[:, 0])


@dataclass(frozen=True, eq=False)
class Posterior:
    """A GP conditioned on data. Made by `GP.condition`."""

    prior: GP
    x: Array
    y: Array
    L: Array
    w: Array

    def predict(self, at: ArrayLike) -> Prediction:
        """Mean and sd of f itself; a new measurement adds the noise variance to sd²."""
        at, v = self._whiten(at)
        variance = self.prior.kernel.variances(at) - np.einsum("nm,nm->m", v, v)
        return Prediction(self.prior.mean + self.w @ v, np.sqrt(np.maximum(variance, 0)))

    def covariance(self, at: ArrayLike) -> Array:
        """The (m, m) joint covariance of f."""
        at, v = self._whiten(at)
        return self.prior.kernel(at, at) - v.T @ v

    def sample(self, at: ArrayLike, count: int = 1, *, seed: Seed) -> Array:
        """`count` functions drawn from the belief, one a row: (count, m)."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"count must be a whole number, 0 or more, got {count!r}")
        mean = self.predict(at).mean
        # Rounding in the covariance is of the prior's size, however small the posterior's is.
        jitter = NOISE_FLOOR * self.prior.kernel.diagonal(at).max(initial=0)
        root = noisy_cholesky(self.covariance(at), np.sqrt(jitter))
        return mean + np.random.default_rng(seed).standard_normal((count, len(mean))) @ root.T

    @property
    def evidence(self) -> Evidence:
        return _evidence(self.L, self.w)

    def _whiten(self, at: ArrayLike) -> tuple[Array, Array]:
        at = checks.points("at", at, self.x.shape[1] if len(self.x) else None)
        return at, solve_lower(self.L, self.prior.kernel(self.x, at))


def evidence_by_length_scale(
    prior: GP, x: ArrayLike, y: ArrayLike, length_scales: ArrayLike
) -> Evidence:
    """The evidence with each of `length_scales` in place of the prior's own, all in one go."""
    kernel = prior.kernel
    if not isinstance(kernel, Radial) or isinstance(kernel.length_scale, tuple):
        raise ValueError("prior must have a radial kernel with a single length scale")
    x = checks.points("x", x)
    residuals = checks.one_each("y", y, len(x)) - prior.mean
    stretch = checks.positive("length_scales", length_scales) / kernel.length_scale
    r2 = kernel.squared_distances(x, x) / np.square(stretch)[..., None, None]
    L = noisy_cholesky(kernel.amplitude**2 * kernel.correlation(r2), prior.noise_sd)
    return _evidence(L, np.asarray(np.linalg.solve(L, residuals), dtype=float))


def best_length_scale(prior: GP, x: ArrayLike, y: ArrayLike, low: float, high: float) -> float:
    """The length scale in [low, high] with the most evidence: a sweep, then two closer ones."""
    if not checks.positive("low", low) < checks.positive("high", high):
        raise ValueError(f"low must be below high, got {low} and {high}")
    for count in (61, 31, 31):
        scales = np.exp(np.linspace(np.log(low), np.log(high), count)).clip(low, high)
        best = int(evidence_by_length_scale(prior, x, y, scales).total.argmax())
        low, high = scales[max(best - 1, 0)], scales[min(best + 1, count - 1)]
    return float(scales[best])


def noisy_cholesky(K: Array, noise_sd: float) -> Array:
    """L for C = K + σₑ² I. Leading axes of K are a batch."""
    floor = NOISE_FLOOR * K.max(initial=1e-290)
    try:
        return np.linalg.cholesky(K + max(noise_sd**2, floor) * np.eye(K.shape[-1]))
    except np.linalg.LinAlgError as error:
        raise ValueError(
            "the covariance matrix is not positive definite: "
            "raise noise_sd, or check that the kernel is a valid one"
        ) from error


def solve_lower(L: Array, b: Array) -> Array:
    """L⁻¹ b. BLAS is called directly, on the transposed problem, so that nothing is reordered."""
    return dtrsm(1.0, L.T, b.T, side=1).T if b.size else b


def _evidence(L: Array, w: Array) -> Evidence:
    data_fit = -0.5 * np.square(w).sum(axis=-1)  # -½ yᵀ C⁻¹ y
    simplicity = -np.log(np.diagonal(L, axis1=-2, axis2=-1)).sum(axis=-1)  # -½ log |C|
    return Evidence(
        data_fit, simplicity, data_fit + simplicity - w.shape[-1] / 2 * np.log(2 * np.pi)
    )
