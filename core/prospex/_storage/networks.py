"""A network in a file, which every format keeps alike."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from prospex._base.records import Record
from prospex._base.types import Array
from prospex._network.graph import plan_inference
from prospex._network.network import Network
from prospex._query.description import Description

# Reads a member by name, dtype and shape, and checks it against a lowest and a highest value.
ReadArray = Callable[[str, str, tuple[int, ...], Any, Any], Array]


class Graph(Record):
    """A network without its tables."""

    states: dict[str, tuple[str, ...]]
    parents: dict[str, tuple[str, ...]]


def flat_tables(network: Network) -> Array:
    """Every table, one after the other."""
    return np.concatenate([table.ravel() for table in network.tables.values()]).astype("<f8")


def read_network(graph: Graph, number: int, about: Description, array: ReadArray) -> Network:
    """One target's network, which must have the explainer's states and be small enough to ask."""
    if any(
        graph.states.get(v.name) != v.states for v in (*about.features, about.outcome_of(number))
    ):
        raise ValueError("a network does not have the explainer's features and states")
    sizes = {name: len(states) for name, states in graph.states.items()}
    shapes = {name: [sizes[member] for member in (*graph.parents[name], name)] for name in sizes}
    ends = np.cumsum([prod(shape) for shape in shapes.values()])
    flat = np.split(array(f"{number}/tables", "<f8", (int(ends[-1]),), 0, 1.02), ends[:-1])
    tables = {name: part.reshape(shapes[name]) for name, part in zip(shapes, flat, strict=True)}
    network = Network(graph.states, graph.parents, tables)
    plan_inference(sizes, network.parents)
    return network
