"""The view on the screen as a file: the answer, and what the views in sight add to it."""

from collections.abc import Iterator, Sequence
from typing import Any

from prospex import Visit
from prospex.plugins.views._printing import section_html, styles
from prospex.plugins.views._sections import Section
from prospex.plugins.views.review import review_page
from prospex.plugins.views.threads import giving_way
from prospex.ui.downloads import answer_csv, answer_page

Line = list[str | float | None]


@giving_way()
def download(visit: Visit, kind: str) -> dict[str, str]:
    """The `name` and `content` of the "csv" file, the "review" or the printable page."""
    if kind == "review":
        return {"name": "prospex-review.html", "content": review_page(visit.explainer, visit.site)}
    arrays, sections = visit.answer.arrays, visit.sections
    view: dict[str, Any] = {"focus": visit.focus, "risk": visit.follows_risk, "site": visit.site}
    if kind == "csv":
        lines = [line for own in sections for line in [*_lines(own)] or [[own.get("title")]]]
        return {"name": "prospex-answer.csv", "content": answer_csv(arrays, more=lines, **view)}
    html = "".join(section_html(section, heading="h2") for section in sections)
    page = answer_page(arrays, more=html, css=styles() if sections else "", **view)
    return {"name": "prospex-answer.html", "content": page}


def _lines(section: Section) -> Iterator[Line]:
    """In the answer's own columns. The section's title is the `part`."""
    title = section.get("title", "")
    for key in ("alarms", "text", "cautions", "findings", "items"):
        yield from ([title, None, text] for text in section.get(key) or () if text)
    for subject, sentences in section.get("subjects", ()):
        yield [title, subject, " ".join(sentences)]
    if table := section.get("table"):
        (_, *headers), *rows = table
        for label, *cells in rows:
            for header, cell in zip(headers, cells, strict=False):
                yield _figure(title, label, header, cell, getattr(cell, "numbers", ()))
    for name, _, dots in section.get("dots", ()):
        yield from (_figure(title, d.label, name, (d.figure, d.likely), d.numbers) for d in dots)
    yield from ([title, own["title"], own["text"]] for own in section.get("groups", ()))
    groups = [(group["title"], group["bars"]) for group in section.get("groups", ())]
    for name, bars in (*section.get("charts", ()), *groups):
        yield from (_figure(title, name, bar.label, (bar.figure, bar.likely), ()) for bar in bars)
    if note := section.get("note"):
        yield [title, None, note]


def _figure(
    title: str, row: str, column: str, shown: Sequence[str], numbers: Sequence[float]
) -> Line:
    """A figure's numbers go under `share`, `low` and `high`. Any other is given as it is shown."""
    if not numbers:
        return [title, row, column, " ".join(filter(None, shown))]
    value, *ends = numbers
    return [title, row, column, None, value, None, *ends]
