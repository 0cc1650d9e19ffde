"""The spectral mixture and the deep kernel."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import trapezoid
from scipy.optimize import approx_fprime

import core
from core.frontier.deep_kernel import DeepKernel, random_network
from core.frontier.spectral_mixture import SpectralMixture

X = np.random.default_rng(0).random((8, 2))
MIXTURE = SpectralMixture((0.4, 3), (0.2, 0.7), (1.2, 0.5))
KERNELS = [
    (MIXTURE, X[:, :1]),
    (random_network(core.Matern52(0.7), seed=0), X[:, :1]),
    (random_network(core.Linear(1, 0.5) + core.SquaredExponential(), 2, 3, seed=1), X),
]


def test_one_bump_at_frequency_zero_is_the_squared_exponential():
    x = X[:, 0]
    assert SpectralMixture(0, 0.3, 2)(x, x) == approx(core.SquaredExponential(0.3, 2)(x, x))


def test_the_kernel_is_the_fourier_transform_of_its_spectrum():
    s, tau = np.linspace(-12, 12, 2001), np.linspace(0, 1, 9)
    transform = trapezoid(MIXTURE.spectrum(s) * np.cos(2 * np.pi * np.outer(tau, s)), s)
    assert transform == approx(MIXTURE([0], tau)[0])


def test_a_network_in_its_linear_range_leaves_the_kernel_as_it_was():
    plain = core.Matern52(0.4, 2)
    identity = DeepKernel(plain, 1e-5 * np.eye(3, 2), 1e5 * np.eye(2))
    assert identity(X, X) == approx(plain(X, X))


@pytest.mark.parametrize(("kernel", "x"), KERNELS)
def test_gradients_match_finite_differences(kernel, x):
    prior, y, at = core.GP(kernel, 0.2), np.sin(5 * x[:, 0]), x[0] + 0.05
    belief = prior.condition(x, y)

    def evidence(theta):
        return prior.with_parameters(np.exp(theta)).condition(x, y).evidence.total

    theta = np.log([value for _, value in prior.parameters])
    assert belief.evidence_gradient == approx(approx_fprime(theta, evidence), abs=1e-4)
    slopes = approx_fprime(at, lambda point: np.ravel(belief.predict([point])))
    assert np.vstack(belief.gradients([at])) == approx(slopes, abs=1e-4)
    assert kernel.diagonal(x) == approx(np.diag(kernel(x, x)))


def test_bad_shapes_are_named():
    with pytest.raises(ValueError, match="length_scale must have one entry"):
        SpectralMixture((1, 2), (1,), (1, 1))
    with pytest.raises(ValueError, match="one input"):
        MIXTURE(X, X)
    with pytest.raises(ValueError, match="hidden and output"):
        DeepKernel(core.Matern52(), np.ones((2, 3)), np.ones((4, 1)))
