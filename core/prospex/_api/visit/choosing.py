"""Every way to choose cases, and the changes that are tried on them."""

from dataclasses import replace
from typing import Any

from prospex._api.visit.restoring import check_change
from prospex._api.visit.scene import Choices
from prospex._api.visit.state import VisitState
from prospex._base.types import OUTCOME, TRUE_OUTCOME
from prospex._variables.evidence import Evidence, Selection


class Choosing(VisitState):
    """Part of a `Visit`."""

    def select(self, evidence: Evidence, *, private: bool = False) -> None:
        """Replace the selection.

        Parameters
        ----------
        evidence : mapping
            As for `Explainer.query`.
        private : bool, default False
            Keep it out of links, and whatever is made of it by further clicks.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.select({"age": 25, "home": "rent"})
        """
        self._choose(Choices.of(self.explainer, evidence, private))

    def set(self, feature: str, value: Any) -> None:
        """Replace one feature's click by any evidence for it, such as a typed number.

        Parameters
        ----------
        feature : str
        value : object

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.set("age", 34)
        """
        given = {feature: value}
        # All of a feature's states are no choice, yet they take the place of an earlier one.
        selection = self.explainer.select(given)[0]
        self._update(replace(Choices.of(self.explainer, given), selection=selection))

    def choose(self, feature: str, state: int) -> None:
        """Select a state in place of its feature's others, as a click does. A second clears it.

        Parameters
        ----------
        feature : str
        state : int

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.choose("age", 0)
        >>> visit.choose("age", 2)
        >>> visit.selection
        {'age': (2,)}
        """
        is_chosen = self.selection.get(feature) == (state,)
        self._update(Choices({feature: () if is_chosen else (state,)}))

    def choose_span(self, feature: str, one: int, other: int) -> None:
        """Select two states and all that lie between them.

        Parameters
        ----------
        feature : str
        one, other : int

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.choose_span("age", 3, 1)
        >>> visit.selection
        {'age': (1, 2, 3)}
        """
        self.explainer.answer({feature: (*{one, other},)})  # it refuses a state that there is not
        self._update(Choices({feature: tuple(range(min(one, other), max(one, other) + 1))}))

    def toggled(self, feature: str, state: int) -> tuple[int, ...]:
        """The states that a feature would have selected after a `toggle`.

        Parameters
        ----------
        feature : str
        state : int

        Returns
        -------
        tuple of int

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.toggled("age", 1)
        (1,)
        """
        return tuple(sorted(set(self.selection.get(feature, ())) ^ {state}))

    def toggle(self, feature: str, state: int) -> None:
        """Select a state beside any others of its feature, as "or" does, or clear it.

        Parameters
        ----------
        feature : str
        state : int

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.toggle("age", 1)
        """
        self._update(Choices({feature: self.toggled(feature, state)}))

    def exclude(self, feature: str, state: int) -> None:
        """Rule a state out, beside any others that are, or allow it again.

        Parameters
        ----------
        feature : str
        state : int

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.exclude("age", 0)
        """
        everything = {*range(len(self.explainer.variables[feature].states))}
        chosen = {*self.selection.get(feature, ())}
        is_negated = feature in self._scene.choices.negated
        states = (chosen ^ {state} if is_negated else set()) or everything - {state}
        self._update(Choices({feature: tuple(sorted(states))}, negated=frozenset([feature])))

    def clear(self, feature: str) -> None:
        """Remove one feature's click.

        Parameters
        ----------
        feature : str

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.clear("age")
        """
        self._update(Choices({feature: ()}))

    def show_who(self, outcome: Selection) -> None:
        """Ask backwards, in place of any earlier such question, and keep the features' clicks.

        Parameters
        ----------
        outcome : dict
            State numbers under `OUTCOME`, `TRUE_OUTCOME` or both. If it is empty, or is what was
            asked already, the question goes forwards again.

        Examples
        --------
        >>> from prospex import OUTCOME, Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.show_who({OUTCOME: (1,)})
        >>> visit.answer.evidence
        {'@outcome': ['flagged']}
        """
        forward = self._scene.choices.updated(
            self.explainer, Choices({OUTCOME: (), TRUE_OUTCOME: ()})
        )
        wanted = forward.updated(self.explainer, Choices({n: tuple(s) for n, s in outcome.items()}))
        self._choose(forward if wanted.selection == self.selection else wanted)

    def pin(self, keep: bool) -> None:
        """Keep the selection to compare others with, or let it go.

        Parameters
        ----------
        keep : bool

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.pin(True)
        """
        self._go(pin=self._scene.choices if keep else None)

    def ask_what_if(self, changing: bool) -> None:
        """Turn the board to "if this were changed", or back to "among cases like this".

        Parameters
        ----------
        changing : bool

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.ask_what_if(True)
        """
        self._go(is_changing=bool(changing))

    def try_change(self, feature: str, value: Any) -> None:
        """Try a change in place of any other of its feature. The selection stays as it is.

        Parameters
        ----------
        feature : str
        value : object
            A state's label, or a number or date within the data.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.try_change("age", 34)
        >>> visit.changes
        {'age': 34}
        """
        change = Choices.of(self.explainer, {feature: value})
        check_change(self.explainer, change)
        self._go(changes=self._scene.changes.updated(self.explainer, change))

    def drop_change(self, feature: str | None = None) -> None:
        """Stop trying a change.

        Parameters
        ----------
        feature : str, optional
            By default, every one.

        Examples
        --------
        >>> from prospex import Visit, testing
        >>> visit = Visit(testing.example_explainer())
        >>> visit.drop_change()
        """
        changes = self._scene.changes
        dropped = Choices(dict.fromkeys(changes.selection if feature is None else [feature], ()))
        self._go(changes=changes.updated(self.explainer, dropped))

    def _update(self, change: Choices) -> None:
        self._choose(self._scene.choices.updated(self.explainer, change))

    def _choose(self, choices: Choices) -> None:
        self._go(choices=choices, question=None)
