"""A simple random sample of a stream of rows, in bounded memory (bottom-k sampling)."""

from collections.abc import Iterable

import numpy as np

from prospex._base.errors import ProspexError
from prospex._base.types import Floats, Ints
from prospex._variables.frames import MAX_ROWS
from prospex.plugin._tables.batches import Batch, concatenate

# Thinning copies the sample, so it waits until half as many rows again have gathered.
_SLACK = 1.5


def sample_batches(batches: Iterable[Batch], seed: int) -> tuple[Batch, Batch, int]:
    """At most `MAX_ROWS` rows in their own order, the stream's last row, and its length."""
    rng, total, cutoff = np.random.default_rng(seed), 0, 1.0
    kept: list[Batch] = []
    keys: list[Floats] = []
    last = None

    def thin() -> float:
        """Every row has drawn a key. Keep the lowest, and give the highest of those."""
        drawn = np.concatenate(keys)
        lowest = _lowest(drawn, MAX_ROWS)
        kept[:], keys[:] = [concatenate(kept).take(lowest)], [drawn[lowest]]
        return float(drawn[lowest].max(initial=0))

    for batch in batches:
        drawn = rng.random(len(batch))
        chosen = np.flatnonzero(drawn < cutoff)
        kept.append(batch.take(chosen))
        keys.append(drawn[chosen])
        total += len(batch)
        if len(batch) or last is None:
            last = batch
        if sum(map(len, keys)) > _SLACK * MAX_ROWS:
            cutoff = thin()
    if last is None:
        raise ProspexError("it has no rows.")
    thin()
    return kept[0], last.take(np.arange(len(last))[-1:]), total


def sampled_places(length: int, count: int, seed: int) -> Ints:
    """Which `count` rows `sample_batches` kept of a stream."""
    return _lowest(np.random.default_rng(seed).random(length), count)


def _lowest(keys: Floats, count: int) -> Ints:
    return np.sort(np.argpartition(keys, min(count, len(keys)) - 1)[:count])
