from itertools import product

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import OUTCOME, Network
from prospex.plugins.learners.tuned.gradient import batch_gradient, fill_tables, logit_gradient
from prospex.plugins.learners.tuned.learning import LATENT_CLASS
from prospex.plugins.learners.tuned.mixture import Mixture
from tests import loans
from tests.core.test_inference import assert_matches_pgmpy

ROWS, _ = loans.applicants(1500)


@pytest.mark.parametrize(
    "observed", [[1, 1, 1, 1, 1], [0, 0, 1, 1, 0], [1, 0, 1, 0, 1], [0, 0, 0, 0, 1]]
)
def test_the_gradient_matches_exact_inference(observed):
    sizes, parents, row, label = [2, 3, 4, 2, 3], [-1, 0, 1, 1, -1], [1, 2, 0, 1, 2], [0.3, 0.7]
    mixture, rng = Mixture(sizes, parents, 2, 4), np.random.default_rng(0)
    start = rng.normal(size=mixture._logits.shape)

    def objective(logits):
        mixture._logits[:] = logits
        prior, outcomes, features = mixture.tables()
        network = Network(
            {"hub": "abcd", "y": "ab", **{str(i): "abcd"[:size] for i, size in enumerate(sizes)}},
            {
                "y": ["hub"],
                **{str(i): ["hub", str(p)][: 1 + (p >= 0)] for i, p in enumerate(parents)},
            },
            {"hub": prior, "y": outcomes, **{str(i): table for i, table in enumerate(features)}},
        )
        likelihood = np.ones((1, network.width))
        for i in np.flatnonzero(observed):
            likelihood[0, network.slices[str(i)]] = np.eye(sizes[i])[row[i]]
        marginals, log_probability = network.propagate(likelihood)
        return np.log(marginals[0, network.slices["y"]]) @ label + 0.3 * log_probability[0] / sum(
            observed
        )

    mixture._logits[:] = start
    class_logits, parent_logits, _, _ = mixture._parts(mixture._logits)
    gradient = np.zeros_like(mixture._logits)
    class_gradient, parent_gradient, prior_gradient, outcome_gradient = mixture._parts(gradient)
    tables, table_gradient = np.empty((2, len(parent_logits), 4), np.float32)
    fill_tables(mixture._forest, class_logits, parent_logits, tables)
    prior, outcomes, _ = mixture.tables()
    case = (
        np.array([row], np.uint8),
        np.array([label], np.float32),
        np.array([0]),
        np.array([observed], np.int8),
    )
    batch_gradient(
        mixture._forest,
        tables,
        prior[:, None].copy(),
        outcomes.T,
        *case,
        0.3,
        table_gradient,
        prior_gradient,
        outcome_gradient,
    )
    logit_gradient(mixture._forest, tables, table_gradient, class_gradient, parent_gradient)
    prior_gradient -= prior[:, None] * prior_gradient.sum()
    outcome_gradient -= outcomes.T * outcome_gradient.sum(axis=0)
    for direction in rng.normal(size=(4, len(start))):
        slope = (
            objective(start + 0.003 * direction) - objective(start - 0.003 * direction)
        ) / 0.006
        assert gradient @ direction == pytest.approx(slope, abs=2e-3)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_surrogate_is_a_network_that_pgmpy_loads(loan_explainer, tmp_path):
    network = loan_explainer.network
    assert network.to_pgmpy().check_model()
    network.write(tmp_path / "surrogate.bif")
    for same in (network, Network.read(tmp_path / "surrogate.bif")):
        assert_matches_pgmpy(
            same, network.to_pgmpy(), {"Home": "rent", "Debt": "0"}, network.states
        )


@pytest.mark.parametrize("recorded", [False, True])
def test_a_feature_tied_to_nothing_gets_no_arc(recorded):
    rows = ROWS.assign(Noise=np.random.default_rng(0).normal(size=len(ROWS)))
    model = loans.model().predict(ROWS) if recorded else lambda sent: loans.model().predict(sent)
    explainer = prospex.explain(model, rows)
    assert "Noise" in explainer.features
    assert not any("Noise" in arc for arc in explainer.network.arcs)
    assert (LATENT_CLASS, "Record") in explainer.network.arcs


def test_it_beats_hill_climbing_on_fresh_rows():
    fresh, _ = loans.applicants(500, seed=5)
    actual, losses = loans.model().predict(fresh), {}
    for learner in ("tuned", "hill-climb"):
        explainer = prospex.explain(loans.model(), ROWS[:500], learner=learner)
        states = explainer.states(fresh).to_dict("records")
        # A whole record is the response model's to answer, so the networks are asked alone.
        places = explainer.overall.outcome.index.get_indexer(actual)
        shares = [explainer.network.marginals(row)[prospex.OUTCOME] for row in states]
        said = [np.asarray(own)[place] for own, place in zip(shares, places, strict=True)]
        losses[learner] = -np.log(said).mean()
    assert losses["tuned"] < 0.7 * losses["hill-climb"]


def test_it_learns_an_interaction_that_no_single_feature_shows():
    rows = pd.DataFrame(np.random.default_rng(0).integers(2, size=(600, 4)), columns=list("abcd"))
    network = prospex.explain(lambda sent: sent["a"] ^ sent["b"], rows).network
    for a, b in product(["no", "yes"], repeat=2):
        assert network.marginals({"a": a, "b": b})[OUTCOME][int(a != b)] > 0.95


def test_required_arcs_keep_the_answers_right_and_forbidden_ones_stay_out():
    edges = [("Record", OUTCOME), (OUTCOME, "Debt"), ("Income", "Home"), ("Region", "Home")]
    settings = loans.SETTINGS | {
        "edges": edges,
        "forbidden_edges": [("Age", "Income"), ("Income", "Age")],
    }
    network = prospex.explain(loans.model(), ROWS, **settings).network
    assert set(edges) <= set(network.arcs) and not set(settings["forbidden_edges"]) & set(
        network.arcs
    )
    counted = (loans.model().predict(ROWS[ROWS.Record == "bad"]) == "bad").mean()
    assert network.marginals({"Record": "bad"})[OUTCOME][0] == pytest.approx(counted, abs=0.06)


@pytest.mark.parametrize("edges", [[], [("Age", "Home")], [("Home", OUTCOME)]])
def test_one_parent_at_most(edges):
    network = prospex.explain(loans.rule, ROWS, max_parents=1, edges=edges, effort="quick").network
    assert max(map(len, network.parents.values())) == 1
    assert network.marginals({"Age": network.states["Age"][0], "Home": "rent"})[OUTCOME][0] > 0.3


def test_the_board_agrees_with_the_counted_rows(loan_explainer):
    rows, _ = loans.applicants(2500)
    states, gaps = loan_explainer.states(rows), []
    for name, column in states.items():
        for state in column.value_counts()[lambda counts: counts >= 100].index:
            for other, said in loan_explainer.query({name: state}).marginals.items():
                counted = states[other][column == state].value_counts(normalize=True)
                gaps.append(said.sub(counted, fill_value=0).abs().sum() / 2)
    assert np.quantile(gaps, 0.99) < 0.1
