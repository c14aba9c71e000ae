"""`Explainer.show`."""

import asyncio
import sys
from contextlib import suppress
from typing import Any

import panel as pn

from prospex import Explainer
from prospex.apps.page.shell import Shell
from prospex.apps.server.catalog import ready
from prospex.apps.server.listener import frozen_heap, listen, serve
from prospex.apps.server.service import Service
from prospex.apps.server.site import Site
from prospex.ui.catalogues import shipped
from prospex.ui.messages import language, translated


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(explainer: Explainer, *, port: int = 0, browser: bool = True) -> Any:
    """Display the app in a notebook, or else serve it until Ctrl-C."""
    if _in_notebook():
        pn.extension(inline=True)
        with translated(language().isolating):
            return sys.modules["IPython"].display.display(Shell(explainer))

    code = language().code
    site = Site(language=code if code in shipped() else None)
    with frozen_heap():
        entry = ready("explainer", explainer)
        entry.prepare()
        with suppress(KeyboardInterrupt):
            asyncio.run(serve(Service([entry], site), listen(site, [port]), "/", browser))
    return None
