"""No visitor waits for a kernel, nor for a chart that was prepared or that another has seen."""

import json
import sys
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

import prospex
from prospex import OUTCOME, TRUE_OUTCOME, ProspexError, Visit
from prospex.apps.page.shell import Shell
from prospex.apps.page.warming import prepare_tabs
from prospex.apps.server.catalog import ready
from prospex.plugin import View, hookimpl, registry
from prospex.plugins.views import _curves, _graph_figure, how_view, network_view
from prospex.plugins.views._downloads import download
from prospex.plugins.views.review import review_page
from prospex.plugins.views.threads import giving_way
from tests.core import kinds

KINDS = ["two models", "amounts", "risks", "public risks", "public amounts, weights and people"]


def kernels():
    modules = [module for name, module in [*sys.modules.items()] if name.startswith("prospex.")]
    return {own for m in modules for own in vars(m).values() if isinstance(own, Dispatcher)}


def signatures():
    return {(own.__name__, str(types)) for own in kernels() for types in own.signatures}


def use_everything(explainer):
    shell = Shell(explainer)
    visit, tabs = shell._visit, [name for name, _ in json.loads(shell.fixed)["tabs"]]

    def look():
        for tab in tabs:
            visit.open(tab)

    for model in explainer.models:
        visit.use_model(model)
        visit.select({})
        look()
        visit.set("Home", "rent")
        visit.pin(True)
        visit.compare_models(True)
        visit.set("Home", ["rent", "own"])
        visit.set("Age", 41)
        if visit.explainer.threshold is not None:
            visit.set_threshold(visit.explainer.threshold_for(0.4))
        look()
        visit.select(kinds.ROWS.iloc[0].to_dict())
        look()
        visit.select({"Record": "bad"})
        visit.ask_what_if(True)
        with suppress(ProspexError):
            visit.try_change("Age", 33)
        look()
        for kind in ("csv", "html"):
            download(visit, kind)
        visit.ask_what_if(False)
        for name in explainer.features:
            with suppress(ProspexError):  # its predictions are recorded
                visit.explainer.changes(visit.answer, name)
                visit.explainer.what_if(visit.evidence, {"Age": 33, "Home": "rent"})
        visit.show_who({OUTCOME: (0,), TRUE_OUTCOME: (0,)})
        look()
        assert visit.explainer.overview().quiz is not None
    review_page(explainer)
    for held in explainer._data.held.values():  # as a backward question can be
        held.network.propagate(np.zeros((1, held.network.width)))
    assert not any(slot._failed for slot in (*shell.side, *shell.top, *shell.tabs))


@pytest.mark.parametrize("kind", KINDS)
def test_no_kernel_gains_a_signature_once_an_explainer_is_ready(kind, tmp_path):
    kinds.explainer(kind).save(tmp_path / "saved.prospex")
    # As in a new process. Only the kernels that are used again are read back from numba's cache.
    for kernel in kernels():
        kernel._make_finalizer()()
        kernel._reset_overloads()
    assert signatures() == set()
    entry = ready("saved", prospex.load(tmp_path / "saved.prospex"))
    entry.prepare()
    when_ready = signatures()
    use_everything(entry.explainer)
    assert when_ready and signatures() - when_ready == set()


def test_prepared_charts_serve_a_visitor_whatever_they_have_chosen():
    explainer = kinds.explainer("risks")
    stores = _curves._chart, _graph_figure._chart
    for store in stores:
        store.cache_clear()
    assert all(prepare_tabs(explainer, None, {}))
    made = [store.cache_info().misses for store in stores]
    visit = Visit(explainer)
    visit.set("Home", "rent")
    how, network = how_view.render(visit), network_view.render(visit)
    state = json.loads(how.state)
    charts = [how._actions["plot"](state["page"], card["name"])["chart"] for card in state["cards"]]
    graph = network._actions["plot"](json.loads(network.state)["plan"])["chart"]
    assert all(charts) and [store.cache_info().misses for store in stores] == made == [
        len(charts),
        1,
    ]
    assert "✓ rent" in json.loads(network.state)["layers"]["captions"]["text"]
    assert "rent" not in json.dumps(graph)
    assert how._actions["plot"](state["page"] + 1, "Home")["chart"] is None


def test_a_plugins_view_is_prepared_as_the_built_in_ones_are():
    view = View("own", "Own", repr, prepare=lambda visit: visit.explainer.features)
    with registry().using(SimpleNamespace(prospex_views=hookimpl(lambda: [view]))):
        explainer = kinds.explainer("risks")
        assert len([*prepare_tabs(explainer, ["own"], {})]) == len(explainer.features)


def test_a_tab_that_the_site_hides_is_not_prepared():
    assert list(prepare_tabs(kinds.explainer("risks"), ["outcome", "board"], {})) == []


def test_threads_switch_sooner_until_the_last_slow_work_has_ended():
    usual, first, second = sys.getswitchinterval(), giving_way(), giving_way()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert sys.getswitchinterval() < usual / 10
    second.__exit__(None, None, None)
    assert sys.getswitchinterval() == pytest.approx(usual, rel=0.01)
