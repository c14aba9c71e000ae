"""Cuts each column where the model's answer changes.

A person may click a feature alone or among many. So edges are chosen to keep both what the
feature tells by itself, and what it adds to all the others in an additive fit.
"""

import numpy as np

from prospex.plugin import Array, CuttingJob, Discretizer, Floats, Ints, NumberColumn, hookimpl

_MOST_CELLS = 1_500_000
_ROUNDS = 4
_LEVELS = 40
_EVENNESS = 0.02
_SHARE_ALONE = 0.2
_NEGLIGIBLE = 5e-4


def _fine_codes(job: CuttingJob, rows: slice) -> dict[str, Ints]:
    """Every feature in many small steps, with missing last."""
    candidates = {column.name: column.candidates for column in job.columns}
    codes = {}
    for name, every_value in job.sample.items():
        values = every_value[rows]
        edges = candidates.get(name)
        if edges is None:
            distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
            common = distinct[np.argsort(-counts, kind="stable")[:_LEVELS]]
            edges = np.sort(np.concatenate([common, np.nextafter(common, np.inf)]))
        codes[name] = np.where(
            np.isnan(values), len(edges) + 1, edges.searchsorted(values, "right")
        )
    return codes


def _signals(job: CuttingJob, rows: slice) -> Floats:
    """What is to be predicted, as one line for each yes-or-no question about an outcome."""
    lines = []
    for shares in job.outcomes:
        shares = shares[rows]  # noqa: PLW2901
        if job.ordered or shares.shape[1] == 2:
            questions = shares.cumsum(axis=1)[:, :-1]
            lines.append(questions[:, :: max(1, questions.shape[1] // 4)].T)
        else:
            lines.append(shares[:, np.argsort(-shares.sum(axis=0), kind="stable")[:6]].T)
    signals = np.concatenate(lines).clip(0, 1)
    varying: Floats = signals[signals.std(axis=1) > 1e-9]
    return varying


def _additive_fit(codes: dict[str, Ints], signal: Floats) -> dict[str, tuple[Floats, Floats]]:
    """Logistic backfitting. Gives the weight and weighted effect of each feature's steps."""
    mean = signal.mean()
    logits = np.full(len(signal), np.log(mean / (1 - mean)))
    effects = {name: np.zeros(steps.max() + 1) for name, steps in codes.items()}
    found: dict[str, tuple[Array, Array]] = {}
    for _ in range(_ROUNDS):
        chance = 1 / (1 + np.exp(-logits))
        weights = np.maximum(chance * (1 - chance), 0.02 * mean * (1 - mean))
        residual = signal - chance
        for name, steps in codes.items():
            weight, pull = np.bincount(steps, weights), np.bincount(steps, residual)
            found[name] = weight, pull + weight * effects[name]
            change = 0.7 * pull / (weight + 5.0)
            effects[name] += change
            moved = change[steps]
            logits += moved
            residual -= weights * moved
    return found


def _spans(per_step: Array, steps: int) -> Floats:
    """The sum over every run of steps, indexed by its start and its end."""
    totals = np.concatenate([[0.0], np.pad(per_step, (0, steps))[:steps].cumsum()])
    spans: Floats = np.triu(totals[None, :] - totals[:, None])
    return spans


def _total(gain: Floats) -> float:
    """What keeping every step apart would gain over a single range."""
    return max(float(gain.diagonal(1).sum() - gain[0, -1]), 1e-12)


def _beyond_chance(gain: Floats, independent_share: float) -> Floats:
    """A gain less what noise gives too. Edges fitted to noise would show people false patterns."""
    by_chance = 0.8 * len(gain)
    return gain * max(0.0, 1 - by_chance / (_total(gain) * independent_share))


def _best_edges(column: NumberColumn, gain: Floats, min_rows: int) -> list[float]:
    """The edges whose ranges have the largest total gain, by dynamic programming."""
    ranks = np.concatenate(
        [[0], column.values.searchsorted(column.candidates), [len(column.values)]]
    )
    rows = ranks[None, :] - ranks[:, None]
    shares = np.maximum(rows / len(column.values), 1e-12)
    # A little preference for even ranges settles features that the model hardly uses.
    gain = gain - (_EVENNESS * _total(gain) + 3e-4) * shares * np.log(shares)
    gain[rows < min_rows] = -np.inf
    for place in column.candidates.searchsorted(column.fixed) + 1:
        gain[:place, place + 1 :] = -np.inf
    best, paths = gain[0], [[] for _ in ranks]  # type: ignore[var-annotated]
    for _ in range(column.ranges - 1):
        totals = best[:, None] + gain
        starts, better = totals.argmax(axis=0), totals.max(axis=0) > best
        paths = [[*paths[s], s] if better[end] else paths[end] for end, s in enumerate(starts)]
        best = np.maximum(best, totals.max(axis=0))
    return [float(column.candidates[start - 1]) for start in paths[-1]]


def _cut(job: CuttingJob) -> dict[str, list[float]]:
    if not job.columns:
        return {}
    rows = slice(0, max(_MOST_CELLS // len(job.sample), 10_000))
    codes, signals = _fine_codes(job, rows), _signals(job, rows)
    if not len(signals):
        return {column.name: column.quantile_edges() for column in job.columns}
    means = signals.mean(axis=1)
    doubt = -signals.shape[1] * (means * np.log(means) + (1 - means) * np.log1p(-means)).sum()
    fits = [_additive_fit(codes, signal) for signal in signals]
    edges = {}
    for column in job.columns:
        steps, count = codes[column.name], len(column.candidates) + 1
        sizes = _spans(np.bincount(steps).astype(float), count)
        gain, real_share = np.zeros_like(sizes), min(len(column.values) / len(steps), 1.0)
        for signal, fit, mean in zip(signals, fits, means, strict=True):
            yes = _spans(np.bincount(steps, signal), count)
            chance = ((yes + mean) / (sizes + 1)).clip(1e-12, 1 - 1e-12)
            alone = yes * np.log(chance) + (sizes - yes) * np.log1p(-chance)
            weight, effect = (_spans(part, count) for part in fit[column.name])
            gain += _SHARE_ALONE * _beyond_chance(alone, real_share)
            gain += (1 - _SHARE_ALONE) * _beyond_chance(effect**2 / (2 * weight + 1e-9), 1.0)
        if _total(gain) / doubt < _NEGLIGIBLE:
            edges[column.name] = column.quantile_edges()
        else:
            edges[column.name] = _best_edges(column, gain / doubt, job.min_rows)
    return edges


@hookimpl
def prospex_discretizers() -> list[Discretizer]:
    """Give the discretizer."""
    return [Discretizer("model-aware", _cut)]
