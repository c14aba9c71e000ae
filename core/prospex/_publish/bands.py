"""Publishes how a model's scores are spread, for everyone and for the larger groups."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from prospex._base.types import Flags, Floats, Ints
from prospex._query.bands import BandData, Bands
from prospex._totals.census import Group
from prospex._totals.published import PublishedTotals
from prospex._totals.publisher import Publisher
from prospex._totals.sketch import LEAST_PEOPLE, sketch
from prospex._totals.sums import CLASSES, FIRST_CLASS, ROWS, predicted, summarise
from prospex._variables.labels import Labels
from prospex._variables.ranges import significant
from prospex._variables.risk import Risk

_TINY = 1e-13


def publish_bands(
    risk: Risk, labels: Labels, bands: Ints, publisher: Publisher, groups: Iterable[Group]
) -> BandData:
    """`publisher` is that of the scores. A group's counts are made of those that it has audited."""
    tally, least, size = publisher.tally, publisher.min_group, len(risk.thresholds) + 1
    census, everyone = tally.census, np.arange(len(bands))
    weights = np.ones(len(bands)) if census.weights is None else census.weights
    by_state = census.by_state(everyone, bands, None, size)
    people = np.bincount(bands[publisher.people], minlength=size).astype(float)

    @cache
    def exact(group: Group) -> Floats:
        if len(group) == 1:
            return by_state[group[0]]  # type: ignore[no-any-return]
        rows = tally.members(group)
        return np.bincount(bands[rows], weights[rows], size).astype(float)

    def total(group: Group, estimate: Floats, spacing: int) -> Floats:
        multiples, own = publisher.combinations[group], publisher.totals[group]
        used = np.flatnonzero(multiples)
        counts = multiples[used] @ np.array([exact(publisher.basis[i]) for i in used])
        # A stand-in can dip below zero in a band, which the cumulative counts smooth over.
        counts = np.diff(np.maximum.accumulate(counts.cumsum().clip(0, counts.sum())), prepend=0)
        shares = counts / counts.sum()
        if least > 1:
            shares = sketch(counts, estimate, headcount(group), people, spacing, first_flagged)
        sums = np.zeros(FIRST_CLASS + size)
        sums[ROWS], sums[CLASSES] = own[ROWS], shares * own[CLASSES].sum()
        return sums

    def headcount(group: Group) -> int:
        if len(group) == 1:
            return int(publisher.state_people[group[0]])
        return census.people(tally.members(group))

    edges = np.array([risk.scale[0], *risk.thresholds, risk.scale[1]])
    first_flagged = risk.thresholds.index(risk.threshold) + 1
    possible = (edges[1:] > risk.knots[0]) & (edges[:-1] <= risk.knots[-1])
    totals: dict[Group, Floats] = {(): total((), possible.astype(float), 0)}
    assert labels.scores is not None
    moments = _moments(risk, labels.scores, bands, weights, people >= least, edges)
    overall = BandData(PublishedTotals.from_groups(census.index, totals), *moments)
    assert risk.threshold is not None
    spread = Bands(risk, overall, risk.threshold, None)
    for group in groups:
        if group in publisher.totals and (least == 1 or headcount(group) >= LEAST_PEOPLE):
            knots = summarise(publisher.totals[group], None).shares
            totals[group] = total(group, spread.estimated(knots[None])[0], least)
    return BandData(PublishedTotals.from_groups(census.index, totals), *moments)


def with_strata_sizes(
    risk: Risk, held: BandData, firsts: list[int], number: int, truth: Publisher
) -> BandData:
    """Spreads that agree with the truth's totals by stratum, where a group has them all.

    `firsts` are the strata's first bands. The share flagged by the model stays as it is.
    """
    if truth.tally.overall.rows < len(truth.tally.census):  # the strata are of other rows
        return held
    index, totals = truth.tally.census.index, {}
    edges = np.array([0, *firsts, len(held.means)])
    own = risk.thresholds.index(risk.threshold) + 1
    for places, sums in zip(held.totals.groups, held.totals.sums.copy(), strict=True):
        group = tuple(places[places >= 0].tolist())
        parts = [(*group, predicted(index.width, number, s)) for s in range(len(firsts) + 1)]
        if all(part in truth.totals for part in parts):
            sizes = np.array([truth.totals[part][CLASSES].sum() for part in parts])
            weight = sums[CLASSES].sum()
            before = np.append(0, (sums[CLASSES] / weight + _TINY).cumsum())
            # The cumulative shares at the strata's edges, and between them as they were.
            known = np.append(0, sizes.cumsum()) / sizes.sum()
            known = np.where(edges < own, known.clip(max=before[own]), known.clip(before[own]))
            points = dict(zip(edges.tolist(), known, strict=True)) | {own: before[own]}
            at = sorted(points)
            after = np.interp(before, before[at], [points[edge] for edge in at])
            sums[CLASSES] = weight * np.diff(after).round(10).clip(0)
        totals[group] = sums
    return replace(held, totals=PublishedTotals.from_groups(index, totals))


def _moments(
    risk: Risk, scores: Floats, bands: Ints, weights: Floats, enough: Flags, edges: Floats
) -> tuple[Floats, Floats]:
    """Each band's mean and reach. One with few people is taken to be evenly filled."""
    edges = edges.clip(risk.knots[0], risk.knots[-1])
    lows, widths = edges[:-1], np.diff(edges)
    mass = np.bincount(bands, weights, len(lows)).clip(1e-300)
    means = np.bincount(bands, weights * scores, len(lows)) / mass
    reaches = np.sqrt(
        3 * np.bincount(bands, weights * (scores - means[bands]) ** 2, len(lows)) / mass
    )
    is_tie = reaches < 1e-6 * widths
    step = np.where(is_tie, 1e-9, 0.05) * widths + 1e-300
    rounded = np.array(
        [significant(mean, 12) for mean in lows + np.round((means - lows) / step) * step]
    )
    reaches = np.where(is_tie, 0, np.ceil(reaches / step) * step)
    return np.where(enough, rounded.clip(*risk.scale), lows + widths / 2), np.where(
        enough, reaches, widths / 2
    )
