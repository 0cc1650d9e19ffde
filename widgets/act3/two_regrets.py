"""Does only the answer count, or every trial? Six rules, scored both ways."""

import numpy as np

from core.checks import Array
from widgets import motifs
from widgets.act3 import _regret_runs as runs
from widgets.act3._picks import edit_picks
from widgets.act3._regret_race import mean_curve, progress, race, results, run_race, spread
from widgets.act3._regret_runs import BUDGET, GIVEN, GRID, landscape, truth
from widgets.act3._regret_state import (
    CUMULATIVE,
    HAND_OVER,
    MEAN_SIMPLE,
    QUERIES,
    RACE,
    SIMPLE,
    SPENT,
    SPREAD,
    YOURS,
    Regrets,
    X,
)
from widgets.demo import Button, Demo, Readout, Step, View, counted, number, set_x
from widgets.plot import Axis, Marks, Panel, Scene, horizontal, line, method, points, round_up
from widgets.plot.theme import Dash, Shape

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
    YOURS: "your rule",
}


def view(s: Regrets) -> View:
    return {RACE: race, SPREAD: spread, HAND_OVER: hand_over}.get(s.step, single)(s)


def height_axis(s: Regrets) -> Axis:
    """Room for the hidden function, the prior's band and the noise."""
    f, margin = landscape(s.function), 0.5 + 2 * s.noise_sd
    return Axis("f(x)", min(f.min() - margin, -2.2), max(f.max() + margin, 2.2))


def search_marks(s: Regrets) -> Marks:
    now, f = s.now, landscape(s.function)
    return [
        motifs.belief(GRID, now.belief.prediction, labelled=False),
        motifs.truth(GRID, f, label="truth", label_at=0.5, side="below"),
        horizontal(f.max(), X, "truth", width=1, label="f*", label_at=0.02),
        points(now.x[:GIVEN], now.y[:GIVEN], "context", size=3.5, name="given"),
        points(now.x[GIVEN:], now.y[GIVEN:], size=3.5, name="query", remove="give_back"),
    ]


def single(s: Regrets) -> View:
    _, regrets = s.scored_run
    now, top, look = s.now, landscape(s.function).max(), method(s.shown)
    answer, asked, score = runs.answers(now)[SIMPLE], now.x[GIVEN:, None], now.belief.score
    gaps = np.hstack([truth(s.function, asked), np.full_like(asked, top)])
    marks = [
        line(asked, gaps, look["color"], opacity=0.6, name="regret") if s.spent else None,
        search_marks(s),
        points(
            answer, truth(s.function, answer), "belief", size=7, shape="diamond", legend="answer"
        ),
    ]
    scaled = (score - score.min()) / (np.ptp(score) or 1)
    wanted = [
        line(GRID, scaled, "acquisition"),
        points(now.proposal, scaled.max(), "chosen", shape="pointer", label="next", side="right"),
    ]
    ends = tuple(
        (at, f"{v:z.2g}".replace("-", "−") if at or abs(v) >= 1e-4 else "≈ 0")
        for at, v in [(0, score.min()), (1, score.max())]
    )
    name = SCORES[s.shown].format(kappa=number(runs.kappa(s.spent), 1))
    panels = [
        Panel("fit", X.untitled(), height_axis(s), marks, title="Belief: μ ± 2σ of f", click="buy"),
        Panel(
            "score",
            X,
            Axis("score", -0.1, 1.3, ticks=ends),
            wanted,
            f"Score, rescaled: {name}",
            click="buy",
        ),
    ]
    for row, key, title, least in [
        (SIMPLE, "simple", "Simple regret: the answer's gap to f*", 1),
        (CUMULATIVE, "cumulative", "Cumulative regret: the sum of the bars", 30),
    ]:
        so_far = regrets[row, : s.spent + 1]
        high = round_up(max(regrets[row].max(), least))
        curve = [
            line(SPENT[: s.spent + 1], so_far, **look, width=3, name=s.shown),
            points(s.spent, so_far[-1], look["color"]),
        ]
        y = Axis("regret", -high / 20, high)
        across = QUERIES if row == CUMULATIVE else QUERIES.untitled()
        panels.append(Panel(key, across, y, curve, title, drag="spent"))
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
    return View(Scene(panels, layout, (3, 2), (9, 3, 8)), words, readouts)


def hand_over(s: Regrets) -> View:
    now = s.now
    many, chosen = results(s, s.shown), runs.answers(now)
    marks, curves, fitted = [search_marks(s)], [], height_axis(s)
    y = Axis(fitted.title, fitted.low - 1, fitted.high)
    readouts = {"functions": Readout(len(many), 0)}
    for row, (x, (name, color, dash, shape)) in enumerate(zip(chosen, ANSWERS, strict=True)):
        height = y.low + 0.35 + 0.55 * row  # a lane each, since the answers often coincide
        marks += [
            line(x, np.append(height, truth(s.function, x)), color, dash=dash, width=1.5),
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


def bought(s: Regrets) -> Array:
    return s.now.x[GIVEN:]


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
        *(
            Step(hint, rule=rule, mine=rule == "EI", spent=BUDGET, picks=())
            for rule, hint in HINTS.items()
        ),
        Step("One run proves little. Here are all the rules on many functions.", spent=BUDGET),
        Step("The runs behind those means. Lower the queries spent, or change the noise."),
        Step(
            "What do you hand over at the end? Raise the noise, then try another rule.",
            rule="knowledge gradient",
            mine=True,
        ),
    ],
    presets={
        "Greedy, stuck": {"step": 2},
        "Six rules": {"step": RACE},
        "Three answers": {"step": HAND_OVER},
        "Heavy noise": {"step": HAND_OVER, "noise_sd": 1},
    },
    gestures={
        **dict.fromkeys(["buy", "give_back"], edit_picks(bought, GRID, BUDGET)),
        "spent": set_x("spent"),
    },
    buttons=[
        Button(
            "Race it",
            lambda s: s.but(step=RACE, spent=BUDGET),
            lambda s: s.my_rule is not None and s.step < RACE,
        )
    ],
    work=run_race,
)
