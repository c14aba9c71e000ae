"""A review for sign-off: the tabs' findings on one page, under the headings of a model card."""

import datetime
from itertools import combinations

from prospex import Explainer, ProspexError
from prospex.plugins.views._printing import page
from prospex.plugins.views._sections import Section, about, drivers, gaps, groups
from prospex.plugins.views._sections.agreement import agreement
from prospex.plugins.views._sections.switches import switches
from prospex.ui.messages import REVIEW, THRESHOLD, date_text, for_page, is_unnamed, threshold_text

__all__ = ["review_page"]


@for_page
def review_page(explainer: Explainer, site: str = "") -> str:
    """One model at one threshold, as a self-contained HTML page with no script.

    It is made of answers that any visitor could ask for.

    Parameters
    ----------
    explainer : Explainer
    site : str, optional
        The name of the site that it is downloaded from.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugins.views.review import review_page
    >>> "Intended use" in review_page(testing.example_explainer())
    True
    """
    explainer = explainer.translated()
    arrays, focus = explainer.overall.arrays, explainer.about.focus
    errors, disagreements = gaps.searched(explainer, focus)
    performance = [about.scores(explainer), *gaps.rates(arrays, focus), *agreement(arrays)]
    chapters: dict[str, list[Section | None]] = {
        "summary": [about.conclusion(explainer)],
        "details": [_details(explainer, site)],
        "use": [{"text": [explainer.about.description or REVIEW.text("no_purpose")]}],
        "data": [
            about.data(explainer, limits=False),
            about.not_shown(explainer),
            about.set_aside(explainer),
        ],
        "metrics": performance if explainer.card.scores else [{"text": [REVIEW.text("no_truth")]}],
        "factors": [drivers.ranking(explainer)],
        "analyses": [*_by_group(explainer), *errors, *switches(explainer), *disagreements],
        "ethics": [*_proxies(explainer), about.privacy(explainer)],
        "caveats": [
            {"items": [*explainer.about.caveats, *explainer.about.notes, REVIEW.text("limits")]},
            about.fidelity(explainer),
            about.credit(explainer),
        ],
        "signing": [{"blanks": [REVIEW.text(k) for k in ("decision", "name", "signature", "on")]}],
    }
    title = REVIEW.text("title", title=explainer.about.title)
    return page(title, {REVIEW.text(key): [*filter(None, own)] for key, own in chapters.items()})


def _details(explainer: Explainer, site: str) -> Section:
    build, risk, arrays = explainer.about.build, explainer.card.risk, explainer.overall.arrays
    threshold = [REVIEW.text("no_threshold")]
    if risk and (at := threshold_text(arrays)):
        own = THRESHOLD.text(f"at_{risk.threshold_source}")
        if explainer.threshold != risk.threshold:
            own = REVIEW.text("moved", threshold=threshold_text(arrays, risk.threshold))
        means = THRESHOLD.text("means_risk" if risk.is_probability else "means_score", threshold=at)
        threshold = [means, own]
    made = REVIEW.text("built_on", date=build.date, version=build.version) if build.date else ""
    label = explainer.card.label
    lines = {
        "model": [REVIEW.text("unnamed") if is_unnamed(label) else label],
        "outcome": [explainer.about.outcome.label],
        "threshold": threshold,
        "build": [build.id, made],
        "date": [date_text(datetime.date.today())],
        **({"site": [site]} if site else {}),
    }
    return {"subjects": [(REVIEW.text(key), [*filter(None, own)]) for key, own in lines.items()]}


def _by_group(explainer: Explainer) -> list[Section]:
    protected, everyone = explainer.about.protected, explainer.overall
    try:
        single = [groups.Split(explainer, everyone, [n]).section() for n in groups.usual(explainer)]
    except ProspexError:  # it was saved without totals, which the search for gaps says
        return []
    pairs = [
        groups.Split(explainer, everyone, pair).section(as_table=True)
        for pair in combinations(protected, 2)
    ]
    return [*single, *pairs] if protected else [{"cautions": [REVIEW.text("unmarked")]}, *single]


def _proxies(explainer: Explainer) -> list[Section]:
    names = explainer.about.protected
    found = [groups.Split(explainer, explainer.overall, [name]).proxies() for name in names]
    return found or [{"text": [REVIEW.text("no_proxies")]}]
