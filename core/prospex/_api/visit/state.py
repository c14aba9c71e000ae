"""The scene in view, what follows from it, and who is told when it changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from prospex._api.answer import Answer
from prospex._api.explainer import Explainer
from prospex._api.visit.scene import History, Scene
from prospex._query.description import GuidedQuestion
from prospex._variables.evidence import Selection
from prospex.ui.messages._language import language
from prospex.ui.messages._metrics import OutcomeMetric

Watcher = Callable[[], None]


def has_probabilities(explainer: Explainer) -> bool:
    """Whether its model gives a risk."""
    return explainer.card.risk is not None and explainer.card.risk.is_probability


class VisitState:
    """The part of a `Visit` that the others rest on."""

    def __init__(self, explainer: Explainer) -> None:
        self.explainer = self._start = explainer
        self.answer: Answer = explainer.overall
        self.notice = ""
        """Why the last request could not be met, or what it had to leave out."""
        self._scene = Scene(model=explainer.model, focus=explainer.about.focus)
        self._history, self._is_in_step = History(), False
        self._metric: tuple[object, OutcomeMetric] | None = None
        self._watchers: list[Watcher] = []
        self._wrap: Callable[[Watcher], Watcher] = lambda watcher: watcher

    @property
    def scene(self) -> Scene:
        """The whole view, as a frozen record. Visits with equal scenes show the same."""
        return self._scene

    @property
    def selection(self) -> Selection:
        """The chosen state numbers of each clicked feature, in the order of the clicks."""
        return dict(self._scene.choices.selection)

    @property
    def evidence(self) -> dict[str, Any]:
        """The selection as `Explainer.query` takes it, with each typed number as itself."""
        return self._scene.choices.evidence(self.explainer)

    @property
    def is_private(self) -> bool:
        """Whether the selection comes from a pasted case, and so must stay out of links."""
        return self._scene.choices.is_private

    @property
    def pinned(self) -> Selection | None:
        """A selection kept for comparison."""
        return dict(self._scene.pin.selection) if self._scene.pin else None

    @property
    def pinned_evidence(self) -> dict[str, Any] | None:
        """As `evidence`, for that."""
        return self._scene.pin.evidence(self.explainer) if self._scene.pin else None

    @property
    def pin_is_private(self) -> bool:
        """As `is_private`, for that."""
        return self._scene.pin is not None and self._scene.pin.is_private

    @property
    def is_changing(self) -> bool:
        """Whether the board asks "if this were changed"."""
        return self._scene.is_changing

    @property
    def changes(self) -> dict[str, Any]:
        """The changes being tried, as `Explainer.what_if` takes them."""
        return self._scene.changes.evidence(self.explainer)

    @property
    def side_by_side(self) -> bool:
        """Whether the other models' answers are shown too."""
        return self._scene.side_by_side

    @property
    def view(self) -> str:
        """The name of the tab in view. Setting it is no step, and tells no watcher."""
        return self._scene.view

    @view.setter
    def view(self, view: str) -> None:
        self._scene = replace(self._scene, view=view)

    @property
    def focus(self) -> int:
        """The outcome state that the visitor follows, or `AVERAGE`."""
        return self._scene.focus

    @property
    def threshold(self) -> float | None:
        """The threshold that the visitor has moved to, if any. `explainer` is already at it."""
        return self._scene.threshold

    @property
    def question(self) -> GuidedQuestion | None:
        """The guided question that the answer in view replies to."""
        place = self._scene.question
        asked = None if place is None else self.explainer.about.questions[place]
        return asked if asked and asked.model in (None, self.explainer.model) else None

    @property
    def metric(self) -> OutcomeMetric:
        """The number that is followed: the risk or the share of `focus`, or a mean."""
        key = self.answer, self.focus, self._scene.prefers_risk, language()
        if self._metric is None or self._metric[0] != key:
            self._metric = key, OutcomeMetric(self.answer.arrays, self.focus, risk=key[2])
        return self._metric[1]

    @property
    def follows_risk(self) -> bool:
        """Whether the model gives probabilities, and those are followed."""
        return self._scene.prefers_risk and has_probabilities(self.explainer)

    @property
    def gesture(self) -> str:
        """The gesture that the last change was a part of, if any. See `together`."""
        return self._history.gesture

    @property
    def can_undo(self) -> bool:
        """Whether there is an earlier view."""
        return bool(self._history.done)

    @property
    def can_redo(self) -> bool:
        """Whether an undo can be taken back."""
        return bool(self._history.undone)

    def watch(self, watcher: Watcher) -> None:
        """Call a function after every change. A view in a hidden tab is called when it opens.

        Parameters
        ----------
        watcher : callable
            It takes no arguments.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.watch(lambda: print(visit.selection))
        >>> visit.toggle("age", 0)
        {'age': (0,)}
        """
        self._watchers.append(self._wrap(watcher))

    @contextmanager
    def wrapping(self, wrap: Callable[[Watcher], Watcher]) -> Iterator[None]:
        """Let the app supervise the watchers that are added while it renders one view.

        Parameters
        ----------
        wrap : callable
            Given each such watcher, it returns the function to call in its place.

        Yields
        ------
        None

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> with visit.wrapping(lambda watcher: lambda: None):
        ...     visit.watch(lambda: print("never"))
        >>> visit.toggle("age", 0)
        """
        before, self._wrap = self._wrap, wrap
        try:
            yield
        finally:
            self._wrap = before

    @contextmanager
    def together(self, gesture: str = "") -> Iterator[None]:
        """Make several changes as one step. If one fails, none is made.

        Parameters
        ----------
        gesture : str, optional
            Steps in a row with the same name, such as those of a drag, are undone as one.

        Yields
        ------
        None

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> with visit.together():
        ...     visit.set("age", 34)
        ...     visit.open("about")
        >>> visit.undo()
        >>> visit.selection, visit.view
        ({}, '')
        """
        if self._is_in_step:
            yield
            return
        before, self._is_in_step, self.notice = self._scene, True, ""
        try:
            yield
        except Exception:
            self._show(before)
            raise
        finally:
            self._is_in_step = False
        self._history.record(before, self._scene, gesture)
        self._announce()

    def undo(self) -> None:
        """Go back one step, to the whole view as it was.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.set("age", 34)
        >>> visit.undo()
        """
        self._travel(self._history.done, self._history.undone)

    def redo(self) -> None:
        """Take back an undo.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.redo()  # with nothing undone, it does nothing
        """
        self._travel(self._history.undone, self._history.done)

    def tell(self, notice: str) -> None:
        """Show a message until the next change.

        Parameters
        ----------
        notice : str

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.tell("Saved.")
        """
        with self.together():
            self.notice = notice

    def _travel(self, source: list[Scene], target: list[Scene]) -> None:
        if source:
            self._show(self._history.move(self._scene, source, target))
            self.tell("")

    def _go(self, **parts: Any) -> None:
        """Replace some parts of the scene."""
        with self.together():
            self._show(replace(self._scene, **parts))

    def _show(self, scene: Scene) -> None:
        now, explainer = self._scene, self.explainer
        if (scene.model, scene.threshold) != (now.model, now.threshold):
            explainer = self._start.using(scene.model)
            if scene.threshold == explainer.threshold:
                scene = replace(scene, threshold=None)
            if scene.threshold is not None:
                explainer = explainer.at_threshold(scene.threshold)
        # The order of the clicks is that of the sentence, though no part of their equality.
        is_same = scene.choices == now.choices and [*scene.choices.selection] == [*self.selection]
        if explainer is not self.explainer or not is_same:
            self.answer = scene.choices.answer(explainer)
        self._scene, self.explainer = scene, explainer

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher()
