"""What an explainer says of itself and of its models."""

from importlib.metadata import version
from typing import Any

from prospex._base.labels import column_label, plain_label
from prospex._base.notices import Notice
from prospex._base.types import SCORES, TRUTH
from prospex._build.discretize.stage import Discretized
from prospex._build.ingest.stage import Ingested
from prospex._build.learn.stage import Learnt
from prospex._build.predict.stage import Predicted
from prospex._publish.source import Source
from prospex._query.description import Build, Description, Fidelity, ModelCard
from prospex._query.wording import used_keys
from prospex.spec import Spec


def model_cards(
    spec: Spec,
    ingested: Ingested,
    predicted: Predicted,
    board: Discretized,
    learnt: Learnt,
    source: Source,
    fidelity: dict[int, Fidelity],
) -> dict[str, ModelCard]:
    """By the models' names."""
    features, cards = board.index.names, {}
    for n, (name, run) in enumerate(predicted.models.items(), 1):
        inputs, risk = run.box.inputs, run.labeller.risk
        reaching = ingested.table.reaching(inputs)
        unsent = [f for f in features if inputs and f not in reaching]
        unused, used = {*unsent, *learnt.imitations[n].ignored}, {*inputs, *reaching}
        cards[name] = ModelCard(
            label=spec.model(name).label or plain_label(name),
            importance=board.importance[n].round(4).tolist(),
            score_importance=board.importance[SCORES + n].round(4).tolist() if risk else [],
            importance_is_inferred=predicted.targets[n].importance_is_inferred,
            amounts=source.amounts[n],
            risk=risk,
            fidelity=fidelity[n],
            rows_sent=run.box.rows_sent,
            callable=run.box.model.predict is not None,
            forced=learnt.imitations[n].tried,
            unused=[f for f in features if f in unused],
            unsent=unsent,
            unshown=[
                c for c, why in board.exclusions.items() if why.code != "derived" and c in used
            ],
        )
    return cards


def describe(
    spec: Spec,
    predicted: Predicted,
    board: Discretized,
    source: Source,
    cards: dict[str, ModelCard],
    notices: list[Notice],
    view_options: dict[str, Any],
) -> Description:
    """Its build is not yet named or dated."""
    census = board.census
    about = Description(
        **spec.model_dump(
            include={"description", "noun", "credit", "caveats", "min_group", "views"}
        ),
        title=spec.title or predicted.outcome.label,
        notices=notices,
        exclusions=board.exclusions,
        set_aside_labels={c: spec.column(c).label or column_label(c) for c in board.exclusions},
        features=list(board.index.features.values()),
        outcome=predicted.outcome,
        focus=predicted.focus,
        models=cards,
        truth_amounts=source.amounts.get(TRUTH),
        build=Build(id="0" * 12, version=version("prospex")),
        protected=spec.protected,
        unchangeable=[f for f in board.index.names if not spec.is_changeable(f)],
        questions=board.questions,
        rows=len(census),
        people=None if census.persons is None else int(census.persons[-1]) + 1,
        weighted=census.weights is not None,
        source_rows=board.source_rows,
        case_names=board.case_names,
        view_options=view_options,
    )
    used = used_keys(about)  # the rest may name a value that is too rare to be shown
    translations = {key: own for key, own in spec.translations.items() if key in used}
    return about.model_copy(update={"translations": translations})
