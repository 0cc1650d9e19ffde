"""The Gaussian integrals behind every score, for Y ~ N(gap, sd²). At sd = 0, Y is `gap` itself.

Arguments are not checked here, and `gap` may be -inf.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx, log_ndtr, ndtr

from core.checks import Array

# Past this many sds the density underflows, so nothing changes further out.
FAR = 40.0
LOG_ROOT_TWO_PI = np.log(2 * np.pi) / 2


def density(z: ArrayLike) -> Array:
    """φ(z), the standard normal density."""
    return np.exp(-0.5 * np.square(z)) / np.sqrt(2 * np.pi)


def z_score(gap: Array, sd: Array) -> Array:
    """gap / sd, held within ±FAR. A certain tie counts as falling short."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        z = gap / np.abs(sd)  # abs, because an sd of -0.0 would flip the sign
    return np.fmin(np.fmax(z, -FAR), FAR)


def mills_ratio(t: Array) -> Array:
    """Φ(-t) / φ(t), which stays accurate where both underflow."""
    return np.sqrt(np.pi / 2) * erfcx(t / np.sqrt(2))


def probability_positive(gap: Array, sd: Array) -> Array:
    """P(Y > 0) = Φ(z)."""
    return ndtr(z_score(gap, sd))


def expected_positive_part(gap: Array, sd: Array) -> Array:
    """E[max(Y, 0)] = sd [z Φ(z) + φ(z)].

    Written as the certain gain plus what doubt adds to it, which never turns negative in the tail.
    """
    t = np.abs(z_score(gap, sd))
    return np.maximum(gap, 0) + sd * density(t) * shortfall(t)


def shortfall(t: Array) -> Array:
    """1 - t Φ(-t) / φ(t), for t ≥ 0. Far out that cancels, and its series takes over."""
    direct = 1 - t * mills_ratio(t)
    if np.asarray(t <= 100).all():
        return direct
    u = np.maximum(t, 100) ** -2
    return np.where(t > 100, u * (1 - 3 * u + 15 * u**2 - 105 * u**3), direct)


def log_positive_part(gap: Array, sd: Array) -> tuple[Array, Array, Array]:
    """log E[max(Y, 0)], and its slopes in gap and in sd. It is finite far into the tail.

    Below zero the expectation and both its slopes share a factor φ(z), which may underflow.
    """
    size, behind = np.abs(gap), gap < 0
    t = size / np.maximum(sd, 1e-100 * size + 1e-300)
    log_density = -0.5 * t * t - LOG_ROOT_TWO_PI
    tail, mills = sd * shortfall(t), mills_ratio(t)
    phi = np.exp(log_density)
    gain = np.where(behind, tail, gap + phi * tail)
    with np.errstate(divide="ignore"):
        value = np.log(gain) + behind * log_density
    by_gap, by_sd = np.where(behind, mills, 1 - phi * mills), np.where(behind, 1, phi)
    return value, ratio(by_gap, gain), ratio(by_sd, gain)


def log_probability_positive(gap: Array, sd: Array) -> tuple[Array, Array, Array]:
    """log P(Y > 0), and its slopes in gap and in sd, for sd > 0."""
    z = gap / sd
    by_gap = 1 / (sd * mills_ratio(np.maximum(-z, -30)))
    return log_ndtr(z), by_gap, -z * by_gap


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, and zero where a certain belief leaves a score flat."""
    return top / np.where(bottom > 1e-300, bottom, np.inf)
