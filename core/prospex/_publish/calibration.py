"""Publishes the truth by strata of a model's score, and fits the calibration curve to that."""

import numpy as np
from scipy.special import ndtri

from prospex._base.types import SCORES, Floats, Ints
from prospex._publish.source import Source
from prospex._query.bands import BandData
from prospex._query.calibration import MOST_STRATA, Calibration, expit, logit, true_rates
from prospex._totals import budget
from prospex._totals.census import Census, Group
from prospex._totals.publisher import Publisher
from prospex._totals.sums import Tally, predicted, summarise
from prospex._variables.labels import Labels
from prospex._variables.ranges import significant
from prospex._variables.risk import Risk

_LEAST_PEOPLE = 20  # in a stratum; in fewer, chance alone moves a rate by a fifth
_GAUSS_NEWTON_STEPS = 20  # of a problem with a dozen unknowns
# Prior standard deviations in log odds: of the level, the slope, and a stratum's own bend.
_PRIORS = 10.0, 1.5, 0.3
_SURPRISING_Z = 3.5  # which about one of a thousand groups reaches by chance
_LEAST_SLOPE_VARIANCE = 0.002  # a slope is never known to better than a twentieth


def choose_strata(
    risk: Risk, bands: Ints, census: Census, truth: Labels, min_group: int
) -> list[int]:
    """Each stratum's first band, but the lowest's. They hold about equal doubt about the truth."""
    size, rows = len(risk.thresholds) + 1, np.flatnonzero(truth.states >= 0)
    people = census.one_row_each(rows, np.random.default_rng(0))
    counts = np.bincount(bands[people], minlength=size)
    rarer = np.bincount(truth.states[people], minlength=2).min()
    wanted = int(np.clip(np.sqrt(rarer) / 2, 3, MOST_STRATA))
    middles = np.convolve([0, *risk.thresholds, 1], [0.5, 0.5], "valid")
    doubt = counts * (np.sqrt(middles * (1 - middles)) if risk.is_probability else 1)
    cuts = (doubt.cumsum() / doubt.sum()).searchsorted(np.arange(1, wanted) / wanted) + 1
    own = risk.thresholds.index(risk.threshold) + 1
    before, kept = np.append(0, counts.cumsum()), [0, size]
    for cut in [own, *cuts.tolist()]:
        # However few the model flags, their truth is what its precision is.
        least = 0 if cut == own else max(_LEAST_PEOPLE, len(people) / wanted / 10)
        apart = min(abs(before[cut] - before[other]) for other in kept)
        if apart >= max(min_group, least) and len(kept) <= MOST_STRATA:
            kept.append(cut)
    return sorted(kept[2:])


def publish_calibration(
    source: Source,
    model: int,
    bands: BandData,
    strata: list[int],
    truth: Publisher,
    crossings: list[Group],
    rows: Ints,
    probes: list[list[Group]],
) -> Calibration:
    """Publishes the truth by score: overall, for protected groups, and where it is a surprise."""
    risk, number, tally = source.risk(model), SCORES + model, truth.tally.take(rows)
    assert risk.positive is not None
    truth.offer(_by_stratum(truth, number, strata, ()))
    measured = tally, source.bands[model][rows], risk.positive
    curve = _with_slopes(_fit_curve(risk, bands, strata, truth, number), *measured, probes)
    singles: list[Group] = [
        g for g in truth.totals if len(g) == 1 and g[0] < source.census.index.width
    ]
    groups = [
        *_surprising_slopes(curve, *measured, singles),
        *(g for g in crossings if g in singles),
    ]
    parts = [part for group in groups for part in _by_stratum(truth, number, strata, group)]
    truth.offer(
        parts,
        budget.exception_totals(truth.tally.people, len(source.census)) // len(source.models) // 2,
    )
    return curve


def _by_stratum(truth: Publisher, number: int, strata: list[int], group: Group) -> list[Group]:
    """A group's parts for the scores of target `number`, with the lowest scores last."""
    width = truth.tally.census.index.width
    return [(*group, predicted(width, number, s)) for s in reversed(range(len(strata) + 1))]


