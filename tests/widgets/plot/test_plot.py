import numpy as np
import pytest

from widgets import plot
from widgets.plot import Axis, Panel, Scene, wire
from widgets.plot.export import to_figure

UNIT = Axis("x", 0, 1)


def scene(*marks):
    return Scene([Panel("only", UNIT, UNIT, marks)])


def test_arrays_travel_in_one_buffer():
    content, buffer = wire.encode(
        scene(plot.points([1, 2], [3, 4]), plot.line([0, 1], [[5, 6], [7, 8]], "data"))
    )
    floats = np.frombuffer(buffer, "<f4")
    dots, curves = content["panels"][0]["marks"]
    assert floats[slice(*dots["spans"]["y"])].tolist() == [3, 4]
    assert floats[slice(*curves["spans"]["y"])].tolist() == [5, 6, 7, 8]
    assert curves["columns"] == 2


def test_ticks_are_round():
    assert [text for _, text in Axis("x", -0.45, 0.35).labelled_ticks()] == [
        "−0.4",
        "−0.2",
        "0",
        "0.2",
    ]
    assert [text for _, text in Axis("x", 1e-5, 0.02, log=True).labelled_ticks()] == [
        "10⁻⁵",
        "10⁻⁴",
        "0.001",
        "0.01",
    ]


def test_nan_is_never_drawn():
    with pytest.raises(ValueError, match="NaN"):
        scene(plot.line([0, 1], [0, np.nan], "belief"))


def test_every_mark_exports_with_its_data():
    figure = to_figure(
        scene(
            plot.image([[0, 1], [2, 3]], (0, 3), "belief", low_color="chosen"),
            plot.line([0, 1], [0.2, 0.8], "belief", legend="a line"),
            plot.band([0, 1], 0.1, 0.3, "belief"),
            plot.bars([0.2, 0.4], [0.5, 0.6], "acquisition", span=0.1),
            plot.arrow((0, 0), (0.5, 0.5), "data"),
            plot.points(0.3, 0.7, shape="star", legend="a star"),
        )
    )
    (ax,) = figure.axes
    assert ax.lines[0].get_ydata()[:2].tolist() == [0.2, 0.8]
    assert ax.images[0].get_array().tolist() == [[0, 1], [2, 3]]
    assert ax.collections[-1].get_offsets().tolist() == [[0.3, 0.7]]
    assert [text.get_text() for text in ax.get_legend().texts] == ["a line", "a star"]


def test_exported_labels_avoid_each_other_and_stay_text():
    figure = to_figure(
        scene(*(plot.text(0.5, 0.5, words, side="above") for words in ("$a^$", "b")))
    )
    first, second = (text.get_window_extent() for text in figure.axes[0].texts)
    assert not first.overlaps(second)


def test_an_exported_key_shows_the_marker_of_an_empty_set():
    key = to_figure(scene(plot.points([], [], legend="none yet"))).axes[0].get_legend()
    assert key.legend_handles[0].get_sizes().min() > 10
