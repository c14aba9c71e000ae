"""The contract of a discretizer."""

from typing import Any

from prospex.plugin import Discretizer
from prospex.testing._builds import build_rules
from prospex.testing._examples import predict_amount
from prospex.testing._rules import NAME, assert_rules, installed


def check_discretizer(discretizer: Discretizer, **settings: Any) -> None:
    """Check that a discretizer cuts what matters, repeatably, for any kind of model.

    Parameters
    ----------
    discretizer : Discretizer
        The one to check.
    **settings
        Any keys of a spec that it needs, for the columns of `example_rows`.

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugin import Discretizer, registry
    >>> testing.check_discretizer(registry().get(Discretizer, "model-aware"))
    """
    built, rules = build_rules(settings | {"discretizer": NAME})
    rules["cut a column that matters"] = lambda: (
        len(built(predict_amount).features["age"].states) > 1
    )
    with installed(discretizer):
        assert_rules(discretizer, rules)
