"""Sum-product in a forest, for every state of a cutset variable at once, compiled.

Each state of that variable is a *lane*, and lanes are the last axis of every array. A node that
does not depend on it has one lane. For a node x with parent u, and in each lane,

    message[u] = Σ_x P(x | u) · own[x],    own[x] = likelihood[x] · Π children's messages[x].

A *baseline* holds these for some fixed evidence. Further evidence then changes only the nodes on
its way to a root, which are called stale. Indices are unsigned to skip numba's test for negatives.
"""

import numpy as np
from numba import uint64

from prospex._base.jit import kernel
from prospex._base.types import Array, Flags, Floats

# Columns of the node table, in which a parent comes before its children. A root is its own parent.
PARENT, SIZE, PARENT_SIZE, LANES, COLUMN, TABLE, OWN, MESSAGE, CHILDREN = range(9)

# With no table entry below the first, and no step below the second, nothing that counts underflows.
LEAST_ENTRY = 1e-30
_LEAST_STEP = 1e-100


@kernel
def _collect(
    nodes: Array,
    tables: Floats,
    likelihood: Floats,
    stale: Flags,
    base_own: Floats,
    base_inverse: Floats,
    own: Floats,
    messages: Floats,
    logs: Floats,
    scales: Floats,
    tops: Floats,
) -> float:
    """Multiplies exp(logs) · scales by P(evidence | lane), less the log factor that it returns.

    That is NaN if something may have underflowed.
    """
    for node in range(len(nodes)):
        lanes = nodes[node, LANES]
        for state in range(nodes[node, SIZE] * uint64(stale[node])):
            at, weight = nodes[node, OWN] + state * lanes, likelihood[nodes[node, COLUMN] + state]
            for z in range(lanes):
                own[at + z] = base_own[at + z] * weight
    shared = 0.0
    for node in range(len(nodes) - 1, -1, -1):
        if not stale[node]:
            continue
        parent, size, lanes = nodes[node, PARENT], nodes[node, SIZE], nodes[node, LANES]
        is_root = parent == uint64(node)
        span, first, is_open = nodes[node, PARENT_SIZE] * lanes, nodes[node, MESSAGE], True
        for above in range(nodes[node, PARENT_SIZE] * uint64(not is_root)):
            is_open &= likelihood[nodes[parent, COLUMN] + above] > 0.0
        is_flat = is_open and (lanes == 1 or nodes[node, CHILDREN] == 0)
        for cell in range(span):
            messages[first + cell] = 0.0
        for state in range(size):
            if likelihood[nodes[node, COLUMN] + state] > 0.0:
                table, at = nodes[node, TABLE] + state * span, nodes[node, OWN] + state * lanes
                weight = own[at]
                for cell in range(span * uint64(is_flat)):  # `own` is the same in every lane
                    messages[first + cell] += tables[table + cell] * weight
                for above in range(nodes[node, PARENT_SIZE] * uint64(not is_flat)):
                    if is_open or likelihood[nodes[parent, COLUMN] + above] > 0.0:
                        out, cell = first + above * lanes, table + above * lanes
                        for z in range(lanes):
                            messages[out + z] += tables[cell + z] * own[at + z]
        for z in range(lanes):
            tops[z] = 0.0
        for above in range(nodes[node, PARENT_SIZE]):
            out = first + above * lanes
            for z in range(lanes):
                ratio = messages[out + z] * base_inverse[out + z]
                tops[z] = ratio if ratio > tops[z] else tops[z]
        if lanes == 1:
            shared += np.log(tops[0]) if tops[0] > _LEAST_STEP else np.nan
            tops[0] = 1.0 / tops[0]
        else:
            small = 0
            for z in range(lanes):
                scales[z] *= tops[z]
                small += scales[z] < _LEAST_STEP
                tops[z] = 1.0 / tops[z]
            for z in range(lanes * uint64(small > 0)):
                logs[z] += np.log(scales[z]) if tops[z] < 1.0 / _LEAST_STEP else np.nan
                scales[z] = 1.0
        wide = nodes[parent, LANES]
        for above in range(nodes[node, PARENT_SIZE] * uint64(not is_root)):
            if likelihood[nodes[parent, COLUMN] + above] > 0.0:
                at, sent = nodes[parent, OWN] + above * wide, nodes[node, MESSAGE] + above * lanes
                if lanes == wide:
                    for z in range(lanes):
                        own[at + z] *= messages[sent + z] * base_inverse[sent + z] * tops[z]
                else:
                    ratio = messages[sent] * base_inverse[sent] * tops[0]
                    for z in range(wide):
                        own[at + z] *= ratio
    return shared


