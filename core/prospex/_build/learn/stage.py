"""Learns a network for each model and for the truth, on two cores."""

from dataclasses import dataclass, replace

import numpy as np

from prospex._base.types import OUTCOME, TRUTH, Floats
from prospex._build.common.request import Request
from prospex._build.common.table import Table
from prospex._build.common.threads import second_core
from prospex._build.discretize.stage import Discretized
from prospex._build.ingest.stage import Ingested
from prospex._build.learn.networks import DEFAULT_MAX_PARENTS, learn_network, room_for_parents
from prospex._build.learn.response import Imitation, imitate
from prospex._build.predict.stage import Predicted
from prospex._build.predict.targets import PoolTarget, fit_proxy
from prospex._network.network import Network
from prospex._query.calibration import logit
from prospex._variables.labels import Labels
from prospex._variables.risk import Risk
from prospex.plugin import Effort, LearningJob, Sample

_CLOSE_KAPPA = 0.55  # toward the top of what is usually called moderate agreement
# The truth is noisy, so a long fit would gain little.
_TRUTH_EFFORT: dict[Effort, Effort] = {"quick": "quick", "normal": "quick", "thorough": "normal"}


@dataclass(frozen=True)
class Learnt:
    """Networks by a target's number: see `TRUTH`."""

    networks: dict[int, Network]
    trial_networks: dict[int, Network]
    """Learnt without the held-out rows."""
    imitations: dict[int, Imitation]


def learn(request: Request, ingested: Ingested, predicted: Predicted, board: Discretized) -> Learnt:
    """The fourth stage. A worker learns the networks, and this thread the response models."""
    spec, table, pool = request.spec, ingested.table, predicted.pool
    states = {name: feature.states for name, feature in board.index.features.items()}
    states[OUTCOME] = predicted.outcome.states
    room, rng = room_for_parents(spec, states), table.stream("learn")

    def job(labels: Labels, shares: Floats, importance: Floats) -> LearningJob:
        codes, known = board.pool_codes[: len(shares)], labels.one_hot(len(shares))
        real = (pool.real[: len(shares)] >= 0) & known.any(axis=1)
        weights = None if board.pool_weights is None else board.pool_weights[: len(shares)]
        return LearningJob(
            states=states | {OUTCOME: labels.outcome.states},
            real=Sample(
                codes[real],
                known[real],
                None if weights is None else weights[real] / weights[real].mean(),
            ),
            smoothed=Sample(codes, shares, weights),
            ordered=labels.outcome.ordered,
            importance=importance,
            required=list(dict.fromkeys(spec.edges)),
            forbidden=[arc for arc in spec.forbidden_edges if set(arc) <= set(states)],
            max_parents=spec.max_parents or DEFAULT_MAX_PARENTS,
            room=room,
            min_group=spec.min_group,
            effort=spec.effort,
            seed=spec.seed,
        )

    def trial_and_final(target: PoolTarget, importance: Floats) -> tuple[Network, Network]:
        trial = learn_network(request.learner, job(target.labels, target.trial_shares, importance))
        if len(pool) == pool.trial:
            return trial, trial
        whole = replace(job(target.labels, target.shares, importance), start=trial)
        return trial, learn_network(request.learner, whole)

    models, imitations = list(predicted.models.values()), {}

    def of_truth(truth: Labels) -> tuple[Network, Network]:
        labels, effort = truth.take(pool.real), _TRUTH_EFFORT[spec.effort]
        first, *whole = [
            replace(job(labels, shares, board.mean_importance), effort=effort)
            for shares in _smoothed_truth(table, predicted, labels)
        ]
        # Where the model is mostly right, errors shared with its network cancel in a gap.
        if _kappa(truth, models[0].labels) > _CLOSE_KAPPA:
            first = replace(first, sibling=pending[1].result()[0])
        trial = learn_network(request.learner, first)
        return trial, learn_network(
            request.learner, replace(whole[0], start=trial)
        ) if whole else trial

    with second_core() as worker:
        pending = {
            n: worker.submit(trial_and_final, target, board.importance[n])
            for n, target in predicted.targets.items()
        }
        if predicted.truth:
            pending[TRUTH] = worker.submit(of_truth, predicted.truth)
        for n, run in enumerate(models, 1):
            request.progress("Changing one value at a time", 0.3 + 0.3 * (n - 1) / len(models))
            labels, importance = predicted.targets[n].labels, board.model_importance(n)
            imitations[n] = imitate(run, labels, importance, table, pool, board, spec, rng)
        if predicted.truth:
            request.progress("Learning the true outcome", 0.6)
        learnt = worker.results(pending)
    return Learnt(
        {n: final for n, (_, final) in learnt.items()},
        {n: trial for n, (trial, _) in learnt.items()},
        imitations,
    )


def _smoothed_truth(table: Table, predicted: Predicted, labels: Labels) -> list[Floats]:
    """For the trial rows, and then for the whole pool if that has more.

    A proxy model labels every row, so that no network learns one person's truth by heart.
    """
    pool, targets, smoothed = predicted.pool, predicted.targets.values(), []
    rounds = {len(pool): [t.shares for t in targets], pool.trial: [t.trial_shares for t in targets]}
    for rows in sorted(rounds):
        values = np.hstack(
            [predicted.values[:rows], *map(_as_inputs, targets, rounds[rows], strict=True)]
        )
        smoothed.append(fit_proxy(table, values, labels, pool).predict(values))
    return smoothed


def _as_inputs(target: PoolTarget, shares: Floats) -> Floats:
    """A model's labels as they are, and its probabilities in log odds."""
    if not isinstance(risk := target.labels.outcome, Risk):
        return shares
    scores = shares @ np.array(risk.knots)[:, None] if risk.knots else shares
    return logit(scores.clip(1e-4, 1 - 1e-4)) if risk.is_probability else scores


def _kappa(truth: Labels, model: Labels) -> float:
    """Cohen's kappa, over the rows whose truth is known."""
    actual, said = truth.states[truth.states >= 0], model.states[truth.states >= 0]
    by_chance = np.bincount(actual, minlength=len(truth.outcome.states))[said].mean() / len(actual)
    return float(((actual == said).mean() - by_chance) / max(1 - by_chance, 1e-12))
