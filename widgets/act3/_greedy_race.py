"""The two rules of `greedy_vs_ei` on many functions: the work and its picture."""

from collections.abc import Iterator

import numpy as np

from widgets import motifs
from widgets.act3 import _greedy_runs as runs
from widgets.act3._greedy_runs import BUDGET, GRID, RULES, landscape
from widgets.act3._greedy_state import DRAWN, NEAR_TOP, QUERIES, RANDOM_Y, Trap, X, racing
from widgets.demo import Readout, View, counted
from widgets.plot import Axis, Marks, Panel, Scene, band, line, method, points


def race_seed(s: Trap, index: int) -> int:
    return 1000 * (s.seed + 1) + index


def contest_panel(s: Trap, index: int) -> Panel:
    """Where each rule looked on one of the race's functions."""
    seed = race_seed(s, index)
    greedy, ei = (rounds[-1] for rounds in runs.contest(seed, s.length_scale).values())
    colors = [method(rule)["color"] for rule in RULES]
    marks = [
        motifs.truth(GRID[DRAWN], landscape(seed)[DRAWN]),
        points(ei.x[:3], ei.y[:3], "context", legend="given"),
        points(
            greedy.x[3:],
            greedy.y[3:],
            colors[0],
            size=6,
            shape="square",
            hollow=True,
            legend="greedy",
        ),
        points(ei.x[3:], ei.y[3:], colors[1], shape="triangle", legend="EI"),
    ]
    return Panel("latest", X, RANDOM_Y, marks, title=f"Function {index + 1}")


def race(s: Trap) -> View:
    done = min(len(s.race), s.functions)
    gaps = np.reshape(s.race[:done], (done, 2, BUDGET + 1))
    queries, final = np.arange(BUDGET + 1), gaps[:, :, -1]
    curves: list[Marks] = []
    for i, rule in enumerate(RULES if done else ()):
        look = method(rule)
        low, high = np.percentile(gaps[:, i], [25, 75], axis=0)
        curves += [
            band(queries, low, high, look["color"], fill=0.13),
            line(queries, gaps[:, i].mean(axis=0), **look, width=3, label=rule),
        ]
    lead = final[:, 0] - final[:, 1]
    shortfall = Axis("shortfall from the true optimum", 0, 1.4)
    panels = [
        contest_panel(s, max(done - 1, 0)),
        Panel("mean", QUERIES, shortfall, curves, title="Mean, and middle half of the runs"),
    ]
    wins, losses = int((lead > NEAR_TOP).sum()), int((lead < -NEAR_TOP).sum())
    readouts = {"functions": Readout(done, 0)}
    for i, rule in enumerate(RULES):
        mean = final[:, i].mean() if done else None
        readouts[f"mean shortfall, {rule}"] = Readout(mean, color=method(rule)["color"])
    readouts |= {"EI ahead": Readout(wins, 0), "greedy ahead": Readout(losses, 0)}
    words = (
        f"On {counted(done, 'function')} drawn from a GP with ℓ = {runs.SLIDE_LENGTH_SCALE}, each "
        f"with three random samples to start, EI ends ahead on {wins} and greedy on {losses}. On "
        f"{done - wins - losses} they end within {NEAR_TOP} of each other."
    )
    progress = done / s.functions if done < s.functions else None
    return View(Scene(panels), words, readouts, progress)


def run_race(s: Trap) -> Iterator[Trap]:
    while racing(s) and len(s.race) < s.functions:
        gaps = runs.shortfalls(race_seed(s, len(s.race)), s.length_scale)
        s = s.but(race=(*s.race, tuple(gaps.ravel())))
        yield s
