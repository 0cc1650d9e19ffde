"""A toy wind farm learns its yaw as a function of the wind's direction."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

import core
from core.checks import Array
from widgets import motifs
from widgets.act4 import _wind_farm as farm
from widgets.act4._wind_farm import HORIZON, YAWS
from widgets.demo import (
    Demo,
    Readout,
    Result,
    Slider,
    State,
    Step,
    Toggle,
    View,
    counted,
    number,
    set_x,
)
from widgets.plot import (
    Axis,
    Panel,
    Scene,
    arrow,
    image,
    line,
    method,
    points,
    polygon,
    text,
    vertical,
)

WIND = Axis("wind direction c (°)", -farm.WIDEST_WIND, farm.WIDEST_WIND)
YAW = Axis("yaw x (°)", -41, 41)
POWER = Axis("efficiency", 0.45, 1.15, ticks=((0.6, "0.6"), (0.8, "0.8"), (1, "1")))
TRIALS, AVERAGE = Axis("trials", 0, HORIZON), Axis("average efficiency so far", 0.55, 1)
EAST, NORTH = Axis("", -2.4, 6.4, ticks=()), Axis("", -2, 2, ticks=())
WINDS = WIND.grid(61)[:-1] + 0.25  # the middles of the map's cells
SPACING = 5  # between the turbines, in rotor diameters
TRIALS_A_PIECE = 10


@dataclass(frozen=True)
class Farm(State):
    trials: Annotated[int, Slider("trials", 0, HORIZON, whole=True)] = 0
    wind: Annotated[float, Slider("look at wind c", *WIND.limits)] = 4.0
    wind_scale: Annotated[float, Slider("length scale for c", 0.2, 10_000, log=True)] = 5.0
    kappa: Annotated[float, Slider("UCB weight κ", 0, 5)] = 2.0
    show_truth: Annotated[bool, Toggle("show the truth", more=True)] = True
    noise_sd: Annotated[float, Slider("noise sd", 0.005, 0.1, log=True, more=True)] = 0.01
    seed: Annotated[int, Slider("seed of the weather", 0, 99, whole=True, more=True)] = 0
    done: Annotated[int, Result(of=["wind_scale", "kappa", "noise_sd", "seed"])] = 0

    def after(self, trials: int) -> core.Posterior:
        return farm.run(self.kappa, self.wind_scale, self.noise_sd, self.seed)[trials].belief


def work(s: Farm) -> Iterator[Farm]:
    while s.done < s.trials:
        s = s.but(done=min(s.done + TRIALS_A_PIECE, s.trials))
        s.after(s.done)
        yield s


@lru_cache(maxsize=16)
def mean_map(belief: core.Posterior) -> Array:
    return core.predict_in_contexts(belief, YAWS, WINDS).mean


@lru_cache(maxsize=1)
def best_policy() -> Array:
    yaws = YAW.grid(411)
    return yaws[farm.efficiency(yaws[:, None], WINDS).argmax(axis=0)]


def plan(wind: float, yaw: float) -> Panel:
    """The farm from above. Positions are complex numbers, so that a product turns them."""
    angles = wind, wind - yaw, float(farm.wake_angle(yaw, wind))
    along, rotor, wake = np.exp(1j * np.radians(angles))
    upwind = -np.array([along.real, along.imag])
    edge = np.array([-0.5j, 0.5j])
    shadow = np.append(edge * rotor, (6.3 - 1.6 * edge) * wake)
    blades = np.array([edge * rotor, SPACING + edge * along])
    marks = [
        polygon(shadow.real, shadow.imag, "context", fill=0.22, name="wake"),
        text(2.6 * wake.real, 2.6 * wake.imag, "wake", "context"),
        line(blades.real, blades.imag, "data", width=4),
        arrow(2.1 * upwind, 0.6 * upwind, "chosen"),
        text(1.4 * upwind[0], 1.4 * upwind[1], "wind", "chosen", side="above", gap=9),
    ]
    return Panel("farm", EAST, NORTH, marks, title=f"From above, at yaw {number(yaw, 0)}°")


def policy_map(s: Farm, belief: core.Posterior) -> Panel:
    mean, (yaw, wind) = mean_map(belief), belief.x.T
    # An empty curve keeps its place in the key, so the first trial does not move the axes.
    at, learnt = (WINDS, YAWS[mean.argmax(axis=1)]) if len(yaw) else (wind, yaw)
    marks = [
        image(mean.T, (0.6, 1.3), "belief", name="mean μ"),
        motifs.truth(WINDS, best_policy(), width=2.4, legend="best") if s.show_truth else None,
        points(wind, yaw, size=2, opacity=0.6, legend="trial"),
        line(at, learnt, "acquisition", width=2.6, legend="learnt"),
        vertical(s.wind, YAW, "chosen", drag="wind"),
    ]
    return Panel("map", WIND, YAW, marks, title="The policy; bluer is higher μ", drag="wind")


def view(s: Farm) -> View:
    count = min(s.done, s.trials)
    belief = s.after(count)
    here = core.Prediction(*np.squeeze(core.predict_in_contexts(belief, YAWS, s.wind)))
    pick = here.mean.argmax() if count else len(YAWS) // 2
    section = [
        motifs.belief(YAWS, here, labelled=False),
        motifs.truth(YAWS, farm.efficiency(YAWS, s.wind)) if s.show_truth else None,
        points(YAWS[pick], here.mean[pick], "acquisition", size=6, name="learnt yaw"),
    ]
    learner, facing, best = farm.running_averages(belief.x)
    turns, ours = np.arange(1, count + 1), method("UCB")
    race = [
        motifs.truth(turns, best, label="best") if s.show_truth else None,
        line(turns, facing, **method("greedy"), label="facing the wind", side="below"),
        line(turns, learner, **ours, width=2.8, label="learner", side="below"),
        None if count else text(HORIZON / 2, np.mean(AVERAGE.limits), "no trials yet", "context"),
    ]
    panels = [
        policy_map(s, belief),
        plan(s.wind, YAWS[pick]),
        Panel("slice", YAW, POWER, section, title=f"μ ± 2σ of f at c = {number(s.wind, 1)}°"),
        Panel("race", TRIALS, AVERAGE, race, title="What learning costs"),
    ]
    since = farm.ahead_since(learner, facing)
    readouts = {
        "trials": Readout(count, 0),
        "learner": Readout(learner[-1] if count else None, color=ours["color"]),
        "facing the wind": Readout(facing[-1] if count else None, color=method("greedy")["color"]),
        "ahead since trial": Readout(since, 0),
        "learnt yaw": Readout(YAWS[pick] if count else None, 0, "acquisition", "°"),
    }
    if count:
        standing = f"has led since trial {since}" if since else "does not lead"
        words = (
            f"A toy farm. After {counted(count, 'trial')} the learner's average {standing}. In a "
            f"{number(s.wind, 1)}° wind it recommends a yaw of {number(YAWS[pick], 0)}°, which "
            f"gives {number(farm.efficiency(YAWS[pick], s.wind), 3)}; facing that wind gives "
            f"{number(farm.efficiency(0, s.wind), 3)}."
        )
    else:
        words = (
            "A toy farm, with no trials yet. Turning the front turbine out of the wind costs it "
            "power, but can steer its wake off the one behind. The best turn depends on the wind."
        )
    scene = Scene(panels, ["map farm race", "map slice race"], widths=(5, 4, 5), heights=(2, 3))
    return View(scene, words, readouts, count / s.trials if count < s.trials else None)


contextual_wind = Demo(
    name="contextual_wind",
    title="A best yaw for every wind",
    slides="56",
    state=Farm(),
    view=view,
    steps=[
        Step("Drag the red line to turn the wind. Step to let the learner try some yaws."),
        Step("The first trials try large yaws, and pay for them.", trials=10),
        Step("Each trial also informs the winds near its own.", trials=30),
        Step("The policy takes shape. Has the learner repaid its start?", trials=60),
        Step("Drag the red line through 0°, and watch the two peaks swap.", trials=HORIZON),
    ],
    presets={
        "The whole run": {"step": 4},
        "Two peaks tie": {"step": 4, "wind": 0},
        "Ignore the wind": {"step": 4, "wind_scale": 10_000},
        "Share almost nothing": {"step": 4, "wind_scale": 0.2},
    },
    gestures={"wind": set_x("wind")},
    work=work,
)
