"""Large populations, and how an explainer of a sample from one compares with the whole."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

import prospex

VISITS = 8


@dataclass
class Population:
    rows: pd.DataFrame
    said: np.ndarray
    truth: np.ndarray
    model: object = None
    """Without one, the explainer gets recorded predictions."""
    settings: dict = field(default_factory=dict)
    design: Callable | None = None
    """Draws row numbers and further columns. Without one, rows are drawn evenly and held out."""
    _built: dict = field(default_factory=dict, init=False, repr=False)

    def explained(self, size, seed, **settings):
        """An explainer of a sample, and the rows to judge it by. Each is built once."""
        if (key := repr((size, seed, settings))) not in self._built:
            self._built[key] = self._explained(size, seed, settings)
        return self._built[key]

    def _explained(self, size, seed, settings):
        rng, others = np.random.default_rng(seed), np.ones(len(self.rows), bool)
        if self.design:
            chosen, extra = self.design(rng, size)
        else:
            chosen, extra = rng.permutation(len(self.rows))[:size], {}
            others[chosen] = False
        sample = self.rows.iloc[chosen].reset_index(drop=True).assign(**extra)
        model = self.said[chosen] if self.model is None else self.model
        settings = self.settings | settings
        return prospex.explain(model, sample, self.truth[chosen], seed=seed, **settings), others


def fixed_bins(rows):
    """Each number's quartiles, so that groups do not depend on the discretizer."""
    numbers = [name for name in rows.select_dtypes("number") if rows[name].nunique() > 6]
    edges = {name: rows[name].quantile([0.25, 0.5, 0.75]).round(3).unique() for name in numbers}
    inner = {name: [float(e) for e in edges[name] if e > rows[name].min()] for name in numbers}
    return {name: {"bins": bins} for name, bins in inner.items() if bins}


def _features(rng, count):
    traits = rng.normal(size=(count, 2))
    noisy = 0.6 * traits[:, np.arange(9) % 2] + 0.8 * rng.normal(size=(count, 9))
    rows = pd.DataFrame(noisy[:, :5].round(2), columns=[f"x{n}" for n in range(5)])
    for number in range(4):
        edges = np.linspace(-1.5, 1.5, number + 3)[1:-1]
        rows[f"q{number}"] = np.array(list("abcde"))[np.digitize(noisy[:, 5 + number], edges)]
    return rows


def _score(rows):
    """Main effects, interactions, and a ripple that no range of a number shows."""
    crossed = (rows.q0 == "a") * rows.x2 + 1.2 * ((rows.q1 == "c") & (rows.x3 > 0))
    return (0.6 * rows.x0 - 0.4 * rows.x1 + 0.6 * crossed + 1.5 * np.sin(40 * rows.x4)).to_numpy()


def _labels(flags):
    return np.where(flags, "yes", "no")


def _classifier(rows):
    return _labels(_score(rows) > 0.7)


def _regressor(rows):
    return 100 * np.exp(0.4 * _score(rows))


