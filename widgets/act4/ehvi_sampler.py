"""EHVI as an average: draw outcomes from the belief, and weigh each by the area that it adds."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import core
from core import normal
from core.checks import Array
from widgets.act4 import _plane as plane
from widgets.act4._plane import F1, F2, SD_RATIOS
from widgets.demo import (
    Coordinates,
    Demo,
    Pair,
    Pairs,
    Readout,
    Slider,
    State,
    Step,
    View,
    counted,
    edit_points,
    number,
    set_x,
    set_xy,
)
from widgets.plot import (
    Axis,
    Marks,
    Panel,
    Scene,
    band,
    horizontal,
    line,
    method,
    points,
    round_up,
    vertical,
)

WIDTH = Axis("belief width σ", 0, 1.5)
DRAWS = Axis("draws averaged", 1, 2000, log=True)
WIDTHS = WIDTH.grid(31)
IN_PLANE = Coordinates(F1.limits, F2.limits)
SAMPLING = 4  # the step at which draws take over from the single outcome
SCORES = {
    "EHVI": core.expected_hypervolume_improvement,
    "PHVI": core.probability_of_hypervolume_improvement,
    "HVPI": core.hypervolume_probability_of_improvement,
}


def sampling(s: "Sampler") -> bool:
    return s.step >= SAMPLING


@dataclass(frozen=True)
class Sampler(State):
    sigma: Annotated[float, Slider("belief width σ", *WIDTH.limits)] = 0.75
    draws: Annotated[int, Slider("draws", 1, 2000, log=True, whole=True, when=sampling)] = 160
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, when=sampling)] = 0
    mean: Annotated[Pair, IN_PLANE] = (3.5, 3.5)
    outcome: Annotated[Pair, IN_PLANE] = (3.4, 3.2)
    reference: Annotated[Pair, IN_PLANE] = plane.REFERENCE
    front: Annotated[Pairs, Coordinates(F1.limits, F2.limits, most=60)] = plane.FRONT


def view(s: Sampler) -> View:
    region = s.front, s.reference
    # The last row is the present width, so one call serves the curves and the readouts.
    sds = np.outer([*WIDTHS, s.sigma], SD_RATIOS)
    scores = {name: score(s.mean, sds, *region) for name, score in SCORES.items()}
    exact = {name: float(values[-1]) for name, values in scores.items()}
    top = round_up(max(1.15 * scores["EHVI"][:-1].max(), 1.2))
    by_width = [
        vertical(s.sigma, Axis("", 0, top), "chosen", drag="sigma"),
        [
            line(WIDTHS, v[:-1], **method(name), label=name, label_at=1)
            for name, v in scores.items()
        ],
        [points(s.sigma, value, method(name)["color"]) for name, value in exact.items()],
    ]
    scores_panel = Panel("scores", WIDTH, Axis("score", 0, top), by_width, drag="sigma")
    readouts = {
        "hypervolume": Readout(core.hypervolume(*region)),
        **{name: Readout(value, color=method(name)["color"]) for name, value in exact.items()},
        "HVI at μ": Readout(core.hypervolume_improvement(s.mean, *region)),
    }
    if sampling(s):
        z = np.random.default_rng(s.seed).standard_normal((s.draws, 2))
        outcomes = s.mean + z * sds[-1]
        gains = core.hypervolume_improvement(outcomes, *region)
        spread = core.hypervolume_improvement_sd(s.mean, sds[-1], *region)
        marks = draw_marks(outcomes, gains, max(exact["EHVI"], 1))
        right = [average_panel(gains, exact["EHVI"], spread, top), scores_panel]
        readouts |= {
            "average": Readout(gains.mean(), color="acquisition"),
            "standard error": Readout(spread / np.sqrt(s.draws)),
        }
        words = sampling_caption(gains, exact, readouts["HVI at μ"].value)
    else:
        gain = float(core.hypervolume_improvement(s.outcome, *region))
        marks = [
            plane.gain_marks(s.outcome, *region),
            points(
                *s.outcome, "acquisition", size=5.5, label="outcome", side="left", drag="outcome"
            ),
        ]
        right = [scores_panel]
        readouts |= {
            "outcome's HVI": Readout(gain, color="acquisition"),
            "relative density": Readout(relative_density(s), color="belief"),
        }
        words = outcome_caption(s, gain)
    scenery = [plane.front_marks(*region), plane.belief_marks(s.mean, s.sigma, drag="mean")]
    marks = [marks, scenery] if sampling(s) else [scenery, marks]  # handles go on top
    panels = [Panel("plane", F1, F2, marks, click="front"), *right]
    layout = [f"plane {panel.name}" for panel in right]
    return View(Scene(panels, layout, widths=(7, 5)), words, readouts)


def relative_density(s: Sampler) -> float | None:
    if s.sigma == 0:
        return None
    z = normal.z_score(np.subtract(s.outcome, s.mean), s.sigma * SD_RATIOS)
    return float(np.prod(normal.density(z) / normal.density(0)))


def draw_marks(outcomes: Array, gains: Array, typical: float) -> Marks:
    """A draw's area grows with its gain, from a speck that keeps the smallest visible."""
    useful, shrink = gains > 0, min(1, (160 / len(gains)) ** 0.25)
    x, y = outcomes.T
    size = shrink * np.sqrt(3 + 14 * gains[useful] / typical)
    return [
        points(x[useful], y[useful], "acquisition", size=size, opacity=0.55, legend="adds area"),
        points(
            x[~useful], y[~useful], "context", size=2.4 * shrink, hollow=True, legend="adds none"
        ),
    ]


