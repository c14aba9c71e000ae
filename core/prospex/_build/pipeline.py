"""The stages of a build, in order."""

from dataclasses import replace
from datetime import date

from prospex._base.errors import refuse
from prospex._build.common.names import board_columns, with_joined
from prospex._build.common.request import Request
from prospex._build.common.threads import second_core
from prospex._build.describing import describe, model_cards
from prospex._build.discretize.stage import discretize
from prospex._build.evaluate.alarms import with_alarms
from prospex._build.evaluate.stage import evaluate
from prospex._build.ingest.stage import ingest
from prospex._build.learn.networks import edge_faults
from prospex._build.learn.stage import learn
from prospex._build.precompiling import precompiling
from prospex._build.predict.stage import dropped_rows, predict
from prospex._build.publish.stage import gather_source
from prospex._publish.publication import publish
from prospex._publish.scores import with_scores
from prospex._query.data import ExplainerData
from prospex._storage.archive import digest
from prospex.plugin import registry


@precompiling()
def run_stages(request: Request) -> ExplainerData:
    """From models and their validation rows to all that an explainer holds."""
    spec, frame, progress = request.spec, request.frame, request.progress
    refuse(
        edge_faults(spec, with_joined(frame, board_columns(spec)), request.learner.only_required)
    )
    view_options = registry().view_options(spec.options)
    progress("Running the model", 0.0)
    ingested = ingest(request)
    predicted = predict(request, ingested)
    progress("Choosing the states", 0.2)
    board = discretize(request, ingested, predicted)
    progress("Learning the network", 0.25)
    learnt = learn(request, ingested, predicted, board)
    progress("Testing the network on held-out rows", 0.75)
    gathered, stream = gather_source(request, predicted, board, learnt), ingested.table.stream
    source = gathered.source
    with second_core() as worker:
        evaluating = worker.submit(evaluate, request, board, learnt, source, stream("evaluate"))
        publication = publish(source, stream("publish"))
        fidelity = evaluating.result()

    notices = [*ingested.notices, *predicted.notices, *board.notices, *dropped_rows(predicted)]
    cards = model_cards(spec, ingested, predicted, board, learnt, source, fidelity)
    about = describe(
        spec, predicted, board, source, cards, notices + gathered.notices, view_options
    )
    publication = publication.with_responses(
        {n: own.response for n, own in learnt.imitations.items()}
    )
    data = publication.data(about, source, keep_rows=spec.keeps_rows)
    data = with_alarms(with_scores(data, source))
    # Named before it is dated, so that the same build has the same name on any day.
    build = about.build.model_copy(update={"id": digest(data), "date": date.today()})
    progress("Done", 1.0)
    return replace(data, about=data.about.model_copy(update={"build": build}))
