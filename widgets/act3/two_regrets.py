"""Does only the answer count, or every trial? Six rules, scored both ways."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from core.checks import Array
from widgets import motifs
from widgets.act3 import _regret_runs as runs
from widgets.act3._regret_runs import BUDGET, GIVEN, GRID, landscape, truth
from widgets.demo import (
    Choice,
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
    round_up,
    text,
)
from widgets.plot.theme import Dash, Shape

RULES = list(runs.RULES)
RACE, SPREAD, HAND_OVER = 7, 8, 9  # the steps that need many functions
SIMPLE, CUMULATIVE = 2, 3  # rows of `runs.regrets`
X = Axis("input x", 0, 10)
QUERIES, SPENT = Axis("queries spent", 0, BUDGET), np.arange(BUDGET + 1)
MEAN_SIMPLE = Axis("simple regret", 0.003, 2, log=True)
ONLY_ANSWER, EVERY_TRIAL = "Only the answer counts", "Every trial counts"
ANSWERS: list[tuple[str, str, Dash, Shape]] = [
    ("last query", "context", "dotted", "square"),
    ("best y", "data", "dashed", "triangle"),
    ("best μ", "belief", "solid", "diamond"),
]
SCORES = {
    "greedy": "the mean μ",
    "EI": "EI over the best μ at a measured x",
    "knowledge gradient": "expected rise in max μ",
    "entropy search": "information about f*",
    "GP-UCB": "μ + κσ, with κ = {kappa}",
    "Thompson": "one draw from the belief",
}


def racing(s: "Regrets") -> bool:
    return s.step >= RACE


def one_run(s: "Regrets") -> bool:
    return s.step not in (RACE, SPREAD)


@dataclass(frozen=True)
class Regrets(State):
    rule: Annotated[str, Choice("rule", RULES, when=one_run)] = "EI"
    spent: Annotated[int, Slider("queries spent", 0, BUDGET, whole=True)] = 8
    noise_sd: Annotated[float, Slider("noise sd σₑ", 0.02, 1, log=True)] = 0.3
    function: Annotated[int, Slider("hidden function", 0, 99, whole=True, when=one_run)] = 25
    functions: Annotated[
        int, Slider("random functions", 5, 200, whole=True, more=True, when=racing)
    ] = 40
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, more=True, when=racing)] = 0
    picks: Annotated[tuple[float, ...], Coordinates(X.limits, most=BUDGET)] = ()
    # One entry a run, the rules taking turns. Bytes compare like any other field, and join quickly.
    race: Annotated[tuple[bytes, ...], Result(of=["seed", "noise_sd"])] = ()


def view(s: Regrets) -> View:
    return {RACE: race, SPREAD: spread, HAND_OVER: hand_over}.get(s.step, single)(s)


def height_axis(s: Regrets) -> Axis:
    """Room for the hidden function, the prior's band and the noise."""
    f, margin = landscape(s.function), 0.5 + 2 * s.noise_sd
    return Axis("f(x)", min(f.min() - margin, -2.2), max(f.max() + margin, 2.2))


def search_marks(s: Regrets) -> Marks:
    now = runs.scored_run(s.rule, s.function, s.noise_sd, s.picks)[0][s.spent]
    f = landscape(s.function)
    return [
        motifs.belief(GRID, now.belief.prediction, labelled=False),
        motifs.truth(GRID, f, label="truth", label_at=0.5, side="below"),
        horizontal(f.max(), X, "truth", width=1, label="f*", label_at=0.02),
        points(now.x[:GIVEN], now.y[:GIVEN], "context", size=3.5, name="given"),
        points(now.x[GIVEN:], now.y[GIVEN:], size=3.5, name="query", remove="give_back"),
    ]


