"""Fitting a kernel by trying every combination of a few values (slide 73)."""

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.gp import GP, NOISE_FLOOR, Posterior
from core.kernels import Kernel, Periodic, Radial, SquaredExponential


def grid_search(
    prior: GP,
    x: ArrayLike,
    y: ArrayLike,
    length_scales: ArrayLike,
    amplitudes: ArrayLike,
    periods: ArrayLike | None = None,
) -> Posterior:
    """The posterior with the most evidence on the grid, for a radial or a periodic kernel.

    The noise and the mean stay the prior's, and so does the period unless `periods` are given.
    """
    data, kernel = prior.condition(x, y), prior.kernel
    scales = checks.positive("length_scales", length_scales).ravel()
    amplitudes = checks.positive("amplitudes", amplitudes).ravel()
    gaps = data.x[:, None] - data.x
    if isinstance(kernel, Periodic):
        periods = checks.positive("periods", kernel.period if periods is None else periods).ravel()
        # The periodic kernel is the squared exponential of a chord, with x wound round a circle.
        radial: Radial = SquaredExponential()
        distances = 2 * np.sin(np.pi * gaps / periods.reshape(-1, 1, 1, 1))
    elif isinstance(kernel, Radial) and periods is None:
        radial, distances = kernel, gaps[None]
    else:
        raise ValueError("prior must have a periodic kernel, or a radial one and no periods")
    if not len(distances) * scales.size * amplitudes.size:
        raise ValueError("the grid is empty: give each parameter one value or more")
    r2 = np.square(distances).sum(axis=-1).transpose(1, 2, 0).copy()
    correlations = radial.correlation(r2[..., None, None] / scales**2)
    totals = _evidence(correlations * amplitudes[:, None] ** 2, data)
    by_period, by_amplitude, by_scale = np.unravel_index(totals.argmax(), totals.shape)
    values = float(scales[by_scale]), float(amplitudes[by_amplitude])
    best: Kernel = type(radial)(*values)
    if periods is not None:
        best = Periodic(*values, float(np.ravel(periods)[by_period]))
    return GP(best, prior.noise_sd, prior.mean).condition(data.x, data.y)


def _evidence(K: checks.Array, data: Posterior) -> checks.Array:
    """The log evidence, up to a constant, of a K with the grid along its trailing axes.

    p(y) = p(y₁) p(y₂ | y₁) ..., so each reading is scored and then conditioned on. Thousands of
    tiny matrices go several times faster this way than through a Cholesky call each. K is used up.
    """
    noise = max(data.prior.noise_sd**2, NOISE_FLOOR * K.max(initial=0))
    total = np.zeros(K.shape[2:])
    surprise = np.add.outer(data.y - data.prior.mean, total)
    for i in range(len(K)):
        variance, k = K[i, i] + noise, K[i, i + 1 :]
        total -= (surprise[i] ** 2 / variance + np.log(variance)) / 2
        for j, gain in enumerate(k / variance, i + 1):
            surprise[j] -= gain * surprise[i]
            K[j, j:] -= gain * K[i, j:]
    return total
