import numpy as np
import pytest
from pytest import approx
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import core
from core.frontier.coverage import remaining_sd, share_reached


def test_the_share_of_cells_that_a_hundred_random_points_reach():
    shares = [share_reached(10**d, 100) for d in (1, 2, 3)]
    assert shares == approx([0.99997, 0.63397, 0.09521], abs=1e-5)
    throws = np.random.default_rng(0).integers(100, size=(1000, 100))
    assert np.mean([len(set(row)) for row in throws]) / 100 == approx(shares[1], abs=0.004)
    assert share_reached(10**20, 100) * 1e18 == approx(1)


def test_a_result_informs_the_next_cell():
    prior = core.GP(core.SquaredExponential(0.1))
    assert prior.kernel([0], [0.1]).item() == approx(0.6065, abs=1e-4)
    assert 1 - prior.condition([0], [0]).predict([0.1]).sd[0] ** 2 == approx(0.3679, abs=1e-4)


def test_the_remaining_sd_agrees_with_scikit_learn():
    x = np.random.default_rng(0).random((30, 3))
    theirs = GaussianProcessRegressor(kernels.RBF(0.3), optimizer=None).fit(x, np.zeros(30))
    _, sd = theirs.predict(core.latin_hypercube(20, 3, 1), return_std=True)
    prior = core.GP(core.SquaredExponential(0.3, amplitude=5))
    assert remaining_sd(prior, x, 20, seed=1) == approx(sd, abs=1e-6)
    assert remaining_sd(prior, x[:0], seed=1) == approx(1)


def test_a_negative_budget_is_refused():
    with pytest.raises(ValueError, match="budget"):
        share_reached(10, -1)
