"""The model, threshold and words that an explainer speaks for, and its variants in each."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from prospex._api.about import About
from prospex._api.answer import Answer
from prospex._api.labels import Labels
from prospex._base.errors import ProspexError, listing, unknown
from prospex._query.arrays import QueryArrays
from prospex._query.data import ExplainerData
from prospex._query.description import ModelCard
from prospex._query.scores import CLASS_MEASURES, class_scores
from prospex._query.thresholds import moved_thresholds, threshold_for


class Variants:
    """The part of an `Explainer` that the others rest on."""

    def __init__(
        self,
        data: ExplainerData,
        model: str | None = None,
        thresholds: Mapping[str, float] | None = None,
        *,
        fixed: bool = False,
    ) -> None:
        self._data, self.about = data, About.model_construct(**dict(data.about))
        self.model = next(iter(self.about.models)) if model is None else model
        if self.model not in self.about.models:
            raise unknown("model", model, self.about.models)
        self._thresholds, self.threshold_is_fixed = thresholds or {}, fixed
        self._predictor = data.predictor(self.model, self._thresholds.get(self.model))
        self.threshold, self.variables = self._predictor.threshold, data.variables
        self.network = data.held[data.numbers[self.model]].network
        self.features, self.slices = data.index.features, data.index.slices
        self._labels = Labels(data.variables)
        self._siblings: dict[str, Any] = {self.model: self}

    @cached_property
    def overall(self) -> Answer:
        """The answer for everyone."""
        return Answer(
            self.model, QueryArrays(self._data, self._predictor, self.card, {}), self._labels
        )

    @property
    def flagged(self) -> int | None:
        """The outcome state that a threshold flags, or else the one spoken of. A mean has none."""
        return self.about.flagged(self.model)

    @cached_property
    def card(self) -> ModelCard:
        """What was found out about the model. Its scores are those at the threshold in force."""
        card, truth = self.about.models[self.model], self._predictor.truth
        if not (truth and self._predictor.is_moved):
            return card
        moved = class_scores(QueryArrays(self._data, self._predictor, card, {}), truth.overall.size)
        kept = [score for score in card.scores if score.measure not in CLASS_MEASURES]
        return card.model_copy(update={"scores": kept + moved})

    @property
    def models(self) -> list[str]:
        """The names of the models, which share rows and states."""
        return list(self.about.models)

    def using(self, model: str) -> Self:
        """The same explainer, speaking for another of its models.

        Parameters
        ----------
        model : str

        Returns
        -------
        Explainer

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.using("debtors").model
        'debtors'
        """
        if model not in self._siblings:
            sibling = type(self)(self._data, model, self._thresholds, fixed=self.threshold_is_fixed)
            sibling._siblings = self._siblings
            self._siblings[model] = sibling
        found: Self = self._siblings[model]
        return found

    def at_threshold(self, threshold: float | None, *, fixed: bool = False) -> Self:
        """The same explainer, flagging from another score on. Nothing is built again.

        Parameters
        ----------
        threshold : float or None
            `None` is the model's own. A probability holds for the other models that give one, too.
        fixed : bool, default False
            Refuse any further move.

        Returns
        -------
        Explainer

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer("risk")
        >>> print(ex.at_threshold(0.1).overall.outcome["yes"] > ex.overall.outcome["yes"])
        True
        """
        if self.threshold_is_fixed and threshold in (None, self.threshold):
            return self
        if self.threshold_is_fixed:
            raise ProspexError("The threshold is fixed here, and cannot be moved.")
        moved = moved_thresholds(self.about, self.model, self._thresholds, threshold)
        return type(self)(self._data, self.model, moved, fixed=fixed)

    @property
    def as_built(self) -> Self:
        """The same explainer with each model at its own threshold, even where a site fixed another.

        The build found `gaps` and `newly_flagged` there, so answers that go with them need it.
        """
        if not self._thresholds:
            return self
        return type(self)(self._data, self.model, fixed=self.threshold_is_fixed)

    def threshold_for(self, share: float) -> float:
        """The lowest threshold on offer that flags no more than some share of everyone.

        Parameters
        ----------
        share : float
            From 0 to 1: a capacity of 200 in 1,000 is 0.2.

        Returns
        -------
        float
            The highest on offer, if even that flags more.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer("risk")
        >>> print(ex.at_threshold(ex.threshold_for(0.2)).overall.outcome["yes"].round(1))
        0.2
        """
        return threshold_for(self.card, self.overall.arrays.spread, share)

    def reworded(self, **words: str) -> Self:
        """The same explainer in other words.

        Parameters
        ----------
        **words : str
            Any of `title`, `description` and `noun`.

        Returns
        -------
        Explainer

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.reworded(noun="tenants").about.noun
        'tenants'
        """
        if stray := set(words) - {"title", "description", "noun"}:
            raise ProspexError(f"{listing(stray)} cannot be changed without building again.")
        data = self._data.original or self._data
        return self._on(replace(data, about=data.about.model_copy(update=words)))

    def _on(self, data: ExplainerData) -> Self:
        return type(self)(data, self.model, self._thresholds, fixed=self.threshold_is_fixed)
