import numpy as np
import pytest
from pytest import approx

import widgets
from tests.widgets.driving import Page
from widgets.act4 import _constrained_square as square


@pytest.mark.parametrize(("constraints", "optimum", "infeasible"), [(1, 1.098, 1), (2, 0.877, 6)])
def test_the_runs_that_the_lesson_quotes(constraints, optimum, infeasible):
    demo = widgets.constrained_2d(queries=30, constraints=constraints)
    shown = demo.readouts
    assert shown["feasible optimum"] == approx(optimum, abs=1e-3)
    assert shown["EI × PF: best feasible"] == approx(shown["feasible optimum"])
    assert shown["EI: best feasible"] == approx(0.777, abs=1e-3)
    assert f"EI × PF {infeasible};" in Page(demo).frame["caption"]


def test_ei_times_pf_reaches_the_optimum_on_twenty_seeds():
    problem = square.Problem(2, 0.28, 0.3)
    found = [square.best_allowed(square.run("EI × PF", problem, s)[30].y) for s in range(1, 21)]
    assert found == approx(np.full(20, square.best_allowed(problem.measure(square.GRID))))


def test_dragging_an_edge_puts_it_under_the_pointer():
    page = Page(widgets.constrained_2d(constraints=2))
    page.gesture("drag", "radius", 0.3, 0.68)
    page.gesture("drag", "level", 0.6, 0.4)
    y = page.widget.state.problem.measure(np.array([[0.3, 0.68], [0.6, 0.4]]))
    assert [y[0, 1], y[1, 2]] == approx([0, 0], abs=0.003)