def _fit_curve(
    risk: Risk, held: BandData, strata: list[int], truth: Publisher, number: int
) -> Calibration:
    """A logistic curve that may bend a little at each stratum, fitted to everyone's totals."""
    shares = summarise(held.totals.sums[0], None).shares + 1e-12
    if risk.is_probability:
        position = logit(held.means.clip(1e-4, 1 - 1e-4))
    else:
        position = ndtri((shares.cumsum() - shares / 2).clip(1e-4, 1 - 1e-4))
    parts = _by_stratum(truth, number, strata, ())[::-1]
    known = [stratum for stratum, part in enumerate(parts) if part in truth.totals]
    member = np.searchsorted(strata, np.arange(len(shares)), "right") == np.array(known)[:, None]
    totals = [truth.totals[parts[stratum]] for stratum in known]
    if not known:
        member, totals = np.ones((1, len(shares)), bool), [truth.totals[()]]
    seen, mix = summarise(np.array(totals), None), member * shares
    mix /= mix.sum(axis=1, keepdims=True)
    bends = [np.interp(position, mix @ position, one) for one in np.eye(len(mix))]
    design = np.column_stack([np.ones(len(shares)), position, *bends])
    precision = np.array([*_PRIORS[:2], *_PRIORS[2:] * len(mix)]) ** -2.0
    prior = np.eye(len(precision))[1]
    coefficients, rates = prior.copy(), seen.shares[:, risk.positive]
    for _ in range(_GAUSS_NEWTON_STEPS):
        chances = expit(design @ coefficients)
        fitted, jacobian = mix @ chances, mix * chances * (1 - chances) @ design
        weights = seen.size / (fitted * (1 - fitted)).clip(1e-9)
        gradient = jacobian.T @ (weights * (rates - fitted)) - precision * (coefficients - prior)
        step = np.linalg.solve(jacobian.T * weights @ jacobian + np.diag(precision), gradient)
        coefficients += step / max(abs(step).max(), 1)
    return Calibration(
        strata=strata, log_odds=(design @ coefficients).clip(-30, 30).round(2).tolist()
    )


def _with_slopes(
    curve: Calibration, tally: Tally, bands: Ints, positive: int, probes: list[list[Group]]
) -> Calibration:
    """The common slope within groups of 1, 2 and 3 clicks, and how groups vary around it."""
    slopes, excess, scale = [1.0], 0.0, 1e-300
    for groups in probes:
        tables, common = _tables(curve, tally, bands, groups), slopes[-1]
        for _ in range(2):  # Fisher scoring, with a weak pull toward everyone's slope
            score, information = _slope_scores(curve, tables, positive, common)
            common = float(
                np.clip(common + (score.sum() + 1 - common) / (information.sum() + 1), 0, 3)
            )
        score, information = _slope_scores(curve, tables, positive, common)
        excess, scale = excess + (score**2 - information).sum(), scale + (information**2).sum()
        slopes.append(round(common, 2))
    variance = significant(np.clip(excess / scale, 0, 1) + _LEAST_SLOPE_VARIANCE, 2)
    return Calibration.model_validate(dict(curve) | {"slopes": slopes, "variance": variance})


def _surprising_slopes(
    curve: Calibration, tally: Tally, bands: Ints, positive: int, groups: list[Group]
) -> list[Group]:
    """Those of some one-click groups in which the score tells much less or more than usual."""
    if not groups:
        return []
    tables = _tables(curve, tally, bands, groups)
    score, information = _slope_scores(curve, tables, positive, curve.slopes[1])
    z2 = score**2 / (information + 1)
    return [groups[i] for i in np.argsort(-z2, kind="stable") if z2[i] > _SURPRISING_Z**2]


def _tables(curve: Calibration, tally: Tally, bands: Ints, groups: list[Group]) -> Floats:
    """By group, band and true class, in effective rows."""
    tables = [tally.cross(tally.members(group), bands, len(curve.log_odds)) for group in groups]
    scaled: Floats = np.array(tables) * tally.overall.size / tally.overall.rows
    return scaled


def _slope_scores(
    curve: Calibration, tables: Floats, positive: int, slope: float
) -> tuple[Floats, Floats]:
    """Each group's score and information for the slope, with its own level fitted."""
    mass, happened, log_odds = tables.sum(axis=2), tables[..., positive], np.array(curve.log_odds)
    wanted = happened.sum(axis=1, keepdims=True) / mass.sum(axis=1, keepdims=True).clip(1e-300)
    rates = true_rates(mass, slope * log_odds, np.zeros(len(log_odds), np.int64), wanted)
    weights = mass * rates * (1 - rates)
    centred = log_odds - (weights @ log_odds / weights.sum(axis=1).clip(1e-300))[:, None]
    return ((happened - mass * rates) * centred).sum(axis=1), (weights * centred**2).sum(axis=1)
