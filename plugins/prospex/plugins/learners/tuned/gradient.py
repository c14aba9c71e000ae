"""The latent class model's tables and the gradient of its objective, compiled.

Features are numbered so that a parent comes before its children. With class z and parent state u,

    P(x | z, u) is proportional to exp(class_logits[x, z] + parent_logits[u, x]),

which needs far fewer parameters than a free table. The class is always the last axis, so every
inner loop is a short vector operation. Indices are unsigned to skip numba's test for negatives.
"""

import numpy as np
from numba import float32, int64, uint64

from prospex.plugin import Array, kernel

# Columns of the `forest` array, which has a row for each feature.
PARENT, SIZE, PARENT_SIZE, FIRST_STATE, FIRST_CELL = range(5)

# A feature's role in one query. An unobserved one matters only if a descendant is observed.
_BARREN, _OBSERVED, _SUMMED_OUT = range(3)

_TINY = np.float32(1e-18)  # a product of two stays clear of float32's slow subnormals, below 1e-38
_TABLE_FLOOR = np.float32(1e-7)  # about float32's precision; no state is ever impossible


@kernel
def fill_tables(forest: Array, class_logits: Array, parent_logits: Array, tables: Array) -> None:
    """Set tables[line, z] = P(x | z, u), with one line for each pair (u, x) of each feature."""
    classes = class_logits.shape[1]
    odds, totals = np.empty(class_logits.shape, np.float32), np.empty(classes, np.float32)
    for state in range(len(odds)):
        for z in range(classes):
            odds[state, z] = np.exp(class_logits[state, z])
    for feature in range(len(forest)):
        size, first = forest[feature, SIZE], forest[feature, FIRST_STATE]
        for parent_state in range(forest[feature, PARENT_SIZE]):
            cell = forest[feature, FIRST_CELL] + parent_state * size
            totals[:] = 0
            for state in range(size):
                line, source = cell + state, first + state
                factor = np.exp(parent_logits[line])
                for z in range(classes):
                    tables[uint64(line), z] = odds[uint64(source), z] * factor
                    totals[z] += odds[uint64(source), z] * factor
            for z in range(classes):
                totals[z] = float32(1) / totals[z]
            for line in range(cell, cell + size):
                for z in range(classes):
                    tables[uint64(line), z] = tables[uint64(line), z] * totals[z] + _TABLE_FLOOR


@kernel
def _absorb(target: Array, start: int, factors: Array, source: int, lines: int) -> None:
    """Multiply some lines in, and rescale them together, as only their ratios matter."""
    total = float32(0)
    for line in range(lines):
        to, at = uint64(start + line), uint64(source + line)
        for z in range(target.shape[1]):
            target[to, z] *= factors[at, z]
            total += target[to, z]
    scale = float32(1) / total
    for line in range(lines):
        to = uint64(start + line)
        for z in range(target.shape[1]):
            target[to, z] = target[to, z] * scale + _TINY


@kernel
def _collect(
    forest: Array,
    tables: Array,
    row: Array,
    role: Array,
    likelihoods: Array,
    messages: Array,
    posterior: Array,
) -> None:
    """Sum-product, leaves first: multiply `posterior` by P(observed | z), up to a constant.

    likelihoods[x, z] is P(observed descendants | x, z), and a feature's message to its parent is
    messages[u, z] = sum over x of P(x | z, u) * likelihoods[x, z].
    """
    # numba would compile `_absorb` a second time for literal numbers.
    classes, first_line, one_line = tables.shape[1], int64(0), int64(1)
    for feature in range(len(forest) - 1, -1, -1):
        if role[feature] == _BARREN:
            continue
        parent, size = forest[feature, PARENT], forest[feature, SIZE]
        first, cell = forest[feature, FIRST_STATE], forest[feature, FIRST_CELL]
        known = parent < 0 or role[parent] == _OBSERVED
        low = row[parent] if known and parent >= 0 else 0
        if known and role[feature] == _OBSERVED:
            _absorb(posterior, first_line, tables, cell + low * size + row[feature], one_line)
            continue
        for parent_state in range(low, low + 1 if known else forest[feature, PARENT_SIZE]):
            out = uint64(cell + parent_state)
            if role[feature] == _OBSERVED:
                line = uint64(cell + parent_state * size + row[feature])
                for z in range(classes):
                    messages[out, z] = tables[line, z]
                continue
            for z in range(classes):
                messages[out, z] = 0
            for state in range(size):
                line, own = uint64(cell + parent_state * size + state), uint64(first + state)
                for z in range(classes):
                    messages[out, z] += tables[line, z] * likelihoods[own, z]
        if known:
            _absorb(posterior, first_line, messages, cell + low, one_line)
            continue
        start, lines = forest[parent, FIRST_STATE], forest[parent, SIZE]
        if role[parent] == _BARREN:
            role[parent] = _SUMMED_OUT
            likelihoods[start : start + lines] = 1
        _absorb(likelihoods, start, messages, cell, lines)


