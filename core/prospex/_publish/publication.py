"""The order in which totals are published, and corrections fitted to them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from prospex._base.types import SCORES, TRUTH, Floats, Ints
from prospex._network.network import Network
from prospex._publish import agreement, calibration, errors, exceptions
from prospex._publish.bands import publish_bands, with_strata_sizes
from prospex._publish.corrections import with_factors, with_shifts
from prospex._publish.gap_search import find_gaps
from prospex._publish.source import Source
from prospex._publish.switches import model_pairs, switch_groups, switches
from prospex._query.data import ExplainerData, TargetData
from prospex._query.description import Description
from prospex._query.estimator import Corrections, Estimator
from prospex._query.gaps import Finding
from prospex._query.intervals import EstimatorError
from prospex._query.layout import NetworkLayout
from prospex._query.rates import Association
from prospex._query.switches import SavedSwitch
from prospex._query.target import Target
from prospex._response.model import Response
from prospex._totals import budget
from prospex._totals.census import Group
from prospex._totals.pair_tables import PairTables, pair_tables
from prospex._totals.publisher import Publisher
from prospex._totals.sums import Tally
from prospex._variables.clicks import click_weights

# Work on pairs grows with the square of the states, so only the most important features get it.
_SEARCHED_STATES = 350
_TABULATED_STATES = 1_000
_SHARED = 0.4  # of the extra budget, for groups that another target publishes


@dataclass(frozen=True)
class Publication:
    """All that is kept of the rows."""

    held: dict[int, TargetData]
    pair_tables: PairTables
    findings: list[Finding]
    switches: list[SavedSwitch]

    def with_responses(self, responses: Mapping[int, Response | None]) -> Publication:
        """The same, with the models' response models."""
        held = {n: replace(own, response=responses.get(n)) for n, own in self.held.items()}
        return replace(self, held=held)

    def data(self, about: Description, source: Source, *, keep_rows: bool) -> ExplainerData:
        """An explainer's data, with the rows themselves if they are public."""
        held = {
            n: replace(own, labels=source.labels[n] if keep_rows and n < SCORES else None)
            for n, own in self.held.items()
        }
        census = source.census if keep_rows else None
        return ExplainerData(
            about, source.census.index, held, self.pair_tables, self.findings, census, self.switches
        )


def _one_click(
    source: Source, states: int, predictions: Mapping[int, Ints], rng: np.random.Generator
) -> tuple[dict[int, Publisher], dict[int, Estimator], PairTables]:
    index, features = source.census.index, source.leading(_SEARCHED_STATES)
    publishers = {
        n: Publisher(
            Tally(source.census, labels, source.amounts[n], predictions if n == TRUTH else None),
            source.min_group,
            rng,
            has_scores=SCORES + n % SCORES in source.labels,
        )
        for n, labels in source.labels.items()
    }
    for publisher in publishers.values():
        publisher.offer([group for group in _crossings(source) if len(group) == 1])
    tabulated = source.leading(states)
    expected = _expected_pairs(source.networks[1], source, index.places(tabulated))
    tables, estimators = pair_tables(publishers[1], tabulated, expected, rng), {}
    for n, publisher in publishers.items():
        outcome, totals = source.labels[n].outcome, publisher.totals
        none = Corrections.none(index.width, len(outcome.states))
        plain = Estimator(
            source.networks[n], index, outcome, source.amounts[n], tables.margins, none
        )
        estimators[n] = with_shifts(
            with_factors(plain, totals, tables, features), totals, list(totals)
        )
    return publishers, estimators, tables


def _expected_pairs(network: Network, source: Source, places: Ints) -> Floats:
    index = source.census.index
    layout, allowed = (
        NetworkLayout(network, index),
        index.allowed_in([(p,) for p in places.tolist()]),
    )
    marginals, logs = network.propagate(layout.likelihoods(allowed))
    shares: Floats = marginals[:, layout.places[places]] * np.exp(logs)[:, None]
    return shares


