from pytest import approx

import widgets
from tests.widgets.driving import Page


def test_the_slides_counts_and_comparisons():
    steps = [widgets.dimension_wall(step=step).readouts for step in range(6)]
    assert [each["cells"] for each in steps] == [10**d for d in (1, 2, 3, 5, 10, 20)]
    assert steps[3]["years at one a day"] == approx(274, abs=0.5)
    assert steps[5]["ages of the universe at one a second"] == approx(230, abs=0.5)
    reached = [each["reached at random"] for each in steps[:3]]
    assert reached == approx([99.997, 63.397, 9.521], abs=1e-3)
    assert "removes 36.8% of the variance" in widgets.dimension_wall().caption


def test_inputs_bring_the_doubt_back_and_only_smoothness_removes_it():
    left = [widgets.dimension_wall(step=step).readouts["σ left"] for step in range(7)]
    assert left[0] < 1 < left[1] < 30 < left[2] < 98 < left[3]
    assert widgets.dimension_wall(inputs=5, budget=200).readouts["σ left"] > 97
    assert left[6] < 35


def test_a_drag_adds_inputs():
    page = Page(widgets.dimension_wall())
    page.gesture("drag", "inputs", 6.8, 0)
    assert page.widget.readouts["cells"] == 10**7
