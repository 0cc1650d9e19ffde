"""From the table to the optimiser, and from its suggestions to new rows."""

from typing import Any

from core import Choice, Exhausted, Optimizer
from core.optimizer.ask_tell import MOST_PENDING
from widgets.experiment.history import Run, runs, survey_for
from widgets.experiment.numerals import spell
from widgets.experiment.plan import Input, Plan
from widgets.experiment.table import Row, Table, fold


def build_optimizer(table: Table, plan: Plan, seed: int = 0) -> Optimizer:
    """Told every result and pending run. Its points are keyed by the inputs' names."""
    history = runs(table, plan)
    pending = [run.x for run in history if run.y is None]
    if len(pending) >= MOST_PENDING:
        raise ValueError(
            f"{len(pending):,} rows have no {plan.goal}, and fewer than {MOST_PENDING:,} runs "
            "can be pending. Remove those that are not under way."
        )
    # Sorted, so that moving a column does not change a suggestion.
    inputs = sorted(plan.inputs, key=lambda item: fold(item.name))
    retired = {item.name: gone for item in inputs if (gone := _retired(item, history))}
    optimizer = Optimizer(
        {item.name: item.for_optimizer() for item in inputs}
        | {i.name: Choice([*i.levels, *retired[i.name]]) for i in inputs if i.name in retired},
        minimize=plan.minimize,
        sums={tuple(sorted(group.names, key=fold)): group.total for group in plan.sums},
        allowed=(lambda x: all(x[n] not in retired[n] for n in retired)) if retired else None,
        seed=seed,
    )
    for run in history:
        if run.y is not None:
            optimizer.tell(run.x, run.y)
    for point in pending:
        optimizer.start(point)
    return optimizer


def suggest(
    table: Table, plan: Plan, count: int = 1, seed: int = 0, optimizer: Optimizer | None = None
) -> tuple[Row, ...]:
    """Rows for `table.with_rows`; fewer than `count` if the levels run out.

    Pass `build_optimizer`'s result to reuse its fit. The suggestions stay pending in it.
    """
    try:
        points = (optimizer or build_optimizer(table, plan, seed)).ask(count)
    except Exhausted as error:
        raise ValueError(
            f"There is nothing left to suggest: {error}. Give an input more levels or a finer range."
        ) from None
    columns, inputs = survey_for(table, plan).columns, {item.name: item for item in plan.inputs}

    def cell(name: str, point: dict[str, Any]) -> str:
        if name not in point or isinstance(point[name], str):
            return point.get(name, "")
        # Beside 45%, a spreadsheet would take a bare 45 for 4,500%.
        percent = "%" * any(cell.endswith("%") for cell in columns[name].filled[:1])
        return spell(_settable(point[name], inputs[name]), plan.decimal) + percent

    return tuple(tuple(cell(name, point) for name in table.names) for point in points)


def _retired(item: Input, history: list[Run]) -> list[str]:
    """Categories that earlier runs used, and that may no longer be suggested."""
    if item.kind != "categories":
        return []
    return sorted({run.x[item.name] for run in history} - set(item.levels))


def _settable(number: float, item: Input) -> float:
    """Only a log range has no step, and four digits of it are plenty."""
    if item.step or item.levels:
        return number
    return min(max(float(f"{number:.4g}"), item.low), item.high)
