"""The searches behind `constrained_run`: slide 61's problem, two GPs, and the two rules."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

import core
from core.checks import Array

BUDGET = 10
GRID = np.linspace(0, 1, 401)
RULES = ("EI × PF", "EI")
NOISE_SD = 0.01


def bump(x: Array, center: float, width: float) -> Array:
    return np.exp(-0.5 * ((x - center) / width) ** 2)


def measure(x: Array) -> Array:
    """One experiment gives both numbers: rows of (objective, constraint)."""
    objective = (
        0.25 + 0.75 * bump(x, 0.24, 0.09) + 1.15 * bump(x, 0.72, 0.08) + 0.15 * np.sin(9 * x)
    )
    constraint = -0.45 + 1.2 * bump(x, 0.70, 0.12) + 0.12 * np.sin(7 * x + 1)
    return np.column_stack([objective, constraint])


class Beliefs(NamedTuple):
    """Both posteriors on GRID, and what a rule makes of them."""

    objective: core.Prediction
    constraint: core.Prediction
    incumbent: float | None
    feasibility: Array
    score: Array


@lru_cache(maxsize=128)
def posteriors(x: tuple[float, ...], scales: tuple[float, float]) -> list[core.Prediction]:
    """Cached, because dragging the threshold leaves most queries where they were."""
    f, c = measure(np.array(x)).T
    objective = core.GP(core.SquaredExponential(scales[0], 0.5), NOISE_SD, f.mean() if x else 0)
    constraint = core.GP(core.SquaredExponential(scales[1], 0.6), NOISE_SD)
    return [objective.condition(x, f).predict(GRID), constraint.condition(x, c).predict(GRID)]


def run(
    rule: str,
    queries: int,
    threshold: float,
    scales: tuple[float, float],
    start: tuple[float, ...],
    by_hand: dict[int, float],
) -> core.Round[Beliefs]:
    """The round after so many queries."""

    def fit(x: Array, y: Array) -> Beliefs:
        objective, constraint = posteriors(tuple(x.tolist()), scales)
        feasibility = core.probability_of_feasibility(*constraint, threshold)
        if rule == "EI":
            incumbent = float(y[:, 0].max()) if len(y) else None
            score = core.expected_improvement(*objective, incumbent or 0)
        else:
            incumbent = core.best_feasible(y[:, 0], y[:, 1], threshold)
            score = core.constrained_expected_improvement(*objective, incumbent, feasibility)
        return Beliefs(objective, constraint, incumbent, feasibility, score)

    rounds = core.search(measure, fit, lambda fitted: GRID[fitted.score.argmax()], start, by_hand)
    return next(islice(rounds, queries, None))
