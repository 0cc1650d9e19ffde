"""One kernel seen three ways: against distance, as a matrix, and through the functions it draws."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import numpy as np

import core
from core.checks import Array
from widgets import motifs
from widgets.act2._own_gallery import beside
from widgets.demo import (
    Button,
    Choice,
    Coordinates,
    Demo,
    Function,
    Gesture,
    OwnFunction,
    Pair,
    Readout,
    Slider,
    State,
    Step,
    View,
    number,
)
from widgets.plot import Axis, Marks, Panel, Scene, band, image, line, points, round_up

X, OTHER = Axis("input x", -3, 3), Axis("input x′", -3, 3)
DISTANCE = Axis("distance x′ − x", -6, 6)
GRID, CELLS, OFFSETS = X.grid(161), X.grid(121)[1::2], DISTANCE.grid(301)
SE = "squared exponential"
ASSUMES = {
    SE: "perfectly smooth, and values a few ℓ apart are unrelated",
    "Matérn 5/2": "twice differentiable and no more, so they have small wrinkles",
    "Matérn 3/2": "once differentiable, so their slopes are jagged",
    "Matérn 1/2": "continuous, but too jagged to have a slope anywhere",
    "periodic": "exactly repeating, since values a period p apart are perfectly correlated",
    "linear": "straight lines, whose spread grows away from x = 0",
}
FORMULAS = {
    SE: "σ₀² exp(−r²/2), with r = |x − x′|/ℓ",
    "Matérn 5/2": "σ₀² (1 + √5 r + 5r²/3) exp(−√5 r), with r = |x − x′|/ℓ",
    "Matérn 3/2": "σ₀² (1 + √3 r) exp(−√3 r), with r = |x − x′|/ℓ",
    "Matérn 1/2": "σ₀² exp(−r), with r = |x − x′|/ℓ",
    "periodic": "σ₀² exp(−2 sin²(π (x − x′)/p)/ℓ²)",
    "linear": "(offset sd)² + (slope sd)² x x′",
}
SIGNS = {"plus": "+", "times": "×"}


def combined(s: "Gallery") -> bool:
    return s.combine in SIGNS


def names(s: "Gallery") -> list[str]:
    return [s.kernel, s.second] if combined(s) else [s.kernel]


def first_bends(s: "Gallery") -> bool:
    return s.kernel != "linear"


def second_bends(s: "Gallery") -> bool:
    return combined(s) and s.second != "linear"


def has_line(s: "Gallery") -> bool:
    return "linear" in names(s)


@dataclass(frozen=True)
class Gallery(State):
    kernel: Annotated[str, Choice("kernel", list(ASSUMES))] = SE
    combine: Annotated[str, Choice("used", ["alone", *SIGNS])] = "alone"
    second: Annotated[str, Choice("second", list(ASSUMES), when=combined)] = "linear"
    length_scale: Annotated[float, Slider("length scale ℓ", 0.2, 5, log=True, when=first_bends)] = (
        1.0
    )
    amplitude: Annotated[
        float, Slider("amplitude σ₀", 0.2, 10, log=True, more=True, when=first_bends)
    ] = 1.0
    period: Annotated[
        float, Slider("period p", 1, 6, more=True, when=lambda s: "periodic" in names(s))
    ] = 2.0
    second_length_scale: Annotated[
        float, Slider("second ℓ", 0.2, 5, log=True, more=True, when=second_bends)
    ] = 2.5
    second_amplitude: Annotated[
        float, Slider("second σ₀", 0.2, 3, more=True, when=second_bends)
    ] = 1.0
    slope_sd: Annotated[float, Slider("slope sd", 0.1, 1, more=True, when=has_line)] = 0.5
    offset_sd: Annotated[float, Slider("offset sd", 0, 1, more=True, when=has_line)] = 0.5
    seed: Annotated[int, Slider("seed of the draws", 0, 99, whole=True, more=True)] = 11
    pair: Annotated[Pair, Coordinates(X.limits, OTHER.limits)] = (0.5, 2.0)
    puzzle: int = 0  # which round of the game this is; 0 outside it
    revealed: bool = False
    my_kernel: Annotated[OwnFunction | None, Function("x", "other")] = None


SE_PLUS_LINEAR: dict[str, Any] = {"combine": "plus", "amplitude": 0.6**0.5, "offset_sd": 0}
SE_TIMES_PERIODIC: dict[str, Any] = {"kernel": "periodic", "combine": "times", "second": SE}
TREND: dict[str, Any] = {"kernel": "periodic", "combine": "plus"}
GROWTH: dict[str, Any] = {"kernel": "periodic", "combine": "times"}
PUZZLES: list[dict[str, Any]] = [
    *({"kernel": name} for name in ASSUMES if name != "linear"),
    *(SE_TIMES_PERIODIC, TREND, GROWTH, {"kernel": "Matérn 1/2", "combine": "plus"}),
]


def build(s: Gallery) -> core.Kernel:
    def part(name: str, length_scale: float, amplitude: float) -> core.Kernel:
        if name == "linear":
            return core.Linear(s.slope_sd, s.offset_sd)
        if name == "periodic":
            return core.Periodic(length_scale, amplitude, s.period)
        return motifs.KERNELS[name](length_scale, amplitude)

    first = part(s.kernel, s.length_scale, s.amplitude)
    second = part(s.second, s.second_length_scale, s.second_amplitude)
    return {"alone": first, "plus": first + second, "times": first * second}[s.combine]


def title(s: Gallery) -> str:
    return f" {SIGNS.get(s.combine)} ".join(names(s))


def mystery(s: Gallery) -> Gallery:
    """Every puzzle comes once before any repeats. Only its kinds and its ℓ are hidden."""
    order = np.random.default_rng(0).permutation(len(PUZZLES))
    length_scale = np.random.default_rng(s.puzzle).choice([0.7, 1.0, 1.4])
    return Gallery(length_scale=length_scale, **PUZZLES[order[(s.puzzle - 1) % len(PUZZLES)]])


@lru_cache(maxsize=8)
def draws(kernel: core.Kernel, seed: int) -> Array:
    """One seed means the same normal numbers for every kernel, so only the assumption differs."""
    return core.GP(kernel).condition().sample(GRID, 4, seed=seed)


def curves(values: Array, color: str) -> Marks:
    """One draw stands out, for the eye to follow."""
    others = line(GRID, values[1:], color, width=1.4, opacity=0.55, name="draw")
    return others, line(GRID, values[0], color, width=2.6, name="draw")


def view(s: Gallery) -> View:
    kernel, (x, other) = build(s), s.pair
    (variance, covariance), (_, other_variance) = kernel(s.pair, s.pair)
    sd, drawn = np.sqrt(kernel.diagonal(GRID)), draws(kernel, s.seed)
    top = round_up(0.999 * sd.max() ** 2)
    reach = 1.15 * max(top, 1)
    signed = has_line(s)  # the other kernels are never negative
    K = Axis("k(x, x′)", -reach if signed else -0.04 * reach, reach)
    height = max(round_up(2.4 * sd.max()), 3) * 1.15
    F = Axis("f(x)", -height, height)

    section = [
        line(OFFSETS, kernel(x, x + OFFSETS), "belief", name="covariance"),
        points(other - x, covariance, "chosen", size=6, name="the pair", drag="distance"),
    ]
    prior = [
        band(GRID, -2 * sd, 2 * sd, "belief", fill=0.1, legend="±2σ of f, point by point"),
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
        low = -top if signed else 0
        heat = image(
            kernel(CELLS, CELLS),
            (low, top),
            "belief",
            low_color="context" if signed else None,
            name="covariance",
            legend=f"k from {low:g} to {top:g}".replace("-", "−"),
        )
        marks = [
            heat,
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
    return beside(
        shown, title(s), s.my_kernel, s.pair, GRID, lambda k: curves(draws(k, s.seed), "belief")
    )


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


def move_pair(s: Gallery, at: Gesture) -> Gallery:
    return s.near(pair=(at.x, at.y))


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
    gestures={"pair": move_pair, "distance": move_other},
    buttons=[
        Button("Guess the kernel", next_puzzle, when=lambda s: not s.puzzle),
        Button("Reveal", lambda s: s.but(revealed=True), lambda s: s.puzzle > 0 and not s.revealed),
        Button("Another", next_puzzle, when=lambda s: s.puzzle > 0 and s.revealed),
        Button("Leave", lambda s: s.but(puzzle=0, revealed=False), when=lambda s: s.puzzle > 0),
    ],
)
