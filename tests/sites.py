"""A site with a login, three explainers and one that is broken."""

import shutil

import tomli_w
from argon2 import PasswordHasher

PASSWORD = "correct horse battery"
SECRETS = {"PROSPEX_SECRET": "s" * 32, "ROBOT": "r" * 32, "AUDITOR": "a" * 32, "CLIENT": "c"}
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'


def bearer(name):
    return {"Authorization": f"Bearer {SECRETS[name]}"}


def write_site(folder, loan_file, **changes):
    quick = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1).hash(PASSWORD)
    shutil.copy(loan_file, folder / "loans.prospex")
    (folder / "cut.prospex").write_bytes(loan_file.read_bytes()[:999])
    (folder / "logo.svg").write_text(LOGO)
    site = {
        "title": "Lending <desk>",
        "logo": "logo.svg",
        "colour": "#7a1f5c",
        "footer": "Ask the risk team.",
        "login": {
            "users": {
                "ann": {"password_hash": quick},
                "bo": {"password_hash": quick, "groups": ["audit"]},
            },
            "tokens": {
                "robot": {"env": "ROBOT"},
                "auditor": {"env": "AUDITOR", "groups": ["audit"]},
            },
        },
        "explainers": {
            "loans": {"file": "loans.prospex"},
            "brief": {
                "file": "loans.prospex",
                "title": "In brief",
                "noun": "clients",
                "views": ["outcome", "board"],
            },
            "audit": {"file": "loans.prospex", "title": "Hush", "groups": ["audit"]},
            "cut": {"file": "cut.prospex"},
        },
    }
    (folder / "site.toml").write_text(tomli_w.dumps(site | changes))
    return folder / "site.toml"
