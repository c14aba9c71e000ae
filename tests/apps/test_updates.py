"""What a running service makes of files that change. Each look is taken by hand."""

import shutil
import threading
import time
from functools import partial

import pytest
import requests
import tomli_w

import prospex
from prospex.apps.server import catalog, listener, watcher
from prospex.apps.server.access import Visitor
from prospex.apps.server.addresses import encoded
from prospex.apps.server.service import Service
from prospex.apps.server.site import read_site
from prospex.apps.server.watcher import Watcher
from prospex.testing import example_explainer, example_rows
from tests.hosted import awaited, hosted
from tests.running import wait_until
from tests.sites import SECRETS, bearer

LOGIN = {"tokens": {"robot": {"env": "ROBOT"}}}
ROBOT = Visitor("robot")
TASKS = """
data.path = "rows.csv"
models.m.column = "outcome"
tasks.early.title = "Early arrears"
tasks.late.title = "Late arrears"
"""


class Running:
    """A service and its watcher, on a site file that lists `a.prospex` or what is given."""

    def __init__(self, **listings):
        self.write(**listings)
        site = read_site(self.file)
        self.service = Service(catalog.site_entries(site), site)
        exposed = partial(listener.refuse_exposure, "0.0.0.0")
        self.watcher = Watcher(self.service, catalog.site_entries, self.file, exposed)
        self.settle()

    def write(self, keys=(), **listings):
        explainers = listings or {"a": {"file": "a.prospex"}}
        self.file.write_text(
            tomli_w.dumps({"login": LOGIN, "explainers": explainers, **dict(keys)})
        )

    def look(self, times=2):
        for _ in range(times):
            awaited(self.watcher.look())

    def settle(self):
        def has_settled():
            self.look()
            entries = self.service.entries.values()
            return not any("building" in (e.status, e.update) or e.is_busy for e in entries)

        wait_until(has_settled)

    def state(self, slug="a"):
        entry = self.service.entries[slug]
        return entry.explainer.about.build.id if entry.explainer else entry.status, entry.update


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """The ids of `a.prospex` and `b.prospex`, in the folder of the site file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROBOT", SECRETS["ROBOT"])
    monkeypatch.setattr(Running, "file", tmp_path / "site.toml", raising=False)
    both = example_explainer("risk"), example_explainer()
    for explainer, name in zip(both, "ab", strict=True):
        explainer.save(f"{name}.prospex")
    return [explainer.about.build.id for explainer in both]


@pytest.fixture
def builder(builds, tmp_path, monkeypatch):
    """Gives `a.prospex` for a spec's first build, and `b.prospex` once its table has changed."""

    class Builder:
        runs, may_end = 0, threading.Event()

        def __call__(self, owner, spec, table, progress, trust):
            self.runs += 1
            is_changed = "changed" in spec.data.path.read_text()
            assert self.may_end.wait(120)
            progress("Done", 1.0)
            return prospex.load("b.prospex" if is_changed else "a.prospex")

    (tmp_path / "rows.csv").write_text("first")
    (tmp_path / "spec.toml").write_text(TASKS)
    monkeypatch.setattr(catalog, "cached_build", builder := Builder())
    builder.may_end.set()
    yield builder
    builder.may_end.set()


def test_a_new_file_is_served_and_a_bad_or_missing_one_is_refused(builds, tmp_path, caplog):
    site, file = Running(), tmp_path / "a.prospex"
    first, whole = file.read_bytes(), (tmp_path / "b.prospex").read_bytes()
    for content, state in [
        (whole, (builds[1], None)),
        (first[:999], (builds[1], "refused")),
        (None, (builds[1], "refused")),
        (first, (builds[0], None)),
    ]:
        file.write_bytes(content) if content else file.unlink()
        site.settle()
        assert site.state() == state
    assert caplog.text.count("a keeps its last good build") == 2
    assert "cut off or damaged" in caplog.text and "No such file" in caplog.text


def test_a_link_that_is_pointed_elsewhere_is_followed(builds, tmp_path):
    (link := tmp_path / "now.prospex").symlink_to("a.prospex")
    site = Running(a={"file": link.name})
    link.unlink()
    link.symlink_to("b.prospex")
    site.settle()
    assert site.state() == (builds[1], None)


