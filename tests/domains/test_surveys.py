import pytest
from sklearn.metrics import roc_auc_score

import prospex
from prospex.plugin import Adapter, DomainPack, hookimpl, registry
from prospex.spec import read_spec


def build_and_keep_models(domain, task):
    """The explainer, and each of its fitted models' inputs and truth on the validation rows."""
    models = []
    stock = registry().get(Adapter, "scikit-learn")

    def adapt(estimator, spec):
        models.append(estimator)
        return stock.adapt(estimator, spec)

    class Spy:
        @hookimpl
        def prospex_adapters(self):
            return [Adapter("spy", stock.applies, adapt, priority=100)]

    pack = registry().get(DomainPack, domain)
    spec = read_spec(pack.spec)[task].model_copy(update={"effort": "quick"})
    table = pack.load()
    with registry().using(Spy()):
        explainer = prospex.build(spec, table)
    from prospex._build.api import _training_rows

    held = table[~_training_rows(table, table[spec.data.truth], spec)]
    return explainer, models, held.dropna(subset=spec.data.truth)


def test_the_survey_is_cleaned_and_keeps_incomplete_rows():
    table = registry().get(DomainPack, "health").load()
    numbers = table.select_dtypes("number")
    assert len(table) == 5533 and table["age"].min() == 18
    assert not ((numbers > 0) & (numbers < 1e-9)).any().any()
    assert (table["income"] == 0).any()
    assert table["sitting"].max() <= 24
    assert table.isna().any(axis=1).sum() > 1000
    assert not table.isin(["Don't Know", "Refused"]).any().any()


def test_both_diabetes_models_reach_their_auc_without_a_giveaway():
    explainer, models, held = build_and_keep_models("health", "diabetes")
    assert explainer.models == ["logistic", "boosted"]
    assert 18 <= len(explainer.features) <= 24
    assert all(feature.theme for feature in explainer.features.values())
    for model in models:
        chance = model.predict_proba(held[model.feature_names_in_])[:, 1]
        assert roc_auc_score(held["diabetes"] == "yes", chance) == pytest.approx(0.83, abs=0.025)
