"""Chasing the fit's peak gets stuck. Expected improvement, on the same budget, mostly does not."""

import numpy as np

import core
from core.checks import Array
from widgets import motifs
from widgets.act3 import _greedy_runs as runs
from widgets.act3._greedy_race import race, run_race
from widgets.act3._greedy_runs import BUDGET, GRID, RULES, landscape
from widgets.act3._greedy_state import BESIDE, DRAWN, NEAR_TOP, QUERIES, RACE, RANDOM_Y, Trap, X
from widgets.act3._picks import edit_picks
from widgets.demo import Demo, Readout, Step, View, counted, edit_points, number, set_x
from widgets.plot import (
    Axis,
    Marks,
    Panel,
    Scene,
    boxes,
    horizontal,
    line,
    method,
    points,
    staircase,
    text,
)


def run(s: Trap, rule: str) -> runs.Run:
    return runs.run(rule, s.function, s.length_scale, s.start, s.picks if s.step < BESIDE else ())


def view(s: Trap) -> View:
    return (trap if s.step < BESIDE else beside if s.step < RACE else race)(s)


def search_marks(s: Trap, now: core.Round, labelled: bool) -> Marks:
    """The truth, the samples so far, and the next query."""
    f, given = landscape(s.function), len(s.start)
    proposed = np.interp(now.proposal, GRID, now.belief.mean)
    follow, give_back = ("buy", "picks") if s.step < BESIDE else ("", "")
    proposal = [
        line(now.proposal, [-9, proposed], "chosen", width=1.3),
        points(
            now.proposal,
            proposed,
            "chosen",
            size=9,
            hollow=True,
            label="next",
            click=follow,
        ),
    ]
    _, first, repeats = np.unique(now.x, return_index=True, return_counts=True)
    piles = zip(first[repeats > 1], repeats[repeats > 1], strict=True)
    return [
        [text(now.x[i], now.y[i], f"{n} times", side="above", gap=12) for i, n in piles],
        motifs.truth(GRID[DRAWN], f[DRAWN], label="truth" if labelled else "", label_at=0.9),
        points(GRID[f.argmax()], f.max(), "truth", shape="star", size=6, name="true optimum"),
        points(now.x[:given], now.y[:given], "context", name="given", drag="start", remove="start"),
        points(now.x[given:], now.y[given:], name="bought", remove=give_back),
        proposal if s.spent < BUDGET else None,
    ]


def trap(s: Trap) -> View:
    now, f = run(s, "greedy")[s.spent], landscape(s.function)
    y = RANDOM_Y if s.function else Axis("f(x)", -0.45, 3.05)
    frontier = now.x.max(initial=0)
    marks = [
        boxes(frontier, X.high, *y.limits, "context", fill=0.09),
        text((frontier + X.high) / 2, 0.8, "never sampled" if frontier < 8 else "", "context"),
        line(GRID[DRAWN], now.belief.mean[DRAWN], "belief", label="the fit", label_at=0.4),
        search_marks(s, now, labelled=True),
    ]
    best = now.y.max() if len(now.y) else None
    gap = None if best is None else f.max() - best
    fit_at_top = now.belief.mean[f.argmax()]
    readouts = {
        "queries": Readout(s.spent, 0),
        "next x": Readout(now.proposal, 2, "chosen"),
        "best found": Readout(best),
        "true optimum": Readout(f.max(), color="truth"),
        "at x": Readout(GRID[f.argmax()], 2, "truth"),
        "fit there": Readout(fit_at_top, color="belief"),
    }
    if gap is not None and s.function == 0:  # a share needs a zero that means something
        readouts["short by"] = Readout(100 * gap / f.max(), 0, unit="%")
    if gap is not None and gap < NEAR_TOP:
        words = (
            "A sample sits at the top, but the fit cannot tell you so: it has no notion of doubt."
        )
    elif s.spent and (abs(now.x - now.proposal) < 0.015).any():
        words = (
            f"Stuck: the fit peaks at x = {number(now.proposal)}, which is already measured. "
            f"At the true optimum it predicts {number(fit_at_top)}, and cannot say how sure it is."
        )
    else:
        words = (
            f"The fit is highest at x = {number(now.proposal)}, which greedy would measure next. "
            f"{counted(BUDGET - s.spent, 'query', 'queries')} left."
        )
    return View(Scene([Panel("trap", X, y, marks, click="buy")]), words, readouts)


