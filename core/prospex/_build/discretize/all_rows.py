"""Gathers every row that has predictions, from the caller's frame or from a long file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prospex._base.notices import Notice, notice
from prospex._base.types import TRUTH, Array, Floats, Ints
from prospex._build.common.columns import Column
from prospex._build.common.people import person_keys, person_numbers
from prospex._build.common.request import LongFile, Request
from prospex._build.common.weights import checked_weights, with_mean_one
from prospex._build.discretize.coded_columns import CodedColumn, ColumnCoder
from prospex._build.ingest.stage import Ingested
from prospex._build.predict.stage import Predicted
from prospex._variables.labels import Labels


@dataclass(frozen=True)
class AllRows:
    """The census before its states are chosen. A person's rows lie together."""

    coded: dict[str, CodedColumn]
    """Empty if the table has every row."""
    labels: dict[int, Labels]
    persons: Ints | None
    weights: Floats | None
    in_table: Ints
    """Which of them each of the table's rows is."""
    case_names: list[str] | None
    source_rows: int
    notices: list[Notice]

    def __len__(self) -> int:
        return len(self.labels[1].states)

    @property
    def people(self) -> int:
        """How many people they are."""
        return len(self) if self.persons is None else int(self.persons[-1]) + 1


def read_all_rows(
    request: Request,
    ingested: Ingested,
    predicted: Predicted,
    columns: Sequence[Column],
    edges: Mapping[str, list[float]],
) -> AllRows:
    """Numbers are kept only as their ranges, so `edges` must be final."""
    frame, counted, cases = request.frame, ingested.counted, request.spec.cases
    coders = {
        column.name: ColumnCoder(column, edges.get(column.name), column.cells(frame[:0]).dtype)
        for column in columns
        if request.file or len(counted.places) > len(ingested.table)
    }
    if request.file:
        return _from_file(request, request.file, ingested, predicted, coders)
    coded = {}
    for name, coder in coders.items():
        coder.add(coder.column.cells(frame).take(counted.places))
        coded[name] = coder.finish(slice(None))
    names = [str(name) for name in frame[cases].take(counted.places)] if cases else None
    rows = counted.source_rows
    sample = len(counted.places)
    return AllRows(
        coded,
        predicted.counted_labels,
        counted.persons,
        counted.weights,
        counted.in_table,
        names,
        rows,
        [notice("sampled", sample=sample, rows=rows)] if rows > sample else [],
    )


def _from_file(
    request: Request,
    file: LongFile,
    ingested: Ingested,
    predicted: Predicted,
    coders: Mapping[str, ColumnCoder],
) -> AllRows:
    spec, start, unseen = request.spec, 0, False
    labels: dict[int, list[Labels]] = {n: [] for n in predicted.counted_labels}
    kept: list[Array] = []
    keys: list[Array] = []
    weights: list[Array] = []
    names: list[str] = []
    for batch in file.batches():
        request.progress("Choosing the states", 0.2 + 0.05 * start / file.length)
        keep, places = np.ones(len(batch), bool), start + np.arange(len(batch))
        start += len(batch)
        kept.append(keep)
        if spec.weights:
            keep &= checked_weights(batch[spec.weights], places) > 0
        if not keep.any():
            continue
        rows = batch if keep.all() else batch[keep]
        said = _labels_of(rows, request, predicted)
        known = np.all([own.states >= 0 for n, own in said.items() if n != TRUTH], axis=0)
        if not known.all():
            unseen, rows, keep[keep.copy()] = True, rows[known], known
        for n, own in said.items():
            labels[n].append(own.take(np.flatnonzero(known)))
        for coder in coders.values():
            coder.add(coder.column.cells(rows))
        if request.person is not None:
            keys.append(person_keys(rows[request.person.name]))
        if spec.weights:
            weights.append(checked_weights(rows[spec.weights]))
        if spec.cases:
            names += map(str, rows[spec.cases])
    file.check_length(start)

    in_file = np.concatenate(kept)
    in_table = (in_file.cumsum() - 1)[file.places[ingested.places]]
    persons, order = None, np.arange(in_file.sum())
    if keys:
        persons = person_numbers(np.concatenate(keys))
        order = np.argsort(persons, kind="stable")
        now_at = np.empty_like(order)
        now_at[order] = np.arange(len(order))
        persons, in_table = persons[order], now_at[in_table]
    return AllRows(
        {name: own.finish(order if keys else slice(None)) for name, own in coders.items()},
        {n: parts[0].join(*parts[1:]).take(order) for n, parts in labels.items()},
        persons,
        with_mean_one(np.concatenate(weights)[order]) if weights else None,
        in_table,
        [names[row] for row in order] if spec.cases else None,
        len(order),
        [notice("class_outside_sample")] if unseen else [],
    )


def _labels_of(rows: pd.DataFrame, request: Request, predicted: Predicted) -> dict[int, Labels]:
    spec = request.spec
    labels = {
        n: run.labeller(run.box.decision.read(rows[spec.models[name].column], len(rows)))
        for n, (name, run) in enumerate(predicted.models.items(), 1)
    }
    if spec.data.truth is not None:
        labels[TRUTH] = Labels.of(predicted.outcome, rows[spec.data.truth])
    return {n: own.compact() for n, own in labels.items()}
