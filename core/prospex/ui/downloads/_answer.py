"""What both downloads of an answer say."""

from prospex._query.arrays import QueryArrays
from prospex.ui.messages import (
    crowd,
    flagged_state,
)
from prospex.ui.messages._backward import Part
from prospex.ui.messages._downloads import PRINTABLE


def crowd_parts(arrays: QueryArrays, focus: int | None) -> list[Part]:
    """The group as 1,000 cases, where it has classes and a truth."""
    state = flagged_state(arrays, focus)
    return (
        [] if state is None or arrays.is_backward or not arrays.confusion else crowd(arrays, state)
    )


def bars_caveat(arrays: QueryArrays) -> str:
    """That the features' shares are estimates, as after a backward question or two choices."""
    is_counted = arrays.keeps_rows and arrays.counted
    is_narrow = arrays.is_backward or len(arrays.selection) > 1 or arrays.values
    return PRINTABLE.text("bars_estimated") if is_narrow and not is_counted else ""
