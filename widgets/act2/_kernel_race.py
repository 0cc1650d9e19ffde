"""`length_scale_dial` with a reader's kernel: its evidence against the built-in kernels'."""

import numpy as np

from core.checks import Array
from widgets.act2._own_kernel import DIAL, RACED, YOURS
from widgets.demo import Readout, View, number
from widgets.plot import Axis, Panel, Scene, line, points, vertical
from widgets.plot.theme import Dash

LOOKS: list[tuple[str, Dash]] = [
    ("violet", "dashed"),
    ("teal", "dashdot"),
    ("pink", "dotted"),
    ("brown", "dashed"),
    ("data", "solid"),
]


def race(belief: Panel, totals: dict[str, Array], at: float, now: float, tie: float) -> View:
    """`now` is the reader's log evidence at the length scale `at`; a lead under `tie` is none."""
    best = {name: float(each.max()) for name, each in totals.items()}
    rival = max((name for name in best if name != YOURS), key=best.__getitem__)
    lead = best[YOURS] - best[rival]
    high = 2 * np.ceil(max(best.values()) / 2 + 0.5)
    y = Axis("log evidence", min(high - 12, min(best.values()) - 3), high)
    marks = [vertical(at, y, "chosen", label="ℓ now", label_at=1, drag="dial")]
    for (name, each), (color, dash) in zip(totals.items(), LOOKS, strict=True):
        shown, width = np.maximum(each, 2 * y.low - y.high), 3 if name == YOURS else 2
        marks += [
            line(RACED, shown, color, dash=dash, width=width, legend=name, name=name),
            points(RACED[each.argmax()], best[name], color, name=f"best of {name}"),
        ]
    verdict = "ties with" if abs(lead) < tie else "beats" if lead > 0 else "loses to"
    words = (
        f"The dial stretches your kernel to σ₀² k(x/ℓ, x′/ℓ). With each at the best of "
        f"{len(RACED)} length scales, yours {verdict} the best built-in kernel, {rival}: a log "
        f"evidence of {number(best[YOURS])} against {number(best[rival])}."
    )
    readouts = {
        "total": Readout(now, 2),
        "your best total": Readout(best[YOURS], 2),
        "best built-in total": Readout(best[rival], 2),
        "your lead": Readout(lead, 2),
    }
    evidence = Panel("evidence", DIAL, y, marks, drag="dial")
    return View(Scene([belief, evidence], widths=(5, 6)), words, readouts)
