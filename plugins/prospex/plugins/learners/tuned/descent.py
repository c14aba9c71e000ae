"""Tuning the tables, compiled.

Features are numbered so that a parent comes before its children. A feature's table is
proportional to exp(by_kind[state, kind] + by_parent[parent's state, state]), which needs far
fewer numbers than a free table. The kind of case is always the last axis, so every inner loop
is a short vector operation.
"""

import numpy as np
from numba import float32, uint64

from prospex.plugin import Array, kernel

# Columns of the shape table, which has a row for each feature.
PARENT, SIZE, PARENT_SIZE, FIRST_STATE, FIRST_CELL = range(5)

# A feature's role in one question. An unclicked one matters only above a clicked one.
_UNUSED, _CLICKED, _BETWEEN = range(3)

_DAMPING = np.float32(0.05)
_TINY = np.float32(1e-18)  # products stay above this, clear of slow subnormal numbers
_FLOOR = np.float32(1e-7)
_WARM_UP_STEPS = 30


@kernel
def fill_tables(shape: Array, by_kind: Array, by_parent: Array, tables: Array) -> None:
    """The probabilities, with one line for each pair of a parent's state and a state."""
    kinds = by_kind.shape[1]
    odds, totals = np.exp(by_kind), np.empty(kinds, np.float32)
    for feature in range(len(shape)):
        size, first = shape[feature, SIZE], shape[feature, FIRST_STATE]
        for given in range(shape[feature, PARENT_SIZE]):
            cell = shape[feature, FIRST_CELL] + given * size
            totals[:] = 0
            for state in range(size):
                factor, line, source = np.exp(by_parent[cell + state]), cell + state, first + state
                for kind in range(kinds):
                    tables[uint64(line), kind] = odds[uint64(source), kind] * factor
                    totals[kind] += odds[uint64(source), kind] * factor
            for kind in range(kinds):
                totals[kind] = float32(1) / totals[kind]
            for line in range(cell, cell + size):
                for kind in range(kinds):
                    tables[uint64(line), kind] = tables[uint64(line), kind] * totals[kind] + _FLOOR


@kernel
def _absorb(target: Array, start: int, factors: Array, source: int, lines: int) -> None:
    """Multiply some lines in, and rescale them together, as only their ratios matter."""
    total = float32(0)
    for line in range(lines):
        to, at = uint64(start + line), uint64(source + line)
        for kind in range(target.shape[1]):
            target[to, kind] *= factors[at, kind]
            total += target[to, kind]
    scale = float32(1) / total
    for line in range(lines):
        to = uint64(start + line)
        for kind in range(target.shape[1]):
            target[to, kind] = target[to, kind] * scale + _TINY


@kernel
def _likelihood(
    shape: Array, tables: Array, row: Array, role: Array, below: Array, sent: Array, belief: Array
) -> None:
    """Multiply `belief` by each kind's likelihood of the clicked features, leaves first."""
    kinds = tables.shape[1]
    for feature in range(len(shape) - 1, -1, -1):
        if role[feature] == _UNUSED:
            continue
        parent, size = shape[feature, PARENT], shape[feature, SIZE]
        first, cell = shape[feature, FIRST_STATE], shape[feature, FIRST_CELL]
        known = parent < 0 or role[parent] == _CLICKED
        low = row[parent] if known and parent >= 0 else 0
        if known and role[feature] == _CLICKED:
            _absorb(belief, 0, tables, cell + low * size + row[feature], 1)
            continue
        for given in range(low, low + 1 if known else shape[feature, PARENT_SIZE]):
            out = uint64(cell + given)
            if role[feature] == _CLICKED:
                line = uint64(cell + given * size + row[feature])
                for kind in range(kinds):
                    sent[out, kind] = tables[line, kind]
                continue
            for kind in range(kinds):
                sent[out, kind] = 0
            for state in range(size):
                line, own = uint64(cell + given * size + state), uint64(first + state)
                for kind in range(kinds):
                    sent[out, kind] += tables[line, kind] * below[own, kind]
        if known:
            _absorb(belief, 0, sent, cell + low, 1)
            continue
        start, lines = shape[parent, FIRST_STATE], shape[parent, SIZE]
        if role[parent] == _UNUSED:
            role[parent] = _BETWEEN
            below[start : start + lines] = 1
        _absorb(below, start, sent, cell, lines)


