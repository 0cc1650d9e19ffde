"""The searches behind `constrained_2d`: three hills on the unit square, and two constraints."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import core
from core.checks import Array
from widgets.demo.replay import Replay

BUDGET, STARTS, SIDE = 30, 4, 33
RULES = ("random", "EI", "EI × PF")
TICKS = (np.arange(SIDE) + 0.5) / SIDE
GRID = np.stack(np.meshgrid(TICKS, TICKS), axis=-1).reshape(-1, 2)
# Each hill's centre, height and width. The first constraint is a disc around the tallest.
HILLS = (((0.7, 0.68), 1.5, 0.17), ((0.22, 0.25), 1.1, 0.14), ((0.2, 0.8), 0.8, 0.12))
CENTER = np.array(HILLS[0][0])
OBJECTIVE = core.GP(core.SquaredExponential(0.17, 0.5), 0.01, mean=0.4)
CONSTRAINT = core.GP(core.SquaredExponential(0.35, 0.4), 0.01)


def shore(x1: Array, level: float) -> Array:
    """The second constraint forbids everything under this curve."""
    return level + 0.12 * np.cos(5 * x1)


def objective(x: Array) -> Array:
    hills = [top * np.exp(-0.5 * np.square((x - at) / wide).sum(axis=1)) for at, top, wide in HILLS]
    return np.sum(hills, axis=0)


class Problem(NamedTuple):
    constraints: int
    radius: float
    level: float

    def measure(self, x: Array) -> Array:
        """Rows of the objective and then each constraint, which is met at or under zero."""
        disc = self.radius - np.linalg.norm(x - CENTER, axis=1)
        columns = [objective(x), disc, shore(x[:, 0], self.level) - x[:, 1]]
        return np.column_stack(columns[: 1 + self.constraints])


class Scores(NamedTuple):
    """On GRID. A rule that ignores the constraints has no feasibility."""

    score: Array
    feasibility: Array | None = None


def best_allowed(y: Array) -> float | None:
    # Every constraint is met exactly when the largest is.
    return core.best_feasible(y[:, 0], y[:, 1:].max(axis=1))


@lru_cache(maxsize=9)
def run(rule: str, problem: Problem, seed: int) -> Replay[core.Round[Scores]]:
    rng = np.random.default_rng(seed)
    start = GRID[rng.choice(len(GRID), STARTS, replace=False)]

    def fit(x: Array, y: Array) -> Scores:
        if rule == "random":
            return Scores(rng.random(len(GRID)))
        f = OBJECTIVE.condition(x, y[:, 0]).predict(GRID)
        if rule == "EI":
            return Scores(core.expected_improvement(*f, y[:, 0].max()))
        mean, sd = np.stack([CONSTRAINT.condition(x, c).predict(GRID) for c in y.T[1:]], axis=-1)
        chance = core.joint_feasibility(mean, sd)
        return Scores(core.constrained_expected_improvement(*f, best_allowed(y), chance), chance)

    return Replay(core.search(problem.measure, fit, lambda now: GRID[now.score.argmax()], start))
