"""The table as points and results."""

from typing import Any, NamedTuple

from widgets.experiment.plan import Plan
from widgets.experiment.table import Table


class Run(NamedTuple):
    """`y` is None while the run is pending, and NaN if it failed."""

    row: int
    x: dict[str, Any]
    y: float | None


class Problem(NamedTuple):
    """A cell that cannot be read. `message` names its place as a spreadsheet does."""

    row: int
    column: str
    message: str


def problems(table: Table, plan: Plan) -> list[Problem]:
    raise NotImplementedError


def runs(table: Table, plan: Plan) -> list[Run]:
    """Raises a ValueError that lists the first few `problems`, if there are any."""
    raise NotImplementedError
