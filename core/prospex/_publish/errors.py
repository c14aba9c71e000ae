"""Measures an estimator against the rows, on groups like those that people ask about."""

import numpy as np

from prospex._base.sampling import some_of
from prospex._base.types import Floats, Ints
from prospex._query.estimator import Estimator
from prospex._query.intervals import (
    EstimatorError,
    error_scale,
    implied_variance,
    inherited_variance,
)
from prospex._totals.census import Census, Group
from prospex._totals.published import MOST_CLICKS
from prospex._totals.publisher import Publisher
from prospex._totals.sums import summarise
from prospex._variables.ranges import significant

_GROUPS = 250  # for each number of clicks; only a few figures are fitted to them
_ROWS = 100_000  # of a long table, which are enough to see an error of half a point
_LEAST_ROWS = 5  # for a group's own variance
_LEAST_GROUPS = 30  # for a mean square
_EVEN_FROM = 200  # rows from which a group is measured well, and gets no more weight
# An estimate was fitted to the rows that it is measured on, and its worst groups were published.
# So it looks better than it is. Both allowances for that are set by the benchmark's coverage.
_OPTIMISM = 1.5  # times the inherited variance
_LEAST_EXCESS = 4e-4  # about a point for a quarter of everyone; it falls from `_LONG` rows on
_LONG = 20_000


def probe_rows(rows: int) -> Ints:
    """The rows to measure on."""
    return some_of(rows, _ROWS)


def probe_groups(census: Census, chances: Floats, rng: np.random.Generator) -> list[list[Group]]:
    """For 1, 2 and 3 clicks: random rows' states, of features drawn by their chances."""
    groups = []
    for clicks in range(1, MOST_CLICKS + 1):
        features = np.sort(
            np.argsort(rng.exponential(size=(_GROUPS, len(chances))) / chances)[:, :clicks]
        )
        rows = rng.integers(len(census), size=(_GROUPS, 1))
        places = census.index.starts[features] + census.columns[features, rows]
        groups.append(list(dict.fromkeys(map(tuple, places.tolist()))))
    return groups


def estimator_error(
    estimator: Estimator, publisher: Publisher, rows: Ints, probes: list[list[Group]]
) -> EstimatorError:
    """The squared error beyond the rows' own sampling variance, by the method of moments."""
    tally, amounts = publisher.tally.take(rows), estimator.amounts
    shares, means, overall = list[float](), list[float](), publisher.tally.overall
    least = _LEAST_EXCESS * min(_LONG / tally.overall.size, 1)
    for groups in probes:
        members = {group: tally.members(group) for group in groups if group not in publisher.totals}
        members = {group: own for group, own in members.items() if len(own) >= _LEAST_ROWS}
        if len(members) < _LEAST_GROUPS:  # more clicks are then taken to be no better than fewer
            floors = [max([least, *before]) for before in (shares, means)]
        else:
            floors = [least, least]
        if not members:
            shares.append(floors[0])
            means.append(floors[1])
            continue
        seen = summarise(np.array([tally.sums(own) for own in members.values()]), amounts)
        said = estimator.estimates(estimator.index.allowed_in(list(members)))
        scale = error_scale(seen.rows / tally.overall.rows)
        click_shares = estimator.margins[np.array(list(members))].tolist()
        optimism = _OPTIMISM * np.array([inherited_variance(s, overall.size) for s in click_shares])
        own, implied = (1 - (p**2).sum(axis=1) for p in (seen.shares, said.shares))
        squared = ((seen.shares - said.shares) ** 2).sum(axis=1) + optimism * implied
        shares.append(_excess(squared, own, implied, seen.size, scale, floors[0]))
        if amounts:
            implied = implied_variance(amounts, said.shares, said.mean)
            squared = (seen.mean - said.mean) ** 2 + optimism * implied
            means.append(_excess(squared, seen.variance, implied, seen.mean_size, scale, floors[1]))
    return EstimatorError.model_validate({"shares": shares} | ({"mean": means} if amounts else {}))


def _excess(
    squared: Floats, own: Floats, implied: Floats, size: Floats, scale: Floats, least: float
) -> float:
    # A tenth of the usual variance keeps groups with nearly none from outweighing the rest.
    weights = np.minimum(size, _EVEN_FROM) / (implied + 0.1 * implied.mean() + 1e-300)
    beyond = float(weights @ (squared - own / np.maximum(size - 1, 1)))
    expected = max(float(weights @ (implied * scale)), 1e-300)
    return significant(min(max(beyond / expected, least), 1.0), 2)
