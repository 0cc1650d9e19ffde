"""Finds each label a place in an exported panel, by the rules of `browser/labels.js`."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from core.checks import Array
from widgets.plot import theme
from widgets.plot.scene import Dots, Label, Panel, Path

# A label's direction from its anchor.
SIDES = {
    "above": (0, 1),
    "below": (0, -1),
    "right": (1, 0),
    "left": (-1, 0),
    "above right": (1, 1),
    "below left": (-1, -1),
    "above left": (-1, 1),
    "below right": (1, -1),
}
CELL = 4  # pixels


def place_labels(ax: Axes, panel: Panel, size: float) -> None:
    """Clear of other labels and of as much ink as can be, with a halo against the rest."""
    labels = [mark for mark in panel.primitives if isinstance(mark, Label)]
    if not labels:
        return
    unit = size / 14 * ax.figure.dpi / 72  # the figure's pixels in one of the scene's
    ink = _ink_map(ax, panel, unit)
    area = ax.bbox
    taken: list[Bbox] = []
    for label in labels:
        anchors = _pixels(ax, label)
        anchors = anchors[[area.padded(0.01).contains(*anchor) for anchor in anchors]]
        if not len(anchors):
            continue
        # As in the browser, words lean towards the ink: amber and green are too pale to read.
        shades = [to_rgb(theme.COLORS[name].light) for name in (label.color, "data")]
        color = tuple(np.average(shades, axis=0, weights=[0.75, 0.25]))
        note = ax.text(0, 0, label.text, ha="center", va="center", transform=ax.transAxes)
        note.set(color=color, size=size, parse_math=False, in_layout=False, zorder=4)
        if label.side != "center":
            halo = withStroke(linewidth=2.2, foreground=theme.COLORS["paper"].light, alpha=0.8)
            note.set_path_effects([halo])
        half = np.divide(note.get_window_extent().size, 2)
        best, least = area, np.inf
        for wanted, rank in _candidates(label, anchors, half, unit):
            if rank >= least:
                continue
            centre = np.maximum(np.minimum(wanted, area.max - half - 2), area.min + half + 2)
            box = Bbox([centre - half, centre + half])
            (left, bottom), (right, top) = ((box.get_points() - area.min) / CELL).astype(int)
            cost = (
                rank
                + abs(centre - wanted) @ [0.2, 1]
                + ink[left : right + 1, bottom : top + 1].sum()
            )
            cost += 1000 * box.padded(4, 0).count_overlaps(taken)
            if cost < least:
                best, least = box, cost
        taken.append(best)
        x, y = ax.transAxes.inverted().transform(best.get_points().mean(axis=0))
        note.set_position((x, y))


def _candidates(
    label: Label, anchors: Array, half: Array, unit: float
) -> Iterator[tuple[Array, float]]:
    """Places for a label's centre, each with a cost for how far it is from the first choice."""
    for order, anchor in enumerate(anchors):
        if label.side == "center":
            yield anchor, order - 100
        for ring in range(1 if order else 3):
            for side, direction in SIDES.items():
                reach = (label.gap * unit + 2 * ring * half[1]) * (0.7 if all(direction) else 1)
                rank = 0.5 * order + 12 * ring + 2 * (side != label.side)
                yield anchor + (reach + half) * direction, rank


def _ink_map(ax: Axes, panel: Panel, unit: float) -> Array:
    """A coarse picture of the strokes and markers, indexed by column and then row."""
    cells = np.zeros(np.array(ax.bbox.size, dtype=int) // CELL + 1)

    def blot(spots: Array, weight: float) -> None:
        at = (spots.reshape(-1, 2) - ax.bbox.min) // CELL
        inside = at[((at >= 0) & (at < cells.shape)).all(axis=1)].astype(int)
        np.maximum.at(cells, tuple(inside.T), weight)

    for mark in panel.primitives:
        if isinstance(mark, Path) and mark.width and mark.x.size:
            for row in _pixels(ax, mark).reshape(*mark.x.shape, 2):
                corners = np.vstack([row, row[:1]]) if mark.closed else row
                along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
                stops = np.linspace(0, along[-1], min(int(2 * along[-1] / CELL) + 1, 5000))
                spots = np.transpose([np.interp(stops, along, each) for each in corners.T])
                blot(spots, mark.opacity * mark.width)
        elif isinstance(mark, Dots):
            around = np.array([(0, 0), *SIDES.values()])[:, None] * mark.size[:, None] * unit * 0.8
            blot(_pixels(ax, mark) + around, 0.5 if mark.opacity < 1 else 6)
    return cells


def _pixels(ax: Axes, mark: Path | Dots | Label) -> Array:
    return ax.transData.transform(np.column_stack([mark.x.ravel(), mark.y.ravel()]))
