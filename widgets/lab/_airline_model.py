"""The kernel that `airline` builds from parts, its fit, and its forecast."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import add
from typing import Annotated, NamedTuple

import numpy as np

import core
from widgets.demo import Result, Slider, State, Toggle
from widgets.lab._passengers import PASSENGERS, YEARS

PARTS = {"trend": "Lin", "season": "Per", "growth": "Lin × Per", "drift": "SE"}
RESULT = Result(of=[*PARTS, "held_out", "length_scale", "period", "noise_sd", "fitting"])
BOUNDS = {
    "length_scale": (0.02, 100),
    "amplitude": (0.01, 1000),
    "slope_sd": (0.01, 1000),
    "offset_sd": (0.01, 1000),
    "noise_sd": (0.1, 300),
}
# The fit climbs so many steps at a time, until they add less than this to the log evidence.
STEPS, SETTLED = 7, 1e-3


@dataclass(frozen=True)
class Airline(State):
    trend: Annotated[bool, Toggle("Lin")] = True
    season: Annotated[bool, Toggle("Per")] = True
    growth: Annotated[bool, Toggle("Lin × Per")] = False
    drift: Annotated[bool, Toggle("SE")] = False
    held_out: Annotated[int, Slider("years held out", 1, 8, whole=True)] = 2
    length_scale: Annotated[
        float, Slider("initial ℓ of SE", 0.05, 20, log=True, more=True, when=lambda s: s.drift)
    ] = 1.0
    period: Annotated[
        float, Slider("period", 0.5, 2, more=True, when=lambda s: s.season or s.growth)
    ] = 1.0
    noise_sd: Annotated[float, Slider("initial noise sd", 1, 100, log=True, more=True)] = 5.0
    fitting: bool = False
    fitted: Annotated[core.GP | None, RESULT] = None
    settled: Annotated[bool, RESULT] = False

    @property
    def months(self) -> int:
        """How many the model sees."""
        return len(YEARS) - 12 * self.held_out

    @property
    def parts(self) -> dict[str, core.Kernel]:
        """The chosen terms, with round guesses in years and thousands of passengers."""
        every = {
            "trend": core.Linear(slope_sd=10, offset_sd=100),
            "season": core.Periodic(2, 30, self.period),
            "growth": core.Linear(slope_sd=3) * core.Periodic(2, 1, self.period),
            "drift": core.SquaredExponential(self.length_scale, 30),
        }
        return {PARTS[name]: kernel for name, kernel in every.items() if getattr(self, name)}

    @property
    def initial(self) -> core.GP:
        terms = list(self.parts.values()) or [core.Linear(slope_sd=1e-9)]  # next to nothing
        return core.GP(reduce(add, terms), self.noise_sd, float(PASSENGERS[: self.months].mean()))


class Forecast(NamedTuple):
    """The belief about each month, noise included. `error` and `inside` score the held-out ones."""

    passengers: core.Prediction
    evidence: float
    error: float
    inside: int


@lru_cache(maxsize=8)
def forecast(prior: core.GP, months: int) -> Forecast:
    belief = prior.condition(YEARS[:months], PASSENGERS[:months])
    mean, sd = belief.predict(YEARS)
    sd = np.hypot(sd, prior.noise_sd)
    misses = (PASSENGERS - mean)[months:]
    return Forecast(
        core.Prediction(mean, sd),
        float(belief.evidence.total),
        float(np.sqrt(np.mean(misses**2))),
        int((abs(misses) <= 2 * sd[months:]).sum()),
    )


def hyperparameters(s: Airline, prior: core.GP) -> dict[str, float]:
    """The prior's values, part by part. In Lin × Per only the product of the two scales matters."""
    remaining, rows = iter(prior.parameters), {}
    for part, kernel in s.parts.items():
        own = dict(next(remaining) for _ in kernel.parameters)
        if "slope_sd" in own:
            rows[f"{part}, slope sd"] = own["slope_sd"] * own.get("amplitude", 1)
        else:
            rows[f"{part}, σ₀"] = own["amplitude"]
        if "length_scale" in own:
            rows[f"{part}, ℓ"] = own["length_scale"]
        else:
            rows[f"{part}, offset sd"] = own["offset_sd"]
    return rows | {"noise sd": prior.noise_sd}


def run_fit(s: Airline) -> Iterator[Airline]:
    x, y = YEARS[: s.months], PASSENGERS[: s.months]
    names = {name for name, _ in s.initial.parameters}
    bounds = {name: ends for name, ends in BOUNDS.items() if name in names}
    fixed = names & {"period"} if s.parts else {"slope_sd"}
    if s.fitting and s.fitted is None:
        yield s  # the first piece is done at once, and a slider should not wait for it
    while s.fitting and not s.settled:
        prior = s.fitted or s.initial
        end = core.fit(prior, x, y, restarts=0, fixed=fixed, bounds=bounds, most_steps=STEPS)
        gain = end.evidence.total - forecast(prior, s.months).evidence
        s = s.but(fitted=end.prior, settled=bool(gain < SETTLED))
        yield s
