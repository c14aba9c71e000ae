"""Chooses the adapter for an object, a file or a URL."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

from prospex._base.errors import ProspexError, blaming, listing
from prospex.plugin._contracts import Adapter, Model
from prospex.plugin._inputs.models import self_fitting
from prospex.plugin._options import OptionTables
from prospex.plugin._parts import first_that_applies
from prospex.plugin._registry import Registry, out_of_use, registry
from prospex.spec import ModelSpec

# An adapter that unpacks a file calls `open_model` on what it finds, and the options carry over.
_outer_options: ContextVar[OptionTables | None] = ContextVar("outer_options", default=None)


def open_model(
    source: Any, spec: ModelSpec, *, trust: bool = False, options: OptionTables | None = None
) -> Model:
    """Make a `Model` with the adapter that fits.

    Parameters
    ----------
    source : object, path or URL
        The model.
    spec : ModelSpec
        Its settings, which may name an `adapter`.
    trust : bool
        Load a file even if that can run code.
    options : dict of dict, optional
        The spec's `options`. Within an adapter, the default is those that it was called with.

    Returns
    -------
    Model

    Examples
    --------
    >>> from prospex.plugin import open_model
    >>> from prospex.spec import ModelSpec
    >>> open_model(lambda rows: rows["age"] > 40, ModelSpec()).remote
    False
    """
    if isinstance(source, Model):
        return source
    if isinstance(source, str) and not source.startswith(("http://", "https://")):
        source = Path(source)
    if isinstance(source, Path) and not source.exists():
        raise ProspexError(f"There is no model file {source}.")
    options = _outer_options.get() if options is None else options
    plugins = registry().configured(options)
    adapter = plugins.get(Adapter, spec.adapter) if spec.adapter else _best_adapter(source, plugins)
    with blaming(f"The adapter {adapter.name!r}"):
        if not trust and (risk := adapter.risk(source, spec)):
            raise ProspexError(
                f"Loading {source} can run code: {risk}. If you trust where it came from, pass "
                "--trust (in Python, trust=True)."
            )
        token = _outer_options.set(options)
        try:
            return self_fitting(adapter.adapt(source, spec))
        finally:
            _outer_options.reset(token)


def _best_adapter(source: Any, plugins: Registry) -> Adapter:
    adapters = plugins.all(Adapter)
    adapter, failures = first_that_applies(adapters.values(), lambda a: a.applies(source))
    if adapter:
        return adapter
    what = str(source) if isinstance(source, Path | str) else f"a {type(source).__name__}"
    raise ProspexError(
        f"No adapter takes {what} as a model. Give a fitted estimator, a function of a DataFrame, "
        f"or recorded predictions. The adapters are {listing(adapters)}.{failures}"
        f"{out_of_use(plugins, Adapter)}"
    )
