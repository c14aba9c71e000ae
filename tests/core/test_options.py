"""A plugin's own settings, from a spec or a site, and the choice of views."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import joblib
import pytest
from pydantic import BaseModel

from prospex import ProspexError, check
from prospex.apps.cli import main
from prospex.apps.server.catalog import site_entries
from prospex.apps.server.site import read_site
from prospex.plugin import (
    Adapter,
    DomainPack,
    Learner,
    Model,
    View,
    hookimpl,
    open_model,
    registry,
    views_for,
)
from prospex.spec import ModelSpec, Settings, read_spec
from prospex.testing import check_view, example_explainer, example_rows


class Banner:
    class Options(Settings):
        text: str = "Hello"
        size: int = 1
        file: Path | None = None

    @hookimpl
    def prospex_views(self, options):
        yield View("banner", f"{options.text} {options.size}", lambda visit: options)


class Vault:
    class Options(BaseModel):
        key: str

    @hookimpl
    def prospex_adapters(self, options):
        model = Model(recorded=options.key)
        return [Adapter("vault", lambda source: source == {"in": "vault"}, lambda *_: model, 99)]


@pytest.fixture(autouse=True)
def installed():
    with registry().using(Banner(), "banner"), registry().using(Vault(), "vault"):
        yield


def banner(options):
    return registry().configured(options).get(View, "banner")


def saved_with(**about):
    explainer = example_explainer().reworded()
    explainer.about = explainer.about.model_copy(update=about)
    return explainer


def names(views):
    return [view.name for view in views]


def test_each_thread_gets_parts_made_with_its_own_options():
    with ThreadPoolExecutor(8) as pool:
        titles = list(pool.map(lambda n: banner({"banner": {"size": n}}).title, range(100)))
    assert titles == [f"Hello {n}" for n in range(100)]
    assert banner({}).title == "Hello 1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baner": {}}, "options.baner: There is no plugin 'baner'. Did you mean 'banner'"),
        ({"tuned": {"x": 1}}, "options.tuned.x: the plugin 'tuned' takes no options"),
        ({"banner": {"sise": 1}}, "options.banner.sise: there is no such key. Did you mean 'size'"),
        ({"banner": {"size": "big"}}, "options.banner.size: Input should be a valid integer"),
        ({"vault": {"kee": ""}}, "options.vault.key: Field required.\noptions.vault.kee: there is"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ProspexError, match=message):
        registry().configured(options)


def test_a_required_option_is_asked_for(capsys):
    for spec in (ModelSpec(), ModelSpec(adapter="vault")):
        with pytest.raises(ProspexError, match=r"Plugin 'vault' needs options\.vault\.key"):
            open_model({"in": "vault"}, spec)
    main(["plugins"])
    listed = capsys.readouterr().out
    assert "needs options.vault.key" in listed and "banner; options: text, size, file" in listed


def test_options_reach_the_adapter_of_what_a_file_holds(tmp_path):
    joblib.dump({"in": "vault"}, file := tmp_path / "model.pkl")
    model = open_model(file, ModelSpec(), trust=True, options={"vault": {"key": "k"}})
    assert model.recorded == "k"


def test_only_the_options_of_plugins_with_views_are_saved():
    options = {"banner": {"file": Path("a")}, "vault": {"key": "secret"}}
    assert registry().view_options(options) == {"banner": {"file": "a"}}


@pytest.mark.parametrize("wrap", [set, iter, tuple, lambda parts: dict(enumerate(parts)).values()])
def test_a_hook_may_give_any_iterable(wrap):
    hook = hookimpl(specname="prospex_learners")(lambda: wrap([Learner("mine", list)]))
    with registry().using(SimpleNamespace(any_name=hook)):
        assert "mine" in registry().configured({"banner": {"size": 2}}).all(Learner)


def test_options_that_pluggy_would_not_pass_are_refused():
    plugin = SimpleNamespace(Options=Banner.Options, prospex_views=hookimpl(lambda options=1: []))
    with pytest.raises(ProspexError, match="must have no default"):
        registry().add(plugin, "mine")


def test_a_path_is_relative_to_its_file(tmp_path):
    (tmp_path / "spec.toml").write_text('options.banner = { file = "a.txt", text = "b.txt" }')
    options = banner(read_spec(tmp_path / "spec.toml")[""].options).render(None)
    assert (options.file, options.text) == (tmp_path / "a.txt", "b.txt")


def test_a_home_folder_that_there_is_not_is_a_fault_of_its_key(tmp_path):
    (tmp_path / "spec.toml").write_text('data.path = "~no-such-user/rows.csv"')
    with pytest.raises(ProspexError, match=r"data\.path: there is no home folder ~no-such-user"):
        read_spec(tmp_path / "spec.toml")


def test_the_site_chooses_views_over_the_spec():
    explainer = saved_with(views=["about", "banner"], view_options={"banner": {"text": "Hi"}})
    assert names(views_for(explainer)) == ["about", "banner"]
    (view,) = views_for(explainer, ["banner"], {"banner": {"size": 3}, "vault": {}})
    assert view.title == "Hi 3"


def test_a_file_from_a_machine_with_other_plugins_opens(caplog):
    options = {"absent": {"a": 1}, "banner": {"old": 1}}
    explainer = saved_with(views=["gone", "banner"], view_options=options)
    assert [view.title for view in views_for(explainer, None, {"banner": {"size": 2}})] == [
        "Hello 2"
    ]
    assert all(word in caplog.text for word in ("'gone'", "options.absent", "options.banner.old"))


def test_a_view_is_left_out_where_it_does_not_apply(caplog):
    pair = View("pair", "", lambda v: v.explainer.models[1], applies=lambda ex: len(ex.models) > 1)
    faulty = View("faulty", "", str, applies=lambda ex: 1 / 0)
    with registry().using(SimpleNamespace(prospex_views=hookimpl(lambda: [pair, faulty]))):
        assert names(views_for(example_explainer(), ["pair", "faulty"])) == ["pair"]
        assert "pair" not in names(views_for(example_explainer("amount")))
    assert "'faulty' is left out" in caplog.text
    check_view(pair)


@pytest.fixture
def site(tmp_path):
    (tmp_path / "specs").mkdir()
    example_rows(outcome=True).to_csv(tmp_path / "specs/rows.csv", index=False)
    (tmp_path / "specs/spec.toml").write_text(
        'effort = "quick"\ndata.path = "rows.csv"\nmodels.m.column = "outcome"\n'
        'options.banner = { text = "Spec", size = 1, file = "spec.txt" }\n'
    )

    def write(own, listing):
        text = f'{own}\n[explainers.one]\nspec = "specs/spec.toml"\n{listing}'
        (tmp_path / "site.toml").write_text(text)
        return tmp_path / "site.toml"

    return write


def test_a_listing_wins_over_its_site_and_that_over_the_spec(site, monkeypatch):
    monkeypatch.setattr("prospex.apps.server.catalog.cached_build", lambda _, spec, *a, **k: spec)
    path = site('options.banner = { text = "Site", size = 2 }', "options.banner.size = 3")
    (entry,) = site_entries(read_site(path))
    options = banner(entry.job.make(lambda *_: None).options).render(None)
    assert (options.text, options.size, options.file) == ("Site", 3, path.parent / "specs/spec.txt")
    assert entry.terms.options == {"banner": {"text": "Site", "size": 3}}


@pytest.mark.parametrize("place", [0, 1], ids=["site", "listing"])
def test_check_reports_a_sites_bad_option(site, place, capsys):
    lines = ["", ""]
    lines[place] = "options.banner.sise = 2"
    assert main(["check", str(site(*lines))]) == 1
    assert "options.banner.sise: there is no such key" in "".join(capsys.readouterr())


def test_the_cache_covers_options_and_the_files_that_they_name(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PROSPEX_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("prospex.build", lambda *a, **k: example_explainer())

    def cached(size, content):
        (tmp_path / "site.txt").write_text(content)
        path = site(f'options.banner = {{ size = {size}, file = "site.txt" }}', "")
        site_entries(read_site(path))[0].prepare()
        return next(tmp_path.glob("cache/explainers/*"))

    assert cached(1, "a") == cached(1, "a")
    assert len({cached(1, "a"), cached(2, "a"), cached(1, "b")}) == 3


def test_a_check_loads_a_packs_table_with_the_specs_options(tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('[models.model]\ncolumn = "said"\n[options.shop]\ncolumn = "said"\n')

    class Shop:
        class Options(Settings):
            column: str = "another"

        @hookimpl
        def prospex_domains(self, options):
            rows = example_rows(outcome=True).rename(columns={"outcome": options.column})
            yield DomainPack("shop", spec=spec, load=lambda: rows)

    with registry().using(Shop(), "shop"):
        assert check(registry().get(DomainPack, "shop"))[""].faults == []
