"""The contract of a view."""

from functools import cache, partial
from itertools import islice
from statistics import fmean

from prospex._api.explainer import Explainer
from prospex._api.visit import Visit
from prospex._base.types import OUTCOME
from prospex._build.api import explain
from prospex._variables.values import as_given
from prospex.plugin import View
from prospex.testing._examples import example_explainer, example_rows, flag_renters, predict_amount
from prospex.testing._rules import Rule, assert_rules


@cache
def _explainers() -> dict[str, Explainer]:
    rows = example_rows()
    two = {"one": flag_renters, "other": flag_renters(rows[::-1])}
    return {
        "two classifiers": explain(two, rows, flag_renters(rows), effort="quick"),
        "a risk": example_explainer("risk"),
        "a regressor": explain(predict_amount, rows, rows["age"] * 2, effort="quick"),
        "no truth": explain(flag_renters(rows), rows, effort="quick"),
        "public rows": explain(flag_renters, rows, two["other"], effort="quick", min_group=1),
    }


def _act_as_a_visitor(visit: Visit) -> None:
    explainer = visit.explainer
    for name in explainer.features:  # down to a group too small to count
        visit.toggle(name, 0)
    visit.pin(True)
    visit.compare_models(True)
    visit.select({})
    for feature in explainer.features.values():
        if feature.span:
            visit.set(feature.name, as_given(fmean(feature.span), feature.kind))
            break
    if explainer.threshold is not None and not explainer.threshold_is_fixed:
        visit.set_threshold(explainer.threshold_for(0.5))
    visit.show_who({OUTCOME: (0,)})
    visit.use_model(explainer.models[-1])
    visit.select({})


def check_view(view: View, *explainers: Explainer) -> None:
    """Render a view for each kind of explainer that it applies to, and click as a visitor would.

    Parameters
    ----------
    view : View
        The one to check.
    *explainers : Explainer
        More to show, for a view that applies to none of the stock ones.

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugin import View, registry
    >>> testing.check_view(registry().get(View, "outcome"))
    """

    cases = _explainers() | {f"the explainer {n}": own for n, own in enumerate(explainers, 1)}

    def follows(explainer: Explainer) -> bool:
        if not view.applies(explainer):
            return True
        visit = Visit(explainer)
        shown = view.render(visit)
        untouched = visit.selection == {}
        getattr(shown, "get_root", lambda: None)()  # a Panel object makes its browser model
        _act_as_a_visitor(visit)
        return shown is not None and untouched

    def is_not_shared() -> bool:
        for explainer in islice(filter(view.applies, cases.values()), 1):
            one, other = (view.render(Visit(explainer)) for _ in range(2))
            return one is not other or isinstance(one, str)
        return True

    rules: dict[str, Rule] = {
        f"show {kind}, leave the selection alone, and follow clicks": partial(follows, explainer)
        for kind, explainer in cases.items()
    }
    rules["make new objects for each visitor"] = is_not_shared
    rules["apply to an explainer, which may be one that you pass"] = lambda: any(
        map(view.applies, cases.values())
    )
    assert_rules(view, rules)
