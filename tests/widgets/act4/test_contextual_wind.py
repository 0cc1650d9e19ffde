import numpy as np
from pytest import approx

import widgets
from widgets.act4 import _wind_farm as farm


def test_the_wake_model_at_its_extremes():
    assert farm.efficiency(0, 0) == approx((1 + 0.7**3) / 2)
    assert farm.efficiency(0, 60) == approx(1)
    assert farm.efficiency(20, 3) == approx(farm.efficiency(-20, -3))


def test_the_run_that_the_lesson_quotes():
    early, late = (widgets.contextual_wind(step=n).readouts for n in (1, 4))
    assert [early["learner"], early["facing the wind"]] == approx([0.802, 0.870], abs=1e-3)
    assert [late["learner"], late["facing the wind"]] == approx([0.903, 0.862], abs=1e-3)
    assert (early["ahead since trial"], late["ahead since trial"]) == (None, 34)


def test_the_learnt_policy_jumps_across_the_row():
    for wind in (-2, 2):
        best = farm.YAWS[farm.efficiency(farm.YAWS, wind).argmax()]
        learnt = widgets.contextual_wind(step=4, wind=wind).readouts["learnt yaw"]
        assert learnt == approx(best, abs=4) and learnt * np.sign(wind) > 15


def test_learning_costs_first_and_pays_later_on_twenty_seeds():
    for seed in range(1, 21):
        learner, facing, _ = farm.running_averages(farm.run(2, 5, 0.01, seed)[60].x)
        assert learner[9] < facing[9] and learner[-1] > facing[-1]


def test_sharing_everything_or_nothing_loses():
    found = [widgets.contextual_wind(step=4, wind_scale=v).readouts["learner"] for v in (1e4, 0.2)]
    assert found == approx([0.841, 0.810], abs=1e-3)
