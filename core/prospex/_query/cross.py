"""A group's cross table of prediction and truth: counted where it can be, else estimated.

Its lines are the score's bands where there is a threshold, and otherwise the model's labels.
"""

from typing import NamedTuple

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import SCORES, Flags, Floats, Ints
from prospex._query.bands import rescaled
from prospex._query.calibration import true_rates
from prospex._query.predictor import Predictor
from prospex._query.rates import both, slope
from prospex._totals.kept_rows import KeptRows
from prospex._totals.published import MOST_CLICKS, PublishedTotals
from prospex._totals.sums import CLASSES, predicted
from prospex._variables.evidence import Selection

_RAKING_ROUNDS = 12  # for the cells off the diagonal, whose margins are then met to about a point
_TAKEN_IN = 0.1  # of a part: twice what the audit lets it take in, as that share is an estimate
_TINY = 1e-12


class Parts(NamedTuple):
    """The truth's totals for some parts of one group, as shares of it."""

    lines: Flags
    """By line and part."""
    shares: Floats
    """By part and true class."""


class Confusion(NamedTuple):
    """A group's shares by predicted and true class."""

    shares: Floats
    counted: bool


def counted_parts(model: Predictor, clicks: Selection) -> Parts | None:
    """The finest that covers a group: every line, the score's strata, or the model's own labels."""
    assert model.truth is not None
    counts, bands, classes = model.truth.counts, model.bands, len(model.truth.overall.shares)
    size = len(bands.means) if bands else classes
    if isinstance(counts, KeptRows) and model.row_labels:
        table = counts.cross(
            counts.members(clicks), bands.of_rows if bands else model.row_labels.states, size
        )
        return Parts(np.eye(size, dtype=bool), table / table.sum()) if table.any() else None
    if not isinstance(counts, PublishedTotals) or (whole := counts.of(clicks)) is None:
        return None
    partitions: list[tuple[int, Ints]] = [(model.number, np.arange(classes))]
    if bands and (strata := model.strata) is not None:
        partitions = [(SCORES + model.number, strata), (model.number, bands.labels_from(bands.own))]
    width, found = model.truth.estimator.index.width, []
    for number, part_of in partitions:
        parts = range(part_of.max() + 1)
        totals = {part: counts.of(clicks, predicted(width, number, part)) for part in parts}
        if known := {part: sums[CLASSES] for part, sums in totals.items() if sums is not None}:
            shares = np.array(list(known.values()))
            lines = part_of[:, None] == list(known)
            found.append(Parts(lines, shares / max(whole[CLASSES].sum(), shares.sum())))
            if lines.any(axis=1).all():
                return found[-1]
    return next(iter(found), None)


def cross_tables(
    model: Predictor, said: Floats, true: Floats, clicks: int, parts: Parts | None = None
) -> Floats:
    """By group, line and true class, from each group's shares of the lines and of the truth."""
    level = min(clicks, MOST_CLICKS)
    if model.bands and model.calibration:
        if parts is None:
            return _by_score(model, said, true[:, model.bands.risk.positive, None], level)
        return _by_score_with_parts(model, said, true, level, parts)
    if parts is None:
        return _by_label(model, said, true, level)
    free = ~parts.lines.any(axis=1)  # these lines share what is left
    rest, left = _scaled_to(parts, said) * free, (true - parts.shares.sum(axis=0)).clip(0)
    tables = _by_label(model, rest / max(rest.sum(), _TINY), left / max(left.sum(), _TINY), level)
    return np.where(np.reshape(free, (-1, 1)), rest.sum() * tables, parts.lines @ parts.shares)


def _scaled_to(parts: Parts, said: Floats) -> Floats:
    """One group's lines, scaled to the sizes of its parts."""
    free, mass = ~parts.lines.any(axis=1), parts.shares.sum(axis=1)
    said = said + _TINY**2 * (~free | ~said[:, free].any())
    rest = free * max(1 - mass.sum(), 0) / max(said[0] @ free, _TINY**3)
    lines: Floats = said * (parts.lines @ (mass / (said[0] @ parts.lines)) + rest)
    return lines


