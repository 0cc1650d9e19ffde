import numpy as np
import pytest

import core


def test_joint_feasibility_agrees_with_monte_carlo():
    mean, sd, thresholds = [0.2, -1, 0.5], [1, 0.5, 2], [0.5, -0.5, 1]
    draws = np.random.default_rng(0).normal(mean, sd, (100_000, 3))
    share = core.is_feasible(draws, thresholds).mean()
    assert core.joint_feasibility([mean], [sd], thresholds) == pytest.approx([share], abs=0.005)


def test_a_flat_array_is_one_constraint_and_the_limit_is_allowed():
    assert core.is_feasible([-1, 0, 1]).tolist() == [True, True, False]
    assert core.joint_feasibility([-1, 0, 0], [0, 0, 1]).tolist() == [1, 1, 0.5]


def test_thresholds_must_match_the_constraints():
    with pytest.raises(ValueError, match=r"^thresholds "):
        core.is_feasible([1, 2], [0, 0])
