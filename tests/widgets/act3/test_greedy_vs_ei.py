from pytest import approx

import widgets
from tests.widgets.driving import Page


def test_slide_31():
    demo = widgets.greedy_vs_ei()
    assert demo.readouts["fit there"] == approx(-0.011, abs=5e-4)
    queries = []
    for spent in range(11):
        demo.set(spent=spent)
        queries.append(demo.readouts["next x"])
    assert queries == approx([2.98, 2.35, *[2.3] * 9])
    shown = demo.readouts
    assert [shown["best found"], shown["true optimum"]] == approx([1.481, 2.636], abs=5e-4)
    assert shown["at x"] == approx(7.67)
    assert shown["short by"] == approx(44, abs=0.5)
    assert shown["fit there"] == approx(0.0513, abs=2e-4)
    assert demo.caption.startswith("Stuck")


def test_a_click_buys_that_x_and_can_be_given_back():
    page = Page(widgets.greedy_vs_ei())
    page.gesture("click", "buy", 7.671, 0)
    assert page.widget.readouts["best found"] == page.widget.readouts["true optimum"]
    page.gesture("remove", "picks", 0, 0, index=0)
    assert page.widget.readouts == widgets.greedy_vs_ei().readouts


def test_ei_finds_the_higher_hill_on_the_same_budget():
    shown = widgets.greedy_vs_ei(step=8).readouts
    assert [shown["best by greedy"], shown["best by EI"]] == approx([1.481, 2.636], abs=1e-3)


def test_ei_wins_the_race_on_fresh_seeds():
    for seed in range(1, 4):
        shown = widgets.greedy_vs_ei(step=9, seed=seed, functions=40).readouts
        assert shown["functions"] == 40
        assert shown["mean shortfall, EI"] < shown["mean shortfall, greedy"] / 5
        assert shown["EI ahead"] > 5 * shown["greedy ahead"]
