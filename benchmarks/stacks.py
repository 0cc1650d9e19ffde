"""One length-scale demo in each widget stack, on the same `core` calls and the same arrays.

Each shows the posterior beside either the evidence curves or a 100×100 posterior covariance.
"""

from dataclasses import replace

import ipywidgets as ipw
import numpy as np

import core
import widgets
from widgets import plot
from widgets.act2 import length_scale_dial as dial

STATE = dial.Dial()
X, Y = np.transpose(STATE.points)
CELLS = dial.X.grid(100)
ALONG = dial.sweep(dial.prior(STATE, 1), STATE.points)[0]
COLORS = ["#2563EB", "#16A34A", "#D97706"]


def posterior(length_scale: float) -> core.Posterior:
    return dial.prior(STATE, length_scale).condition(X, Y)


def slider() -> ipw.FloatLogSlider:
    return ipw.FloatLogSlider(0.85, min=-1.4, max=1, step=0.004, layout={"width": "400px"})


def ours(heat_map: bool) -> ipw.Widget:
    """The real demo, with its readouts and caption. The heat map replaces its right panel."""

    def view(s: dial.Dial):
        shown = dial.view(s)
        cells = posterior(s.length_scale).covariance(CELLS)
        marks = plot.image(cells, (-1, 1), "belief", low_color="chosen")
        panels = [shown.scene.panels[0], plot.Panel("covariance", dial.X, dial.X, marks)]
        return replace(shown, scene=plot.Scene(panels))

    return replace(widgets.length_scale_dial, view=view if heat_map else dial.view)()


def interact(heat_map: bool) -> ipw.Widget:
    import matplotlib.pyplot as plt

    def draw(length_scale: float) -> None:
        belief = posterior(length_scale)
        mean, sd = belief.predict(dial.GRID)
        _, (left, right) = plt.subplots(1, 2, figsize=(11, 4))
        left.fill_between(dial.GRID, mean - 2 * sd, mean + 2 * sd, alpha=0.16)
        left.plot(dial.GRID, mean)
        left.plot(X, Y, "ko")
        left.set(xlim=(-2, 2), ylim=(-2.4, 2.4), xlabel="input x", ylabel="f(x)")
        if heat_map:
            right.imshow(belief.covariance(CELLS), clim=(-1, 1), cmap="RdBu", extent=(-2, 2, -2, 2))
        else:
            for curve, now, color in zip(ALONG, belief.evidence, COLORS, strict=True):
                right.plot(dial.SWEEP, curve, color)
                right.plot(length_scale, now, "o", color=color)
            right.axvline(length_scale, color="red")
            right.set(xscale="log", ylim=(-26, 18), xlabel="length scale", ylabel="log evidence")
        plt.show()

    shown = ipw.interactive(draw, length_scale=slider())
    shown.children[-1].add_class("picture")
    return shown


def bqplot(heat_map: bool) -> ipw.Widget:
    """Marks are made once, and only what changes is sent, without animation."""
    import bqplot as bq

    def figure(marks: list, scales: dict) -> bq.Figure:
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        return bq.Figure(marks=marks, axes=axes, layout={"width": "550px", "height": "400px"})

    left = {"x": bq.LinearScale(min=-2, max=2), "y": bq.LinearScale(min=-2.4, max=2.4)}
    outline = np.concatenate([dial.GRID, dial.GRID[::-1]])
    band = bq.Lines(x=outline, scales=left, fill="inside", fill_opacities=[0.16], stroke_width=0)
    curve = bq.Lines(x=dial.GRID, scales=left)
    if heat_map:
        right = {"x": bq.LinearScale(), "y": bq.LinearScale()}
        color = bq.ColorScale(min=-1, max=1, scheme="RdBu")
        marks = [bq.HeatMap(x=CELLS, y=CELLS, color=np.eye(100), scales=right | {"color": color})]
    else:
        right = {"x": bq.LogScale(min=0.04, max=10), "y": bq.LinearScale(min=-26, max=18)}
        marks = [
            bq.Lines(y=[-26, 18], scales=right, colors=["red"]),
            bq.Scatter(scales=right, colors=COLORS),
            bq.Lines(x=dial.SWEEP, y=np.array(ALONG), scales=right, colors=COLORS),
        ]

    def update(length_scale: float) -> None:
        belief = posterior(length_scale)
        mean, sd = belief.predict(dial.GRID)
        band.y = np.concatenate([mean - 2 * sd, (mean + 2 * sd)[::-1]])
        curve.y = mean
        if heat_map:
            marks[0].color = belief.covariance(CELLS)
            return
        marks[0].x = [length_scale] * 2
        with marks[1].hold_sync():
            marks[1].x, marks[1].y = [length_scale] * 3, np.array(belief.evidence)

    control = slider()
    control.observe(lambda change: update(change.new), "value")
    update(control.value)
    figures = [figure([band, curve, bq.Scatter(x=X, y=Y, scales=left)], left), figure(marks, right)]
    return ipw.VBox([control, ipw.HBox(figures).add_class("picture")])
