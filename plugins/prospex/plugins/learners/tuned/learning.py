"""Choose a structure, initialise and train its tables, and assemble the network."""

from copy import deepcopy
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from prospex import OUTCOME, Network
from prospex.plugin import Array, Ints, LearningJob, click_weights, fit_table
from prospex.plugins.learners._weights import effective_weights
from prospex.plugins.learners.tuned.information import one_hot
from prospex.plugins.learners.tuned.mixture import Mixture, initial_classes
from prospex.plugins.learners.tuned.required import with_required_arcs
from prospex.plugins.learners.tuned.structure import Structure, choose_structure

LATENT_CLASS = "@kind of case"


class _Budget(NamedTuple):
    classes: int
    cold_steps: int
    warm_steps: int  # fewer, as they go on from a network for most of the same rows


# Training time grows with classes times steps, so effort raises both.
_BUDGETS = {
    "quick": _Budget(24, 400, 200),
    "normal": _Budget(48, 1_800, 1_200),
    "thorough": _Budget(96, 6_000, 4_000),
}
_COLD_RATE, _WARM_RATE = 0.05, 0.03  # Adam's rate; lower where it would undo earlier training
_INITIAL_ROWS = 8_000  # over 80 for each class at any effort, which is enough for a start
_MAX_REQUIRED_CELLS = 500_000  # a tenth of what an explainer's junction tree may hold


class _TunedNetwork(Network):
    """Remembers how it was made, so that a later job can warm-start from it."""

    structure: Structure
    mixture: Mixture


def learn(job: LearningJob) -> Network:
    """A latent class network for one job."""
    rng = np.random.default_rng([job.seed, len(job.smoothed.codes)])
    sizes = np.array([len(job.states[name]) for name in job.features])
    budget = _BUDGETS[job.effort]
    if isinstance(job.start, _TunedNetwork):
        structure, mixture = job.start.structure, deepcopy(job.start.mixture)
        steps, rate = budget.warm_steps, _WARM_RATE
    else:
        structure = choose_structure(job, sizes)
        if not structure.linked:
            return _network(job, structure, None)
        sibling, steps = job.sibling, budget.cold_steps
        if isinstance(sibling, _TunedNetwork) and {*structure.linked} <= {
            *sibling.structure.linked
        }:
            structure, mixture, rate = sibling.structure, deepcopy(sibling.mixture), _WARM_RATE
        else:
            mixture, rate = _initial_mixture(job, structure, sizes, rng), _COLD_RATE
    sample = replace(job.smoothed, codes=job.smoothed.codes[:, structure.linked])
    mixture.train(sample, click_weights(job.importance[structure.linked]), steps, rate, rng)
    trained = _network(job, structure, mixture)
    network = _TunedNetwork(trained.states, trained.parents, trained.tables)
    network.structure, network.mixture = structure, mixture
    return network


def _initial_mixture(
    job: LearningJob, structure: Structure, sizes: Ints, rng: np.random.Generator
) -> Mixture:
    linked, outcomes = structure.linked, len(job.states[OUTCOME])
    # The latent class multiplies the size of every table that required arcs make.
    required_cells = sum(
        len(states) * prod(len(job.states[a]) for a, b in job.required if b == name)
        for name, states in job.states.items()
    )
    classes = min(
        max(_BUDGETS[job.effort].classes, 2 * outcomes),
        max(_MAX_REQUIRED_CELLS // required_cells, 2),
    )
    rows = rng.permutation(len(job.smoothed.codes))[:_INITIAL_ROWS]
    codes, labels = job.smoothed.codes[rows][:, linked], job.smoothed.outcome[rows]
    responsibilities = initial_classes(
        one_hot(codes, sizes[linked]), labels, classes, job.ordered, rng
    )
    parents = [linked.index(structure.parent[i]) if i in structure.parent else -1 for i in linked]
    mixture = Mixture(sizes[linked].tolist(), parents, outcomes, responsibilities.shape[1])
    mixture.initialise(codes, labels, responsibilities, effective_weights(job.smoothed, rows))
    return mixture


def _network(job: LearningJob, structure: Structure, mixture: Mixture | None) -> Network:
    names, states = job.features, dict(job.states)
    parents = {names[child]: [names[parent]] for child, parent in structure.parent.items()}
    tables: dict[str, Array] = {}
    if mixture is not None:
        latent = LATENT_CLASS
        while latent in states:
            latent += "*"
        tables[latent], tables[OUTCOME], features = mixture.tables()
        states[latent] = [f"kind {number + 1}" for number in range(len(tables[latent]))]
        linked = [names[index] for index in structure.linked]
        tables |= dict(zip(linked, features, strict=True))
        parents |= {name: [latent, *parents.get(name, [])] for name in (*linked, OUTCOME)}
    for name in (name for name in job.states if name not in tables):
        parents[name] = [*parents.get(name, []), *(a for a, b in job.required if b == name)]
        tables[name] = fit_table(job, name, parents[name])
    return with_required_arcs(Network(states, parents, tables), job)
