"""What a model leans on, and how the features are tied to each other."""

from typing import NamedTuple

import numpy as np

from prospex._base.types import Floats
from prospex._query.data import ExplainerData
from prospex._query.description import ModelCard
from prospex._query.intervals import chi_squared_bar

# A proxy model gives every column some weight. Under this share of the strongest, that is taken for
# noise. So is every weight, if no held-out skill gets a tenth of the way from a blind guess.
_PROXY_NOISE, _PROXY_SKILL = 0.15, 0.1
_NEAR_COPY = 0.6  # about the tie of two normal features with a correlation of 0.95
_FALSE_TIES = 0.05  # the chance of any tie among independent features
_TINY = 1e-12


class Reliance(NamedTuple):
    """The features that move a model's prediction when they alone are shuffled."""

    strengths: dict[str, float]
    """Each as a share of the strongest, which comes first."""
    is_inferred: bool
    near_copies: list[tuple[str, str]]
    """Pairs that a proxy model cannot tell apart. Only the first of each has a strength."""


def reliance(card: ModelCard, names: list[str], tied: dict[tuple[str, str], float]) -> Reliance:
    """By the scores where there are any, as a rare label hardly ever changes."""
    importance = np.array(card.score_importance or card.importance)
    is_inferred = card.importance_is_inferred or not card.callable
    strengths = importance / max(importance.max(), _TINY)
    if is_inferred:
        skills = [
            skill or 0.0
            for step in card.fidelity.by_clicks
            for skill in (step.skill, step.mean_skill, step.risk_skill)
        ]
        strengths *= (strengths >= _PROXY_NOISE) & (max(skills, default=0.0) >= _PROXY_SKILL)
    order = np.argsort(-strengths, kind="stable").tolist()
    leans, near_copies = {names[i]: float(strengths[i]) for i in order if strengths[i]}, []
    for pair, strength in tied.items():
        if is_inferred and strength >= _NEAR_COPY and leans.keys() >= set(pair):
            stronger, weaker = sorted(pair, key=leans.__getitem__, reverse=True)
            near_copies.append((stronger, weaker))
            del leans[weaker]
    return Reliance(leans, is_inferred, near_copies)


def dependences(data: ExplainerData) -> dict[tuple[str, str], float]:
    """The pairs whose cross table is beyond chance, with the strongest first.

    Over the cases that have both values, strength = (d - c) / (g - c). Here d is the table's total
    variation distance from independence, c is what chance gives, and g is the larger Gini impurity,
    which is the d of a copy. A cell counts by its size, so a rare state adds little.
    """
    tables, index = data.pair_tables, data.index
    if tables is None or len(tables.features) < 2:
        return {}
    names, sizes = [index.names[f] for f in tables.features], index.sizes[tables.features]
    starts, owner = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    known = np.concatenate(
        [np.arange(len(f.states)) != f.missing for f in (index.features[name] for name in names)]
    )

    def by_pair(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, starts, 0), starts, 1)

    joint = tables.observed.astype(float) * np.outer(known, known)
    both_known = by_pair(joint).clip(_TINY)
    joint /= both_known[owner][:, owner]
    margins = np.add.reduceat(joint, starts, 1)  # of each state, beside each other feature
    rows = margins[:, owner]
    independent = rows * rows.T
    people = data.about.people or data.about.rows
    size = both_known * min(people, data.targets[1].overall.size)

    distance = by_pair(abs(joint - independent)) / 2
    deviations = np.sqrt((independent * (1 - rows) * (1 - rows.T)).clip(0))
    chance = by_pair(deviations) / np.sqrt(2 * np.pi * size)
    impurity = 1 - np.add.reduceat(margins**2, starts)
    room = np.maximum(impurity, impurity.T) - chance
    strengths = ((distance - chance) / room.clip(_TINY)).clip(0, 1) * (room > 0)

    # A cell under `min_group` was filled in, so it is tested at its least surprising size.
    hidden = data.about.min_group / (people * both_known[owner][:, owner])
    tested = np.maximum(joint, np.minimum(independent, hidden) * (data.about.min_group > 1))
    deviances = tested * np.log(tested.clip(_TINY) / independent.clip(_TINY)) + independent - tested
    # A G-test with Bonferroni's bound.
    g = 2 * size * by_pair(deviances)
    free = (np.add.reduceat(known, starts, dtype=int) - 1).clip(1)
    freedom, pairs = np.outer(free, free), len(names) * (len(names) - 1) / 2
    strengths *= g > chi_squared_bar(freedom, _FALSE_TIES / pairs)
    tied = sorted(np.argwhere(np.triu(strengths, 1)).tolist(), key=lambda at: -strengths[*at])
    return {(names[a], names[b]): float(strengths[a, b]) for a, b in tied}
