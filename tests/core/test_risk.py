"""Risk, thresholds and backward questions, against pandas and scikit-learn."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn import metrics

import prospex
from prospex import OUTCOME, TRUE_OUTCOME, Not, ProspexError
from prospex.testing import example_explainer
from tests import populations

COUNT = 4000
_RNG = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "age": _RNG.integers(18, 90, COUNT),
        "sex": _RNG.choice(["woman", "man"], COUNT),
        "waist": _RNG.normal(95, 14, COUNT).round(),
        "region": _RNG.choice(list("abcde"), COUNT),
        "smokes": _RNG.choice(["no", "yes"], COUNT, p=[0.8, 0.2]),
    }
)
DRAWS, WEIGHTS = _RNG.random(COUNT), _RNG.uniform(1, 6, COUNT)


def chance(rows, level=-2.0):
    return expit(
        level + (rows.age - 54) / 20 + (rows.waist - 95) / 18 + 0.6 * (rows.smokes == "yes")
    )


def model(rows):
    return pd.DataFrame({"no": 1 - chance(rows), "yes": chance(rows)})


def happened(chances):
    return pd.Series(np.where(chances > DRAWS, "yes", "no"))


RISK, RARE = chance(ROWS), chance(ROWS, -6.0)
POINTS = (ROWS.age // 10 + ROWS.waist // 8 + 2 * (ROWS.smokes == "yes")).astype(int)
# Name: the scores, their truth, and further settings.
KINDS = {
    "called": (RISK, happened(RISK), {}),
    "rare": (RARE, happened(RARE), {}),
    "few flagged": (RISK, happened(RISK), {"threshold": 0.77, "protected": ["sex", "region"]}),
    "tied": (RISK.round(1).clip(0.02, 0.98), happened(RISK), {"threshold": 0.2}),
    "points": (POINTS, happened(RISK), {"threshold": 18}),
    "weighted": (RISK, happened(RISK), {"weights": "w"}),
    "public": (RISK, happened(RISK), {"min_group": 1}),
    "halved": (RISK * np.where(ROWS.sex == "woman", 0.5, 1), happened(RISK), {}),
}


@cache
def explainer(kind):
    scores, truth, settings = KINDS[kind]
    rows = ROWS.assign(w=WEIGHTS) if kind == "weighted" else ROWS
    return prospex.explain(
        model if kind == "called" else scores, rows, truth, effort="quick", **settings
    )


def one_clicks(ex, least=200):
    states = ex.states(ROWS)
    for name in states:
        for state, members in states.groupby(name).indices.items():
            if len(members) >= least:
                yield {name: state}, members


@pytest.mark.parametrize("kind", ["called", "rare", "tied", "points", "weighted", "public"])
def test_one_click_is_within_two_points_at_every_threshold(kind):
    ex, scores = explainer(kind), KINDS[kind][0].to_numpy()
    weights = WEIGHTS if kind == "weighted" else np.ones(COUNT)
    moved = [ex.at_threshold(threshold) for threshold in ex.card.risk.thresholds]
    limit = 1e-6 if kind == "public" else 0.02
    for click, members in [({}, np.arange(COUNT)), *list(one_clicks(ex))[::2]]:
        own, weight = scores[members], weights[members]
        said = [at.query(click).arrays.outcome[1] for at in moved]
        actual = [np.average(own >= at.threshold, weights=weight) for at in moved]
        assert said == pytest.approx(actual, abs=limit)
        assert (np.diff(said) <= 1e-9).all()
        if kind != "points":
            assert ex.query(click).risk["yes"] == pytest.approx(
                np.average(own, weights=weight), rel=0.01, abs=1e-4
            )


@pytest.mark.parametrize(
    ("kind", "threshold"), [("called", 0.137), ("tied", 0.295), ("tied", 0.305), ("points", 17.5)]
)
def test_a_threshold_that_is_not_on_offer(kind, threshold):
    answer = explainer(kind).at_threshold(threshold).query()
    assert answer.outcome["yes"] == pytest.approx((KINDS[kind][0] >= threshold).mean(), abs=0.005)
    assert not answer.counted


def test_the_outcome_is_still_the_share_that_gets_each_label():
    ex = explainer("called")
    assert ex.threshold == 0.5 and ex.overall.outcome["yes"] == pytest.approx((RISK > 0.5).mean())
    assert ex.at_threshold(0.1).at_threshold(None).overall.outcome.equals(ex.overall.outcome)
    assert ex.at_threshold(0.1).overall.risk.equals(ex.overall.risk)
    assert list(ex.network.states[OUTCOME]) == ["no", "yes"]


def test_ranks_and_labels_have_no_risk():
    ranks = explainer("points")
    assert ranks.overall.risk is None and ranks.overall.risk_interval is None
    assert not {"Brier", "calibration error"} & set(ranks.scores.measure)
    assert example_explainer().overall.risk is None
    with pytest.raises(ProspexError, match="no threshold to move"):
        example_explainer().at_threshold(0.2)


@pytest.mark.parametrize("threshold", [0, 1, 10, -0.1, "0.2", np.nan])
def test_a_threshold_off_the_scale_is_refused(threshold):
    with pytest.raises(ProspexError, match="between 0 and 1"):
        explainer("called").at_threshold(threshold)


@pytest.mark.parametrize("kind", ["called", "rare"])
@pytest.mark.parametrize("capacity", [0.02, 0.2, 0.5])
def test_a_capacity_is_nearly_filled(kind, capacity):
    flagged = (KINDS[kind][0] >= explainer(kind).threshold_for(capacity)).mean()
    assert capacity - 0.02 < flagged <= capacity + 0.001


@pytest.mark.parametrize(
    ("kind", "limit"), [("called", 0.03), ("weighted", 0.03), ("public", 1e-6)]
)
@pytest.mark.parametrize("threshold", [0.05, 0.1, 0.237, 0.5])
def test_everyones_rates_follow_the_threshold(kind, limit, threshold):
    ex, weights = explainer(kind).at_threshold(threshold), WEIGHTS if kind == "weighted" else None
    true, said = KINDS[kind][1] == "yes", threshold <= RISK
    table = metrics.confusion_matrix(true, said, sample_weight=weights, normalize="all")
    assert ex.overall.confusion.to_numpy() == pytest.approx(table.T, abs=limit / 4)
    rates, scores = ex.overall.rates.value, ex.scores.set_index(["measure", "state"]).model
    for name, measure in (("recall", metrics.recall_score), ("precision", metrics.precision_score)):
        assert rates[name] == pytest.approx(measure(true, said, sample_weight=weights), abs=limit)
        assert scores[name, "yes"] == pytest.approx(rates[name], abs=0.001)


@pytest.mark.parametrize("kind", ["called", "rare", "tied", "weighted"])
def test_scores_are_scikit_learns(kind):
    (said, truth, _), weights = KINDS[kind], WEIGHTS if kind == "weighted" else None
    scores, true = (
        explainer(kind).scores.drop_duplicates("measure").set_index("measure"),
        truth == "yes",
    )
    naive = np.full(COUNT, np.average(true, weights=weights))
    briers = [metrics.brier_score_loss(true, p, sample_weight=weights) for p in (said, naive)]
    assert scores.model["AUC"] == pytest.approx(
        metrics.roc_auc_score(true, said, sample_weight=weights), abs=0.001
    )
    assert scores.loc["Brier", ["model", "baseline"]].tolist() == pytest.approx(briers, rel=0.005)
    assert scores.index[0] == "AUC" and scores.index[-1] == "accuracy"


def test_the_calibration_error_stands_out_from_chance_only_when_it_should():
    def ratio(kind):
        score = explainer(kind).scores.set_index("measure").loc["calibration error"]
        return score.model / score.baseline

    assert ratio("called") < 1.7 < 2.5 < ratio("halved")


def test_the_precision_of_a_model_that_flags_few_is_counted():
    said, true = RISK >= 0.77, happened(RISK) == "yes"
    rates = explainer("few flagged").overall.rates
    assert 20 <= said.sum() < 40 and rates.counted.all()
    assert rates.value["precision"] == pytest.approx(true[said].mean())


def test_a_groups_few_flagged_cases_are_not_taken_to_be_like_its_others():
    ex = explainer("few flagged")
    for region in "abcde":
        for clicks in ({"region": region}, {"region": region, "sex": "man"}):
            flagged = ex.query(clicks).confusion.loc["yes"]
            assert flagged["yes"] >= 0.6 * flagged.sum()


@pytest.mark.parametrize("clicks", [{}, {"sex": "man"}, {"region": "b"}])
def test_the_share_flagged_is_the_same_in_the_confusion_matrix(clicks):
    ex = explainer("few flagged")
    for threshold in ex.card.risk.thresholds:
        answer = ex.at_threshold(threshold).query(clicks)
        assert answer.confusion.sum(axis=1).tolist() == pytest.approx([*answer.outcome], abs=1e-6)


def test_everyones_calibration_is_counted():
    points, edges = explainer("called").overall.calibration, [0]
    assert len(points) >= 8 and points.counted.all()
    order = np.argsort(RISK.to_numpy(), kind="stable")
    for point in points.itertuples():
        edges.append(edges[-1] + round(point.share * COUNT))
        rows = order[edges[-2] : edges[-1]]
        assert point.observed == pytest.approx((happened(RISK)[rows] == "yes").mean(), abs=0.005)
        assert point.score == pytest.approx(RISK[rows].mean(), abs=0.005)


def all_gaps(ex):
    return [*ex.gaps(), *ex.gaps(higher=False), *filter(None, [ex.overall_gap()])]


@pytest.mark.parametrize("kind", ["called", "rare", "weighted", "public"])
def test_a_calibrated_model_has_no_gap(kind):
    assert all_gaps(explainer(kind)) == []


def test_a_halved_risk_is_found_by_its_one_click():
    ex = explainer("halved")
    assert [gap.evidence for gap in all_gaps(ex)] == [{"sex": ["woman"]}] and not ex.gaps()
    women, men = ex.query({"sex": "woman"}), ex.query({"sex": "man"})
    assert women.risk_interval.high["yes"] < women.truth_interval.low["yes"]
    assert men.risk["yes"] == pytest.approx(men.truth["yes"], abs=0.02)
    curve = women.calibration
    assert (curve.observed > curve.score).all()


def test_a_group_in_which_the_score_tells_nothing_shows_a_flat_curve():
    blind = ROWS.region == "a"
    truth = happened(RISK.mask(blind, RISK.mean()))
    ex = prospex.explain(RISK, ROWS, truth, effort="quick").at_threshold(0.2)
    answer, true = ex.query({"region": "a"}), truth[blind] == "yes"
    assert answer.rates.value["recall"] == pytest.approx(
        (RISK[blind][true] >= 0.2).mean(), abs=0.06
    )
    assert (
        answer.calibration.observed.max()
        < 0.35
        < ex.query({"region": "b"}).calibration.observed.max()
    )


WORDS = {
    "flagged": lambda said, true: said,
    "not flagged": lambda said, true: ~said,
    "caught": lambda said, true: said & true,
    "missed": lambda said, true: ~said & true,
    "false alarm": lambda said, true: said & ~true,
}


@pytest.mark.parametrize(("kind", "limit"), [("called", 0.09), ("public", 1e-6)])
@pytest.mark.parametrize("word", WORDS)
def test_asking_backwards_shows_who_they_are(kind, limit, word):
    ex = explainer(kind).at_threshold(0.2)
    for clicks, among in (({}, True), ({"sex": "man"}, ROWS.sex == "man")):
        chosen = WORDS[word](RISK >= 0.2, happened(RISK) == "yes") & among
        answer, states = ex.query({OUTCOME: word, **clicks}), ex.states(ROWS[chosen])
        assert answer.rows == pytest.approx(chosen.sum(), rel=1.5 * limit)
        assert answer.risk["yes"] == pytest.approx(RISK[chosen].mean(), abs=limit / 3)
        for name in states:
            shares = states[name].value_counts(normalize=True)
            assert answer.marginals[name].sub(shares, fill_value=0).abs().max() < limit


def test_backward_evidence_has_several_spellings():
    ex = explainer("called")
    missed = ex.query({OUTCOME: "Missed"})
    assert missed.evidence == {OUTCOME: ["no"], TRUE_OUTCOME: ["yes"]}
    assert ex.query(missed.evidence).to_dict() == missed.to_dict()
    assert ex.query({OUTCOME: Not("flagged")}).evidence == {OUTCOME: ["no"]}
    for evidence, cause in (
        ({OUTCOME: "mised"}, "'missed'"),
        ({OUTCOME: ["missed", "caught"]}, "alone"),
    ):
        with pytest.raises(ProspexError, match=cause):
            ex.query(evidence)
    with pytest.raises(ProspexError, match="chosen by their features"):
        ex.what_if({OUTCOME: "missed"}, {"smokes": "no"})


def test_asking_backwards_for_a_range_or_a_label_alone():
    rows = prospex.testing.example_rows(2000)
    amounts, labels = example_explainer("amount"), example_explainer()
    said, outcome = rows.age * 2.5 + rows.debt, amounts.about.outcome
    answer, chosen = amounts.query({OUTCOME: outcome.states[-1]}), said >= outcome.edges[-1]
    assert answer.rows == chosen.sum() and answer.expected == pytest.approx(
        said[chosen].mean(), rel=0.01
    )
    assert answer.marginals["age"].iloc[-1] == pytest.approx(
        (rows.age[chosen] >= 60).mean(), abs=0.01
    )
    assert labels.query({OUTCOME: "flagged"}).marginals["home"]["rent"] == pytest.approx(1)


def test_what_ifs_move_the_risk_as_the_model_does():
    ex, old = explainer("called").at_threshold(0.2), ROWS[ROWS.sex == "man"]
    tried, after = ex.what_if({"sex": "man"}, {"smokes": "yes"}), chance(old.assign(smokes="yes"))
    assert tried.attrs["risk_unchanged"]["yes"] == pytest.approx(chance(old).mean(), abs=0.001)
    assert tried.attrs["risk"]["yes"] == pytest.approx(after.mean(), abs=0.015)
    assert tried["yes"] == pytest.approx((after >= 0.2).mean(), abs=0.025)
    ignored = ex.what_if({"smokes": "no"}, {"region": "a"})
    assert ignored.attrs["risk"] == ignored.attrs["risk_unchanged"]
    assert ignored.to_dict() == ignored.attrs["unchanged"]


def test_several_classes_have_mean_probabilities_and_a_confusion_matrix():
    def three(rows):
        logits = np.column_stack([0 * rows.age, (rows.age - 60) / 15, (rows.waist - 105) / 9])
        return pd.DataFrame(softmax(logits, axis=1), columns=["low", "mid", "top"])

    chances = three(ROWS)
    truth = pd.Series(
        chances.columns[(chances.cumsum(axis=1).to_numpy() < DRAWS[:, None]).sum(axis=1)]
    )
    ex = prospex.explain(three, ROWS, truth, effort="quick")
    for click, members in one_clicks(ex):
        answer, own = ex.query(click), chances.iloc[members]
        assert answer.risk.tolist() == pytest.approx(own.mean().tolist(), abs=0.002)
        table = pd.crosstab(own.idxmax(axis=1), truth[members], normalize=True)
        assert answer.confusion.sub(table, fill_value=0).abs().max(axis=None) < 0.04
    pair = (ROWS.sex == "man") & (ROWS.smokes == "yes")
    risk = ex.query({"sex": "man", "smokes": "yes"}).risk
    assert risk.tolist() == pytest.approx(chances[pair].mean().tolist(), abs=0.03)
    for waist in (80, 100, 110, 125):  # the model is right, so the truth is its probabilities
        real = three(ROWS.assign(waist=waist)).mean().tolist()
        assert ex.query({"waist": waist}).truth.tolist() == pytest.approx(real, abs=0.05)
    auc = metrics.roc_auc_score(truth, chances, multi_class="ovr")
    assert ex.scores.model[0] == pytest.approx(auc, abs=0.001) and all_gaps(ex) == []
    with pytest.raises(ProspexError, match="more than two classes"):
        ex.at_threshold(0.3)


@pytest.mark.parametrize("kind", KINDS)
def test_any_answer_holds_together_and_survives_saving(kind, tmp_path):
    ex, rng = explainer(kind), np.random.default_rng(0)
    ex.save(tmp_path / "risk.prospex")
    loaded = prospex.load(tmp_path / "risk.prospex")
    for _ in range(40):
        names = rng.permutation(list(ex.variables))[: rng.integers(6)].tolist()
        evidence = {name: str(rng.choice(ex.variables[name].states)) for name in names}
        threshold = float(rng.choice(ex.card.risk.thresholds))
        answer = ex.at_threshold(threshold).query(evidence)
        assert answer.to_dict() == loaded.at_threshold(threshold).query(evidence).to_dict()
        above = answer.spread[answer.spread.index.left >= threshold].sum()
        assert above == pytest.approx(answer.outcome["yes"], abs=1e-6)
        assert answer.confusion.sum().tolist() == pytest.approx(answer.truth.tolist(), abs=0.01)
        if set(evidence) <= set(ex.features):
            flagged = answer.confusion.sum(axis=1)["yes"]
            expected = answer.outcome["yes"]
            # Kept rows fill the table however few they are, but then only move the share.
            if kind == "public":
                inside = (ex.states(ROWS)[list(evidence)] == pd.Series(evidence)).all(axis=1)
                expected = (RISK[inside] >= threshold).mean() if inside.any() else expected
            assert flagged == pytest.approx(expected, abs=1e-6)
        assert (answer.interval.low <= answer.outcome + 1e-9).all()
        assert (answer.interval.high >= answer.outcome - 1e-9).all()
        assert np.isfinite(answer.arrays.bits).all() and np.isfinite(answer.arrays.bars).all()


def test_intervals_cover_about_nine_in_ten_at_moved_thresholds():
    whole = populations.at_risk("risk")
    runs = pd.concat(
        populations.compared_risks(whole, 2000, s, 60, effort="quick") for s in range(3)
    )
    # One fit's coverage of one figure has a standard deviation of about 0.07.
    assert runs.groupby("figure").covered.mean().between(0.8, 0.99).all()
