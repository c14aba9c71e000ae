"""An answer as a page that prints well."""

import datetime
from collections.abc import Iterable, Iterator
from html import escape

from prospex._query.arrays import QueryArrays
from prospex.ui.downloads._answer import bars_caveat, crowd_parts
from prospex.ui.downloads._pages import printable, style_sheet, tags
from prospex.ui.messages import (
    THRESHOLD,
    OutcomeMetric,
    as_ranges,
    describe,
    findings,
    flagged_state,
    is_nobody,
    is_unnamed,
    likely_range,
    matching,
    number,
    outcome_lines,
    percent,
    range_ends,
    reader_notes,
    sentence,
    state_label,
    summary_metrics,
    threshold_text,
    truth_count,
    warnings,
    who,
)
from prospex.ui.messages._downloads import PRINTABLE
from prospex.ui.messages._language import for_page
from prospex.ui.messages._lines import Line

_ANSWER_CSS = style_sheet("answer.css")


def _heading(key: str, **values: str) -> str:
    return tags("h2", [PRINTABLE.text(key, **values)])


def _track(now: float, overall: float) -> str:
    bar = f'<span class="bar" style="width:{now:.1%}"></span>'
    tick = f'<span class="tick" style="inset-inline-start:{overall:.1%}"></span>'
    return f'<span class="track">{bar}{tick}</span>'


def _line(label: str, track: str, cells: str) -> str:
    return f'<tr><th scope="row">{escape(label)}</th><td>{track}</td>{cells}</tr>'


def _row(label: str, now: float, overall: float) -> str:
    return _line(label, _track(now, overall), tags("td", [percent(now), percent(overall)]))


def _table(caption: str, header_keys: list[str], rows: Iterable[str]) -> str:
    first, *rest = map(PRINTABLE.text, header_keys)
    head = f"<tr>{tags('th', [first])}<td></td>{tags('th', rest)}</tr>"
    body = f"<thead>{head}</thead><tbody>{''.join(rows)}</tbody>"
    return f'<div class="wide"><table>{tags("caption", [caption])}{body}</table></div>'


def _cell(figure: tuple[float, ...], metric: OutcomeMetric) -> str:
    if not figure:
        return "<td>–</td>"
    likely = [likely_range((figure[1], figure[2]), metric.text)] if figure[1:] else []
    return f"<td>{escape(metric.text(figure[0]))} {tags('span', likely, 'soft')}</td>"


def _outcome_row(arrays: QueryArrays, line: Line) -> str:
    now, overall = line.figure(arrays), line.figure(arrays.overall)[:1]
    figures = [now, overall, *[line.figure(arrays, truth=True)] * (arrays.truth is not None)]
    cells = "".join(_cell(figure, line.metric) for figure in figures)
    return _line(line.label, _track(now[0], overall[0]) if now else "", cells)


def _outcome_table(arrays: QueryArrays) -> str:
    lines = [line for line in outcome_lines([arrays]) if line.metric.state is not None]
    rows = [_outcome_row(arrays, n) for n in lines if n.figure(arrays) or n.figure(arrays, True)]
    headers = ["prediction", "model", "everyone", *["truth"] * (arrays.truth is not None)]
    return _table(arrays.about.outcome.label, headers, rows) if rows else ""


def _crowd_table(arrays: QueryArrays, focus: int | None) -> str:
    parts, state = crowd_parts(arrays, focus), flagged_state(arrays, focus)
    if not parts or state is None or arrays.confusion is None:
        return ""
    caption = PRINTABLE.text(
        "crowd", noun=arrays.about.noun, state=state_label(arrays.about.outcome, state)
    )
    if not arrays.confusion.counted:
        caption = THRESHOLD.text("estimated", crowd=caption)
    rows = (
        _line(
            own.name,
            _track(own.share, all_.share),
            tags("td", [number(own.people), number(all_.people)]),
        )
        for own, all_ in zip(parts, crowd_parts(arrays.overall, focus), strict=True)
    )
    return _table(caption, ["who", "these", "everyone"], rows)


