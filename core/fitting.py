"""Choosing a prior's parameters by the marginal likelihood (slides 23-25, 90).

`fixed` names parameters to leave alone, and `bounds` maps a name to (low, high). A name covers
every parameter that has it, such as all the length scales. A parameter that is zero stays zero.
"""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array, Seed
from core.gp import GP, NOISE_FLOOR, Evidence, Posterior, evidence_from, noisy_cholesky, solve_lower
from core.kernels import Radial

Bounds = Mapping[str, tuple[float, float]]
# Without bounds, a parameter stays within this factor of its first value.
REACH = 1e3
# A restart draws each parameter from within this factor of its first value, or from its bounds.
SCATTER = 10.0
MOST_STEPS = 15_000


def fit(
    prior: GP,
    x: ArrayLike,
    y: ArrayLike,
    *,
    restarts: int = 4,
    seed: Seed = 0,
    fixed: Collection[str] = (),
    bounds: Bounds | None = None,
    most_steps: int = MOST_STEPS,
) -> Posterior:
    """The posterior with the most evidence, after climbs from the prior and from random starts."""
    restarts = checks.count("restarts", restarts)
    most_steps = checks.count("most_steps", most_steps, 1)
    climber = _Climber(prior, x, y, fixed, bounds or {})
    low, high = climber.limits(SCATTER)
    starts = [climber.start, *np.random.default_rng(seed).uniform(low, high, (restarts, len(low)))]
    ends = [climber.posterior(climber.path(start, most_steps)[-1]) for start in starts]
    return max(ends, key=lambda end: float(end.evidence.total))


def climb_evidence(
    prior: GP,
    x: ArrayLike,
    y: ArrayLike,
    *,
    fixed: Collection[str] = (),
    bounds: Bounds | None = None,
) -> list[Posterior]:
    """Every step of one climb from the prior's own parameters, which ends on a local maximum."""
    climber = _Climber(prior, x, y, fixed, bounds or {})
    return [climber.posterior(theta) for theta in climber.path(climber.start)]


def evidence_by_length_scale(
    prior: GP, x: ArrayLike, y: ArrayLike, length_scales: ArrayLike
) -> Evidence:
    """The evidence with each of `length_scales` in place of the prior's own, all in one go."""
    K, residuals = _stretched(prior, x, y, length_scales)
    L = noisy_cholesky(K, prior.noise_sd)
    w = np.empty(L.shape[:-1])
    for index in np.ndindex(L.shape[:-2]):  # NumPy's batched solve would factorise each L again
        w[index] = solve_lower(L[index], residuals[:, None])[:, 0]
    return evidence_from(L, w)


def evidence_grid(
    prior: GP, x: ArrayLike, y: ArrayLike, length_scales: ArrayLike, noise_sds: ArrayLike
) -> Evidence:
    """The evidence with a row for each of `noise_sds` and a column for each of `length_scales`.

    C = K + σₑ² I has K's eigenvectors, and K's eigenvalues plus σₑ². So one decomposition for each
    length scale serves every noise level.
    """
    K, residuals = _stretched(prior, x, y, np.ravel(length_scales))
    floor = NOISE_FLOOR * K.max(initial=1e-290)
    noise = np.maximum(checks.non_negative("noise_sds", noise_sds) ** 2, floor)
    eigenvalues, eigenvectors = np.linalg.eigh(K)
    variances = eigenvalues + noise.reshape(-1, 1, 1)
    data_fit = -0.5 * (np.square(residuals @ eigenvectors) / variances).sum(axis=-1)
    simplicity = -0.5 * np.log(variances).sum(axis=-1)
    constant = len(residuals) / 2 * np.log(2 * np.pi)
    return Evidence(data_fit, simplicity, data_fit + simplicity - constant)


def best_length_scale(prior: GP, x: ArrayLike, y: ArrayLike, low: float, high: float) -> float:
    """The length scale in [low, high] with the most evidence: a sweep, then three closer ones."""
    if not checks.positive("low", low) < checks.positive("high", high):
        raise ValueError(f"low must be below high, got {low} and {high}")
    for count in (61, 13, 13, 13):
        scales = np.exp(np.linspace(np.log(low), np.log(high), count)).clip(low, high)
        best = int(evidence_by_length_scale(prior, x, y, scales).total.argmax())
        low, high = scales[max(best - 1, 0)], scales[min(best + 1, count - 1)]
    return float(scales[best])


def _stretched(
    prior: GP, x: ArrayLike, y: ArrayLike, length_scales: ArrayLike
) -> tuple[Array, Array]:
    """K for each length scale, and y less the prior mean."""
    kernel = prior.kernel
    if not isinstance(kernel, Radial) or isinstance(kernel.length_scale, tuple):
        raise ValueError("prior must have a radial kernel with a single length scale")
    x = checks.points("x", x)
    residuals = checks.one_each("y", y, len(x)) - prior.mean
    stretch = checks.positive("length_scales", length_scales) / kernel.length_scale
    r2 = kernel.squared_distances(x, x) / np.square(stretch)[..., None, None]
    return kernel.amplitude**2 * kernel.correlation(r2), residuals


class _Climber:
    """L-BFGS-B on θ, the logarithms of the free parameters."""

    def __init__(
        self, prior: GP, x: ArrayLike, y: ArrayLike, fixed: Collection[str], bounds: Bounds
    ) -> None:
        self.prior, self.data = prior, prior.condition(x, y)
        names = [name for name, _ in prior.parameters]
        self.values = np.array([value for _, value in prior.parameters], dtype=float)
        for argument, given in [("fixed", fixed), ("bounds", bounds)]:
            if unknown := sorted(set(given) - set(names)):
                raise ValueError(f"{argument} names {unknown}, but the parameters are {names}")
        for name, pair in bounds.items():
            ends = checks.positive(f"bounds for {name}", pair)
            if ends.shape != (2,) or ends[0] > ends[1]:
                raise ValueError(f"bounds for {name} must be (low, high), got {pair}")
        self.free = np.flatnonzero(~np.isin(names, list(fixed)) & (self.values > 0))
        self.bounds = [bounds.get(names[i]) for i in self.free]
        self.start = np.log(self.values[self.free]).clip(*self.limits(REACH))

    def limits(self, factor: float) -> Array:
        pairs = zip(self.bounds, self.values[self.free], strict=True)
        return np.log([given or (v / factor, v * factor) for given, v in pairs]).reshape(-1, 2).T

    def posterior(self, theta: Array) -> Posterior:
        values = self.values.copy()
        values[self.free] = np.exp(theta)
        return self.prior.with_parameters(values).condition(self.data.x, self.data.y)

    def path(self, start: Array, most_steps: int = MOST_STEPS) -> list[Array]:
        from scipy.optimize import minimize  # slow to import, and many uses never fit

        path = [start]
        if not start.size:
            return path
        # L-BFGS-B's first step is as long as the gradient, and a steep one would leap to a bound.
        scale = max(1, np.abs(self.posterior(start).evidence_gradient[self.free]).max())

        def loss(theta: Array) -> tuple[Array, Array]:
            posterior = self.posterior(theta)
            return -posterior.evidence.total / scale, -posterior.evidence_gradient[
                self.free
            ] / scale

        minimize(
            loss,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=self.limits(REACH).T,
            callback=lambda theta: path.append(theta.copy()),
            options={"gtol": 1e-5 / scale, "ftol": 1e-9 / scale, "maxiter": most_steps},
        )
        return path
