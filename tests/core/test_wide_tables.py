"""With hundreds of columns, the work goes to those that matter, and they are still found."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import prospex
from prospex._build.predict.group_testing import by_group_testing
from prospex.plugins.learners.tuned.information import pairwise


@pytest.mark.parametrize("seed", range(5))
def test_group_testing_measures_every_strong_column_and_gives_idle_ones_next_to_nothing(seed):
    rng, strengths = np.random.default_rng(seed), np.zeros(2_000)
    strong = rng.choice(2_000, 30, replace=False)
    strengths[strong] = rng.uniform(0.01, 0.3, 30)

    def effects(groups, rough):
        return np.array([[np.linalg.norm(strengths[group]) for group in groups]])

    (found,) = by_group_testing(list(range(2_000)), effects, rng)
    np.testing.assert_allclose(found, strengths)


def test_a_feature_beyond_the_leading_ones_still_finds_its_near_copy():
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=(500, 40))
    for copy, source in ((30, 2), (35, 20)):
        codes[:400, copy] = codes[:400, source]
    nats = pairwise(codes, np.full(40, 4), np.ones(500), np.arange(10))
    for one, other in ((30, 2), (35, 20), (3, 4)):
        expected = 500 * mutual_info_score(codes[:, one], codes[:, other])
        assert nats[one, other] == nats[other, one] == pytest.approx(expected)


def test_two_columns_among_many_are_found_though_they_only_act_together():
    rows = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 310))).add_prefix("c")
    ex = prospex.explain(
        lambda r: np.where(r["c7"] != r["c305"], "odd", "even"), rows, effort="quick"
    )
    importance = dict(zip(ex.features, ex.card.importance, strict=True))
    assert {name for name, value in importance.items() if value} == {"c7", "c305"}
    assert ex.query({"c7": 1, "c305": 0}).outcome["odd"] > 0.95
