from pytest import approx

import widgets


def scores(**settings):
    shown = widgets.ehvi_sampler(**settings).readouts
    return [shown[name] for name in ("PHVI", "EHVI", "HVPI", "HVI at μ")]


def test_slides_65_to_67():
    demo = widgets.ehvi_sampler()
    assert demo.readouts["hypervolume"] == approx(43.835, abs=1e-9)
    assert scores() == approx([0.820199, 0.790089, 0.516726, 0.63], abs=1e-6)
    for gain, density in [(1, 0.8494), (3.04, 0.2031), (5.295, 0.0153), (0, 0.1307)]:
        assert demo.readouts["outcome's HVI"] == approx(gain, abs=1e-9)
        assert demo.readouts["relative density"] == approx(density, abs=1e-4)
        demo.step()
    assert demo.readouts["standard error"] == approx(0.075, abs=0.002)


def test_slide_68():
    a, b = scores(step=6), scores(step=7)
    assert a == approx([0.954, 0.487, 0.453, 0.475], abs=5e-4)
    assert b == approx([0.427537, 0.615, 0, 0], abs=5e-4)
    assert scores(step=7, sigma=1.2693)[1] < a[1] < scores(step=7, sigma=1.2695)[1]


def test_the_average_closes_on_ehvi():
    for seed in range(10):
        shown = widgets.ehvi_sampler(step=5, seed=seed).readouts
        assert abs(shown["average"] - shown["EHVI"]) < 3.5 * shown["standard error"] < 0.08


def test_an_outcome_beyond_the_reference_adds_nothing():
    demo = widgets.ehvi_sampler(outcome=(10.5, 0.5))
    assert demo.readouts["outcome's HVI"] == 0
    assert "reference" in demo.caption
