"""The contract of a learner."""

from typing import Any

from prospex._base.types import OUTCOME
from prospex.plugin import Learner
from prospex.testing._builds import build_rules
from prospex.testing._examples import flag_renters, predict_amount
from prospex.testing._rules import NAME, assert_rules, installed


def check_learner(learner: Learner, **settings: Any) -> None:
    """Check that a learner finds a plain rule, repeatably, and keeps to an expert's constraints.

    Parameters
    ----------
    learner : Learner
        The one to check.
    **settings
        Any keys of a spec that it needs, for the columns of `example_rows`.

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugin import Learner, registry
    >>> testing.check_learner(registry().get(Learner, "expert"))
    """
    arc, other = ("home", OUTCOME), ("age", "debt")
    needed = {"edges": [arc]} if learner.only_required else {}
    built, rules = build_rules(needed | settings | {"learner": NAME})
    both_ways = [arc, arc[::-1]] * (not learner.only_required)
    rules |= {
        "find a plain rule": lambda: (
            built(flag_renters).query({arc[0]: "rent"}).outcome["flagged"] > 0.8
        ),
        "keep required arcs": lambda: other in built(flag_renters, edges=[arc, other]).network.arcs,
        "leave out forbidden arcs": lambda: bool(
            built(flag_renters, forbidden_edges=both_ways).network
        ),
        "keep to max_parents": lambda: bool(built(predict_amount, max_parents=1).network),
    }
    with installed(learner):
        assert_rules(learner, rules)
