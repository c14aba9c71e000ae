"""The things that plugins provide: readers, adapters, views and so on."""

from collections.abc import Callable, Iterable

from prospex.plugin._contracts import Adapter, Discretizer, DomainPack, Learner, Reader, View
from prospex.plugin._hookspecs import KINDS

type Part = Reader | Adapter | Discretizer | Learner | View | DomainPack


def kind_of(part: object) -> str:
    """The word for a part's kind."""
    return next(word for kind, word in KINDS.items() if isinstance(part, kind))


def first_that_applies[Ranked: (Reader, Adapter)](
    parts: Iterable[Ranked], applies: Callable[[Ranked], bool]
) -> tuple[Ranked | None, str]:
    """The part of highest priority that applies, and sentences on any that failed to say."""
    failures = ""
    for part in sorted(parts, key=lambda part: -part.priority):
        try:
            if applies(part):
                return part, failures
        except Exception as error:  # one plugin's fault must not stop the others
            failures += f" The {kind_of(part)} {part.name!r} failed: {error}"
    return None, failures