def test_a_site_file_is_not_read_while_it_is_being_written(builds):
    site = Running(a={"file": "a.prospex", "users": []})
    whole = site.file.read_text()
    shutil.copy("b.prospex", "a.prospex")
    for text in (whole[:9], whole.partition("users")[0], whole):
        site.file.write_text(text)
        site.look(1)
        assert not site.service.visible(ROBOT) and not site.service.refusal
    site.settle()
    assert site.state() == (builds[1], None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[explainers", "not valid TOML"),
        ("", "no [explainers] table"),
        ('titel = "x"\n[explainers]', "Did you mean 'title'"),
        ('login.tokens.new.env = "UNSET"', "environment variable UNSET"),
        ('explainers.a.file = "a.prospex"', "anyone who can reach this machine"),
    ],
)
def test_a_bad_site_file_is_refused_and_its_explainers_still_update(builds, text, cause, caplog):
    site = Running()
    good = site.service.site
    site.file.write_text(text)
    site.settle()
    shutil.copy("b.prospex", "a.prospex")
    site.settle()
    assert cause in site.service.refusal and caplog.text.count(cause) == 1
    assert site.service.site == good and site.state() == (builds[1], None)
    site.write({"title": "Mended"})
    site.settle()
    assert (site.service.site.title, site.service.refusal) == ("Mended", "")


@pytest.mark.parametrize(
    ("listing", "is_kept"),
    [
        ({"file": "gone.prospex"}, True),
        ({"file": "a.prospex", "views": ["bored"]}, True),
        ({"file": "a.prospex", "views": ["bored"], "users": ["robot"]}, True),
        ({"file": "gone.prospex", "users": ["robot"]}, False),
        ({"file": "a.prospex", "min_group": 500}, False),
        ({"file": "a.prospex", "threshold": 7.0}, False),
    ],
    ids=str,
)
def test_the_last_good_build_stays_unless_the_listing_forbids_it(builds, listing, is_kept):
    site = Running()
    site.write(a=listing)
    site.settle()
    assert site.state() == ((builds[0], "refused") if is_kept else ("broken", None))


def test_a_changed_table_is_built_while_the_old_build_answers_under_the_new_rules(
    builds, builder, tmp_path
):
    listing = {"spec": "spec.toml", "task": "late"}
    site = Running(a=listing)
    builder.may_end.clear()
    (tmp_path / "rows.csv").write_text("changed")
    wait_until(lambda: site.look() or builder.runs == 2)
    site.write(a=listing | {"users": [], "title": "New", "threshold": 0.2}, b={"file": "b.prospex"})
    wait_until(lambda: site.look() or site.state("b") == (builds[1], None))
    old = site.service.entries["a"].explainer
    assert site.state() == (builds[0], "building") and list(site.service.visible(ROBOT)) == ["b"]
    assert (old.about.title, old.threshold, old.threshold_is_fixed) == ("New", 0.2, True)
    site.write(a=listing)
    builder.may_end.set()
    site.settle()
    assert site.state() == (builds[1], None) and builder.runs == 2


def test_a_build_from_a_table_that_was_still_being_written_is_never_served(
    builds, builder, tmp_path
):
    site = Running(a={"spec": "spec.toml", "task": "late"})
    builder.may_end.clear()
    (tmp_path / "rows.csv").write_text("changed, but half")
    wait_until(lambda: site.look() or builder.runs == 2)
    (tmp_path / "rows.csv").write_text("whole")
    builder.may_end.set()
    wait_until(lambda: not site.service.entries["a"].is_busy)
    assert site.state() == (builds[0], "building")
    site.settle()
    assert site.state() == (builds[0], None) and builder.runs == 3


def test_a_typo_in_a_spec_leaves_its_tasks_served(builds, builder, tmp_path):
    site, kept = Running(a={"spec": "spec.toml"}), (builds[0], "refused")
    for typo, early in (("tasks.late.nuon = 1", (builds[0], None)), ("[tasks", kept)):
        (tmp_path / "spec.toml").write_text(TASKS + typo)
        site.settle()
        assert (site.state("a-early"), site.state("a-late")) == (early, kept)
    (tmp_path / "spec.toml").write_text(TASKS)
    site.settle()
    assert site.state("a-late") == (builds[0], None)


def test_a_failure_is_tried_again_by_itself(builds, builder, tmp_path, monkeypatch):
    (tmp_path / "a.prospex").rename(tmp_path / "away")  # which the spec does not name
    site = Running(a={"spec": "spec.toml", "task": "late"})
    (tmp_path / "away").rename(tmp_path / "a.prospex")
    monkeypatch.setattr("time.monotonic", lambda now=time.monotonic: now() + 60)
    wait_until(lambda: site.look() or site.state() == (builds[0], None))


