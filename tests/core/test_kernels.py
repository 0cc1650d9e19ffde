import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

import core

DOT = sk.DotProduct(0, "fixed")
# Ours, scikit-learn's, the number of inputs, and a 2 for each of our sds that is a variance there.
PAIRS = [
    (core.SquaredExponential(0.7, 1.3), sk.RBF(0.7) * 1.3**2, 2, [1, 2]),
    (core.SquaredExponential((0.5, 2.0)), sk.RBF([0.5, 2.0]) * 1.0, 2, [1, 1, 2]),
    (core.Matern12(0.7, 0.4), sk.Matern(0.7, nu=0.5) * 0.4**2, 2, [1, 2]),
    (core.Matern12((0.7, 2, 3)), sk.Matern([0.7, 2, 3], nu=0.5) * 1.0, 3, [1, 1, 1, 2]),
    (core.Matern32(0.7), sk.Matern(0.7, nu=1.5) * 1.0, 2, [1, 2]),
    (core.Matern52((0.5, 2.0), 2), sk.Matern([0.5, 2.0], nu=2.5) * 4.0, 2, [1, 1, 2]),
    (core.Periodic(0.8, 1.2, 1.7), sk.ExpSineSquared(0.8, 1.7) * 1.44, 1, [1, 1, 2]),
    (core.Linear(0.5, 2), 0.25 * DOT + 4.0, 2, [2, 2]),
    (
        core.Matern32(0.7) + core.Linear(0.5, 2),
        sk.Matern(0.7) * 1.0 + 0.25 * DOT + 4.0,
        2,
        [1, 2, 2, 2],
    ),
    (
        core.Linear(0.5, 2) * core.SquaredExponential(2),
        (0.25 * DOT + 4.0) * sk.RBF(2) * 1.0,
        2,
        [2, 2, 1, 2],
    ),
    (core.OnColumns(core.Matern32((2, 0.5)), (0, 1)), sk.Matern([2, 0.5]) * 1.0, 2, [1, 1, 2]),
]
KERNELS = [(pair[0], pair[2]) for pair in PAIRS] + [
    (core.Periodic(0.8, 1.2, 1.7), 3),
    (core.OnColumns(core.Matern52((0.5, 2)), (2, 0)) * core.OnColumns(core.Periodic(), (1,)), 3),
    (core.OnColumns(core.Linear(0.5, 2), (1,)), 3),
]


def sample(inputs):
    rng = np.random.default_rng(0)
    return rng.normal(size=(12, inputs)), rng.normal(size=12), rng.normal(size=(5, inputs))


@pytest.mark.parametrize(("ours", "theirs", "inputs", "factors"), PAIRS)
def test_the_gp_its_evidence_and_its_gradient_agree_with_scikit_learn(
    ours, theirs, inputs, factors
):
    x, y, at = sample(inputs)
    np.testing.assert_allclose(ours(x, at), theirs(x, at), atol=1e-13)
    np.testing.assert_allclose(ours.diagonal(x), theirs.diag(x))
    peer = GaussianProcessRegressor(theirs + sk.WhiteKernel(0.09), alpha=0, optimizer=None).fit(
        x, y
    )
    belief = core.GP(ours, 0.3).condition(x, y)
    mean, sd = peer.predict(at, return_std=True)
    np.testing.assert_allclose(belief.predict(at), [mean, np.sqrt(sd**2 - 0.09)], atol=1e-10)
    total, gradient = peer.log_marginal_likelihood(peer.kernel_.theta, eval_gradient=True)
    gradient = gradient * [*factors, 2]
    if isinstance(ours, core.Periodic):  # theirs has the period before the amplitude
        gradient = gradient[[0, 2, 1, 3]]
    assert belief.evidence.total == pytest.approx(total)
    np.testing.assert_allclose(belief.evidence_gradient, gradient, rtol=1e-7)


@pytest.mark.parametrize(("kernel", "inputs"), KERNELS)
def test_gradients_agree_with_finite_differences(kernel, inputs):
    x, y, at = sample(inputs)
    prior = core.GP(kernel, 0.3)
    belief = prior.condition(x, y)
    by_input = [
        np.subtract(belief.predict(at + h), belief.predict(at - h)) for h in 1e-6 * np.eye(inputs)
    ]
    np.testing.assert_allclose(belief.gradients(at), np.stack(by_input, -1) / 2e-6, atol=1e-6)
    values = np.array([value for _, value in prior.parameters])
    assert prior.with_parameters(values) == prior

    def total(shift):
        return prior.with_parameters(values * np.exp(shift)).condition(x, y).evidence.total

    by_parameter = [(total(h) - total(-h)) / 2e-6 for h in 1e-6 * np.eye(len(values))]
    np.testing.assert_allclose(belief.evidence_gradient, by_parameter, atol=1e-5)
    assert np.linalg.eigvalsh(kernel(x, x)).min() > -1e-10
    np.testing.assert_allclose(y @ belief.weights(at), belief.predict(at).mean)


def test_a_product_over_columns_multiplies_the_kernels_of_each():
    x, _, at = sample(3)
    ours = core.OnColumns(core.Matern32((1, 2)), [2, 0]) * core.OnColumns(core.Periodic(), [1])
    first = sk.Matern([1, 2])(x[:, [2, 0]], at[:, [2, 0]])
    np.testing.assert_allclose(ours(x, at), first * sk.ExpSineSquared()(x[:, [1]], at[:, [1]]))
    assert ours.diagonal([]).shape == (0,)


def test_close_points_far_from_the_origin_keep_their_distance():
    assert core.Matern12(1.0)([1e9], [1e9 + 1])[0, 0] == pytest.approx(np.exp(-1))


def test_a_kernel_keeps_its_own_length_scales():
    scales = np.array([1.0, 2.0])
    kernel = core.Matern52(scales)
    scales[0] = 9
    assert {kernel} == {core.Matern52((1, 2))}


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("length_scale", lambda: core.Matern52(-1)),
        ("length_scale", lambda: core.Matern52(0)),
        ("length_scale", lambda: core.Matern52(np.nan)),
        ("length_scale", lambda: core.Matern52("long")),
        ("length_scale", lambda: core.Matern52((1, 2))([0.0], [1.0])),
        ("amplitude", lambda: core.Matern52(1, -2)),
        ("amplitude", lambda: core.Matern52(1, [1, 2])),
        ("columns", lambda: core.OnColumns(core.Matern52(), ())),
        ("columns", lambda: core.OnColumns(core.Matern52(), (0, 0))),
        ("columns", lambda: core.OnColumns(core.Matern52(), (-1,))),
        ("columns", lambda: core.OnColumns(core.Matern52(), (1,))([0.0], [1.0])),
        ("b", lambda: core.Matern52()(np.ones((3, 2)), np.ones((3, 3)))),
        ("a", lambda: core.Matern52()(np.ones((2, 2, 2)), [1])),
    ],
)
def test_bad_arguments_are_named(name, call):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()
