from pytest import approx

import widgets


def test_map_trades_fit_for_smaller_weights():
    shown = widgets.weights_to_functions(step=1).readouts
    assert shown["rms miss, MLE"] < shown["rms miss, MAP"]
    assert [shown["largest weight, MLE"], shown["largest weight, MAP"]] == approx(
        [3.7, 1.5], abs=0.05
    )


def test_enough_bumps_let_mle_fit_the_noise():
    shown = widgets.weights_to_functions(step=1, bumps=20).readouts
    assert shown["rms miss, MLE"] == approx(0, abs=1e-8)
    assert shown["rms miss, MAP"] > 0.1


def test_without_data_every_weight_keeps_its_prior():
    shown = widgets.weights_to_functions(step=2, points=()).readouts
    assert [shown["least sd of a weight"], shown["greatest"]] == approx([1, 1])


def test_the_steps_close_in_on_the_gp():
    demos = [widgets.weights_to_functions(step=step) for step in (3, 4, 5)]
    for name in ("off the GP's mean by", "off its sd by"):
        few, more, many = (demo.readouts[name] for demo in demos)
        assert few > more > 0.01 > 1e-4 > many
    assert ["within" in demo.caption for demo in demos] == [False, False, True]