def test_old_addresses_lead_to_an_explainers_own(builds, builder, tmp_path):
    saved = {"file": "a.prospex"}
    names = {"loan_risk": saved, "ऋण जोखिम": saved, "api": saved, "a?b#c": saved}
    site = Running(**names, Tasks={"spec": "spec.toml"}, one={"spec": "spec.toml", "task": "late"})
    hindi = site.service.path_of("ऋण-जोखिम")
    assert hindi.isascii() and list(site.service.entries) == [
        *("loan_risk", "ऋण-जोखिम", "api-2", "a-b-c", "Tasks-early", "Tasks-late", "one")
    ]
    leads = {
        "/loan-risk": "/loan_risk",
        "/loan_risk/": "/loan_risk",
        "/explainer": hindi,
        hindi.lower(): hindi,
        "/tasks-late": "/Tasks-late",
        "/tasks": "/Tasks-early",  # from when the spec had one task
        "/one-late": "/one",
        "/api": None,
    }
    routes = {old: site.service.routes.get(encoded(old)) for old in leads}
    assert {old: r and site.service.path_of(r.slug) for old, r in routes.items()} == leads


def test_only_the_tasks_of_one_spec_or_section_share_a_menu(builds, builder):
    saved, filed = {"file": "a.prospex"}, {"file": "a.prospex", "section": "Rent"}
    service = Running(a=saved, b=saved, c=filed, d=filed, e={"spec": "spec.toml"}).service
    menus = {
        slug: [*dict(service._surroundings(slug, ROBOT).tasks)] for slug in ("a", "c", "e-late")
    }
    assert menus == {"a": [], "c": ["c", "d"], "e-late": ["e-early", "e-late"]}


def test_a_builds_name_follows_all_that_it_holds():
    rows = example_rows(300, outcome=True)
    names = [
        prospex.explain(rows["outcome"], rows[["home"]], effort="quick", **keys).about.build.id
        for keys in ({}, {}, {"caveats": ["Only tenants."]})
    ]
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize(
    ("typo", "early", "title"),
    [("tasks.late.nuon = 1", 200, "Late arrears"), ("[tasks", 503, "Rent arrears")],
)
def test_what_never_worked_has_its_title_and_says_whom_to_ask(
    builds, builder, tmp_path, typo, early, title
):
    (tmp_path / "spec.toml").write_text(TASKS + typo)
    listed = {
        "rent_arrears": {"spec": "spec.toml"},
        "rent_arrears-hush": {"file": "a.prospex", "users": []},
        "gone": {"file": "gone.prospex", "title": "Evictions"},
    }
    site = Running(**listed)
    site.write({"contact": "the <risk> team"}, **listed)
    site.settle()
    with hosted(site.service) as address:
        get = partial(requests.get, headers=bearer("ROBOT"))
        for path, name in (
            ("rent_arrears-late", title),
            ("rent-arrears-late", title),
            ("gone", "Evictions"),
        ):
            page = get(f"{address}/{path}")
            assert page.status_code == 503 and f"“{name}” is not available" in page.text
            assert "contact the &lt;risk&gt; team" in page.text and str(tmp_path) not in page.text
            assert get(f"{address}/api/explainers/{path}").status_code == 503
        assert get(f"{address}/api/explainers/rent_arrears-early").status_code == early
        hidden, unknown = (get(f"{address}/rent_arrears-{task}") for task in ("hush", "none"))
        assert (hidden.status_code, hidden.text) == (unknown.status_code, unknown.text)


def test_a_program_is_answered_under_an_old_name_and_a_browser_is_sent_on(builds):
    with hosted(Running(loan_risk={"file": "a.prospex"}).service) as address:
        asking = {"headers": bearer("ROBOT"), "allow_redirects": False}
        reply = requests.post(f"{address}/api/explainers/loan-risk/query", json={}, **asking)
        assert reply.json()["build"] == builds[0]
        for old in ("/", "/loan-risk", "/loan_risk/"):
            assert requests.get(address + old, **asking).headers["Location"] == "/loan_risk"


def test_an_unforeseen_failure_to_take_up_the_site_file_is_a_refusal_too(builds, monkeypatch):
    site = Running()
    monkeypatch.setattr(watcher, "read_site", lambda path: 1 / 0)
    site.write(b={"file": "b.prospex"})
    site.settle()
    assert "ZeroDivisionError" in site.service.refusal and list(site.service.entries) == ["a"]


def test_the_health_check_and_the_list_report_a_refusal(builds, tmp_path):
    site = Running()
    with hosted(site.service) as address:

        def reported():
            site.settle()
            listed = requests.get(f"{address}/api/explainers", headers=bearer("ROBOT")).json()
            (own,) = listed["explainers"]
            assert (own["status"], own["build"]) == ("ready", builds[0])
            return requests.get(f"{address}/healthz").json()["status"], own["update"]

        assert reported() == ("ok", None)
        site.file.write_text("[")
        assert reported() == ("degraded", None)
        site.write(a={"file": "gone.prospex"})
        assert reported() == ("degraded", "refused")
        site.write(a={"file": "a.prospex"}, hidden={"file": "gone.prospex", "users": []})
        assert reported() == ("degraded", None)
        assert requests.get(f"{address}/healthz").json() == {"status": "degraded"}
