"""Where to measure first, before there is a belief to ask.

count    the number of points, which is also the number of equal slices of each input's range
inputs   d, the number of inputs
"""

import numpy as np

from core import checks
from core.checks import Array, Seed


def latin_hypercube(count: int, inputs: int, seed: Seed) -> Array:
    """(count, d) random points in the unit cube, with exactly one in each slice of each input."""
    count, inputs = checks.count("count", count), checks.count("inputs", inputs, least=1)
    rng = np.random.default_rng(seed)
    slices = rng.permuted(np.tile(np.arange(count), (inputs, 1)), axis=1).T
    return (slices + rng.random((count, inputs))) / count
