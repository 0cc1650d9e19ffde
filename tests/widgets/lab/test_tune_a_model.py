import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

import widgets
from tests.widgets.lab.finishing import finished
from widgets.lab import _training as training

demo = widgets.tune_a_model
SMALL = {"budget": 11, "epochs": 1}


@pytest.fixture(scope="module")
def tuned():
    return finished(demo, step=1, **SMALL)


def test_it_opens_without_scikit_learn_or_timings():
    script = "import sys, widgets; print(widgets.tune_a_model()); print('sklearn' in sys.modules)"
    shown = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert shown.split()[-1] == "False" and "elapsed" not in shown


def test_the_three_sets_share_no_image():
    parts = training.digits()
    assert {name: len(labels) for name, (_, labels) in parts.items()} == training.SIZES
    assert len(np.unique(np.vstack([images for images, _ in parts.values()]), axis=0)) == 1797


def test_each_method_spends_the_budget_and_is_timed(tuned):
    readouts = demo.view(tuned).readouts
    for name in tuned.entrants:
        trials = tuned.seen_by(name)
        assert len(trials) == 11 and trials[:8] == list(tuned.trials[:8])
        assert readouts[name].value == min(trial.error for trial in trials)
    assert readouts["elapsed"].value == pytest.approx(sum(t.seconds for t in tuned.trials))


def test_the_kept_network_is_the_winner_and_has_learnt(tuned):
    network = tuned.best_network
    found = network.learning_rate_init, *network.hidden_layer_sizes, network.batch_size
    assert found == training.hyperparameters(tuned.winner.unit)
    accuracy = network.score(*training.digits()["validation"])
    assert tuned.winner.error == pytest.approx(100 * (1 - accuracy)) and accuracy > 0.7


def test_the_test_set_is_scored_once_and_last(monkeypatch):
    scored, error_on = [], training.error_on
    monkeypatch.setattr(
        training, "error_on", lambda part, network: scored.append(part) or error_on(part, network)
    )
    widget = demo(step=1, **SMALL)
    assert widget.readouts["test error"] is None and "test" not in scored
    for by in (1, -1, 1):
        widget.step(by)
    assert scored == ["validation"] * 17 + ["test"]
    accuracy = widget.state.best_network.score(*training.digits()["test"])
    assert widget.readouts["test error"] == pytest.approx(100 * (1 - accuracy))


def test_an_interrupted_run_waits_for_its_test_and_ends_the_same(tuned):
    *_, partial = islice(demo.work(demo.at_step(demo.state, 2).but(**SMALL)), 22)
    assert 0 < demo.view(partial).progress < 1 and partial.test_error is None
    *_, whole = demo.work(partial)
    assert [trial[:3] for trial in whole.trials] == [trial[:3] for trial in tuned.trials]
    assert whole.but(seed=1).test_error is None
