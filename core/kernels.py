"""Kernels: the covariance k(x, x') between a function's values at two inputs (slides 22, 90).

a, b           inputs, (n, d) and (m, d); a flat array is n points of one input
length_scale   ℓ, the slides' λ: one number, or one for each input
amplitude      σ₀, the prior sd of f
r              the distance from x to x', in length scales
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array


class Kernel(ABC):
    """`k(a, b)` is the (n, m) covariance matrix, and `k.diagonal(a)` the n variances."""

    def __call__(self, a: ArrayLike, b: ArrayLike) -> Array:
        a = checks.points("a", a)
        b = checks.points("b", b, a.shape[1] if len(a) else None)
        return self.matrix(a, b) if len(a) and len(b) else np.zeros((len(a), len(b)))

    def diagonal(self, a: ArrayLike) -> Array:
        return self.variances(checks.points("a", a))

    @abstractmethod
    def matrix(self, a: Array, b: Array) -> Array:
        """k(aᵢ, bⱼ), for inputs that are already checked."""

    @abstractmethod
    def variances(self, a: Array) -> Array:
        """k(aᵢ, aᵢ), for inputs that are already checked."""


@dataclass(frozen=True)
class Radial(Kernel):
    """A kernel that depends on distance alone: k = σ₀² correlation(r²)."""

    length_scale: float | tuple[float, ...] = 1.0
    amplitude: float = 1.0

    def __post_init__(self) -> None:
        scales = checks.positive("length_scale", self.length_scale)
        if scales.ndim > 1:
            raise ValueError(f"length_scale must be a number or a flat list, got {scales.shape}")
        # A tuple keeps the record hashable and out of the caller's reach.
        frozen = tuple(scales.tolist()) if scales.ndim else float(scales)
        object.__setattr__(self, "length_scale", frozen)
        checks.single("amplitude", checks.positive("amplitude", self.amplitude))

    @abstractmethod
    def correlation(self, r2: Array) -> Array:
        """k / σ₀² at the squared distance r²."""

    def squared_distances(self, a: Array, b: Array) -> Array:
        inputs = a.shape[1]
        scales = self.length_scale
        if not isinstance(scales, tuple):
            scales = (scales,) * inputs
        if len(scales) != inputs:
            raise ValueError(f"length_scale has {len(scales)} entries for {inputs} inputs")
        # Differences, not |a|² + |b|² - 2ab: that loses close points far from the origin.
        r2 = np.zeros((len(a), len(b)))
        for column, scale in enumerate(scales):
            r2 += np.square(np.subtract.outer(a[:, column], b[:, column]) / scale)
        return r2

    def matrix(self, a: Array, b: Array) -> Array:
        return self.amplitude**2 * self.correlation(self.squared_distances(a, b))

    def variances(self, a: Array) -> Array:
        return np.full(len(a), float(self.amplitude) ** 2)


class SquaredExponential(Radial):
    """k = σ₀² exp(-r²/2): infinitely smooth functions."""

    def correlation(self, r2: Array) -> Array:
        return np.exp(-r2 / 2)


class Matern52(Radial):
    """k = σ₀² (1 + √5 r + 5r²/3) exp(-√5 r): twice differentiable."""

    def correlation(self, r2: Array) -> Array:
        s = np.sqrt(5 * r2)
        return (1 + s + s * s / 3) * np.exp(-s)


class Matern32(Radial):
    """k = σ₀² (1 + √3 r) exp(-√3 r): once differentiable."""

    def correlation(self, r2: Array) -> Array:
        s = np.sqrt(3 * r2)
        return (1 + s) * np.exp(-s)


class Matern12(Radial):
    """k = σ₀² exp(-r): continuous, and nowhere differentiable."""

    def correlation(self, r2: Array) -> Array:
        return np.exp(-np.sqrt(r2))
