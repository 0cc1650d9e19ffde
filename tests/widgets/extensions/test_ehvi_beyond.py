import moocore
import pytest
from pytest import approx

import widgets
from tests.widgets.driving import Page
from widgets.extensions import _ehvi_context, _ehvi_three

DEMO = widgets.ehvi_beyond


def shown(**settings):
    readouts = DEMO.view(DEMO.changed(DEMO.state, settings)).readouts
    return {name: readout.value for name, readout in readouts.items()}


def test_it_opens_on_slide_67():
    assert shown()["exact EHVI"] == approx(0.790089, abs=1e-6)
    assert shown()["boxes"] == 6


@pytest.mark.parametrize("size", [1, 8, 40])
def test_three_objectives(size):
    found = shown(step=1, size=size)
    assert found["boxes"] == 2 * size + 1
    assert found["Monte Carlo"] == approx(found["exact EHVI"], abs=4 * found["standard error"])
    assert moocore.is_nondominated(_ehvi_three.front(size)).all()


def test_the_claims_about_correlation_and_batches_hold_for_twenty_seeds():
    for seed in range(20, 40):
        apart, together = (shown(step=2, correlation=rho, seed=seed) for rho in (-0.8, 0.8))
        assert apart["Monte Carlo"] < apart["EHVI if independent"] < together["Monte Carlo"]
        close, spread = (
            shown(seed=seed, **DEMO.presets[name])
            for name in ("The same experiment twice", "A batch spread out")
        )
        for found, share in ((close, 0.5), (spread, 1)):
            expected = share * found["sum of EHVIs"]
            assert found["Monte Carlo"] == approx(expected, abs=4 * found["standard error"])


def test_measuring_in_a_context_closes_on_its_true_front():
    page = Page(DEMO(step=4))
    for _ in range(12):
        page.control("Measure there").click()
    assert {c for _, c in page.widget.state.history[7:]} == {0.2}
    best = moocore.hypervolume(_ehvi_context.objectives(_ehvi_context.GRID, 0.2), ref=(10, 7.8))
    assert shown(step=4)["predicted hypervolume"] < 0.95 * best
    assert page.widget.readouts["predicted hypervolume"] == approx(best, rel=0.03)
