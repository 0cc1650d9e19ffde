import numpy as np
from pytest import approx
from scipy.stats import norm

import widgets
from tests.widgets.driving import Page


def test_slide_7s_density_is_a_product_and_follows_a_drag():
    page = Page(widgets.function_as_vector())
    assert page.widget.readouts["log density of f"] == approx(
        norm.logpdf([5, 2.3, -7, 8], 0, 5).sum()
    )
    page.gesture("drag", "values", 0.6, 1, index=2, id=1, done=True)
    assert page.widget.readouts["log density of f"] == approx(
        norm.logpdf([5, 2.3, 1, 8], 0, 5).sum()
    )


def test_only_coupling_lets_a_neighbour_tell():
    for n in (2, 20, 200):
        alone = widgets.function_as_vector(step=1, n=n).readouts
        assert alone["correlation of neighbours"] == 0
        assert alone["sd, given a neighbour"] == approx(5)
        coupled = widgets.function_as_vector(step=1, n=n, coupled=True).readouts
        rho = np.exp(-0.5 / (0.15 * n) ** 2)
        assert coupled["correlation of neighbours"] == approx(rho)
        assert coupled["sd, given a neighbour"] == approx(5 * np.sqrt(1 - rho**2))


def test_the_last_input_has_a_neighbour_too():
    demo = widgets.function_as_vector(step=6, measurement=(1, 0))
    assert "Knowing f(x₄₀) takes the sd of f(x₃₉)" in demo.caption
