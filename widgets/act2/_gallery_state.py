"""The settings of `kernel_gallery`, the kernel that they build, and its puzzles."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

import core
from widgets import motifs
from widgets.demo import Choice, Coordinates, Function, OwnFunction, Pair, Slider, State
from widgets.plot import Axis

X, OTHER = Axis("input x", -3, 3), Axis("input x′", -3, 3)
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
