"""Uniform sampling, plain EI and EI × PF on a square with one forbidden region, or two."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

import core
from core.checks import Array
from widgets.act4 import _constrained_square as square
from widgets.act4._constrained_square import BUDGET, CENTER, GRID, RULES, SIDE, STARTS
from widgets.demo import (
    Choice,
    Demo,
    Gesture,
    Readout,
    Result,
    Slider,
    State,
    Step,
    View,
    counted,
    number,
)
from widgets.motifs import xy
from widgets.plot import Axis, Marks, Panel, Scene, band, image, line, method, points, polygon

ENDS = ((0, "0"), (0.5, "0.5"), (1, "1"))
X1, X2 = Axis("input x₁", 0, 1, ticks=ENDS), Axis("input x₂", 0, 1, ticks=ENDS)
TITLES = {"random": "Uniform sampling", "EI": "Plain EI", "EI × PF": "EI × PF"}
SHADINGS = {
    "true f": "The grey hills are f.",
    "score": "Amber is each score, scaled to its own peak.",
    "PF": "Blue is PF, which only EI × PF models.",
}
QUERIES_A_PIECE = 3


@dataclass(frozen=True)
class Square(State):
    queries: Annotated[int, Slider("queries", 0, BUDGET, whole=True)] = 0
    constraints: Annotated[int, Choice("constraints", [1, 2])] = 1
    shading: Annotated[str, Choice("shade by", list(SHADINGS))] = "true f"
    seed: Annotated[int, Slider("seed", 0, 99, whole=True)] = 0
    radius: Annotated[float, Slider("the disc's radius", 0.05, 0.6, more=True)] = 0.28
    level: Annotated[
        float, Slider("the band's height", 0, 0.8, more=True, when=lambda s: s.constraints == 2)
    ] = 0.3
    done: Annotated[int, Result(of=["constraints", "seed", "radius", "level"])] = 0

    @property
    def problem(self) -> square.Problem:
        return square.Problem(self.constraints, self.radius, self.level)

    def after(self, queries: int) -> dict[str, core.Round[square.Scores]]:
        return {rule: square.run(rule, self.problem, self.seed)[queries] for rule in RULES}


def work(s: Square) -> Iterator[Square]:
    while s.done < s.queries:
        s = s.but(done=min(s.done + QUERIES_A_PIECE, s.queries))
        s.after(s.done)
        yield s


@lru_cache(maxsize=4)
def truth(problem: square.Problem) -> tuple[Array, np.ndarray]:
    """f on the grid, and the index of the feasible optimum, if there is one."""
    y = problem.measure(GRID)
    allowed = np.flatnonzero(core.is_feasible(y[:, 1:]))
    return y[:, 0], allowed[y[allowed, 0].argsort()[-1:]].astype(int)


def forbidden(s: Square) -> Marks:
    x, y = core.ellipse(CENTER, s.radius**2 * np.eye(2), sds=1).T
    marks = [polygon(x, y, "chosen", fill=0.13), line(x, y, "chosen", width=1.6, drag="radius")]
    if s.constraints == 2:
        x = X1.grid(41)
        edge = square.shore(x, s.level)
        marks += [
            band(x, -1, edge, "chosen", fill=0.13),
            line(x, edge, "chosen", width=1.6, drag="level"),
        ]
    return marks


def shading(s: Square, rule: str, scores: square.Scores) -> Marks:
    if s.shading == "true f":
        return image(truth(s.problem)[0].reshape(SIDE, SIDE), (0, 2.4), "context", name="true f")
    if s.shading == "score" and rule != "random":
        top = 1.4 * scores.score.max() or 1
        return image(scores.score.reshape(SIDE, SIDE), (0, top), "acquisition", name="score")
    if s.shading == "PF" and scores.feasibility is not None:
        return image(scores.feasibility.reshape(SIDE, SIDE), (0, 2), "belief", name="PF")
    return None


def view(s: Square) -> View:
    count = min(s.done, s.queries)
    rounds, (f, top) = s.after(count), truth(s.problem)
    panels, readouts, wasted, regions = [], {}, [], forbidden(s)
    for i, (rule, now) in enumerate(rounds.items()):
        x, allowed = now.x[STARTS:], core.is_feasible(now.y[STARTS:, 1:])
        red = ~allowed
        wasted.append(int(red.sum()))
        size = 3.5 * (x[:, None] == x).all(axis=2).sum(axis=1) ** 0.4  # grows with repeats
        marks = [
            shading(s, rule, now.belief),
            regions,
            points(*now.x[:STARTS].T, size=4, shape="square", hollow=True, name="start"),
            points(*x[allowed].T, size=size[allowed], name="feasible"),
            points(*xy(x[red]), "chosen", size=size[red], shape="cross", name="infeasible"),
            points(*xy(GRID[top]), "truth", size=11, shape="star", hollow=True, name="optimum"),
        ]
        color = method(rule)["color"]
        title = f"{TITLES[rule]}: {wasted[-1]} infeasible"
        panels.append(Panel(f"rule{i}", X1, X2, marks, title, color, square=True))
        readouts[f"{rule}: best feasible"] = Readout(square.best_allowed(now.y), color=color)
    optimum = f[top[0]] if len(top) else None
    readouts["feasible optimum"] = Readout(optimum, color="truth")
    if count:
        lead = (
            f"Of {counted(count, 'query', 'queries')}, uniform sampling put {wasted[0]} in the "
            f"red, plain EI {wasted[1]} and EI × PF {wasted[2]}; repeats are larger."
        )
    else:
        lead = f"All three start from the same {STARTS} squares, and cannot see the red region."
    star = (
        "Nothing is feasible."
        if optimum is None
        else f"The star is the best feasible f, {number(optimum)}."
    )
    words = f"{lead} Crosses are infeasible. {star} {SHADINGS[s.shading]}"
    return View(Scene(panels), words, readouts, count / s.queries if count < s.queries else None)


def drag_radius(s: Square, at: Gesture) -> Square:
    return s.near(radius=np.linalg.norm(CENTER - (at.x, at.y)))


def drag_level(s: Square, at: Gesture) -> Square:
    return s.near(level=at.y - square.shore(np.array(at.x), 0))


constrained_2d = Demo(
    name="constrained_2d",
    title="Three ways to spend a budget",
    slides="62",
    state=Square(),
    view=view,
    steps=[
        Step("Step to spend queries. Drag a red edge to move a constraint."),
        Step("Ten queries each. Which rule is already drawn to the red?", queries=10),
        Step("Watch where each rule starts to gather.", queries=20),
        Step("The whole budget. Try another seed, or drag the red edge.", queries=BUDGET),
        Step("A second constraint cuts off the top of the next hill.", constraints=2),
        Step("The product of the two PFs. Does the blue stop at the red edges?", shading="PF"),
    ],
    presets={
        "One constraint": {"step": 3},
        "Two constraints": {"step": 4},
        "Little is allowed": {"step": 4, "radius": 0.55, "level": 0.6},
    },
    gestures={"radius": drag_radius, "level": drag_level},
    work=work,
)