def beside(s: Trap) -> View:
    top = landscape(s.function).max()
    y = RANDOM_Y if s.function else Axis("f(x)", -2.1, 3.6)
    panels, curves, found = [], [], {}
    for rule, title in zip(
        RULES, ["Greedy: the mean alone", "EI: the mean and the doubt"], strict=True
    ):
        rounds, look = run(s, rule), method(rule)
        now = rounds[s.spent]
        mean, sd = (values[DRAWN] for values in now.belief)
        fit = line(GRID[DRAWN], mean, "belief", label="the fit", side="below")
        doubt = motifs.belief(GRID[DRAWN], core.Prediction(mean, sd))
        marks = [doubt if rule == "EI" else fit, search_marks(s, now, labelled=rule != "EI")]
        panels.append(Panel(rule, X, y, marks, title=title, title_color=look["color"]))
        best = runs.best_so_far(rounds, s.function)[: s.spent + 1]
        found[rule] = best[-1] if len(now.y) else None
        curves += [
            staircase(np.arange(len(best)), best, **look, name=rule),
            points(s.spent, best[-1], look["color"], label=rule, side="below"),
        ]
    optimum = horizontal(top, QUERIES, "truth", dash="dashed", label="true optimum", label_at=0)
    best_axis = Axis("best so far", *y.limits)
    panels.append(
        Panel("best", QUERIES, best_axis, [optimum, curves], title="Progress", drag="spent")
    )
    readouts = {
        "queries": Readout(s.spent, 0),
        **{f"best by {r}": Readout(found[r], color=method(r)["color"]) for r in RULES},
        "true optimum": Readout(top, color="truth"),
    }
    wanted = [number(run(s, rule)[s.spent].proposal) for rule in RULES]
    words = (
        f"Greedy wants x = {wanted[0]} next, where the mean is highest. EI wants x = {wanted[1]}."
    )
    if s.spent:
        greedy, ei = (number(top - found[rule]) for rule in RULES)
        words = (
            f"After {counted(s.spent, 'query', 'queries')} each, greedy is {greedy} under the true "
            f"optimum and EI is {ei} under it. {words if s.spent < BUDGET else ''}"
        )
    return View(Scene(panels, widths=(4, 4, 3)), words, readouts)


def bought(s: Trap) -> Array:
    return run(s, "greedy")[s.spent].x[len(s.start) :]


FOLLOW = "Click the red ring to measure at the fit's peak, or click anywhere to measure there."
COMPARE = "Step on, or drag along the progress panel. Drag a grey sample to change the start."

greedy_vs_ei = Demo(
    name="greedy_vs_ei",
    title="Greedy search, then expected improvement",
    slides="30–31",
    state=Trap(),
    view=view,
    steps=[
        *(Step(FOLLOW, spent=spent) for spent in (0, 1, 2, 3)),
        Step("The whole budget is spent. Drag a grey sample and see if it matters.", spent=BUDGET),
        *(Step(COMPARE, spent=spent) for spent in (0, 1, 3, BUDGET)),
        Step("One function proves little. Watch many, then give the fit a wrong length scale."),
    ],
    presets={
        "Stuck": {"step": 4},
        "EI beside it": {"step": 8},
        "A lucky start": {"step": 8, "start": (0.8, 3.3, 6.6)},
        "Many functions": {"step": RACE},
    },
    gestures={
        **dict.fromkeys(["buy", "picks"], edit_picks(bought, GRID, BUDGET)),
        "start": edit_points("start"),
        "spent": set_x("spent"),
    },
    work=run_race,
)
