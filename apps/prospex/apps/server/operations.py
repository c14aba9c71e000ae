"""What each of the API's questions gives, as plain data."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

import pandas as pd

from prospex import Explainer, ProspexError
from prospex.apps.server import api_schema as schema
from prospex.apps.server.api_schema import Operation, as_evidence


def _query(explainer: Explainer, asked: schema.Question) -> dict[str, Any]:
    return explainer.query(as_evidence(asked.evidence)).to_dict()


def _batch(explainer: Explainer, asked: schema.Batch) -> dict[str, Any]:
    answers = []
    for number, evidence in enumerate(asked.queries):
        try:
            answers.append(
                explainer.query(as_evidence(evidence)).to_dict(marginals=asked.marginals)
            )
        except ProspexError as error:
            raise ProspexError(f"queries.{number}: {error}") from None
    return {"answers": answers}


def _preview(explainer: Explainer, asked: schema.Question) -> dict[str, Any]:
    answer = explainer.query(as_evidence(asked.evidence))
    states, previews = explainer.about.outcome.states, answer.arrays.previews

    def by_click(shares: Any) -> dict[str, Any]:
        rows = [dict(zip(states, own, strict=True)) for own in shares.tolist()]
        return {
            name: dict(zip(explainer.features[name].states, rows[span], strict=True))
            for name, span in explainer.slices.items()
        }

    return {
        "preview": by_click(previews.shares),
        "risk": None if previews.risk is None else by_click(previews.risk),
        "threshold": explainer.threshold,
        "next_questions": explainer.next_questions(answer).to_dict(),
        "warnings": answer.warnings,
    }


def _what_if(explainer: Explainer, asked: schema.Change) -> dict[str, Any]:
    outcome = explainer.what_if(as_evidence(asked.evidence), asked.change)
    details = {str(key): value for key, value in outcome.attrs.items()}
    return {"outcome": outcome.to_dict(), "threshold": explainer.threshold, **details}


def _case(explainer: Explainer, asked: schema.OneCase) -> dict[str, Any]:
    answer, outcome = explainer.query(as_evidence(asked.evidence)), explainer.about.outcome
    state = explainer.flagged if asked.state is None else outcome.state_of(asked.state)

    def by_state(shares: Any) -> dict[str, float] | None:
        return None if shares is None else dict(zip(outcome.states, shares.tolist(), strict=True))

    return {
        "answer": answer.to_dict(marginals=False),
        "state": None if state is None else outcome.states[state],
        "contributions": explainer.contributions(answer, asked.state).to_dict(),
        "turns": [
            {
                "change": t.change,
                "outcome": by_state(t.after.shares),
                "risk": by_state(t.after.risk),
            }
            for t in explainer.turns(answer)
        ],
    }


def _by_group(explainer: Explainer, asked: schema.Split) -> dict[str, Any]:
    answer = explainer.query(as_evidence(asked.evidence))
    found = explainer.breakdown(answer, asked.columns)
    apart = found.beyond_chance(found.largest)
    groups = [
        {
            "evidence": explainer.labels(selection),
            "rows": rows,
            "figures": {name: figure._asdict() for name, figure in figures.items()},
            "differs": [name for name, places in apart.items() if at in places],
        }
        for at, (selection, rows, figures) in enumerate(found.groups)
    ]
    return {"groups": groups, "threshold": explainer.threshold, "warnings": answer.warnings}


def _by_line(table: pd.DataFrame) -> dict[Any, Any]:
    return table.astype(object).where(table.notna(), None).to_dict("index")


def _proxies(explainer: Explainer, asked: schema.Column) -> dict[str, Any]:
    return {"proxies": explainer.proxies(asked.column).to_dict()}


def _differences(explainer: Explainer, asked: schema.TwoGroups) -> dict[str, Any]:
    both = [explainer.query(as_evidence(own)) for own in (asked.first, asked.second)]
    table = explainer.differences(*both)
    warnings = dict.fromkeys(text for own in both for text in own.warnings)
    details = {str(key): value for key, value in table.attrs.items()}
    return {"features": _by_line(table), **details, "warnings": list(warnings)}


def _switches(explainer: Explainer, asked: schema.OtherModel) -> dict[str, Any]:
    dropped = explainer.using(asked.against).newly_flagged(explainer.model)
    both = {"newly_flagged": explainer.newly_flagged(asked.against), "dropped": dropped}
    return {key: list(map(asdict, found)) for key, found in both.items()}


def _drivers(explainer: Explainer, asked: schema.ToModel) -> dict[str, Any]:
    pairs = explainer.interactions.to_dict("records")
    return {"drivers": _by_line(explainer.drivers), "interactions": pairs}


def _risks(explainer: Explainer, asked: schema.Question) -> dict[str, Any]:
    answer = explainer.query(as_evidence(asked.evidence))
    if (spread := answer.arrays.spread) is None:
        raise ProspexError(f"The model {explainer.model!r} gives no score of one flagged class.")
    bands = zip(pairwise(spread.edges.tolist()), spread.shares.tolist(), strict=True)
    return {
        "spread": [{"low": low, "high": high, "share": share} for (low, high), share in bands],
        "calibration": answer.calibration.to_dict("records"),
        "warnings": answer.warnings,
    }


def _threshold(explainer: Explainer, asked: schema.Capacity) -> dict[str, Any]:
    moved = explainer.at_threshold(explainer.threshold_for(asked.share))
    return {
        "threshold": moved.threshold,
        "flagged": float(moved.overall.arrays.outcome[moved.flagged]),
    }


def _gaps(explainer: Explainer, asked: schema.Mismatch) -> dict[str, Any]:
    of: dict[str, Any] = {"against": asked.against, "state": asked.state}
    return {
        "higher": explainer.gaps(**of),
        "lower": explainer.gaps(higher=False, **of),
        "overall": explainer.overall_gap(**of),
        "compares_risk": explainer.compares_risk(asked.against),
    }


OPERATIONS = {
    "query": Operation(
        "The outcome among cases like this.", schema.Question, schema.Answer, _query, is_quick=True
    ),
    "batch": Operation("Several queries at once.", schema.Batch, schema.Answers, _batch),
    "preview": Operation(
        "The outcome after each next click.", schema.Question, schema.Preview, _preview
    ),
    "what-if": Operation(
        "The outcome if some values were changed.", schema.Change, schema.WhatIf, _what_if
    ),
    "case": Operation(
        "What moves one case's answer, and what would turn it.", schema.OneCase, schema.Case, _case
    ),
    "risks": Operation(
        "How the scores of cases like this are spread, and how true they are.",
        schema.Question,
        schema.Risks,
        _risks,
    ),
    "threshold": Operation(
        "The threshold for a capacity.", schema.Capacity, schema.Threshold, _threshold
    ),
    "gaps": Operation(
        "The groups in which the model parts from the truth.", schema.Mismatch, schema.Gaps, _gaps
    ),
    "drivers": Operation(
        "What moves the model's answer.", schema.ToModel, schema.Drivers, _drivers
    ),
    "by-group": Operation(
        "The model against the truth, by group.", schema.Split, schema.Groups, _by_group
    ),
    "proxies": Operation(
        "The inputs that give a column away.", schema.Column, schema.Proxies, _proxies
    ),
    "differences": Operation(
        "How two groups differ, and what each feature does to the answer.",
        schema.TwoGroups,
        schema.Differences,
        _differences,
    ),
    "switches": Operation(
        "Who is flagged by only one of two models.", schema.OtherModel, schema.Switches, _switches
    ),
}
