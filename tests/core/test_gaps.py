import numpy as np
import pytest

import prospex
from tests import loans


def explained(truth_of, seed=0):
    rows, _ = loans.applicants(3000, seed)
    said = np.where(np.random.default_rng(seed).random(len(rows)) < 0.3, "bad", "good")
    return prospex.explain(said, rows, truth_of(rows, said), effort="quick")


def test_a_planted_blind_spot_is_found_first():
    def truth(rows, said):
        return np.where((rows.Region == "east") & (rows.Home == "rent"), "bad", said)

    explainer = explained(truth)
    found = explainer.gaps(higher=False, state="bad")[0]
    assert found.evidence == {"Home": ["rent"], "Region": ["east"]}
    assert found.lower == pytest.approx(0.7, abs=0.08) and found.higher < 0.02
    assert explainer.gaps(higher=True, state="bad") == []


@pytest.mark.parametrize("seed", range(3))
def test_chance_alone_gives_no_group(seed):
    explainer = explained(lambda _, said: np.random.default_rng(9).permutation(said), seed)
    assert explainer.gaps(higher=True) == explainer.gaps(higher=False) == []


def test_every_class_is_searched():
    rows, _ = loans.applicants(2000)
    truth = np.random.default_rng(0).choice(["a", "b", "c"], len(rows), p=[0.5, 0.4, 0.1])
    said = np.where(rows.Region == "east", "b", truth)
    found = prospex.explain(said, rows, truth, effort="quick").gaps()[0]
    assert (found.state, found.evidence["Region"]) == ("b", ["east"])


@pytest.mark.parametrize("factor", [1, 1.5])
def test_a_gap_inside_the_top_range_is_found_and_none_is_made_up(factor):
    rows, _ = loans.applicants(3000)
    rng = np.random.default_rng(0)
    fair = rows.Age * rng.uniform(0.8, 1.2, len(rows))
    said = fair.where(rows.Age < 70, factor * fair)
    truth = fair + rng.normal(0, 1, len(rows))
    columns = {"Age": {"bins": [40, 70]}}
    ex = prospex.explain(said, rows, truth, outcome_bins=[30, 50], columns=columns, effort="quick")
    assert [gap.evidence["Age"] for gap in ex.gaps()[:1]] == [["70 or more"]] * (factor > 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_skewed_truth_with_the_right_mean_gives_no_group(seed):
    rows, _ = loans.applicants(4000, seed)
    truth = np.random.default_rng(seed).exponential(rows.Age)
    ex = prospex.explain(rows.Age * 1.0001, rows, truth, effort="quick")
    assert ex.gaps(higher=True) == ex.gaps(higher=False) == []
