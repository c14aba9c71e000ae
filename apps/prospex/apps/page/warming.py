"""Work that is done before any visitor waits for it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from prospex import OUTCOME, Answer, Explainer, Network, ProspexError, QueryArrays, Visit
from prospex.plugin import views_for
from prospex.spec import PluginOptions

_UNCOUNTED = 4  # no total is published for this many clicks, so the networks answer


def warm_up(explainer: Explainer) -> None:
    """Ask each model one question of every kind, so that no click compiles or loads a kernel.

    numba compiles a kernel anew for each set of array types, and those differ by explainer.
    """
    for model in map(explainer.using, explainer.models):
        for answer in _answers(model):
            for part in dir(QueryArrays):
                if not part.startswith("_"):
                    getattr(answer.arrays, part)
            answer.arrays.rates(0)
    # Evidence that is impossible, or nearly so, takes another kind of inference.
    Network({"a": ["b"]}, {}, {"a": [1.0]}).propagate(np.zeros((1, 1)))


def _answers(model: Explainer) -> Iterator[Answer]:
    name, feature = max(model.features.items(), key=lambda item: len(item[1].states))
    count = len(feature.states)
    several: dict[str, tuple[int, ...]] = dict.fromkeys(islice(model.features, _UNCOUNTED), (0,))
    yield from (model.overall, model.answer({name: (0,)}))
    yield from map(model.answer, (several, several | {OUTCOME: (0,)}))
    yield (answer := model.answer({name: tuple(range(max(count - 1, 1)))}))
    answer.arrays.regrouped(name, np.eye(count, dtype=bool))
    if model.card.forced:
        with suppress(ProspexError):  # it may be tied to others
            model.changes(answer, model.card.forced[0])
    for number in islice((own for own in model.features.values() if own.span), 1):
        assert number.span is not None
        value = number.span[0]
        state = int(number.bin(np.array([value]))[0])
        yield model.answer({number.name: (state,)}, values={number.name: value})
    if model.threshold is not None and not model.threshold_is_fixed:
        yield model.at_threshold(model.threshold_for(0.5)).answer(several)


def prepare_tabs(
    explainer: Explainer, views: Sequence[str] | None, options: PluginOptions
) -> Iterator[bool]:
    """Work out what all visitors share of the slow tabs. It yields after each short step."""
    explainer = explainer.translated()
    for view in views_for(explainer, views, options):
        yield from (True for _ in view.prepare(Visit(explainer)))
