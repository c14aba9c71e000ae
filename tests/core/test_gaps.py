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
    assert explainer.labels(found.selection) == {"Home": ["rent"], "Region": ["east"]}
    assert found.lower == pytest.approx(0.7, abs=0.08) and found.higher < 0.02
    assert explainer.gaps(higher=True, state="bad") == []


@pytest.mark.parametrize("seed", range(3))
def test_chance_alone_gives_no_group(seed):
    explainer = explained(lambda _, said: np.random.default_rng(9).permutation(said), seed)
    assert explainer.gaps(higher=True) == explainer.gaps(higher=False) == []
