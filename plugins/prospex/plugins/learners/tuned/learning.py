"""The learner's steps, and the network that comes of them."""

from copy import deepcopy
from math import prod

import numpy as np

from prospex import OUTCOME, Network
from prospex.plugin import Array, Ints, LearningJob, click_weights, fit_table
from prospex.plugins.learners.tuned.mixture import Mixture, score_bands
from prospex.plugins.learners.tuned.required import with_required_arcs
from prospex.plugins.learners.tuned.structure import Structure, choose_structure, flags_of

HUB = "@kind of case"

# The hub's states, the steps from a cold start, and the steps once more rows are added.
_EFFORT = {"quick": (24, 400, 200), "normal": (48, 1_800, 1_200), "thorough": (96, 6_000, 4_000)}
_COLD_RATE, _WARM_RATE = 0.05, 0.03
_START_ROWS = 8_000
_REQUIRED_CELLS = 500_000


class _TunedNetwork(Network):
    """Remembers how it was made, so that a second round can go on from there."""

    structure: Structure
    mixture: Mixture


def learn(job: LearningJob) -> Network:
    """A hub network for one job."""
    rng = np.random.default_rng([job.seed, len(job.smoothed.codes)])
    sizes = np.array([len(job.states[name]) for name in job.features])
    _, cold_steps, warm_steps = _EFFORT[job.effort]
    if isinstance(job.start, _TunedNetwork):
        structure, mixture = job.start.structure, deepcopy(job.start.mixture)
        steps, rate = warm_steps, _WARM_RATE
    else:
        structure = choose_structure(job, sizes)
        if not structure.linked:
            return _network(job, structure, None)
        sibling, steps = job.sibling, cold_steps
        if isinstance(sibling, _TunedNetwork) and {*structure.linked} <= {
            *sibling.structure.linked
        }:
            structure, mixture, rate = sibling.structure, deepcopy(sibling.mixture), _WARM_RATE
        else:
            mixture, rate = _first_mixture(job, structure, sizes, rng), _COLD_RATE
    weights = click_weights(job.importance[structure.linked])
    codes = job.smoothed.codes[:, structure.linked]
    mixture.tune(codes, job.smoothed.outcome, weights, steps, rate, rng)
    found = _network(job, structure, mixture)
    network = _TunedNetwork(found.states, found.parents, found.tables)
    network.structure, network.mixture = structure, mixture
    return network


def _first_mixture(
    job: LearningJob, structure: Structure, sizes: Ints, rng: np.random.Generator
) -> Mixture:
    linked, outcomes = structure.linked, len(job.states[OUTCOME])
    # The hub multiplies the size of every table that required arcs make.
    required_cells = sum(
        len(states) * prod(len(job.states[a]) for a, b in job.required if b == name)
        for name, states in job.states.items()
    )
    kinds = min(
        max(_EFFORT[job.effort][0], 2 * outcomes), max(_REQUIRED_CELLS // required_cells, 2)
    )
    rows = rng.permutation(len(job.smoothed.codes))[:_START_ROWS]
    codes, labels = job.smoothed.codes[rows][:, linked], job.smoothed.outcome[rows]
    members = score_bands(flags_of(codes, sizes[linked]), labels, kinds, job.ordered, rng)
    parents = [linked.index(structure.parent[i]) if i in structure.parent else -1 for i in linked]
    mixture = Mixture(sizes[linked].tolist(), parents, outcomes, members.shape[1])
    mixture.count(codes, labels, members)
    return mixture


def _network(job: LearningJob, structure: Structure, mixture: Mixture | None) -> Network:
    names, states = job.features, dict(job.states)
    parents = {names[child]: [names[parent]] for child, parent in structure.parent.items()}
    tables: dict[str, Array] = {}
    if mixture is not None:
        hub = HUB
        while hub in states:
            hub += "*"
        tables[hub], tables[OUTCOME], features = mixture.tables()
        states[hub] = [f"kind {number + 1}" for number in range(len(tables[hub]))]
        linked = [names[index] for index in structure.linked]
        tables |= dict(zip(linked, features, strict=True))
        parents |= {name: [hub, *parents.get(name, [])] for name in (*linked, OUTCOME)}
    for name in (name for name in job.states if name not in tables):
        parents[name] = [*parents.get(name, []), *(a for a, b in job.required if b == name)]
        tables[name] = fit_table(job, name, parents[name])
    return with_required_arcs(Network(states, parents, tables), job)