@cache
def made_up(kind, count=300_000):
    """One of: labels, recorded, rare, costs, persons, weights."""
    rng = np.random.default_rng(0)
    rows, hidden = _features(rng, count), rng.normal(size=count)
    if kind == "persons":  # all but x0 is the same at each of a person's visits
        own = np.arange(count) // VISITS
        rows, hidden = rows.iloc[own].reset_index(drop=True).assign(x0=rows.x0), hidden[own]
    score, settings = _score(rows), {"columns": fixed_bins(rows)}
    risk = 0.8 * score + 0.5 * (rows.q2 == "b").to_numpy() + 1.5 * hidden
    truth = _labels(rng.random(count) < expit(risk - (5.5 if kind == "rare" else 1.2)))
    if kind == "labels":
        return Population(rows, _classifier(rows), truth, _classifier, settings)
    if kind == "costs":
        costs = _regressor(rows) * rng.lognormal(-0.5, 1.2, count) * (rng.random(count) < 0.8)
        settings["outcome_bins"] = [50, 100, 200]
        return Population(rows, _regressor(rows), costs, _regressor, settings)
    said = _labels(score + hidden > (3.5 if kind == "rare" else 0.8))

    def by_person(rng, size):
        people = rng.choice(count // VISITS, size // VISITS, replace=False)
        chosen = (VISITS * people[:, None] + np.arange(VISITS)).ravel()
        return chosen, {"who": [f"P{number}" for number in chosen // VISITS]}

    def unevenly(rng, size):
        chance = np.where(hidden > 0.5, 5.0, 1.0)
        chosen = rng.choice(count, size, p=chance / chance.sum())
        return chosen, {"stands_for": 100 / chance[chosen]}

    design, keys = {
        "persons": (by_person, {"person": "who"}),
        "weights": (unevenly, {"weights": "stands_for"}),
    }.get(kind, (None, {}))
    return Population(rows, said, truth, None, settings | keys, design)


def _groups(states, count, fewest, seed):
    """Groups of one to three clicks, each made from a random row, with their members."""
    rng = np.random.default_rng(seed)
    codes = {name: pd.factorize(states[name])[0].astype(np.int8) for name in states}
    for number, row in enumerate(rng.integers(len(states), size=count)):
        clicked = rng.choice(sorted(states), number % 3 + 1, replace=False).tolist()
        members = np.flatnonzero(
            np.logical_and.reduce([codes[c] == codes[c][row] for c in clicked])
        )
        if len(members) >= fewest:
            yield {name: states[name].iat[row] for name in clicked}, members


def _state_numbers(values, ex, bins):
    if bins:
        return np.digitize(values, bins)
    return ex.query().outcome.index.get_indexer(values.astype(str))


def _rates(said, truth):
    """Each rate as the flags that it is the mean of."""
    return {
        "flagged": said,
        "recall": said[truth],
        "precision": truth[said],
        "false_positive_rate": said[~truth],
    }


def _shares(figure, shares, interval, codes):
    actual = np.bincount(codes, minlength=len(shares)) / len(codes)
    ends = np.full((len(shares), 2), np.nan) if interval is None else interval.to_numpy()
    return [(figure, *values) for values in zip(actual, shares, *ends.T, strict=True)]


def compared(population, size, seed, groups=300, fewest=100, **settings):
    """A row for each figure of each group: the population's value, the answer and its interval."""
    ex, others = population.explained(size, seed, **settings)
    bins, overall = population.settings.get("outcome_bins"), ex.query()
    said, truth = population.said[others], population.truth[others]
    said_codes, true_codes = (_state_numbers(values, ex, bins) for values in (said, truth))
    has_rates = hasattr(overall, "rates") and not bins
    if has_rates:
        focus = (overall.outcome - overall.rates.at["flagged", "value"]).abs().argmin()
    records = []
    for clicks, members in _groups(ex.states(population.rows[others]), groups, fewest, seed):
        answer = ex.query(clicks)
        true_interval = getattr(answer, "truth_interval", None)
        figures = _shares("model", answer.outcome, answer.interval, said_codes[members])
        figures += _shares("truth", answer.truth, true_interval, true_codes[members])
        if bins:
            ends = getattr(answer, "expected_truth_interval", (np.nan, np.nan))
            figures += [
                ("model's mean", said[members].mean(), answer.expected, *answer.expected_interval),
                ("true mean", truth[members].mean(), answer.expected_truth, *ends),
            ]
        if has_rates:
            flags = _rates(said_codes[members] == focus, true_codes[members] == focus)
            figures += [
                (name, flags[name].mean(), *values)
                for name, *values in answer.rates[["value", "low", "high"]].itertuples()
                if len(flags[name]) >= fewest
            ]
        records += [(len(clicks), *figure) for figure in figures]
    return _judged(records)


def _judged(records):
    table = pd.DataFrame(records, columns=["clicks", "figure", "actual", "value", "low", "high"])
    covered = table.actual.between(table.low - 1e-9, table.high + 1e-9)
    return table.assign(covered=covered.astype(float).where(table.low.notna()))


def _chance(rows):
    return expit(1.2 * _score(rows) - 2)


def _with_chances(rows):
    return pd.DataFrame({"no": 1 - _chance(rows), "yes": _chance(rows)})


@cache
def at_risk(kind):
    """Probabilities beside a truth. One of: risk, rare risk, weighted risk, repeated risk.

    The truth also turns on a feature that the model ignores. Only "risk" can call its model.
    """
    design = made_up({"weighted risk": "weights", "repeated risk": "persons"}.get(kind, "labels"))
    rows, rng = design.rows, np.random.default_rng(1)
    said = expit(1.2 * _score(rows) - 5) if kind == "rare risk" else _chance(rows)
    odds = said / (1 - said) * np.where(rows.q2 == "b", 1.4, 0.85)
    truth = _labels(rng.random(len(rows)) < odds / (1 + odds))
    return Population(
        rows, said, truth, _with_chances if kind == "risk" else None, design.settings, design.design
    )


def compared_risks(population, size, seed, groups=150, fewest=400, **settings):
    """As `compared`, for the risk and for each rate at thresholds that flag 10, 25 and 50%."""
    ex, others = population.explained(size, seed, **settings)
    flagged = ex.about.outcome.states[ex.flagged]
    said, truth = population.said[others], population.truth[others] == flagged
    moved = [ex.at_threshold(ex.threshold_for(share)) for share in (0.1, 0.25, 0.5)]
    records = []
    for clicks, members in _groups(ex.states(population.rows[others]), groups, fewest, seed):
        answer, own, true = ex.query(clicks), said[members], truth[members]
        figures = [("risk", own.mean(), answer.risk[flagged], *answer.risk_interval.loc[flagged])]
        for at in moved:
            flags = _rates(own >= at.threshold, true)
            figures += [
                (name, flags[name].mean(), *values)
                for name, *values in at.query(clicks).rates[["value", "low", "high"]].itertuples()
                if len(flags[name]) >= fewest
            ]
        records += [(len(clicks), *figure) for figure in figures]
    return _judged(records)


def compared_what_ifs(population, size, seed, groups=45, judges=10_000, **settings):
    """As `compared`, for two changes to each of the three most important features."""
    ex, others = population.explained(size, seed, **settings)
    rows = population.rows[others].iloc[:judges].reset_index(drop=True)
    states, bins, rng = (
        ex.states(rows),
        population.settings.get("outcome_bins"),
        np.random.default_rng(seed),
    )
    predict, forced = getattr(population.model, "predict", population.model), {}
    for name in ex.importance.nlargest(3).index:
        for state in states[name].sample(2, random_state=seed):
            holds = (states[name] == state).to_numpy()
            donors = np.where(holds, rows.index, rng.choice(np.flatnonzero(holds), len(rows)))
            said = predict(rows.assign(**{name: rows[name].take(donors).set_axis(rows.index)}))
            forced[name, state] = said, _state_numbers(said, ex, bins)
    records = []
    for clicks, members in [({}, rows.index), *_groups(states, groups, 500, seed)]:
        for (name, state), (said, codes) in forced.items():
            shares = ex.what_if(clicks, {name: state})
            ends = pd.DataFrame(shares.attrs["interval"]).T
            figures = _shares("what-if", shares, ends, codes[members])
            if bins:
                mean, ends = shares.attrs["expected"], shares.attrs["expected_interval"]
                figures.append(("what-if mean", said[members].mean(), mean, *ends))
            records += [(len(clicks), *figure) for figure in figures]
    return _judged(records)


def compared_effects(ex, level, rows, seed=0, groups=30, fewest=40):
    """What-ifs on the five most important untied features, against the real `level`."""
    rng, states, records = np.random.default_rng(seed), ex.states(rows), []
    before, flagged = level(rows), ex.flagged
    asked = [({}, np.arange(len(rows))), *_groups(states, groups, fewest, seed)]
    answers = [ex.query(clicks) for clicks, _ in asked]
    ties = ex._predictor.response.data.ties
    alone = ex.importance.drop(list({name for tie in ties for name in tie.columns}))
    for name in alone.nlargest(5).index:
        effects = {}
        for state in states[name].value_counts().loc[lambda counts: counts >= 10].index:
            holds = (states[name] == state).to_numpy()
            donors = np.where(
                holds, np.arange(len(rows)), rng.choice(np.flatnonzero(holds), (4, len(rows)))
            )
            changed = (
                rows.assign(**{name: rows[name].take(own).set_axis(rows.index)}) for own in donors
            )
            effects[state] = np.mean([level(own) for own in changed], axis=0) - before
        for answer, (clicks, members) in zip(answers, asked, strict=True):
            tried = ex.changes(answer, name)
            for state in effects.keys() & tried.changed.keys():
                said = tried.changed[state].risk[flagged] - tried.unchanged.risk[flagged]
                records.append(
                    (
                        len(clicks),
                        effects[state][members].mean(),
                        said,
                        tried.is_clear(state, flagged),
                    )
                )
    return pd.DataFrame(records, columns=["clicks", "actual", "value", "arrow"])


def compared_typed(population, size, seed, **settings):
    """As `compared`, for a typed number: in the middle of each range, and at both its edges."""
    ex, others = population.explained(size, seed, **settings)
    rows, truth, bins = (
        population.rows[others],
        population.truth[others],
        population.settings.get("outcome_bins"),
    )
    said, records = population.said[others], []
    flagged = None if bins else ex.about.outcome.states[ex.flagged]
    if ex.overall.risk is not None:
        predict = getattr(population.model, "predict_proba", population.model)
        risks = np.asarray(predict(rows))[:, ex.flagged]
    ranged = [name for name in ex.importance.nlargest(5).index if ex.features[name].span]
    for name in ranged:
        states, values = ex.states(rows)[name], rows[name].to_numpy()
        ranks = rows[name].rank(pct=True).to_numpy()
        for value in rows[name].groupby(states).quantile([0.04, 0.5, 0.96], "nearest").dropna():
            at = (values == value).argmax()
            near = (abs(ranks - ranks[at]) < 0.008) & (states == states.iat[at]).to_numpy()
            if near.sum() < 200:
                continue
            answer = ex.query({name: value})
            if bins:
                figures = [
                    ("model's mean", said[near].mean(), answer.expected, *answer.expected_interval),
                    (
                        "true mean",
                        truth[near].mean(),
                        answer.expected_truth,
                        *answer.expected_truth_interval,
                    ),
                ]
            else:
                labels = (
                    said[near] == flagged if answer.risk is None else risks[near] >= ex.threshold
                )
                figures = [
                    (
                        "model",
                        labels.mean(),
                        answer.outcome[flagged],
                        *answer.interval.loc[flagged],
                    ),
                    (
                        "truth",
                        (truth[near] == flagged).mean(),
                        answer.truth[flagged],
                        *answer.truth_interval.loc[flagged],
                    ),
                ]
            if answer.risk is not None:
                figures.append(
                    (
                        "risk",
                        risks[near].mean(),
                        answer.risk[flagged],
                        *answer.risk_interval.loc[flagged],
                    )
                )
            records += [(1, *figure) for figure in figures]
    return _judged(records)


def planted(kind, seed, **settings):
    """Whether intervals hold the real rates of 8 groups of 25: each a "category" or a "pair".

    The rest of the 3,000 rows have a rate of 20%, and the groups one of 55 to 85%.
    """
    rng = np.random.default_rng(seed)
    rows, place = _features(rng, 3000).iloc[:, 3:], np.arange(3000)
    if kind == "pair":
        rows["ward"], rows["shift"] = [f"w{n}" for n in place % 12], [f"s{n}" for n in place // 300]
        groups = [{"ward": f"w{n}", "shift": f"s{n}"} for n in range(8)]
    else:
        rows["ward"] = [f"w{n // 25}" if n < 200 else f"main{n % 2}" for n in place]
        groups = [{"ward": f"w{n}"} for n in range(8)]
    rates, chances = rng.uniform(0.55, 0.85, (8, 2)), np.full((3000, 2), 0.2)
    for clicks, rate in zip(groups, rates, strict=True):
        chances[(rows[list(clicks)] == pd.Series(clicks)).all(axis=1)] = rate
    said, truth = _labels(rng.random((3000, 2)) < chances).T
    ex, records = prospex.explain(said, rows, truth, seed=seed, **settings), []
    for clicks, rate in zip(groups, rates, strict=True):
        answer = ex.query(clicks)
        intervals = {"model": answer.interval, "truth": getattr(answer, "truth_interval", None)}
        for (figure, ends), actual in zip(intervals.items(), rate, strict=True):
            if ends is not None:
                low, high = ends.loc["yes"]
                records.append((len(clicks), figure, float(low <= actual <= high)))
    return pd.DataFrame(records, columns=["clicks", "figure", "covered"])
