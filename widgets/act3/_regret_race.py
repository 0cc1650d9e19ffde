"""The six rules of `two_regrets` on many functions: the work, the means and the spread."""

from collections.abc import Iterator

import numpy as np

from core.checks import Array
from widgets.act3 import _regret_runs as runs
from widgets.act3._regret_runs import BUDGET
from widgets.act3._regret_state import (
    CUMULATIVE,
    MEAN_SIMPLE,
    QUERIES,
    SIMPLE,
    SPENT,
    YOURS,
    Regrets,
    racing,
)
from widgets.demo import Readout, View, counted, number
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
)
from widgets.plot.theme import Dash

ONLY_ANSWER, EVERY_TRIAL = "Only the answer counts", "Every trial counts"


def results(s: Regrets, rule: str) -> Array:
    """(function, row, queries), over the functions that all rules have finished, or the first."""
    own = s.race[s.entrants.index(rule) :: len(s.entrants)][: max(finished(s), 1)]
    return np.frombuffer(b"".join(own)).reshape(-1, 4, BUDGET + 1)


def finished(s: Regrets) -> int:
    return min(len(s.race) // len(s.entrants), s.functions)


def progress(s: Regrets) -> float | None:
    return finished(s) / s.functions if finished(s) < s.functions else None


def mean_curve(values: Array, y: Axis, color: str, dash: Dash, name: str, at: float) -> Marks:
    """The mean over functions, inside one standard error. A log axis cannot show zero."""
    if not len(values):
        return None
    mean, error = values.mean(axis=0), values.std(axis=0) / np.sqrt(max(len(values) - 1, 1))
    low, mean, high = np.maximum([mean - error, mean, mean + error], y.low)
    return [
        band(SPENT, low, high, color, fill=0.1),
        line(SPENT, mean, color, dash=dash, width=2.6, label=name, label_at=at),
    ]


def standings(s: Regrets, scene: Scene, key: str) -> View:
    """Who leads on each regret, for a picture that `key` explains."""
    done = finished(s)
    readouts = {"functions": Readout(done, 0)}
    words = "All the rules get the same functions, starting points and noise."
    if done:
        means = np.array(
            [results(s, rule)[:, SIMPLE:, s.spent].mean(axis=0) for rule in s.entrants]
        )
        leaders = []
        for column, kind, digits in zip(means.T, ["simple", "cumulative"], [3, 1], strict=True):
            best = s.entrants[column.argmin()]
            tied = (column == column.min()).sum() > 1
            leaders.append("a tie" if tied else best)
            color = "data" if tied else method(best)["color"]
            readouts[f"least {kind} regret"] = Readout(column.min(), digits, color)
        words = (
            f"Over {counted(done, 'function')}, after {counted(s.spent, 'query', 'queries')}. "
            f"Least simple regret: {leaders[0]}. Least cumulative regret: {leaders[1]}."
        )
    return View(scene, f"{words} {key}", readouts, progress(s))


def race(s: Regrets) -> View:
    panels, totals = [], [results(s, rule)[:, CUMULATIVE, -1] for rule in s.entrants]
    # Heavy noise, or a few unlucky functions, can lift a mean over the usual top.
    high = max([30, *(10 * np.ceil(0.11 * each.mean()) for each in totals if len(each))])
    for row, key, y, title in [
        (SIMPLE, "simple", MEAN_SIMPLE, ONLY_ANSWER),
        (CUMULATIVE, "cumulative", Axis("cumulative regret", 0, high), EVERY_TRIAL),
    ]:
        curves = [
            mean_curve(results(s, r)[:, row], y, **method(r), name=r, at=0.95) for r in s.entrants
        ]
        cursor = line(s.spent, y.limits, "context", width=1)
        panels.append(Panel(key, QUERIES, y, [cursor, curves], title, drag="spent"))
    return standings(s, Scene(panels), "Curves are means, and bands ± one standard error.")


def spread(s: Regrets) -> View:
    first = len(s.entrants) - 1.0
    names = Axis(
        " ", -0.6, first + 0.8, ticks=tuple((first - i, rule) for i, rule in enumerate(s.entrants))
    )
    panels = []
    most = round_up(max(results(s, r)[:, CUMULATIVE, -1].max(initial=50) for r in s.entrants))
    decades = ((1e-3, "≤ 0.001"), (0.01, "0.01"), (0.1, "0.1"), (1, "1"))
    by_answer = Axis("simple regret", 6e-4, 40, log=True, ticks=decades)
    by_trials = Axis("cumulative regret", 0, 1.2 * most, ticks=Axis(" ", 0, most).labelled_ticks())
    for row, x, least, digits, title in [
        (SIMPLE, by_answer, 1e-3, 3, ONLY_ANSWER),
        (CUMULATIVE, by_trials, 0, 1, EVERY_TRIAL),
    ]:
        marks = [text(x.high, first + 0.55, "mean", "context", side="left")]
        for height, rule in names.labelled_ticks():
            values, color = results(s, rule)[:, row, s.spent], method(rule)["color"]
            if len(values):
                mean, drawn = values.mean(), np.maximum(values, least)
                low, high = np.percentile(drawn, [25, 75])
                fanned = height + 0.2 * np.sin(2.4 * np.arange(len(values)))
                marks += [
                    boxes(low, high, height - 0.3, height + 0.3, color, fill=0.18),
                    points(drawn, fanned, color, size=2.5, opacity=0.55, name=rule),
                    line(max(mean, least), [height - 0.36, height + 0.36], color, width=3.5),
                    text(x.high, height, number(mean, digits), color, side="left"),
                ]
        panels.append(Panel(f"spread-{row}", x, names, marks, title))
    return standings(s, Scene(panels), "A dot is a run, a box the middle half, a bar the mean.")


def run_race(s: Regrets) -> Iterator[Regrets]:
    while racing(s) and finished(s) < s.functions:
        index, turn = divmod(len(s.race), len(s.entrants))
        seed = 1000 * (s.seed + 1) + index
        run, rule = [], s.entrants[turn]
        for each in runs.rounds(s.player(rule), seed, s.noise_sd):
            run.append(each)
            if rule == YOURS:  # it may be slow, so input gets a turn after every query
                yield s
        regrets = runs.regrets(seed, run)
        s = s.but(race=(*s.race, regrets.tobytes()))
        yield s
