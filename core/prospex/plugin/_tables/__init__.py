"""Reading a table: choosing its reader, sampling its rows and typing its text."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from prospex._base.errors import ProspexError, unknown
from prospex.plugin._contracts import Codebook, Reader
from prospex.plugin._parts import first_that_applies
from prospex.plugin._registry import out_of_use, registry
from prospex.plugin._tables.batches import as_batches, coalesced
from prospex.plugin._tables.cells import Format, as_text, infer_columns, parse_columns
from prospex.plugin._tables.codebooks import attach
from prospex.plugin._tables.missing import without_missing
from prospex.plugin._tables.sampling import sample_batches
from prospex.plugin._tables.stray_rows import refuse_footer, refuse_row_of_units
from prospex.spec import Spec


def read_table(path: str | PathLike[str], spec: Spec | None = None) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file, a folder of Parquet files, or a plugin's format.

    Parameters
    ----------
    path : str or path
        The file or folder.
    spec : Spec, optional
        Its `data`, `columns` and `options` say how to read the file, and `seed` picks the sample.

    Returns
    -------
    pandas.DataFrame
        Every row, or a simple random sample of 200,000. `attrs["sampled_share"]` holds the share
        that was kept, which tells a build how long the table is. `attrs["codebook"]` holds the
        file's own labels, if it has any, for a build to use.

    Examples
    --------
    >>> import pathlib, prospex
    >>> _ = pathlib.Path("rents.csv").write_text("town;rent\\nLyon;1.200,50\\n")
    >>> prospex.read_table("rents.csv")["rent"].tolist()
    [1200.5]
    """
    path, spec = Path(path), spec or Spec()
    return read_sample(_reader_of(path, spec), path, spec)[0]


def read_batches(path: str | PathLike[str], spec: Spec | None = None) -> Iterator[pd.DataFrame]:
    """Read every row of a table, however long, a batch at a time.

    A long table is read twice, as its types are decided on the sample that `read_table` gives.
    A cell outside the sample that does not fit its column's type is refused by row.

    Parameters
    ----------
    path, spec
        As for `read_table`.

    Yields
    ------
    pandas.DataFrame
        Rows in the file's order, with the columns and types of `read_table`. A batch has a wider
        type only where its values need one, such as floats for whole numbers with a gap.

    Examples
    --------
    >>> from prospex.plugin import read_batches
    >>> from prospex.testing import example_rows
    >>> example_rows(400).to_parquet("rows.parquet")
    >>> sum(len(batch) for batch in read_batches("rows.parquet"))
    400
    """
    path, spec = Path(path), spec or Spec()
    reader = _reader_of(path, spec)
    sample, formats = read_sample(reader, path, spec)
    if sample.attrs.pop("sampled_share") == 1:
        yield sample
        return
    dtypes = sample.dtypes
    del sample
    with _naming(path):
        for batch in coalesced(as_batches(reader.read(path, spec), [])):
            frame = batch.frame()
            frame = _replaced(frame, parse_columns(batch.texts(frame), formats, spec), spec)
            yield pd.DataFrame({name: _cast(frame[name], dtypes[name]) for name in dtypes.index})


def read_sample(reader: Reader, path: Path, spec: Spec) -> tuple[pd.DataFrame, dict[str, Format]]:
    """What `read_table` gives, and the format of each column that came as text."""
    codebooks: list[Codebook] = []
    with _naming(path):
        batches = as_batches(reader.read(path, spec), codebooks)
        sample, last, total = sample_batches(batches, spec.seed)
        frame = sample.frame()
        texts = sample.texts(frame)
        if sample.text_columns is None:
            refuse_footer(last.texts(last.frame()), texts)
        unused = [name for name in sample.unnamed if (as_text(texts[name]).str.strip() == "").all()]
        frame, texts = frame.drop(columns=unused), texts.drop(columns=unused)
        refuse_row_of_units(texts)
        typed, formats = infer_columns(texts, spec, sample.delimiter)
        frame = _replaced(frame, typed, spec)
        if codebooks and codebooks[-1] != Codebook():
            attach(frame, codebooks[-1])
    frame.attrs["sampled_share"] = len(frame) / total if total else 1
    return frame, formats


def _reader_of(path: Path, spec: Spec) -> Reader:
    if not path.exists():
        raise ProspexError(f"There is no table at {path}.")
    plugins = registry().configured(registry().options_for(Reader, spec.options))
    readers = plugins.all(Reader).values()
    reader, failures = first_that_applies(readers, lambda reader: takes(reader, path))
    if reader is None:
        suffixes = dict.fromkeys(suffix for reader in readers for suffix in reader.suffixes)
        fault = unknown("table format", path.suffix.lower(), suffixes)
        raise ProspexError(f"{path}: {fault}{failures}{out_of_use(plugins, Reader)}")
    return reader


def takes(reader: Reader, path: Path) -> bool:
    """Whether a reader is for this file or folder."""
    named = path.name.lower().endswith(tuple(suffix.lower() for suffix in reader.suffixes))
    return (named and not path.is_dir()) or reader.applies(path)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ProspexError as error:
        raise ProspexError(f"{path}: {error}") from None
    except Exception as error:  # readers fail in many ways, and mostly the file is at fault
        raise ProspexError(f"Cannot read {path}: {error}") from error


def _replaced(frame: pd.DataFrame, typed: dict[str, pd.Series], spec: Spec) -> pd.DataFrame:
    if typed:
        columns = {
            name: typed.get(name, frame[name]).set_axis(frame.index) for name in frame.columns
        }
        frame = pd.DataFrame(columns, copy=False)
    return without_missing(frame, dict.fromkeys(frame.columns, spec.data.missing))


def _cast(column: pd.Series, dtype: Any) -> pd.Series:
    """The column with the sample's type, unless that would lose a value."""
    if isinstance(dtype, pd.CategoricalDtype):
        unseen = pd.Index(column.dropna().unique().tolist()).difference(dtype.categories)
        categories = dtype.categories.append(unseen) if len(unseen) else dtype.categories
        return column.astype(object).astype(pd.CategoricalDtype(categories, dtype.ordered))
    if column.dtype != dtype:
        with suppress(TypeError, ValueError):  # the type cannot hold some value at all
            cast = column.astype(dtype).where(column.notna())
            if (cast == column)[column.notna()].all():
                return cast
    return column
