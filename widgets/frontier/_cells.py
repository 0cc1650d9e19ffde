"""The segment, square and cube of `dimension_wall`, cut into cells."""

from functools import cache
from itertools import product

import numpy as np

from core.checks import Array
from widgets.plot import Axis, Marks, Panel, boxes, line, points

CUTS = 10
FRAME = Axis("", -0.04, 1.04, ticks=())
EDGES = np.linspace(0, 1, CUTS + 1)
# Where each input's unit step goes on the page. The cube's third input recedes.
PROJECTIONS = {1: np.eye(1, 2), 2: np.eye(2), 3: np.array([[0.7, 0], [0, 0.74], [0.3, 0.26]])}


def cells_panel(inputs: int, scattered: Array | None) -> Panel:
    """With a dot in each cell, or with the `scattered` points and the cells that they reach."""
    x = one_in_each(inputs) if scattered is None else scattered
    size = {1: 4.0, 2: 2.8, 3: 1.3}[inputs] if scattered is None else 2.5
    across, up = on_page(x)
    marks = [walls(inputs), points(across, up, size=size)]
    if scattered is not None and inputs == 2:
        left, bottom = np.unique(np.floor(CUTS * x), axis=0).T / CUTS
        marks = [boxes(left, left + 1 / CUTS, bottom, bottom + 1 / CUTS, "belief"), marks]
    title = "One experiment a cell" if scattered is None else "The budget, at random"
    return Panel("cells", FRAME, FRAME, marks, title, square=True)


def on_page(x: Array) -> Array:
    """The page's two coordinates, on the first axis."""
    inputs = x.shape[-1]
    return np.moveaxis(x @ PROJECTIONS[inputs] + (0, 0.5 if inputs == 1 else 0), -1, 0)


@cache
def one_in_each(inputs: int) -> Array:
    corners = np.array(list(product(range(CUTS), repeat=inputs)))
    reach = 0.3 if inputs == 3 else 0.35
    return (corners + 0.5 + np.random.default_rng(0).uniform(-reach, reach, corners.shape)) / CUTS


@cache
def walls(inputs: int) -> Marks:
    """The cuts. The cube shows them on its front, top and right faces."""
    if inputs == 1:
        return boxes(EDGES[:-1], EDGES[1:], 0.45, 0.55, "context", fill=0, width=1)
    cuts = np.array([[(edge, 0), (edge, 1)] for edge in EDGES])
    cuts = np.concatenate([cuts, cuts[..., ::-1]])
    if inputs == 3:
        faces = [(2, 0), (1, 1), (0, 1)]
        cuts = np.concatenate([np.insert(cuts, fixed, value, axis=-1) for fixed, value in faces])
    x, y = on_page(cuts)
    return line(x, y, "context", width=0.8, opacity=0.6)
