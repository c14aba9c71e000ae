"""Minibatch gradient ascent with Adam, compiled."""

import numpy as np
from numba import float32

from prospex.plugin import Array, kernel
from prospex.plugins.learners.tuned.gradient import batch_gradient, fill_tables, logit_gradient

_BETA_1 = 0.9  # Adam's usual value
_BETA_2 = 0.99  # the usual 0.999 averages over 1,000 steps, which is longer than a quick run
_EPSILON = np.float32(0.05)  # far above the usual 1e-8, to slow the cells that few rows touch
_WARM_UP_STEPS = 30  # the rate rises from zero while the moments rest on few batches
_LOGIT_LIMIT = np.float32(20)  # exp of the sum of two logits stays well within float32
_GRADIENT_OFFSET = np.float32(1e-12)  # keeps an idle cell's moments from decaying to subnormals
_SOFTMAX_FLOOR = np.float32(1e-8)  # no class or outcome is ever impossible


@kernel
def _adam_step(
    logits: Array,
    gradient: Array,
    first_moment: Array,
    second_moment: Array,
    rate: float,
    step: int,
) -> None:
    """logits += rate * m / (sqrt(v) + epsilon), where m and v are the bias-corrected moments."""
    size, correction = (
        float32(rate / (1 - _BETA_1 ** float(step))),
        float32(1 / (1 - _BETA_2 ** float(step))),
    )
    for i in range(len(logits)):
        g = gradient[i] + _GRADIENT_OFFSET
        first_moment[i] += float32(1 - _BETA_1) * (g - first_moment[i])
        second_moment[i] += float32(1 - _BETA_2) * (g * g - second_moment[i])
        change = size * first_moment[i] / (np.sqrt(second_moment[i] * correction) + _EPSILON)
        logits[i] = min(max(logits[i] + change, -_LOGIT_LIMIT), _LOGIT_LIMIT)


@kernel
def softmax(logits: Array) -> Array:
    """Probabilities down each column."""
    odds = np.empty(logits.shape, np.float32)
    for column in range(logits.shape[1]):
        total = float32(0)
        for line in range(len(logits)):
            odds[line, column] = np.exp(logits[line, column])  # `_LOGIT_LIMIT` keeps it finite
            total += odds[line, column]
        for line in range(len(logits)):
            odds[line, column] = odds[line, column] / total + _SOFTMAX_FLOOR
    return odds


@kernel
def _through_softmax(gradient: Array, probabilities: Array) -> None:
    """Turn a gradient by log probabilities into one by logits, in place."""
    for column in range(gradient.shape[1]):
        total = float32(0)
        for line in range(len(gradient)):
            total += gradient[line, column]
        for line in range(len(gradient)):
            gradient[line, column] -= probabilities[line, column] * total


@kernel
def ascend(
    forest: Array,
    flat: Array,
    logits: tuple[Array, Array, Array, Array],
    gradients: tuple[Array, Array, Array, Array],
    codes: Array,
    labels: Array,
    rows: Array,
    masks: Array,
    generative_weight: float,
    rate: float,
    first: int,
    last: int,
) -> None:
    """Take steps `first` to `last`. Each line of `rows` is one step's minibatch.

    `flat` holds the logits, their gradient and Adam's two moments. The tuples view the first two.
    """
    class_logits, parent_logits, prior_logits, outcome_logits = logits
    class_gradient, parent_gradient, prior_gradient, outcome_gradient = gradients
    tables = np.empty((len(parent_logits), len(prior_logits)), np.float32)
    gradient = np.empty(tables.shape, np.float32)
    for step in range(first, last):
        fill_tables(forest, class_logits, parent_logits, tables)
        class_table, outcome_table = softmax(prior_logits), softmax(outcome_logits)
        batch, observed = rows[step], masks[step % len(masks)]
        batch_gradient(
            forest,
            tables,
            class_table,
            outcome_table,
            codes,
            labels,
            batch,
            observed,
            generative_weight,
            gradient,
            prior_gradient,
            outcome_gradient,
        )
        logit_gradient(forest, tables, gradient, class_gradient, parent_gradient)
        _through_softmax(prior_gradient, class_table)
        _through_softmax(outcome_gradient, outcome_table)
        size = rate * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / len(rows))
        _adam_step(flat[0], flat[1], flat[2], flat[3], size, step + 1)