@kernel
def _credit(
    shape: Array,
    tables: Array,
    row: Array,
    role: Array,
    below: Array,
    sent: Array,
    share: Array,
    pull: Array,
) -> None:
    """Add each cell's part in the likelihood to `pull`, weighted by the last line of `share`."""
    kinds, whole = tables.shape[1], len(share) - 1
    for feature in range(len(shape)):
        if role[feature] == _UNUSED:
            continue
        parent, size = shape[feature, PARENT], shape[feature, SIZE]
        first, cell = shape[feature, FIRST_STATE], shape[feature, FIRST_CELL]
        known = parent < 0 or role[parent] == _CLICKED
        low = row[parent] if known and parent >= 0 else 0
        if role[feature] == _BETWEEN:
            share[first : first + size] = 0
        for given in range(low, low + 1 if known else shape[feature, PARENT_SIZE]):
            source, out = (
                uint64(whole if known else shape[parent, FIRST_STATE] + given),
                uint64(cell + given),
            )
            if role[feature] == _CLICKED:
                line = uint64(cell + given * size + row[feature])
                for kind in range(kinds):
                    pull[line, kind] += share[source, kind]
                continue
            for kind in range(kinds):
                sent[out, kind] = share[source, kind] / sent[out, kind]
            for state in range(size):
                line, own = uint64(cell + given * size + state), uint64(first + state)
                for kind in range(kinds):
                    part = tables[line, kind] * below[own, kind] * sent[out, kind]
                    pull[line, kind] += part
                    share[own, kind] += part


@kernel
def batch_pull(
    shape: Array,
    tables: Array,
    prior: Array,
    outcomes: Array,
    codes: Array,
    labels: Array,
    rows: Array,
    clicked: Array,
    realism: float,
    pull: Array,
    pull_prior: Array,
    pull_outcomes: Array,
) -> None:
    """The gradient, on log probabilities, of how well some partly hidden rows are answered.

    The aim is the log probability of the outcome given the clicks, plus `realism` times that of
    the clicks themselves, per click.
    """
    kinds, states = tables.shape[1], shape[-1, FIRST_STATE] + shape[-1, SIZE]
    below, share = np.empty((states, kinds), np.float32), np.empty((states + 1, kinds), np.float32)
    sent, belief = np.empty_like(tables), np.empty((1, kinds), np.float32)
    role = np.empty(len(shape), np.int8)
    pull[:], pull_prior[:], pull_outcomes[:] = 0, 0, 0
    for case in range(len(rows)):
        row, clicks = codes[rows[case]], 0
        for feature in range(len(shape)):
            role[feature] = clicked[case, feature]
            clicks += role[feature]
        for kind in range(kinds):
            belief[0, kind] = prior[0, kind]
        _likelihood(shape, tables, row, role, below, sent, belief)
        for kind in range(kinds):
            share[states, kind] = belief[0, kind] * float32(realism / max(clicks, 1) - 1)
        for outcome in range(len(outcomes)):
            if labels[rows[case], outcome] > 0:
                said = float32(0)
                for kind in range(kinds):
                    said += belief[0, kind] * outcomes[outcome, kind]
                weight = labels[rows[case], outcome] / said
                for kind in range(kinds):
                    part = belief[0, kind] * outcomes[outcome, kind] * weight
                    share[states, kind] += part
                    pull_outcomes[outcome, kind] += part
        for kind in range(kinds):
            pull_prior[0, kind] += share[states, kind]
        _credit(shape, tables, row, role, below, sent, share, pull)


