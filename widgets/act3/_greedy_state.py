"""The state of `greedy_vs_ei`, and the axes that its pictures share."""

from dataclasses import dataclass
from typing import Annotated, Any

from widgets.act3 import _greedy_runs as runs
from widgets.act3._greedy_runs import BUDGET
from widgets.demo import Coordinates, Result, Slider, State
from widgets.plot import Axis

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
