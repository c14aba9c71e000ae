"""Permutation importance: how much a model depends on each column."""

from collections.abc import Callable, Sequence

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._build.common.table import Table
from prospex._build.common.tied_rows import with_all_changed
from prospex._build.predict.group_testing import MOST_ALONE, TESTS, by_group_testing
from prospex._build.predict.noise import effect_beyond_noise
from prospex._build.predict.proxy_model import ProxyModel
from prospex._build.predict.targets import ModelRun

_ROWS_PER_COLUMN = 1_000  # measures a share of 5% to within a seventh of itself
_LEAST_ROWS_PER_COLUMN = 100  # with fewer calls to spare, the proxy model ranks columns better
_CELLS_IN_ALL = 8_000_000  # keeps the time bounded, as it grows with the square of the columns
_JUST_UNDER = 0.99  # so that `top_features` never keeps a formula's column without its sources
# Each call to a model has a fixed cost, so several columns go in one.
_ROWS_PER_CALL, _CELLS_PER_CALL = 30_000, 10_000_000


def importance(
    run: ModelRun,
    table: Table,
    proxies: Callable[[], list[ProxyModel]],
    budget: int,
    rng: np.random.Generator,
) -> tuple[Floats, bool]:
    """The share of rows whose outcome changes when a column is shuffled, with all that follows it.

    It has a line for each of the model's targets; for scores it is the mean total variation of
    their soft labels. A proxy model answers where the model cannot be called, or not often enough,
    and the second result says whether it did.
    """
    box, labels = run.box, run.labels
    sent = table.reaching(box.inputs) if box.inputs else {column.name for column in table.columns}
    worked_out = [link.tie.columns for link in table.links if link.is_worked_out]
    shuffled = sent - {columns[0] for columns in worked_out}
    used = [place for place, column in enumerate(table.columns) if column.name in shuffled]
    result = np.zeros((1 + bool(run.labeller.risk), len(table.columns)))
    if not used:
        return result, False
    is_wide = len(used) > MOST_ALONE
    tests, least = (TESTS, 1) if is_wide else (len(used), 2)
    wanted = _CELLS_IN_ALL // (tests * len(used))
    wanted = int(np.clip(wanted, least * _LEAST_ROWS_PER_COLUMN, _ROWS_PER_COLUMN))
    ask_model = budget // tests >= _LEAST_ROWS_PER_COLUMN
    count = min(wanted, budget // (tests + run.is_random)) if ask_model else wanted // 2
    # Importance sampling: rare outcomes are drawn more often and then weighed down.
    boost = np.bincount(labels.states)[labels.states] ** -0.5
    chances = boost if table.weights is None else boost * table.weights
    rows = rng.choice(len(table), count, p=chances / chances.sum())
    weights = 1 / boost[rows] / (1 / boost[rows]).sum()
    proxy_models = [] if ask_model else proxies()
    guides = proxies() if ask_model and run.is_random else []

    def answers(source_rows: Ints) -> list[Floats]:
        if proxy_models:
            return [proxy.predict(table.values(source_rows), fold=0) for proxy in proxy_models]
        return [own.distribution() for own in run.targets(run.label(table, source_rows))]

    before = [own.distribution() for own in run.targets(labels.take(rows))]
    before = before if ask_model and not guides else answers(table.real_rows(rows))
    donors = rng.integers(len(table), size=count)
    if table.weights is not None:
        donors = rng.choice(len(table), count, p=table.weights / table.weights.sum())

    def effects(groups: Sequence[Sequence[int]], rough: bool) -> Floats:
        some = slice(count // 2 if rough else count)
        real, shares = table.real_rows(rows[some]), weights[some] / weights[some].sum()
        found, step = np.zeros((len(result), len(groups))), max(per_call // len(real), 1)
        for first in range(0, len(groups), step):
            batch = slice(first, first + step)
            source_rows = np.concatenate(
                [with_all_changed(table, real, group, donors[some]) for group in groups[batch]]
            )
            for target, (old, new) in enumerate(zip(before, answers(source_rows), strict=True)):
                after = new.reshape(-1, len(real), new.shape[1])
                known = after.any(axis=2)  # a row that the model failed on has no answer
                changes = (after - old[some]) * (known / (known @ shares).clip(1e-9)[:, None])[
                    ..., None
                ]
                found[target, batch] = abs(changes).sum(axis=2) / 2 @ shares
                if guides:
                    start, end = (
                        guides[target].predict(table.values(own), fold=0)
                        for own in (real, source_rows)
                    )
                    expected = end.reshape(changes.shape) - start
                    found[target, batch] = effect_beyond_noise(changes, expected, shares)
        return found

    per_call = min(_ROWS_PER_CALL, _CELLS_PER_CALL // len(table.columns))
    alone = [[column] for column in used]
    result[:, used] = by_group_testing(used, effects, rng) if is_wide else effects(alone, False)
    if ask_model and box.is_spent:
        return importance(run, table, proxies, 0, rng)
    # A formula's column cannot move alone. If the model reads it, every source has an effect.
    for first, *sources in (table.places(names) for names in worked_out if names[0] in sent):
        result[:, first] = _JUST_UNDER * result[:, sources].min(axis=1)
    return result.clip(0, 1), not ask_model
