"""The hidden functions of `blind_search`, and the players who search them."""

from functools import lru_cache, partial
from itertools import islice

import numpy as np

import core
from core.checks import Array

BUDGET = 10
GRID = np.linspace(0, 10, 251)
# The functions are drawn from the very prior that the belief starts from.
PRIOR = core.GP(core.SquaredExponential(0.9))


@lru_cache(maxsize=16)
def hidden(seed: int) -> Array:
    """A function's values on GRID."""
    return PRIOR.condition().sample(GRID, seed=seed)[0]


@lru_cache(maxsize=32)
def play(rule: str, seed: int, picks: tuple[float, ...] = ()) -> list[core.Round[core.Posterior]]:
    """The rounds after 0 to BUDGET queries. `picks` come first, and the rule spends the rest."""
    rng = np.random.default_rng([seed, 1])

    def choose(belief: core.Posterior) -> float:
        if rule == "random":
            return rng.choice(GRID)
        if not len(belief.y):  # every input ties
            return GRID.mean()
        if rule == "widest gap":
            edges = np.sort([GRID[0], *belief.x[:, 0], GRID[-1]])
            widest = np.diff(edges).argmax()
            return edges[widest : widest + 2].mean()
        if rule == "UCB":
            return GRID[core.upper_confidence_bound(*belief.predict(GRID), kappa=2).argmax()]
        return GRID[core.expected_improvement(*belief.predict(GRID), belief.y.max()).argmax()]

    measure = partial(np.interp, xp=GRID, fp=hidden(seed))
    rounds = core.search(measure, PRIOR.condition, choose, (), dict(enumerate(picks)))
    return list(islice(rounds, BUDGET + 1))
