"""The two ways to draw one model: as a graph of latent values, and as a block covariance matrix."""

import numpy as np

from core.checks import Array
from widgets.demo import number
from widgets.motifs import indexed
from widgets.plot import Axis, Marks, Panel, arrow, boxes, line, points, text

INPUTS, LATENTS, READINGS = 2.0, 1.0, 0.0


def graph(name: str, count: int) -> Panel:
    """Slide 15: a column for each observation, and one for the query."""
    size = 17 if count < 5 else 12
    marks: list[Marks] = [
        boxes(
            -0.45,
            count + 0.45,
            0.68,
            1.32,
            "context",
            fill=0.06,
            width=1.5,
            dash="dashed",
            legend="one joint GP prior",
        ),
        points(np.arange(count), READINGS, "context", size=size, opacity=0.35, name="observed"),
    ]
    for column in range(count + 1):
        query = column == count
        color = "belief" if query else "data"
        x, f, y = (f"{symbol}*" if query else indexed(symbol, column + 1) for symbol in "xfy")
        marks += [
            text(column, INPUTS, x, "chosen" if query else color),
            arrow((column, INPUTS - 0.17), (column, LATENTS + 0.24), color),
            points(column, LATENTS, color, size=size, hollow=True, name="latent"),
            text(column, LATENTS, f, color),
        ]
        if not query:
            marks += [
                arrow((column, LATENTS - 0.24), (column, READINGS + 0.24), color),
                text(column, READINGS, y),
            ]
    marks += [
        line(count, [LATENTS - 0.24, READINGS + 0.2], "context", width=1.3, dash="dotted"),
        text(count, READINGS, "unseen" if count < 5 else "?", "context"),
    ]
    across, up = Axis("", -0.6, count + 0.6, ticks=()), Axis("", -0.35, 2.3, ticks=())
    return Panel(name, across, up, marks, title="Inputs x, latent values f, noisy readings y")


def blocks(name: str, covariance: Array) -> Panel:
    """Slide 17: the covariance of the readings and then the query, read from the top left."""
    n = len(covariance) - 1
    edge, end = n - 0.5, n + 0.5
    digits = 2 if n < 6 else 1  # so that a row still fits a phone
    marks: list[Marks] = [
        boxes(-0.5, edge, 0.5, end, "context", fill=0.14, width=1.5, legend="K + σₑ²I"),
        boxes(
            [edge, -0.5],
            [end, edge],
            [0.5, -0.5],
            [end, 0.5],
            "belief",
            fill=0.12,
            width=1.5,
            legend="k",
        ),
        boxes(edge, end, -0.5, 0.5, "belief", fill=0.4, width=1.5, legend="k(x*, x*)"),
        [text(j, n - i, number(value, digits)) for (i, j), value in np.ndenumerate(covariance)],
    ]
    names = [*(indexed("y", i + 1) for i in range(n)), "f*"]
    across = Axis("covariance with", -0.5, end, ticks=tuple(enumerate(names)))
    up = Axis("of", -0.5, end, ticks=tuple(enumerate(reversed(names))))
    return Panel(name, across, up, marks, title="Route B: one joint Gaussian")
