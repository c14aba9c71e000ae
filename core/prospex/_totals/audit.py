"""The rule that keeps a small group from being had by adding and subtracting totals.

Write each group as a vector of 0s and 1s over people. A group gets a total of its own only if its
squared distance from the span of those published before is `min_group` or more. Any sum or
difference of published groups then has a squared length of at least that, so it never covers
fewer people. The distance is a Schur complement of the matrix of overlaps.
"""

import numpy as np
from numba import uint64
from scipy.linalg import blas, cholesky

from prospex._base.jit import kernel
from prospex._base.types import Array, Floats, Ints
from prospex._totals.budget import LARGE_GROUP

_NEAR_COPY = 0.05  # the share of a group's people by which a stand-in for its total may differ


class Audit:
    """Judges groups one by one, on a set of people that may grow."""

    def __init__(self, people: int, min_group: int) -> None:
        self._min_group, self._count, self._people = min_group, 0, people
        self._bits = np.zeros((0, -(-people // 64)), np.uint64)
        self._factor = np.zeros(0)  # the overlaps' upper Cholesky factor, packed by columns

    def _packed(self, members: Ints) -> Array:
        flags = np.zeros(64 * self._bits.shape[1], np.bool_)
        flags[members] = True
        return np.packbits(flags, bitorder="little").view(np.uint64)

    def add_people(self, people: int, members: list[Ints]) -> None:
        """More people, numbered after the others, with each admitted group's among them."""
        flags = np.zeros((self._count, people))
        for line, own in zip(flags, members, strict=True):
            line[own] = 1
        upper = np.tril_indices(self._count)[::-1]
        factor = np.zeros((self._count, self._count))
        factor[upper] = self._factor[: len(upper[0])]
        self._factor[: len(upper[0])] = cholesky(factor.T @ factor + flags @ flags.T)[upper]
        words = -(-(self._people + people) // 64)
        self._bits = np.pad(self._bits, [(0, 0), (0, words - self._bits.shape[1])])
        for bits, own in zip(self._bits, members, strict=False):
            bits |= self._packed(self._people + own)
        self._people += people

    def judge(self, members: Ints) -> Floats | None:
        """How a group's total may be made of the admitted ones, as their multiples.

        A group that is admitted is itself the last of them. One that is nearly a sum of earlier
        ones gets that sum, which tells nothing new. So does the nearest point of their span, which
        serves a large group to about a point. Any other gets `None`.
        """
        count, bits = self._count, self._packed(members)
        _count_overlaps(self._bits, bits, overlaps := np.empty(count))
        projection = blas.dtpsv(count, self._factor, overlaps, trans=1) if count else overlaps
        distance = len(members) - projection @ projection
        if distance > self._min_group - 0.5:
            self._admit(bits, np.append(projection, np.sqrt(distance)))
            return np.append(np.zeros(count), 1)
        if len(members) < self._min_group or not count:
            return None
        nearest: Floats = blas.dtpsv(count, self._factor, projection)
        whole = nearest.round()
        image = blas.dtpmv(count, self._factor, whole)
        differing = round(len(members) + image @ image - 2 * whole @ overlaps)
        is_near = differing < self._min_group and differing <= _NEAR_COPY * len(members)
        return whole if is_near else nearest if len(members) >= LARGE_GROUP else None

    def _admit(self, bits: Array, column: Floats) -> None:
        count, start = self._count, self._count * (self._count + 1) // 2
        if count == len(self._bits):  # doubling keeps the copying linear
            room = 2 * count + 64
            self._bits = np.pad(self._bits, [(0, room - count), (0, 0)])
            self._factor = np.pad(self._factor, (0, room * (room + 1) // 2 - len(self._factor)))
        self._bits[count], self._factor[start : start + count + 1] = bits, column
        self._count += 1


@kernel
def _count_overlaps(groups: Array, bits: Array, overlaps: Floats) -> None:
    """The bits that each of the first groups shares with one. LLVM knows this population count."""
    for group in range(len(overlaps)):
        total = uint64(0)
        for word in range(len(bits)):
            x = groups[group, word] & bits[word]
            x -= (x >> uint64(1)) & uint64(0x5555555555555555)
            x = (x & uint64(0x3333333333333333)) + ((x >> uint64(2)) & uint64(0x3333333333333333))
            x = (x + (x >> uint64(4))) & uint64(0x0F0F0F0F0F0F0F0F)
            total += (x * uint64(0x0101010101010101)) >> uint64(56)
        overlaps[group] = total
