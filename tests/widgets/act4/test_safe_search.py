import numpy as np
from pytest import approx

import widgets
from widgets.act4 import _safe_runs as runs


def final(**settings):
    return widgets.safe_search(step=runs.BUDGET, **settings).readouts


def test_both_reach_the_optimum_and_only_one_falls():
    shown = final()
    assert (shown["safe search: violations"], shown["EI × PF: violations"]) == (0, 3)
    assert [shown["safe search: best"], shown["EI × PF: best"]] == approx([1.127] * 2, abs=1e-3)
    assert widgets.safe_search().readouts["safe set"] < 10 < 50 < shown["safe set"]


def test_the_presets_show_its_limits():
    assert final(kappa=0.5)["safe search: violations"] == 1
    assert final(length_scale=0.6)["safe search: violations"] == 2
    assert final(start=0.97)["safe search: best"] == approx(0.487, abs=1e-3)


def test_twenty_random_problems():
    violations = []
    for seed in range(1, 21):
        setting = runs.Setting(seed, 0.45, 0, runs.TRUE_SCALE)
        both = runs.safe_run(setting, 3), runs.bold_run(setting)
        violations.append([(run[runs.BUDGET].y[:, 1] > 0).sum() for run in both])
    safe, bold = np.transpose(violations)
    assert not safe.any() and np.count_nonzero(bold) == 17
