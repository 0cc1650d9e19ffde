"""Three inner solvers and random search on one budget, as the number of inputs grows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from core.checks import Array
from widgets.act3 import _solver_runs as runs
from widgets.act3._solver_runs import BUDGET, DIMENSIONS, SCOUT, SOLVERS, SPENT
from widgets.demo import Choice, Demo, Readout, Result, Slider, State, Step, Toggle, View, set_x
from widgets.plot import Axis, Marks, Panel, Scene, band, line, method, points, vertical

RUNS = 7
EVALUATIONS = Axis("evaluations of EI", 10, BUDGET, log=True)
SHARE = Axis("best EI, % of the largest known", 0, 108)
INPUTS = Axis("inputs d", 1.8, 22, log=True, ticks=tuple((d, str(d)) for d in DIMENSIONS))
TIE = 1.0  # in points of that percentage


class Entry(NamedTuple):
    """One run's best value within each budget, with gradients free and at d evaluations each."""

    d: int
    solver: str
    free: bytes  # of a float array: a state must be hashable, and quickly
    charged: bytes


@dataclass(frozen=True)
class Race(State):
    d: Annotated[int, Choice("inputs d", DIMENSIONS)] = 2
    budget: Annotated[int, Slider("budget", *EVALUATIONS.limits, log=True, whole=True)] = 300
    charged: Annotated[bool, Toggle("a gradient costs d evaluations")] = False
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, more=True)] = 0
    entries: Annotated[tuple[Entry, ...], Result(of=["seed"])] = ()


def missing(s: Race) -> list[tuple[int, str, int]]:
    """The runs still to do, up to the chosen dimension, which goes first. DIRECT needs only one."""
    done = [entry[:2] for entry in s.entries]
    return [
        (d, solver, run)
        for d in DIMENSIONS[DIMENSIONS.index(s.d) :: -1]
        for run in range(RUNS)
        for solver in (SOLVERS[:1] + SOLVERS[2:] if run else (SCOUT, *SOLVERS))
        if run >= done.count((d, solver))
    ]


def work(s: Race) -> Iterator[Race]:
    for d, solver, run in missing(s):
        paid, spent = [], 0
        for batch in runs.batches(solver, d, s.seed, run):
            paid.append(batch)
            spent += len(batch[0])
            if spent >= BUDGET:
                break
            if len(paid) % 20 == 0:
                yield s  # nothing new to show, but input gets its turn
        free, charged = (runs.best_so_far(paid, cost).tobytes() for cost in (0, d))
        s = s.but(entries=(*s.entries, Entry(d, solver, free, charged)))
        yield s


@lru_cache(maxsize=32)
def quartiles(entries: tuple[Entry, ...], charged: bool) -> dict[str, Array]:
    """For one dimension: each solver's three quartile curves, in % of the best that any run saw."""
    top = max((np.frombuffer(entry.free)[-1] for entry in entries), default=1)
    found = {}
    for solver in SOLVERS:
        own = [e.charged if charged else e.free for e in entries if e.solver == solver]
        if curves := [np.frombuffer(curve) for curve in own]:
            found[solver] = 100 * np.percentile(curves, [25, 50, 75], axis=0) / top
    return found


def view(s: Race) -> View:
    results = {
        d: quartiles(tuple(entry for entry in s.entries if entry.d == d), s.charged)
        for d in DIMENSIONS
        if d <= s.d
    }
    at, shown = s.budget - 1, np.unique(EVALUATIONS.grid(150).round().astype(int)) - 1
    curves: list[Marks] = []
    by_dimension: list[Marks] = []
    reached = {solver: curve[1, at] for solver, curve in results[s.d].items()}
    for solver in SOLVERS:
        look = method(solver)
        if solver in reached:
            low, middle, high = results[s.d][solver][:, shown]
            curves += [
                band(SPENT[shown], low, high, look["color"], fill=0.08),
                # In two dimensions the curves run together, which leaves labels no room.
                line(SPENT[shown], middle, **look, width=2.8, legend=solver),
                points(s.budget, reached[solver], look["color"]),
            ]
        if medians := [(d, r[solver][1, at]) for d, r in results.items() if solver in r]:
            x, y = np.transpose(medians)
            by_dimension += [
                line(x, y, **look, width=2.8),
                points(x, y, look["color"], name=solver),
            ]
    budget = vertical(s.budget, SHARE, "chosen", label="budget", label_at=0.04, drag="budget")
    title = f"{s.d} inputs: median and middle half of {RUNS} runs"
    panels = [
        Panel("race", EVALUATIONS, SHARE, [budget, curves], title=title, drag="budget"),
        Panel("growth", INPUTS, SHARE, by_dimension, title=f"After {s.budget} evaluations"),
    ]
    readouts = {"inputs": Readout(s.d, 0)}
    readouts |= {n: Readout(reached.get(n), 0, method(n)["color"], "%") for n in SOLVERS}
    left, needed = len(missing(s)), len(missing(Race(d=s.d)))
    progress = 1 - left / needed if left else None
    return View(Scene(panels, widths=(3, 2)), caption(s, reached), readouts, progress)


def caption(s: Race, reached: dict[str, float]) -> str:
    cost = (
        f"Each gradient costs {s.d} more evaluations, as finite differences would."
        if s.charged
        else "Gradients come free with each value, which flatters gradient ascent."
    )
    if len(reached) < len(SOLVERS):
        return f"The solvers have yet to finish a run each. {cost}"
    top = max(reached.values())
    *others, last = (solver for solver in SOLVERS if reached[solver] > top - TIE)
    lead = f"{', '.join(others)} and {last} are level" if others else f"{last} leads"
    return (
        f"With {s.d} inputs and {s.budget} evaluations, {lead} on this surface, at {top:.0f}% of "
        f"the largest EI known. The weakest reaches {min(reached.values()):.0f}%. {cost}"
    )


solver_race = Demo(
    name="solver_race",
    title="Three solvers, one inner problem",
    slides="44",
    state=Race(),
    view=view,
    steps=[
        Step("This is the surface of slide 40. Drag the red budget, then step on to add inputs."),
        Step("Five inputs. Watch what becomes of random search.", d=5),
        Step("Ten inputs. DIRECT now pays 20 evaluations for its first division.", d=10),
        Step("Twenty inputs. Change the seed, under More, for another surface.", d=20),
        Step("Now take the gradient's formula away. Does its lead survive?", charged=True),
    ],
    presets={
        "A tight budget": {"budget": 100},
        "Twenty inputs": {"step": 3, "budget": BUDGET},
        "No gradient formula": {"step": 4, "budget": BUDGET},
    },
    gestures={"budget": set_x("budget")},
    work=work,
)
