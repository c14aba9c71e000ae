"""A model's labels against the truth, beside a guess that ignores the features."""

from prospex._query.arrays import QueryArrays
from prospex._query.description import Score
from prospex._query.intervals import wilson

CLASS_MEASURES = "accuracy", "precision", "recall"
_EVEN = 0.7  # the commonest class's share, beyond which always naming it already looks good


def class_scores(everyone: QueryArrays, size: float) -> list[Score]:
    """Read from the answer for everyone, so they agree with it. `size` is the truth's effective."""
    about, truth, confusion = everyone.about, everyone.truth, everyone.confusion
    if truth is None or confusion is None:
        return []
    commonest, scores = int(truth.argmax()), []

    def score(measure: str, state: str, baseline: float | None, *ends: float) -> Score:
        value, low, high = map(float, ends) if ends else (None,) * 3
        return Score(
            measure=measure, state=state, model=value, baseline=baseline, low=low, high=high
        )

    for state in sorted(range(len(truth)), key=lambda state: state != about.focus):
        rates, is_naive = everyone.rates(state, about.min_group), state == commonest
        naive = {"recall": float(is_naive), "precision": truth[state] if is_naive else None}
        label = about.outcome.states[state]
        scores += [score(m, label, naive[m], *(rates[m][:3] if m in rates else ())) for m in naive]
    right = float(confusion.shares.trace())
    accuracy = score("accuracy", "", truth[commonest], right, *wilson(float(right), float(size)))
    return [accuracy, *scores] if truth[commonest] <= _EVEN else [*scores, accuracy]
