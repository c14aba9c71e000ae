"""Finds plugins and hands out what they provide, by name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from pydantic import BaseModel

from prospex._base.errors import ProspexError, refuse, unknown
from prospex.plugin._contracts import View
from prospex.plugin._hookspecs import KINDS
from prospex.plugin._manager import Manager
from prospex.plugin._options import OptionTables, schema_of, validated
from prospex.plugin._parts import Part, kind_of
from prospex.plugin._plugin import Plugin


class Registry:
    """Plugins, checked as they are added. A broken one is recorded and the rest still work.

    Attributes
    ----------
    plugins : dict of Plugin
        Every plugin by name, also those that are out of use.

    Examples
    --------
    >>> from prospex.plugin import Registry
    >>> Registry().plugins
    {}
    """

    def __init__(self) -> None:
        # Replaced and never changed in place, so that other threads can go on reading it.
        self.plugins: dict[str, Plugin] = {}
        self._manager = Manager()

    def discover(self) -> Registry:
        """Add the installed plugins, except those named in `PROSPEX_DISABLE`.

        Returns
        -------
        Registry
            This one.

        Examples
        --------
        >>> from prospex.plugin import Registry
        >>> "tuned" in Registry().discover().plugins
        True
        """
        disabled = os.environ.get("PROSPEX_DISABLE", "").replace(",", " ").split()
        points = entry_points(group="prospex")
        # Built-ins go first, so that a clash of names is the outsider's fault.
        for point in sorted(points, key=lambda p: (not p.value.startswith("prospex."), p.name)):
            source = f"{point.dist.name} {point.dist.version}" if point.dist else ""
            name = f"{point.name} ({source})" if point.name in self.plugins else point.name
            if point.name in disabled:
                self._put(Plugin(name, source, disabled=True))
                continue
            try:
                self.add(point.load(), name, source)
            except (Exception, SystemExit) as error:
                self._put(Plugin(name, source, fault=f"{type(error).__name__}: {error}"))
        return self

    def add(self, plugin: object, name: str, source: str = "") -> None:
        """Add a module or object with `hookimpl` functions.

        Parameters
        ----------
        plugin : module or object
            It has the hooks, and perhaps `Options`.
        name : str
            Its name, which no other plugin may have.
        source : str
            Where it comes from, for `prospex plugins`.

        Examples
        --------
        >>> from prospex.plugin import Registry
        >>> from prospex.plugins.learners import tuned
        >>> Registry().add(tuned, "mine")
        """
        if name in self.plugins:
            raise ProspexError(f"A plugin named {name!r} is already registered.")
        self._manager.register(plugin, name)
        try:
            hooks = self._manager.implementations(name)
            schema = schema_of(plugin, name, [hook for _, hook in hooks])
            options = validated(schema, name, {}, partial=True)
            parts = [] if schema and options is None else self._manager.parts(name, options)
            if not (parts or schema):
                raise ProspexError(f"Plugin {name!r} provides nothing. Is @hookimpl on its hooks?")
            module = getattr(plugin, "__module__", None) or getattr(plugin, "__name__", "")
            kinds = frozenset(kind for kind, _ in hooks)
            self._put(
                Plugin(
                    name, source, parts, module=module, kinds=kinds, schema=schema, options=options
                )
            )
        except BaseException:
            self._manager.unregister(name)
            raise

    def _put(self, plugin: Plugin) -> None:
        others = [part for p in self.plugins.values() if p.name != plugin.name for part in p.parts]
        taken = {(kind_of(part), part.name) for part in others}
        for part in plugin.parts:
            if (key := (kind_of(part), part.name)) in taken:
                raise ProspexError(
                    f"Plugin {plugin.name!r}: the {key[0]} name {key[1]!r} is taken."
                )
            taken.add(key)
        self.plugins = self.plugins | {plugin.name: plugin}

    @contextmanager
    def using(self, plugin: object, name: str = "temporary") -> Iterator[None]:
        """Add a plugin for the length of a `with` block, as a test would.

        Parameters
        ----------
        plugin : module or object
            It has the hooks, and perhaps `Options`.
        name : str
            Its name, which no other plugin may have.

        Yields
        ------
        None

        Examples
        --------
        >>> from prospex.plugin import Learner, Registry
        >>> from prospex.plugins.learners import tuned
        >>> with (plugins := Registry()).using(tuned):
        ...     list(plugins.all(Learner))
        ['tuned']
        """
        self.add(plugin, name)
        try:
            yield
        finally:
            self.plugins = {key: other for key, other in self.plugins.items() if key != name}
            self._manager.unregister(name)

    def configured(self, options: OptionTables | None) -> Registry:
        """The same plugins, with parts that are made with these options. This one is unchanged.

        Parameters
        ----------
        options : dict of dict
            The `options` of a spec or a site: a table for each plugin's name.

        Returns
        -------
        Registry
            A bad option raises a `ProspexError` that names its key.

        Examples
        --------
        >>> from prospex.plugin import Learner, registry
        >>> from prospex.spec import Spec
        >>> registry().configured(Spec().options).get(Learner, "tuned").name
        'tuned'
        """
        if not options:
            return self
        configured = copy(self)
        for name, own in self._validated(options, partial=False).items():
            parts = self._manager.parts(name, own)
            configured._put(replace(self.plugins[name], parts=parts, options=own))
        return configured

    def check_options(self, options: OptionTables) -> None:
        """Refuse bad options, but not for lack of a required key, which another file may give.

        Parameters
        ----------
        options : dict of dict
            The `options` of a spec or a site: a table for each plugin's name.

        Examples
        --------
        >>> from prospex.plugin import registry
        >>> registry().check_options({"tuned": {"depth": 2}})
        Traceback (most recent call last):
        prospex...ProspexError: options.tuned.depth: the plugin 'tuned' takes no options.
        """
        self._validated(options, partial=True)

    def _validated(self, options: OptionTables, *, partial: bool) -> dict[str, BaseModel]:
        valid, faults = {}, []
        for name, table in options.items():
            plugin = self.plugins.get(name)
            if plugin is None:
                choices = [p.name for p in self.plugins.values() if p.schema] or self.plugins
                faults.append(f"options.{name}: {unknown('plugin', name, choices)}")
            elif plugin.fault:
                faults.append(f"options.{name}: {plugin.problem}")
            elif not plugin.disabled:
                try:
                    if (own := validated(plugin.schema, name, table, partial=partial)) is not None:
                        valid[name] = own
                except ProspexError as error:
                    faults.append(str(error))
        refuse(faults)
        return valid

    def options_for(self, kind: type[Part], options: OptionTables) -> OptionTables:
        """The tables of just those plugins that have the hook for one kind of part.

        Parameters
        ----------
        kind : type
            The class of a part, such as `Learner`.
        options : dict of dict
            The `options` of a spec or a site: a table for each plugin's name.

        Returns
        -------
        dict of dict

        Examples
        --------
        >>> from prospex.plugin import View, registry
        >>> registry().options_for(View, {"board": {}, "tuned": {}})
        {'board': {}}
        """
        names = {plugin.name for plugin in self.plugins.values() if kind in plugin.kinds}
        return {name: table for name, table in options.items() if name in names}

    def view_options(self, options: OptionTables) -> dict[str, dict[str, Any]]:
        """The options of plugins with views, as JSON values. Other plugins' may hold secrets.

        Parameters
        ----------
        options : dict of dict
            The `options` of a spec or a site: a table for each plugin's name.

        Returns
        -------
        dict of dict
            What a saved explainer keeps.

        Examples
        --------
        >>> from prospex.plugin import registry
        >>> registry().view_options({"model-servers": {"token": "secret"}})
        {}
        """
        return {
            name: own.model_dump(mode="json", exclude_unset=True, by_alias=True, round_trip=True)
            for name, own in self._validated(self.options_for(View, options), partial=False).items()
        }

    def all[Kind: Part](self, kind: type[Kind]) -> dict[str, Kind]:
        """Everything of one kind, by name.

        Parameters
        ----------
        kind : type
            The class of a part, such as `Learner`.

        Returns
        -------
        dict

        Examples
        --------
        >>> from prospex.plugin import View, registry
        >>> "board" in registry().all(View)
        True
        """
        parts = (part for plugin in self.plugins.values() for part in plugin.parts)
        return {part.name: part for part in parts if isinstance(part, kind)}

    def get[Kind: Part](self, kind: type[Kind], name: str) -> Kind:
        """One thing by name.

        Parameters
        ----------
        kind : type
            The class of a part, such as `Learner`.
        name : str
            The part's name.

        Returns
        -------
        kind
            An unknown name raises a `ProspexError` that lists the choices.

        Examples
        --------
        >>> from prospex.plugin import View, registry
        >>> registry().get(View, "board").place
        'tab'
        """
        available = self.all(kind)
        if name in available:
            return available[name]
        raise ProspexError(f"{unknown(KINDS[kind], name, available)}{out_of_use(self, kind)}")


def out_of_use(plugins: Registry, kind: type[Any]) -> str:
    """Sentences on the plugins that might have provided a missing part."""
    suspects = [p for p in plugins.plugins.values() if kind in p.kinds or not p.kinds]
    return "".join(f" {plugin.problem}" for plugin in suspects if plugin.problem)


@cache
def registry() -> Registry:
    """This process's plugins, found on first use.

    Returns
    -------
    Registry
        The same one at every call.

    Examples
    --------
    >>> from prospex.plugin import Learner, registry
    >>> "tuned" in registry().all(Learner)
    True
    """
    return Registry().discover()