def _summaries(arrays: QueryArrays, followed: OutcomeMetric) -> Iterator[str]:
    if count := truth_count(arrays, followed.focus):
        yield followed.phrase("truth_count", count=count)
    if arrays.is_backward:  # the findings have said what there is to say
        return
    for metric in summary_metrics(arrays):
        low, high = range_ends(metric.interval(arrays), metric.text)
        sentences = [metric.phrase("likely", low=low, high=high)]
        if arrays.true_estimate:
            truth = metric.text(metric.read(arrays.true_estimate), in_prose=True)
            low, high = range_ends(metric.interval(arrays, truth=True), metric.text)
            sentences.append(metric.phrase("truth", value=truth, low=low, high=high))
        yield " ".join(sentences)


def _choices(arrays: QueryArrays, metric: OutcomeMetric) -> str:
    items = [
        PRINTABLE.text(
            "unseen_choice" if name in arrays.card.unused else "choice",
            choice=describe(arrays.variables, {name: arrays.selection[name]}, arrays.values),
            change=metric.with_unit(change),
        )
        for name, change in metric.contributions(arrays).items()
    ]
    return f"{_heading('choices')}<ul>{tags('li', items)}</ul>" if items else ""


def _feature_tables(arrays: QueryArrays) -> Iterator[str]:
    if is_nobody(arrays):
        return
    importance = dict(zip(arrays.features, arrays.card.importance, strict=True))
    for name in sorted(importance, key=lambda name: -importance[name]):
        feature, span = arrays.features[name], arrays.slices[name]
        caption = feature.label
        if feature.unit:
            caption = PRINTABLE.text("feature_in_unit", feature=caption, unit=feature.unit)
        labels = (state_label(feature, state) for state in range(len(feature.states)))
        rows = map(_row, labels, arrays.bars[span], arrays.overall.bars[span], strict=True)
        yield _table(caption, ["value", "these", "everyone"], rows)


@for_page
def answer_page(
    arrays: QueryArrays,
    focus: int | None = None,
    *,
    risk: bool = True,
    site: str = "",
    more: str = "",
    css: str = "",
) -> str:
    """An answer as a self-contained HTML page, with no script.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int, optional
        The outcome state to speak of, or `AVERAGE`. By default, the explainer's own.
    risk : bool, default True
        Follow the risk where there is one, and not the share flagged.
    site : str, optional
        The name of the site that it is downloaded from.
    more, css : str, optional
        HTML that follows the answer, in which any user's text is escaped, and its styles.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.downloads.answer_page(testing.example_explainer().overall.arrays)[:15]
    '<!doctype html>'
    """
    about, metric = arrays.about, OutcomeMetric(arrays, focus, risk=risk)
    is_named = not is_unnamed(arrays.card.label)
    model = PRINTABLE.text("model_name", model=arrays.card.label) if is_named else ""
    if threshold := threshold_text(arrays):
        key = "model_at" if is_named else "unnamed_at"
        model = PRINTABLE.text(key, model=arrays.card.label, threshold=threshold)
    stamp = PRINTABLE.text(
        "stamp_of_site" if site else "stamp",
        site=site,
        date=datetime.date.today(),
        build=about.build.id,
    )
    limits = [
        PRINTABLE.text("not_causal", noun=about.noun),
        *about.caveats,
        *reader_notes(about),
    ]
    body = f"""{tags("p", [about.description, model, stamp], "soft")}{tags("h2", [who(arrays)])}
{tags("p", [sentence(arrays, focus, risk=risk)], "lead")}
{tags("p", [" ".join(findings(arrays, focus))])}{tags("p", warnings(arrays), "caution")}
{_outcome_table(arrays)}{tags("p", _summaries(arrays, metric))}
{tags("p", [matching(arrays, full_stop=True), as_ranges(arrays)], "soft")}
{tags("p", [PRINTABLE.text("ranges")], "soft")}
{more}{_crowd_table(arrays, focus)}{_choices(arrays, metric)}
{_heading("limits")}<ul>{tags("li", limits)}</ul>
{_heading("features", noun=about.noun)}{tags("p", [bars_caveat(arrays)], "soft")}
<div class="features">{"".join(_feature_tables(arrays))}</div>
{tags("p", [about.credit], "soft")}
"""
    return printable(about.title, body, css + _ANSWER_CSS)
