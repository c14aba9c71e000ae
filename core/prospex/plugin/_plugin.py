"""What the registry knows of one plugin."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel


@dataclass(frozen=True)
class Plugin:
    """One plugin: where it comes from, what it provides, or why it is out of use.

    Attributes
    ----------
    name : str
        Its entry point's name, which is also its key under `options`.
    source : str
        Its distribution and version.
    parts : list
        Its readers, adapters, discretizers, learners, views and domain packs.
    fault : str
        Why it could not be loaded, or "".
    disabled : bool
        Whether `PROSPEX_DISABLE` names it.
    module : str
        The module that it is defined in.
    kinds : frozenset of type
        The kinds of part whose hooks it has.
    schema : pydantic model class, or None
        Its `Options`.
    options : pydantic model, or None
        The options that its parts were made with.

    Examples
    --------
    >>> from prospex.plugin import registry
    >>> [part.name for part in registry().plugins["tuned"].parts]
    ['tuned']
    """

    name: str
    source: str = ""
    parts: list[Any] = field(default_factory=list)
    fault: str = ""
    disabled: bool = False
    module: str = ""
    kinds: frozenset[type[Any]] = frozenset()
    schema: type[BaseModel] | None = None
    options: BaseModel | None = None

    @property
    def needs(self) -> list[str]:
        """The required options, if it provides nothing for lack of them."""
        fields = self.schema.model_fields if self.schema and self.options is None else {}
        return [
            f"options.{self.name}.{f.alias or key}" for key, f in fields.items() if f.is_required()
        ]

    @property
    def problem(self) -> str:
        """A sentence on why it is out of use. It is empty for a plugin in use."""
        if self.fault or self.disabled:
            return f"Plugin {self.name!r} is {f'broken: {self.fault}' if self.fault else 'off.'}"
        return f"Plugin {self.name!r} needs {', '.join(self.needs)}." if self.needs else ""

    @property
    def code_files(self) -> list[Path]:
        """The Python files of its package, whose change makes a cached build stale."""
        file = getattr(sys.modules.get(self.module), "__file__", None)
        if file is None:
            return []
        in_package = Path(file).with_name("__init__.py").exists()
        return sorted(Path(file).parent.rglob("*.py")) if in_package else [Path(file)]