@kernel
def _distribute(
    nodes: Array,
    tables: Floats,
    stale: Flags,
    base_own: Floats,
    base_inverse: Floats,
    own: Floats,
    messages: Floats,
    posterior: Floats,
    weights: Floats,
    beliefs: Floats,
    marginals: Floats,
) -> None:
    """belief[x] = own[x] · Σ_u P(x | u) · belief[u] / message[u], from the lanes' posterior on."""
    for node in range(len(nodes)):
        parent, size, lanes = nodes[node, PARENT], nodes[node, SIZE], nodes[node, LANES]
        is_root, first, sent = parent == uint64(node), nodes[node, OWN], nodes[node, MESSAGE]
        span, at = nodes[node, PARENT_SIZE] * lanes, nodes[parent, OWN]
        source, below = beliefs, own if stale[node] else base_own
        if is_root:
            source, at = posterior, uint64(0 if lanes > 1 else len(posterior) - 1)
        elif lanes == 1:
            source, at = marginals, nodes[parent, COLUMN]
        if stale[node]:  # no message was sent to a state without belief
            for cell in range(span):
                belief = source[at + cell]
                weights[cell] = belief / messages[sent + cell] if belief > 0.0 else 0.0
        else:
            for cell in range(span):
                weights[cell] = source[at + cell] * base_inverse[sent + cell]
        for state in range(size):
            table, out, total = nodes[node, TABLE] + state * span, first + state * lanes, 0.0
            if lanes == 1 or not nodes[node, CHILDREN]:  # `own` is the same in every lane
                for cell in range(span):
                    total += tables[table + cell] * weights[cell]
                marginals[nodes[node, COLUMN] + state] = total * below[out]
                continue
            for z in range(lanes):
                beliefs[out + z] = tables[table + z] * weights[z]
            for above in range(uint64(1), nodes[node, PARENT_SIZE]):
                cell = above * lanes
                for z in range(lanes):
                    beliefs[out + z] += tables[table + cell + z] * weights[cell + z]
            for z in range(lanes):
                beliefs[out + z] *= below[out + z]
                total += beliefs[out + z]
            marginals[nodes[node, COLUMN] + state] = total


@kernel
def propagate(
    nodes: Array,
    tables: Floats,
    cutset_column: int,
    base_own: Floats,
    base_inverse: Floats,
    base_logs: Floats,
    stale: Flags,
    own: Floats,
    messages: Floats,
    by_lane: Floats,
    scratch: Floats,
    likelihoods: Floats,
    marginals: Floats,
    log_probabilities: Floats,
) -> bool:
    """Results are by case and baseline, and `marginals` may have no case. False on an underflow.

    The first line of `by_lane` is left with the last log P(lane, evidence).
    """
    logs, posterior, lanes = by_lane[0], by_lane[1], base_logs.shape[1]
    posterior[lanes] = 1.0  # their sum, for a root with one lane
    for case in range(len(likelihoods)):
        likelihood = likelihoods[case]
        for node in range(len(nodes)):
            stale[node] = False
            for state in range(nodes[node, SIZE]):
                stale[node] |= likelihood[nodes[node, COLUMN] + state] != 1.0
        for node in range(len(nodes) - 1, -1, -1):
            stale[nodes[node, PARENT]] |= stale[node]
        for line in range(len(base_logs)):
            for z in range(lanes):
                logs[z], posterior[z] = base_logs[line, z], 1.0
            shared = _collect(
                nodes,
                tables,
                likelihood,
                stale,
                base_own[line],
                base_inverse[line],
                own[0],
                messages,
                logs,
                posterior,
                scratch,
            )
            top, total = -np.inf, 0.0
            for z in range(lanes):
                logs[z] += shared + np.log(posterior[z] * likelihood[cutset_column + z])
                top = logs[z] if logs[z] > top else top
            for z in range(lanes):
                posterior[z] = np.exp(logs[z] - top)
                total += posterior[z]
            if not total >= 1.0:
                return False
            log_probabilities[case, line] = top + np.log(total)
            if len(marginals):
                for z in range(lanes):
                    posterior[z] /= total
                    marginals[case, line, cutset_column + z] = posterior[z]
                _distribute(
                    nodes,
                    tables,
                    stale,
                    base_own[line],
                    base_inverse[line],
                    own[0],
                    messages,
                    posterior,
                    scratch,
                    own[1],
                    marginals[case, line],
                )
    return True
