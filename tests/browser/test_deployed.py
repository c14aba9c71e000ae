"""A protected site as it is really run: two processes under a path prefix, behind nginx."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby
from threading import Event
from urllib.parse import urlencode

import pytest
import requests
import tomli_w
from playwright.sync_api import expect

import prospex
from prospex.apps.server.catalog import gather
from prospex.apps.server.service import Service
from prospex.apps.server.site import Site
from prospex.testing import example_explainer
from prospex.ui.messages import CONNECTION
from tests import loans, sites
from tests.browser.proxy import nginx
from tests.browser.test_pages import fits, serious_findings
from tests.hosted import awaited, hosted, prepared
from tests.live import answers, closes, page
from tests.running import free_port, serving, wait_until
from tests.signing_in import events, is_in, signed_in, try_password

RENTS = {"Home": "rent"}


class Deployment:
    """The two processes serve every test here, as a changed site file needs no restart."""

    def __init__(self, file, url):
        self.file, self.folder, self.url, self.servers = file, file.parent, url, []
        self.protected = tomllib.loads(file.read_text())

    def write(self, **keys):
        self.file.write_text(tomli_w.dumps(self.protected | keys))

    def publish(self, **explainers):
        self.write(public=True, explainers=explainers)

    def reaches(self, **expected):
        """Wait until every process lists just these names, each with its build and update."""

        def listed(server):
            found = requests.get(f"{server}/api/explainers", headers=sites.bearer("ROBOT")).json()
            return {own["name"]: (own["build"], own["update"]) for own in found["explainers"]}

        wait_until(lambda: all(listed(server) == expected for server in self.servers))


@pytest.fixture(scope="module")
def deployed(loan_file, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("deployed"), free_port()
    url = f"http://127.0.0.1:{port}/explain"
    site = Deployment(sites.write_site(folder, loan_file, url=url), url)
    with (
        serving("serve", site.file, env=sites.SECRETS) as first,
        serving("serve", site.file, env=sites.SECRETS) as second,
        nginx(folder, port, [first, second]),
    ):
        site.servers = [first, second]
        yield site


@pytest.fixture
def protected(deployed, loan_explainer):
    loan_explainer.save(deployed.folder / "loans.prospex")
    deployed.write()
    served = loan_explainer.about.build.id, None
    deployed.reaches(loans=served, brief=served, cut=(None, None))
    return deployed


@pytest.fixture
def site(deployed, loan_explainer):
    loan_explainer.save(deployed.folder / "loans.prospex")
    deployed.publish(loans={"file": "loans.prospex"})
    deployed.reaches(loans=(loan_explainer.about.build.id, None))
    return deployed


@pytest.fixture(scope="module")
def newer():
    return prospex.explain(loans.rule, *loans.applicants(400), **loans.SETTINGS)


@pytest.fixture(params=["http://prospex", "http://prospex/"], ids=["kept", "stripped"])
def proxied(request, protected, tmp_path):
    with nginx(tmp_path, free_port(), protected.servers, request.param) as url:
        logs = [tmp_path / "access.log", tmp_path / "error.log"]
        yield url, logs + [server.log for server in protected.servers]


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(sites.PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_a_shared_link_survives_the_login_and_everything_keeps_the_prefix(
    visit, proxied, loan_explainer
):
    url, logs = proxied
    app, replies = visit(f"{url}/loans#Home=parents", width=1200), []
    app.page.on("response", lambda reply: replies.append((reply.url, reply.status)))
    assert serious_findings(app.page) == [] and fits(app.page)
    sign_in(app.page, "ann")
    app.shows(loan_explainer.query({"Home": "parents"}))
    app.value("Region", "south").click()
    answer = loan_explainer.query({"Home": "parents", "Region": "south"})
    expect(app.page).to_have_url(f"{url}/loans#Home=parents&Region=south&@model=logistic")
    for _ in range(2):  # nginx takes turns, so pages and sockets meet different processes
        app.page.reload()
        app.shows(answer)
    assert "parents" in app.download("CSV")
    app.page.set_viewport_size({"width": 1366, "height": 768})  # narrower, the network is a list
    app.button("Network").click()
    expect(app.page.locator("canvas").first).to_be_attached()
    expect(app.page.get_by_role("combobox", name="Task")).to_have_count(0)
    assert app.page.locator(".brand img").evaluate("image => image.naturalWidth") == 9

    body = {"evidence": {"Home": "parents", "Region": "south"}}
    reply = requests.post(
        f"{url}/api/explainers/loans/query", json=body, headers=sites.bearer("ROBOT")
    )
    assert reply.json()["outcome"] == answer.outcome.to_dict()
    mistaken = {"json": {"evidence": {"Home": "houseboat"}}, "headers": sites.bearer("ROBOT")}
    assert requests.post(f"{url}/api/explainers/loans/query", **mistaken).status_code == 409

    app.page.get_by_role("link", name="Lending <desk>").click()
    app.page.get_by_role("link", name="In brief").click()
    expect(app.outcome).to_contain_text("Across all clients")
    expect(app.page.get_by_role("navigation").get_by_role("button")).to_have_text(["Explore"])
    app.button("Sign out").click()
    app.page.goto(f"{url}/loans")
    expect(app.page).to_have_url(re.compile("/explain/login"))
    fetched = [(address, status) for address, status in replies if address.startswith("http")]
    assert [found for found in fetched if not found[0].startswith(url) or found[1] >= 400] == []
    written = "".join(log.read_text() for log in logs)
    assert "/explain/loans/ws" in written and not re.search("parents|south|houseboat", written)
    assert "cut.prospex is not a whole" in written
    assert ("opened", "ann", "brief") in {
        (line["event"], line["user"], line.get("explainer")) for line in events(written)
    }


def test_the_processes_share_sign_ins_sign_outs_and_the_limit_on_guesses(protected):
    first, second = protected.servers
    bo, elsewhere = signed_in(first, "bo"), signed_in(second, "bo")
    assert is_in(second, bo) and is_in(first, elsewhere)

    async def sign_out_beside_two_tabs():
        async with page(second, bo) as idle, page(second, bo) as busy:
            assert await answers(busy)
            requests.post(f"{first}/logout", headers=bo, allow_redirects=False)
            assert not await answers(busy) and await closes(idle)

    awaited(sign_out_beside_two_tabs())
    assert not is_in(first, bo) and not is_in(second, bo) and is_in(second, elsewhere)

    with ThreadPoolExecutor(8) as pool:
        for name in ("bo", "nobody"):
            replies = pool.map(try_password, [first, second] * 8, [name] * 16, "a" * 16)
            assert sorted(reply.status_code for reply in replies) == [401] * 10 + [429] * 6
    assert try_password(second, "bo").headers["Retry-After"] == "300"
    assert try_password(second, "ann").status_code == 303


def test_a_user_who_is_taken_out_of_the_file_loses_her_open_page(visit, protected, loan_explainer):
    app = visit(f"{protected.url}/brief#Home=rent")
    sign_in(app.page, "ann")
    app.shows(loan_explainer.reworded(noun="clients").query(RENTS))
    (cookie,) = (own for own in app.page.context.cookies() if own["name"] == "prospex")
    login = protected.protected["login"]
    protected.write(login=login | {"users": {"bo": login["users"]["bo"]}})
    expect(app.page.get_by_role("alert")).to_contain_text("Your sign-in has ended.")
    copied = {"Cookie": f"prospex={cookie['value']}"}
    assert not any(is_in(server, copied) for server in protected.servers)


def test_a_small_group_is_never_counted_anywhere(visit, loan_site, loan_explainer):
    """Groups of one and of none read alike in the page, the API, the CSV and the report."""
    states = loan_explainer.states(loans.applicants(2500)[0])
    sizes = states.astype("category").groupby(list(states), observed=False).size()
    for size in (0, 1):
        evidence = dict(zip(states.columns, sizes[sizes == size].index[0], strict=True))
        app = visit(f"{loan_site}/#{urlencode(evidence)}")
        app.shows(loan_explainer.query(evidence))
        for text in (app.outcome.inner_text(), app.download("CSV"), app.download("Printable page")):
            assert "Estimated: fewer than 11 cases" in text and "Counted" not in text
        reply = requests.post(
            f"{loan_site}/api/explainers/loans/query", json={"evidence": evidence}
        )
        assert reply.json()["rows"] is None and reply.json()["counted"] is False
        assert reply.json()["outcome"] == loan_explainer.query(evidence).outcome.to_dict()


@contextmanager
def under_load(addresses):
    """Asks without a pause. Gives a function for each address's answers, or for a failure."""
    ended, replies = Event(), [[] for _ in addresses]

    def ask(address, own):
        with requests.Session() as client:
            while not ended.is_set():
                shown = client.get(f"{address}/loans")
                reply = client.post(
                    f"{address}/api/explainers/loans/query", json={"evidence": RENTS}
                )
                assert (shown.status_code, reply.status_code) == (200, 200)
                assert '"token"' in shown.text
                own.append((reply.json()["build"], reply.json()["outcome"]["bad"]))

    with ThreadPoolExecutor(len(addresses)) as pool:
        clients = [pool.submit(ask, *pair) for pair in zip(addresses, replies, strict=True)]
        try:
            yield lambda: [c.result() for c in clients if c.done()] or replies
        finally:
            ended.set()
        for client in clients:
            client.result()


