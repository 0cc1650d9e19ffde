"""From the table to the optimiser, and from its suggestions to new rows."""

from core import Optimizer
from widgets.experiment.plan import Plan
from widgets.experiment.table import Row, Table


def build_optimizer(table: Table, plan: Plan, seed: int = 0) -> Optimizer:
    """Told every result and pending run. Its points are keyed by the inputs' names."""
    raise NotImplementedError


def suggest(
    table: Table, plan: Plan, count: int = 1, seed: int = 0, optimizer: Optimizer | None = None
) -> tuple[Row, ...]:
    """Rows for `table.with_rows`. Pass `build_optimizer`'s result to reuse its fit."""
    raise NotImplementedError
