"""One case: what raises and lowers its answer, and the smallest changes that would turn it."""

from collections.abc import Collection, Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from prospex._base.types import Floats
from prospex._query.cases import Change, Drawn
from prospex._query.estimate import Estimate
from prospex._response.heads import Said
from prospex._variables.variable import Variable

CASES = 64  # for what is not known of the case, which is usually little
_ORDERS = 1_024  # of the facts, each from a case of everyone's: right to about a point
_STEPS = 50_000  # in all orders together, which bounds the memory for a wide record
_SURE_ENOUGH = 0.95  # the chance of another label; it is high, as the best of many tries is taken
_CATEGORY_STEP = 0.4  # how large a change of category counts, beside a share of the ranks
_PAIRED = 5, 6  # the features that are tried in pairs, and the values of each
_MOST_FOUND = 3


class Counterfactual(NamedTuple):
    """Some changes, and the model's figures after them."""

    changes: dict[str, Change]
    after: Estimate
    size: float


def contributions(case: Drawn, everyone: Drawn, facts: Collection[str]) -> dict[str, Said]:
    """Shapley values: each fact's mean effect as they replace a random case's, in random orders."""
    response, rng = case.response, np.random.default_rng(0)
    known = [name for name in response.inputs if name in facts]
    if not known:
        return {}
    pairs = min(_ORDERS, _STEPS // len(known)) // 2 + 1
    everyone, case, count = everyone.thinned(pairs), case.thinned(pairs), 2 * pairs
    rows, own = np.arange(count) // 2, rng.permutation(pairs).repeat(2)
    steps = np.array(
        [
            response.sums({n: case.cases[n][own]}) - response.sums({n: everyone.cases[n][rows]})
            for n in known
        ]
    )
    orders = rng.permuted(np.tile(np.arange(len(known)), (count, 1)), axis=1)
    orders[1::2] = orders[::2, ::-1]  # each order and its reverse, which halves the noise
    path = np.concatenate(
        [[case.sums[own] - steps.sum(axis=0)], steps[orders.T, np.arange(count)]]
    ).cumsum(axis=0)
    said = case.read(path.reshape(-1, path.shape[-1]))
    moves = [np.diff(field.reshape(len(path), count, -1), axis=0) for field in said]
    return {
        name: Said(*(field[place == orders.T].mean(axis=0) for field in moves))
        for place, name in enumerate(known)
    }


def counterfactuals(
    case: Drawn, own: Estimate, features: Mapping[str, Variable], changeable: Collection[str]
) -> list[Counterfactual]:
    """For each feature its smallest change that turns the label; pairs where few single ones do."""
    response, label = case.response, int(own.shares.argmax())
    names = [
        n
        for n in changeable
        if response.reaches(n) and not any(t.blocks([n]) for t in response.data.ties)
    ]

    def tried(options: list[tuple[dict[str, Change], float]]) -> list[Counterfactual]:
        afters = case.means(case.sums_with(*(case.changed(changes) for changes, _ in options)))
        return [
            Counterfactual(changes, after, size)
            for (changes, size), after in zip(options, afters, strict=True)
        ]

    def smallest(results: list[Counterfactual]) -> list[Counterfactual]:
        turning = [found for found in results if found.after.shares[label] < 1 - _SURE_ENOUGH]
        return sorted(turning, key=lambda found: found.size)[:1]

    singles = [tried(options) for name in names if (options := _options(case, features[name]))]
    found = sorted(
        (best for results in singles for best in smallest(results)), key=lambda f: f.size
    )
    if len(found) < _MOST_FOUND:
        helpful = [
            [r for r in results if _staying(r, label, own) < 0]
            for results in singles
            if not smallest(results)
        ]
        helpful = sorted(
            filter(None, helpful), key=lambda rs: min(_staying(r, label, own) for r in rs)
        )[: _PAIRED[0]]
        spaced = [
            [rs[i] for i in np.unique(np.linspace(0, len(rs) - 1, _PAIRED[1]).astype(int))]
            for rs in helpful
        ]
        pairs = (
            tried([(a.changes | b.changes, a.size + b.size) for a, b in product(*two)])
            for two in combinations(spaced, 2)
        )
        found += sorted(
            (best for results in pairs for best in smallest(results)), key=lambda f: f.size
        )
    return found[:_MOST_FOUND]


def _staying(found: Counterfactual, label: int, own: Estimate) -> float:
    """Below zero as far as a change moves toward another label."""
    before, after = (e.shares if e.risk is None else e.risk for e in (own, found.after))
    return float(
        np.log(
            (after[label] + 1e-300)
            * (1 - before[label] + 1e-12)
            / (before[label] + 1e-300)
            / (1 - after[label] + 1e-12)
        )
    )


def _options(case: Drawn, feature: Variable) -> list[tuple[dict[str, Change], float]]:
    """Round values within the data, or other states; each with the size of that change."""
    axis, now = case.response.axes[feature.name], case.cases[feature.name]
    if np.isnan(now).any():
        return []
    if axis.is_fine:
        values: Floats = axis.knots[
            (axis.knots >= axis.values[0]) & (axis.knots <= axis.values[-1])
        ]
        values = values[np.append(np.diff(values) > 1e-9 * np.ptp(axis.knots), True)[: len(values)]]
        values = values[(values == 0) | (abs(values) > 1e-300)]
        values = values[np.isin(feature.bin(values), feature.range_states)]
        sizes = abs(axis.ranks(values) - axis.ranks(now).mean())
        options = zip(feature.bin(values).tolist(), values.tolist(), sizes.tolist(), strict=True)
        return [({feature.name: Change(state, value)}, size) for state, value, size in options]
    state = int(case.codes[feature.name][0])
    step = (
        (lambda other: abs(other - state) / len(feature.states))
        if feature.kind == "number"
        else (lambda _: _CATEGORY_STEP)
    )
    others = {*range(len(feature.states))} - {state, feature.other, feature.missing, *feature.rare}
    return [({feature.name: Change(other)}, step(other)) for other in sorted(others)]
