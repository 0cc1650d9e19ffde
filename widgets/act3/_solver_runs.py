"""The entrants of the solver race, and slide 40's surface grown to any dimension."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from core.checks import Array
from core.solvers import cma_es, direct, gradient_ascent
from widgets.act3 import _ei_square as square

SOLVERS = ("gradient ascent", "DIRECT", "CMA-ES", "random")
# Not an entrant: it starts beside the best observations, to find the value that the others chase.
SCOUT = "scout"
DIMENSIONS = (2, 3, 5, 10, 20)
BUDGET, STARTS = 1000, 10
SPENT = np.arange(1, BUDGET + 1)

# Values in the order that they were scored, and which of them came with a gradient.
Batch = tuple[Array, np.ndarray | bool]


@lru_cache(maxsize=16)
def problem(d: int, seed: int) -> square.Acquisition:
    """EI after 10 d measurements. Three in ten lie near a hill, as they would partway in a run."""
    if d == 2:
        return square.surface()
    rng = np.random.default_rng([d, seed])
    centers = np.hstack([square.CENTERS, rng.uniform(0.2, 0.8, (3, d - 2))])
    near = (centers + rng.normal(0, 0.07, (d, 3, d))).reshape(-1, d).clip(0, 1)
    x = np.concatenate([near, rng.random((7 * d, d))])
    stretch = np.sqrt(d / 2)  # as distances in the box grow
    y = square.hidden(x, centers, stretch * square.WIDTHS)
    return square.Acquisition(square.fitted(x, y, stretch * square.LENGTH_SCALE))


def batches(solver: str, d: int, seed: int, run: int) -> Iterator[Batch]:
    """A solver's evaluations. One that converges starts again at random."""
    ei, box, rng = problem(d, seed), [(0, 1)] * d, np.random.default_rng([seed, d, run, 1])
    if solver == SCOUT:
        starts = ei.posterior.x[np.argsort(-ei.posterior.y)[:STARTS]]
        yield from ((s.scored, False) for s in gradient_ascent(ei.score, ei.gradient, box, starts))
        return
    start = np.full(d, 0.5)  # CMA-ES opens as on slide 43, at the centre, as DIRECT does
    while True:
        if solver == "gradient ascent":
            for step in gradient_ascent(ei.score, ei.gradient, box, rng.random((STARTS, d))):
                yield step.scored, step.moved[step.tried]
        elif solver == "DIRECT":
            yield from ((boxes.scored, False) for boxes in direct(ei.score, box))
        elif solver == "CMA-ES":
            for now in cma_es(ei.score, box, start, 0.2, seed=rng, population=12, tolerance=0.01):
                yield now.scored, False
            start = rng.random(d)
        else:
            yield ei.score(rng.random((BUDGET // 4, d))), False


def best_so_far(paid: list[Batch], gradient_cost: int) -> Array:
    """The best value within each budget in SPENT."""
    values = np.concatenate([scored for scored, _ in paid])
    extra = gradient_cost * np.concatenate([np.broadcast_to(g, len(v)) for v, g in paid])
    spent = np.cumsum(1 + extra) - extra  # a value is known before its gradient is paid for
    return np.maximum.accumulate(values)[np.searchsorted(spent, SPENT, side="right") - 1]
