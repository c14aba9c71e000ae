"""Gathers what totals are taken from. `prospex._publish` does the rest, as for an old file."""

from dataclasses import dataclass

import numpy as np

from prospex._base.notices import Notice, notice
from prospex._base.types import SCORES, TRUTH
from prospex._build.common.request import Request
from prospex._build.discretize.stage import Discretized
from prospex._build.learn.stage import Learnt
from prospex._build.predict.stage import Predicted
from prospex._build.publish.within_range import describe_amounts, state_coefficients
from prospex._publish.source import Source
from prospex._totals.coarsening import without_lone_extremes


@dataclass(frozen=True)
class Gathered:
    """The rows' outcomes as they may be added up."""

    source: Source
    notices: list[Notice]


def gather_source(
    request: Request, predicted: Predicted, board: Discretized, learnt: Learnt
) -> Gathered:
    """The first half of the fifth stage."""
    spec, index = request.spec, board.index
    coefficients = {
        n: np.zeros(index.width)
        if target.labels.amounts is None
        else state_coefficients(index, board.pool_codes, target.labels.amounts, board.importance[n])
        for n, target in predicted.targets.items()
        if n < SCORES
    }
    # The truth borrows the models' coefficients, so that they hold nobody's true value.
    coefficients[TRUTH] = np.mean(list(coefficients.values()), axis=0).round(3)
    labels, amounts, notices = {}, {}, list[Notice]()
    for n, own in board.census_labels.items():
        labels[n], capped = without_lone_extremes(board.census, own, spec.min_group)
        amounts[n] = describe_amounts(board.census, labels[n], coefficients[n], spec.min_group)
        notices += [notice("capped")] * (capped and not notices)
    for n, run in enumerate(predicted.models.values(), 1):
        if risk := run.labeller.risk:
            labels[SCORES + n] = without_lone_extremes(
                board.census, labels[n].soft(risk), spec.min_group
            )[0]
            amounts[SCORES + n] = risk.amounts
    source = Source(
        board.census,
        labels,
        amounts,
        learnt.networks,
        board.mean_importance,
        spec.min_group,
        predicted.focus,
        spec.protected,
    )
    return Gathered(source, notices)
