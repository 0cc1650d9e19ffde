import numpy as np
import pytest
from pytest import approx

import widgets
from core.bandits import EpsilonGreedy
from tests.widgets.driving import Page
from widgets.act4._bandit_runs import chances, trial
from widgets.act4._bandit_state import KNOBS


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("ε-greedy", [324.45, 135.22, 74.45, 63.05, 80.94, 170.26]),
        ("UCB", [27.9, 23.4, 31.0, 59.02, 127.28, 205.83]),
    ],
)
def test_the_slides_regrets(rule, expected):
    demo, knob = widgets.bandit_regret(rule=rule), KNOBS[rule]
    for stop, regret in zip(knob.stops, expected, strict=True):
        demo.set(**{knob.field: stop})
        assert demo.readouts["final regret"] == approx(regret, abs=0.01)
        assert demo.readouts["lowest tried"] == approx(min(expected), abs=0.01)


def test_the_slides_arms_and_its_greed():
    first = [0.9089, 0.8544, 0.3526, 0.8205, 0.8399, 0.6861, 0.7091, 0.5444, 0.9053, 0.475]
    assert chances(80, 0)[0] == approx(first, abs=1e-4)
    greed = trial(EpsilonGreedy(0), widgets.bandit_regret.state.world)
    assert np.array([greed.arms(run, 5) for run in range(80)]).tolist() == [[0] * 1000] * 80


def test_textbook_ucb_loses_at_1000_pulls():
    readouts = widgets.bandit_regret(step=2).readouts
    assert (readouts["bandits won"], readouts["ahead from pull"]) == (6.25, None)


def test_turning_the_dial_replays_only_the_new_setting():
    page = Page(widgets.bandit_regret())
    assert len(list(widgets.bandit_regret.work(page.widget.state.but(epsilon=0.3)))) == 5
    page.gesture("drag", "knob", 0.2, 0, id=1, done=True)
    assert page.widget.readouts["final regret"] == approx(80.94, abs=0.01)
