"""A discrete Bayesian network."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prospex._base.errors import ImpossibleEvidenceError, ProspexError, unknown
from prospex._base.types import Arc, Floats
from prospex._network import exchange
from prospex._network.engine import Engine, Scenarios
from prospex._network.graph import parents_of

# Published networks round their tables to a few digits, so a row may not quite sum to 1.
_SUM_TOLERANCE = 0.02

StateEvidence = Mapping[str, str | Sequence[str]]


class Network:
    """A discrete Bayesian network, with exact inference.

    A network does not change once it is made, and any number of threads may query it.

    Parameters
    ----------
    states : mapping of str to sequence of str
        Each variable's states, in order.
    parents : mapping of str to sequence of str
        Each variable's parents. A root may be left out.
    tables : mapping of str to array-like
        Each variable's conditional probability table, with one axis for each parent, in
        order, and then one for the variable.

    Attributes
    ----------
    states, parents, tables : dict
        As given, with an entry for every variable.
    arcs : list of (str, str)
        Every (parent, child) pair.
    slices : dict of str to slice
        Each variable's columns in the arrays that `propagate` takes and gives.
    width : int
        The number of those columns, one for each state of each variable.

    Examples
    --------
    >>> from prospex import Network
    >>> network = Network(
    ...     states={"rain": ["no", "yes"], "grass": ["dry", "wet"]},
    ...     parents={"grass": ["rain"]},
    ...     tables={"rain": [0.8, 0.2], "grass": [[0.75, 0.25], [0.0, 1.0]]},
    ... )
    >>> network.marginals({"grass": "wet"})["rain"]
    array([0.5, 0.5])
    """

    def __init__(
        self,
        states: Mapping[str, Sequence[str]],
        parents: Mapping[str, Sequence[str]],
        tables: Mapping[str, ArrayLike],
    ) -> None:
        if not states:
            raise ProspexError("A network needs at least one variable.")
        self.states = {name: tuple(labels) for name, labels in states.items()}
        self.arcs: list[Arc] = [(parent, name) for name in parents for parent in parents[name]]
        self.parents = parents_of(self.states, self.arcs)
        self.tables = {name: self._checked_table(name, tables.get(name)) for name in self.states}
        self.slices: dict[str, slice] = {}
        self._columns: dict[str, dict[str, int]] = {}
        self.width = 0
        for name, labels in self.states.items():
            self._columns[name] = {label: self.width + i for i, label in enumerate(labels)}
            if len(self._columns[name]) != len(labels) or not labels:
                raise ProspexError(f"The states of {name!r} must be distinct, and at least one.")
            self.slices[name] = slice(self.width, self.width + len(labels))
            self.width += len(labels)

    def _checked_table(self, name: str, given: ArrayLike | None) -> Floats:
        shape = tuple(len(self.states[member]) for member in (*self.parents[name], name))
        table = np.asarray(given, np.float64)
        if table.shape != shape:
            raise ProspexError(f"The table of {name!r} needs shape {shape}, not {table.shape}.")
        totals = table.sum(axis=-1, keepdims=True)
        if not ((table >= 0).all() and (abs(totals - 1) <= _SUM_TOLERANCE).all()):
            raise ProspexError(f"The table of {name!r} must hold probabilities that sum to 1.")
        # A table that already sums to 1 is left alone, so that saving and loading changes no bit.
        table = table / np.where(abs(totals - 1) < 1e-14, 1.0, totals)
        table.flags.writeable = False
        return table

    def __repr__(self) -> str:
        return f"<Network of {len(self.states)} variables and {len(self.arcs)} arcs>"

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.parents, self.tables)

    def marginals(self, evidence: StateEvidence | None = None) -> dict[str, Floats]:
        """Compute every variable's exact posterior distribution.

        Parameters
        ----------
        evidence : mapping, optional
            For some variables, the state, or a list of states of which one holds.

        Returns
        -------
        dict of str to numpy.ndarray
            Each variable's probabilities, in the order of its states.

        Raises
        ------
        ImpossibleEvidenceError
            If the evidence has probability zero.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> network.marginals()
        {'rain': array([0.8, 0.2])}
        """
        (row,) = self._solve([evidence or {}])
        return {name: row[span] for name, span in self.slices.items()}

    def batch_marginals(self, batch: Sequence[StateEvidence]) -> dict[str, Floats]:
        """Compute `marginals` for many cases in one call.

        Parameters
        ----------
        batch : sequence of mapping
            The evidence of each case.

        Returns
        -------
        dict of str to numpy.ndarray
            For each variable, a row for each case and a column for each state.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> network.batch_marginals([{}, {"rain": "yes"}])["rain"]
        array([[0.8, 0.2],
               [0. , 1. ]])
        """
        rows = self._solve(batch)
        return {name: rows[:, span] for name, span in self.slices.items()}

    def _solve(self, batch: Sequence[StateEvidence]) -> Floats:
        likelihoods = np.ones((len(batch), self.width))
        for case, evidence in enumerate(batch):
            for name, chosen in evidence.items():
                if name not in self.slices:
                    raise unknown("variable", name, self.states)
                likelihoods[case, self.slices[name]] = 0.0
                for state in chosen if isinstance(chosen, list | tuple | set) else [chosen]:
                    column = self._columns[name].get(str(state))
                    if column is None:
                        raise unknown(f"{name!r} state", state, self.states[name])
                    likelihoods[case, column] = 1.0
        marginals, log_probabilities = self._engine.propagate(likelihoods)
        if -np.inf in (listed := log_probabilities.tolist()):
            raise ImpossibleEvidenceError(
                f"The evidence {dict(batch[listed.index(-np.inf)])} is impossible: "
                "the network gives it probability zero."
            )
        return marginals

    def propagate(self, likelihoods: Floats, only: str | None = None) -> tuple[Floats, Floats]:
        """Propagate likelihood (soft) evidence for many cases.

        Parameters
        ----------
        likelihoods : numpy.ndarray of shape (cases, width)
            A weight from 0 to 1 for each state, laid out as `slices`. All ones is no evidence.
        only : str, optional
            The one variable whose marginal is needed, which is quicker. Others may be zero.

        Returns
        -------
        marginals : numpy.ndarray of shape (cases, width)
            Posterior probabilities, or zeros for an impossible case.
        log_probabilities : numpy.ndarray of shape (cases,)
            The log probability of each case's evidence, or minus infinity.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> marginals, log_probabilities = network.propagate([[0.25, 1.0]])
        >>> marginals
        array([[0.5, 0.5]])
        """
        likelihoods = np.ascontiguousarray(likelihoods, np.float64)
        if likelihoods.ndim != 2 or likelihoods.shape[1] != self.width:
            raise ProspexError(f"Each row of likelihoods needs {self.width} weights.")
        if only is not None and only not in self.states:
            raise unknown("variable", only, self.states)
        return self._engine.propagate(likelihoods, only)

    @classmethod
    def from_pgmpy(cls, model: Any) -> Network:
        """Copy a pgmpy network.

        Parameters
        ----------
        model : pgmpy.models.DiscreteBayesianNetwork
            A network with every table set.

        Returns
        -------
        Network
            The same network, with names and states as strings.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> Network.from_pgmpy(network.to_pgmpy()).states
        {'rain': ('no', 'yes')}
        """
        return cls(*exchange.from_pgmpy(model))

    def to_pgmpy(self) -> Any:
        """Copy the network into pgmpy.

        Returns
        -------
        pgmpy.models.DiscreteBayesianNetwork
            The same network, with states in the same order.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> network.to_pgmpy().check_model()
        True
        """
        return exchange.to_pgmpy(self.states, self.parents, self.tables)

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Network:
        """Read a network file.

        Parameters
        ----------
        path : str or path
            A `.bif`, `.xmlbif`, `.xml`, `.net` or `.xdsl` file, which may also end in `.gz`.

        Returns
        -------
        Network
            The network, with its original labels if `write` left a label map beside the file.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> network.write("rain.bif")
        >>> Network.read("rain.bif").tables["rain"]
        array([0.8, 0.2])
        """
        return cls(*exchange.read(Path(path)))

    def write(self, path: str | PathLike[str]) -> None:
        """Write a network file.

        Labels that the formats cannot hold are simplified, and mapped back in `PATH.labels.json`.

        Parameters
        ----------
        path : str or path
            The file. Its suffix chooses the format, as in `read`.

        Examples
        --------
        >>> from prospex import Network
        >>> network = Network({"rain": ["no", "yes"]}, {}, {"rain": [0.8, 0.2]})
        >>> network.write("rain.xdsl")
        """
        exchange.write(Path(path), self.states, self.parents, self.tables)


def scenarios_of(network: Network, lines: Floats) -> Scenarios:
    """A network under each of some lines of likelihoods, prepared for many questions."""
    return Scenarios(network._engine, lines)


def is_positive(network: Network) -> bool:
    """Whether every case is known to be possible."""
    return network._engine.forest is not None
