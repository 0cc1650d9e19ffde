"""A scene's left column as a small SVG without words or axes, quick enough for a page load."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image

from core.checks import Array
from widgets.plot import theme
from widgets.plot.scene import Axis, Dots, Panel, Path, Raster, Scene

WIDTH, HEIGHT = 400, 200


def thumbnail(scene: Scene) -> str:
    """An address for an <img>, which every notebook viewer shows."""
    shares: dict[str, float] = {}
    for row, share in zip(scene.rows, scene.ratios[1], strict=True):
        shares[row[0]] = shares.get(row[0], 0) + share
    panels = {panel.name: panel for panel in scene.panels}
    parts, top = [], 0.0
    for name, share in shares.items():
        height = HEIGHT * share / sum(shares.values())
        marks = "".join(_marks(panels[name], height))
        parts.append(f'<svg y="{top:.0f}" width="{WIDTH}" height="{height:.0f}">{marks}</svg>')
        top += height
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
    return _address("svg+xml", f"<svg {frame}>{''.join(parts)}</svg>".encode())


def _marks(panel: Panel, height: float) -> list[str]:
    drawn = []
    for mark in panel.primitives:
        color = theme.COLORS[mark.color].light
        if isinstance(mark, Raster):
            size = f'width="{WIDTH}" height="{height:.0f}" preserveAspectRatio="none"'
            drawn.append(f'<image {size} href="{_heat_map(mark)}"/>')
            continue
        x, y = WIDTH * _share(mark.x, panel.x), height * (1 - _share(mark.y, panel.y))
        if isinstance(mark, Path):
            rows = (" ".join(f"{v:.1f}" for v in row.ravel()) for row in np.dstack([x, y]))
            outline = "".join(f"M{row}{'Z' * mark.closed}" for row in rows)
            dashes = " ".join(f"{mark.width * d:.1f}" for d in theme.DASHES[mark.dash]) or "none"
            drawn.append(
                f'<path d="{outline}" fill="{color}" fill-opacity="{mark.fill}" stroke="{color}" '
                f'stroke-width="{mark.width}" stroke-dasharray="{dashes}" '
                f'opacity="{mark.opacity}"/>'
            )
        elif isinstance(mark, Dots):
            look = f'fill="{"none" if mark.hollow else color}" opacity="{mark.opacity}"'
            look += f' stroke="{color if mark.hollow else "none"}"'
            spots = zip(x, y, mark.size, strict=True)
            circles = (f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{r:.1f}"/>' for a, b, r in spots)
            drawn.append(f"<g {look}>{''.join(circles)}</g>")
    return drawn


def _share(values: Array, axis: Axis) -> Array:
    scale = np.log if axis.log else np.asarray
    return (scale(values) - scale(axis.low)) / (scale(axis.high) - scale(axis.low))


def _heat_map(mark: Raster) -> str:
    shares = np.interp(mark.values[::-1], mark.limits, (0, 1))
    colors = theme.colormap(mark.color, mark.low_color, "light")(shares, bytes=True)
    file = BytesIO()
    Image.fromarray(colors).save(file, "png")
    return _address("png", file.getvalue())


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
