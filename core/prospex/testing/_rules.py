"""What every contract check shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from prospex.plugin import hookimpl, registry
from prospex.plugin._hookspecs import HOOKS
from prospex.plugin._parts import kind_of

Rule = Callable[[], bool]

NAME = "under test"  # so that a part can be checked whether or not it is installed


def assert_rules(part: Any, rules: dict[str, Rule]) -> None:
    """Try every rule, and raise one `AssertionError` that lists the broken ones."""
    broken = []
    for rule, holds in rules.items():
        try:
            if not holds():
                broken.append(rule)
        except Exception as error:
            broken.append(f"{rule} ({type(error).__name__}: {error})")
    if broken:
        lines = "".join(f"\n- It must {rule}" for rule in broken)
        raise AssertionError(f"The {kind_of(part)} {part.name!r} breaks its contract.{lines}")


@contextmanager
def installed(part: Any) -> Iterator[None]:
    """Register a part under `NAME` for the length of a `with` block."""
    hook = hookimpl(lambda: [replace(part, name=NAME)])
    (name,) = (name for kind, name in HOOKS.items() if isinstance(part, kind))
    plugin = type("UnderTest", (), {name: staticmethod(hook)})
    with registry().using(plugin(), NAME):
        yield