def trial_targets(source: Source, rng: np.random.Generator) -> dict[int, Target]:
    """Targets with one-click totals alone, which are quick to make and never saved."""
    publishers, estimators, _ = _one_click(source, _SEARCHED_STATES, {}, rng)
    return {
        n: Target(estimators[n], publisher.result(), EstimatorError(), len(source.census))
        for n, publisher in publishers.items()
    }


def publish(source: Source, rng: np.random.Generator) -> Publication:
    """Every target's totals and corrections, the cross tables, and the gaps."""
    predictions, strata = {n: source.labels[n].states for n in source.models}, {}
    for n, rows_bands in source.bands.items() if TRUTH in source.labels else ():
        risk = source.risk(n)
        strata[n] = calibration.choose_strata(
            risk, rows_bands, source.census, source.labels[TRUTH], source.min_group
        )
        predictions[SCORES + n] = np.searchsorted(strata[n], rows_bands, "right").astype(np.int8)
    pairs = model_pairs(source)
    predictions |= {number: pair.parts for number, pair in pairs.items()}
    publishers, estimators, tables = _one_click(source, _TABULATED_STATES, predictions, rng)
    features, crossings = source.leading(_SEARCHED_STATES), _crossings(source)
    gaps = _gaps(source, publishers, features)
    parting = {n: switch_groups(pair, source, publishers, features) for n, pair in pairs.items()}
    worst = {}
    for n, publisher in publishers.items():
        before = [group for group in publisher.totals if len(group) == 1]
        publisher.offer(crossings, budget.crossing_totals(publisher.tally.people))
        chosen = [group for group in publisher.totals if group not in before]
        estimator = with_shifts(estimators[n], publisher.totals, chosen)
        estimators[n], worst[n] = _with_exceptions(estimator, publisher, np.sort(features))
    for n, publisher in publishers.items():
        # Where one target holds a surprise, people will want the other counted beside it.
        others = sorted((rank, g) for m in worst if m != n for rank, g in enumerate(worst[m]))
        shared = publisher.offer([group for _, group in others], int(_SHARED * publisher.extra))
        # A model's labels tell little that its scores do not, so each has all the other's groups.
        shared += publisher.offer([g for m in worst if m % SCORES == n % SCORES for g in worst[m]])
        estimators[n] = with_shifts(estimators[n], publisher.totals, shared)

    rows = errors.probe_rows(len(source.census))
    probes = errors.probe_groups(source.census, click_weights(source.importance), rng)
    singles = [(place,) for place in range(source.census.index.width)]
    bands = {
        SCORES + n: publish_bands(
            source.risk(n),
            source.labels[n],
            own,
            publishers[SCORES + n],
            dict.fromkeys([*singles, *crossings]),
        )
        for n, own in source.bands.items()
    }
    # These come before finer parts, beside which the audit might refuse them.
    if truth := publishers.get(TRUTH):
        _protected_agreement(truth, source.models, crossings)
    curves = {
        SCORES + n: calibration.publish_calibration(
            source, n, bands[SCORES + n], own, publishers[TRUTH], crossings, rows, probes
        )
        for n, own in strata.items()
    }
    for n, own in strata.items():
        given = bands[SCORES + n], own, SCORES + n, publishers[TRUTH]
        bands[SCORES + n] = with_strata_sizes(source.risk(n), *given)
    associations = _agreement(publishers, source.models, gaps, rows, probes)
    held = {
        n: TargetData(
            source.networks[n],
            publisher.result(),
            estimators[n].corrections,
            errors.estimator_error(estimators[n], publisher, rows, probes),
            associations.get(n, []),
            bands=bands.get(n),
            calibration=curves.get(n),
        )
        for n, publisher in publishers.items()
    }
    switched = [
        s for n, pair in pairs.items() for s in switches(n, pair, parting[n], source, truth)
    ]
    return Publication(held, tables, [finding for _, finding in gaps], switched)


