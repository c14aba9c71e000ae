from types import SimpleNamespace

import pytest

import prospex
from prospex import OUTCOME, ProspexError
from prospex.plugin import Discretizer, Learner, Registry, hookimpl, registry
from tests import loans
from tests.running import PROSPEX, install_plugin, run

ROWS, _ = loans.applicants(400)


def providing(hook, *parts):
    return SimpleNamespace(**{hook: hookimpl(lambda: list(parts))})


def test_an_outside_plugin_is_found_and_a_broken_one_is_reported_by_name(tmp_path):
    install_plugin(tmp_path, "a_broken", "import no_such_library")
    env = install_plugin(
        tmp_path,
        "outside",
        "from prospex.plugin import Learner, hookimpl\n"
        "class Own(Learner): pass\n"
        "@hookimpl\ndef prospex_learners():\n    return [Own('bare', lambda job: [])]",
    )
    lines = {line.split()[0]: line for line in run(PROSPEX, "plugins", env=env).stdout.splitlines()}
    assert "BROKEN: ModuleNotFoundError: No module named 'no_such_library'" in lines["a_broken"]
    assert "outside 1.0" in lines["outside"] and "learner bare" in lines["outside"]
    assert "domain health" in lines["health"]


def test_a_plugin_can_be_turned_off_by_name(monkeypatch):
    monkeypatch.setenv("PROSPEX_DISABLE", "classic-learners, pickle")
    with pytest.raises(ProspexError, match="Plugin 'classic-learners' is off"):
        Registry().discover().get(Learner, "pc")


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        (providing("prospex_lerners"), "prospex_lerners"),
        (providing("prospex_learners", "text"), "must give Learner objects"),
        (providing("prospex_learners", Learner("pc", list)), "name 'pc' is taken"),
        (SimpleNamespace(prospex_learners=hookimpl(lambda extra: [])), "extra"),
        (SimpleNamespace(), "provides nothing"),
    ],
)
def test_a_faulty_plugin_is_refused_when_it_is_added(plugin, message):
    with pytest.raises(ProspexError, match=rf"(?s)'mine'.*{message}"):
        Registry().discover().add(plugin, "mine")


@pytest.mark.parametrize(
    ("learn", "message"),
    [
        (lambda job: [*job.required, ("Home", "Age")], r"forbidden arc \('Home', 'Age'\)"),
        (lambda job: [(name, OUTCOME) for name in job.features], "6 parents; max_parents is 2"),
        (lambda job: [], "lacks the required arc"),
        (lambda job: [*job.required, (OUTCOME, "Age")], "cycle"),
        (lambda job: [("Age", "ghost")], "no node 'ghost'"),
        (lambda job: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_learner_that_breaks_the_rules_is_refused_by_name(learn, message):
    rules = {"edges": [("Age", OUTCOME)], "forbidden_edges": [("Home", "Age")], "max_parents": 2}
    with (
        registry().using(providing("prospex_learners", Learner("rogue", learn))),
        pytest.raises(ProspexError, match=f"learner 'rogue'.*{message}"),
    ):
        prospex.explain(loans.rule, ROWS, learner="rogue", effort="quick", **rules)


def test_a_discretizer_that_cuts_too_finely_is_refused_by_name():
    fine = Discretizer(
        "fine", lambda job: {column.name: column.candidates for column in job.columns}
    )
    with (
        registry().using(providing("prospex_discretizers", fine)),
        pytest.raises(ProspexError, match=r"discretizer 'fine'.*6 is the most"),
    ):
        prospex.explain(loans.rule, ROWS, discretizer="fine", effort="quick")
