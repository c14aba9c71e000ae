"""Answers and explainers in a terminal and in a notebook."""

from html import escape

import pandas as pd

from prospex._api.about import About
from prospex._query.arrays import QueryArrays
from prospex.ui.messages import (
    OutcomeMetric,
    as_ranges,
    findings,
    matching,
    outcome_lines,
    percent,
    range_ends,
    sentence,
    standing_out,
    state_label,
    truth_count,
    warnings,
)


def outcome_table(arrays: QueryArrays) -> pd.DataFrame:
    """The outcome, the risk and the truth side by side, each with its interval."""
    outcome, (low, high) = arrays.about.outcome, arrays.interval
    columns = {"model": arrays.outcome, "low": low, "high": high}
    if arrays.estimate.risk is not None and (ends := arrays.risk_interval):
        columns |= {"risk": arrays.estimate.risk, "risk_low": ends[0], "risk_high": ends[1]}
    if arrays.truth is not None and (ends := arrays.truth_interval):
        columns |= {"truth": arrays.truth, "truth_low": ends[0], "truth_high": ends[1]}
    return pd.DataFrame(columns, pd.Index(outcome.states, name=outcome.label))


def _cells(figure: tuple[float, ...], metric: OutcomeMetric) -> list[str]:
    return [metric.text(figure[0]), *range_ends(figure[1:], metric.text)] if figure else [""] * 3


def _percentages(arrays: QueryArrays) -> pd.DataFrame:
    """Only like stands beside like."""
    names = ["model", "low", "high"]
    names += ["truth", "truth_low", "truth_high"] * (arrays.truth is not None)
    rows = {}
    for line in outcome_lines([arrays]):
        figures = [line.figure(arrays, truth) for truth in (False, True)]
        texts = [text for figure in figures for text in _cells(figure, line.metric)]
        if any(figures):
            label = line.metric.phrase("part") if line.metric.state is None else line.label
            rows[label] = texts[: len(names)]
    table = pd.DataFrame(list(rows.values()), list(rows), names)
    return table.loc[:, (table != "").any()]


def _who_they_are(arrays: QueryArrays) -> pd.DataFrame:
    """A backward question's bars beside its group's, for the features that set them apart."""
    rows = {}
    for name in standing_out(arrays):
        feature, span = arrays.features[name], arrays.slices[name]
        for state, bars in enumerate(
            zip(arrays.bars[span], arrays.forward.bars[span], strict=True)
        ):
            rows[feature.label, state_label(feature, state)] = [*map(percent, bars)]
    return pd.DataFrame(rows, ["these", "all"]).T


def _tables(arrays: QueryArrays) -> list[pd.DataFrame]:
    return [table for table in (_percentages(arrays), _who_they_are(arrays)) if not table.empty]


def _counts(arrays: QueryArrays) -> list[str]:
    metric, lines = OutcomeMetric(arrays), [matching(arrays, full_stop=True)]
    if count := truth_count(arrays, metric.focus):
        lines.append(metric.phrase("truth_count", count=count))
    return lines + list(filter(None, [as_ranges(arrays)]))


def answer_text(arrays: QueryArrays) -> str:
    """An answer for a terminal."""
    lines = [sentence(arrays), *findings(arrays), ""]
    lines += [*(f"{table.to_string()}\n" for table in _tables(arrays)), *_counts(arrays)]
    return "\n".join(lines + [f"Note: {warning}" for warning in warnings(arrays)])


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def answer_html(arrays: QueryArrays) -> str:
    """An answer for a notebook."""
    tables = "".join(table.to_html(escape=True) for table in _tables(arrays))
    after = _paragraphs(*_counts(arrays), *warnings(arrays))
    return f"<div>{_paragraphs(sentence(arrays), *findings(arrays))}{tables}{after}</div>"


def explainer_html(about: About, overall: QueryArrays) -> str:
    """An explainer for a notebook."""
    features = pd.DataFrame(
        {
            "importance": [round(share, 3) for share in overall.card.importance],
            "states": [" | ".join(feature.states) for feature in about.features],
        },
        list(overall.features),
    ).sort_values("importance", ascending=False)
    aside = [f"{name} is set aside: {reason}." for name, reason in about.set_aside.items()]
    with pd.option_context("display.max_colwidth", 200):
        table = features.to_html(escape=True, max_rows=20)
    return (
        f"<div><h3>{escape(about.title)}</h3>{_paragraphs(sentence(overall))}{table}"
        f"{_paragraphs(*about.notes, *aside)}<p>Call <code>.show()</code> to explore it.</p></div>"
    )
