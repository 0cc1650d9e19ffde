"""What a demo is made of: a state record, a view of it, and pure functions to the next state."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    NamedTuple,
    Protocol,
    Self,
    SupportsFloat,
    TypeVar,
    get_type_hints,
)

from core import checks
from widgets.demo.fields import Field, Function, Result
from widgets.plot import Scene

if TYPE_CHECKING:
    from widgets.demo.widget import DemoWidget


@dataclass(frozen=True)
class State:
    """The base of every demo's state. Its defaults are the slide's own state."""

    step: int = 0

    def but(self, **changes: Any) -> Self:
        """A copy with these changes, each checked against its field."""
        kinds = field_kinds(self)
        for name in changes.keys() - kinds.keys():
            raise TypeError(f"there is no setting {name!r}; the settings are {', '.join(kinds)}")
        checked = {name: kinds[name].check(name, value) for name, value in changes.items()}
        outdated = {
            name: getattr(type(self), name)
            for name, kind in kinds.items()
            if isinstance(kind, Result)
            and any(
                source in checked and checked[source] != getattr(self, source) for source in kind.of
            )
        }
        return replace(self, **outdated | checked)

    def near(self, **changes: Any) -> Self:
        """Like `but`, for gestures: a value out of range becomes the nearest allowed one."""
        kinds = field_kinds(self)
        return self.but(**{name: kinds[name].clamp(value) for name, value in changes.items()})


def field_kinds(state: State) -> dict[str, Field]:
    record: type = type(state)
    return _field_kinds(record)


@cache
def _field_kinds(state: type) -> dict[str, Field]:
    hints = get_type_hints(state, include_extras=True)
    return {f.name: getattr(hints[f.name], "__metadata__", [Field()])[0] for f in fields(state)}


class Gesture(NamedTuple):
    """A pointer or key event in data coordinates. `point` counts within its mark, or is -1."""

    kind: Literal["click", "drag", "remove"]
    x: float
    y: float
    point: int = -1


def number(value: SupportsFloat, digits: int = 2) -> str:
    """A number for the reader: a true minus sign, and none before a zero."""
    return f"{float(value):z.{digits}f}".replace("-", "−")


def counted(count: int, one: str, many: str = "") -> str:
    """`counted(2, "query", "queries")` is "2 queries"."""
    return f"{count} {one if count == 1 else many or one + 's'}"


@dataclass(frozen=True)
class Readout:
    """A number under the picture; None shows as a dash."""

    value: Any
    digits: int = 3
    color: str = "data"
    unit: str = ""

    def __post_init__(self) -> None:
        if self.value is not None:
            value = checks.finite("a readout", self.value).item()
            whole = self.digits == 0 and value.is_integer()
            object.__setattr__(self, "value", int(value) if whole else value)

    def __str__(self) -> str:
        return "–" if self.value is None else number(self.value, self.digits) + self.unit


@dataclass(frozen=True)
class View:
    """All that a state shows. `progress`, from 0 to 1, is set while long work is unfinished."""

    scene: Scene
    caption: str
    readouts: Mapping[str, Readout]
    progress: float | None = None


class Step:
    """One press of PageDown: what to do there, and the settings that hold from there on.

    A setting may be a function of the state.
    """

    def __init__(self, hint: str, **settings: Any) -> None:
        self.hint = hint
        self.settings = settings


S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class Button(Generic[S]):
    """A press takes the state to the next; `when` hides the button in other states."""

    label: str
    press: Callable[[S], S]
    when: Callable[[S], bool] | None = None


class Change(Protocol[S]):
    """Takes a function from state to state through undo and the error display, as any input.

    Changes in a row from one `source` undo as one. Returns the error shown, or "".
    """

    def __call__(self, to_next: Callable[[S], S], source: Hashable = None) -> str: ...


@dataclass(frozen=True)
class Extra(Generic[S]):
    """An ordinary widget under the picture, or in its place in the states where it `covers`.

    `build` makes it when the demo is first seen. Its `show(state, view)` runs after every frame.
    """

    build: Callable[[Change[S]], Any]
    covers: Callable[[S], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class Demo(Generic[S]):
    """A demo's description. Call it, with any settings as keywords, to get its widget.

    `presets` are changes to the slide's state. `work` runs after every input and yields a state
    for each small piece of long work still to do; it yields nothing when none is.
    """

    name: str
    title: str
    slides: str
    state: S
    view: Callable[[S], View]
    steps: Sequence[Step]
    presets: Mapping[str, Mapping[str, Any]]
    gestures: Mapping[str, Callable[[S, Gesture], S]] = field(default_factory=dict)
    buttons: Sequence[Button[S]] = ()
    work: Callable[[S], Iterator[S]] | None = None
    extras: Sequence[Extra[S]] = ()

    def __call__(self, **settings: Any) -> "DemoWidget":
        from widgets.demo.widget import DemoWidget

        for name, kind in field_kinds(self.state).items():
            if isinstance(kind, Function) and settings.get(name) is not None:
                settings = kind.opening | settings
        return DemoWidget(self, self.changed(self.state, settings))

    def __repr__(self) -> str:
        return f"<demo {self.name}: {self.title}, {self.citation}>"

    @property
    def first_slide(self) -> int:
        return int(re.split(r"\D", self.slides)[0])

    @property
    def citation(self) -> str:
        return f"slide {self.slides}" if self.slides.isdigit() else f"slides {self.slides}"

    def changed(self, state: S, settings: Mapping[str, Any]) -> S:
        """Apply settings. A new `step` comes first, so the others win over what it sets."""
        rest = dict(settings)
        return self.at_step(state, rest.pop("step", state.step)).but(**rest)

    def at_preset(self, state: S, settings: Mapping[str, Any]) -> S:
        """The slide's state with these settings, and with any function of the reader's."""
        kinds = field_kinds(state)
        own = {n: getattr(state, n) for n, kind in kinds.items() if isinstance(kind, Function)}
        return self.changed(replace(self.state, **own), settings)

    def at_step(self, state: S, step: int) -> S:
        """Move to a step, in either direction. Settings that no step in between makes are kept."""
        if step not in range(len(self.steps)):
            raise ValueError(f"step must be from 0 to {len(self.steps) - 1}, got {step!r}")
        step = int(step)
        early, late = sorted([state.step, step])
        crossed = {name for each in self.steps[early + 1 : late + 1] for name in each.settings}
        holding = dict(vars(self.state))
        for each in self.steps[: step + 1]:
            holding |= each.settings
        values = {n: holding[n](state) if callable(holding[n]) else holding[n] for n in crossed}
        return state.but(step=step, **values)
