"""The contract of a domain pack."""

from collections.abc import Callable
from typing import Any

from prospex._build.check.specs import check
from prospex.plugin import DomainPack
from prospex.spec import read_spec
from prospex.testing._rules import Rule, assert_rules


def check_domain(pack: DomainPack) -> None:
    """Run `prospex check` on a pack, and ask for what its audience needs to trust it.

    Parameters
    ----------
    pack : DomainPack
        The one to check.

    Examples
    --------
    >>> from pathlib import Path
    >>> from prospex import testing
    >>> from prospex.plugin import DomainPack
    >>> _ = Path("spec.toml").write_text('models.mine.column = "home"')
    >>> testing.check_domain(DomainPack("bare", Path("spec.toml"), testing.example_rows))
    Traceback (most recent call last):
    AssertionError: The domain 'bare' breaks its contract...
    """

    def sound() -> bool:
        if faults := [fault for result in check(pack).values() for fault in result.faults]:
            raise ValueError(" ".join(dict.fromkeys(faults)))
        return True

    def every_task(holds: Callable[[Any], Any]) -> Rule:
        return lambda: all(holds(spec) for spec in read_spec(pack.spec).values())

    rules: dict[str, Rule] = {
        "have a spec without faults": sound,
        "load the same table twice": lambda: pack.table().equals(pack.table()),
        "give each task a title and a description": every_task(lambda s: s.title and s.description),
        "credit its data": every_task(lambda spec: spec.credit),
        "say in caveats what the data cannot support": every_task(lambda spec: spec.caveats),
        "ask three questions in each task": every_task(lambda spec: len(spec.questions) >= 3),
    }
    assert_rules(pack, rules)
