"""The settings of `bandit_regret`, and the work that they call for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from core.bandits import Rule
from core.checks import Array
from widgets.act4._bandit_runs import RULES, World, Yours, trial
from widgets.demo import Choice, Function, OwnFunction, Result, Slider, State, Toggle
from widgets.plot import Axis

DIAL, DUEL, ONE_RUN, ALL = "one rule's dial", "two rules", "one run", "all nine"
YOURS = "your rule"
STEP_SIZES = {"1/n": None, "0.02": 0.02, "0.05": 0.05, "0.1": 0.1, "0.3": 0.3}
# Trials that the state remembers. More than this are cached, so a view seldom has to replay one.
REMEMBERED = 24


class Knob(NamedTuple):
    """A rule's one setting: its field in the state, its symbol, and the values that are swept."""

    field: str
    symbol: str
    axis: Axis
    stops: tuple[float, ...]


def _log_knob(field: str, title: str, *stops: float) -> Knob:
    return Knob(field, title.split()[-1], Axis(title, stops[0], stops[-1], log=True), stops)


KNOBS = {
    "optimistic": Knob("start", "Q₀", Axis("first estimate Q₀", 0, 5), (0, 0.5, 1, 2, 3, 5)),
    "ε-greedy": Knob("epsilon", "ε", Axis("exploring ε", 0, 0.5), (0, 0.01, 0.05, 0.1, 0.2, 0.5)),
    "softmax": _log_knob("temperature", "temperature τ", 0.01, 0.03, 0.1, 0.2, 0.4, 1),
    "UCB": _log_knob("kappa", "bonus weight κ", 0.1, 0.2, 0.3, 0.5, 1, 2),
    "Thompson": _log_knob("prior", "prior counts n₀", 0.1, 0.3, 1, 3, 10, 30),
    "comparison": _log_knob("comparison_rate", "comparison β", 0.03, 0.1, 0.3, 1, 2, 5),
    "pursuit": _log_knob("pursuit_rate", "pursuit β", 0.002, 0.005, 0.02, 0.05, 0.15, 0.5),
    "policy gradient": _log_knob("gradient_rate", "gradient β", 0.03, 0.1, 0.3, 1, 2, 5),
}


def _slider(rule: str) -> Slider:
    axis = KNOBS[rule].axis
    return Slider(axis.title, *axis.limits, log=axis.log, when=lambda s: rule in s.adjustable)


def _showing(*pictures: str) -> Callable[["Contest"], bool]:
    return lambda s: s.picture in pictures


def _paired(s: "Contest") -> bool:
    return s.picture in (DUEL, ONE_RUN)


@dataclass(frozen=True)
class Contest(State):
    rule: Annotated[str, Choice("rule", list(RULES))] = "ε-greedy"
    rival: Annotated[
        str, Choice("against", list(RULES), when=lambda s: _paired(s) and s.opponent != YOURS)
    ] = "ε-greedy"
    mine: Annotated[
        bool, Toggle("against your rule", when=lambda s: _paired(s) and s.my_rule is not None)
    ] = True
    start: Annotated[float, _slider("optimistic")] = 2.0
    kappa: Annotated[float, _slider("UCB")] = 0.3
    epsilon: Annotated[float, _slider("ε-greedy")] = 0.1
    temperature: Annotated[float, _slider("softmax")] = 0.1
    prior: Annotated[float, _slider("Thompson")] = 1.0
    comparison_rate: Annotated[float, _slider("comparison")] = 0.3
    pursuit_rate: Annotated[float, _slider("pursuit")] = 0.02
    gradient_rate: Annotated[float, _slider("policy gradient")] = 0.3
    pulls: Annotated[int, Choice("pulls", [200, 1000, 2000, 5000, 10000, 20000])] = 1000
    run: Annotated[int, Slider("run", 1, 200, whole=True, more=True, when=_showing(ONE_RUN))] = 1
    picture: Annotated[str, Choice("picture", [DIAL, DUEL, ONE_RUN, ALL], more=True)] = DIAL
    runs: Annotated[int, Slider("runs", 10, 200, whole=True, more=True)] = 80
    drift: Annotated[float, Slider("drift a pull", 0, 0.03, more=True)] = 0.0
    step_size: Annotated[str, Choice("step size α", list(STEP_SIZES), more=True)] = "1/n"
    random_ties: Annotated[bool, Toggle("random ties", more=True)] = False
    seed: Annotated[int, Slider("seed", 0, 99, whole=True, more=True)] = 0
    # How many pieces each rule has played. Turning one rule's dial keeps the others'.
    played: Annotated[
        tuple[tuple[Rule, int], ...],
        Result(of=["step", "pulls", "runs", "drift", "step_size", "random_ties", "seed"]),
    ] = ()
    # It opens on the ranking, with few runs, since a rule in plain Python is slow.
    my_rule: Annotated[
        OwnFunction | None,
        Function("estimates", "counts", "t", "rng", opening={"step": 5, "runs": 30}),
    ] = None

    @property
    def entrants(self) -> list[str]:
        return [*RULES, YOURS] if self.my_rule else list(RULES)

    @property
    def opponent(self) -> str:
        return YOURS if self.my_rule and self.mine else self.rival

    @property
    def adjustable(self) -> list[str]:
        if _paired(self):
            return [self.rule, self.opponent]
        return [self.rule]

    @property
    def dialled(self) -> str:
        """Greedy has no setting of its own: it is the end of ε-greedy's dial."""
        return "ε-greedy" if self.rule == "greedy" else self.rule

    @property
    def world(self) -> World:
        step = STEP_SIZES[self.step_size]
        return World(self.runs, self.pulls, self.seed, step, self.drift, self.random_ties)

    def setting(self, name: str) -> float:
        return getattr(self, KNOBS[name].field) if name in KNOBS else 0.0

    def player(self, name: str) -> Rule:
        if self.my_rule and name == YOURS:
            return Yours(self.my_rule.function, self.my_rule)
        return RULES[name](self.setting(name)) if name in KNOBS else RULES[name]()

    def sweep(self) -> list[Rule]:
        """The dial's stops, and then its present value."""
        values = [*KNOBS[self.dialled].stops, self.setting(self.rule)]
        return [RULES[self.dialled](value) for value in values]

    def wanted(self) -> list[Rule]:
        """The trials that the picture needs, the chosen rule's first."""
        if self.picture == DIAL:
            return list(dict.fromkeys([self.sweep()[-1], *self.sweep()]))
        others = self.entrants if self.picture == ALL else [self.opponent]
        return list(dict.fromkeys(map(self.player, [self.rule, *others])))

    def pieces(self, rule: Rule) -> int:
        return dict(self.played).get(rule, 0)

    def regret(self, rule: Rule) -> Array:
        return trial(rule, self.world).regret(self.pieces(rule))

    def finals(self, rule: Rule) -> Array | None:
        """Each run's regret at the last pull, once there is one."""
        return self.regret(rule)[:, -1] if self.pieces(rule) == self.world.pieces else None

    @property
    def progress(self) -> float | None:
        wanted = self.wanted()
        done = sum(map(self.pieces, wanted)) / (len(wanted) * self.world.pieces)
        return done if done < 1 else None


def work(s: Contest) -> Iterator[Contest]:
    wanted = s.wanted()
    for rule in wanted:
        for pieces in range(s.pieces(rule) + 1, s.world.pieces + 1):
            for _ in trial(rule, s.world).play(pieces):
                yield s
            played = sorted((dict(s.played) | {rule: pieces}).items(), key=lambda p: p[0] in wanted)
            s = s.but(played=tuple(played[-REMEMBERED:]))
            yield s
