from pytest import approx

import widgets
from tests.widgets.driving import Page


def test_slide_33():
    shown = [widgets.pi_area(candidate=x).readouts for x in (0.3, 0.47, 0.63, 0.8)]
    targets = {
        "mean μ": [1.0071, 1.0233, 1.0428, 0.7084],
        "sd σ": [0.1322, 0.3072, 0.0519, 0.1897],
        "z": [-0.152, -0.0128, 0.3004, -1.6806],
        "PI": [0.4396, 0.4949, 0.6181, 0.0464],
    }
    for name, values in targets.items():
        assert [each[name] for each in shown] == approx(values, abs=1e-4)
    assert widgets.pi_area().readouts == shown[2]


def test_the_candidate_drags_and_measuring_there_removes_its_doubt():
    page = Page(widgets.pi_area())
    page.gesture("drag", "candidate", 0.415, 0, done=True)
    assert page.widget.readouts["x"] == approx(0.415)
    page.control("Measure here").click()
    assert page.widget.readouts["sd σ"] < 0.02
    assert page.widget.readouts["f⁺"] > 1.28
