from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

import core
from core.frontier.update import extend, on_schedule

PRIOR = core.GP(core.Matern52(0.3), 0.1, mean=0.5)
X = core.latin_hypercube(20, 2, seed=0)
Y = np.sin(6 * X[:, 0])


@pytest.mark.parametrize("block", [1, 7])
def test_updates_equal_a_refit(block):
    belief, whole = PRIOR.condition(), PRIOR.condition(X, Y)
    for i in range(0, 20, block):
        belief = extend(belief, X[i : i + block], Y[i : i + block])
    assert_allclose(belief.L, whole.L, atol=1e-12)
    assert_allclose(belief.predict(X + 0.05), whole.predict(X + 0.05), atol=1e-12)
    assert_allclose(belief.evidence, whole.evidence)
    assert_allclose(extend(belief, (), ()).L, belief.L)


def test_an_exact_observation_may_be_repeated():
    exact = core.GP(core.SquaredExponential(0.3))
    twice = extend(exact.condition([0.2, 0.7], [1, 2]), [0.7], [2])
    assert_allclose(twice.L, exact.condition([0.2, 0.7, 0.7], [1, 2, 2]).L, atol=1e-9)


def test_a_schedule_refits_only_when_due_inside_the_loop():
    sizes, grid = [], np.linspace(0, 1, 50)

    def refit(x, y):
        sizes.append(len(y))
        return PRIOR.condition(x, y)

    def choose(belief):
        return grid[belief.predict(grid).sd.argmax()]

    fit = on_schedule(refit, 4)
    *_, last = islice(core.search(np.sin, fit, choose, [0.1, 0.5]), 11)
    assert sizes == [2, 6, 10]
    assert_allclose(last.belief.predict(grid), PRIOR.condition(last.x, last.y).predict(grid))
    fit(last.x, -last.y)
    assert sizes[-1] == 12


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="prior's noise sd"):
        extend(PRIOR.condition([0], [1], noise_sd=[0.3]), [1], [2])
    with pytest.raises(ValueError, match="every must be a whole number"):
        on_schedule(PRIOR.condition, 0)
