"""Cutset conditioning against enumeration and pgmpy."""

import itertools

import numpy as np
import pytest

from prospex import ImpossibleEvidenceError, Network
from prospex._network.network import is_positive, scenarios_of
from tests.core.test_inference import assert_matches_pgmpy, possible_evidence


def random_forest(seed, nodes, lanes):
    """About half of the nodes are the cutset's children, and it is not always the first parent."""
    rng, sizes, parents = np.random.default_rng(seed), {"z": lanes}, {}
    for node in range(nodes):
        own = [f"n{rng.integers(node)}"] if node and rng.random() < 0.7 else []
        own += ["z"] * (node < 3 or rng.random() < 0.5)
        sizes[f"n{node}"], parents[f"n{node}"] = rng.integers(1, 5), rng.permutation(own).tolist()
    tables = {
        name: rng.dirichlet(np.ones(size), [sizes[parent] for parent in parents.get(name, [])])
        for name, size in sizes.items()
    }
    names = rng.permutation(list(sizes)).tolist()
    return Network({n: [f"s{i}" for i in range(sizes[n])] for n in names}, parents, tables)


def enumerated(network, likelihood):
    names = list(network.states)
    operands = [
        (network.tables[n] * likelihood[span], [names.index(m) for m in (*network.parents[n], n)])
        for n, span in network.slices.items()
    ]
    axes = range(len(names))
    joint = np.einsum(*itertools.chain(*operands), axes)
    marginals = np.concatenate([np.einsum(joint, axes, [axis]) for axis in axes])
    return marginals / joint.sum(), np.log(joint.sum())


def some_likelihoods(network, rng, count):
    """Each variable is free, weighed, or has states ruled out. A first state never is."""
    lines = np.ones((count, network.width))
    for line, span in itertools.product(lines, network.slices.values()):
        weights = rng.random(span.stop - span.start)
        line[span] = [1, 1, weights, weights >= weights[0]][rng.integers(4)]
    return lines


@pytest.mark.parametrize("seed", range(16))
def test_evidence_on_top_of_fixed_evidence_agrees_with_enumeration(seed):
    network, rng = random_forest(seed, 7, [1, 2, 5, 19][seed % 4]), np.random.default_rng(seed)
    lines, cases = some_likelihoods(network, rng, 3), some_likelihoods(network, rng, 4)
    scenarios = scenarios_of(network, lines)
    for case, logs in zip(cases, scenarios.log_probabilities(cases), strict=True):
        marginals, expected = zip(
            *(enumerated(network, case * line) for line in lines), strict=True
        )
        np.testing.assert_allclose(logs, expected, atol=1e-12)
        np.testing.assert_allclose(scenarios.propagate(case[None])[0], marginals, atol=1e-12)
        np.testing.assert_allclose(network.propagate(case * lines)[0], marginals, atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_the_junction_tree_that_stands_behind_a_forest_agrees_too(seed):
    network = random_forest(seed, 7, 3)
    (line,) = lines = some_likelihoods(network, np.random.default_rng(seed), 1)
    found = network._engine._junction_tree.propagate(lines)
    for ours, expected in zip(found, enumerated(network, line), strict=True):
        np.testing.assert_allclose(ours[0], expected, atol=1e-12)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("seed", range(3))
def test_a_larger_forest_agrees_with_pgmpy(seed):
    network = random_forest(seed, 20, 6)
    evidence = possible_evidence(network, np.random.default_rng(seed), 4)
    assert is_positive(network)
    assert_matches_pgmpy(network, network.to_pgmpy(), evidence, network.states)


def test_clicks_that_pull_both_ways_below_the_cutset_do_not_underflow():
    pulling, others = [f"c{i}" for i in range(801)], [f"o{i}" for i in range(802)]
    network = Network(
        dict.fromkeys(["z", "hub", *pulling, *others], ("a", "b")),
        {name: ["hub"] for name in pulling} | {name: ["z"] for name in others},
        dict.fromkeys(["z", "hub"], (0.5, 0.5))
        | dict.fromkeys([*pulling, *others], ((0.99, 0.01), (0.01, 0.99))),
    )
    evidence = {name: "a" if i < 401 else "b" for i, name in enumerate(pulling)}
    np.testing.assert_allclose(network.marginals(evidence)["hub"], [0.99, 0.01], atol=1e-9)


def test_a_variable_with_no_state_left_is_impossible():
    with pytest.raises(ImpossibleEvidenceError):
        random_forest(0, 7, 5).marginals({"n3": []})
