"""The searches behind `greedy_vs_ei`: slide 30's landscape, random ones, and the two rules."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice

import numpy as np

import core
from core.checks import Array

BUDGET = 11
GRID = np.linspace(0, 10, 1001)
SLIDE_LENGTH_SCALE = 1.3
SLIDE_START = (0.8, 3.3, 4.9)
# Kernel ridge regression is the GP's mean, with the ridge as the noise variance.
NOISE_SD = np.sqrt(1e-3)

Run = list[core.Round[core.Prediction]]
RULES: dict[str, Callable[[core.Prediction, float], Array]] = {
    "greedy": lambda belief, best: belief.mean,
    "EI": lambda belief, best: core.expected_improvement(*belief, best),
}


@lru_cache(maxsize=16)
def landscape(seed: int) -> Array:
    """The hidden function on GRID: slide 30's for seed 0, or else a draw from the slide's prior."""
    if seed == 0:
        low, high = (
            np.exp(-0.5 * ((GRID - at) / width) ** 2) for at, width in [(2.4, 1.05), (7.6, 1.15)]
        )
        return 1.55 * low + 2.60 * high + 0.09 * np.sin(1.7 * GRID)
    # Knots this close fix the whole curve, and are far cheaper to draw than the grid.
    prior, knots = core.GP(core.SquaredExponential(SLIDE_LENGTH_SCALE)), GRID[::40]
    return prior.condition(knots, prior.condition().sample(knots, seed=seed)[0]).predict(GRID).mean


@lru_cache(maxsize=16)
def run(
    rule: str,
    seed: int,
    length_scale: float,
    start: tuple[float, ...],
    picks: tuple[float, ...] = (),
) -> Run:
    """The rounds after 0 to BUDGET queries. `picks` come first, in place of the rule's own."""
    prior = core.GP(core.SquaredExponential(length_scale), NOISE_SD)

    def fit(x: Array, y: Array) -> tuple[core.Prediction, float]:
        return prior.condition(x, y).predict(GRID), y.max() if len(y) else prior.mean

    measure = partial(np.interp, xp=GRID, fp=landscape(seed))
    rounds = core.search(
        measure,
        fit,
        lambda fitted: GRID[RULES[rule](*fitted).argmax()],
        start,
        dict(enumerate(picks)),
    )
    return [core.Round(r.x, r.y, r.belief[0], r.proposal) for r in islice(rounds, BUDGET + 1)]


def best_so_far(rounds: Run, seed: int) -> Array:
    """The best value after each number of queries; the function's lowest before any is seen."""
    return np.array([each.y.max(initial=landscape(seed).min()) for each in rounds])


def contest(seed: int, length_scale: float) -> dict[str, Run]:
    """Each rule's run on a random function, from the same three random samples."""
    start = tuple(np.random.default_rng([seed, 1]).uniform(GRID[0], GRID[-1], 3))
    return {rule: run(rule, seed, length_scale, start) for rule in RULES}


def shortfalls(seed: int, length_scale: float) -> Array:
    """(rule, queries): how far under the function's top each rule stands."""
    found = [best_so_far(rounds, seed) for rounds in contest(seed, length_scale).values()]
    return landscape(seed).max() - np.array(found)
