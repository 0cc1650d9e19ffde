"""The four pictures of `bandit_regret`: a dial, a duel, one run, and all nine rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import bandits
from core.checks import Array
from widgets.act4._bandit_runs import ARMS, chances, trial
from widgets.act4._bandit_state import KNOBS, YOURS, Contest
from widgets.demo import Readout, View, number
from widgets.plot import (
    Axis,
    Marks,
    Panel,
    Scene,
    band,
    boxes,
    line,
    method,
    points,
    round_up,
    text,
    vertical,
)

PLAYING = "Every rule is playing the same ten-armed bandits. The curves grow as the pulls are made."
# Columns of time in the picture of one run.
SLOTS = 50


def titled(s: Contest, name: str) -> str:
    return f"{name}, {KNOBS[name].symbol} = {s.setting(name):.3g}" if name in KNOBS else name


def mean_final(s: Contest, rule: bandits.Rule) -> float | None:
    finals = s.finals(rule)
    return None if finals is None else finals.mean()


def regret_axis(title: str, least: float, *curves: Array) -> Axis:
    top = max(least, *(1.05 * each.max() for each in curves))
    notch = round_up(top / 8)
    return Axis(title, 0, notch * np.ceil(top / notch))


def curve(s: Contest, values: Array, name: str, label: str = "", **style: Any) -> Marks:
    times = s.world.times[: len(values)]
    look = {**method(name), "width": 2.8, **style}
    return line(times, values, **look, label=label, name=name, label_at=0.8)


def over_time(s: Contest, y: Axis, marks: Marks, title: str) -> Panel:
    return Panel("curves", Axis("pulls", 0, s.pulls), y, marks, title)


def dial(s: Contest) -> View:
    knob, color, value = KNOBS[s.dialled], method(s.rule)["color"], s.setting(s.rule)
    *others, own = (s.regret(rule).mean(axis=0) for rule in s.sweep())
    *swept, now = (mean_final(s, rule) for rule in s.sweep())
    y = regret_axis("cumulative regret", 0.1 * s.pulls, own, *others)
    curves = [
        line(s.world.times[: len(each)], each, "context", width=1.2, name=f"{knob.symbol} = {at:g}")
        for at, each in zip(knob.stops, others, strict=True)
    ]
    for at, each in [(knob.stops[0], others[0]), (knob.stops[-1], others[-1])]:
        if at != value and len(each) == len(s.world.times):
            where = s.world.times[90:50:-5], each[90:50:-5]
            curves.append(text(*where, f"{knob.symbol} = {at:g}", "context", side="above", gap=10))
    known = {at: final for at, final in zip(knob.stops, swept, strict=True) if final is not None}
    marks = [vertical(value, y, color, width=1, drag="knob")]
    words, least = PLAYING, None
    if now is not None:
        at, finals = np.transpose(sorted((known | {value: now}).items()))
        marks += [
            line(at, finals, "context", width=1.5),
            points(at, finals, "context", size=3.5, name="final regret"),
            points(value, now, color, size=7, label=number(now, 0), drag="knob"),
        ]
        words = (
            f"After {s.pulls:,} pulls the mean regret of {titled(s, s.rule)} is {number(now, 0)}."
        )
        if len(known) == len(swept):
            least, best = finals.min(), at[finals.argmin()]
            marks.append(points(best, least, size=9, hollow=True, label="lowest", side="below"))
            words += (
                f" The ends of the dial cost {number(finals[0], 0)} and {number(finals[-1], 0)}. "
                f"The lowest of the settings tried is {number(least, 0)}, at "
                f"{knob.symbol} = {best:.3g}. Each grey curve is one of the grey dots."
            )
    low, high = knob.axis.limits
    ends = (low / 1.2, high * 1.2) if knob.axis.log else (-high / 25, high * 1.04)
    ticks = tuple((at, f"{at:g}") for at in knob.stops) if knob.axis.log else None
    x = Axis(knob.axis.title, *ends, knob.axis.log, ticks)
    curves.append(curve(s, own, s.rule, titled(s, s.rule)))
    panels = [
        over_time(s, y, curves, f"Mean over {s.runs} bandits"),
        Panel("dial", x, replace(y, title="final regret"), marks, "At the last pull", drag="knob"),
    ]
    readouts = {"final regret": Readout(now, 1, color), "lowest tried": Readout(least, 1)}
    return View(Scene(panels), words, readouts)


def duel(s: Contest) -> View:
    names = s.rule, s.opponent
    regrets = [s.regret(s.player(name)) for name in names]
    spreads = [np.percentile(each, [10, 90], axis=0) for each in regrets]
    y = regret_axis("cumulative regret", 0.02 * s.pulls, *spreads)
    curves = [
        [
            band(s.world.times[: len(low)], low, high, method(name)["color"], fill=0.12),
            curve(s, each.mean(axis=0), name, titled(s, name)),
        ]
        for name, each, (low, high) in zip(names, regrets, spreads, strict=True)
    ]
    own, rival = (s.finals(s.player(name)) for name in names)
    top = regret_axis(" ", y.high, *regrets).high
    marks = [line([0, top / 2, top], [0, top / 2, top], "context", width=1, name="a draw")]
    words, share, ahead = PLAYING, None, None
    if own is not None and rival is not None:
        share = 100 * (own < rival).mean()
        for won, name in [(own < rival, s.rule), (own >= rival, s.opponent)]:
            marks.append(points(rival[won], own[won], method(name)["color"], size=3, opacity=0.7))
        marks.append(text(top, 0.06 * top, f"{s.rule} wins", method(s.rule)["color"], side="left"))
        marks.append(
            text(0, 0.94 * top, f"{s.opponent} wins", method(s.opponent)["color"], side="right")
        )
        words = (
            f"Mean regret: {number(own.mean(), 0)} for {titled(s, s.rule)}, and "
            f"{number(rival.mean(), 0)} for {titled(s, s.opponent)}. The first does better on "
            f"{(own < rival).sum()} of {s.runs} bandits."
        )
        if own.mean() < rival.mean():
            behind = regrets[0].mean(axis=0) >= regrets[1].mean(axis=0)
            ahead = s.world.times[np.flatnonzero(behind)[-1] + 1]
            words += f" Its mean stays lower from about pull {ahead:,.0f}."
    axes = (Axis(f"regret of {name}", 0, top) for name in (s.opponent, s.rule))
    panels = [
        over_time(s, y, curves, "Mean, and the middle 80% of runs"),
        Panel("pairs", next(axes), next(axes), marks, "Each dot is one bandit"),
    ]
    readouts = {
        "final regret": Readout(mean_final(s, s.player(s.rule)), 1, method(s.rule)["color"]),
        "rival's": Readout(mean_final(s, s.player(s.opponent)), 1, method(s.opponent)["color"]),
        "bandits won": Readout(share, 0, unit="%"),
        "ahead from pull": Readout(ahead, 0),
    }
    return View(Scene(panels, widths=(3, 2)), words, readouts)


def one_run(s: Contest) -> View:
    run = min(s.run, s.runs) - 1
    p = chances(s.runs, s.seed)[run]
    rank, width = p.argsort().argsort(), s.pulls // SLOTS
    ticks = tuple((float(i), number(chance)) for i, chance in enumerate(np.sort(p)))
    y = Axis("arm's first chance" if s.drift else "arm's chance", -0.7, ARMS + 0.5, ticks=ticks)
    x = Axis("pulls", 0, 1.16 * s.pulls, ticks=Axis(" ", 0, s.pulls).labelled_ticks())
    panels: list[Panel] = []
    readouts, totals = {}, []
    for key, name in [("final regret", s.rule), ("rival's", s.opponent)]:
        rule, color = s.player(name), method(name)["color"]
        rows = rank[trial(rule, s.world).arms(run, s.pieces(rule))]
        cells, pulls = np.unique(np.arange(len(rows)) // width * ARMS + rows, return_counts=True)
        (slot, row), half = np.divmod(cells, ARMS), 0.03 + 0.42 * pulls / width
        totals.append(np.bincount(rows, minlength=ARMS))
        marks = [
            boxes(slot * width, (slot + 1) * width, row - half, row + half, color, fill=0.85),
            [text(x.high, i, f"{n:,}", color, side="left") for i, n in enumerate(totals[-1])],
            text(x.high, ARMS, "total", "context", side="left"),
        ]
        panels.append(Panel(f"run-{len(panels)}", x, y, marks, titled(s, name), color))
        finals = s.finals(rule)
        readouts[key] = Readout(None if finals is None else finals[run], 1, color)
    words = f"Bandit {run + 1}. The thicker a row, the more that arm was being pulled."
    if s.progress is None:
        own, rival = (each[: ARMS // 2].sum() for each in totals)
        words += f" The lower five get {own:,} pulls from {s.rule} and {rival:,} from {s.opponent}."
        if isinstance(rule := s.player(s.rule), bandits.UCB):
            bonus = rule.bonus(totals[0][0], s.pulls)
            words += (
                f" UCB's bonus for the lowest arm ends at {number(bonus)}; that arm "
                f"{'began' if s.drift else 'is'} {number(np.ptp(p))} behind the best."
            )
    return View(Scene(panels), words, readouts)


def all_nine(s: Contest) -> View:
    means = {name: s.regret(s.player(name)).mean(axis=0) for name in s.entrants}
    y = regret_axis("cumulative regret", 0.1 * s.pulls, *means.values())
    # The curves are too close for labels, so the chosen ones are thick and go in the key.
    curves = [
        curve(s, each, name, width=4, legend=name)
        if name in (s.rule, YOURS)
        else curve(s, each, name, width=1.8)
        for name, each in means.items()
    ]
    finals = {name: each for name in s.entrants if (each := s.finals(s.player(name))) is not None}
    order = sorted(s.entrants, key=lambda name: finals[name].mean() if name in finals else np.inf)
    spreads = {name: np.percentile(each, [10, 90]) for name, each in finals.items()}
    top = regret_axis(" ", y.high, *means.values(), *spreads.values())
    x = Axis("final regret", -0.2 * top.high, 1.45 * top.high, ticks=top.labelled_ticks())
    rows = Axis(
        " ", 0.4 - len(order), 0.6, ticks=tuple((-float(i), name) for i, name in enumerate(order))
    )
    marks = []
    for row, name in rows.labelled_ticks():
        color = method(name)["color"]
        marks.append(line([0.95 * x.low, 0.2 * x.low], row, **method(name), width=2.8))
        if name in finals:
            (low, high), mean = spreads[name], finals[name].mean()
            marks += [
                boxes(low, high, row - 0.25, row + 0.25, color, fill=0.25),
                points(mean, row, color, name=titled(s, name)),
                text(1.22 * top.high, row, number(mean, 0), color),
            ]
    words = PLAYING
    if s.progress is None:
        words = (
            f"On these {s.runs} {'drifting' if s.drift else 'steady'} bandits, with step size "
            f"{s.step_size}, the lowest mean regret is that of {titled(s, order[0])}, and the "
            f"highest that of {titled(s, order[-1])}. Other settings give other rankings."
        )
        if s.my_rule:
            ahead = sum(each.mean() < finals[YOURS].mean() for each in finals.values())
            words += f" Yours is number {ahead + 1} of {len(order)}."
    panels = [
        over_time(s, y, curves, f"Mean over {s.runs} bandits"),
        Panel("ranking", x, rows, marks, "Mean, and the middle 80% of runs"),
    ]
    own = Readout(mean_final(s, s.player(s.rule)), 1, method(s.rule)["color"])
    least = Readout(finals[order[0]].mean() if s.progress is None else None, 1)
    readouts = {"final regret": own, "lowest": least}
    if s.my_rule:
        readouts[YOURS] = Readout(mean_final(s, s.player(YOURS)), 1)
    return View(Scene(panels, widths=(5, 6)), words, readouts)
