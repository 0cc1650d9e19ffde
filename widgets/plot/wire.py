"""A scene as the browser receives it: JSON, and every array in one float32 buffer."""

from functools import cache
from typing import Any

import numpy as np

from widgets.plot import theme
from widgets.plot.scene import Axis, Dots, Panel, Path, Primitive, Raster, Scene

Json = dict[str, Any]


def encode(scene: Scene) -> tuple[Json, bytes]:
    """An array becomes {"span": [start, end], "columns": n}, counted in floats."""
    arrays = [np.zeros(0)]
    used = 0

    def pack(value: Any) -> Any:
        nonlocal used
        if not isinstance(value, np.ndarray):
            return value
        arrays.append(value.ravel())
        used += value.size
        return {"span": [used - value.size, used], "columns": value.shape[-1]}

    def panel_json(panel: Panel) -> Json:
        marks = [
            {key: pack(value) for key, value in _mark(mark).items()} for mark in panel.primitives()
        ]
        return vars(panel) | {"x": _axis(panel.x), "y": _axis(panel.y), "marks": marks}

    widths, heights = scene.ratios
    panels = [panel_json(panel) for panel in scene.panels]
    content = {"panels": panels, "rows": scene.rows, "widths": widths, "heights": heights}
    return content, np.concatenate(arrays).clip(-1e30, 1e30).astype("<f4").tobytes()


def _axis(axis: Axis) -> Json:
    return vars(axis) | {"ticks": axis.labelled_ticks()}


def _mark(mark: Primitive) -> Json:
    fields = vars(mark) | {"kind": type(mark).__name__}
    if isinstance(mark, Path):
        fields["dash"] = theme.DASHES[mark.dash]
    elif isinstance(mark, Dots):
        fields["shape"] = theme.SHAPES[mark.shape]
    elif isinstance(mark, Raster):
        for name in theme.Shades._fields:
            fields[name] = _color_table(mark.color, mark.low_color, name)
    return fields


@cache
def _color_table(color: str, low_color: str | None, name: str) -> np.ndarray:
    """256 colours as 0xBBGGRR, a canvas pixel's order. A float32 holds 24 bits exactly."""
    rgba = theme.colormap(color, low_color, name)(np.arange(256), bytes=True)
    return rgba[:, :3] @ np.array([1.0, 2**8, 2**16])