def single(s: Regrets) -> View:
    run, regrets = runs.scored_run(s.rule, s.function, s.noise_sd, s.picks)
    now, top, look = run[s.spent], landscape(s.function).max(), method(s.rule)
    answer, asked, score = runs.answers(now)[SIMPLE], now.x[GIVEN:, None], now.belief.score
    gaps = np.hstack([truth(s.function, asked), np.full_like(asked, top)])
    marks = [
        line(asked, gaps, look["color"], opacity=0.6, name="regret") if s.spent else None,
        search_marks(s),
        points(
            answer, truth(s.function, answer), "belief", size=7, shape="diamond", label="answer"
        ),
    ]
    scaled = (score - score.min()) / (np.ptp(score) or 1)
    wanted = [
        line(GRID, scaled, "acquisition"),
        points(now.proposal, scaled.max(), "chosen", shape="pointer", label="next", side="right"),
    ]
    ends = tuple(
        (at, f"{v:z.2g}".replace("-", "−") if abs(v) >= 1e-4 else "≈ 0")
        for at, v in [(0, score.min()), (1, score.max())]
    )
    name = SCORES[s.rule].format(kappa=number(runs.kappa(s.spent), 1))
    panels = [
        Panel("fit", X.untitled(), height_axis(s), marks, title="Belief: μ ± 2σ of f", click="buy"),
        Panel(
            "score", X, Axis("score", -0.1, 1.3, ticks=ends), wanted, f"Score: {name}", click="buy"
        ),
    ]
    for row, key, title, least in [
        (SIMPLE, "simple", "Simple regret: the answer's gap to f*", 1),
        (CUMULATIVE, "cumulative", "Cumulative regret: the sum of the bars", 30),
    ]:
        so_far = regrets[row, : s.spent + 1]
        high = round_up(max(regrets[row].max(), least))
        curve = [
            line(SPENT[: s.spent + 1], so_far, **look, width=3, name=s.rule),
            points(s.spent, so_far[-1], look["color"]),
        ]
        y = Axis("regret", -high / 20, high)
        panels.append(Panel(key, QUERIES, y, curve, title, drag="spent"))
    simple, cumulative = regrets[SIMPLE:, s.spent]
    words = (
        f"After {counted(s.spent, 'query', 'queries')} the answer, where μ peaks, is "
        f"{number(simple)} under the top f*: the simple regret. Each query's own gap to f* is a "
        f"bar, and the bars add up to {number(cumulative, 1)}: the cumulative regret."
    )
    readouts = {
        "queries": Readout(s.spent, 0),
        "next x": Readout(now.proposal, 2, "chosen"),
        "answer x": Readout(answer, 2, "belief"),
        "simple regret": Readout(simple, 3, look["color"]),
        "cumulative regret": Readout(cumulative, 1, look["color"]),
    }
    layout = ["fit simple", "fit cumulative", "score cumulative"]
    return View(Scene(panels, layout, (3, 2), (5, 1, 4)), words, readouts)


def results(s: Regrets, rule: str) -> Array:
    """(function, row, queries), over the functions that all rules have finished, or the first."""
    own = s.race[RULES.index(rule) :: len(RULES)][: max(finished(s), 1)]
    return np.frombuffer(b"".join(own)).reshape(-1, 4, BUDGET + 1)


