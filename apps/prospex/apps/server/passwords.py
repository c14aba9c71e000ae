"""Checking passwords one at a time, off the event loop, with one limit on guessing."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from secrets import token_urlsafe
from threading import Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from prospex.apps.server.access import Gate

_WORKER = ThreadPoolExecutor(1)  # a hash takes 64 MB, and a core for a moment
_QUEUE = Semaphore(20)  # so nobody waits behind more than this many


def _purpose(gate: Gate, name: str) -> str:
    """A browser's mark holds for one name, until its password changes."""
    user = gate.site.login.users.get(name) if gate.site.login else None
    return gate.key("browser", name, user.password_hash if user else "")


def new_mark(gate: Gate, name: str) -> bytes:
    """A cookie for a browser that gave the right password.

    Its tries are then counted apart, so that a stranger's guesses cannot lock its user out. This is
    a device cookie, and signs nobody in.
    """
    return gate.seal(_purpose(gate, name), [token_urlsafe()])


async def objection(gate: Gate, name: str, password: str, mark: str | None) -> str:
    """Why a name and password do not sign anyone in, as the key of a sentence. Empty if they do."""
    if not _QUEUE.acquire(blocking=False):
        return "unavailable"
    try:
        return await asyncio.wrap_future(_WORKER.submit(_objection, gate, name, password, mark))
    finally:
        _QUEUE.release()


def _objection(gate: Gate, name: str, password: str, mark: str | None) -> str:
    """An unknown name is counted, and takes as long, as it is tried on another's hash."""
    assert gate.site.login is not None
    browser = gate.unseal(_purpose(gate, name), mark) or []
    users, key = gate.site.login.users, gate.key("tries", name, *browser)
    if not users:
        return "wrong_password"
    if not gate.sign_ins.count_try(key):
        return "too_many_tries"
    try:
        PasswordHasher().verify(users.get(name, next(iter(users.values()))).password_hash, password)
    except VerificationError:
        return "wrong_password"
    if name not in users:
        return "wrong_password"
    gate.sign_ins.clear_tries(key)
    return ""
