"""Any table as CSV, for a reader's spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

import numpy as np

from prospex.ui.messages import (
    plain,
)
from prospex.ui.messages._notation import symbols

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")  # noqa: RUF001
# A spreadsheet that splits on another mark than the file's would start a new cell here.
_INNER_FORMULA = {
    ",": re.compile(r"([;\t\r\n]\s*\"?)(?=[=+\-@])"),
    ";": re.compile(r"([,;\t\r\n]\s*\"?)(?=[=+\-@])"),
}


class Number(str):
    """A number that is rounded already."""


def _csv_cell(cell: str | float | None, delimiter: str) -> str | None:
    if cell is None:
        return None
    if isinstance(cell, Number) or not isinstance(cell, str):
        text = np.format_float_positional(cell, trim="0") if isinstance(cell, float) else str(cell)
        return text.replace(".", ",") if delimiter == ";" else text
    text = plain(cell)  # a spreadsheet must not take it for a formula
    return "'" * bool(_FORMULA.match(text)) + _INNER_FORMULA[delimiter].sub(r"\1'", text)


def table_csv(lines: Iterable[Iterable[str | float | None]]) -> str:
    """Any table as CSV, in which a spreadsheet takes no text for a formula.

    Parameters
    ----------
    lines : iterable of iterables
        Cells of text, numbers, or `None` for an empty one.

    Returns
    -------
    str
        It starts with the mark that makes Excel read UTF-8. A language with a decimal comma gets
        that, and semicolons between cells, as its spreadsheets expect.

    Examples
    --------
    >>> from prospex import ui
    >>> ui.downloads.table_csv([["=1+1", -2, None]])[1:].strip()
    "'=1+1,-2,"
    """
    stream, delimiter = io.StringIO(), ";" if symbols()["."] == "," else ","
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerows([_csv_cell(cell, delimiter) for cell in line] for line in lines)
    return "\ufeff" + stream.getvalue()
