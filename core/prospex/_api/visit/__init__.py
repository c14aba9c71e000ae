"""One visitor's state, which all their views share. It knows nothing of any display."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from prospex._api.explainer import Explainer
from prospex._api.visit.choosing import Choosing
from prospex._api.visit.controls import Control
from prospex._api.visit.restoring import Fitting, asked_by
from prospex._base.errors import ProspexError
from prospex._variables.evidence import Evidence
from prospex.ui.messages._evidence import control_left_out

Sections = Callable[[], list[dict[str, Any]]]


class Visit(Choosing):
    """The whole view and its history. Views `watch` it and act on it.

    Parameters
    ----------
    explainer : Explainer
    site : str, optional
        The site's name, for downloads.

    Examples
    --------
    >>> from prospex import Visit, testing
    >>> visit = Visit(testing.example_explainer())
    >>> visit.set("home", "rent")
    >>> visit.answer.evidence
    {'home': ['rent']}
    """

    def __init__(self, explainer: Explainer, site: str = "") -> None:
        super().__init__(explainer)
        self.site = site
        self._controls: dict[str, Control[Any]] = {}
        self._sections: list[tuple[str | None, Sections]] = []

    @property
    def sections(self) -> list[dict[str, Any]]:
        """What the views in sight add to a download. See `add_to_downloads`."""
        shown = (sections for tab, sections in self._sections if tab in (None, self.view))
        return [section for sections in shown for section in sections()]

    def follow(self, state: int) -> None:
        """Speak of another outcome state, or of a numeric outcome's average.

        Parameters
        ----------
        state : int
            A state's number, or `AVERAGE`.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.follow(0)
        """
        if state not in self.explainer.about.outcome.foci:
            raise ProspexError(f"The outcome has no state numbered {state}.")
        self._go(focus=state)

    def follow_risk(self, risk: bool) -> None:
        """Follow the risk wherever a model gives one, or else the share flagged.

        Parameters
        ----------
        risk : bool

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer("risk"))
        >>> visit.follow_risk(False)
        >>> visit.metric.is_risk
        False
        """
        self._go(prefers_risk=bool(risk))

    def set_threshold(self, threshold: float | None) -> None:
        """Move the threshold, keeping the selection.

        Parameters
        ----------
        threshold : float or None
            As for `Explainer.at_threshold`. `None` goes back to where the visit started.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer("risk"))
        >>> visit.set_threshold(0.2)
        >>> visit.explainer.threshold
        0.2
        """
        self._go(threshold=threshold)

    def compare_models(self, shown: bool) -> None:
        """Show or hide the other models' answers.

        Parameters
        ----------
        shown : bool

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.compare_models(True)
        """
        self._go(side_by_side=bool(shown))

    def open(self, view: str) -> None:
        """Bring a tab into view.

        Parameters
        ----------
        view : str
            The view's name.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.open("about")
        """
        self._go(view=view)

    def use_model(self, model: str) -> None:
        """Ask another of the explainer's models, keeping the selection.

        A threshold that was moved is kept between models that give probabilities.

        Parameters
        ----------
        model : str

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.use_model("debtors")
        """
        other = self.explainer.using(model)
        self._go(model=model, threshold=None if self.threshold is None else other.threshold)

    def ask(self, number: int) -> None:
        """Follow one of the guided questions, at its threshold or the one the visit started with.

        Parameters
        ----------
        number : int
            Its place in `explainer.about.questions`.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> if visit.explainer.about.questions:
        ...     visit.ask(0)
        """
        question = self.explainer.about.questions[number]
        asked = self._start.using(question.model or self.explainer.model)
        is_movable = asked.threshold is not None and not asked.threshold_is_fixed
        self._go(
            model=asked.model,
            threshold=question.threshold if is_movable else None,
            focus=self.explainer.about.focus if question.focus is None else question.focus,
            side_by_side=question.side_by_side,
            choices=asked_by(asked, number),
            is_changing=False,
            question=number,
        )

    def control[Value: (str, int, float, bool)](
        self, name: str, default: Value, allows: Callable[[Value], bool] | None = None
    ) -> Control[Value]:
        """Keep one of a view's own controls with the whole view, and so in links and in undo.

        Parameters
        ----------
        name : str
            The view's name and the control's, with a dot between.
        default : str, int, float or bool
            Every value has its type.
        allows : callable, optional
            Whether a value is valid. A link may hold any; one that is not is left out and said so.

        Returns
        -------
        Control

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> beds = visit.control("wards.beds", 20, lambda count: count > 0)
        >>> beds.set(35)
        >>> visit.undo()
        >>> beds.value
        20
        """
        if not re.fullmatch(r"[\w-]+\.[\w.-]+", name):
            raise ProspexError(f"Name a control as 'view.control', not {name!r}.")
        control: Control[Value] = Control(
            name, default, allows, lambda: self._scene.controls.get(name), partial(self._keep, name)
        )
        self._controls[name] = control
        self._drop_bad_controls()  # a tab is rendered only after the link that opens it is read
        return control

    def add_to_downloads(self, sections: Sections, tab: str | None = None) -> None:
        """Have the CSV file and the printable page hold what a view shows.

        Parameters
        ----------
        sections : callable
            It gives a list of dicts, each with a `title` and any of `text` (paragraphs), `table` (a
            header, then rows of a label and `(figure, range)` cells) and `note`.
        tab : str, optional
            The view's name, if it is a tab. It then counts only while it is open.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.add_to_downloads(lambda: [{"title": "Wards", "text": ["All are full."]}])
        >>> visit.sections[0]["title"]
        'Wards'
        """
        self._sections.append((tab, sections))

    def restore(
        self,
        evidence: Evidence,
        model: str | None = None,
        pinned: Evidence | None = None,
        *,
        threshold: float | str | None = None,
        focus: str | None = None,
        follow: str | None = None,
        changes: Evidence | None = None,
        question: int | None = None,
        controls: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
        private: Collection[str] = (),
    ) -> None:
        """Show as much of a link as fits this explainer, and say what did not.

        Parameters
        ----------
        evidence : mapping
        model : str, optional
            By default, the one in view. The other parts go back to their defaults.
        pinned, changes : mapping, optional
        threshold : float or str, optional
        focus : str, optional
            The label of the outcome state to follow, or "@average".
        follow : {"risk", "flagged"}, optional
        question : int, optional
            As for `ask`.
        controls : mapping, optional
            The text of each `control`.
        labels : mapping, optional
            What to call a feature, or "@model", if the explainer lacks it.
        private : collection of {"evidence", "pinned"}, optional
            The parts that come from a pasted case.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.restore({"home": "rent", "hair": "red"})
        >>> visit.notice
        'Left out, as this task has no such choice: Hair.'
        """
        fit = Fitting(self._start, labels or {})
        with self.together():
            self._go(
                model=fit.model(model or self.explainer.model),
                threshold=fit.threshold(threshold),
                focus=fit.focus(focus, follow),
                prefers_risk=follow != "flagged",
                choices=(choices := fit.choices(evidence, "evidence" in private)),
                pin=None if pinned is None else fit.choices(pinned, "pinned" in private),
                changes=fit.choices(changes or {}, as_changes=True),
                question=fit.question(question, choices),
                controls=dict(controls or {}),
            )
            self.notice = fit.notice
            self._drop_bad_controls()

    def _keep(self, name: str, text: str | None) -> None:
        others = {key: own for key, own in self._scene.controls.items() if key != name}
        self._go(controls=others if text is None else others | {name: text})

    def _drop_bad_controls(self) -> None:
        given, known = self._scene.controls, self._controls
        kept = {n: text for n, text in given.items() if n not in known or known[n]._takes(text)}
        if len(kept) < len(given):
            self._scene = replace(self._scene, controls=kept)
            if control_left_out() not in self.notice:
                self.notice = f"{self.notice} {control_left_out()}".strip()
