"""Build a kernel for the airline passengers, fit it, and score it on years that it never saw."""

import numpy as np

import core
from widgets.demo import Button, Demo, Gesture, Readout, Step, View, number
from widgets.lab._airline_model import Airline, forecast, hyperparameters, run_fit
from widgets.lab._passengers import FIRST_YEAR, PASSENGERS, YEARS
from widgets.plot import Axis, Marks, Panel, Scene, band, line, points, text

DATES = FIRST_YEAR + YEARS
YEAR = Axis("year (Box and Jenkins, series G)", FIRST_YEAR, FIRST_YEAR + 12)
COUNT = Axis("thousands", 0, 700, ticks=tuple((n, str(n)) for n in (0, 300, 600)))
BLANK = Axis("", 0, 1, ticks=())


def view(s: Airline) -> View:
    kernel = " + ".join(s.parts) or "noise alone"
    panels = [
        Panel(
            "initial",
            YEAR.untitled(),
            COUNT,
            forecast_marks(s, s.initial, labelled=True),
            f"Initial: {kernel}, with μ ± 2σ of a month's passengers",
            drag="split",
        ),
        Panel(
            "fitted",
            YEAR,
            COUNT,
            forecast_marks(s, s.fitted, labelled=False),
            "Fitted by the evidence" if s.fitted else "Not fitted yet",
            drag="split",
        ),
        Panel("table", BLANK, BLANK, table_marks(s), "Hyperparameters"),
    ]
    readouts = {}
    for name, prior in [("initial", s.initial), ("fitted", s.fitted)]:
        result = forecast(prior, s.months) if prior else None
        readouts[f"{name} log evidence"] = Readout(result.evidence if result else None, 1)
        readouts[f"{name} RMSE"] = Readout(result.error if result else None, 1, "truth")
    scene = Scene(panels, ["initial table", "fitted table"], (2, 1), (4, 5))
    # A climb's length is not known beforehand.
    progress = (0.5 if s.fitted else 0.0) if s.fitting and not s.settled else None
    return View(scene, caption(s), readouts, progress)


def forecast_marks(s: Airline, prior: core.GP | None, labelled: bool) -> Marks:
    seen, marks = s.months, []
    if prior:
        mean, sd = forecast(prior, seen).passengers
        marks += [
            band(DATES, mean - 2 * sd, mean + 2 * sd, "belief", fill=0.22, name="μ ± 2σ"),
            line(DATES, mean, "belief", width=1.6, name="mean μ"),
        ]
    split = FIRST_YEAR + seen / 12
    return [
        marks,
        line(split, COUNT.limits, "context", width=1.5, dash="dashed"),
        points(DATES[:seen], PASSENGERS[:seen], size=1.6, name="seen", legend="seen" * labelled),
        points(
            DATES[seen:],
            PASSENGERS[seen:],
            "truth",
            size=2.2,
            shape="diamond",
            name="held out",
            legend="held out" * labelled,
        ),
    ]


def table_marks(s: Airline) -> Marks:
    def cell(value: float) -> str:
        return number(value, 0 if value >= 100 else 1 if value >= 10 else 2)

    fitted = hyperparameters(s, s.fitted) if s.fitted else {}
    marks = [
        text(0.76, 0.95, "initial", "context", side="left"),
        text(1, 0.95, "fitted", "context", side="left"),
    ]
    for row, (name, value) in enumerate(hyperparameters(s, s.initial).items(), start=1):
        y = 0.95 - 0.1 * row
        marks += [
            text(0, y, name, side="right"),
            text(0.76, y, cell(value), side="left"),
            text(1, y, cell(fitted[name]) if fitted else "–", "belief", side="left"),
        ]
    return marks


def caption(s: Airline) -> str:
    before, hidden = forecast(s.initial, s.months), PASSENGERS[s.months :]
    repeated = np.resize(PASSENGERS[s.months - 12 : s.months], len(hidden))
    plain_error = np.sqrt(np.mean((hidden - repeated) ** 2))
    naive = f"Repeating the last year seen has an RMSE of {number(plain_error, 1)}."
    if s.fitted is None:
        return (
            f"With the initial guesses, the {len(hidden)} held-out months are missed by "
            f"{number(before.error, 1)} thousand passengers (RMSE), and the band holds "
            f"{before.inside} of them. {naive}"
        )
    after = forecast(s.fitted, s.months)
    return (
        f"Fitting {'adds' if s.settled else 'has so far added'} "
        f"{number(after.evidence - before.evidence, 1)} to the log evidence. The held-out RMSE "
        f"goes from {number(before.error, 1)} to {number(after.error, 1)}, and the months inside "
        f"the band from {before.inside} to {after.inside} of {len(hidden)}. {naive}"
    )


def split(s: Airline, at: Gesture) -> Airline:
    return s.near(held_out=YEAR.high - at.x)


airline = Demo(
    name="airline",
    title="Does a better fit give a better forecast?",
    slides="90, 95",
    state=Airline(),
    view=view,
    steps=[
        Step("Tick the kernel's parts, and drag the dashed line to hold out more years."),
        Step(
            "The evidence now sets the hyperparameters. What does Lin + Per still miss?",
            fitting=True,
        ),
        Step("Lin × Per lets the seasons grow.", season=False, growth=True),
        Step(
            "SE adds slow or quick departures from the pattern. Does the forecast gain?", drift=True
        ),
        Step("SE alone knows nothing of seasons.", trend=False, growth=False),
        Step(
            "The same kernel from a shorter initial ℓ climbs another peak of the evidence.",
            length_scale=0.2,
        ),
    ],
    presets={
        "Lin + Per": {"step": 1},
        "Growing seasons": {"step": 2},
        "All four parts": {"step": 3, "season": True},
        "SE alone": {"step": 5},
        "The wrong period": {"step": 2, "period": 0.9},
    },
    gestures={"split": split},
    buttons=[Button("Fit", lambda s: s.but(step=1, fitting=True), lambda s: not s.fitting)],
    work=run_fit,
)