def average_panel(gains: Array, exact: float, spread: float, top: float) -> Panel:
    counts = np.unique(np.geomspace(1, len(gains), 300).round())
    average = gains.cumsum()[counts.astype(int) - 1] / counts
    every = DRAWS.grid(60)
    error = 2 * spread / np.sqrt(every)
    look = method("EHVI")
    marks = [
        band(
            every,
            exact - error,
            exact + error,
            look["color"],
            fill=0.12,
            legend="± 2 standard errors",
        ),
        horizontal(exact, DRAWS, **look, label="exact EHVI", label_at=1),
        line(counts, average, "acquisition", legend="running average"),
        points(counts[-1], average[-1], "acquisition"),
    ]
    return Panel("average", DRAWS, Axis("gain", 0, top), marks, drag="draws")


def outcome_caption(s: Sampler, gain: float) -> str:
    if gain > 0:
        verdict = (
            f"adds the amber area, {number(gain, 3)}, to the grey area that the front dominates"
        )
    elif (np.array(s.outcome) >= s.reference).any():
        verdict = "is not short of the reference point in both objectives, so it adds nothing"
    else:
        verdict = "is dominated, so it adds nothing"
    return (
        f"This outcome {verdict}. EHVI weighs the gain of every possible outcome by how likely it "
        "is. The rings are 1, 2 and 3 sds of the belief; density is relative to the mean's."
    )


def sampling_caption(gains: Array, exact: dict[str, float], gain_at_mean: float) -> str:
    tally = (
        f"{np.count_nonzero(gains)} of {counted(len(gains), 'draw')} added area, against a PHVI of "
        f"{exact['PHVI']:.1%}. The average gain is {number(gains.mean(), 3)}, against an EHVI of "
        f"{number(exact['EHVI'], 3)}."
    )
    if gain_at_mean == 0:
        return f"{tally} The mean itself adds nothing, so HVPI is zero however wide the belief."
    return f"{tally} HVPI takes only the gain at the mean, and multiplies it by PHVI."


DRAG = "Drag the blue mean, the black front or the reference. Click to add to the front."

ehvi_sampler = Demo(
    name="ehvi_sampler",
    title="Expected hypervolume improvement",
    slides="65–68",
    state=Sampler(),
    view=view,
    steps=[
        Step("Drag the amber outcome, the blue belief, the black front or the reference point."),
        Step("A better outcome, and a less likely one. Drag it.", outcome=(2.4, 2.95)),
        Step("Better still, and rarer still. Drag it.", outcome=(2.3, 2.2)),
        Step("Drag the outcome across the edge of the grey area.", outcome=(4.1, 4.5)),
        Step(f"Now many outcomes, each sized by its gain. {DRAG}"),
        Step(f"More draws: watch the average settle. {DRAG}", draws=2000),
        Step(
            "Candidate A: a near-certain small gain. Note its three scores.",
            mean=(2.3, 4.6),
            sigma=0.3,
            draws=160,
        ),
        Step(
            "Candidate B: wide, and centred behind the front. Narrow it until A wins on EHVI.",
            mean=(5.0, 3.1),
            sigma=1.4,
        ),
    ],
    presets={
        "160 draws": {"step": SAMPLING},
        "Candidate A": {"step": 6},
        "Candidate B": {"step": 7},
        "No front yet": {"step": SAMPLING, "front": ()},
    },
    gestures={
        **{name: set_xy(name) for name in ("mean", "outcome", "reference")},
        **{name: set_x(name) for name in ("sigma", "draws")},
        "front": edit_points("front"),
    },
)
