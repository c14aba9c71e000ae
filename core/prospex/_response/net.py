"""The net: two hidden layers beside an additive term, on inputs that are linear between knots."""

from typing import NamedTuple

import numpy as np
from numba import float32, uint64

from prospex._base.jit import kernel
from prospex._base.types import Array

UNITS = 128, 32  # the first layer's width matters most: 64 costs a whole record 0.015 of skill

LEAK = np.float32(0.1)  # the slope below zero; with none, a unit that is not needed at first dies


class Net(NamedTuple):
    """`table` has a line for each knot and for each input's gap. Its last columns skip the hidden
    layers, and are added to the outputs."""

    table: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @staticmethod
    def shapes(lines: int, outputs: int) -> list[tuple[int, ...]]:
        """Of its arrays, in order."""
        first, second = UNITS
        return [(lines, first + outputs), UNITS, (second,), (second, outputs), (outputs,)]

    def sums(self, positions: Array) -> Array:
        """The first layer for some cases, from positions among the table's lines."""
        sums = np.zeros((len(positions), self.table.shape[1]), np.float32)
        _gather(np.ascontiguousarray(positions, np.float32), self.table, sums)
        return sums

    def layers(self, sums: Array) -> tuple[Array, Array, Array]:
        """Both hidden layers, and the outputs."""
        first, second = (np.empty((len(sums), units), np.float32) for units in self.hidden.shape)
        sums = np.ascontiguousarray(sums, np.float32)
        gate(sums, sums, first)
        inputs = first @ self.hidden + self.hidden_bias
        gate(inputs, inputs, second)
        return first, second, second @ self.output + self.output_bias + sums[:, len(self.hidden) :]


@kernel
def gate(values: Array, signs: Array, out: Array) -> None:
    """The leaky rectifier's slope at `signs`, times `values`, for as many columns as fit."""
    units = min(values.shape[1], out.shape[1])
    for case in range(len(out)):
        for unit in range(units):
            out[case, unit] = values[case, unit] * (float32(1) if signs[case, unit] > 0 else LEAK)


@kernel
def add_line(sums: Array, case: int, table: Array, position: float) -> None:
    """Adds the table, read between two of its lines, to one case's sums."""
    low = uint64(position)
    part = position - float32(low)
    high, row = low + uint64(part > 0), uint64(case)
    for unit in range(uint64(table.shape[1])):
        sums[row, unit] += table[low, unit] + part * (table[high, unit] - table[low, unit])


@kernel
def _gather(positions: Array, table: Array, sums: Array) -> None:
    for case in range(len(positions)):
        for column in range(positions.shape[1]):
            add_line(sums, case, table, positions[case, column])
