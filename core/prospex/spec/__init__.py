"""The one schema of an explainer: a TOML file, a domain pack and `explain()` all use it."""

from prospex.spec._columns import ColumnSpec, OutcomeSpec
from prospex.spec._schema import Question, Spec
from prospex.spec._settings import (
    LanguageCode,
    PluginOptions,
    Settings,
    Translations,
    merge_settings,
    read_toml,
)
from prospex.spec._sources import DataSpec, ModelSpec
from prospex.spec._tasks import heading_of, read_spec, spec_file_schema, task_settings

__all__ = [
    "ColumnSpec",
    "DataSpec",
    "LanguageCode",
    "ModelSpec",
    "OutcomeSpec",
    "PluginOptions",
    "Question",
    "Settings",
    "Spec",
    "Translations",
    "heading_of",
    "merge_settings",
    "read_spec",
    "read_toml",
    "spec_file_schema",
    "task_settings",
]
