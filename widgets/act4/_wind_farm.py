"""The toy behind `contextual_wind`: two turbines, one wake, and the learner. Angles are degrees."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

import core
from core.checks import Array
from widgets.demo.replay import Replay

HORIZON = 120
YAWS = np.linspace(-40, 40, 41)
WIDEST_WIND = 15
# The share of wind speed lost mid-wake, the wake's sd as an angle, and its turn per degree of yaw.
DEFICIT, WAKE_WIDTH, STEERING = 0.3, 5.0, 0.25


def wake_angle(yaw: ArrayLike, wind: ArrayLike) -> Array:
    """The wake's direction, measured from the line of the turbines."""
    return np.add(wind, STEERING * np.asarray(yaw))


def efficiency(yaw: ArrayLike, wind: ArrayLike) -> Array:
    """The pair's power, as a share of what two turbines facing a free wind would make."""
    front = np.cos(np.radians(yaw)) ** 2
    slowing = DEFICIT * front * np.exp(-0.5 * (wake_angle(yaw, wind) / WAKE_WIDTH) ** 2)
    return (front + (1 - slowing) ** 3) / 2


@lru_cache(maxsize=4)
def run(
    kappa: float, wind_scale: float, noise_sd: float, seed: int
) -> Replay[core.Round[core.Posterior]]:
    """Rounds over rows of (yaw, wind). Each trial's wind is random, and is seen before choosing."""
    rng = np.random.default_rng(seed)
    winds = rng.uniform(-WIDEST_WIND, WIDEST_WIND, HORIZON + 1)
    over_yaw = core.OnColumns(core.SquaredExponential(20, 0.15), (0,))
    over_wind = core.OnColumns(core.SquaredExponential(wind_scale), (1,))
    return Replay(
        core.search(
            lambda rows: rng.normal(efficiency(*rows.T), noise_sd),
            core.GP(over_yaw * over_wind, noise_sd, mean=0.8).condition,
            lambda belief: core.contextual_query(belief, YAWS, winds[len(belief.y)], kappa),
            start=np.empty((0, 2)),
        )
    )


def running_averages(trials: Array) -> Array:
    """Rows of true efficiency so far, in the same winds: learner, facing the wind, best yaw."""
    yaw, wind = trials.T
    each = efficiency(yaw, wind), efficiency(0, wind), efficiency(YAWS[:, None], wind).max(axis=0)
    return np.cumsum(each, axis=1) / np.arange(1, len(trials) + 1)


def ahead_since(learner: Array, facing: Array) -> int | None:
    """The trial from which the learner's average has stayed ahead, or None if it is not ahead."""
    if not len(learner) or learner[-1] <= facing[-1]:
        return None
    return int(np.flatnonzero(learner <= facing).max(initial=-1)) + 2
