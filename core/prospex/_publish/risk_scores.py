"""How good a model's scores are, whatever the threshold."""

import numpy as np

from prospex._base.sampling import some_of
from prospex._base.types import Floats, Ints
from prospex._query.description import Score
from prospex._totals.census import Census, run_starts
from prospex._totals.sums import Z90
from prospex._variables.labels import Labels, SoftLabels
from prospex._variables.ranges import significant

_BINS = 10  # of equal weight, for the calibration error
_MOST_ROWS = 500_000  # of a long table, which give an AUC to about 0.002


def risk_scores(census: Census, scores: SoftLabels, truth: Labels, min_group: int) -> list[Score]:
    """AUC, and for probabilities Brier's score and the calibration error.

    Of several classes, AUC and the calibration error are means over each against the rest.
    """
    rows = np.flatnonzero(truth.states >= 0)
    rows = rows[some_of(len(rows), _MOST_ROWS)]
    weights = np.ones(len(rows)) if census.weights is None else census.weights[rows]
    weights = weights / weights.sum()
    starts = np.arange(len(rows)) if census.persons is None else run_starts(census.persons[rows])
    risk, scores, truth = scores.outcome, scores.take(rows), truth.take(rows)
    states = range(len(risk.states)) if risk.positive is None else [risk.positive]
    pairs = [(scores.chances(state), truth.chances(state)) for state in states]

    def error(influence: Floats) -> float:
        """The linearised standard error, by people."""
        return float(np.sqrt((np.add.reduceat(weights * influence, starts) ** 2).sum()))

    def score(measure: str, value: float, baseline: float, low: float, high: float) -> Score:
        value, baseline, low, high = (significant(v, 3) for v in (value, baseline, low, high))
        return Score(measure=measure, model=value, baseline=baseline, low=low, high=high)

    found = []
    # With fewer on one side, an AUC would tell where those few people rank.
    if ranked := [
        _auc(said, true, weights)
        for said, true in pairs
        if min(census.people(rows[true == side]) for side in (0, 1)) >= max(min_group, 2)
    ]:
        auc = float(np.mean([value for value, _ in ranked]))
        half = Z90 * error(np.mean([own for _, own in ranked], axis=0)) / max(auc * (1 - auc), 1e-6)
        odds = auc / max(1 - auc, 1e-12) * np.exp([-half, half])
        found.append(score("AUC", auc, 0.5, *(odds / (1 + odds))))
    if risk.is_probability:
        losses = sum(((said - true) ** 2 for said, true in pairs), np.zeros(len(rows)))
        brier = float(weights @ losses)
        naive = sum((rate := float(weights @ t)) * (1 - rate) for _, t in pairs)
        half = Z90 * error(losses - brier)
        found.append(score("Brier", brier, naive, max(brier - half, 0), brier + half))
        gap, by_chance = np.mean([_calibration(*pair, weights, starts) for pair in pairs], axis=0)
        gap, by_chance = significant(gap, 2), significant(by_chance, 2)
        found.append(Score(measure="calibration error", model=gap, baseline=by_chance))
    return found


def _auc(said: Floats, true: Floats, weights: Floats) -> tuple[float, Floats]:
    """With ties counted as half, and each row's influence on it (DeLong's placements)."""
    ranks = np.unique(said, return_inverse=True)[1]
    rate = weights @ true
    positives = np.bincount(ranks, weights * true) / rate
    negatives = np.bincount(ranks, weights * (1 - true)) / (1 - rate)
    beats, is_beaten = negatives.cumsum() - negatives / 2, 1 - positives.cumsum() + positives / 2
    auc = float(positives @ beats)
    return auc, np.where(true, (beats[ranks] - auc) / rate, (is_beaten[ranks] - auc) / (1 - rate))


def _calibration(said: Floats, true: Floats, weights: Floats, starts: Ints) -> tuple[float, float]:
    """The mean gap over the bins, and its expected value for a calibrated model."""
    ranks = np.unique(said, return_inverse=True)[1]
    mass = np.bincount(ranks, weights)
    bins = ((mass.cumsum() - mass / 2) * _BINS).astype(int)[ranks]
    gaps = np.bincount(bins, weights * (true - said), _BINS)
    residuals = (
        weights * (true - said)
        - weights * (gaps / np.bincount(bins, weights, _BINS).clip(1e-300))[bins]
    )
    design_effect = (np.add.reduceat(residuals, starts) ** 2).sum() / max(
        residuals @ residuals, 1e-300
    )
    variances = np.bincount(bins, weights**2 * said * (1 - said), _BINS) * max(design_effect, 1)
    return float(abs(gaps).sum()), float(np.sqrt(2 / np.pi * variances).sum())
