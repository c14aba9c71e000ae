"""A sign-in is kept on the server, where every process sees it begin and end."""

import stat
import time

import pytest
import requests
from argon2 import PasswordHasher

from prospex.apps.cli import main
from prospex.apps.server import sign_ins, sockets
from tests import sites
from tests.hosted import awaited
from tests.live import answers, closes, page
from tests.signing_in import hosted_site, is_in, signed_in, try_password


@pytest.fixture
def site(tmp_path, loan_file):
    with hosted_site(tmp_path, loan_file) as site:
        yield site


def later(monkeypatch, hours):
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + hours * 3600)


def test_guesses_are_forgotten_in_time_and_after_the_right_password(site, monkeypatch):
    for _ in range(2):
        assert {try_password(site, "ann", "x").status_code for _ in range(9)} == {401}
        assert try_password(site, "ann").status_code == 303
    assert [try_password(site, "ann", "x").status_code for _ in range(11)][-2:] == [401, 429]
    later(monkeypatch, 0.1)
    assert try_password(site, "ann").status_code == 303


def test_a_strangers_guesses_do_not_lock_out_a_browser_that_has_signed_in(site):
    anns, bos = (
        {"Cookie": f"prospex-browser={try_password(site, name).cookies['prospex-browser']}"}
        for name in ("ann", "bo")
    )
    assert not is_in(site, anns)
    assert [try_password(site, "ann", "x").status_code for _ in range(11)][-1] == 429
    assert try_password(site, "ann", headers=bos).status_code == 429
    assert try_password(site, "ann", headers=anns).status_code == 303
    assert [try_password(site, "ann", "x", anns).status_code for _ in range(11)][-2:] == [401, 429]


ANOTHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1).hash("another")
EDITS = {
    "user removed": lambda values: values["login"]["users"].pop("bo"),
    "password changed": lambda values: values["login"]["users"]["bo"].update(password_hash=ANOTHER),
    "hours shortened": lambda values: values["login"].update(hours=1e-9),
    "secret changed": lambda values: values["login"].update(secret_env="ROBOT"),
    "group left": lambda values: values["login"]["users"]["bo"].pop("groups"),
    "audience emptied": lambda values: values["explainers"]["audit"].update(groups=[]),
    "token removed": lambda values: values["login"]["tokens"].pop("auditor"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_change_to_the_site_ends_pages_and_sockets(site, edit, monkeypatch):
    monkeypatch.setattr(sockets, "_CHECK_MILLISECONDS", 50)
    headers = sites.bearer("AUDITOR") if "token" in edit else signed_in(site, "bo")

    async def stay_through_it():
        async with page(site, headers) as ours, page(site, sites.bearer("ROBOT"), "brief") as other:
            site.change(EDITS[edit])
            assert await closes(ours) and await answers(other)

    awaited(stay_through_it())
    for path in ("/audit", "/api/explainers/audit"):
        assert requests.get(site + path, headers=headers, allow_redirects=False).status_code != 200


def test_putting_a_user_back_does_not_revive_their_sign_in(site):
    ann, bo, users = (
        signed_in(site, "ann"),
        signed_in(site, "bo"),
        {**site.values["login"]["users"]},
    )
    site.change(EDITS["user removed"])
    site.change(lambda values: values["login"].update(users=users))
    assert is_in(site, ann) and not is_in(site, bo)
    assert "Your sign-in has ended." in requests.get(f"{site}/login", headers=bo).text


def test_nor_does_putting_the_last_user_or_the_old_secret_back(site):
    whole = site.values["login"]
    for login in ({"tokens": whole["tokens"]}, whole | {"secret_env": "ROBOT"}):
        ann = signed_in(site, "ann")
        for version in (login, whole):
            site.change(lambda values, version=version: values.update(login=version))
        assert not is_in(site, ann)


def test_a_sign_in_expires_says_so_and_is_then_forgotten(site, monkeypatch):
    bo = signed_in(site, "bo")

    async def stay_too_long():
        async with page(site, bo) as socket:
            later(monkeypatch, 11.9)
            assert await answers(socket)
            later(monkeypatch, 0.2)
            assert not await answers(socket)

    awaited(stay_too_long())
    site.change(lambda values: values["login"].update(hours=100))
    assert not is_in(site, bo)
    assert "Your sign-in has expired." in requests.get(f"{site}/login", headers=bo).text
    later(monkeypatch, 100)
    signed_in(site, "ann")
    assert [r.name for r in site.service.gate.sign_ins.end_where(lambda _: True)] == ["ann"]


def test_signing_in_over_a_sign_in_ends_it(site):
    bo = signed_in(site, "bo")
    assert is_in(site, signed_in(site, "ann", bo)) and not is_in(site, bo)


def test_the_command_ends_every_sign_in_of_one_name(site, capsys, monkeypatch):
    ann, bos = signed_in(site, "ann"), [signed_in(site, "bo") for _ in "ab"]
    assert main(["sign-out", "Bo"]) == 0 and "Bo: 2 sign-ins ended" in capsys.readouterr().out
    assert is_in(site, ann) and not any(is_in(site, bo) for bo in bos)
    monkeypatch.setenv("PROSPEX_STATE", str(site.folder / "another"))
    assert main(["sign-out", "bo"]) == 1 and "as the server's user" in capsys.readouterr().err


def test_the_file_is_private_and_of_no_use_to_a_reader(site):
    cookie = signed_in(site, "bo")["Cookie"].partition("=")[2]
    try_password(site, "typed in the wrong box", "x")
    (file,) = (site.folder / "state").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
    held = file.read_bytes().decode("latin1")
    hashed = site.values["login"]["users"]["bo"]["password_hash"].rpartition("$")[2]
    assert "bo" in held and not any(text in held for text in (cookie, "wrong box", hashed))
    key = site.service.gate.key("cookie", cookie)
    assert key in held and not is_in(site, {"Cookie": f"prospex={key}"})


def test_a_damaged_file_lets_nobody_in_and_deleting_it_mends_it(site, caplog):
    bo, file = signed_in(site, "bo"), site.service.gate.sign_ins.path
    file.write_bytes(b"not a database" * 100)
    assert not is_in(site, bo) and is_in(site, sites.bearer("ROBOT"))
    refused = try_password(site, "bo")
    assert refused.status_code == 503 and "not possible just now" in refused.text
    assert "could not record it" in requests.post(f"{site}/logout", headers=bo).text
    assert f"cannot be kept in {file}" in caplog.text
    site.change(EDITS["token removed"])  # which must not wait for the file
    assert not is_in(site, sites.bearer("AUDITOR"))
    file.unlink()
    assert not is_in(site, bo) and is_in(site, signed_in(site, "bo"))


def test_a_server_does_not_start_without_its_state_folder(site, monkeypatch, capsys):
    monkeypatch.setenv("PROSPEX_STATE", str(site.folder / "logo.svg" / "state"))
    assert main(["serve", str(site.folder / "site.toml"), "--port", "0"]) == 1
    assert "Set PROSPEX_STATE to a folder" in capsys.readouterr().err


def test_a_service_that_can_write_only_its_cache_keeps_its_state_there(monkeypatch, tmp_path):
    monkeypatch.setenv("PROSPEX_CACHE", str(tmp_path))
    monkeypatch.delenv("PROSPEX_STATE")
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "systemd"))
    assert sign_ins.state_folder() == tmp_path / "systemd"
    monkeypatch.delenv("STATE_DIRECTORY")
    assert sign_ins.state_folder() == tmp_path / "state"


def test_signing_in_leads_only_to_this_site(site):
    away = ["//a.example", "/\\a.example", "https://a.example", "/\t/a.example", "/logout", "x"]
    for path in [*away, "/login/oidc", "/" + "x" * 500]:
        assert try_password(site, "ann", next=path).headers["Location"] == "/", path
    for path in ("/loans", "/loans/", "/logistic", "/%D9%82%D8%B1%D8%B6"):
        assert try_password(site, "ann", next=path).headers["Location"] == path


def test_the_form_keeps_the_name_and_is_skipped_once_signed_in(site):
    assert 'value="&lt;ann&quot;"' in try_password(site, '<ann"', "wrong").text
    reply = requests.get(f"{site}/login?next=/brief", headers=signed_in(site, "ann"))
    assert reply.history[0].headers["Location"] == "/brief"


def test_someone_for_whom_there_is_nothing_is_told_so(site):
    site.change(lambda values: values.update(explainers={"audit": values["explainers"]["audit"]}))
    ann = signed_in(site, "ann")
    for path in ("/", "/audit", "/absent"):
        reply = requests.get(site + path, headers=ann)
        assert reply.status_code == 403 and "signed in as ann, but no explainer" in reply.text
        assert "Hush" not in reply.text and "Back to the start" not in reply.text


def test_a_site_with_only_tokens_says_so_to_a_browser(site):
    site.change(lambda values: values["login"].pop("users"))
    for path in ("/", "/loans", "/login"):
        reply = requests.get(site + path, allow_redirects=False)
        assert reply.status_code == 401 and "Programs use it with a token" in reply.text
