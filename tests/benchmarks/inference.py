"""Inference beside pyAgrum's two exact engines, each on one thread."""

import gzip
import multiprocessing
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

import prospex
from prospex import Network, ProspexError
from tests.benchmarks.fidelity import explainer_of
from tests.benchmarks.tasks import SEVEN
from tests.benchmarks.timing import OUTPUTS, TimedModel, apart, made_up, median_ms

ENGINES = ("ShaferShenoyInference", "LazyPropagation")
SHIPPED = files("pgmpy") / "utils" / "example_models"


def to_pyagrum(network):
    import pyagrum as gum

    peer = gum.BayesNet()
    for name, states in network.states.items():
        peer.add(gum.LabelizedVariable(name, "", list(states)))
    for name, parents in network.parents.items():
        for parent in reversed(parents):
            peer.addArc(parent, name)
        peer.cpt(name).fillWith(network.tables[name].ravel().tolist())
    return peer


def shipped(name):
    """Read by pyAgrum where it can be, as pgmpy takes minutes over the largest."""
    import pyagrum as gum

    if name == "child":  # pyAgrum's reader refuses the state "Asy/Patch"
        return Network.read(SHIPPED / "child.bif.gz")
    with tempfile.NamedTemporaryFile(suffix=".bif") as plain:
        Path(plain.name).write_bytes(gzip.decompress((SHIPPED / f"{name}.bif.gz").read_bytes()))
        peer = gum.loadBN(plain.name)
    names = [peer.variable(node).name() for node in peer.nodes()]
    return Network(
        {n: peer.variable(n).labels() for n in names},
        {n: peer.cpt(n).names[:0:-1] for n in names},
        {n: peer.cpt(n).toarray() for n in names},
    )


def three_clicks(network, count=200):
    """Each taken from a row drawn from the network, so that it is possible."""
    from graphlib import TopologicalSorter

    rng, drawn = np.random.default_rng(0), {}
    for name in TopologicalSorter(network.parents).static_order():
        shares = network.tables[name][tuple(drawn[parent] for parent in network.parents[name])]
        drawn[name] = (shares.cumsum(axis=-1)[..., :-1] <= rng.random((count, 1))).sum(axis=-1)
    names = [name for name in network.states if not name.startswith("@")]
    return [
        {str(n): network.states[n][drawn[n][case]] for n in rng.choice(names, 3, replace=False)}
        for case in range(count)
    ]


def peer_ms(network, engine_name):
    """Its time for every marginal, and its answer to the first case. The engine is reused."""
    import pyagrum as gum

    peer = to_pyagrum(network)
    engine, nodes = getattr(gum, engine_name)(peer), list(peer.nodes())
    engine.setNumberOfThreads(1)

    def marginals(evidence):
        engine.setEvidence({n: network.states[n].index(state) for n, state in evidence.items()})
        engine.makeInference()
        return [engine.posterior(node) for node in nodes]

    cases = three_clicks(network)
    first = np.concatenate([found.toarray() for found in marginals(cases[0])])
    return median_ms(marginals, cases), first


def _shipped_peer(name, engine):
    return peer_ms(shipped(name), engine)


def _compare(network, peers):
    cases = three_clicks(network)
    try:
        first = np.concatenate(list(network.marginals(cases[0]).values()))
        ours = median_ms(network.marginals, cases)
    except ProspexError:
        first, ours = None, np.nan
    for _, theirs in peers if first is not None else []:
        np.testing.assert_allclose(first, theirs, atol=1e-6)
    best = min((ms for ms, _ in peers), default=np.nan)
    return {
        "nodes": len(network.states),
        "Prospex, ms": ours,
        "pyAgrum, ms": best,
        "ratio": best / ours,
    }


def _with_mean(rows):
    table = pd.DataFrame(rows).T
    table.loc["geometric mean", "ratio"] = np.exp(np.log(table["ratio"].dropna()).mean())
    return table


def surrogates():
    """Every marginal after three clicks, on the seven tables' surrogates."""
    networks = {name: explainer_of(name).network for name in SEVEN}
    return _with_mean(
        {k: _compare(n, [peer_ms(n, e) for e in ENGINES]) for k, n in networks.items()}
    )


def networks():
    """The same on the networks that pgmpy ships. NaN: not solved in 8 GB and 90 seconds."""
    rows = {}
    for name in sorted(
        f.name.removesuffix(".bif.gz") for f in SHIPPED.iterdir() if f.name.endswith(".bif.gz")
    ):
        peers = []
        for engine in ENGINES:
            try:
                peers.append(apart(_shipped_peer, name, engine, seconds=90))
            except Exception as error:  # pyAgrum's lack of memory has no class of its own
                if not isinstance(error, multiprocessing.TimeoutError) and "alloc" not in str(
                    error
                ):
                    raise
                print(f"{engine} did not solve {name}", flush=True)
        rows[name] = _compare(shipped(name), peers)
    return _with_mean(rows)


def clicks():
    """All that a click needs, against pyAgrum's bars alone on the same network."""
    rows = {}
    sizes = [(count, 25, gives) for count in (5_000, 50_000) for gives in OUTPUTS]
    for count, columns, gives in [*sizes, (5_000, 100, "labels"), (5_000, 100, "risk")]:
        explainer = prospex.explain(
            TimedModel(columns, gives), *made_up(count, columns, gives=gives)
        )

        def click(evidence, explainer=explainer):
            arrays = explainer.query(evidence).arrays
            return arrays.interval, arrays.truth, arrays.bars, arrays.previews, arrays.bits

        ours = median_ms(click, three_clicks(explainer.network))
        best = min(peer_ms(explainer.network, engine)[0] for engine in ENGINES)
        rows[f"{count:,} by {columns}, {gives}"] = {
            "Prospex, ms": ours,
            "pyAgrum, ms": best,
            "ratio": best / ours,
        }
    return pd.DataFrame(rows).T
