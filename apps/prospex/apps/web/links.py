"""A visit as the fragment of a URL, which browsers never send to a server or its logs."""

from urllib.parse import parse_qs, urlencode

from prospex import Visit

_MODEL, _VIEW = "@model", "@view"
_LONGEST = 200_000


def fragment_of(visit: Visit, first_view: str) -> str:
    """The selection as state labels, with the model and tab where they are not the first."""
    explainer = visit.explainer
    # A column's own "@" is doubled, to tell it from the two names above.
    fields = {
        "@" * name.startswith("@") + name: states
        for name, states in explainer.labels(visit.selection).items()
    }
    if explainer.model != explainer.models[0]:
        fields[_MODEL] = [explainer.model]
    if visit.view != first_view:
        fields[_VIEW] = [visit.view]
    return urlencode(fields, doseq=True, safe="@")


def restore(visit: Visit, fragment: str, views: list[str]) -> None:
    """Bring a visit to where a link points, as far as this explainer allows."""
    fields = parse_qs(fragment.removeprefix("#")[:_LONGEST])
    model, view = (fields.pop(key, [""])[0] for key in (_MODEL, _VIEW))
    visit.view = view if view in views else next(iter(views), "")
    evidence = {name.removeprefix("@"): values for name, values in fields.items()}
    visit.restore(evidence, model if model in visit.explainer.models else visit.explainer.models[0])
