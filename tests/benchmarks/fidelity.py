"""How faithful the surrogate is to the model."""

import time

import numpy as np
import pandas as pd

import prospex
from tests.benchmarks import peers
from tests.benchmarks.tasks import (
    CLICKS,
    SEVEN,
    UNSEEN,
    questions,
    skill,
    skills,
    task,
)


def explainer_of(name, recorded=False, truth=False, **settings):
    found = task(name)
    model = found.model
    if recorded:
        model = model.predict(found.seen)
        model = model if found.bins else pd.Categorical(model, found.model.classes_)
    actual = found.truth if truth else None
    return prospex.explain(model, found.seen, actual, outcome_bins=found.bins, **settings)


def our_skills(name, explainer):
    states = explainer.states(task(name).test)
    return skills(name, states, lambda clicks: explainer.query(clicks).arrays.outcome)


def mean(by_clicks):
    return np.mean(list(by_clicks.values()))


def board_gaps(name, explainer):
    """After each click that matches 100 rows, each bar chart's distance from the counted rows."""
    found = task(name)
    states, labels = explainer.states(found.seen), found.labels(found.seen)
    codes = {c: pd.Index(explainer.features[c].states).get_indexer(states[c]) for c in states}
    gaps = []
    for clicked in states:
        for state in np.flatnonzero(np.bincount(codes[clicked]) >= 100):
            arrays, rows = explainer.answer({clicked: (state,)}).arrays, codes[clicked] == state
            pairs = [(arrays.bars[explainer.slices[c]], codes[c]) for c in states if c != clicked]
            for said, column in [(arrays.outcome, labels), *pairs]:
                counted = np.bincount(column[rows], minlength=len(said)) / rows.sum()
                gaps.append(abs(said - counted).sum() / 2)
    return gaps


def skill_table(names):
    table = {}
    for name in names:
        explainer = explainer_of(name)
        ours = our_skills(name, explainer)
        table[name] = {
            **{f"pyAgrum {r}": mean(peers.peer_skills(name, r)) for r in peers.RECIPES},
            "pgmpy BIC": mean(peers.pgmpy_skills(name)),
            "Prospex": mean(ours),
            "Prospex, all clicked": ours["all"],
            "Prospex, recorded only": mean(our_skills(name, explainer_of(name, recorded=True))),
            "FeatureBoard gap, 99th percentile": np.quantile(board_gaps(name, explainer), 0.99),
        }
    table = pd.DataFrame(table)
    return table.assign(mean=table.mean(axis=1))


def fidelity():
    """Skill on the seven tables."""
    return skill_table(SEVEN)


def unseen():
    """Skill on tables that no setting was tuned on."""
    return skill_table(UNSEEN)


def truth():
    """Skill at the true outcome on held-out rows, against smoothed counting."""
    table = {}
    for name in SEVEN:
        found, explainer = task(name), explainer_of(name, truth=True)
        seen, test = explainer.states(found.seen), explainer.states(found.test)
        flags, actual = (
            np.eye(found.outcomes)[found.states(found.truth)],
            found.states(found.test_truth),
        )
        base, same = flags.mean(axis=0), test.to_numpy()[:, None, :] == seen.to_numpy()
        scores = {
            "Prospex": [],
            "Counting, prior worth 10 rows": [],
            "Counting, prior worth 2 rows": [],
        }
        for clicks in CLICKS[:4]:
            asked = [[c for c in columns if c in test] for columns in questions(name)[clicks]]
            said = [explainer.query(test.iloc[i][c]).arrays.truth for i, c in enumerate(asked)]
            groups = [
                same[i][:, test.columns.get_indexer(c)].all(axis=1) for i, c in enumerate(asked)
            ]
            counts = np.array(groups) @ flags
            scores["Prospex"].append(skill(said, actual, base))
            for worth in (10, 2):
                smoothed = (counts + worth * base) / (counts.sum(axis=1, keepdims=True) + worth)
                scores[f"Counting, prior worth {worth} rows"].append(skill(smoothed, actual, base))
        table[name] = {method: np.mean(values) for method, values in scores.items()}
    return pd.DataFrame(table)


def _star(name):
    """A stand-in for an expert: the four features that the model leans on most point at it."""
    leaders = explainer_of(name, effort="quick").importance.nlargest(4).index
    return [(feature, prospex.OUTCOME) for feature in leaders]


def smaller():
    """What each way to keep a network small costs on the seven tables, and saves on the first."""
    ways = {
        "default": lambda name: {},
        "edges, as the whole graph": lambda name: {"edges": _star(name), "learner": "expert"},
        "edges, with the rest learnt": lambda name: {"edges": _star(name)},
        "max_parents=1": lambda name: {"max_parents": 1},
        "top_features=5": lambda name: {"top_features": 5},
        "features, every other column": lambda name: {"features": list(task(name).seen)[::2]},
        'effort="quick"': lambda name: {"effort": "quick"},
        'effort="thorough"': lambda name: {"effort": "thorough"},
    }
    table = {}
    for way, settings_for in ways.items():
        results = []
        for name in SEVEN:
            settings, start = settings_for(name), time.perf_counter()
            explainer = explainer_of(name, **settings)
            built = time.perf_counter() - start
            clicks = [{feature: (0,)} for feature in explainer.features] * 10
            explainer.network.marginals({})
            start = time.perf_counter()
            for selection in clicks:
                _ = explainer.answer(selection).arrays.bits
            click = (time.perf_counter() - start) / len(clicks)
            results.append((mean(our_skills(name, explainer)), built, 1000 * click))
        table[way] = np.mean(results, axis=0)[0], *results[0][1:]
    return pd.DataFrame(table, ["skill", "build, s", "click, ms"]).T
