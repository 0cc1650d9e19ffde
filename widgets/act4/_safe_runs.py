"""The searches behind `safe_search`: slide 61's problem or a random one, from one safe input."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import core
from core.checks import Array
from widgets.act4._constrained_runs import NOISE_SD, measure
from widgets.demo.replay import Replay

BUDGET = 15
GRID = np.linspace(0, 1, 101)
OBJECTIVE = core.GP(core.SquaredExponential(0.1, 0.5), NOISE_SD, mean=0.7)
TRUE_SCALE = 0.13


def constraint_prior(length_scale: float) -> core.GP:
    return core.GP(core.SquaredExponential(length_scale, 0.6), NOISE_SD)


@lru_cache(maxsize=8)
def landscape(seed: int) -> Array:
    """Rows of (f, c) on GRID: slide 61's for seed 0, or else draws from the two priors.

    A drawn c is conditioned on being -0.5 in the middle, so that there is somewhere to start.
    """
    if seed == 0:
        return measure(GRID)
    rng = np.random.default_rng(seed)
    beliefs = OBJECTIVE.condition(), constraint_prior(TRUE_SCALE).condition([0.45], [-0.5])
    return np.column_stack([belief.sample(GRID, seed=rng)[0] for belief in beliefs])


def index(x: Array | float) -> np.ndarray:
    return np.rint(np.multiply(x, len(GRID) - 1)).astype(int)


class Setting(NamedTuple):
    seed: int
    start: float
    threshold: float
    length_scale: float

    def measure(self, x: Array) -> Array:
        return landscape(self.seed)[index(x)]

    def fit(self, x: Array, y: Array) -> tuple[core.Posterior, core.Posterior]:
        constraint = constraint_prior(self.length_scale)
        return OBJECTIVE.condition(x, y[:, 0]), constraint.condition(x, y[:, 1])


class Scored(NamedTuple):
    objective: core.Prediction
    constraint: core.Prediction
    score: Array


@lru_cache(maxsize=16)
def safe_run(setting: Setting, kappa: float) -> Replay[core.Round[core.SafeSets]]:
    start = GRID[index(setting.start)]

    def fit(x: Array, y: Array) -> core.SafeSets:
        return core.safe_sets(*setting.fit(x, y), GRID, setting.threshold, kappa, start == GRID)

    return Replay(core.search(setting.measure, fit, lambda sets: GRID[sets.choice], [start]))


@lru_cache(maxsize=16)
def bold_run(setting: Setting) -> Replay[core.Round[Scored]]:
    """EI × PF from the same start."""

    def fit(x: Array, y: Array) -> Scored:
        f, c = (belief.predict(GRID) for belief in setting.fit(x, y))
        chance = core.probability_of_feasibility(*c, setting.threshold)
        best = core.best_feasible(y[:, 0], y[:, 1], setting.threshold)
        return Scored(f, c, core.constrained_expected_improvement(*f, best, chance))

    start = GRID[index(setting.start)]
    return Replay(core.search(setting.measure, fit, lambda now: GRID[now.score.argmax()], [start]))
