from pytest import approx

import widgets
from tests.widgets.driving import Page
from widgets.act4 import _mobo_runs as runs
from widgets.act4.mobo_run import run


def test_the_true_front_has_its_closed_form_hypervolume():
    # The front is √f₁ + √f₂ = √50, and the area under it is 50² / 6.
    assert runs.best_hypervolume((60, 60)) == approx(60**2 - 50**2 / 6, rel=1e-4)


def test_the_rules_start_level_and_ehvi_nears_the_front():
    opening, final = (widgets.mobo_run(step=step).readouts for step in (0, runs.BUDGET))
    assert len({opening[f"HV by {rule}"] for rule in runs.RULES}) == 1
    assert 0.96 < final["HV by EHVI"] / final["best HV"] < 1


def test_a_click_takes_the_shown_rules_turn_only():
    page = Page(widgets.mobo_run())
    page.gesture("click", "query", 2.5, 2.5)
    state = page.widget.state
    assert run(state, "EHVI").after(1).y[-1].tolist() == [12.5, 12.5]
    assert page.widget.readouts["HV by PHVI"] == widgets.mobo_run(step=1).readouts["HV by PHVI"]


def test_over_twenty_fresh_starts():
    demo = widgets.mobo_run(step=runs.BUDGET + 1, seed=7)
    ehvi, phvi, hvpi, blind = (demo.readouts[f"{rule} misses"] for rule in runs.RULES)
    assert demo.readouts["runs"] == 20
    assert max(ehvi, hvpi) < 3 < 5 < phvi < blind