def finished(s: Regrets) -> int:
    return min(len(s.race) // len(RULES), s.functions)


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
    words = "All six rules get the same functions, starting points and noise."
    if done:
        means = np.array([results(s, rule)[:, SIMPLE:, s.spent].mean(axis=0) for rule in RULES])
        leaders = []
        for column, kind, digits in zip(means.T, ["simple", "cumulative"], [3, 1], strict=True):
            best = RULES[column.argmin()]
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
    panels = []
    for row, key, y, title in [
        (SIMPLE, "simple", MEAN_SIMPLE, ONLY_ANSWER),
        (CUMULATIVE, "cumulative", Axis("cumulative regret", 0, 27), EVERY_TRIAL),
    ]:
        curves = [mean_curve(results(s, r)[:, row], y, **method(r), name=r, at=0.95) for r in RULES]
        cursor = line(s.spent, y.limits, "context", width=1)
        panels.append(Panel(key, QUERIES, y, [cursor, curves], title, drag="spent"))
    return standings(s, Scene(panels), "Curves are means, and bands ± one standard error.")


def spread(s: Regrets) -> View:
    names = Axis(" ", -0.6, 5.8, ticks=tuple((5.0 - i, rule) for i, rule in enumerate(RULES)))
    panels = []
    most = round_up(max(results(s, r)[:, CUMULATIVE, -1].max(initial=50) for r in RULES))
    decades = ((1e-3, "≤ 0.001"), (0.01, "0.01"), (0.1, "0.1"), (1, "1"))
    by_answer = Axis("simple regret", 6e-4, 40, log=True, ticks=decades)
    by_trials = Axis("cumulative regret", 0, 1.2 * most, ticks=Axis(" ", 0, most).labelled_ticks())
    for row, x, least, digits, title in [
        (SIMPLE, by_answer, 1e-3, 3, ONLY_ANSWER),
        (CUMULATIVE, by_trials, 0, 1, EVERY_TRIAL),
    ]:
        marks = [text(x.high, 5.55, "mean", "context", side="left")]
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


def hand_over(s: Regrets) -> View:
    now = runs.scored_run(s.rule, s.function, s.noise_sd, s.picks)[0][s.spent]
    many, chosen = results(s, s.rule), runs.answers(now)
    marks, curves, fitted = [search_marks(s)], [], height_axis(s)
    y = Axis(fitted.title, fitted.low - 1, fitted.high)
    readouts = {"functions": Readout(len(many), 0)}
    for row, (x, (name, color, dash, shape)) in enumerate(zip(chosen, ANSWERS, strict=True)):
        height = y.low + 0.35 + 0.55 * row  # a lane each, since the answers often coincide
        marks += [
            line(x, [height, truth(s.function, x)], color, dash=dash, width=1.5),
            points(
                x, height, color, size=6, shape=shape, label=name, side="left" if x > 5 else "right"
            ),
        ]
        curves.append(mean_curve(many[:, row], MEAN_SIMPLE, color, dash, name, at=0.7))
        mean = many[:, row, s.spent].mean() if len(many) else None
        readouts[f"mean regret, {name}"] = Readout(mean, color=color)
    last, luckiest, believed = landscape(s.function).max() - truth(s.function, chosen)
    words = (
        f"In this run the largest y is {number(now.y.max())}, where f is really "
        f"{number(truth(s.function, chosen[1]))}. Handing over the last query falls {number(last)} "
        f"short of f*, the best y {number(luckiest)}, and the best μ {number(believed)}."
    )
    cursor = line(s.spent, MEAN_SIMPLE.limits, "context", width=1)
    title = "Many runs: mean ± one standard error"
    panels = [
        Panel("fit", X, y, marks, "One run, with μ ± 2σ of f", click="buy"),
        Panel("answers", QUERIES, MEAN_SIMPLE, [cursor, curves], title, drag="spent"),
    ]
    return View(Scene(panels), words, readouts, progress(s))


def run_race(s: Regrets) -> Iterator[Regrets]:
    while racing(s) and finished(s) < s.functions:
        index, turn = divmod(len(s.race), len(RULES))
        seed = 1000 * (s.seed + 1) + index
        regrets = runs.regrets(seed, list(runs.rounds(RULES[turn], seed, s.noise_sd)))
        s = s.but(race=(*s.race, regrets.tobytes()))
        yield s


def bought(s: Regrets) -> list[float]:
    return list(runs.scored_run(s.rule, s.function, s.noise_sd, s.picks)[0][s.spent].x[GIVEN:])


def buy(s: Regrets, at: Gesture) -> Regrets:
    if s.spent == BUDGET:
        raise ValueError(f"All {BUDGET} queries are spent. Lower the queries spent, or remove one.")
    return s.but(picks=[*bought(s), GRID[abs(GRID - at.x).argmin()]], spent=s.spent + 1)


def give_back(s: Regrets, at: Gesture) -> Regrets:
    kept = [x for i, x in enumerate(bought(s)) if i != at.point]
    return s.but(picks=kept, spent=len(kept))


HINTS = {
    "EI": "Now the whole budget. Which of the two regrets can never fall?",
    "greedy": "Greedy queries the peak of μ. Try other hidden functions: it needs luck.",
    "knowledge gradient": "Knowledge gradient measures wherever the answer may gain most. "
    "Drag along a regret panel to replay.",
    "entropy search": "Entropy search measures where it learns most about the height of the top.",
    "GP-UCB": "GP-UCB is optimistic, and its κ grows slowly. Drag along a regret panel to replay.",
    "Thompson": "Thompson sampling draws one function from the belief, and queries its peak.",
}

two_regrets = Demo(
    name="two_regrets",
    title="Does only the answer count, or every trial?",
    slides="48–50",
    state=Regrets(),
    view=view,
    steps=[
        Step("Drag along a regret panel to spend queries, or click the belief to choose your own."),
        *(Step(hint, rule=rule, spent=BUDGET, picks=()) for rule, hint in HINTS.items()),
        Step("One run proves little. Here are all six rules on many functions.", spent=BUDGET),
        Step("The runs behind those means. Lower the queries spent, or change the noise."),
        Step(
            "What do you hand over at the end? Raise the noise, then try another rule.",
            rule="knowledge gradient",
        ),
    ],
    presets={
        "Greedy, stuck": {"step": 2},
        "Six rules": {"step": RACE},
        "Three answers": {"step": HAND_OVER},
        "Heavy noise": {"step": HAND_OVER, "noise_sd": 1},
    },
    gestures={"buy": buy, "give_back": give_back, "spent": set_x("spent")},
    work=run_race,
)
