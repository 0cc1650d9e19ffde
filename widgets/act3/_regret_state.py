"""The state of `two_regrets`, and the axes that its pictures share."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import core
from core.checks import Array
from widgets.act3 import _regret_runs as runs
from widgets.act3._regret_runs import BUDGET
from widgets.demo import Choice, Coordinates, Function, OwnFunction, Result, Slider, State, Toggle
from widgets.plot import Axis

RULES, YOURS = list(runs.RULES), "your rule"
RACE, SPREAD, HAND_OVER = 7, 8, 9  # the steps that need many functions
SIMPLE, CUMULATIVE = 2, 3  # rows of `runs.regrets`
X = Axis("input x", 0, 10)
QUERIES, SPENT = Axis("queries spent", 0, BUDGET), np.arange(BUDGET + 1)
MEAN_SIMPLE = Axis("simple regret", 0.003, 2, log=True)


def racing(s: "Regrets") -> bool:
    return s.step >= RACE


def one_run(s: "Regrets") -> bool:
    return s.step not in (RACE, SPREAD)


@dataclass(frozen=True)
class Regrets(State):
    mine: Annotated[bool, Toggle(YOURS, when=lambda s: s.my_rule is not None and one_run(s))] = True
    rule: Annotated[str, Choice("rule", RULES, when=lambda s: one_run(s) and s.shown != YOURS)] = (
        "EI"
    )
    spent: Annotated[int, Slider("queries spent", 0, BUDGET, whole=True)] = 8
    noise_sd: Annotated[float, Slider("noise sd σₑ", 0.02, 1, log=True)] = 0.3
    function: Annotated[int, Slider("hidden function", 0, 99, whole=True, when=one_run)] = 25
    functions: Annotated[
        int, Slider("random functions", 5, 200, whole=True, more=True, when=racing)
    ] = 40
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, more=True, when=racing)] = 0
    picks: Annotated[tuple[float, ...], Coordinates(X.limits, most=BUDGET)] = ()
    # One entry a run, the rules taking turns. Bytes compare like any other field, and join quickly.
    race: Annotated[tuple[bytes, ...], Result(of=["seed", "noise_sd", "my_rule"])] = ()
    my_rule: Annotated[OwnFunction | None, Function("mean", "sd", "incumbent")] = None

    @property
    def entrants(self) -> list[str]:
        return [*RULES, YOURS] if self.my_rule else RULES

    @property
    def shown(self) -> str:
        """The rule in the pictures of one run."""
        return YOURS if self.my_rule and self.mine else self.rule

    @property
    def scored_run(self) -> tuple[list[core.Round[runs.Fit]], Array]:
        return runs.scored_run(self.player(self.shown), self.function, self.noise_sd, self.picks)

    @property
    def now(self) -> core.Round[runs.Fit]:
        return self.scored_run[0][self.spent]

    def player(self, name: str) -> str | OwnFunction:
        return self.my_rule if self.my_rule and name == YOURS else name
