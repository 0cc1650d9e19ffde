"""The problems and the five searches behind `high_dim_race`."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import core
from core.checks import Array
from core.frontier.additive import additive_search
from core.frontier.embedding import embedded_search, random_embedding
from core.frontier.plain_bo import plain_search
from core.frontier.trust_region import Rules, trust_region_search
from widgets.demo.replay import Replay

STARTS, BUDGET = 10, 100
METHODS = ("random", "plain BO", "embedding", "additive", "trust region")
RANDOM, PLAIN, EMBEDDING, ADDITIVE, LOCAL = METHODS
# TuRBO waits for d failures, so on this budget its box would hardly ever shrink.
RULES = Rules(shrink_after=10)


def _funnel(v: Array) -> Array:
    return np.sqrt((v**2).mean(axis=1)) + 0.1 * (np.sin(20 * v) ** 2).mean(axis=1)


class Family(NamedTuple):
    """`loss` takes offsets from the maximum, and the same along two hidden directions."""

    loss: Callable[[Array, Array], Array]
    directions: int | None  # how many f depends on, unless it is all of them
    additive: bool
    one_peak: bool
    story: str


PARTS, DIRECTIONS, HILL, FEW = "a sum of parts", "two directions", "one steep hill", "four inputs"
FAMILIES = {
    PARTS: Family(
        lambda u, _: (u**2 + 0.3 * np.sin(7 * u) ** 2).sum(axis=1),
        directions=None,
        additive=True,
        one_peak=False,
        story="f adds up one curve for each input, and each curve has false peaks.",
    ),
    DIRECTIONS: Family(
        lambda _, hidden: _funnel(hidden),
        directions=2,
        additive=False,
        one_peak=False,
        story="f is a rippled peak along two hidden directions, and each mixes all the inputs.",
    ),
    HILL: Family(
        lambda u, _: (u**2).sum(axis=1) ** 3,
        directions=None,
        additive=False,
        one_peak=True,
        story="f is one hill, flat on top and steep far away, on which all the inputs interact.",
    ),
    FEW: Family(
        lambda u, _: _funnel(u[:, :4]),
        directions=4,
        additive=False,
        one_peak=False,
        story="f is a rippled peak in the first four inputs, and ignores the rest.",
    ),
}


class Problem:
    """One function of a family. The seed hides its maximum, so the centre is no better a guess."""

    def __init__(self, family: str, inputs: int, seed: int) -> None:
        rng = np.random.default_rng([seed, 0])
        self.family, self.inputs, self.seed = FAMILIES[family], inputs, seed
        self.optimum = rng.uniform(0.1, 0.9, inputs)
        self.hidden = np.linalg.qr(rng.standard_normal((inputs, 2)))[0]
        self._typical = self._loss(rng.random((500, inputs))).mean()

    def measure(self, x: Array) -> Array:
        """f, which is 0 at its maximum and averages -100. So -f is the regret, in per cent."""
        return -100 * self._loss(x) / self._typical

    def _loss(self, x: Array) -> Array:
        offsets = x - self.optimum
        return self.family.loss(offsets, offsets @ self.hidden)


def keeps(family: str, coordinates: int) -> dict[str, bool]:
    """Whether the family keeps the assumption of each method that makes one."""
    _, directions, additive, one_peak, _ = FAMILIES[family]
    flat = directions is not None and directions <= coordinates
    return {EMBEDDING: flat, ADDITIVE: additive, LOCAL: one_peak}


def rounds(method: str, problem: Problem, coordinates: int) -> Iterator[core.Round[Any]]:
    """All share one design, except the embedding, which can measure only on its slice."""
    rng, inputs, measure = np.random.default_rng([problem.seed, 1]), problem.inputs, problem.measure
    start = core.latin_hypercube(STARTS, inputs, rng)
    if method == PLAIN:
        return plain_search(measure, start, seed=rng)
    if method == EMBEDDING:
        A = random_embedding(inputs, coordinates, seed=rng)
        return embedded_search(measure, A, core.latin_hypercube(STARTS, coordinates, rng), seed=rng)
    if method == ADDITIVE:
        return additive_search(measure, start, [[i] for i in range(inputs)], seed=rng)
    if method == LOCAL:
        return trust_region_search(measure, start, RULES, seed=rng)
    return core.search(measure, lambda x, y: None, lambda _: rng.random(inputs), start)


@lru_cache(maxsize=1)
def regrets(family: str, inputs: int, coordinates: int, seed: int) -> list[Replay[float]]:
    """Each method's regret after 0, 1, ... queries. A stopped run carries on where it was."""
    problem = Problem(family, inputs, seed)
    return [Replay(-now.y.max() for now in rounds(m, problem, coordinates)) for m in METHODS]
