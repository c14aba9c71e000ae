"""The Panel base class of the built-in views and of the page around them."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import param
from panel.custom import JSComponent
from panel.io import hold

from prospex import ProspexError, Visit
from prospex.plugins.views.failures import log_failure
from prospex.ui.messages import SHELL, error_text, language, translated

__all__ = ["Drawing"]


class Drawing(JSComponent):
    """Python works out `fixed` once and `state` after each change; JavaScript only draws them.

    A subclass gives `_esm` and `_stylesheets`. Its styles and children must not change. If it has
    parameters of its own, declare it before a page loads, as a browser learns of them only then.

    Parameters
    ----------
    visit : Visit
    draw : callable
        Gives the state, as data for JSON. It is called now and after each change.
    actions : mapping of str to callable
        What `model.send_msg([name, ...arguments])` calls. A result other than `None` is sent
        back as JSON, to `model.on("msg:custom")`. A `ProspexError` is shown to the visitor.
        A radio button, a checkbox or a menu uses `sendControl(model, [name, ...arguments])`.
    fixed : optional
        Data for JSON that never changes, such as labels.
    **params
        Values for the subclass's own parameters.

    Examples
    --------
    >>> from prospex import Visit, testing, ui
    >>> from prospex.plugins.views.drawing import Drawing
    >>> class Clicks(Drawing):
    ...     _esm = ui.styles.DOM_JS + '''export function render({model}) {
    ...       const node = el("p");
    ...       follow(model, (state) => setText(node, state));
    ...       return node;
    ...     }'''
    >>> visit = Visit(testing.example_explainer())
    >>> clicks = Clicks(visit, lambda: len(visit.selection), {})
    >>> visit.set("home", "rent")
    >>> clicks.state
    '1'
    """

    fixed = param.String("null")
    state = param.String("null")
    handled = param.Integer(0, doc="The number of the last `sendControl` that has been answered.")

    def __init__(
        self,
        visit: Visit,
        draw: Callable[[], Any],
        actions: Mapping[str, Callable[..., Any]],
        fixed: Any = None,
        **params: Any,
    ) -> None:
        self._visit, self._draw, self._actions = visit, draw, actions
        self._language = language()  # a notebook's messages arrive outside the cell that set it
        if set(type(self).param) == set(Drawing.param):
            # Every page knows this model, so a plugin may declare its class at its first `render`.
            # Panel's own way tells only the first visitor, and then breaks their `send_msg`.
            type(self)._data_model, type(self)._data_model__initialized = Drawing._data_model, True
        super().__init__(  # type: ignore[no-untyped-call]
            fixed=json.dumps(fixed), **{"sizing_mode": "stretch_width", "margin": 0, **params}
        )
        visit.watch(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.state = json.dumps(self._draw(), separators=(",", ":"))

    def _handle_msg(self, data: Any) -> None:
        # A message arrives at once, whereas Panel holds a changed parameter back for 50 ms.
        with hold(), translated(self._language):
            if isinstance(data, dict):
                self._act(*data["message"])
                self.handled = data["number"]
            else:
                self._act(*data)

    def _act(self, name: str, *arguments: Any) -> None:
        try:
            reply = self._actions[name](*arguments)
        except ProspexError as error:
            self._visit.tell(error_text(error))
        except Exception as error:  # the server would log its words, which may quote a row
            log_failure(f"An action of {type(self).__name__}", error)
            self._visit.tell(SHELL.text("action_failed"))
        else:
            if reply is not None:
                self._send_msg(json.dumps(reply))
