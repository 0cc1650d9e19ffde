import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import core
from core.frontier.feature_model import CHUNK, fit_features

BASIS = core.BumpBasis(8, 0, 1, 0.3)


def test_chunks_give_the_belief_of_one_matrix_without_building_it():
    x, sizes = np.linspace(0, 1, 2 * CHUNK + 7), []
    y = np.sin(6 * x)

    def features(at):
        sizes.append(len(at))
        return BASIS(at)

    mean, sd = fit_features(features, x, y + 3, 0.2, mean=3).predict(x[:5])
    assert_allclose([mean - 3, sd], core.weight_posterior(BASIS(x), y, 0.2).predict(BASIS(x[:5])))
    assert max(sizes) == CHUNK


def test_the_evidence_is_the_gaussian_density():
    x, y = np.random.default_rng(0).random((2, 15))
    C = BASIS(x) @ BASIS(x).T + 0.04 * np.eye(15)
    found = fit_features(BASIS, x, y, 0.2, mean=1).log_evidence
    assert found == pytest.approx(multivariate_normal(cov=C).logpdf(y - 1))


def test_with_no_data_it_is_the_prior():
    mean, sd = fit_features(BASIS, (), (), 0.2, mean=1).predict([0.5])
    assert_allclose([mean[0], sd[0]], [1, np.linalg.norm(BASIS([0.5]))])
