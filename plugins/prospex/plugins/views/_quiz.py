""" "Test yourself". The browser keeps the guesses, and forgets them with the page."""

from typing import Any

from prospex import Explainer, Overview
from prospex.ui.axes import round_ticks
from prospex.ui.messages import QUIZ, OutcomeMetric, describe, figure_text, lesson_text, matching

_STEPS = 100  # of the slider, at most
_CLOSE = 0.07  # of the slider's length, which is about what a thumb can aim at


def quiz(explainer: Explainer, overview: Overview, metric: OutcomeMetric) -> dict[str, Any]:
    """The cases with their answers, and a verdict for every guess that the slider allows."""
    overall, cases = explainer.overall.arrays, overview.quiz
    base = float(metric.read(overall.estimate))
    values = [base, *(v for case in cases for v in (case.value, case.naive, *case.alone.values()))]
    # Past the answers, so that neither end of the slider gives one away.
    margin, (least, most) = (max(values) - min(values)) / 4, overview.bounds
    ends = round_ticks(max(min(values) - margin, least), min(max(values) + margin, most), 10)
    guesses = round_ticks(ends[0], ends[-1], _STEPS, 0.01 if metric.state and ends[-1] > 0.3 else 0)
    texts = [figure_text(metric, guess) for guess in guesses]
    tolerance = _CLOSE * (guesses[-1] - guesses[0])

    def question(number: int) -> dict[str, Any]:
        case = cases[number]
        arrays = explainer.answer(case.selection).arrays
        low, high = metric.interval(arrays)
        low, high = min(low, case.value - tolerance), max(high, case.value + tolerance)
        verdicts = ["too_low" if g < low else "too_high" if g > high else "close" for g in guesses]
        facts = {n: describe(arrays.features, {n: s}) for n, s in case.selection.items()}
        return {
            "title": QUIZ.text("number", number=number + 1, count=len(cases)),
            "facts": list(facts.values()),
            "verdicts": [
                (verdict == "close", QUIZ.text(verdict, guess=text))
                for verdict, text in zip(verdicts, texts, strict=True)
            ],
            "answer": metric.statement(arrays),
            "place": (case.value - guesses[0]) / (guesses[-1] - guesses[0]),
            "basis": matching(arrays, full_stop=True),
            "why": lesson_text(arrays, metric, case),
            "adds": [
                (
                    fact,
                    metric.change(case.alone[n] - base),
                    metric.change(case.value - case.without[n]),
                )
                for n, fact in facts.items()
            ],
            "evidence": list(explainer.labels(case.selection).items()),
        }

    return {
        "question": QUIZ.text("question", noun=overall.about.noun),
        "overall": QUIZ.text(
            "overall",
            figure=metric.phrase("row"),
            value=figure_text(metric, base),
        ),
        "guesses": texts,
        "start": min(range(len(guesses)), key=lambda at: abs(guesses[at] - base)),
        "note": metric.phrase("contributions"),
        "cases": list(map(question, range(len(cases)))),
        "scores": [QUIZ.text("score", close=n, count=len(cases)) for n in range(len(cases) + 1)],
    }
