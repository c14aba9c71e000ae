"""Runs a learner, and holds what it gives back to the spec's rules."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from prospex._base.errors import ProspexError, blaming, unknown
from prospex._base.types import OUTCOME
from prospex._network.graph import parents_of, plan_inference
from prospex._network.network import Network
from prospex.plugin import Learner, LearningJob, fit_table
from prospex.spec import Spec

DEFAULT_MAX_PARENTS = 3  # with six states each, a fourth parent makes 1,296 columns to estimate


def edge_faults(spec: Spec, columns: Collection[str], only_required: bool) -> list[str]:
    """What is wrong with an expert's edges, own before any long work."""
    nodes = [*columns, OUTCOME]
    faults = [
        f"{key}: {unknown('column', name, nodes)}"
        for key, arcs in (("edges", spec.edges), ("forbidden_edges", spec.forbidden_edges))
        for name in dict.fromkeys(name for arc in arcs for name in arc)
        if name not in nodes
    ]
    try:
        parents = parents_of((name for arc in spec.edges for name in arc), spec.edges)
    except ProspexError as error:
        parents = {}
        faults.append(f"edges: {error} Remove one of them.")
    faults += [
        f"edges give {name!r} {len(own)} parents, but max_parents is {spec.max_parents}."
        for name, own in parents.items()
        if spec.max_parents is not None and len(own) > spec.max_parents
    ]
    both = sorted(set(spec.edges) & set(spec.forbidden_edges))
    faults += [f"The arc {arc} is in both edges and forbidden_edges. Keep one." for arc in both]
    if only_required and not any(OUTCOME in arc for arc in spec.edges):
        faults.append(
            f"The learner {spec.learner!r} uses only `edges`, and none of them has the outcome. "
            f'Add one, such as ["{nodes[0]}", "{OUTCOME}"].'
        )
    return faults


def room_for_parents(spec: Spec, states: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """How many learnt parents each node may get. Refuses required arcs that are too dense."""
    plan_inference({name: len(s) for name, s in states.items()}, parents_of(states, spec.edges))
    if spec.max_parents is None:
        return dict.fromkeys(states, DEFAULT_MAX_PARENTS)
    required = Counter(child for _, child in set(spec.edges))
    return {name: spec.max_parents - required[name] for name in states}


def learn_network(learner: Learner, job: LearningJob) -> Network:
    """A checked network from a learner."""
    with blaming(f"The learner {learner.name!r}"):
        result = learner.learn(job)
        arcs = result.arcs if isinstance(result, Network) else [(a, b) for a, b in result]
    states = result.states if isinstance(result, Network) else job.states
    try:
        if changed := [n for n, labels in job.states.items() if states.get(n) != tuple(labels)]:
            raise ProspexError(f"It lacks {changed[0]!r}, or has other states for it.")
        parents = parents_of(states, arcs)
        _check_arcs(job, parents)
        plan_inference({name: len(labels) for name, labels in states.items()}, parents)
    except ProspexError as error:
        raise ProspexError(
            f"The learner {learner.name!r} gave an unusable graph. {error}"
        ) from None
    if isinstance(result, Network):
        return result
    return Network(states, parents, {name: fit_table(job, name, parents[name]) for name in states})


def _check_arcs(job: LearningJob, parents: Mapping[str, Sequence[str]]) -> None:
    arcs = {(parent, child) for child, own in parents.items() for parent in own}
    if lacking := set(job.required) - arcs:
        raise ProspexError(f"It lacks the required arc {min(lacking)}.")
    if forbidden := set(job.forbidden) & arcs:
        raise ProspexError(f"It has the forbidden arc {min(forbidden)}.")
    learnt = Counter(child for _, child in sorted(arcs - set(job.required)))
    for name, count in learnt.items():
        if count > job.room.get(name, job.max_parents):
            raise ProspexError(
                f"It gives {name!r} {len(parents[name])} parents; max_parents is {job.max_parents}."
            )
