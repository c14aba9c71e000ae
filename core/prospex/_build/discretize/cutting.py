"""Gives every column on the board its states, asking the discretizer where edges are needed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from prospex._base.errors import blaming
from prospex._base.types import Floats
from prospex._build.common import binning
from prospex._build.common.columns import Column
from prospex._build.common.people import count_people
from prospex._build.discretize import states
from prospex._build.discretize.all_rows import AllRows
from prospex._build.discretize.codes import Codes, codes_of
from prospex._build.discretize.levels import outlying_levels
from prospex._build.discretize.pooling import Levels
from prospex._variables.variable import Variable
from prospex.plugin import CuttingJob, Discretizer
from prospex.spec import Spec


def choose_edges(
    columns: Sequence[Column],
    sample: dict[str, Floats],
    outcomes: Sequence[Floats],
    ordered: bool,
    discretizer: Discretizer,
    spec: Spec,
) -> dict[str, list[float]]:
    """The edges of each number and date, but those whose every value can be a state."""
    done, to_cut, coded, sample = {}, {}, {}, dict(sample)
    for column in (column for column in columns if column.kind != "category"):
        own = spec.column(column.name)
        if own.bins:
            done[column.name] = own.bins
        elif not states.each_is_a_state(column, *states.value_counts(column), spec.min_group):
            # Names such as "worst" to "best" also say how many ranges there are.
            count = len(own.names) if isinstance(own.names, list) else binning.MAX_RANGES
            codes = coded[column.name] = _codes(column, spec)
            if codes and column.name in sample:
                drawn = sample[column.name]
                sample[column.name] = np.where(codes.are_real(drawn), drawn, np.nan)
            real = replace(column, values=column.values[codes.are_real(column.values)])
            to_cut[column.name] = binning.describe_numbers(real, spec.min_group, count - len(codes))
    job = CuttingJob(
        columns=[column for column in to_cut.values() if len(column.candidates)],
        sample=sample,
        categories=frozenset(column.name for column in columns if column.kind == "category"),
        outcomes=outcomes,
        ordered=ordered,
        min_rows=spec.min_group,
    )
    with blaming(f"The discretizer {discretizer.name!r}"):
        proposed = discretizer.cut(job)
        edges = {name: list(proposed[name]) for name in (column.name for column in job.columns)}
        for name, numbers in to_cut.items():
            named = isinstance(spec.column(name).names, list) and len(numbers.values)
            found = numbers.quantile_edges() if named else edges.get(name, [])
            if not np.isfinite(found).all():
                raise ValueError(f"an edge of {name!r} is not a finite number")
            done[name] = coded[name].around(
                binning.tidy_edges(numbers, sorted(found), spec.min_group)
            )
    return done


def _codes(column: Column, spec: Spec) -> Codes:
    """None where the spec says what the ranges are."""
    own = spec.column(column.name)
    if own.bins or isinstance(own.names, list):
        return Codes()
    return codes_of(column, spec.min_group, binning.offered(own.names))


def _ending_at_common_extremes(
    variable: Variable, column: Column, sample: Floats, min_group: int
) -> Variable:
    """An extreme that many have, such as an age of 18, gives nobody away and needs no slack."""
    if variable.span is None or column.kind != "number":
        return variable
    low, high = variable.span
    inside = column.values[(column.values >= low) & (column.values <= high)]
    if not len(inside) or inside.min() == inside.max():
        return variable
    low, high = (
        float(extreme) if (sample == extreme).sum() >= min_group else bound
        for extreme, bound in ((inside.min(), low), (inside.max(), high))
    )
    return variable.model_copy(update={"span": (low, high)})


def variable_of(
    column: Column,
    edges: list[float] | None,
    spec: Spec,
    rows: AllRows | None = None,
    effects: Mapping[str, Floats] | None = None,
) -> Variable:
    """A table's column as states. Where `rows` are more than the table's, their people count."""
    own, coded_column = spec.column(column.name), rows.coded.get(column.name) if rows else None
    levels, outlying = column.levels, []
    coded = Codes() if edges is None else _codes(column, spec)
    if not {*coded.around([])} <= {*(edges or [])}:  # as with the edges of `states_from`
        coded = Codes()
    if rows and coded_column and not coded_column.ranged:
        by_code = count_people(coded_column.codes, rows.persons, len(coded_column.key.values))
        order = 1 + coded_column.key.values[1:].argsort()
        values, people, levels = (
            coded_column.key.values[order],
            by_code[order],
            coded_column.key.levels,
        )
        if column.kind == "category" and own.order is None:
            codes = outlying_levels(
                coded_column.codes, by_code, rows.labels.values(), spec.min_group
            )
            outlying = [levels[int(coded_column.key.values[code])] for code in codes]
    elif edges is None:
        values, people = states.value_counts(column)
    else:
        values, people = np.zeros(0), np.zeros(0, int)
    sample = column.values
    if coded_column:
        column = replace(column, values=np.append(column.values, coded_column.extremes))

    if column.kind == "category":
        counts = {levels[int(v)]: int(count) for v, count in zip(values, people, strict=True)}
        variable = states.category_variable(
            column, own, Levels(counts, effects or {}, outlying), spec.min_group
        )
    elif not own.bins and states.each_is_a_state(column, values, people, spec.min_group):
        variable = states.value_variable(column, own, values)
    else:
        if edges is None:  # the table's few values are common, and other rows have rare ones too
            edges = values[people >= spec.min_group][1 : binning.MAX_RANGES].tolist()
        variable = states.range_variable(column, own, edges, coded)
        if spec.min_group == 1 or (rows and rows.persons is None):  # or one may have many rows
            variable = _ending_at_common_extremes(variable, column, sample, spec.min_group)
    if (gap := binning.offered(own.names).get("")) and variable.missing is not None:
        renamed = {"states": (*variable.states[:-1], gap)}
        aliases = {"aliases": variable.aliases | {variable.states[-1]: variable.missing}}
        variable = variable.model_copy(update=renamed | aliases)
    theme_of = {name: theme for theme, names in spec.themes.items() for name in names}
    return variable.model_copy(update={"theme": theme_of.get(column.name, "")})
