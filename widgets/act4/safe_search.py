"""A safe set grows from one known input, beside EI × PF, which takes its chances."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

import core
from core.checks import Array
from widgets import motifs
from widgets.act4 import _safe_runs as runs
from widgets.act4._constrained_marks import (
    X,
    infeasible_stripes,
    result_marks,
    stretches,
    threshold_marks,
)
from widgets.act4._safe_runs import BUDGET, GRID
from widgets.demo import (
    Demo,
    Readout,
    Slider,
    State,
    Step,
    Toggle,
    View,
    counted,
    number,
    set_x,
    set_y,
)
from widgets.plot import Axis, Marks, Panel, Scene, band, boxes, line, method, points

F = Axis("objective f", -0.7, 2.1, ticks=((0, "0"), (1, "1"), (2, "2")))
C = Axis("constraint c", -1.6, 1.6, ticks=((-1, "−1"), (0, "0"), (1, "1")))
TURNS = Axis("query", -1, BUDGET + 1, ticks=tuple((n, str(n)) for n in range(0, BUDGET + 1, 5)))
RULES = ("safe search", "EI × PF")


@dataclass(frozen=True)
class Safe(State):
    kappa: Annotated[float, Slider("caution κ", 0.5, 5)] = 3.0
    threshold: Annotated[float, Slider("threshold on c", -0.6, 1)] = 0.0
    length_scale: Annotated[float, Slider("length scale for c", 0.03, 0.8, log=True)] = (
        runs.TRUE_SCALE
    )
    seed: Annotated[int, Slider("problem", 0, 99, whole=True)] = 0
    start: Annotated[float, Slider("starting input", 0, 1, more=True)] = 0.45
    show_truth: Annotated[bool, Toggle("show the truth", more=True)] = True

    @property
    def setting(self) -> runs.Setting:
        return runs.Setting(self.seed, self.start, self.threshold, self.length_scale)


def column(s: Safe, side: int, now: core.Round[Any], history: Marks) -> list[Panel]:
    """One rule's two beliefs, over a record of where each query went."""
    true_f, true_c = runs.landscape(s.seed).T

    def results(y: Array, axis: Axis) -> Marks:
        return [
            infeasible_stripes(GRID, true_c > s.threshold, axis) if s.show_truth else None,
            result_marks(now.x, y, now.y[:, 1] <= s.threshold, size=3.5),
            points(now.x[0], y[0], size=7, hollow=True, name="start", drag="start")
            if axis is F
            else None,
        ]

    def belief(of: core.Prediction, true: Array) -> Marks:
        reach = s.kappa * of.sd
        return [
            band(GRID, of.mean - reach, of.mean + reach, "belief", name="μ ± κσ"),
            line(GRID, of.mean, "belief", name="mean μ"),
            motifs.truth(GRID, true) if s.show_truth else None,
        ]

    objective = [belief(now.belief.objective, true_f), results(now.y[:, 0], F)]
    constraint = [
        belief(now.belief.constraint, true_c),
        threshold_marks(s.threshold),
        results(now.y[:, 1], C),
    ]
    if isinstance(now.belief, core.SafeSets):
        safe = stretches(GRID, now.belief.safe)
        constraint.insert(0, boxes(*safe, *C.limits, "truth", fill=0.3, name="safe set"))
    record = [history, results(np.arange(s.step + 1.0), TURNS)]
    if s.step < BUDGET:
        record.append(points(now.proposal, s.step + 1, "chosen", shape="pointer", label="next"))
    title = ("Safe search stays in the green set", "EI × PF takes its chances")[side]
    return [
        Panel(f"f{side}", X.untitled(), F, objective, title, method(RULES[side])["color"]),
        Panel(f"c{side}", X.untitled(), C, constraint),
        Panel(f"record{side}", X, TURNS, record),
    ]


def view(s: Safe) -> View:
    careful = runs.safe_run(s.setting, s.kappa)
    ours, bold = careful[s.step], runs.bold_run(s.setting)[s.step]
    # Each row is the safe set that its query was chosen from.
    rows = [stretches(GRID, careful[turn].belief.safe) for turn in range(min(s.step + 1, BUDGET))]
    turn = np.repeat(np.arange(len(rows)), [len(left) for left, _ in rows]) + 1
    left, right = np.concatenate(rows, axis=1)
    history = boxes(left, right, turn - 0.5, turn + 0.5, "truth", fill=0.3, name="safe set")

    readouts, broken = {}, []
    for rule, y in zip(RULES, (ours.y, bold.y), strict=True):
        color, best = method(rule)["color"], core.best_feasible(y[:, 0], y[:, 1], s.threshold)
        broken.append(int((y[1:, 1] > s.threshold).sum()))
        readouts[f"{rule}: violations"] = Readout(broken[-1], 0, color)
        readouts[f"{rule}: best"] = Readout(best, color=color)
    readouts["safe set"] = Readout(100 * ours.belief.safe.mean(), 0, "truth", "%")
    panels = column(s, 0, ours, history) + column(s, 1, bold, None)
    scene = Scene(panels, ["f0 f1", "c0 c1", "record0 record1"], heights=(10, 9, 13))
    return View(scene, caption(s, ours, broken), readouts)


def caption(s: Safe, now: core.Round[core.SafeSets], broken: list[int]) -> str:
    sets = now.belief
    if now.y[0, 1] > s.threshold:
        lead = "The start breaks the constraint, and safe search takes it on trust. Drag the ring."
    elif sets.safe.sum() == 1:
        lead = "No other input can be certified, so safe search can only repeat its start."
    elif s.step == BUDGET:
        lead = f"The budget is spent, with {sets.safe.mean():.0%} of the inputs certified as safe."
    else:
        roles = {"widen the safe set": sets.expanders, "be the best safe input": sets.maximizers}
        hopes = " or ".join(role for role, mask in roles.items() if mask[sets.choice])
        lead = f"The next safe query, x = {number(now.proposal)}, could {hopes}."
    return (
        f"{lead} Safe search has made {counted(broken[0], 'violation')}, and EI × PF {broken[1]}. "
        f"Crosses mark them. Bands are μ ± {number(s.kappa, 1)}σ of f and of c."
    )


safe_search = Demo(
    name="safe_search",
    title="Searching without a fall",
    slides="62, 50",
    state=Safe(),
    view=view,
    steps=[
        *[Step("Step to spend a query. Drag the ring to move the start, or drag the threshold.")]
        * BUDGET,
        Step("Lower κ, lengthen the length scale or move the start, and both runs replay."),
    ],
    presets={
        "The whole budget": {"step": BUDGET},
        "Too little caution": {"step": BUDGET, "kappa": 0.5},
        "A wrong model": {"step": BUDGET, "length_scale": 0.6},
        "Stranded": {"step": BUDGET, "start": 0.97},
    },
    gestures={"start": set_x("start"), "threshold": set_y("threshold")},
)
