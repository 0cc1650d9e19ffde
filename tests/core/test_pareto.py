import moocore
import numpy as np
import pytest

import core


@pytest.mark.parametrize("objectives", [2, 3, 4])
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
