"""Fits a response model to what the real model said of some cases, and measures its error."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._response.axes import Axis, AxisData
from prospex._response.heads import LOGISTIC_SD, ClassHead, Said, ScalarHead, log_loss, softmax
from prospex._response.model import Response, ResponseData, positions_of, starts_of
from prospex._response.ties import Cases
from prospex._response.training import train
from prospex._variables.labels import Labels
from prospex._variables.ranges import significant
from prospex._variables.risk import Risk
from prospex._variables.variable import Variable

_BATCH = 256
_NEAR = 2.0, 0.4  # how much more often a case at a cut is drawn, and within how many deviations
_SKEWED = 1.0  # from here on, an amount is learnt as its logarithm
_FIRST_LOG_SCALE = -1.0  # of the error, before anything is learnt
_LEAST_SLOPE = 0.01  # of a probability in its logit, so that those near 0 or 1 do not set the error


class Examples(NamedTuple):
    """Cases, and what the real model said of them."""

    cases: Cases
    labels: Labels


def edges_of(outcome: Variable, risk: Risk | None, threshold: float | None) -> Floats:
    """Where a scalar head's values are cut into the outcome's states, in rising order."""
    return np.array([threshold] if risk else outcome.edges, float)


def in_state_order(said: Said, risk: Risk | None) -> Said:
    """A score rises toward its positive class, which may be the first."""
    is_turned = risk is not None and risk.thresholds and risk.positive == 0
    return said._replace(shares=said.shares[..., ::-1]) if is_turned else said


def _levels(labels: Labels, risk: Risk | None) -> tuple[Floats, bool]:
    """What the net is to give, by case; and whether that is one number."""
    if labels.amounts is not None:
        return labels.amounts[:, None], True
    if risk is None or labels.scores is None or not (risk.thresholds or risk.is_probability):
        return labels.one_hot(), False
    return (
        (labels.scores[:, None], True) if risk.thresholds else (risk.by_class(labels.scores), False)
    )


def _scalar_head(values: Floats, risk: Risk | None) -> ScalarHead:
    skew = (((values - values.mean()) / (values.std() or 1)) ** 3).mean()
    head = ScalarHead(link="identity")
    if risk and risk.is_probability:  # a forest's 0 means "small", not "impossible"
        rarer, is_ever_sure = (
            min(values.mean(), 1 - values.mean()),
            np.isin(values, (0, 1)).mean() > 0.01,
        )
        head = ScalarHead(link="logit", offset=significant(max(rarer / 30 * is_ever_sure, 1e-7), 1))
    elif skew > _SKEWED and values.min() >= 0:
        head = ScalarHead(link="log", offset=significant(values.mean() / 20, 1))
    linked = head.latent(values)
    return head.model_copy(
        update={
            "centre": significant(linked.mean(), 3),
            "spread": significant(linked.std() or 1, 3),
        }
    )


def fit_response(
    data: Mapping[str, Any],
    features: Mapping[str, Variable],
    examples: Examples,
    risk: Risk | None,
    steps: int,
    rng: np.random.Generator,
    lenders: Mapping[str, Ints] | None = None,
) -> Response:
    """`data` has the fields of a `ResponseData` that say what its inputs are.

    With `lenders`, each example takes each input from the case that they name.
    """
    inputs: list[AxisData] = data["inputs"]
    axes = {axis.name: Axis(axis, features[axis.name]) for axis in inputs}
    levels, is_scalar = _levels(examples.labels, risk)
    head: ScalarHead | ClassHead = ClassHead(outputs=levels.shape[1])
    chances = np.ones(len(levels))
    if is_scalar:
        head = _scalar_head(levels[:, 0], risk)
        wanted, bias = head.latent(levels[:, 0]), np.array([0, _FIRST_LOG_SCALE])
        for edge in head.latent(
            edges_of(examples.labels.outcome, risk, risk.threshold if risk else None)
        ):
            chances += _NEAR[0] * np.exp(-(((wanted - edge) / _NEAR[1]) ** 2))
    else:
        wanted, bias = levels, np.log(levels.mean(axis=0) + 1e-4)
    wanted = wanted.astype(np.float32)
    positions = positions_of(examples.cases, axes, starts_of(list(axes.values())))
    if lenders:
        mixed = [own.take(lenders[name]) for name, own in zip(axes, positions.T, strict=True)]
        positions = np.ascontiguousarray(np.transpose(mixed))
    batches = rng.choice(len(chances), (steps, _BATCH), p=chances / chances.sum())
    net = train(
        positions,
        list(axes.values()),
        lambda outputs, rows: head.gradient(outputs, wanted[rows]),
        bias,
        batches,
        rng,
    )
    return Response(ResponseData(**data, head=head), net, features)


def with_errors(
    response: Response,
    real: Examples,
    changed: Mapping[str, Examples],
    risk: Risk | None,
) -> Response:
    """With its doubt set on rows that it did not learn from. `changed` has their first few again,
    with each input changed in turn."""
    head, outputs = response.head, response.outputs(response.sums(real.cases))
    levels, states = _levels(real.labels, risk)[0], real.labels.states
    if isinstance(head, ScalarHead):  # the mean absolute logistic error is ln 4 of its scale
        sizes = abs(head.latent(levels) - outputs[:, :1]) / head.scales(outputs)
        widening = max(
            sizes.mean() / np.log(4), np.sqrt((sizes.clip(max=20) ** 2).mean()) / LOGISTIC_SD, 0.5
        )
        head = head.model_copy(update={"widening": significant(widening, 2)})
    else:
        options = 2 ** np.arange(-1, 5.1, 0.5)
        # One pseudo-case is wrong by a little, or a run with no mistake would make it certain.
        losses = [log_loss(softmax(s * outputs), states) + 0.3 * s / len(states) for s in options]
        own = softmax(outputs.astype(float))
        error = np.sqrt(((own - levels) ** 2).sum() / max(((own * (1 - own)) ** 2).sum(), 1e-9))
        if risk and risk.is_probability:  # by that alone, the error of a small one is too low
            sizes = abs(own - levels) / (own * (1 - own)).clip(_LEAST_SLOPE)
            error = max(error, np.quantile(sizes, 0.9) / NormalDist().inv_cdf(0.95))
        head = head.model_copy(
            update={
                "sharpness": float(options[np.argmin(losses)]),
                "error": significant(min(error, 100), 2),
            }
        )
    edges = edges_of(real.labels.outcome, risk, risk.threshold if risk else None)

    def misses(examples: Examples) -> list[Floats]:
        said = in_state_order(
            head.said(response.outputs(response.sums(examples.cases)), edges), risk
        )
        return [
            said.shares - examples.labels.one_hot(),
            said.level - _levels(examples.labels, risk)[0],
        ]

    errors, before = {}, misses(real)
    for name in response.inputs:
        pairs = zip(misses(changed[name]), before, strict=True)
        errors[name] = [
            significant(np.sqrt(((new - old[: len(new)]) ** 2).mean(axis=0).max()), 2)
            for new, old in pairs
        ]
    variance = significant(levels.var(axis=0).sum(), 2)
    return response.with_data(head=head, errors=errors, variance=variance)
