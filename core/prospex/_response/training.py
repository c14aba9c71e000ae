"""Trains the net with Adam. Only a build, or a file of format 1, needs it."""

from collections.abc import Callable, Sequence
from math import prod, sqrt

import numpy as np
from numba import float32, int64, uint64

from prospex._base.jit import kernel
from prospex._base.types import Array, Ints
from prospex._response.axes import Axis
from prospex._response.net import UNITS, Net, add_line, gate

_RATE = 0.006  # Adam's step size, which falls to zero
_WARM_UP_STEPS = 50  # the rate rises from zero while the moments rest on few batches
_MOMENTA = 0.9, 0.99
_REACH = 10.0  # how much further a step moves a number's whole curve than it moves a category
_JUMP = 2.0  # the same for the additive term at one knot, without which a jump would stay blurred

# Gives the loss's gradient by the outputs, from those and the rows' numbers.
Gradient = Callable[[Array, Ints], Array]


def train(
    positions: Array,
    axes: Sequence[Axis],
    gradient: Gradient,
    bias: Array,
    batches: Ints,
    rng: np.random.Generator,
) -> Net:
    """A number's lines are sums of steps from knot to knot, so that its curve is learnt whole.

    That is the piecewise linear encoding of Gorishniy and others.
    """
    sizes = np.array([len(axis.knots) + 1 for axis in axes])
    starts, units = sizes.cumsum() - sizes, UNITS[0]
    blocks = np.column_stack([starts, sizes, [axis.is_fine for axis in axes]]).astype(np.int64)
    (lines, width), *shapes = Net.shapes(int(sizes.sum()), len(bias))
    # Each has the weights and Adam's two moments. A line of `steps` ends with its knot's jumps.
    steps = np.zeros((3, lines * (width + len(bias))), np.float32)
    dense = np.zeros((3, sum(map(prod, shapes))), np.float32)
    slope, ends = np.zeros_like(dense[0]), np.cumsum([prod(shape) for shape in shapes])[:-1]
    table = np.empty((lines, width), np.float32)
    net, slopes = (
        Net(table, *map(np.reshape, np.split(flat, ends), shapes, strict=True))
        for flat in (dense[0], slope)
    )
    initial = steps[0].reshape(lines, -1)[:, :units]
    initial[:] = 0.3 * rng.normal(size=initial.shape) / np.sqrt(len(axes))
    for start, size, _ in blocks[blocks[:, 2] > 0]:  # a straight line each
        initial[start : start + size - 1] = (
            1.5 * rng.normal(size=units) / np.sqrt(len(axes)) / _REACH
        )
    net.hidden[:] = rng.normal(size=UNITS) / np.sqrt(units)
    net.output[:], net.output_bias[:] = 0.03 * rng.normal(size=shapes[2]), bias

    sums, errors = np.zeros((2, batches.shape[1], width), np.float32)
    batch, ones = positions[batches[0]], np.ones(len(sums), np.float32)
    _step_table(blocks, steps, 0.0, batch[:0], errors, table, batch, sums)
    for step, rows in enumerate(batches, 1):
        first, second, outputs = net.layers(sums)
        errors[:, units:] = last = gradient(outputs, rows).astype(np.float32, copy=False)
        back = np.empty_like(second)
        gate(last @ net.output.T, second, back)
        gate(back @ net.hidden.T, first, errors)
        slopes.output[:], slopes.output_bias[:] = second.T @ last, ones @ last
        slopes.hidden[:], slopes.hidden_bias[:] = first.T @ back, ones @ back
        rate = _RATE * min(step / _WARM_UP_STEPS, 1) * (1 - step / (len(batches) + 1))
        rate *= sqrt(1 - _MOMENTA[1] ** step) / (1 - _MOMENTA[0] ** step)
        _adam_step(dense, 0, slope, rate)
        taken, batch = batch, positions.take(batches[step % len(batches)], 0)
        _step_table(blocks, steps, rate, taken, errors, table, batch, sums)
    return Net(*(array.copy() for array in net))


@kernel
def _step_table(
    blocks: Array,
    steps: Array,
    rate: float,
    batch: Array,
    errors: Array,
    table: Array,
    next_batch: Array,
    sums: Array,
) -> None:
    """One step of the first layer, and then its `sums` for the next batch.

    It goes input by input, so that an input's lines stay in the processor's cache throughout.
    Within a curve, table[i] = (Σ_{j ≤ i} steps[j] − ½ Σ steps) · reach / knots.
    """
    width, wide = uint64(table.shape[1]), uint64(steps.shape[1] // len(table))
    outputs, running = wide - width, np.empty(table.shape[1], np.float32)
    for case in range(len(sums)):
        for unit in range(width):
            sums[case, unit] = 0
    for column in range(len(blocks)):
        start, size = blocks[column, 0], blocks[column, 1]
        knots = (size - 1) * blocks[column, 2]
        scale, slopes = float32(_REACH / max(knots, 1)), np.zeros(size * int64(wide), np.float32)
        for case in range(len(batch)):  # the transpose of `add_line`
            position = batch[case, column]
            part, low = position - float32(uint64(position)), uint64(int64(position) - start) * wide
            for unit in range(width):
                slopes[low + unit] += (float32(1) - part) * errors[case, unit]
            for unit in range(width * uint64(part > 0)):
                slopes[low + wide + unit] += part * errors[case, unit]
        _half_total(slopes, uint64(0), knots, wide, running)
        for line in range(uint64(knots)):
            at = line * wide
            for output in range(outputs):
                slopes[at + width + output] = slopes[at + width - outputs + output]
            for unit in range(width):
                slope = slopes[at + unit]
                slopes[at + unit] = running[unit] * scale
                running[unit] -= slope
        if len(batch):
            _adam_step(steps, start * int64(wide), slopes, rate)
        weights = steps[0]
        _half_total(weights, uint64(start) * wide, knots, wide, running)
        for line in range(uint64(start), uint64(start + knots)):
            at = line * wide
            for unit in range(width):
                running[unit] -= weights[at + unit]
                table[line, unit] = -running[unit] * scale
            for output in range(outputs):
                table[line, width - outputs + output] += (
                    float32(_JUMP) * weights[at + width + output]
                )
        for line in range(uint64(start + knots), uint64(start + size)):
            for unit in range(width):
                table[line, unit] = weights[line * wide + unit]
        for case in range(len(next_batch)):
            add_line(sums, case, table, next_batch[case, column])


@kernel
def _half_total(flat: Array, first: int, lines: int, wide: int, total: Array) -> None:
    for unit in range(len(total)):
        total[unit] = 0
    for line in range(uint64(lines)):
        for unit in range(uint64(len(total))):
            total[unit] += flat[first + line * wide + unit] * float32(0.5)


@kernel
def _adam_step(state: Array, first: int, gradient: Array, rate: float) -> None:
    for i in range(uint64(len(gradient))):
        # The small terms keep an idle line's moments from decaying to slow subnormals.
        at, slope = uint64(first) + i, gradient[i] + float32(1e-12)
        mean = state[1, at] + float32(1 - _MOMENTA[0]) * (slope - state[1, at])
        square = state[2, at] + float32(1 - _MOMENTA[1]) * (
            slope * slope + float32(1e-8) - state[2, at]
        )
        state[0, at] -= float32(rate) * mean / np.sqrt(square)
        state[1, at], state[2, at] = mean, square
