"""The layout of the flat arrays that have one entry for each state of each feature."""

from collections.abc import Sequence

import numpy as np

from prospex._base.types import Flags, Ints
from prospex._variables.evidence import Selection
from prospex._variables.variable import Variable


class StateIndex:
    """Lays every feature's states out in one flat row."""

    def __init__(self, features: Sequence[Variable]) -> None:
        self.features = {feature.name: feature for feature in features}
        self.names = list(self.features)
        self.sizes = np.array([len(feature.states) for feature in features])
        self.starts = np.concatenate([[0], self.sizes.cumsum()])
        self.width = int(self.starts[-1])
        self.number = {name: index for index, name in enumerate(self.features)}
        self.owner = np.repeat(np.arange(len(features)), self.sizes)
        self._everything = np.ones(self.width, np.bool_)
        bounds = self.starts.tolist()
        self.slices = {name: slice(bounds[i], bounds[i + 1]) for name, i in self.number.items()}

    def places(self, features: Ints) -> Ints:
        """The places of some features' states."""
        return np.flatnonzero(np.isin(self.owner, features))

    def selection(self, places: Sequence[int]) -> Selection:
        """The selection of one state for each of some places."""
        owners = {place: self.owner[place] for place in places}
        return {self.names[f]: (int(place - self.starts[f]),) for place, f in owners.items()}

    def allowed_in(self, groups: Sequence[Sequence[int]]) -> Flags:
        """As `allowed`, with one line for each group of places."""
        lines = [self.allowed(self.selection(places)) for places in groups]
        return np.array(lines, np.bool_).reshape(-1, self.width)

    def narrowing(self, selection: Selection) -> Selection:
        """Without the clicks that allow every state."""
        return {n: s for n, s in selection.items() if len(s) < len(self.features[n].states)}

    def allowed(self, selection: Selection) -> Flags:
        """Which states a selection leaves open."""
        allowed = self._everything.copy()
        for name, states in selection.items():
            span = self.slices[name]
            allowed[span] = False
            for state in states:
                allowed[span.start + state] = True
        return allowed
