"""The packs' views on made-up rows, which are chosen to fool them."""

import csv
import io

import numpy as np
import pytest
from scipy.stats import bootstrap

from prospex import Visit, testing
from prospex.domains.health import net_benefit
from prospex.domains.social_care import caseload
from prospex.plugin import View, registry, views_for
from prospex.ui.messages import translated
from tests.domains.made_up import (
    COUNTRIES,
    OPTIONS,
    PACK_VIEWS,
    PATIENTS,
    patients,
    screening,
    warnings,
)
from tests.domains.packs import shown
from tests.pseudo import Pseudo, english_in, say


@pytest.mark.parametrize("name", PACK_VIEWS)
def test_a_view_keeps_the_contract_and_is_shown_only_if_asked_for(name):
    asking = OPTIONS | {"displacement": {"countries": True}}
    testing.check_view(registry().configured(asking).get(View, name), PACK_VIEWS[name]())
    assert views_for(PACK_VIEWS[name](), [name])
    assert not views_for(testing.example_explainer("risk"), [name])


@pytest.mark.parametrize("name", PACK_VIEWS)
def test_a_view_has_no_english_of_its_own(name):
    def texts(data):
        if isinstance(data, dict | list):
            return [
                t for own in (data.values() if isinstance(data, dict) else data) for t in texts(own)
            ]
        return [data] * isinstance(data, str)

    visit = Visit(PACK_VIEWS[name]())
    about = visit.explainer.about
    visit.toggle(about.features[-1].name, 0)
    kinds = "caught missed false_alarm rightly_left unknown reached needless by_missed"
    own = [
        *COUNTRIES,
        *kinds.split(),
        about.noun,
        about.outcome.label,
        *(card.label for card in about.models.values()),
    ]
    own += [word for feature in about.features for word in (feature.label, *feature.levels)]
    title = registry().get(View, name).title
    with translated(Pseudo()):
        assert english_in(texts(shown(name, visit).state), own) == []
        assert views_for(visit.explainer, [name])[0].title == say(title)


def test_a_country_is_named_in_the_language_and_found_in_any():
    def found(text):
        return [name for name, _ in shown("countries", visit).send("search", text)["lines"]]

    visit = Visit(warnings())
    assert {*found("Turquía\u060c جنوب السودان")} == {"Türkiye", "South Sudan"}
    with translated("fr"):
        assert {*found("Sudan")} == {"Soudan", "Soudan du Sud"}


def test_a_countrys_years_are_marked_and_no_figure_contradicts_its_mark():
    ((country, cells),) = shown("countries", Visit(warnings())).send("search", " TURK")["lines"]
    assert country == "Türkiye"
    assert [cell[:3] for cell in cells] == [
        ["caught", "90%", "crisis"],
        ["missed", "19.7%", "crisis"],
        ["false_alarm", "20%", "none"],
        ["rightly_left", "1%", "none"],
        ["unknown", "50%", "?"],
    ]


def test_every_country_can_be_found_and_downloaded_safely():
    visit = Visit(warnings())
    view = shown("countries", visit)
    assert len(view.state["lines"]) == 20 and view.state["more"] == "Show all 30 countries"
    lines = list(csv.reader(io.StringIO(view.send("download")["content"])))
    assert len(lines) == 151 and lines[1][:2] == ["'=cmd|<b>x</b>", "2020"]
    view.send("order", "by_name")
    found = view.send("search", "sudan, türk")["lines"]
    assert [country for country, _ in found] == ["South Sudan", "Sudan", "Türkiye"]
    visit.set("war", "yes")
    assert [cell is None for cell in view.state["lines"][0][1]] == [False] * 2 + [True] * 3
    assert len(view.send("download")["content"].splitlines()) == 1 + 3 * 2
    assert view.send("search", "Atlantis")["summary"].startswith("No country of")
    visit.select({"@outcome": "missed"})
    visit.set_threshold(1e-12)
    assert view.state["summary"].startswith("No country matches")


