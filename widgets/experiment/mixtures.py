"""Which inputs have a fixed sum. Logs are rounded, so the sum need only be nearly fixed."""

from collections.abc import Sequence

import numpy as np

from core.checks import Array
from widgets.experiment.columns import Column
from widgets.experiment.plan import Sum

# Of the total. 33 + 33 + 33 is a mixture.
TOLERANCE = 0.011
# A mistyped row should not hide a sum, so only this share of the rows has to meet it.
AGREEING = 0.9
# Up to this many columns, every group is tried. Past it, only groups of neighbours.
EVERY_GROUP = 13
_SAMPLE = 100


def find_sums(columns: Sequence[Column]) -> tuple[Sum, ...]:
    columns = [column for column in columns if len(column.values) > 1 and column.values[0] >= 0]
    if len(columns) < 2:
        return ()
    x = np.array([column.numbers for column in columns], dtype=float).T
    x = np.unique(x[np.isfinite(x).all(axis=1)], axis=0)
    if len(x) < 3:
        return ()
    x = x[np.random.default_rng(0).permutation(len(x))[:_SAMPLE]]
    groups = _groups(len(columns))
    sums = x @ groups.T
    totals, slack = np.median(sums, axis=0), _spread(sums)
    near = np.flatnonzero((slack <= TOLERANCE * totals) & (totals > 0))
    share = (slack[near] / totals[near]).round(9)
    found, used = [], np.zeros(len(columns), dtype=bool)
    for k in near[np.lexsort((groups[near].sum(axis=1), share))]:
        if (used & groups[k]).any() or not _cancel_out(x[:, groups[k]], slack[k]):
            continue
        total = _roundest(totals[k], slack[k])
        if len(x) > 4 or total in (1, 100):  # a few rows can agree by chance
            used |= groups[k]
            found.append(Sum(tuple(columns[i].name for i in np.flatnonzero(groups[k])), total))
    return tuple(found)


def rows_off(columns: Sequence[Column], total: float) -> list[int]:
    """The places of the runs that miss the total by more than rounding."""
    sums = np.array([column.numbers for column in columns], dtype=float).sum(axis=0)
    return np.flatnonzero(abs(sums - total) > TOLERANCE * abs(total)).tolist()


def _groups(count: int) -> Array:
    """A row of booleans for each group of two or more columns."""
    places = np.arange(count)
    if count <= EVERY_GROUP:
        groups = (np.arange(2**count)[:, None] >> places) % 2 == 1
    else:
        first, last = np.triu_indices(count)
        groups = (first[:, None] <= places) & (places <= last[:, None])
    return groups[groups.sum(axis=1) > 1]


def _spread(x: Array) -> Array:
    return np.quantile(abs(x - np.median(x, axis=0)), AGREEING, axis=0, method="higher")


def _cancel_out(parts: Array, slack: float) -> bool:
    """Otherwise a large and steady input would seem to have a fixed sum with any small one."""
    sums = parts.sum(axis=1)
    agree = abs(sums - np.median(sums)) <= slack + 1e-9 * sums.max()
    spans = np.sort(np.ptp(parts[agree], axis=0))
    without_each = (sums[agree, None] - parts[agree]).std(axis=0)
    return bool(spans[-2] > 10 * slack and (without_each > sums[agree].std() * 1.2).all())


def _roundest(total: float, slack: float) -> float:
    """A balance can err to one side, so the sums need not straddle the total."""
    reach = min(4 * slack, TOLERANCE * total) + 1e-9 * total
    rounded = (float(f"{total:.{digits}g}") for digits in range(1, 13))
    return next(r for r in rounded if abs(r - total) <= reach)
