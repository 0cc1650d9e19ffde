"""Standard test functions (slide 95), each a loss to minimise with a known least value."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.checks import Array


class Problem(NamedTuple):
    """`loss` maps (n, d) inputs within `bounds` to n values, none under `least`."""

    loss: Callable[[Array], Array]
    bounds: tuple[tuple[float, float], ...]
    least: float

    def at_unit(self, unit: Array) -> Array:
        """The loss at points of the unit cube, stretched over the bounds."""
        low, high = np.transpose(self.bounds)
        return self.loss(low + (high - low) * unit)


def _branin(x: Array) -> Array:
    a, b = x.T
    valley = b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def _goldstein_price(x: Array) -> Array:
    a, b = x.T
    first = (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    second = (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2)
    return (1 + first) * (30 + second)


def _six_hump_camel(x: Array) -> Array:
    a, b = x.T
    return (4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + (4 * b**2 - 4) * b**2


def _rosenbrock(x: Array) -> Array:
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1)


def hartmann(steepness: list[list[float]], centers: list[list[int]]) -> Callable[[Array], Array]:
    """Four Gaussian wells. Their centres are in ten-thousandths."""
    A, P = np.array(steepness), np.array(centers) / 1e4
    return lambda x: -np.exp(-(A * (x[:, None] - P) ** 2).sum(axis=-1)) @ [1, 1.2, 3, 3.2]


_hartmann_6 = hartmann(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ],
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ],
)

PROBLEMS = {
    "Branin": Problem(_branin, ((-5, 10), (0, 15)), 5 / (4 * np.pi)),
    "Goldstein-Price": Problem(_goldstein_price, ((-2, 2),) * 2, 3.0),
    "six-hump camel": Problem(_six_hump_camel, ((-3, 3), (-2, 2)), -1.0316284535),
    "Hartmann 6": Problem(_hartmann_6, ((0, 1),) * 6, -3.3223680115),
    "Rosenbrock 4": Problem(_rosenbrock, ((-2.048, 2.048),) * 4, 0.0),
}
