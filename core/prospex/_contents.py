"""What an explainer is made of."""

from collections.abc import Mapping

from prospex._answers.rows import Board, Rows
from prospex._answers.surrogate import Surrogate
from prospex._answers.what_if import Forced
from prospex._description import Description
from prospex._errors import ProspexError
from prospex._network.network import Network
from prospex._types import TRUTH, Array


class Contents:
    """Joins a description, networks and rows, and checks that they fit each other.

    `networks`, `outcomes` and `forced` go by a target's number: see `TRUTH`.
    """

    def __init__(
        self,
        about: Description,
        codes: Array,
        networks: Mapping[int, Network],
        outcomes: Mapping[int, Array],
        forced: Mapping[int, Array],
    ) -> None:
        self.about = about
        self.rows = Rows(Board(about.features), codes, about.min_group)
        if len(self.rows) not in (0, about.rows):
            raise ProspexError("The rows do not fit the explainer's description.")
        amounts = [about.truth_amounts, *(card.amounts for card in about.models.values())]
        self.targets = {
            n: Surrogate(n, network, about.outcome, self.rows, outcomes[n], amounts[n])
            for n, network in networks.items()
        }
        self.truth = self.targets.get(TRUTH)
        if self.truth and bool(about.truth_amounts) != (about.outcome.kind == "number"):
            raise ProspexError("The truth does not fit the explainer's outcome.")
        self.numbers = {name: number for number, name in enumerate(about.models, 1)}
        self.forced = {
            n: Forced(self.targets[n], about.models[name], forced[n])
            for name, n in self.numbers.items()
        }
