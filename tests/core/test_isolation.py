"""A build leaves the process, and an explainer, as they were."""

import importlib
import sys
from unittest.mock import Mock

import pytest
from numba.core import event

import prospex
from prospex import ProspexError
from prospex._build import precompiling
from prospex._query.rates import both
from tests import loans
from tests.running import ROOT, run


def test_builds_in_two_threads_leave_warnings_on():
    script = """if True:
        import warnings
        from concurrent.futures import ThreadPoolExecutor
        import prospex
        from tests import loans

        def build(seed):
            rows, truth = loans.applicants(400, seed)
            model = loans.rule(rows) if seed % 2 else loans.rule
            prospex.explain(model, rows, truth, effort="quick")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(build, range(6)))
        warnings.warn("still heard")
    """
    said = run(sys.executable, "-c", script, cwd=ROOT).stderr
    assert "still heard" in said and said.count("Warning") == 1


def test_changes_refuses_another_explainers_answer_and_asks_its_own_model(loan_explainer):
    other = prospex.explain(loans.rule, loans.applicants(300)[0], effort="quick")
    with pytest.raises(ProspexError, match="another explainer's"):
        loan_explainer.changes(other.query({"Home": "rent"}), "Record")
    rule = loan_explainer.using("rule")
    mine, its = (rule.changes(ex.query({"Home": "rent"}), "Age") for ex in (rule, loan_explainer))
    assert mine.unchanged.shares.tolist() == its.unchanged.shares.tolist()


def test_changing_the_list_of_gaps_changes_no_later_one(loan_explainer):
    gaps = loan_explainer.gaps(against="rule")
    before = repr(gaps)
    gaps[0].evidence.clear()
    gaps.clear()
    assert repr(loan_explainer.gaps(against="rule")) == before


def test_one_second_process_is_started_once_a_build_compiles(monkeypatch):
    started = []
    monkeypatch.setattr(precompiling.os, "process_cpu_count", lambda: 2)
    monkeypatch.setattr(
        precompiling.subprocess, "Popen", lambda c, **_: started.append(c) or Mock()
    )
    both(0.5, 0.5, 0.0)
    precompiling._start.cache_clear()
    with precompiling.precompiling():
        both(0.5, 0.5, 0.0)
        assert started == []
        for _ in range(2):
            event.start_event("numba:compile", {"dispatcher": both})
            event.end_event("numba:compile", {"dispatcher": both})
    ((*_, module),) = started
    # Its errors would go unseen, so it is run here.
    importlib.import_module(module)._compile_answers()
