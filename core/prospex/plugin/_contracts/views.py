"""The contract of `prospex_views`."""

from __future__ import annotations  # or `inspect.signature` looks for names that only mypy has

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from prospex._api.explainer import Explainer
    from prospex._api.visit import Visit

Place = Literal["tab", "side", "top"]


@dataclass(frozen=True)
class View:
    """A part of the app.

    Parameters
    ----------
    name : str
        What `views` in a spec or a site calls it.
    title : str
        Its tab's or its region's name.
    render : function of a Visit
        Gives anything that Panel can show. It is called once for each visitor.
    place : {"tab", "side", "top"}
        A tab of its own, or always in view: at the side, or on top of the tabs.
    order : int
        Lower comes first, unless `views` gives an order.
    applies : function of an Explainer
        Whether to show it for that explainer. Default: always.
    prepare : function of a Visit
        Works out what all visitors will share, and yields after each short step. A server runs it
        on a fresh visit whenever a page has opened, while no visitor waits. Default: nothing.

    Examples
    --------
    >>> from prospex.plugin import View
    >>> view = View("rivals", "Rivals", repr, applies=lambda explainer: len(explainer.models) > 1)
    """

    name: str
    title: str
    render: Callable[[Visit], Any]
    place: Place = "tab"
    order: int = 100
    applies: Callable[[Explainer], bool] = lambda explainer: True
    prepare: Callable[[Visit], Iterable[object]] = lambda visit: ()
