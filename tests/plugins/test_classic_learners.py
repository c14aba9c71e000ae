import sys

import pytest

import prospex
from prospex import OUTCOME
from tests import loans
from tests.running import ROOT, run

ROWS, _ = loans.applicants(1000)
LEARNERS = ["hill-climb", "pc", "tree"]


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_network_finds_the_rule_within_the_limits(learner):
    explainer = prospex.explain(
        loans.rule,
        ROWS,
        learner=learner,
        max_parents=2,
        edges=[("Region", "Debt")],
        forbidden_edges=[("Age", "Income")],
        effort="quick",
    )
    network = explainer.network
    assert ("Region", "Debt") in network.arcs and ("Age", "Income") not in network.arcs
    assert max(map(len, network.parents.values())) <= 2
    assert network.marginals({"Home": "own"})[OUTCOME][0] < 0.03
    assert network.marginals({"Home": "rent"})[OUTCOME][0] > 0.5


def test_graphs_do_not_depend_on_the_hash_seed_and_no_build_warns():
    script = f"""
import sys
import prospex
from tests import loans
for size in map(int, sys.argv[1:]):
    rows = loans.applicants(size)[0].assign(Copy=lambda rows: rows.Home)
    for learner in {LEARNERS}:
        print(prospex.explain(loans.rule, rows, learner=learner, effort="quick").network.arcs)
"""
    one, other = (
        run(sys.executable, "-c", script, *sizes, env={"PYTHONHASHSEED": seed}, cwd=ROOT)
        for seed, sizes in (("1", [400]), ("2", [400, 40]))
    )
    assert other.stdout.startswith(one.stdout) and one.stdout.count("Copy") >= 3
    assert other.stdout.count("\n") == 2 * len(LEARNERS) and "Warning" not in other.stderr


def test_an_experts_graph_is_kept_and_only_its_tables_are_fitted():
    edges = [("Age", "Home"), ("Age", OUTCOME), ("Home", OUTCOME)]
    columns = {"Age": {"bins": [35, 45]}}
    explainer = prospex.explain(
        loans.rule, ROWS, learner="expert", edges=edges, columns=columns, min_group=1
    )
    assert sorted(explainer.network.arcs) == sorted(edges)
    assert explainer.about.set_aside["Debt"] == "the expert's edges leave it out"
    counted = ROWS.Home[ROWS.Age < 35].value_counts(normalize=True).sort_index()
    assert explainer.network.tables["Home"][0] == pytest.approx(counted.to_numpy(), abs=0.01)
