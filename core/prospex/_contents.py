"""What an explainer is made of."""

from collections.abc import Mapping

from prospex._answers.rows import Board, Rows
from prospex._answers.surrogate import Surrogate
from prospex._description import Description
from prospex._errors import ProspexError
from prospex._network.network import Network
from prospex._types import Array


class Contents:
    """Joins a description, networks and rows, and checks that they fit each other.

    Targets are numbered: 0 is the truth, if there is one, and the models follow from 1.
    """

    def __init__(
        self,
        about: Description,
        codes: Array,
        networks: Mapping[int, Network],
        labels: Mapping[int, Array],
        forced: Mapping[int, Array],
    ) -> None:
        self.about = about
        self.rows = Rows(Board(about.features), codes, about.min_group)
        amounts = [about.truth_amounts, *(card.amounts for card in about.models.values())]
        self.targets = {
            n: Surrogate(n, network, about.outcome, self.rows, labels[n], forced.get(n), amounts[n])
            for n, network in networks.items()
        }
        if 0 in networks and bool(amounts[0]) != bool(amounts[1]):
            raise ProspexError("The truth does not fit the explainer's outcome.")
        self.truth = self.targets.get(0)
        self.models = {name: self.targets[number] for number, name in enumerate(about.models, 1)}
        features = self.rows.board.features
        lines_fit = all(
            len(self.models[name].forced) == sum(len(features[f].states) for f in card.forced)
            for name, card in about.models.items()
        )
        if not lines_fit or len(self.rows) not in (0, about.rows):
            raise ProspexError("The rows do not fit the explainer's description.")
