import moocore
import numpy as np
import pytest

import core


@pytest.mark.parametrize("objectives", [2, 3, 4, 5])
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_moocore(objectives, seed):
    # Whole numbers give ties, duplicates, and points on and beyond the reference.
    points = np.random.default_rng(seed).integers(0, 7, (3 * seed + 1, objectives)).astype(float)
    reference = np.full(objectives, 5.0)
    assert core.hypervolume(points, reference) == pytest.approx(
        moocore.hypervolume(points, ref=reference)
    )
    assert (
        core.is_pareto(points).tolist()
        == moocore.is_nondominated(points, keep_weakly=True).tolist()
    )


def test_the_front_is_distinct_and_sorted():
    assert core.pareto_front([[3, 1], [1, 3], [3, 3], [1, 3]]).tolist() == [[1, 3], [3, 1]]


def sphere(count, objectives):
    """Points of which none dominates another."""
    points = abs(np.random.default_rng(0).normal(size=(count, objectives)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("objectives", [2, 3, 4, 5])
@pytest.mark.parametrize("digits", [1, 12])
def test_large_fronts_with_ties_duplicates_and_strays(objectives, digits):
    points = sphere(60, objectives).round(digits)
    points, reference = np.vstack([points, points[:9]]), np.full(objectives, 0.9)
    assert core.hypervolume(points, reference) == pytest.approx(
        moocore.hypervolume(points, ref=reference), rel=1e-12
    )
    assert core.hypervolume([], reference) == core.hypervolume(points + 1, reference) == 0
    # Each improving outcome is in exactly one box, even on an edge, and no other is in any.
    z = np.random.default_rng(1).uniform(-0.1, 1, (400, 1, objectives)).round(digits)
    lower, upper = core.improving_boxes(points, reference)
    improving = (z < reference).all(axis=(1, 2)) & ~(points <= z).all(axis=2).any(axis=1)
    assert ((lower <= z) & (z < upper)).all(axis=2).sum(axis=1).tolist() == improving.tolist()


def test_the_number_of_boxes():
    counts = [len(core.improving_boxes(sphere(100, m), [2] * m).lower) for m in (2, 3, 4, 5)]
    assert counts[:2] == [101, 201]
    assert counts[2] < counts[3] < 100**2  # the order of the worst case


def test_too_large_a_problem_is_refused():
    with pytest.raises(ValueError, match="over 50,000 boxes"):
        core.hypervolume(sphere(200, 10), [2] * 10)
    with pytest.raises(ValueError, match="the most is 2,000"):
        core.hypervolume(sphere(2001, 3), [2] * 3)


def test_no_points():
    assert core.hypervolume([], [1, 1]) == 0
    assert len(core.pareto_front([])) == 0
    assert core.pareto_front(np.empty((0, 2))).shape == (0, 2)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("points", lambda: core.hypervolume([[1, 2, 3]], [4, 4])),
        ("points", lambda: core.hypervolume([[1, np.nan]], [4, 4])),
        ("points", lambda: core.pareto_front([1, 2])),
        ("reference", lambda: core.hypervolume([[1, 2]], 4)),
    ],
)
def test_bad_arguments_are_named(name, call):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()
