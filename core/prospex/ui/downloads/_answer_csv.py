"""An answer as a CSV file."""

import datetime
from collections.abc import Iterable, Sequence
from math import ceil, log10

from prospex._query.arrays import QueryArrays
from prospex.ui.downloads._answer import bars_caveat, crowd_parts
from prospex.ui.downloads._tables import Number, table_csv
from prospex.ui.messages import (
    OutcomeMetric,
    as_ranges,
    describe_group,
    is_nobody,
    matching,
    outcome_lines,
    state_label,
    threshold_text,
    unseen_choices,
    warnings,
)
from prospex.ui.messages._downloads import CSV_CELLS, CSV_COLUMNS
from prospex.ui.messages._lines import Line


def _number(value: float, finer: int) -> str:
    """Four decimals, or six where that would leave a rare outcome with two digits or fewer."""
    return Number(f"{value:z.{(6 if 0 < abs(value) < 0.01 else 4) + finer}f}")


def _finer_decimals(arrays: QueryArrays) -> int:
    """Those that an outcome of very small amounts needs beyond a share's."""
    amounts = arrays.card.amounts
    return max(-ceil(log10(amounts.width)), 0) if amounts else 0


def _figures(arrays: QueryArrays, line: Line) -> list[float | None]:
    """The CSV's columns from `share` on."""
    share, *ends = line.figure(arrays) or (None, None, None)
    overall, *_ = line.figure(arrays.overall) or (None,)
    return [share, overall, *ends, *line.figure(arrays, truth=True)]


def answer_csv(
    arrays: QueryArrays,
    focus: int | None = None,
    *,
    risk: bool = True,
    site: str = "",
    more: Iterable[Sequence[str | float | None]] = (),
) -> str:
    """An answer as CSV, with a line for each note, risk, outcome state and feature value.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int, optional
    risk : bool, default True
        What is followed, as for `OutcomeMetric`.
    site : str, optional
        The name of the site that it is downloaded from.
    more : iterable of sequences, optional
        Further lines, which come before those of the features.

    Returns
    -------
    str
        Shares run from 0 to 1. It starts with the mark that makes Excel read UTF-8.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.downloads.answer_csv(testing.example_explainer().overall.arrays)[1:].split()[0]
    'part,feature,value,selected,share,overall,low,high,truth,truth_low,truth_high'
    """
    about, overall = arrays.about, arrays.overall
    outcome, columns, words = about.outcome, CSV_COLUMNS.labels().values(), CSV_CELLS.labels()
    lines: list[list[str | None]] = []
    finer = _finer_decimals(arrays)

    def write(*cells: str | float | None) -> None:
        texts = [c if c is None or isinstance(c, str) else _number(c, finer) for c in cells]
        lines.append([*texts, *[None] * (len(columns) - len(texts))])

    write(*columns)
    followed, parts = OutcomeMetric(arrays, focus, risk=risk), crowd_parts(arrays, focus)
    is_estimated = parts and arrays.confusion and not arrays.confusion.counted
    for key, text in [
        ("site", site),
        ("date", datetime.date.today().isoformat()),
        ("explainer", about.title),
        ("build", about.build.id),
        ("model", arrays.card.label),
        ("threshold", threshold_text(arrays)),
        ("followed", followed.phrase("row")),
        ("selection", describe_group(arrays)),
        ("matching", matching(arrays)),
        ("matching", as_ranges(arrays)),
        ("warning", unseen_choices(arrays)),
        *(("warning", warning) for warning in (*warnings(arrays), bars_caveat(arrays))),
        ("key", words["key_text"]),
        ("key", words["key_scores"] if arrays.card.risk else ""),
        ("key", words["key_estimated"] if is_estimated else ""),
    ]:
        if text:
            write(words["about"], words[key], text)
    for line in outcome_lines([arrays], every_state=True):
        metric = line.metric
        part = metric.phrase("part") if line.of_model else words["truth"]
        value = (
            outcome.unit if metric.state is None else state_label(outcome, metric.focus, bare=True)
        )
        write(part, outcome.label, value, None, *_figures(arrays, line))
    for own, everyone in zip(parts, crowd_parts(overall, focus), strict=False):
        write(words["cases"], outcome.label, own.name, None, own.share, everyone.share)
    for cells in more:
        write(*cells)
    for name, feature in () if is_nobody(arrays) else arrays.features.items():
        span, chosen = arrays.slices[name], arrays.selection.get(name, ())
        for state, bars in enumerate(zip(arrays.bars[span], overall.bars[span], strict=True)):
            selected = words["yes" if state in chosen else "no"]
            write(words["feature"], feature.label, state_label(feature, state), selected, *bars)
    return table_csv(lines)