@kernel
def onto_logits(shape: Array, tables: Array, pull: Array, by_kind: Array, by_parent: Array) -> None:
    """Carry a gradient on log probabilities back to the two sets of logits."""
    kinds = tables.shape[1]
    totals = np.empty(kinds, np.float32)
    by_kind[:] = 0
    for feature in range(len(shape)):
        size, first = shape[feature, SIZE], shape[feature, FIRST_STATE]
        for given in range(shape[feature, PARENT_SIZE]):
            cell = shape[feature, FIRST_CELL] + given * size
            totals[:] = 0
            for line in range(cell, cell + size):
                for kind in range(kinds):
                    totals[kind] += pull[uint64(line), kind]
            for state in range(size):
                line, own, total = uint64(cell + state), uint64(first + state), float32(0)
                for kind in range(kinds):
                    part = pull[line, kind] - tables[line, kind] * totals[kind]
                    by_kind[own, kind] += part
                    total += part
                by_parent[line] = total


@kernel
def _adam_step(
    logits: Array, gradient: Array, drift: Array, spread: Array, rate: float, step: int
) -> None:
    """One step uphill. Damping slows the cells that few rows touch."""
    size, ready = float32(rate / (1 - 0.9**step)), float32(1 / (1 - 0.99**step))
    for place in range(len(logits)):
        pull = gradient[place] + float32(1e-12)
        drift[place] += float32(0.1) * (pull - drift[place])
        spread[place] += float32(0.01) * (pull * pull - spread[place])
        moved = logits[place] + size * drift[place] / (np.sqrt(spread[place] * ready) + _DAMPING)
        logits[place] = min(max(moved, float32(-20)), float32(20))


@kernel
def softmax(logits: Array) -> Array:
    """Probabilities down each column."""
    odds = np.empty(logits.shape, np.float32)
    for column in range(logits.shape[1]):
        top, total = logits[:, column].max(), float32(0)
        for line in range(len(logits)):
            odds[line, column] = np.exp(logits[line, column] - top)
            total += odds[line, column]
        for line in range(len(logits)):
            odds[line, column] = odds[line, column] / total + float32(1e-8)
    return odds


@kernel
def _through_softmax(pull: Array, shares: Array) -> None:
    for column in range(pull.shape[1]):
        total = pull[:, column].sum()
        for line in range(len(pull)):
            pull[line, column] -= shares[line, column] * total


@kernel
def climb(
    shape: Array,
    flat: Array,
    logits: tuple[Array, Array, Array, Array],
    pulls: tuple[Array, Array, Array, Array],
    codes: Array,
    labels: Array,
    rows: Array,
    clicked: Array,
    realism: float,
    rate: float,
    first: int,
    last: int,
) -> None:
    """Some of the steps, one for each line of `rows`, without Python's lock.

    `flat` holds the logits, their gradient and Adam's two moments. The tuples view the first two.
    """
    by_kind, by_parent, prior, outcomes = logits
    kind_pull, parent_pull, prior_pull, outcome_pull = pulls
    tables = np.empty((len(by_parent), prior.size), np.float32)
    pull = np.empty_like(tables)
    for step in range(first, last):
        fill_tables(shape, by_kind, by_parent, tables)
        kinds, said = softmax(prior.reshape(-1, 1)), softmax(outcomes)
        batch, hidden = rows[step], clicked[step % len(clicked)]
        batch_pull(
            shape,
            tables,
            kinds.reshape(1, -1),
            said,
            codes,
            labels,
            batch,
            hidden,
            realism,
            pull,
            prior_pull,
            outcome_pull,
        )
        onto_logits(shape, tables, pull, kind_pull, parent_pull)
        _through_softmax(prior_pull.reshape(-1, 1), kinds)
        _through_softmax(outcome_pull, said)
        size = rate * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / len(rows))
        _adam_step(flat[0], flat[1], flat[2], flat[3], size, step + 1)
