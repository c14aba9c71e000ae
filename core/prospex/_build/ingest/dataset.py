"""A spec's table, split into what is explained, its truth, and rows to train models on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from prospex._base.errors import ProspexError, blaming, listing, refuse
from prospex._build.common.columns import read_column
from prospex._build.common.names import design_columns, missing_columns, named_columns
from prospex._build.common.people import person_keys, person_numbers
from prospex._build.common.request import LongFile
from prospex._build.common.screening import reasons_to_set_aside
from prospex._build.common.weights import checked_weights, with_mean_one
from prospex._build.ingest.codebook import described, known_cells
from prospex._build.ingest.person import find_person
from prospex._build.ingest.training import train
from prospex._variables.frames import as_frame
from prospex._variables.values import are_amounts, numbers_of
from prospex.plugin import read_batches, read_table
from prospex.plugin._tables.codebooks import codebook_of
from prospex.plugin._tables.sampling import sampled_places
from prospex.spec import ModelSpec, Spec


def table_of(spec: Spec, table: Any) -> pd.DataFrame:
    """The table that was handed over, or else the one that the spec names."""
    if table is None:
        if spec.data.path is None:
            raise ProspexError("data.path: the spec names no table.")
        table = read_table(spec.data.path, spec)
    frame = as_frame(table)
    return known_cells(frame, spec, codebook_of(frame))


def _long_file(spec: Spec, sample: pd.DataFrame) -> LongFile | None:
    """The spec's file, if `read_table` gave only a sample of it."""
    length = round(len(sample) / sample.attrs.get("sampled_share", 1))
    if spec.data.path is None or length == len(sample):
        return None

    def batches() -> Iterator[pd.DataFrame]:
        assert spec.data.path is not None
        codebook = codebook_of(sample)
        for batch in read_batches(spec.data.path, spec):
            yield known_cells(as_frame(batch), spec, codebook)

    return LongFile(batches, length, sampled_places(length, len(sample), spec.seed))


def hidden_columns(spec: Spec) -> dict[str, list[str | None]]:
    """The columns that are not features, by the key that says so."""
    return {
        "data.truth": [spec.data.truth],
        "data.ignore": [*spec.data.ignore],
        "data.train_until": [*spec.data.train_until],
        **{f"models.{name}.column": [model.column] for name, model in spec.models.items()},
    }


def naming_faults(spec: Spec, frame: pd.DataFrame) -> list[str]:
    """Every column that a spec names and its table lacks."""
    logs = {f"models.{name}.log_inputs": model.log_inputs for name, model in spec.models.items()}
    named: dict[str, Any] = {**hidden_columns(spec), **named_columns(spec), **logs}
    named |= design_columns(spec)
    return missing_columns(named | {"data.known_before": spec.data.known_before}, frame)


def model_faults(spec: Spec) -> list[str]:
    """Models that a spec does not say enough about."""
    faults = (
        [] if spec.models else ["models: the spec names none. Add a table such as [models.mine]."]
    )
    for name, model in spec.models.items():
        if (model.file or model.column or model.train or model.url) is None:
            faults.append(f"models.{name}: give one of `file`, `url`, `column` and `train`.")
        elif model.file and not model.file.exists():
            faults.append(f"models.{name}.file: there is no model file {model.file}.")
        elif model.train and spec.data.truth is None:
            faults.append(f"data.truth: name the column that the model {name!r} is to learn.")
        elif model.url and not spec.model(name).inputs:
            faults.append(
                f"model_inputs: name the columns that may be sent to the model {name!r}, as it is "
                "behind HTTP."
            )
    return faults


def _refuse_open_question(spec: Spec, features: pd.DataFrame) -> None:
    """A code such as 999 would silently mislead a model that was trained without it."""
    codebook = codebook_of(features)
    for name, model in spec.models.items():
        coded = [c for c in spec.model(name).inputs or features if c in codebook.missing]
        if coded and codebook.question and (model.file or model.url):
            raise ProspexError(
                f"The model {name!r} would be sent missing codes in {listing(coded, 3)}. "
                + codebook.question
            )


class Dataset:
    """`features` and `truth` are for the rows that no model was trained on."""

    def __init__(self, spec: Spec, table: Any = None) -> None:
        refuse(model_faults(spec))
        self._frame = frame = table_of(spec, table)
        refuse(naming_faults(spec, frame))
        spec = described(spec, frame, codebook_of(frame), spec.data.truth)
        hidden = {name for names in hidden_columns(spec).values() for name in names if name}
        inputs = (column for name in spec.models for column in spec.model(name).inputs or [])
        if sent := sorted(hidden & {*inputs, *(spec.features or []), *spec.protected}):
            raise ProspexError(
                f"{sent[0]!r} is the truth, a prediction or ignored, so it cannot be among "
                "model_inputs, features or protected."
            )
        if table is None:
            _refuse_open_question(spec, frame.drop(columns=list(hidden)))
        # Tasks share labels and themes, and one task's feature may be another's truth.
        self.spec = spec.model_copy(
            update={
                "columns": {name: own for name, own in spec.columns.items() if name not in hidden},
                "themes": {
                    t: [n for n in names if n not in hidden] for t, names in spec.themes.items()
                },
            }
        )
        file = _long_file(spec, frame) if table is None else None
        self.file = file if all(model.column for model in spec.models.values()) else None
        self._person = find_person(frame, spec)
        self._training = self._training_rows()
        self._explained = frame[~self._training] if self._training.any() else frame
        self.features = self._explained.drop(columns=list(hidden))
        self.truth = None if spec.data.truth is None else self._explained[spec.data.truth]
        self.person = None if self._person is None else self._explained[self._person]
        self.weights = None
        if spec.weights:
            places = file.places if file else np.arange(len(frame)) if table is None else None
            self.weights = checked_weights(frame[spec.weights], places)[~self._training]

    def _training_rows(self) -> Any:
        data, frame = self.spec.data, self._frame
        if not any(model.train for model in self.spec.models.values()):
            return np.zeros(len(frame), bool)
        for name, last in data.train_until.items():
            early = numbers_of(frame[name]) <= last
            if early.all() or not early.any():
                raise ProspexError(
                    f"data.train_until: {name!r} needs rows on both sides of {last:g}."
                )
            return early
        drawn = np.random.default_rng(self.spec.seed).random(len(frame)) < data.train_share
        return drawn[person_numbers(person_keys(frame[self._person]))] if self._person else drawn

    def source_of(self, name: str) -> Any:
        """What an adapter is handed for one of the spec's models."""
        own = self.spec.model(name)
        if own.column is not None:
            return self._explained[own.column]
        return self._trained(own) if own.train else own.file or own.url

    def _trained(self, own: ModelSpec) -> Any:
        spec, rows = self.spec, self._frame[self._training].dropna(subset=self.spec.data.truth)
        truth = rows[spec.data.truth]
        names = [n for n in self.features if n not in (spec.cases, self._person, spec.weights)]
        columns = [read_column(str(name), rows[name], spec) for name in own.inputs or names]
        unusable = {} if own.inputs else reasons_to_set_aside(columns, spec)
        columns = [column for column in columns if column.name not in unusable]
        numeric = truth.dtype.kind in "iuf" and are_amounts(numbers_of(truth))
        if spec.outcome_kind:
            numeric = spec.outcome_kind == "number"
        weights = with_mean_one(checked_weights(rows[spec.weights])) if spec.weights else None
        with blaming("Training the model"):
            return train(
                own, rows, columns, truth, numeric=numeric, weights=weights, seed=spec.seed
            )