def curve(explainer, evidence, thresholds):
    return [net_benefit.point(explainer.at_threshold(t).query(evidence).arrays) for t in thresholds]


@pytest.mark.parametrize("area", ["west", "east"])
def test_with_rows_the_curve_is_that_of_dcurves(area):
    from dcurves import dca

    thresholds = [*net_benefit.thresholds(screening(1), 0.5), 0.1234, 0.99]
    expected = dca(PATIENTS.query("area == @area"), "ill", ["risk"], thresholds).set_index("model")
    points = curve(screening(1), {"area": area}, thresholds)
    for ours, model, column in [
        ([p.model.value for p in points], "risk", "net_benefit"),
        ([p.everyone.value for p in points], "all", "net_benefit"),
        ([p.tests_avoided.value for p in points], "risk", "net_intervention_avoided"),
    ]:
        assert ours == pytest.approx(expected.loc[model, column].tolist(), abs=1e-5)


@pytest.mark.parametrize("t", [0.1, 0.2, 0.4])
def test_with_rows_the_curves_intervals_are_the_bootstraps(t):
    (point,) = curve(screening(1), {}, [t])
    gain, flagged = (PATIENTS["ill"] - t) / (1 - t), PATIENTS["risk"] >= t
    for ours, each in [(point.model, gain * flagged), (point.over_everyone, -gain * ~flagged)]:
        found = bootstrap(
            [each],
            np.mean,
            n_resamples=999,
            confidence_level=0.9,
            method="percentile",
            random_state=0,
        )
        low, high = found.confidence_interval
        assert ours[1:] == pytest.approx((low, high), abs=0.12 * (high - low))


def test_without_rows_the_curves_intervals_hold_the_populations():
    everyone, held = patients(100_000, seed=1), []
    groups = [{}, {"sex": "f"}, {"area": "east"}, {"area": "isle"}, {"sex": "m", "area": "west"}]
    for evidence in groups:
        real = everyone[everyone[list(evidence)].eq(evidence).all(axis=1)]
        for point in curve(screening(), evidence, [0.05, 0.1, 0.2, 0.3, 0.4]):
            t = point.threshold
            benefit = ((real["chance"] - t) / (1 - t) * (real["risk"] >= t)).mean()
            held.append(point.model.low <= benefit <= point.model.high)
    assert not screening().keeps_rows and np.mean(held) >= 0.8


@pytest.mark.parametrize(
    ("model", "evidence", "threshold", "said"),
    [
        ("risk", {"area": "west"}, 0.2, "does better than testing everyone, and than"),
        ("risk", {"area": "east"}, 0.05, "testing everyone does better"),
        ("noise", {}, 0.15, "testing everyone does better"),
        ("noise", {}, 0.4, "testing no one does better"),
        ("noise", {}, 0.01, "not clearly better than testing everyone."),
    ],
)
def test_the_curves_verdict(model, evidence, threshold, said):
    visit = Visit(screening().using(model))
    view = shown("decision-curve", visit)
    visit.select(evidence)
    visit.set_threshold(threshold)
    assert said in view.state["verdict"]
    assert model == "risk" or view.state["range"].startswith("At no threshold")


def test_no_curve_is_drawn_for_a_tiny_group_or_at_a_fixed_threshold():
    visit = Visit(screening())
    view = shown("decision-curve", visit)
    visit.select({"area": "isle", "sex": "f", "age": 21})
    assert view.state["verdict"].startswith("Too few") and "chart" not in view.state
    assert not views_for(screening().at_threshold(0.2, fixed=True), ["decision-curve"])


def number(text):
    return int(text.replace(",", ""))


