from itertools import product

import numpy as np
import pytest

import core
from core.frontier.grid_search import grid_search

SCALES, AMPLITUDES, PERIODS = [0.1, 0.3, 1, 2], [0.3, 1, 2], [0.3, 0.5, 0.8]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [core.SquaredExponential, core.Matern12, core.Periodic])
def test_it_finds_what_conditioning_on_each_kernel_finds(kind, seed):
    rng = np.random.default_rng(seed)
    x = rng.random((9, 1 + seed % 2))
    y = np.sin(12 * x[:, 0]) + rng.normal(1, 0.2, 9)
    grid = [SCALES, AMPLITUDES, PERIODS] if kind is core.Periodic else [SCALES, AMPLITUDES]
    each = [core.GP(kind(*values), 0.2, 1).condition(x, y) for values in product(*grid)]
    best = max(each, key=lambda posterior: posterior.evidence.total)
    assert grid_search(core.GP(kind(), 0.2, 1), x, y, *grid).prior == best.prior


def test_bad_grids_are_named():
    with pytest.raises(ValueError, match="no periods"):
        grid_search(core.GP(core.Matern12()), [0], [0], SCALES, AMPLITUDES, PERIODS)
    with pytest.raises(ValueError, match="empty"):
        grid_search(core.GP(core.Matern12()), [0], [0], [], AMPLITUDES)