def _by_score_with_parts(
    model: Predictor, said: Floats, true: Floats, level: int, parts: Parts
) -> Floats:
    """For one group. Each part, and what they leave, keeps its own number of true cases."""
    assert model.bands is not None
    assert model.truth is not None
    if isinstance(model.truth.counts, KeptRows):  # every band is counted
        return parts.shares[None]
    cut, positive, free = model.bands.cut, model.bands.risk.positive, ~parts.lines.any(axis=1)
    if free.any() and said[0] @ free < _TAKEN_IN * parts.shares[0].sum():
        # The first part was published last, so its total takes in the few people of any part that
        # was refused. What it leaves says nothing of them, and the curve has to.
        few = _by_score(model, said, true[:, positive, None], level)[0, free].sum(axis=0)
        first = (true[0] - few - parts.shares[1:].sum(axis=0)).clip(0)
        parts = parts._replace(shares=np.vstack([first, parts.shares[1:]]))
    lines, flagged = _scaled_to(parts, said), parts.lines[cut:].any(axis=0)
    is_counted = not (free[cut:].any() or parts.lines[:cut, flagged].any())
    if not is_counted and model.truth.overall.rows == model.labels.overall.rows:
        # So that the share flagged is the one that is shown beside the table.
        lines = rescaled(lines + _TINY * said + _TINY**2, cut, said[:, cut:].sum(axis=1))
    segments, happened = np.column_stack([free, parts.lines]), parts.shares[:, positive]
    happened = np.append(true[0, positive] - happened.sum(), happened)
    rates = (happened / (lines @ segments).clip(_TINY)).clip(0, 1)
    return _by_score(model, lines, rates, level, segments)


def _by_score(
    model: Predictor, said: Floats, rates: Floats, level: int, segments: Flags | None = None
) -> Floats:
    """Everyone's calibration curve, shifted to each group's true rate in each segment of bands."""
    bands, curve = model.bands, model.calibration
    assert bands is not None
    assert curve is not None
    marks = np.zeros(said.shape[1], np.int64) if segments is None else segments.argmax(axis=1)
    log_odds = curve.slopes[level] * np.array(curve.log_odds)[bands.parents]
    tables: Floats = said[..., None] * bands.risk.by_class(true_rates(said, log_odds, marks, rates))
    return tables


def _by_label(model: Predictor, said: Floats, true: Floats, level: int) -> Floats:
    """The diagonal from each class's odds ratio, and the rest raked from everyone's table."""
    ratios = np.array([own.log_odds_ratios[level] for own in model.associations])
    pattern, tables = np.ones((len(ratios),) * 2), np.empty((len(said), len(ratios), len(ratios)))
    if len(ratios) > 2 and (everyone := counted_parts(model, {})):
        counted = everyone.lines.any(axis=1)
        pattern[counted] = everyone.lines[counted] @ everyone.shares + 1e-4
    _rake(
        np.array(said, float, order="C"), np.array(true, float, order="C"), ratios, pattern, tables
    )
    return tables


@kernel
def _rake(said: Floats, true: Floats, ratios: Floats, pattern: Floats, tables: Floats) -> None:
    classes, diagonal = len(ratios), np.empty(len(ratios))
    for group in range(len(tables)):
        table = tables[group]
        for line in range(classes):
            diagonal[line] = both(said[group, line], true[group, line], ratios[line])
            for column in range(classes):
                left = max(said[group, line] - diagonal[line], 0.0) * (line != column)
                table[line, column] = pattern[line, column] * left
        for _ in range(_RAKING_ROUNDS if classes > 2 else 1):
            for column in range(classes):
                total, wanted = _TINY, max(true[group, column] - diagonal[column], 0.0) + _TINY
                for line in range(classes):
                    total += table[line, column]
                for line in range(classes):
                    table[line, column] *= wanted / total
            for line in range(classes):
                total, wanted = 0.0, max(said[group, line] - diagonal[line], 0.0)
                for column in range(classes):
                    total += table[line, column]
                for column in range(classes):
                    table[line, column] *= wanted / max(total, _TINY**3)
        for line in range(classes):
            table[line, line] = diagonal[line]


def odds_information(model: Predictor) -> float:
    """The inverse variance of everyone's log odds ratio, for a model with bands and a truth."""
    if "odds_information" not in model.memo:
        assert model.bands is not None
        assert model.truth is not None
        bands, everyone = model.bands, model.truth.overall
        (table,) = bands.by_label(
            cross_tables(model, bands.overall[None], everyone.shares[None], 0)
        )
        cells = table[0].sum(), table[:, 0].sum(), table[0, 0]
        model.memo["odds_information"] = float(everyone.size * slope(*cells))
    return model.memo["odds_information"]