@pytest.mark.parametrize(("evidence", "count"), [({}, 37), ({}, 600), ({"sex": "f"}, 150)])
def test_with_rows_a_caseload_is_the_highest_risks(evidence, count):
    real = PATIENTS[PATIENTS[list(evidence)].eq(evidence).all(axis=1)]
    real = real.assign(assessed=real["risk"].rank(ascending=False) <= count)
    real = real.assign(
        reached=real["assessed"] * real["ill"], missed=~real["assessed"] * real["ill"]
    )
    visit = Visit(screening(1))
    visit.select(evidence)
    state = shown("caseload", visit).send("plan", f"{len(real):,}", str(count))
    reached, missed = real["reached"].sum(), real["missed"].sum()
    assert [number(part[3]) for part in state["parts"]] == [reached, missed, count - reached]
    expected = real.groupby("area")[["reached", "missed", "ill", "assessed"]].sum()
    lines = {line["name"]: line["counts"] for line in state["splits"][1]["lines"]}
    for area in ("east", "west"):
        assert [number(value) for value, _ in lines[area]] == expected.loc[area].tolist()
    assert lines["isle"][:2] == [["", "too few to tell"]] * 2


def test_a_caseload_names_the_group_that_is_passed_over_and_no_other():
    visit = Visit(screening())
    view = shown("caseload", visit)
    by_sex, by_area = (" ".join(split["findings"]) for split in view.state["splits"])
    assert "less often in “east”" in by_area and "For 1 group, too few" in by_area
    assert by_sex.startswith("No group's need is clearly") and "does not show" in by_sex
    visit.use_model("noise")
    assert all(split["findings"][0].startswith("No group") for split in view.state["splits"])
    state = view.send("plan", "10000", "1000")
    low, high = map(number, state["parts"][0][4].strip("()").split("–"))
    assert low < 1000 * PATIENTS["ill"].mean() < high  # no better than at random
    assert "Even a perfect model" in state["summary"][1]


@pytest.mark.parametrize("size", [150, 20_000])
def test_a_caseloads_ranges_hold_for_new_populations(size):
    explainer, held = caseload.at_capacity(screening(), {}, 0.2), []
    found = caseload.totals(explainer.overall.arrays, 1, size)
    for seed in range(1, 31):
        ill = patients(size, seed).sort_values("risk", ascending=False)["ill"]
        real = ill.iloc[: size // 5].sum(), ill.iloc[size // 5 :].sum()
        held += [f.low <= n <= f.high for f, n in zip(found[2:4], real, strict=True)]
    assert np.mean(held) >= 0.8
    assert found.reached.high - found.reached.low < found.assessed * (0.45 if size < 200 else 0.12)


def test_a_caseloads_parts_add_up_as_they_are_shown():
    state = shown("caseload", Visit(screening())).send("plan", "123456", "40000")
    reached, missed, _ = (number(part[3]) for part in state["parts"])
    assert f"about {reached + missed:,} would have" in state["summary"][0]
    for line in state["splits"][0]["lines"]:
        reached, missed, in_need, _ = (number(value) for value, _ in line["counts"])
        assert reached + missed == in_need


def test_a_caseload_follows_the_threshold_until_a_number_is_typed():
    visit = Visit(screening())
    view = shown("caseload", visit)
    visit.set_threshold(0.4)
    flagged = 10_000 * (PATIENTS["risk"] >= 0.4).mean()
    assert number(view.state["example"]) == pytest.approx(flagged, abs=50)
    view.send("plan", "5 000", "2,000")
    view.send("use")
    assert visit.answer.outcome.iloc[1] == pytest.approx(0.4, abs=0.001)
    fixed = shown("caseload", Visit(screening().at_threshold(0.4, fixed=True)))
    assert "cannot be changed" in fixed.send("plan", "10000", "5")["how"]


@pytest.mark.parametrize(
    ("typed", "box"),
    [
        (("", ""), 0),
        (("1.5", ""), 0),
        (("-5", "1"), 0),
        (("9" * 400, ""), 0),
        (("50", "50"), 1),
        (("50", "0"), 1),
        (("50", "1,5"), 1),
    ],
)
def test_a_caseload_refuses_numbers_that_make_no_sense(typed, box):
    assert shown("caseload", Visit(screening())).send("plan", *typed)["box"] == box
