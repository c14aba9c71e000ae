"""See how a tabular model behaves before you rely on it."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

from prospex._importing import without_collecting

# In a checkout, the plugins, domains and apps live in folders beside this one.
__path__[:] = extend_path(__path__, __name__)

if TYPE_CHECKING:
    from prospex._answers.answer import Answer
    from prospex._answers.gaps import Gap
    from prospex._answers.scale import Estimate
    from prospex._answers.what_if import WhatIf
    from prospex._build.api import build, explain
    from prospex._checking.specs import check
    from prospex._errors import ImpossibleEvidenceError, ProspexError
    from prospex._evidence import Not
    from prospex._explainer import Explainer, load
    from prospex._network.network import Network
    from prospex._tables import read_table
    from prospex._types import AVERAGE, OUTCOME
    from prospex._variables import Variable
    from prospex._visit import Visit

__all__ = [
    "AVERAGE",
    "OUTCOME",
    "Answer",
    "Estimate",
    "Explainer",
    "Gap",
    "ImpossibleEvidenceError",
    "Network",
    "Not",
    "ProspexError",
    "Variable",
    "Visit",
    "WhatIf",
    "build",
    "check",
    "explain",
    "load",
    "read_table",
]

if not TYPE_CHECKING:
    # Each name is imported on first use, so that `prospex --help` waits for none of them.
    _HOMES = {
        "AVERAGE": "_types",
        "OUTCOME": "_types",
        "Answer": "_answers.answer",
        "Estimate": "_answers.scale",
        "Explainer": "_explainer",
        "Gap": "_answers.gaps",
        "ImpossibleEvidenceError": "_errors",
        "Network": "_network.network",
        "Not": "_evidence",
        "ProspexError": "_errors",
        "Variable": "_variables",
        "Visit": "_visit",
        "WhatIf": "_answers.what_if",
        "build": "_build.api",
        "check": "_checking.specs",
        "explain": "_build.api",
        "load": "_explainer",
        "read_table": "_tables",
    }

    def __getattr__(name):
        if name in ("plugin", "spec", "testing"):
            return import_module(f"prospex.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'prospex' has no attribute {name!r}")
        with without_collecting():
            globals()[name] = getattr(import_module(f"prospex.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return __all__