def _crossings(source: Source) -> list[Group]:
    spans = sorted(
        (source.census.index.slices[name] for name in source.protected), key=lambda s: s.start
    )
    states = [range(span.start, span.stop) for span in spans]
    return [
        *((p,) for own in states for p in own),
        *(g for two in combinations(states, 2) for g in product(*two)),
    ]


def _gaps(
    source: Source, publishers: Mapping[int, Publisher], features: Ints
) -> list[tuple[Group, Finding]]:
    """A finding is kept only if its group's totals may be published for both targets."""
    kept = []
    for second, first in combinations(sorted(n for n in publishers if n < SCORES), 2):
        # Probabilities are compared with the truth or with each other, and otherwise labels are.
        scores = {
            n: own
            for n in (first, second)
            if (own := source.scores(n)) and own.outcome.is_probability
        }
        risks = None
        if first in scores and (second == TRUTH or second in scores):
            risks = scores[first], scores.get(second, source.labels[second])
        tallies = publishers[first].tally, publishers[second].tally
        gaps = list(find_gaps((first, second), *tallies, risks, features, source.min_group))
        involved = [own for n, own in publishers.items() if n % SCORES in (first, second)]
        for publisher in involved:
            publisher.offer([group for group, _ in gaps])
        kept += [gap for gap in gaps if all(gap[0] in publisher.totals for publisher in involved)]
    return kept


def _with_exceptions(
    estimator: Estimator, publisher: Publisher, features: Ints
) -> tuple[Estimator, list[Group]]:
    tally, published = publisher.tally, list[Group]()
    allowed = budget.exception_totals(tally.people, len(tally.census))

    def add(groups: list[Group], share: float) -> Estimator:
        limit = max(int(share * allowed) - len(published), 0)
        # The audit turns some down, so it is offered more than the limit.
        published.extend(new := publisher.offer(groups[: 2 * limit], limit))
        return with_shifts(estimator, publisher.totals, new)

    # Each round leaves some of the budget to the later ones.
    estimator = add(exceptions.single_exceptions(estimator, publisher), 0.5)
    pairs, beam = exceptions.pair_exceptions(estimator, publisher, features)
    estimator = add(pairs, 0.9)
    return add(exceptions.triple_exceptions(estimator, publisher, beam), 1.0), published


def _protected_agreement(truth: Publisher, models: list[int], crossings: list[Group]) -> None:
    """Publishes the truth by prediction for everyone, and for the protected groups."""
    counted = [group for group in crossings if group in truth.totals]
    for groups, limit in (([()], None), (counted, budget.crossing_totals(truth.tally.people))):
        parts = (agreement.by_prediction(truth, model, g) for g in groups for model in models)
        truth.offer([part for own in parts for part in own], limit)


def _agreement(
    publishers: Mapping[int, Publisher],
    models: list[int],
    gaps: list[tuple[Group, Finding]],
    rows: Ints,
    probes: list[list[Group]],
) -> dict[int, list[Association]]:
    """Publishes more of the truth by prediction: where it matters, and where that is cheap."""
    if TRUTH not in publishers:
        return {}
    truth, associations = publishers[TRUTH], {}

    def offer(model: int, groups: list[Group], limit: int | None = None) -> None:
        counted = [group for group in dict.fromkeys(groups) if group in truth.totals][:limit]
        truth.offer(
            [part for g in counted for part in agreement.by_prediction(truth, model, g)], limit
        )

    for model in models:
        associations[model] = agreement.associations(truth, model, rows, probes)
        surprising, largest = agreement.one_click_priority(truth, model, associations[model], rows)
        own_gaps = [g for g, f in gaps if (f.first, f.second) == (model, TRUTH)]
        allowed = budget.exception_totals(truth.tally.people, len(truth.tally.census))
        offer(model, [*own_gaps, *surprising], allowed // len(models))
        offer(model, largest, int((1 - _SHARED) * truth.extra / len(models)))
    return associations
