"""Chasing the fit's peak gets stuck. Expected improvement, on the same budget, mostly does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

import core
from widgets import motifs
from widgets.act3 import _greedy_runs as runs
from widgets.act3._greedy_runs import BUDGET, GRID, RULES, landscape
from widgets.demo import (
    Coordinates,
    Demo,
    Gesture,
    Readout,
    Result,
    Slider,
    State,
    Step,
    View,
    counted,
    edit_points,
    number,
    set_x,
)
from widgets.plot import (
    Axis,
    Marks,
    Panel,
    Scene,
    band,
    boxes,
    horizontal,
    line,
    method,
    points,
    staircase,
    text,
)

X = Axis("input x", 0, 10)
RANDOM_Y = Axis("f(x)", -3.5, 3.5)
QUERIES = Axis("queries spent", 0, BUDGET)
DRAWN = slice(None, None, 4)  # the rules search a finer grid than a screen needs
BESIDE, RACE = 5, 9  # the steps at which EI joins in, and the race begins
NEAR_TOP = 0.05


def single(s: "Trap") -> bool:
    return s.step < RACE


def racing(s: "Trap") -> bool:
    return s.step == RACE


@dataclass(frozen=True)
class Trap(State):
    spent: Annotated[int, Slider("queries spent", 0, BUDGET, whole=True, when=single)] = 0
    function: Annotated[int, Slider("hidden function", 0, 99, whole=True, when=single)] = 0
    functions: Annotated[int, Slider("random functions", 10, 1000, whole=True, when=racing)] = 200
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, when=racing)] = 0
    length_scale: Annotated[float, Slider("the fit's length scale ℓ", 0.2, 5, log=True)] = 1.3
    start: Annotated[tuple[float, ...], Coordinates(X.limits, most=30)] = runs.SLIDE_START
    picks: Annotated[tuple[float, ...], Coordinates(X.limits, most=BUDGET)] = ()
    race: Annotated[tuple[Any, ...], Result(of=["seed", "length_scale"])] = ()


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
        points(ei.x[3:], ei.y[3:], colors[1], legend="EI"),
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


def bought(s: Trap) -> list[float]:
    return list(run(s, "greedy")[s.spent].x[len(s.start) :])


def buy(s: Trap, at: Gesture) -> Trap:
    if s.spent == BUDGET:
        raise ValueError(f"All {BUDGET} queries are spent. Undo one, or reset.")
    return s.near(picks=[*bought(s), round(at.x, 2)], spent=s.spent + 1)


def give_back(s: Trap, at: Gesture) -> Trap:
    kept = [x for i, x in enumerate(bought(s)) if i != at.point]
    return s.but(picks=kept, spent=len(kept))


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
        "buy": buy,
        "picks": give_back,
        "start": edit_points("start"),
        "spent": set_x("spent"),
    },
    work=run_race,
)
