"""`Explainer.show`."""

import asyncio
import sys
import webbrowser
from contextlib import suppress
from typing import Any

import panel as pn

from prospex import Explainer
from prospex.apps.catalog import ready
from prospex.apps.site import Site
from prospex.apps.web.server import Service, serve
from prospex.apps.web.shell import Shell


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(explainer: Explainer, *, port: int = 0, browser: bool = True) -> Any:
    """Display the app in a notebook, or else serve it until Ctrl-C."""
    if _in_notebook():
        pn.extension(inline=True)
        return sys.modules["IPython"].display.display(Shell(explainer))

    def announce(address: str) -> None:
        print(f"Prospex is at {address}/ (Ctrl-C stops it)", flush=True)
        if browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)

    entry = ready("explainer", explainer)
    entry.prepare()
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(Service([entry], Site()), [port], announce))
    return None
