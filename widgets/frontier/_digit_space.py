"""A latent space of handwritten digits for `latent_search`, and the search within it.

A design is an 8 × 8 image, as a row of 64 pixels from 0 to 1. An autoencoder squeezes it through
two tanh units, so every code z lies in the square [-1, 1]².
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

import core
from core.checks import Array
from core.frontier.last_layer import HiddenLayers
from widgets.frontier._square import CENTERS, SIDE

EPOCHS, STARTS, BUDGET = 70, 4, 16
GRID = 2 * CENTERS - 1
_ROW, _COLUMN = np.indices((8, 8)).reshape(2, 64) - 3.5
PROPERTIES: dict[str, Callable[[Array], Array]] = {
    "slant": lambda images: -images @ (_ROW * _COLUMN) / (1 + images.sum(axis=1)),
    "ink": lambda images: images.sum(axis=1),
}


@cache
def digits() -> tuple[Array, Array]:
    """The images, and the digit that each shows."""
    from sklearn.datasets import load_digits

    pixels, labels = load_digits(return_X_y=True)
    return pixels / 16, labels


def strangeness(images: Array) -> Array:
    """Each image's distance to the nearest real digit."""
    from sklearn.metrics import pairwise_distances_argmin_min

    return pairwise_distances_argmin_min(images, digits()[0])[1]


@cache
def spacings() -> Array:
    """Each real digit's distance to the nearest other."""
    from sklearn.metrics import pairwise_distances

    distances = pairwise_distances(digits()[0])
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)


def percentile(name: str, images: Array) -> Array:
    """The share of real digits that have less of this property, from 0 to 100."""
    real = _ranked(name)
    return 100 * np.searchsorted(real, PROPERTIES[name](images)) / len(real)


@cache
def _ranked(name: str) -> Array:
    return np.sort(PROPERTIES[name](digits()[0]))


@dataclass(frozen=True, eq=False)
class Space:
    """The autoencoder after some passes over the data."""

    goal: str
    codes: Array
    decoder: HiddenLayers
    to_pixels: tuple[Array, Array]

    def decode(self, z: Array) -> Array:
        W, b = self.to_pixels
        return (self.decoder(z) @ W + b).clip(0, 1)

    @cached_property
    def strangeness(self) -> Array:
        return strangeness(self.decode(GRID))


class _Training:
    def __init__(self, goal: str) -> None:
        from sklearn.neural_network import MLPRegressor

        images, _ = digits()
        self.goal, self.average, value = goal, images.mean(axis=0), PROPERTIES[goal](images)
        # A 65th output predicts the property from the code, which helps to lay the space out by it.
        columns = [images - self.average, 0.6 * (value - value.mean()) / value.std()]
        self.targets = np.column_stack(columns).astype(np.float32)
        self.spaces: list[Space] = []
        self.network = MLPRegressor(
            hidden_layer_sizes=(32, 2, 48),
            activation="tanh",
            learning_rate_init=0.01,
            batch_size=128,
            random_state=0,
        )

    def one_pass(self) -> None:
        inputs = self.targets[:, :64]
        self.network.partial_fit(inputs, self.targets)
        W = [each.astype(float) for each in self.network.coefs_]
        b = [each.astype(float) for each in self.network.intercepts_]
        codes, decoder = HiddenLayers(W[:2], b[:2])(inputs), HiddenLayers(W[2:3], b[2:3])
        to_pixels = W[3][:, :64], b[3][:64] + self.average
        self.spaces.append(Space(self.goal, codes, decoder, to_pixels))


_training = cache(_Training)


def after(goal: str, epochs: int) -> Space:
    """Training goes on from wherever it stopped, and is done once for each goal."""
    training = _training(goal)
    while len(training.spaces) < epochs:
        training.one_pass()
    return training.spaces[epochs - 1]


class Survey(NamedTuple):
    """Every cell of the grid. A decoding is dead if it is over `limit` from every real digit."""

    limit: float
    dead: Array
    score: Array  # the percentile, or 0 where the decoding is dead


@lru_cache(maxsize=8)
def survey(space: Space, tolerance: float) -> Survey:
    """`tolerance` is the percentage of real digits that would pass, each against the others."""
    limit = float(np.percentile(spacings(), tolerance))
    dead = space.strangeness > limit
    return Survey(
        limit, dead.astype(float), np.where(dead, 0, percentile(space.goal, space.decode(GRID)))
    )


def cell(z: Array) -> np.ndarray:
    column, row = np.floor((z.T + 1) / 2 * SIDE).clip(0, SIDE - 1).astype(int)
    return row * SIDE + column


@lru_cache(maxsize=16)
def search(space: Space, tolerance: float, seed: int, blind: bool = False) -> tuple[Array, Array]:
    """The codes that EI, or chance, tries after a few poor digits, and each one's score."""
    rng, scores = np.random.default_rng(seed), survey(space, tolerance).score
    poor = space.codes[percentile(space.goal, digits()[0]) < 10]
    start = GRID[cell(rng.choice(poor, STARTS, replace=False))]
    if blind:
        z = np.vstack([start, rng.choice(GRID, BUDGET, replace=False)])
        return z, scores[cell(z)]

    def choose(belief: core.Posterior) -> Array:
        gain = core.expected_improvement(*belief.predict(GRID), belief.y.max())
        gain[cell(belief.x)] = -1  # a decoding never changes, so nothing is tried twice
        return GRID[gain.argmax()]

    prior = core.GP(core.Matern52(0.5, amplitude=25), noise_sd=2, mean=40)
    *_, last = islice(
        core.search(lambda z: scores[cell(z)], prior.condition, choose, start), BUDGET + 1
    )
    return last.x, last.y
