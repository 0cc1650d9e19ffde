import numpy as np
import pytest
from sklearn.gaussian_process import kernels as sk

import core

PAIRS = [
    (core.SquaredExponential(0.7, 1.3), 1.3**2 * sk.RBF(0.7)),
    (core.SquaredExponential((0.5, 2.0)), sk.RBF([0.5, 2.0])),
    (core.Matern12(0.7, 0.4), 0.4**2 * sk.Matern(0.7, nu=0.5)),
    (core.Matern32(0.7), sk.Matern(0.7, nu=1.5)),
    (core.Matern52((0.5, 2.0), 2), 4 * sk.Matern([0.5, 2.0], nu=2.5)),
]


@pytest.mark.parametrize(("ours", "theirs"), PAIRS)
def test_agrees_with_scikit_learn(ours, theirs):
    a, b = np.split(np.random.default_rng(0).normal(size=(20, 2)), [12])
    np.testing.assert_allclose(ours(a, b), theirs(a, b), atol=1e-13)
    np.testing.assert_allclose(ours.diagonal(a), theirs.diag(a))
    assert np.linalg.eigvalsh(ours(a, a)).min() > -1e-12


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
        ("b", lambda: core.Matern52()(np.ones((3, 2)), np.ones((3, 3)))),
        ("a", lambda: core.Matern52()(np.ones((2, 2, 2)), [1])),
    ],
)
def test_bad_arguments_are_named(name, call):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()
