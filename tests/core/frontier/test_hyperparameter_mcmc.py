from itertools import islice

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import core
from core.frontier.hyperparameter_mcmc import Average, metropolis

X, Y, AT = [0.1, 0.3, 0.45, 0.8], [0.2, 1, 0.7, -0.6], [0, 0.6]
PRIOR = core.GP(core.SquaredExponential(0.2), 0.1)


@pytest.mark.parametrize("count", [0, 4])
def test_the_walk_matches_quadrature_and_with_no_data_the_flat_prior(count):
    x, y, scales = X[:count], Y[:count], np.geomspace(0.03, 2, 400)
    weights = np.exp(core.evidence_by_length_scale(PRIOR, x, y, scales).total) if count else None
    mean = np.average(np.log(scales), weights=weights)
    sd = np.average((np.log(scales) - mean) ** 2, weights=weights) ** 0.5
    walk = metropolis(PRIOR, x, y, bounds={"length_scale": (0.03, 2)}, seed=0)
    logs = np.log([each.prior.kernel.length_scale for each in islice(walk, 4000)])
    assert (logs.mean(), logs.std()) == approx((mean, sd), abs=0.12)


def test_with_no_room_to_move_it_is_the_plain_gp():
    walk = metropolis(PRIOR, X, Y, bounds={"length_scale": (0.2, 0.2)}, seed=0)
    average, (mean, sd) = Average(list(islice(walk, 5))), PRIOR.condition(X, Y).predict(AT)
    assert np.allclose(average.predict(AT), [mean, sd])
    assert average.expected_improvement(AT, 1) == approx(core.expected_improvement(mean, sd, 1))
    assert average.log_density(AT, [0, 1]) == approx(norm.logpdf([0, 1], mean, np.hypot(sd, 0.1)))


def test_the_mixture_agrees_with_draws_from_it():
    parts = [core.GP(core.Matern52(scale), 0.1).condition(X, Y) for scale in (0.05, 1)]
    draws = np.vstack([part.sample(AT, 100_000, seed=i) for i, part in enumerate(parts)])
    average = Average(parts)
    assert np.allclose(average.predict(AT), [draws.mean(0), draws.std(0)], atol=0.01)
    assert average.expected_improvement(AT, 0.5) == approx((draws - 0.5).clip(0).mean(0), abs=0.004)
    density = norm.pdf([0, 0.3], draws, 0.1).mean(0)
    assert np.exp(average.log_density(AT, [0, 0.3])) == approx(density, rel=0.02)


@pytest.mark.parametrize("bounds", [{}, {"period": (1, 2)}, {"amplitude": (2, 1)}])
def test_bad_bounds_are_named(bounds):
    with pytest.raises(ValueError, match="bounds"):
        next(metropolis(PRIOR, X, Y, bounds=bounds, seed=0))