@kernel
def _distribute(
    forest: Array,
    tables: Array,
    row: Array,
    role: Array,
    likelihoods: Array,
    messages: Array,
    responsibilities: Array,
    gradient: Array,
) -> None:
    """Roots first: add r[z] * P(u, x | z, observed) to `gradient`. Overwrites `messages`.

    r is the last line of `responsibilities`. Its other lines become r[z] * P(x | z, observed).
    """
    classes, root = tables.shape[1], len(responsibilities) - 1
    for feature in range(len(forest)):
        if role[feature] == _BARREN:
            continue
        parent, size = forest[feature, PARENT], forest[feature, SIZE]
        first, cell = forest[feature, FIRST_STATE], forest[feature, FIRST_CELL]
        known = parent < 0 or role[parent] == _OBSERVED
        low = row[parent] if known and parent >= 0 else 0
        if role[feature] == _SUMMED_OUT:
            responsibilities[first : first + size] = 0
        for parent_state in range(low, low + 1 if known else forest[feature, PARENT_SIZE]):
            source = uint64(root if known else forest[parent, FIRST_STATE] + parent_state)
            out = uint64(cell + parent_state)
            if role[feature] == _OBSERVED:
                line = uint64(cell + parent_state * size + row[feature])
                for z in range(classes):
                    gradient[line, z] += responsibilities[source, z]
                continue
            for z in range(classes):
                messages[out, z] = responsibilities[source, z] / messages[out, z]
            for state in range(size):
                line, own = uint64(cell + parent_state * size + state), uint64(first + state)
                for z in range(classes):
                    term = tables[line, z] * likelihoods[own, z] * messages[out, z]
                    gradient[line, z] += term
                    responsibilities[own, z] += term


@kernel
def batch_gradient(
    forest: Array,
    tables: Array,
    prior: Array,
    outcomes: Array,
    codes: Array,
    labels: Array,
    rows: Array,
    observed: Array,
    generative_weight: float,
    gradient: Array,
    prior_gradient: Array,
    outcome_gradient: Array,
) -> None:
    """The objective's gradient with respect to the log probabilities, summed over some rows.

    A row with observed features e and outcome distribution q has the objective

        sum over y of q[y] * log P(y | e)  +  generative_weight * log P(e) / |e|.

    The derivative of a log-likelihood by a log probability is that cell's expected count, so
    class z gets sum over y of q[y] * P(z | y, e) + (generative_weight / |e| - 1) * P(z | e).
    """
    classes, states = tables.shape[1], forest[-1, FIRST_STATE] + forest[-1, SIZE]
    likelihoods = np.empty((states, classes), np.float32)
    responsibilities = np.empty((states + 1, classes), np.float32)
    messages, posterior = np.empty(tables.shape, np.float32), np.empty((1, classes), np.float32)
    role = np.empty(len(forest), np.int8)
    gradient[:], prior_gradient[:], outcome_gradient[:] = 0, 0, 0
    for case in range(len(rows)):
        row, n_observed = codes[rows[case]], 0
        for feature in range(len(forest)):
            role[feature] = observed[case, feature]
            n_observed += role[feature]
        for z in range(classes):
            posterior[0, z] = prior[z, 0]
        _collect(forest, tables, row, role, likelihoods, messages, posterior)
        for z in range(classes):
            responsibilities[states, z] = posterior[0, z] * float32(
                generative_weight / max(n_observed, 1) - 1
            )
        for outcome in range(len(outcomes)):
            if labels[rows[case], outcome] > 0:
                predicted = float32(0)
                for z in range(classes):
                    predicted += posterior[0, z] * outcomes[outcome, z]
                weight = labels[rows[case], outcome] / predicted
                for z in range(classes):
                    term = posterior[0, z] * outcomes[outcome, z] * weight
                    responsibilities[states, z] += term
                    outcome_gradient[outcome, z] += term
        for z in range(classes):
            prior_gradient[z, 0] += responsibilities[states, z]
        _distribute(forest, tables, row, role, likelihoods, messages, responsibilities, gradient)


@kernel
def logit_gradient(
    forest: Array, tables: Array, gradient: Array, class_gradient: Array, parent_gradient: Array
) -> None:
    """The chain rule through the softmax, g - P * sum(g), summed onto each set of logits."""
    classes = tables.shape[1]
    totals = np.empty(classes, np.float32)
    class_gradient[:] = 0
    for feature in range(len(forest)):
        size, first = forest[feature, SIZE], forest[feature, FIRST_STATE]
        for parent_state in range(forest[feature, PARENT_SIZE]):
            cell = forest[feature, FIRST_CELL] + parent_state * size
            totals[:] = 0
            for line in range(cell, cell + size):
                for z in range(classes):
                    totals[z] += gradient[uint64(line), z]
            for state in range(size):
                line, own, total = uint64(cell + state), uint64(first + state), float32(0)
                for z in range(classes):
                    term = gradient[line, z] - tables[line, z] * totals[z]
                    class_gradient[own, z] += term
                    total += term
                parent_gradient[line] = total
