"""Gaussian densities on their side, so that they share a value axis with the panel beside them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.normal import density
from widgets.plot import Axis, Marks, line, polygon, round_up

Z = np.linspace(-4, 4, 81)
# A certain value has no density. At this sd it draws as a spike that leaves the panel.
SPIKE = 1e-3


def bell(mean: ArrayLike, sd: float, color: str, *, fill: float = 0, **style: Any) -> Marks:
    """N(mean, sd²), or one for each mean, with the density along x."""
    sd = max(sd, SPIKE)
    height, values = density(Z) / sd, np.reshape(mean, (-1, 1)) + sd * Z
    area = polygon(height, values, color, fill=fill) if fill else None
    return area, line(height, values, color, **{"label_at": 0.6, "side": "right", **style})


def density_axis(sd: float, least: float) -> Axis:
    """Room for a bell of this sd, in round steps from `least`."""
    peak = float(density(0)) / max(sd, 0.02)
    high = round_up(max(1.05 * peak, least))
    return Axis("density", 0, high, ticks=tuple((at, f"{at:g}") for at in (0, high / 2, high)))
