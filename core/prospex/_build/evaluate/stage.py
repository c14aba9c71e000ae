"""Scores estimates that owe nothing to the held-out people, on those people."""

from dataclasses import replace

import numpy as np

from prospex._base.types import SCORES, TRUTH
from prospex._build.common.request import Request
from prospex._build.discretize.stage import Discretized
from prospex._build.evaluate.fidelity import HeldOutQuestions, can_measure, measure
from prospex._build.learn.stage import Learnt
from prospex._publish.publication import trial_targets
from prospex._publish.source import Source
from prospex._query.description import Fidelity
from prospex.plugin import click_weights

_QUESTIONS = {"quick": 400, "normal": 800, "thorough": 3_000}  # 800 give a skill to about 0.03
_FITTED_ROWS = 100_000  # of a long table, whose one-click totals are by then as good as exact


def evaluate(
    request: Request, board: Discretized, learnt: Learnt, source: Source, rng: np.random.Generator
) -> dict[int, Fidelity]:
    """The last stage. It gives each model's fidelity, by the model's number."""
    spec, models = request.spec, source.models
    held = source.take(np.flatnonzero(board.held_out))
    if not can_measure(held.census, spec.min_group):
        return dict.fromkeys(models, Fidelity())
    others = np.sort(rng.permutation(np.flatnonzero(~board.held_out))[:_FITTED_ROWS])
    targets = trial_targets(replace(source.take(others), networks=learnt.trial_networks), rng)
    questions = {
        n: HeldOutQuestions(
            held.census,
            click_weights(board.model_importance(n)),
            _QUESTIONS[spec.effort],
            rng,
        )
        for n in models
    }
    truth_skills = {}
    if truth := targets.get(TRUTH):
        answers = questions[1].answers(truth).items()
        truth_skills = {
            k: questions[1].skills(said, held.labels[TRUTH], truth) for k, said in answers
        }
    risk_skills = {
        n: {
            k: questions[n].score_skill(said, scores, target)
            for k, said in questions[n].answers(target).items()
        }
        for n in models
        if (scores := held.scores(n)) and (target := targets[SCORES + n])
    }
    return {
        n: measure(
            questions[n],
            targets[n],
            held.labels[n],
            truth_skills,
            risk_skills.get(n, {}),
            spec.min_group,
        )
        for n in models
    }