def test_no_request_fails_while_files_are_replaced(site, loan_explainer, newer):
    old, new = (
        (ex.about.build.id, ex.query(RENTS).outcome["bad"]) for ex in (loan_explainer, newer)
    )
    file = site.folder / "loans.prospex"
    # Each process is also asked directly, as nginx would make up for one that fails.
    with under_load([*site.servers, site.url]) as replies:
        wait_until(lambda: all(replies()))
        newer.save(file)
        site.reaches(loans=(new[0], None))
        file.write_bytes(file.read_bytes()[:999])
        site.reaches(loans=(new[0], "refused"))
        newer.save(site.folder / "other.prospex")
        site.publish(loans={"file": "other.prospex"}, more={"file": "other.prospex"})
        site.reaches(loans=(new[0], None), more=(new[0], None))
        wait_until(lambda: all(own[-1] == new for own in replies()))
        *direct, proxied = replies()
    assert old[1] != new[1] and set(proxied) == {old, new}
    assert all([answer for answer, _ in groupby(own)] == [old, new] for own in direct)
    for server in site.servers:
        assert "loans keeps its last good build" in server.log.read_text()


def test_an_open_page_is_told_and_old_links_still_arrive(site, visit, loan_explainer, newer):
    app = visit(f"{site.url}/#Home=rent")
    app.shows(loan_explainer.query(RENTS))
    expect(app.page).to_have_url(f"{site.url}/loans#Home=rent&@model=logistic")
    expect(app.page.get_by_text(loan_explainer.about.build.id)).to_be_visible()
    newer.save(site.folder / "loans.prospex")
    notice = app.page.locator("#connection")
    expect(notice).to_contain_text(CONNECTION.text("new_build"))
    app.shows(loan_explainer.query(RENTS))
    site.reaches(loans=(newer.about.build.id, None))
    notice.get_by_role("button").click()
    app.shows(newer.query(RENTS))
    expect(app.page.get_by_text(newer.about.build.id)).to_be_visible()

    example_explainer().save(site.folder / "unrelated.prospex")
    listed = {"first": {"file": "unrelated.prospex"}, "loans": {"file": "loans.prospex"}}
    site.publish(**listed)
    site.reaches(
        first=(example_explainer().about.build.id, None), loans=(newer.about.build.id, None)
    )
    other = visit(f"{site.url}/#Home=rent")
    other.shows(newer.query(RENTS))
    expect(other.page.get_by_role("combobox", name="Task")).to_have_count(0)
    expect(notice).to_be_hidden()  # nothing has changed for it

    site.publish(**listed | {"loans": {"file": "loans.prospex", "min_group": 500}})
    expect(app.page.get_by_role("heading", name="“Loans” is not available")).to_be_visible()
    site.publish(**listed)
    app.shows(newer.query(RENTS))


def test_a_process_with_a_corrupt_file_is_passed_over(loan_file, tmp_path):
    (tmp_path / "loans.prospex").write_bytes(b"PK")
    settings = Site(public=True, url="http://127.0.0.1/explain")
    broken, sound = (
        Service(prepared(gather([str(file)])), settings)
        for file in (tmp_path / "loans.prospex", loan_file)
    )

    async def is_answered(url):
        async with page(url, {}, "loans") as socket:
            return await answers(socket)

    with hosted(broken) as a, hosted(sound) as b, nginx(tmp_path, free_port(), [a, b]) as url:
        assert requests.get(f"{a}/loans").status_code == 503
        assert all('"token"' in requests.get(f"{url}/loans").text for _ in "ab")
        assert all(awaited(is_answered(url)) for _ in "ab")


def test_a_body_too_large_for_nginx_gets_the_apis_own_error(site):
    replies = [
        requests.post(f"{address}/api/explainers/loans/query", data=b" " * 3 * 2**20)
        for address in (site.url, site.servers[0])
    ]
    assert [reply.status_code for reply in replies] == [413, 413]
    assert replies[0].json() == replies[1].json()
    assert replies[0].headers["Content-Type"] == "application/json"
