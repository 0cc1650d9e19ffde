"""Three cheap stand-ins for the exact GP: one at a time, in a race, and refitting less often."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import numpy as np

from core.checks import Array
from core.frontier.feature_model import FeatureModel
from core.frontier.last_layer import HiddenLayers
from core.frontier.sparse import SparsePosterior
from widgets import motifs
from widgets.demo import (
    Choice,
    Demo,
    Readout,
    Result,
    Slider,
    State,
    Step,
    View,
    counted,
    number,
)
from widgets.frontier import _many_points as many
from widgets.frontier import _refit_race as refits
from widgets.frontier import _surrogate_race as race
from widgets.frontier._many_points import GRID, X, Y
from widgets.frontier._surrogate_race import FOURIER, INDUCING, NETWORK, ROUNDS
from widgets.plot import Axis, Panel, Scene, line, method

RACE, SCHEDULE = 3, 4
FEATURE = Axis("φ(x), scaled to a height of 1", -1.2, 1.2, ticks=((-1, "−1"), (0, "0"), (1, "1")))
FEATURES_DRAWN = 5
DATA = ["n", "layout", "seed"]
NOUNS = {INDUCING: "inducing point", FOURIER: "random wave", NETWORK: "learned feature"}


def single(s: "Cheap") -> bool:
    return s.step < RACE


def scheduled(s: "Cheap") -> bool:
    return s.step == SCHEDULE


@dataclass(frozen=True)
class Cheap(State):
    surrogate: Annotated[str, Choice("surrogate", list(NOUNS), when=single)] = INDUCING
    size: Annotated[int, Slider("size", 2, 128, log=True, whole=True, when=single)] = 16
    every: Annotated[int, Slider("refit every", 1, 50, whole=True, when=scheduled)] = 15
    seed: Annotated[int, Slider("seed", 0, 99, whole=True)] = 0
    layout: Annotated[str, Choice("data", list(many.LAYOUTS))] = "with a gap"
    n: Annotated[
        int,
        Slider(
            "observations n",
            100,
            many.EXACT_MOST,
            log=True,
            whole=True,
            more=True,
            when=lambda s: not scheduled(s),
        ),
    ] = 1000
    # The network's hidden layers, and the rounds of training behind them.
    hidden: Annotated[HiddenLayers | None, Result(of=[*DATA, "size"])] = None
    rounds: Annotated[int, Result(of=[*DATA, "size"])] = 0
    scores: Annotated[tuple[race.Score, ...], Result(of=DATA)] = ()
    arrivals: Annotated[tuple[refits.Row, ...], Result(of=["layout", "seed", "every"])] = ()

    @property
    def data(self) -> tuple[Array, Array]:
        return many.observations(self.n, self.seed, self.layout)


def belief(s: Cheap) -> race.Belief:
    x, y = s.data
    if s.surrogate == NETWORK:
        return race.last_layer(s.hidden, x, y) if s.hidden else many.prior(y).condition()
    *_, whole = race.in_pieces(s.surrogate, s.size, x, y, s.seed)
    return whole


def some_features(fit: race.Belief, size: int) -> Array:
    """A few of the functions that the mean is a weighted sum of, each scaled to a height of 1."""
    picked = np.unique(np.linspace(0, size - 1, FEATURES_DRAWN).round().astype(int))
    if isinstance(fit, SparsePosterior):
        rows = fit.prior.kernel(fit.inducing[picked], GRID)
    elif isinstance(fit, FeatureModel):
        rows = fit.features(GRID[:, None]).T[picked]
    else:
        return np.empty((0, len(GRID)))
    return rows / abs(rows).max(axis=1, keepdims=True)


def view(s: Cheap) -> View:
    if not single(s):
        return refits.refit_view(s.arrivals, s.every) if scheduled(s) else race.race_view(s.scores)
    fit = belief(s)
    prediction, features = fit.predict(GRID), some_features(fit, s.size)
    error, covered, _ = race.score(prediction)
    marks = [
        many.data_marks(*s.data),
        motifs.belief(GRID, prediction),
        motifs.truth(GRID, many.truth(GRID), label="truth", label_at=0.3),
    ]
    basis = line(GRID, features, method(s.surrogate)["color"], width=1.5, name="feature")
    size = counted(s.size, NOUNS[s.surrogate])
    panels = [
        Panel("fit", X, Y, marks, many.data_title(s.n)),
        Panel("features", X, FEATURE, basis, f"{len(features)} of the {s.size} features"),
    ]
    training = s.surrogate == NETWORK and s.rounds < ROUNDS
    verdict = "" if covered >= 85 else " Here it is surer than its errors justify."
    words = (
        f"{f'Training round {s.rounds} of {ROUNDS}. ' if training else ''}With {size}, the mean is "
        f"typically {number(error, 3)} from the truth. The band holds the truth over "
        f"{number(covered, 0)}% of the inputs, where an honest one averages 95%.{verdict}"
    )
    if training and not s.hidden:
        words = "The network is about to train. Until it does, this is the GP's prior."
    readouts = {
        "error": Readout(error, 3, "belief"),
        "truth in the band": Readout(covered, 0, "truth", "%"),
        "largest sd": Readout(prediction.sd.max(), 3, "belief"),
    }
    scene = Scene(panels, widths=(7, 3))
    return View(scene, words, readouts, s.rounds / ROUNDS if training else None)


def work(s: Cheap) -> Iterator[Cheap]:
    x, y = s.data
    if single(s) and s.surrogate == NETWORK and s.rounds < ROUNDS:
        yield s  # the first piece runs before anything is painted, so it is empty
        for rounds, hidden in enumerate(race.training(s.size, x, y, s.seed), 1):
            yield s.but(hidden=hidden, rounds=rounds) if rounds > s.rounds else s
    while s.step == RACE and len(s.scores) < len(race.ENTRIES):
        score = yield from race.run_entry(len(s.scores), x, y, s.seed, s)
        yield (s := s.but(scores=(*s.scores, score)))
    if scheduled(s) and len(s.arrivals) < len(refits.COUNTS):
        yield s
        kept = len(s.arrivals)
        rows = refits.rows(x, y, s.every)
        yield from (s for _ in islice(rows, kept))  # after a stop, the beliefs are rebuilt
        for row in rows:
            yield (s := s.but(arrivals=(*s.arrivals, row)))


cheap_surrogates = Demo(
    name="cheap_surrogates",
    title="Cheap surrogates, and what they give up",
    slides="81",
    state=Cheap(),
    view=view,
    steps=[
        Step("Summarise the data. Drag the size, and watch the band where there are no data."),
        Step("Approximate the kernel. Change the seed for other waves.", surrogate=FOURIER),
        Step("Learn the features, and be Bayesian about the last layer only.", surrogate=NETWORK),
        Step("All three at four sizes, against the clock. Change the seed or the data."),
        Step("Refitting the hyperparameters costs time too. Change how often it is done."),
    ],
    presets={
        "Too few waves": {"step": 1, "size": 8},
        "Many waves": {"step": 1, "size": 128},
        "A race without the gap": {"step": RACE, "layout": "everywhere"},
        "Refit on a schedule": {"step": SCHEDULE},
    },
    work=work,
)
