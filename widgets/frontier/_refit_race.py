"""The last step of `cheap_surrogates`: how often must the hyperparameters be refitted?"""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

import core
from core.checks import Array
from core.frontier.update import on_schedule
from widgets.demo import Readout, View, number
from widgets.frontier import _many_points as many
from widgets.frontier._surrogate_race import ERROR, score
from widgets.plot import Axis, Panel, Scene, line, method

FIRST, LAST = 5, 100
COUNTS = np.arange(FIRST, LAST + 1)
POLICIES = ("always refit", "on a schedule", "never refit")
N = Axis("observations n", 0, LAST)
TIME = Axis("time spent so far (ms)", 1, 10_000, log=True)
BOUNDS = {"length_scale": (0.03, 1), "amplitude": (0.1, 2)}
# For each policy in turn, its error and the milliseconds that it took.
Row = tuple[tuple[float, float], ...]


def refit(x: Array, y: Array) -> core.Posterior:
    return core.fit(many.prior(y, 0.1), x, y, restarts=0, fixed=["noise_sd"], bounds=BOUNDS)


def rows(x: Array, y: Array, every: int) -> Iterator[Row]:
    """A row for each of COUNTS, as the observations arrive one by one."""
    refit(x[:FIRST], y[:FIRST])  # so that importing SciPy's optimiser is not on the clock
    fits = [on_schedule(refit, gap) for gap in (1, every, LAST)]
    for n in COUNTS:
        row = []
        for fit in fits:
            started = perf_counter()
            belief = fit(x[:n], y[:n])
            milliseconds = 1000 * (perf_counter() - started)
            row.append((score(belief.predict(many.GRID)).error, milliseconds))
        yield tuple(row)


def refit_view(done: tuple[Row, ...], every: int) -> View:
    error, ms = np.reshape(done, (len(done), len(POLICIES), 2)).T
    n, errors, times, readouts = COUNTS[: len(done)], [], [], {}
    for name, own, spent in zip(POLICIES, error, ms.cumsum(axis=1), strict=True):
        look = method(name)
        errors.append(line(n, own.clip(*ERROR.limits), **look, legend=name))
        times.append(line(n, spent.clip(*TIME.limits), **look, label=name))
        readouts[f"error, {name}"] = Readout(own[-1] if done else None, 3, look["color"])
    words = f"Observations arrive one by one. All three fit ℓ and σ₀ to the first {FIRST}."
    if done:
        always, scheduled, _ = (number(total, 0) for total in ms.sum(axis=1))
        words += (
            f" By n = {n[-1]}, refitting each time has taken {always} ms. Refitting once in "
            f"{every}, with O(n²) updates in between, has taken {scheduled} ms."
        )
    panels = [
        Panel("error", N, ERROR, errors, "Is the mean right?"),
        Panel("time", N, TIME, times, "What has it cost?"),
    ]
    progress = len(done) / len(COUNTS) if len(done) < len(COUNTS) else None
    return View(Scene(panels), words, readouts, progress)
