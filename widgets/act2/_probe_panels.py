"""The side panels of `posterior_playground`: the weights at the probe, and the variance there."""

import numpy as np

from core.checks import Array
from widgets.demo import number
from widgets.plot import (
    Axis,
    Marks,
    Panel,
    boxes,
    horizontal,
    line,
    points,
    round_up,
    text,
    vertical,
)

SPAN = Axis("input x", -0.25, 10.25)  # room for a point at either end
BARS = Axis("the readings", -0.6, 1.6, ticks=((0, "together"), (1, "each alone")))


def stems(probe: float, x: Array, weights: Array) -> Panel:
    high = round_up(max(abs(weights).max(initial=0) - 0.01, 1))
    ticks = tuple((at, f"{at:g}".replace("-", "−")) for at in (-high, 0, high))
    axis = Axis("weight", -1.25 * high, 1.25 * high, ticks=ticks)
    marks = [
        horizontal(0, SPAN, "context", width=1),
        vertical(probe, axis, "chosen", drag="probe"),
        line(x[:, None], np.outer(weights, [0, 1]), "data", width=3),
        points(x, weights, size=3.5, name="weight"),
        [
            text(at, weight, number(weight), side="right", gap=7)
            for at, weight in zip(x, weights, strict=True)
            if abs(weight) > 0.1 * high
            and np.sum((abs(x - at) < 0.85) & (weights * weight > 0)) == 1
            and at < 9.3
        ],
    ]
    return Panel("weights", SPAN, axis, marks, drag="probe")


def ledger(together: float, alone: Array) -> Panel:
    """Both are shares of the prior variance."""
    tops = 100 * np.cumsum(np.append(0, alone))
    axis = Axis("% of prior variance", 0, round_up(max(1.05 * tops[-1], 200)))
    marks: list[Marks] = [
        boxes(-0.35, 0.35, 0, 100 * together, "context", fill=0.45, legend="removed"),
        boxes(-0.35, 0.35, 100 * together, 100, "belief", fill=0.75, legend="left"),
        boxes(0.65, 1.35, tops[:-1], tops[1:], "context", fill=0.2, width=1.2, name="one alone"),
        horizontal(100, BARS, "data", dash="dashed", label="prior", label_at=0.27),
    ]
    return Panel("ledger", BARS, axis, marks, title="Variance at the probe")
