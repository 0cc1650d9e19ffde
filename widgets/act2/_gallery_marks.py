"""What `kernel_gallery` draws alike for a built-in kernel and a reader's."""

from functools import lru_cache

import core
from core.checks import Array
from widgets.act2._gallery_state import X
from widgets.plot import Axis, Marks, image, line, round_up

GRID = X.grid(161)


@lru_cache(maxsize=8)
def draws(kernel: core.Kernel, seed: int) -> Array:
    """One seed means the same normal numbers for every kernel, so only the assumption differs."""
    return core.GP(kernel).condition().sample(GRID, 4, seed=seed)


def curves(values: Array, color: str) -> Marks:
    """One draw stands out, for the eye to follow."""
    others = line(GRID, values[1:], color, width=1.4, opacity=0.55, name="draw")
    return others, line(GRID, values[0], color, width=2.6, name="draw")


def value_axis(sd: Array) -> Axis:
    """Room for draws with these sds."""
    height = max(round_up(2.4 * sd.max() or 1), 3) * 1.15
    return Axis("f(x)", -height, height)


def heat_map(K: Array, low: float, top: float) -> Marks:
    key = f"k from {low:g} to {top:g}".replace("-", "−")
    negative = "context" if low else None
    return image(K, (low, top), "belief", low_color=negative, name="covariance", legend=key)
