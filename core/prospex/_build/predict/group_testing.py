"""Finds the columns that matter in a wide table, by shuffling them in groups first."""

from collections.abc import Callable, Sequence

import numpy as np

from prospex._base.types import Floats

MOST_ALONE = 300  # columns; shuffling each alone takes time with the square of their number
_ROUNDS, _GROUPS = 3, 100  # an idle column seldom shares a group with a strong one three times
_FINALISTS = 200  # as many as a network links, and twice as many as a response model takes
TESTS = _ROUNDS * _GROUPS // 2 + _FINALISTS  # as a group is shuffled in half as many rows

# The effect of shuffling each group of columns, by target. `rough` allows half the rows.
Effects = Callable[[Sequence[Sequence[int]], bool], Floats]


def by_group_testing(columns: list[int], effects: Effects, rng: np.random.Generator) -> Floats:
    """Each column's effect, by target. Only the likeliest are measured alone.

    A column can matter no more than the weakest group that held it. The others each get an even
    part of that group's effect, as squares add up, and never more than the measured ones' median.
    """
    own, size = np.array(columns), len(columns) / _GROUPS
    rounds = []
    for _ in range(_ROUNDS):
        group_of = rng.permutation(len(own)) % _GROUPS
        groups = [own[group_of == group].tolist() for group in range(_GROUPS)]
        rounds.append(effects(groups, True)[:, group_of])
    bounds = np.min(rounds, axis=0)
    finalists = np.argsort(-bounds.sum(axis=0), kind="stable")[:_FINALISTS]
    measured = effects(own[finalists, None].tolist(), False)
    found: Floats = np.minimum(bounds / np.sqrt(size), np.median(measured, axis=1, keepdims=True))
    found[:, finalists] = measured
    return found
