"""One kernel seen three ways: against distance, as a matrix, and through the functions it draws."""

from typing import Any

import numpy as np

from widgets import motifs
from widgets.act2._gallery_marks import GRID, curves, draws, heat_map, value_axis
from widgets.act2._gallery_state import (
    ASSUMES,
    FORMULAS,
    GROWTH,
    OTHER,
    SE_PLUS_LINEAR,
    SE_TIMES_PERIODIC,
    TREND,
    Gallery,
    X,
    build,
    has_line,
    mystery,
    names,
    title,
)
from widgets.act2._own_gallery import beside
from widgets.demo import Button, Demo, Gesture, Readout, Step, View, number, set_xy
from widgets.plot import Axis, Panel, Scene, band, line, points, round_up

DISTANCE = Axis("distance x′ − x", -6, 6)
CELLS, OFFSETS = X.grid(121)[1::2], DISTANCE.grid(301)


def view(s: Gallery) -> View:
    kernel, (x, other) = build(s), s.pair
    (variance, covariance), (_, other_variance) = kernel(s.pair, s.pair)
    sd, drawn = np.sqrt(kernel.diagonal(GRID)), draws(kernel, s.seed)
    top = round_up(0.999 * sd.max() ** 2)
    reach = 1.15 * max(top, 1)
    signed = has_line(s)  # the other kernels are never negative
    K = Axis("k(x, x′)", -reach if signed else -0.04 * reach, reach)
    F = value_axis(sd)

    section = [
        line(OFFSETS, kernel(x, x + OFFSETS), "belief", name="covariance"),
        points(other - x, covariance, "chosen", size=6, name="the pair", drag="distance"),
    ]
    prior = [
        band(GRID, -2 * sd, 2 * sd, "belief", label="μ ± 2σ of f", label_at=0.8),
        curves(drawn, "belief"),
    ]
    scale = np.sqrt(variance * other_variance)
    readouts = {
        "x": Readout(x, 2, "chosen"),
        "x′": Readout(other, 2, "chosen"),
        "covariance": Readout(covariance, 4, "belief"),
        "correlation": Readout(covariance / scale if scale else None),
        "sd at x": Readout(np.sqrt(variance)),
    }
    if s.puzzle:
        hidden = build(mystery(s))
        target = draws(hidden, s.seed)
        if s.revealed:
            section.append(motifs.truth(OFFSETS, hidden(x, x + OFFSETS), legend="the answer"))
        F = Axis("f(x)", -4.8, 4.8)
        middle = Panel("mystery", X, F, curves(target, "truth"), "The mystery", "truth")
        readouts["gap between draws"] = Readout(np.sqrt(np.mean((drawn - target) ** 2)), 2)
    else:
        marks = [
            heat_map(kernel(CELLS, CELLS), -top if signed else 0, top),
            line(x, OTHER.limits, "chosen", width=1.2, dash="dotted"),
            points(x, other, "chosen", size=6, name="the pair", drag="pair"),
        ]
        middle = Panel("matrix", X, OTHER, marks, "Covariance matrix", drag="pair", square=True)
    panels = [
        Panel("section", DISTANCE, K, section, f"k from x = {number(x)}", drag="distance"),
        middle,
        Panel("draws", X, F, prior, "Your guess" if s.puzzle else "Four draws from the prior"),
    ]
    shown = View(Scene(panels, widths=(4, 5, 5)), caption(s), readouts)
    if s.my_kernel is None or s.puzzle:
        return shown
    return beside(shown, title(s), s.my_kernel, s.pair, s.seed)


def caption(s: Gallery) -> str:
    if s.puzzle and not s.revealed:
        return (
            "Which kernel drew the green curves? Look for roughness, repetition and trend. Your "
            "guess uses the same random numbers, so the right kernel and ℓ give the same curves."
        )
    if s.puzzle:
        answer = mystery(s)
        right = s.combine == answer.combine and sorted(names(s)) == sorted(names(answer))
        verdict = "You have the right kind." if right else f"You have {title(s)}."
        return f"It is {title(answer)}, with ℓ = {answer.length_scale:g}. {verdict}"
    meaning = {
        "alone": f"k = {FORMULAS[s.kernel]}. The draws are {ASSUMES[s.kernel]}",
        "plus": "k = k₁ + k₂. A draw is the sum of two independent functions, one from each "
        "kernel, and their variances add",
        "times": "k = k₁ k₂. The two correlations multiply, so values are closely related only "
        "where both kernels say that they are",
    }
    words = f"{title(s)}: {meaning[s.combine]}."
    return words[0].upper() + words[1:]


def move_other(s: Gallery, at: Gesture) -> Gallery:
    return s.near(pair=(s.pair[0], s.pair[0] + at.x))


def show(hint: str, **settings: Any) -> Step:
    """A step that stands alone: whatever it does not set returns to the slide's state."""
    kept = ("step", "seed", "pair", "my_kernel")
    return Step(hint, **{n: v for n, v in vars(Gallery(**settings)).items() if n not in kept})


def next_puzzle(s: Gallery) -> Gallery:
    return Gallery(
        step=s.step, seed=s.seed, pair=s.pair, puzzle=s.puzzle + 1, my_kernel=s.my_kernel
    )


kernel_gallery = Demo(
    name="kernel_gallery",
    title="The kernel is the assumption",
    slides="22, 90",
    state=Gallery(),
    view=view,
    steps=[
        Step("Pick a kernel and move ℓ. Drag the red point to read off a covariance."),
        show("A shorter ℓ: watch the stripe on the diagonal narrow.", length_scale=0.35),
        show("Half the amplitude: the opening curves at half the height.", amplitude=0.5),
        show("Matérn 5/2, from the same random numbers.", kernel="Matérn 5/2"),
        show("Matérn 3/2: watch the peak of k sharpen.", kernel="Matérn 3/2"),
        show("Stripes mean repetition. The period is under More.", kernel="periodic"),
        show("Drag the red point: here k depends on place, not just distance.", kernel="linear"),
        show("A sum: wiggles about a trend.", **SE_PLUS_LINEAR),
        show("A product: a pattern that slowly changes as it repeats.", **SE_TIMES_PERIODIC),
        show("Guess the kernel: match the green curves, then press Reveal.", puzzle=1),
    ],
    presets={
        "Matérn 5/2": {"step": 3},
        "Matérn 3/2": {"step": 4},
        "Periodic": {"step": 5},
        "Linear": {"step": 6},
        "SE + linear": {"step": 7},
        "SE × periodic": {"step": 8},
        "Periodic + linear": TREND,
        "Periodic × linear": GROWTH,
        "Amplitude 10": {"amplitude": 10},
        "Guess the kernel": {"step": 9},
    },
    gestures={"pair": set_xy("pair"), "distance": move_other},
    buttons=[
        Button("Guess the kernel", next_puzzle, when=lambda s: not s.puzzle),
        Button("Reveal", lambda s: s.but(revealed=True), lambda s: s.puzzle > 0 and not s.revealed),
        Button("Another", next_puzzle, when=lambda s: s.puzzle > 0 and s.revealed),
        Button("Leave", lambda s: s.but(puzzle=0, revealed=False), when=lambda s: s.puzzle > 0),
    ],
)
